use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicU64};

use crate::bank::tame;

/// Samples on a tape, over all its channels: 384 KiB.
const SAMPLES: usize = 96 * 1024;
/// Frames kept behind the playhead, which is as far back as the resampler looks at its fastest.
const HISTORY: u64 = 1152;

/// A moving stretch of a source's endless run, written by one thread ahead of the voices that read it.
///
/// Frames are known by their place in the run. Reading takes nothing away, so a voice that fades out
/// and one that fades in can share a tape. The writer may reuse what is well behind the playhead.
///
/// Readers do not see frames as they come, but only when they are [shown](Self::show) how far it is written. So what
/// a block sounds like depends on nothing that a capture cannot record.
pub(crate) struct Tape {
    /// A ring for each channel, of the bits of floats.
    samples: Box<[AtomicU32]>,
    capacity: u64,
    /// The frames that have been written without a break.
    start: AtomicU64,
    end: AtomicU64,
    playhead: AtomicU64,
    is_complete: AtomicBool,
    has_failed: AtomicBool,
    /// The [`Progress`] that readers see, which only the audio thread touches, and the block in which it last looked.
    shown_end: AtomicU64,
    shown_complete: AtomicBool,
    shown_failed: AtomicBool,
    looked_in: AtomicU64,
}

/// How far a tape is written.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Progress {
    /// The frame after the last.
    pub end: u64,
    /// Nothing more will be written: because the audio is all there, or because it cannot be had.
    pub is_complete: bool,
    pub has_failed: bool,
}

impl Progress {
    /// Whether it has the frames before `end`, or all that there are.
    pub fn reaches(self, end: u64) -> bool {
        self.is_complete || self.end >= end
    }
}

impl Tape {
    /// An empty tape, whose writer should begin at [`end`](Self::end).
    pub fn new(channels: usize, playhead: u64) -> Self {
        let capacity = Self::capacity(channels);
        let start = playhead.saturating_sub(HISTORY);
        Self {
            samples: (0..capacity as usize * channels)
                .map(|_| AtomicU32::new(0))
                .collect(),
            capacity,
            start: start.into(),
            end: start.into(),
            playhead: playhead.into(),
            is_complete: false.into(),
            has_failed: false.into(),
            shown_end: start.into(),
            shown_complete: false.into(),
            shown_failed: false.into(),
            looked_in: u64::MAX.into(),
        }
    }

    fn capacity(channels: usize) -> u64 {
        (SAMPLES / channels.max(2)) as u64
    }

    /// The most frames that a reader can count on having ahead of its playhead.
    pub fn look_ahead(channels: usize) -> u64 {
        Self::capacity(channels) - HISTORY
    }

    /// The frame after the last that has been written.
    pub fn end(&self) -> u64 {
        self.end.load(Acquire)
    }

    pub fn written(&self) -> Progress {
        // A writer sets the flags last.
        let (is_complete, has_failed) = (
            self.is_complete.load(Acquire),
            self.has_failed.load(Acquire),
        );
        Progress {
            end: self.end(),
            is_complete,
            has_failed,
        }
    }

    pub fn shown(&self) -> Progress {
        Progress {
            end: self.shown_end.load(Relaxed),
            is_complete: self.shown_complete.load(Relaxed),
            has_failed: self.shown_failed.load(Relaxed),
        }
    }

    pub fn show(&self, progress: Progress) {
        self.shown_end.store(progress.end, Relaxed);
        self.shown_complete.store(progress.is_complete, Relaxed);
        self.shown_failed.store(progress.has_failed, Relaxed);
    }

    /// Whether this is the first time of asking, in the block that begins on `frame`.
    pub fn is_first_look(&self, frame: u64) -> bool {
        self.looked_in.swap(frame, Relaxed) != frame
    }

    /// The length of the whole run, once readers have been shown it all.
    pub fn length(&self) -> Option<u64> {
        let shown = self.shown();
        shown.is_complete.then_some(shown.end)
    }

    /// Whether a reader could move to `frame`. A tape only winds forwards.
    pub fn can_reach(&self, frame: u64) -> bool {
        frame >= self.playhead.load(Relaxed)
    }

    /// Lets the writer reuse what lies behind `frame`.
    pub fn wind_to(&self, frame: u64) {
        self.playhead.fetch_max(frame, Release);
    }

    /// Fills `window` with one channel from frame `first` on, and with silence where it has nothing.
    pub fn fetch(&self, channel: usize, first: u64, window: &mut [f32]) {
        let (end, start) = (self.shown().end, self.start.load(Acquire));
        let within = |frame: u64| frame.saturating_sub(first).min(window.len() as u64) as usize;
        let held = within(start)..within(end.max(start));
        window[..held.start].fill(0.0);
        window[held.end..].fill(0.0);
        let (wrapped, straight) = self
            .ring(channel)
            .split_at((first.max(start) % self.capacity) as usize);
        let (head, tail) = window[held.clone()].split_at_mut(held.len().min(straight.len()));
        for (window, ring) in [(head, straight), (tail, wrapped)] {
            for (out, sample) in window.iter_mut().zip(ring) {
                *out = f32::from_bits(sample.load(Relaxed));
            }
        }
    }

    /// Frames written that the playhead has not reached.
    pub fn waiting(&self) -> u64 {
        self.end().saturating_sub(self.playhead.load(Acquire))
    }

    /// Frames that can be written now.
    pub fn room(&self) -> u64 {
        (self.oldest_needed() + self.capacity)
            .saturating_sub(self.end())
            .min(self.capacity)
    }

    /// If the playhead has run past what is written, makes the writer go on from there.
    pub fn catch_up(&self) {
        let oldest = self.oldest_needed();
        if oldest > self.end() {
            self.start.store(oldest, Release);
            self.end.store(oldest, Release);
        }
    }

    /// Appends interleaved frames, for which there must be [`room`](Self::room).
    pub fn write(&self, interleaved: impl Iterator<Item = f32>) {
        let (capacity, mut end) = (self.capacity as usize, self.end());
        let (mut at, mut ring) = ((end % self.capacity) as usize, 0);
        for sample in interleaved {
            self.samples[ring + at].store(tame(sample).to_bits(), Relaxed);
            ring += capacity;
            if ring == self.samples.len() {
                (ring, end) = (0, end + 1);
                at = if at + 1 == capacity { 0 } else { at + 1 };
            }
        }
        self.end.store(end, Release);
    }

    pub fn complete(&self) {
        self.is_complete.store(true, Release);
    }

    pub fn fail(&self) {
        self.has_failed.store(true, Release);
    }

    fn oldest_needed(&self) -> u64 {
        self.playhead.load(Acquire).saturating_sub(HISTORY)
    }

    fn ring(&self, channel: usize) -> &[AtomicU32] {
        &self.samples[channel * self.capacity as usize..][..self.capacity as usize]
    }
}
