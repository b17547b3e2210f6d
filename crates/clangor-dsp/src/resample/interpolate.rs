//! Steps a playhead through rows of values. Lanes hold consecutive *output* frames.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::curve::Curve;
use super::pace::Pace;
use super::pick::ANYWHERE;
use super::rows::Rows;
use super::sink::Take;
use crate::Step;
use crate::phase::FRACTION_BITS;
use crate::simd::{MAX_LANES, load};

/// Spans for rates so near 1 that each lane takes its own entry of a row, or else the one before or
/// the one after. A blend then does the work of a permute, and neighbouring taps share their loads.
const JUST_SLOWER: usize = usize::MAX - 1;
const JUST_FASTER: usize = usize::MAX;

/// Reads the rows from `phase`, which is in fixed point and at least 1.
#[inline(always)]
pub fn interpolate<S: Simd, C: Curve<ROWS>, const ROWS: usize>(
    simd: S,
    rows: &C::Rows,
    mut phase: u64,
    pace: &Pace,
    out: &mut (impl Take + ?Sized),
) {
    let (one, lanes) = (Step::UNITY.0, S::f32s::LEN as u64);
    // Taps that share their loads need room for the last of them.
    let taps = if C::ROWS_ARE_TAPS && S::f32s::LEN == MAX_LANES { ROWS as u64 } else { 1 };
    for (Step(step), frames) in pace.legs() {
        let fits = |vectors: u64| step * (lanes - 1) <= (vectors * lanes - taps) * one;
        let leg = (phase, step, frames.clone());
        // With 16 lanes few rates are near enough, and a permute is as cheap as a blend.
        match lanes <= 8 && step.abs_diff(one) * (lanes - 1) < one {
            true if step < one => sweep::<S, C, ROWS, JUST_SLOWER>(simd, rows, leg, out),
            true => sweep::<S, C, ROWS, JUST_FASTER>(simd, rows, leg, out),
            _ if step <= one => sweep::<S, C, ROWS, 1>(simd, rows, leg, out),
            // The terms of a polynomial are never read at a rate above 2.
            _ if !C::ROWS_ARE_TAPS || fits(2) => sweep::<S, C, ROWS, 2>(simd, rows, leg, out),
            _ if fits(4) => sweep::<S, C, ROWS, 4>(simd, rows, leg, out),
            _ => sweep::<S, C, ROWS, ANYWHERE>(simd, rows, leg, out),
        }
        phase += step * frames.len() as u64;
    }
}

/// One vector of output takes its values from within `SPAN` vectors of each row.
#[inline(always)]
fn sweep<S: Simd, C: Curve<ROWS>, const ROWS: usize, const SPAN: usize>(
    simd: S,
    rows: &C::Rows,
    (phase, step, frames): (u64, u64, Range<usize>),
    out: &mut (impl Take + ?Sized),
) {
    let mut playheads = Playheads::new(simd, phase, step);
    out.take(
        simd,
        frames,
        #[inline(always)]
        || playheads.next::<C, ROWS, SPAN>(rows),
    );
}

/// The exact playheads of one vector of output frames, with 32 bits in each lane.
///
/// Fractions are held less a half, as signed numbers. That is how the curves take them, and it lets a
/// signed comparison find the lanes whose fraction has carried into the next frame.
struct Playheads<S: Simd> {
    simd: S,
    /// The first lane's playhead.
    phase: u64,
    stride: u64,
    fractions: S::i32s,
    /// The whole frames and the fraction by which each lane leads the first.
    lead_frames: S::i32s,
    lead_fractions: S::i32s,
}

impl<S: Simd> Playheads<S> {
    #[inline(always)]
    fn new(simd: S, phase: u64, step: u64) -> Self {
        let lane = S::i32s::from_fn(simd, |lane| lane as i32);
        // Long multiplication in 16-bit digits, since the leads need more than 32 bits.
        let low = lane * (step & 0xffff) as i32;
        let high = lane * (step >> 16) as i32 + (low >> 16);
        let lead_fractions = (lane * step as i32) ^ i32::MIN;
        Self {
            simd,
            phase,
            stride: step * S::i32s::LEN as u64,
            fractions: lead_fractions + phase as i32,
            lead_frames: high >> 16,
            lead_fractions,
        }
    }

    /// The next vector of output.
    #[inline(always)]
    fn next<C: Curve<ROWS>, const ROWS: usize, const SPAN: usize>(
        &mut self,
        rows: &C::Rows,
    ) -> S::f32s {
        let first = (self.phase >> FRACTION_BITS) as u32 as usize;
        let has_carried = self.fractions.simd_lt(self.lead_fractions);
        let fraction = self.fractions;
        let mut values = [S::f32s::splat(self.simd, 0.0); ROWS];
        if SPAN >= JUST_SLOWER {
            // When slower, a lane that has not carried has fallen an entry behind. Taking 1 from the
            // leads wraps the first lane's round, so that it never has.
            let is_behind = self.fractions.simd_gt(self.lead_fractions - 1);
            let first = (first as u32).wrapping_sub(u32::from(SPAN == JUST_SLOWER)) as usize;
            for (row, value) in values.iter_mut().enumerate() {
                let near = rows.part(row, first, S::f32s::LEN + 1);
                let (earlier, later) = (load(self.simd, near), load(self.simd, &near[1..]));
                *value = match SPAN {
                    JUST_SLOWER => is_behind.select(earlier, later),
                    _ => has_carried.select(later, earlier),
                };
            }
        } else {
            // A true mask is -1.
            let frames = self.lead_frames - has_carried.to_vector();
            values = rows.pick::<S, SPAN>(self.simd, first, frames);
        }
        self.phase += self.stride;
        self.fractions += self.stride as i32;
        C::at(self.simd, values, fraction)
    }
}
