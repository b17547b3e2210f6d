//! Filters a window and keeps every other frame. Lanes hold consecutive frames of the result.

use fearless_simd::prelude::*;

use super::design::{HALF_BAND_PAIRS, HALF_BAND_REACH};
use super::pick::slid;
use crate::simd::{load, store};

/// Replaces the start of `window` with `len` frames at half the rate. Frame `n` of the result is
/// centred on frame `2n + HALF_BAND_REACH` of the input.
#[inline(always)]
pub fn halve<S: Simd>(
    simd: S,
    taps: [f32; HALF_BAND_PAIRS],
    window: &mut [f32],
    len: usize,
    scratch: &mut [f32],
) {
    let lanes = S::f32s::LEN;
    // Every other tap is zero, so the centres are the odd frames and all the rest are even frames.
    // Parting them makes each tap a contiguous load.
    let parted = (len.next_multiple_of(lanes) + HALF_BAND_REACH).next_multiple_of(lanes);
    let (even, odd) = scratch[..2 * parted].split_at_mut(parted);
    let vectors = even
        .chunks_exact_mut(lanes)
        .zip(odd.chunks_exact_mut(lanes));
    for ((even, odd), both) in vectors.zip(window.chunks_exact(2 * lanes)) {
        let (evens, odds) = load(simd, both).deinterleave(load(simd, &both[lanes..]));
        evens.store_slice(even);
        odds.store_slice(odd);
    }

    for frame in (0..len).step_by(lanes) {
        let even = &even[frame..][..HALF_BAND_REACH + lanes];
        let mut sum = load(simd, &odd[frame + HALF_BAND_PAIRS - 1..]) * 0.5;
        for (pair, tap) in taps.into_iter().enumerate() {
            let earlier = slid(simd, even, HALF_BAND_PAIRS - 1 - pair);
            let later = load(simd, &even[HALF_BAND_PAIRS + pair..]);
            sum = (earlier + later).mul_add_precise(tap, sum);
        }
        store::<S>(sum, &mut window[frame..]);
    }
}
