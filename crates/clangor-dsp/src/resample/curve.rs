//! The signal between two source frames. Lanes hold consecutive output frames.

use fearless_simd::prelude::*;

use super::design::{BELL_PAIRS, Taps};
use crate::phase::FRACTION_BITS;

const PER_FRACTION: f32 = 1.0 / (1u64 << FRACTION_BITS) as f32;

/// A curve through the `TAPS` frames around the playhead.
pub trait Curve<const TAPS: usize>: Copy {
    /// `fraction` runs from -2^31 on the earlier frame to 2^31 on the later.
    fn at<S: Simd>(&self, simd: S, frames: [S::f32s; TAPS], fraction: S::i32s) -> S::f32s;
}

/// A straight line.
#[derive(Clone, Copy)]
pub struct Linear;

impl Curve<2> for Linear {
    #[inline(always)]
    fn at<S: Simd>(&self, _: S, [a, b]: [S::f32s; 2], fraction: S::i32s) -> S::f32s {
        let fraction = S::f32s::float_from(fraction);
        (b - a).mul_add_precise(fraction.mul_add_precise(PER_FRACTION, 0.5), a)
    }
}

/// A Catmull-Rom spline is the straight line between the middle
/// two frames, bent by the second differences at each.
#[derive(Clone, Copy)]
pub struct Cubic;

impl Curve<4> for Cubic {
    #[inline(always)]
    fn at<S: Simd>(&self, _: S, [a, b, c, d]: [S::f32s; 4], fraction: S::i32s) -> S::f32s {
        let fraction = S::f32s::float_from(fraction);
        let t = fraction.mul_add_precise(PER_FRACTION, 0.5);
        let half_of_t_less_1 = t.mul_sub_precise(0.5, 0.5);
        let slope = c - b;
        let bend_at_b = slope - (b - a);
        let change_of_bend = slope.mul_add_precise(-3.0, d - a);
        let bend = change_of_bend.mul_add_precise(t, bend_at_b);
        bend.mul_add_precise(half_of_t_less_1, slope)
            .mul_add_precise(t, b)
    }
}

/// The half of the sinc that depends on the fraction. Each tap's weight is a polynomial in the offset from
/// midway. By symmetry, even powers weigh the sum of a pair of frames, and odd powers their difference.
/// The innermost pair is first.
#[derive(Clone, Copy)]
pub struct Bell(pub [Taps; BELL_PAIRS]);

impl Curve<{ 2 * BELL_PAIRS }> for Bell {
    #[inline(always)]
    fn at<S: Simd>(
        &self,
        simd: S,
        frames: [S::f32s; 2 * BELL_PAIRS],
        fraction: S::i32s,
    ) -> S::f32s {
        let offset = S::f32s::float_from(fraction) * PER_FRACTION;
        let square = offset * offset;
        let mut sums = [S::f32s::splat(simd, 0.0); 2];
        for pair in (0..BELL_PAIRS).rev() {
            let (earlier, later, terms) = (
                frames[BELL_PAIRS - 1 - pair],
                frames[BELL_PAIRS + pair],
                &self.0[pair],
            );
            for (odd, folded) in [earlier + later, earlier - later].into_iter().enumerate() {
                let weight = square
                    .mul_add_precise(terms[4 + odd], terms[2 + odd])
                    .mul_add_precise(square, terms[odd]);
                sums[odd] = if pair == BELL_PAIRS - 1 {
                    folded * weight
                } else {
                    folded.mul_add_precise(weight, sums[odd])
                };
            }
        }
        sums[1].mul_add_precise(offset, sums[0])
    }
}
