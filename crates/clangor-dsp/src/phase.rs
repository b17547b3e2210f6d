//! Playheads and rates have 32 bits of fraction. Integer sums are exact, so a playhead that is moved
//! a frame at a time and one that is worked out after an hour land on the same bit.

pub(crate) const FRACTION_BITS: u32 = 32;
const ONE: u64 = 1 << FRACTION_BITS;

/// Source frames for each output frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Step(pub(crate) u64);

impl Step {
    /// The source's own rate.
    pub const UNITY: Self = Self(ONE);
    /// The slowest rate.
    pub const MIN: Self = Self(ONE / 1024);
    /// The fastest rate.
    pub const MAX: Self = Self(ONE * 64);

    /// The nearest step to `ratio`, from [`Step::MIN`] to [`Step::MAX`]. NaN gives the slowest.
    #[inline]
    pub fn from_ratio(ratio: f64) -> Self {
        // In a float of this size, the lowest bits count whole units.
        const WHOLE: f64 = (1u64 << 52) as f64;
        let step = ratio * ONE as f64;
        let step = if step > Self::MIN.0 as f64 {
            step
        } else {
            Self::MIN.0 as f64
        };
        let step = if step < Self::MAX.0 as f64 {
            step
        } else {
            Self::MAX.0 as f64
        };
        Self((step + WHOLE).to_bits() - WHOLE.to_bits())
    }

    /// Source frames for each output frame, exactly.
    #[inline]
    pub fn ratio(self) -> f64 {
        self.0 as i64 as f64 / ONE as f64
    }

    /// The step that is `part` of the way to `other`, for a part from 0 to 1.
    #[inline]
    pub fn towards(self, other: Self, part: f32) -> Self {
        let change = (other.0 as i64 - self.0 as i64) as f64 * f64::from(part);
        Self(self.0.wrapping_add_signed(change as i64))
    }
}

/// A playhead, in source frames. It counts straight on through loops, and is negative in the silence
/// before a source begins.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[repr(C, packed(8))]
pub struct Position(pub(crate) i128);

impl Position {
    /// Exactly on `frame`.
    #[inline]
    pub const fn at(frame: u64) -> Self {
        Self((frame as i128) << FRACTION_BITS)
    }

    /// The nearest position to `frames`, within what [`frame`](Self::frame) can give. NaN gives 0.
    #[inline]
    pub fn near(frames: f64) -> Self {
        const FARTHEST: f64 = (1u64 << 62) as f64;
        Self((frames.clamp(-FARTHEST, FARTHEST) * ONE as f64).round() as i128)
    }

    /// In frames, with the fraction.
    #[inline]
    pub fn to_f64(self) -> f64 {
        self.0 as f64 / ONE as f64
    }

    /// So many frames of output before frame 0.
    pub fn leading(frames: f64, step: Step) -> Self {
        Self(-((frames * step.0 as f64).round() as i128))
    }

    /// The last whole frame at or before this position.
    #[inline]
    pub const fn frame(self) -> i64 {
        (self.0 >> FRACTION_BITS) as i64
    }

    /// The same, but 0 before the source begins.
    #[inline]
    pub fn frames_played(self) -> u64 {
        self.frame().max(0) as u64
    }

    /// The same fraction past another frame.
    #[inline]
    pub const fn with_frame(self, frame: u64) -> Self {
        Self(Self::at(frame).0 | self.0 as u32 as i128)
    }

    /// Where the playhead is after `frames` of output at a constant rate.
    #[inline]
    pub const fn after(self, step: Step, frames: u64) -> Self {
        Self(self.0 + (step.0 as u128 * frames as u128) as i128)
    }

    /// How many frames of output are read before the playhead reaches `end`.
    pub fn frames_until(self, end: Self, step: Step) -> u64 {
        let frames = ((end.0 - self.0).max(0) as u128).div_ceil(u128::from(step.0));
        u64::try_from(frames).unwrap_or(u64::MAX)
    }

    /// The same, with its fraction.
    pub fn time_until(self, end: Self, step: Step) -> f64 {
        (end.0 - self.0).max(0) as f64 / step.0 as f64
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn floats_keep_their_fractions_on_both_sides_of_zero() {
        let step = Step::from_ratio(0.375);
        assert_eq!(step.ratio(), 0.375);
        assert_eq!(Position::near(7.75), Position::at(7).after(step, 2));
        assert_eq!(Position::near(-0.25).frame(), -1);
        assert_eq!(Position::near(-0.25).after(step, 2).to_f64(), 0.5);
        assert_eq!(Position::near(f64::NAN), Position::at(0));
        assert!(Position::near(f64::INFINITY).after(step, 256).frame() > 0);
    }
}
