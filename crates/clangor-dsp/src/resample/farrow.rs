//! The sinc in Farrow form. Each tap's weight is a polynomial in the playhead's fraction, so the
//! signal between two frames is a polynomial too, and each of its terms is a fixed filter of the source.
//!
//! Lanes hold consecutive *source* frames. Taps are then contiguous loads and coefficients are
//! broadcast, and only the finished terms have to be permuted into output frames.

use fearless_simd::prelude::*;

use super::design::{Pair, TERMS};
use crate::simd::{load, store};

/// Vectors worked on at once. They share each broadcast, and hide the latency of each other's sums.
const VECTORS: usize = 2;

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
    let lanes = S::f32s::LEN;
    let width = VECTORS * lanes;
    let side = pairs.len() + width - 1;
    for frame in (0..frames).step_by(width) {
        let earlier = window[frame..][..side].windows(width).rev();
        let later = window[frame + pairs.len()..][..side].windows(width);
        let mut sums = [[S::f32s::splat(simd, 0.0); VECTORS]; TERMS];
        for ((pair, earlier), later) in pairs.iter().zip(earlier).zip(later) {
            for vector in 0..VECTORS {
                let earlier = load(simd, &earlier[vector * lanes..]);
                let later = load(simd, &later[vector * lanes..]);
                // By symmetry, even powers weigh a pair's sum and odd powers its difference.
                let folded = [earlier + later, earlier - later];
                for (power, sums) in sums.iter_mut().enumerate() {
                    sums[vector] = folded[power % 2].mul_add_precise(pair[power], sums[vector]);
                }
            }
        }
        for (row, sums) in rows.iter_mut().zip(sums) {
            let row = &mut row[frame..][..width];
            for (vector, sum) in sums.into_iter().enumerate() {
                store::<S>(sum, &mut row[vector * lanes..]);
            }
        }
    }
}
