//! The sinc in Farrow form. Each tap's weight is a polynomial in the playhead's fraction, so the
//! signal between two frames is a polynomial too, and each of its terms is a fixed filter of the source.
//!
//! Lanes hold consecutive *source* frames. Taps are then contiguous loads and coefficients are
//! broadcast, and only the finished terms have to be permuted into output frames.

use fearless_simd::prelude::*;

use super::design::{Pair, TERMS};
use crate::simd::{load, store};

/// Vectors worked on at once. They share each broadcast and hide the latency of each other's sums,
/// and three terms of three vectors leave enough of AVX2's sixteen registers free.
const VECTORS: usize = 3;

/// Fills entry `n` of each row, for `n` below `frames`, with one term of the polynomial between the
/// two middle frames of `window[n..n + 2 * pairs.len()]`.
#[inline(always)]
pub fn terms<S: Simd>(
    simd: S,
    pairs: &[Pair],
    window: &[f32],
    frames: usize,
    mut rows: [&mut [f32]; TERMS],
) {
    every_other_term::<S, 0>(simd, pairs, window, frames, &mut rows);
    every_other_term::<S, 1>(simd, pairs, window, frames, &mut rows);
}

/// By symmetry, even powers weigh the sum of a pair of frames, and odd powers their difference.
#[inline(always)]
fn every_other_term<S: Simd, const LOWEST: usize>(
    simd: S,
    pairs: &[Pair],
    window: &[f32],
    frames: usize,
    rows: &mut [&mut [f32]; TERMS],
) {
    let lanes = S::f32s::LEN;
    let width = VECTORS * lanes;
    let side = pairs.len() + width - 1;
    for frame in (0..frames).step_by(width) {
        let earlier = window[frame..][..side].windows(width).rev();
        let later = window[frame + pairs.len()..][..side].windows(width);
        let mut sums = [[S::f32s::splat(simd, 0.0); VECTORS]; TERMS / 2];
        for ((pair, earlier), later) in pairs.iter().zip(earlier).zip(later) {
            for vector in 0..VECTORS {
                let earlier = load(simd, &earlier[vector * lanes..]);
                let later = load(simd, &later[vector * lanes..]);
                let folded = if LOWEST == 0 {
                    earlier + later
                } else {
                    earlier - later
                };
                for (term, sums) in sums.iter_mut().enumerate() {
                    sums[vector] = folded.mul_add_precise(pair[LOWEST + 2 * term], sums[vector]);
                }
            }
        }
        for (term, sums) in sums.into_iter().enumerate() {
            let row = &mut rows[LOWEST + 2 * term][frame..][..width];
            for (vector, sum) in sums.into_iter().enumerate() {
                store::<S>(sum, &mut row[vector * lanes..]);
            }
        }
    }
}
