//! A state-variable filter of two poles, which may be retuned while it runs.

use std::f64::consts::{PI, SQRT_2};

use super::seconds;

pub struct Filter {
    /// The gain of each integrator.
    gain: f64,
    /// The reciprocal of Q.
    damping: f64,
    state: [f64; 2],
}

impl Filter {
    /// A filter with no resonant peak.
    pub fn new(hertz: f64) -> Self {
        Self::resonant(hertz, 1.0 / SQRT_2)
    }

    pub fn resonant(hertz: f64, q: f64) -> Self {
        let mut filter = Self {
            gain: 0.0,
            damping: 1.0 / q,
            state: [0.0; 2],
        };
        filter.tune(hertz);
        filter
    }

    pub fn tune(&mut self, hertz: f64) -> &mut Self {
        self.gain = libm::tan(PI * hertz * seconds(1));
        self
    }

    pub fn low(&mut self, input: f64) -> f64 {
        self.step(input)[0]
    }

    /// The band around the tuned frequency, which passes at its own level.
    pub fn band(&mut self, input: f64) -> f64 {
        self.step(input)[1] * self.damping
    }

    pub fn high(&mut self, input: f64) -> f64 {
        self.step(input)[2]
    }

    fn step(&mut self, input: f64) -> [f64; 3] {
        let (gain, feedback) = (self.gain, self.gain + self.damping);
        let high = (input - feedback * self.state[0] - self.state[1]) / (1.0 + gain * feedback);
        let band = gain * high + self.state[0];
        let low = gain * band + self.state[1];
        self.state = [band + gain * high, low + gain * band];
        [low, band, high]
    }
}
