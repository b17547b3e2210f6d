//! What one attached set of watchers remembers. It is made on the game's side, where memory can be had.

use clangor_script::{ControlValues, Sound, Watchers, hash};

use crate::InstanceId;
use crate::audit::Seen;
use crate::geometry::Vec3;
use crate::value::Datum;

/// A running average is kept in this many slices of its window.
const SLICES: usize = 16;

/// The mean of a value over the last so many frames.
#[derive(Clone, Copy, Default)]
pub(super) struct Average {
    /// The mean of each finished slice, oldest first, and the area so far under the one that is being filled.
    means: [f32; SLICES],
    area: f64,
    filled: f64,
    /// The value since it was last given, when that was, and when it last changed.
    value: Option<f32>,
    frame: u64,
    changed: u64,
}

impl Average {
    /// Takes the value from `frame` on, and returns the mean over the `window` before that. The first value is taken
    /// to have always been there.
    pub fn next(&mut self, value: f32, frame: u64, window: f64) -> f32 {
        let held = self.value.unwrap_or(value);
        let (slice, mut left) = (
            window / SLICES as f64,
            frame.saturating_sub(self.frame) as f64,
        );
        if self.value.is_none() || self.is_settled(frame, window) {
            (self.means, self.area, self.filled, left) = ([held; _], 0.0, 0.0, 0.0);
        }
        while self.filled + left >= slice {
            let rest = (slice - self.filled).max(0.0);
            self.means.rotate_left(1);
            self.means[SLICES - 1] = ((self.area + f64::from(held) * rest) / slice) as f32;
            (self.area, self.filled, left) = (0.0, 0.0, left - rest);
        }
        (self.area, self.filled) = (self.area + f64::from(held) * left, self.filled + left);
        (self.value, self.frame) = (Some(value), frame);
        if value != held {
            self.changed = frame;
        }
        let whole: f64 = self.means.iter().map(|&mean| f64::from(mean) * slice).sum();
        ((whole + self.area - f64::from(self.means[0]) * self.filled) / window) as f32
    }

    /// Whether nothing older than its present value is left in the window.
    pub fn is_settled(&self, frame: u64, window: f64) -> bool {
        frame.saturating_sub(self.changed) as f64 > window * (1.0 + 1.0 / SLICES as f64)
    }
}

/// One watcher's memory.
#[derive(Clone, Copy, Default)]
pub(super) struct Cell {
    /// The value as the game last gave it.
    pub raw: Option<Datum>,
    /// What the rule last made its decision on.
    pub known: Option<Datum>,
    pub is_risen: bool,
    pub seen: Seen,
}

/// How an emitter's velocity last changed.
#[derive(Clone, Copy, Default)]
pub(super) struct Travel {
    pub velocity: Vec3,
    pub acceleration: Vec3,
    /// The frame of that move, once one has been seen.
    pub moved: Option<u64>,
}

/// Each entry is beside a hash by which it is found again in a new plan.
type Keyed<T> = Box<[(u32, T)]>;

pub(crate) struct Watch {
    owner: InstanceId,
    pub(super) cells: Keyed<Cell>,
    /// One for each watcher that smooths, in order.
    pub(super) averages: Keyed<Average>,
    pub(super) inputs: Box<[Keyed<f32>]>,
    /// For each part, what its plays are given.
    pub(super) controls: Keyed<ControlValues>,
    pub(super) travel: Travel,
    /// Whether a value may have changed since the last poll, and the frame until which one is gliding.
    pub(super) is_stirred: bool,
    pub(super) restless_until: u64,
    pub(super) polled: u64,
}

impl Watch {
    pub fn new(
        owner: InstanceId,
        sound: &Sound,
        sounds: &[Sound],
        written: &Watchers,
    ) -> Box<Self> {
        let watchers = || written.watchers.iter();
        let inputs = |mixer: &clangor_script::Mixer| {
            mixer
                .inputs
                .iter()
                .map(|(name, value)| (mixer.name.hash() ^ name.hash().rotate_left(1), *value))
                .collect()
        };
        Box::new(Self {
            owner,
            cells: watchers()
                .map(|it| (hash(&it.label), Cell::default()))
                .collect(),
            averages: watchers()
                .filter(|it| it.smoothing > 0.0)
                .map(|it| (hash(&it.label), Average::default()))
                .collect(),
            inputs: written.mixers.iter().map(inputs).collect(),
            controls: sound
                .parts
                .iter()
                .map(|part| (sounds[part.sound].name.hash(), ControlValues::default()))
                .collect(),
            travel: Travel::default(),
            is_stirred: false,
            restless_until: 0,
            polled: 0,
        })
    }

    pub(super) fn owner(&self) -> InstanceId {
        self.owner
    }

    /// Goes on from where the same play was under the previous plan.
    pub(super) fn inherit(&mut self, old: &Self) {
        inherit(&mut self.cells, &old.cells);
        inherit(&mut self.averages, &old.averages);
        inherit(&mut self.controls, &old.controls);
        for inputs in &mut self.inputs {
            old.inputs.iter().for_each(|old| inherit(inputs, old));
        }
        (self.travel, self.restless_until, self.polled) =
            (old.travel, old.restless_until, old.polled);
    }
}

fn inherit<T: Copy>(new: &mut [(u32, T)], old: &[(u32, T)]) {
    for (place, entry) in new.iter_mut().enumerate() {
        // Most have not moved, so the search for each begins where it is.
        let (before, after) = old.split_at(place.min(old.len()));
        *entry = after
            .iter()
            .chain(before)
            .find(|it| it.0 == entry.0)
            .copied()
            .unwrap_or(*entry);
    }
}
