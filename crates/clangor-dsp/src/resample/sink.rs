//! Where the resampler's output goes.

use std::ops::Range;

use fearless_simd::prelude::*;

use crate::mix::{PROGRESS, ramped};
use crate::simd::load;
use crate::{BLOCK, Block};

/// What to do with the frames that are read.
pub enum Sink<'a> {
    /// Store them, up to a [`BLOCK`] of them.
    Frames(&'a mut [f32]),
    /// Add a whole block of them to two speakers, as [`Kernels::spread`](crate::Kernels::spread) would.
    Pair(Pair<'a>),
}

/// Two speakers.
pub struct Pair<'a> {
    /// What they have so far.
    pub speakers: &'a mut [Block; 2],
    /// Their gains before the block.
    pub from: [f32; 2],
    /// Their gains at the end of it.
    pub to: [f32; 2],
}

impl Sink<'_> {
    #[inline(always)]
    pub(super) fn len(&self) -> usize {
        match self {
            Self::Frames(frames) => frames.len(),
            Self::Pair(_) => BLOCK,
        }
    }
}

/// One kind of [`Sink`].
pub trait Take {
    /// Takes some of its frames, a vector at a time.
    fn take<S: Simd>(&mut self, simd: S, frames: Range<usize>, next: impl FnMut() -> S::f32s);
}

impl Take for [f32] {
    #[inline(always)]
    fn take<S: Simd>(&mut self, _: S, frames: Range<usize>, mut next: impl FnMut() -> S::f32s) {
        let mut vectors = self[frames].chunks_exact_mut(S::f32s::LEN);
        for out in &mut vectors {
            next().store_slice(out);
        }
        let rest = vectors.into_remainder();
        if !rest.is_empty() {
            rest.copy_from_slice(&next().as_slice()[..rest.len()]);
        }
    }
}

impl Take for Pair<'_> {
    #[inline(always)]
    fn take<S: Simd>(&mut self, simd: S, frames: Range<usize>, mut next: impl FnMut() -> S::f32s) {
        let (lanes, from, to) = (S::f32s::LEN, self.from, self.to);
        let [left, right] = &mut *self.speakers;
        let left = left[frames.clone()].chunks_exact_mut(lanes);
        let right = right[frames.clone()].chunks_exact_mut(lanes);
        for ((left, right), progress) in left.zip(right).zip(PROGRESS[frames].chunks_exact(lanes)) {
            let (input, progress) = (next(), load(simd, progress));
            ramped(simd, input, progress, [from[0], to[0]], left);
            ramped(simd, input, progress, [from[1], to[1]], right);
        }
    }
}
