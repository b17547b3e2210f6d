//! What the audio thread counts for the audit. Each count has one writer, and outlasts a change of plan.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU32};

use clangor_script::Control;

use crate::value::Datum;

#[derive(Default)]
pub(crate) struct SoundTally {
    was_heard: AtomicBool,
    /// A bit for each control that both the game and a watcher have set.
    clashes: AtomicU32,
}

impl SoundTally {
    #[inline]
    pub fn note_heard(&self) {
        self.was_heard.store(true, Relaxed);
    }

    pub fn note_clash(&self, control: Control) {
        self.clashes.fetch_or(1 << control as u32, Relaxed);
    }

    pub(super) fn was_heard(&self) -> bool {
        self.was_heard.load(Relaxed)
    }

    pub(super) fn clashes(&self) -> impl Iterator<Item = Control> {
        let bits = self.clashes.load(Relaxed);
        Control::ALL
            .into_iter()
            .filter(move |&control| bits >> control as u32 & 1 == 1)
    }
}

/// What can happen to a watcher.
#[derive(Clone, Copy)]
pub(super) enum Milestone {
    Attached,
    Published,
    /// Its value was of a kind that it cannot use.
    Misread,
    Changed,
    Fired,
}

/// The milestones that one attachment of a watcher has been counted for.
#[derive(Clone, Copy, Default)]
pub(crate) struct Seen(u8);

pub(crate) struct WatchTally {
    /// How many attachments have reached each [`Milestone`].
    counts: [AtomicU32; 5],
    /// The bits of the lowest and the highest number that it has read.
    range: [AtomicU32; 2],
}

impl Default for WatchTally {
    fn default() -> Self {
        Self {
            counts: Default::default(),
            range: [f32::INFINITY, f32::NEG_INFINITY].map(|end| end.to_bits().into()),
        }
    }
}

impl WatchTally {
    pub fn note_attachment(&self, seen: &mut Seen) {
        self.reach(Milestone::Attached, seen);
    }

    /// `value` is `None` if it could not be used.
    pub fn note_reading(&self, seen: &mut Seen, before: Option<Datum>, value: Option<Datum>) {
        self.reach(
            if value.is_some() {
                Milestone::Published
            } else {
                Milestone::Misread
            },
            seen,
        );
        if before
            .zip(value)
            .is_some_and(|(before, value)| before != value)
        {
            self.reach(Milestone::Changed, seen);
        }
        if let Some(Datum::Number(number)) = value {
            let [low, high] = self.ends();
            self.range[0].store(low.min(number).to_bits(), Relaxed);
            self.range[1].store(high.max(number).to_bits(), Relaxed);
        }
    }

    pub fn note_firing(&self, seen: &mut Seen) {
        self.reach(Milestone::Fired, seen);
    }

    fn reach(&self, milestone: Milestone, Seen(bits): &mut Seen) {
        let bit = 1 << milestone as u8;
        if *bits & bit == 0 {
            *bits |= bit;
            self.counts[milestone as usize].fetch_add(1, Relaxed);
        }
    }

    fn ends(&self) -> [f32; 2] {
        self.range
            .each_ref()
            .map(|end| f32::from_bits(end.load(Relaxed)))
    }

    pub(super) fn count(&self, milestone: Milestone) -> u32 {
        self.counts[milestone as usize].load(Relaxed)
    }

    /// The lowest and the highest number that it has read.
    pub(super) fn range(&self) -> Option<[f32; 2]> {
        Some(self.ends()).filter(|[low, high]| low <= high)
    }
}

/// For each of a plan's sounds, its own tally and one for each of its watchers.
pub(crate) struct Tallies(pub(super) Vec<(Arc<SoundTally>, Vec<Arc<WatchTally>>)>);

impl Tallies {
    #[inline]
    pub fn sound(&self, sound: usize) -> &SoundTally {
        &self.0[sound].0
    }

    pub fn watchers(&self, sound: usize) -> &[Arc<WatchTally>] {
        &self.0[sound].1
    }
}
