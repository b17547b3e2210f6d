//! Steps a playhead through rows of values. Lanes hold consecutive *output* frames.

use fearless_simd::prelude::*;

use super::curve::Curve;
use super::pick::{ANYWHERE, pick};
use crate::Step;
use crate::phase::FRACTION_BITS;
use crate::simd::load;

/// Spans for rates so near 1 that each lane takes its own entry of a row, or else the one before or
/// the one after. A blend then does the work of a permute, and neighbouring taps share their loads.
const JUST_SLOWER: usize = usize::MAX - 1;
const JUST_FASTER: usize = usize::MAX;

/// Fills `out`, reading the rows from `phase` (in fixed point, and at least 1) at a constant `step`.
#[inline(always)]
pub fn interpolate<S: Simd, C: Curve<ROWS>, const ROWS: usize>(
    simd: S,
    rows: [&[f32]; ROWS],
    phase: u64,
    Step(step): Step,
    out: &mut [f32],
) {
    let (one, lanes) = (Step::UNITY.0, S::f32s::LEN as u64);
    // With 16 lanes few rates are near enough, and a permute is as cheap as a blend.
    let is_near_one = lanes <= 8 && step.abs_diff(one) * (lanes - 1) < one;
    match step.div_ceil(one) {
        _ if is_near_one && step < one => {
            sweep::<S, C, ROWS, JUST_SLOWER>(simd, rows, phase, step, out)
        }
        _ if is_near_one => sweep::<S, C, ROWS, JUST_FASTER>(simd, rows, phase, step, out),
        1 => sweep::<S, C, ROWS, 1>(simd, rows, phase, step, out),
        2 => sweep::<S, C, ROWS, 2>(simd, rows, phase, step, out),
        _ => sweep::<S, C, ROWS, ANYWHERE>(simd, rows, phase, step, out),
    }
}

/// One vector of output takes its values from within `SPAN` vectors of each row.
#[inline(always)]
fn sweep<S: Simd, C: Curve<ROWS>, const ROWS: usize, const SPAN: usize>(
    simd: S,
    rows: [&[f32]; ROWS],
    phase: u64,
    step: u64,
    out: &mut [f32],
) {
    let lanes = S::f32s::LEN;
    // With the rows cut to one length, a single bounds check covers them all.
    let len = rows[0].len();
    let rows = rows.map(|row| &row[..len]);
    let mut playheads = Playheads::new(simd, phase, step);
    let mut vectors = out.chunks_exact_mut(lanes);
    for out in &mut vectors {
        playheads.next::<C, ROWS, SPAN>(&rows).store_slice(out);
    }
    let rest = vectors.into_remainder();
    if !rest.is_empty() {
        rest.copy_from_slice(&playheads.next::<C, ROWS, SPAN>(&rows).as_slice()[..rest.len()]);
    }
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
        rows: &[&[f32]; ROWS],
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
            let width = S::f32s::LEN + 1;
            let taps = &rows[0][first..first + width + ROWS];
            for (index, (value, row)) in values.iter_mut().zip(rows).enumerate() {
                let near = if C::ROWS_ARE_TAPS {
                    &taps[index..]
                } else {
                    &row[first..first + width]
                };
                let (earlier, later) = (load(self.simd, near), load(self.simd, &near[1..]));
                *value = match SPAN {
                    JUST_SLOWER => is_behind.select(earlier, later),
                    _ => has_carried.select(later, earlier),
                };
            }
        } else {
            // A true mask is -1.
            let frames = self.lead_frames - has_carried.to_vector();
            for (value, row) in values.iter_mut().zip(rows) {
                *value = pick::<S, SPAN>(self.simd, row, first, frames);
            }
        }
        self.phase += self.stride;
        self.fractions += self.stride as i32;
        C::at(self.simd, values, fraction)
    }
}
