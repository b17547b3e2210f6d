//! What a curve is drawn through: a value for each source frame, in each of several rows.

use fearless_simd::prelude::*;

use super::design::TERMS;
use super::pick::{ANYWHERE, pick, pick_of_two};
use super::{FAST_WINDOW, SLOW_WINDOW};
use crate::simd::{MAX_LANES, load};

/// Values that begin on a cache line.
#[repr(align(64))]
pub struct Aligned<const LEN: usize>(pub [f32; LEN]);

/// The source's frames. Each tap of a curve is a row: the same frames, one later than the last.
pub type Window = Aligned<FAST_WINDOW>;
/// One term of a polynomial.
pub type Row = Aligned<{ SLOW_WINDOW.next_multiple_of(MAX_LANES) }>;

/// `ROWS` rows, and the quickest way to read them all.
pub trait Rows<const ROWS: usize> {
    /// So many entries of one row, from `first`.
    fn part(&self, row: usize, first: usize, len: usize) -> &[f32];

    /// From each row, entry `first + index` for each lane's index. Indices are within `SPAN` vectors.
    fn pick<S: Simd, const SPAN: usize>(&self, simd: S, first: usize, indices: S::i32s) -> [S::f32s; ROWS];

    /// The same, a row at a time.
    #[inline(always)]
    fn pick_each<S: Simd, const SPAN: usize>(&self, simd: S, first: usize, indices: S::i32s) -> [S::f32s; ROWS] {
        let len = match SPAN {
            ANYWHERE => indices[S::f32s::LEN - 1] as usize + 1,
            _ => SPAN * S::f32s::LEN,
        };
        let mut values = [S::f32s::splat(simd, 0.0); ROWS];
        for (row, value) in values.iter_mut().enumerate() {
            *value = pick::<S, SPAN>(simd, self.part(row, first, len), indices);
        }
        values
    }
}

impl<const TAPS: usize> Rows<TAPS> for Window {
    #[inline(always)]
    fn part(&self, tap: usize, first: usize, len: usize) -> &[f32] {
        // Every tap has the same check of bounds, so it is made once.
        &self.0[first..first + len + TAPS][tap..][..len]
    }

    #[inline(always)]
    fn pick<S: Simd, const SPAN: usize>(&self, simd: S, first: usize, indices: S::i32s) -> [S::f32s; TAPS] {
        let lanes = S::f32s::LEN;
        if lanes < MAX_LANES || SPAN < 2 {
            return self.pick_each::<S, SPAN>(simd, first, indices);
        }
        // The taps share their loads. `SPAN` has room for that.
        let near = &self.0[first..first + SPAN * lanes];
        let mut values = [S::f32s::splat(simd, 0.0); TAPS];
        for (tap, value) in values.iter_mut().enumerate() {
            *value = pick::<S, SPAN>(simd, near, indices + tap as i32);
        }
        values
    }
}

impl Rows<TERMS> for [Row; TERMS] {
    #[inline(always)]
    fn part(&self, row: usize, first: usize, len: usize) -> &[f32] {
        &self[row].0[first..first + len]
    }

    #[inline(always)]
    fn pick<S: Simd, const SPAN: usize>(&self, simd: S, first: usize, indices: S::i32s) -> [S::f32s; TERMS] {
        let lanes = S::f32s::LEN;
        if lanes < MAX_LANES || !matches!(SPAN, 1 | 2) {
            return self.pick_each::<S, SPAN>(simd, first, indices);
        }
        // Loads that cross no cache line are twice as quick. Indices wrap round two vectors, so the start of a
        // third can take the place of the entries before `first`.
        let skipped = (first % lanes) as i32;
        let is_skipped = S::i32s::from_fn(simd, |lane| lane as i32).simd_lt(skipped);
        let mut values = [S::f32s::splat(simd, 0.0); TERMS];
        for (row, value) in values.iter_mut().enumerate() {
            let near = self.part(row, first / lanes * lanes, (SPAN + 1) * lanes);
            let mut low = load(simd, near);
            if SPAN == 2 {
                low = is_skipped.select(load(simd, &near[2 * lanes..]), low);
            }
            *value = pick_of_two(simd, [low, load(simd, &near[lanes..])], indices + skipped);
        }
        values
    }
}
