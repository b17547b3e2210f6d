//! The fixed half of the sinc: a symmetric filter of the source. Lanes hold consecutive source frames.

use fearless_simd::prelude::*;

use super::design::MAX_EMPHASIS;
use super::pick::slid;
use crate::simd::{load, store};

/// Filters the start of `window` in its place. Frame `n` of the `len` that result is centred on frame
/// `n + taps.len() - 1` of the input.
#[inline(always)]
pub fn emphasise<S: Simd>(simd: S, taps: &[f32], window: &mut [f32], len: usize) {
    match taps.len() - 1 {
        8 => filter::<S, 8>(simd, taps, window, len),
        9 => filter::<S, 9>(simd, taps, window, len),
        10 => filter::<S, 10>(simd, taps, window, len),
        11 => filter::<S, 11>(simd, taps, window, len),
        12 => filter::<S, 12>(simd, taps, window, len),
        _ => filter::<S, MAX_EMPHASIS>(simd, taps, window, len),
    }
}

#[inline(always)]
fn filter<S: Simd, const REACH: usize>(simd: S, taps: &[f32], window: &mut [f32], len: usize) {
    let lanes = S::f32s::LEN;
    let (centre, mut pairs) = (taps[0], [0.0; REACH]);
    pairs.copy_from_slice(&taps[1..]);
    let mut rest = window;
    for _ in 0..len.div_ceil(lanes) {
        let near = &rest[..lanes + (2 * REACH).max(lanes)];
        let mut sum = slid(simd, near, REACH) * centre;
        for (pair, tap) in pairs.into_iter().enumerate() {
            let earlier = slid(simd, near, REACH - 1 - pair);
            sum = (earlier + load(simd, &near[REACH + 1 + pair..])).mul_add_precise(tap, sum);
        }
        store::<S>(sum, rest);
        rest = &mut rest[lanes..];
    }
}
