//! The SplitMix64 generator. It is our own so that a seed means the same thing for good.

const GOLDEN: u64 = 0x9e37_79b9_7f4a_7c15;

/// What an instance draws a number for.
#[derive(Clone, Copy)]
pub(super) enum Draw {
    Gate,
    Interval,
    Probability,
    Entry,
    EntryInterval,
    Gain,
    Pitch,
    Position,
    Delay,
    Time,
    /// The dice of a container's parts are numbered from here.
    Parts,
}

/// Gives the same number each time for the same draw, so that a play's choices can be foreseen.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Dice(pub u64);

impl Dice {
    /// Dice that have nothing to do with those for any other `number`.
    pub(super) fn derive(self, number: u64) -> Self {
        let mut bits = self.0.wrapping_add(GOLDEN.wrapping_mul(number));
        bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        Self(bits ^ bits >> 31)
    }

    /// Uniform from 0 up to but not including 1.
    pub(super) fn unit(self, draw: Draw) -> f64 {
        (self.derive(draw as u64).0 >> 11) as f64 / (1u64 << 53) as f64
    }

    /// Uniform from -1 to 1: the share of a deviation to apply.
    pub(super) fn deviation(self, draw: Draw) -> f32 {
        (2.0 * self.unit(draw) - 1.0) as f32
    }
}
