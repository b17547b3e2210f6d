//! The signal between two source frames. Lanes hold consecutive output frames.

use fearless_simd::prelude::*;

use super::design::TERMS;
use super::rows::{Row, Rows, Window};
use crate::phase::FRACTION_BITS;

const PER_FRACTION: f32 = 1.0 / (1u64 << FRACTION_BITS) as f32;

/// A curve through one value from each of `ROWS` rows.
pub trait Curve<const ROWS: usize> {
    type Rows: Rows<ROWS>;

    /// Whether each row is the one before it, a frame later.
    const ROWS_ARE_TAPS: bool = true;

    /// `fraction` runs from -2^31 on the earlier frame to 2^31 on the later.
    fn at<S: Simd>(simd: S, values: [S::f32s; ROWS], fraction: S::i32s) -> S::f32s;
}

/// The rows are the frames on each side.
pub struct Linear;

impl Curve<2> for Linear {
    type Rows = Window;

    #[inline(always)]
    fn at<S: Simd>(_: S, [a, b]: [S::f32s; 2], fraction: S::i32s) -> S::f32s {
        let fraction = S::f32s::float_from(fraction);
        (b - a).mul_add_precise(fraction.mul_add_precise(PER_FRACTION, 0.5), a)
    }
}

/// The rows are two frames on each side. A Catmull-Rom spline is the straight line between the middle
/// two, bent by the second differences at each.
pub struct Cubic;

impl Curve<4> for Cubic {
    type Rows = Window;

    #[inline(always)]
    fn at<S: Simd>(_: S, [a, b, c, d]: [S::f32s; 4], fraction: S::i32s) -> S::f32s {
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

/// The rows are the terms of a polynomial in the offset from midway, lowest power first.
pub struct Polynomial;

impl Curve<TERMS> for Polynomial {
    type Rows = [Row; TERMS];

    const ROWS_ARE_TAPS: bool = false;

    #[inline(always)]
    fn at<S: Simd>(_: S, terms: [S::f32s; TERMS], fraction: S::i32s) -> S::f32s {
        let fraction = S::f32s::float_from(fraction);
        let offset = fraction * PER_FRACTION;
        let mut sum = terms[TERMS - 1];
        for power in (0..TERMS - 1).rev() {
            sum = sum.mul_add_precise(offset, terms[power]);
        }
        sum
    }
}
