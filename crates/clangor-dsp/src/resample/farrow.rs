//! The sinc in Farrow form. Each tap's weight is a polynomial in the playhead's fraction, so the
//! signal between two frames is a polynomial too, and each of its terms is a fixed filter of the source.
//!
//! Lanes hold consecutive *source* frames. Taps are then contiguous loads and coefficients are
//! broadcast, and only the finished terms have to be permuted into output frames.

use fearless_simd::prelude::*;

use super::design::{TERMS, Taps};
use super::rows::Row;
use crate::simd::{MAX_LANES, load, store};

/// Fills entry `n` of each row, for `n` below `frames`, with one term of the polynomial between the
/// two middle frames of `window[n..n + 2 * pairs.len()]`.
///
/// Vectors that are worked on together share each broadcast, and hide the latency of each other's sums.
#[inline(always)]
pub fn terms<S: Simd>(
    simd: S,
    pairs: &[Taps],
    window: &[f32],
    frames: usize,
    rows: &mut [Row; TERMS],
) {
    let lanes = S::f32s::LEN;
    if lanes < MAX_LANES {
        // Three terms of three vectors leave enough of sixteen registers free.
        for frame in (0..frames).step_by(3 * lanes) {
            stretch::<S, 3, 0, 2>(simd, pairs, window, frame, rows);
            stretch::<S, 3, 1, 2>(simd, pairs, window, frame, rows);
        }
        return;
    }
    // Nearly every load of this width crosses a cache line and takes twice as long, so all the terms share it.
    let mut frame = 0;
    while frame + lanes < frames {
        stretch::<S, 2, 0, 1>(simd, pairs, window, frame, rows);
        frame += 2 * lanes;
    }
    if frame < frames {
        stretch::<S, 1, 0, 1>(simd, pairs, window, frame, rows);
    }
}

/// Works out so many vectors of every `EACH`th term from the `LOWEST`. By symmetry, even powers weigh the
/// sum of a pair of frames, and odd powers their difference.
#[inline(always)]
fn stretch<S: Simd, const VECTORS: usize, const LOWEST: usize, const EACH: usize>(
    simd: S,
    pairs: &[Taps],
    window: &[f32],
    frame: usize,
    rows: &mut [Row; TERMS],
) {
    let lanes = S::f32s::LEN;
    let width = VECTORS * lanes;
    let side = pairs.len() + width - 1;
    let earlier = window[frame..][..side].windows(width).rev();
    let later = window[frame + pairs.len()..][..side].windows(width);
    let mut sums = [[S::f32s::splat(simd, 0.0); VECTORS]; TERMS];
    for ((taps, earlier), later) in pairs.iter().zip(earlier).zip(later) {
        for vector in 0..VECTORS {
            let earlier = load(simd, &earlier[vector * lanes..]);
            let later = load(simd, &later[vector * lanes..]);
            let folded = [earlier + later, earlier - later];
            for nth in 0..TERMS / EACH {
                let term = LOWEST + nth * EACH;
                sums[term][vector] = folded[term % 2].mul_add_precise(taps[term], sums[term][vector]);
            }
        }
    }
    for nth in 0..TERMS / EACH {
        let term = LOWEST + nth * EACH;
        let row = &mut rows[term].0[super::MARGIN + frame..][..width];
        for (vector, sum) in sums[term].into_iter().enumerate() {
            store::<S>(sum, &mut row[vector * lanes..]);
        }
    }
}
