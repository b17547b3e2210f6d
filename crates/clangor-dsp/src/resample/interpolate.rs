//! Steps a playhead through rows of values. Lanes hold consecutive *output* frames.

use fearless_simd::prelude::*;

use super::design::TERMS;
use super::pick::{ANYWHERE, pick};
use crate::Step;
use crate::phase::FRACTION_BITS;

const PER_FRACTION: f32 = 1.0 / (1u64 << FRACTION_BITS) as f32;

/// The signal between two source frames, given one value from each of `ROWS` rows.
pub trait Curve<const ROWS: usize> {
    /// `offset` runs from -0.5 on the earlier frame to 0.5 on the later.
    fn at<S: Simd>(values: [S::f32s; ROWS], offset: S::f32s) -> S::f32s;
}

/// The rows are the frames on each side.
pub struct Linear;

impl Curve<2> for Linear {
    #[inline(always)]
    fn at<S: Simd>([a, b]: [S::f32s; 2], offset: S::f32s) -> S::f32s {
        (b - a).mul_add_precise(offset + 0.5, a)
    }
}

/// The rows are two frames on each side.
pub struct Cubic;

impl Curve<4> for Cubic {
    #[inline(always)]
    fn at<S: Simd>([a, b, c, d]: [S::f32s; 4], offset: S::f32s) -> S::f32s {
        let t = offset + 0.5;
        let fall = b - c;
        let cube = fall.mul_add_precise(3.0, d - a);
        let square = a - b - fall - cube;
        cube.mul_add_precise(t, square)
            .mul_add_precise(t, c - a)
            .mul_add_precise(t * 0.5, b)
    }
}

/// The rows are the terms of a polynomial in the offset, lowest power first.
pub struct Polynomial;

impl Curve<TERMS> for Polynomial {
    #[inline(always)]
    fn at<S: Simd>(terms: [S::f32s; TERMS], offset: S::f32s) -> S::f32s {
        let mut sum = terms[TERMS - 1];
        for power in (0..TERMS - 1).rev() {
            sum = sum.mul_add_precise(offset, terms[power]);
        }
        sum
    }
}

/// Fills `out`, reading the rows from `phase` (in fixed point) at a constant `step`.
#[inline(always)]
pub fn interpolate<S: Simd, C: Curve<ROWS>, const ROWS: usize>(
    simd: S,
    rows: [&[f32]; ROWS],
    phase: u64,
    step: Step,
    out: &mut [f32],
) {
    match step.0.div_ceil(Step::UNITY.0) {
        1 => sweep::<S, C, ROWS, 1>(simd, rows, phase, step.0, out),
        2 => sweep::<S, C, ROWS, 2>(simd, rows, phase, step.0, out),
        _ => sweep::<S, C, ROWS, ANYWHERE>(simd, rows, phase, step.0, out),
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
    // With the rows cut to one length, a single bounds check covers them all.
    let len = rows[0].len();
    let rows = rows.map(|row| &row[..len]);
    let mut lanes = Playheads::new(simd, phase, step);
    let mut vectors = out.chunks_exact_mut(S::f32s::LEN);
    for out in &mut vectors {
        lanes.next::<C, ROWS, SPAN>(&rows).store_slice(out);
    }
    let rest = vectors.into_remainder();
    if !rest.is_empty() {
        rest.copy_from_slice(&lanes.next::<C, ROWS, SPAN>(&rows).as_slice()[..rest.len()]);
    }
}

/// The exact playheads of one vector of output frames, with 32 bits in each lane.
///
/// Fractions are held less a half, as signed numbers. That makes them the curve's offset, and lets a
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

    #[inline(always)]
    fn next<C: Curve<ROWS>, const ROWS: usize, const SPAN: usize>(
        &mut self,
        rows: &[&[f32]; ROWS],
    ) -> S::f32s {
        let first = (self.phase >> FRACTION_BITS) as usize;
        // A true mask is -1.
        let frames = self.lead_frames - self.fractions.simd_lt(self.lead_fractions).to_vector();
        let offset = S::f32s::float_from(self.fractions) * PER_FRACTION;
        let mut values = [offset; ROWS];
        for (value, row) in values.iter_mut().zip(rows) {
            *value = pick::<S, SPAN>(self.simd, row, first, frames);
        }
        self.phase += self.stride;
        self.fractions += self.stride as i32;
        C::at::<S>(values, offset)
    }
}
