//! Sines, ringing modes and seeded noise.

use std::f64::consts::TAU;

use super::{Track, decay, seconds};

/// The sine of an angle in turns, which is hertz times seconds.
pub fn sine(turns: f64) -> f64 {
    libm::sin(TAU * turns)
}

/// `length` seconds of a sine that dies away by 60 dB in `ring` seconds, which may be infinite.
pub fn mode(length: f64, hertz: f64, ring: f64) -> Track {
    // A point that spirals inwards costs four products a frame, and no sine or exponential.
    let (turn, shrink) = (hertz * seconds(1), decay(seconds(1), ring));
    let (cos, sin) = (sine(turn + 0.25) * shrink, sine(turn) * shrink);
    let (mut x, mut y) = (1.0, 0.0);
    Track::new(length, |_| {
        let sample = y;
        (x, y) = (x * cos - y * sin, x * sin + y * cos);
        sample
    })
}

/// A linear congruential generator, of which only the high bits are used.
pub struct Random(u64);

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(seed.wrapping_mul(0x9e37_79b9_7f4a_7c15))
    }

    pub fn between(&mut self, low: f64, high: f64) -> f64 {
        self.0 = self.0.wrapping_mul(0xd134_2543_de82_ef95).wrapping_add(1);
        let fraction = f64::from((self.0 >> 32) as u32) / f64::from(u32::MAX);
        low + (high - low) * fraction
    }

    /// The next sample of white noise.
    pub fn noise(&mut self) -> f64 {
        self.between(-1.0, 1.0)
    }
}
