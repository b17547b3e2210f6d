//! The PS2's arithmetic: 32 bits, rounded towards zero, with no subnormals, infinities or NaN.

use std::ops::{Add, Div, Mul, Sub};

/// The bits of an `f64`'s fraction that an `f32` lacks.
const EXTRA_BITS: u64 = (1 << 29) - 1;

#[derive(Clone, Copy)]
pub(super) struct Float(f64);

impl Float {
    /// The console reads the bits of NaN and of infinity as huge numbers.
    pub fn new(value: impl Into<f64>) -> Self {
        let (value, most) = (value.into(), f64::from(f32::MAX));
        match value.abs() {
            size if size < f32::MIN_POSITIVE.into() => Self(0.0),
            size if size <= most => Self(f64::from_bits(value.to_bits() & !EXTRA_BITS)),
            _ if value < 0.0 => Self(-most),
            _ => Self(most),
        }
    }

    pub fn get(self) -> f32 {
        self.0 as f32
    }

    /// Towards zero.
    pub fn whole(self) -> i32 {
        self.0 as i32
    }

    pub fn sqrt(self) -> Self {
        Self::new(libm::sqrt(self.0))
    }
}

impl Add for Float {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        let sum = self.0 + other.0;
        // Even 64 bits can lose a tiny term, and one that points towards zero still lowers the result.
        let kept = sum - self.0;
        let lost = (self.0 - (sum - kept)) + (other.0 - kept);
        Self::new(f64::from_bits(sum.to_bits() - u64::from(lost * sum < 0.0)))
    }
}

impl Sub for Float {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self.add(Self(-other.0))
    }
}

impl Mul for Float {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        Self::new(self.0 * other.0)
    }
}

impl Div for Float {
    type Output = Self;

    fn div(self, other: Self) -> Self {
        Self::new(self.0 / other.0)
    }
}
