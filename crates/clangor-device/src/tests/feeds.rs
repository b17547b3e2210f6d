//! Feeds whose content shows what happened to it.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use crate::{Feed, Request};

pub(super) const RATE: u32 = 48_000;

/// Stereo, with a buffer long enough for a busy machine.
pub(super) fn request() -> Request {
    let buffer = Duration::from_millis(800);
    Request {
        rate: RATE,
        channels: 2,
        buffer,
        device: None,
        server: None,
    }
}

/// A stereo feed in which every frame says which it is: the left channel climbs by one step per
/// frame, and the right holds a constant from which any gain can be read.
#[derive(Clone, Default)]
pub(super) struct Counter(pub(super) Arc<AtomicU64>);

impl Counter {
    pub(super) const STEP: f32 = 1.0 / (1 << 23) as f32;
    pub(super) const RIGHT: f32 = -0.5;

    pub(super) fn frames(&self) -> u64 {
        self.0.load(Relaxed)
    }

    /// Checks that `samples` are this feed's, unbroken, and returns the number of their first frame.
    pub(super) fn first_frame_of(samples: &[f32]) -> u64 {
        let first = (samples[0] / Self::STEP) as u64;
        for (frame, number) in samples.chunks(2).zip(first..) {
            let expected = [number as f32 * Self::STEP, Self::RIGHT];
            assert_eq!(frame, expected, "{} frames in", number - first);
        }
        first
    }
}

impl Feed for Counter {
    fn fill(&mut self, interleaved: &mut [f32]) {
        for frame in interleaved.chunks_mut(2) {
            frame.copy_from_slice(&[
                self.0.fetch_add(1, Relaxed) as f32 * Self::STEP,
                Self::RIGHT,
            ]);
        }
    }
}

/// A feed made of a function.
pub(super) struct Calls<F>(pub(super) F);

impl<F: FnMut(&mut [f32]) + Send + 'static> Feed for Calls<F> {
    fn fill(&mut self, interleaved: &mut [f32]) {
        self.0(interleaved);
    }
}
