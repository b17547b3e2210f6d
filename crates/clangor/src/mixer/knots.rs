//! A note is looked at on five *knots* in each block: on the frame before it, and then after each [`TICK`].

use clangor_dsp::{BLOCK, Block, TICK};

pub(super) const KNOTS: usize = BLOCK / TICK + 1;
const LANES: usize = KNOTS.next_power_of_two();
/// A curve that strays less than this part from a straight line across a block is taken as that line.
const STRAIGHT: f32 = 1e-4;

/// A value for each knot. The last is repeated, to fill a vector.
pub(super) type Knots = [f32; LANES];

/// How far through the block a knot is.
#[inline(always)]
pub(super) fn part(knot: usize) -> f32 {
    knot.min(KNOTS - 1) as f32 / (KNOTS - 1) as f32
}

/// `array::from_fn`, but always inlined, so that it has the kernels' instructions.
#[inline(always)]
pub(super) fn at_knots<T: Copy + Default>(value: impl Fn(usize) -> T) -> [T; LANES] {
    let mut values = [T::default(); LANES];
    for (knot, slot) in values.iter_mut().enumerate() {
        *slot = value(knot);
    }
    values
}

#[inline(always)]
pub(super) fn is_straight(knots: &Knots) -> bool {
    let (first, change) = (knots[0], knots[KNOTS - 1] - knots[0]);
    at_knots(|knot| (first + change * part(knot) - knots[knot]).abs() <= STRAIGHT * knots[knot]) == [true; LANES]
}

/// Factors, from cents.
#[inline(always)]
pub(super) fn ratios(cents: Knots) -> Knots {
    at_knots(#[inline(always)] |knot| exp2(cents[knot] * (1.0 / 1200.0)))
}

/// 2 to a power, within 2e-7 of itself, and exactly 1 at 0. Unlike `libm`'s, it has no branch and so runs in lanes.
#[inline(always)]
pub(super) fn exp2(power: f32) -> f32 {
    // Adding this rounds to a whole number, which is left in the lowest bits.
    const ROUND: f32 = (3 << 22) as f32;
    const TERMS: [f32; 6] = [1.535_337_4e-4, 1.339_887_9e-3, 9.618_437e-3, 5.550_332_5e-2, 0.240_226_48, std::f32::consts::LN_2];
    let power = power.clamp(-126.0, 126.0);
    let rounded = power + ROUND;
    let rest = power - (rounded - ROUND);
    let mut sum = TERMS[0];
    for term in &TERMS[1..] {
        sum = sum * rest + term;
    }
    f32::from_bits((sum * rest + 1.0).to_bits().wrapping_add(rounded.to_bits() << 23))
}

/// Draws straight lines between the knots.
#[inline(always)]
pub(super) fn join(knots: &Knots, block: &mut Block) {
    for (tick, ends) in block.as_chunks_mut::<TICK>().0.iter_mut().zip(knots.windows(2)) {
        let slope = (ends[1] - ends[0]) / TICK as f32;
        for (level, frame) in tick.iter_mut().zip(1i32..) {
            *level = ends[0] + slope * frame as f32;
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn exp2_is_as_close_as_it_says() {
        assert_eq!(super::exp2(0.0), 1.0);
        for power in (-40_000..40_000).map(|step| step as f32 / 997.0) {
            let error = f64::from(super::exp2(power)) / f64::from(power).exp2() - 1.0;
            assert!(error.abs() < 2e-7, "{error} at {power}");
        }
    }
}
