//! Just enough of a synthesizer to make machinery with.

use std::f64::consts::{PI, TAU};
use std::ops::Add;

use clangor_testkit::Random;

pub const RATE: f64 = 44_100.0;

/// Mono audio. Functions that are passed in take the time in seconds.
pub struct Wave(pub Vec<f64>);

pub fn frames(seconds: f64) -> usize {
    (seconds * RATE).round() as usize
}

fn wave(seconds: f64, mut at: impl FnMut(f64) -> f64) -> Wave {
    Wave(
        (0..frames(seconds))
            .map(|frame| at(frame as f64 / RATE))
            .collect(),
    )
}

pub fn noise(seconds: f64, seed: u64) -> Wave {
    let mut random = Random(seed);
    wave(seconds, |_| random.below(65_536) as f64 / 32_768.0 - 1.0)
}

/// A tone with these levels of its harmonics.
pub fn tone(seconds: f64, harmonics: &[f64], hertz: impl Fn(f64) -> f64) -> Wave {
    let mut phase = 0.0;
    wave(seconds, |time| {
        phase += TAU * hertz(time) / RATE;
        let numbered = harmonics.iter().zip(1..);
        numbered
            .map(|(level, number)| level * (phase * f64::from(number)).sin())
            .sum()
    })
}

/// So many harmonics of a sawtooth.
pub fn sawtooth(count: u32) -> Vec<f64> {
    (1..=count)
        .map(|number| f64::from(number).recip())
        .collect()
}

/// A struck steel plate, whose higher modes die sooner.
pub fn plate(seconds: f64, lowest: f64, seed: u64) -> Wave {
    let mut random = Random(seed);
    let mut share = || random.below(1000) as f64 / 1000.0;
    let modes = (0..28).map(|mode| {
        let ratio = (1.0 + f64::from(mode) + 0.6 * share()).powf(1.15);
        let level = (share() - 0.5) / ratio.sqrt();
        tone(seconds, &[level], |_| lowest * ratio).decaying(seconds / 5.0 / ratio.powf(0.4))
    });
    modes.fold(Wave(Vec::new()), Add::add)
}

/// A heavy blow: a low tone that drops to `hertz` as it dies.
pub fn thump(seconds: f64, hertz: f64) -> Wave {
    tone(seconds, &[1.0, 0.3], |time| {
        hertz * (1.0 + 1.5 * (-time / 0.03).exp())
    })
    .decaying(seconds / 5.0)
}

impl Wave {
    pub fn shaped(mut self, gain: impl Fn(f64) -> f64) -> Self {
        for (frame, sample) in self.0.iter_mut().enumerate() {
            *sample *= gain(frame as f64 / RATE);
        }
        self
    }

    /// Falls by a factor of e in each `seconds`.
    pub fn decaying(self, seconds: f64) -> Self {
        self.shaped(|time| (-time / seconds).exp())
    }

    /// Dips by `depth`, so many times a second.
    pub fn throbbing(self, hertz: f64, depth: f64) -> Self {
        self.shaped(|time| 1.0 - depth * (PI * hertz * time).sin().powi(2))
    }

    pub fn after(self, seconds: f64) -> Self {
        Self([vec![0.0; frames(seconds)], self.0].concat())
    }

    /// Scaled to have this peak.
    pub fn at(self, peak: f64) -> Self {
        let own = self
            .0
            .iter()
            .fold(0.0, |most, sample| sample.abs().max(most));
        self.shaped(|_| peak / own)
    }

    /// Saturated, as by a small loudspeaker.
    pub fn driven(self, gain: f64) -> Self {
        Self(self.at(gain).0.into_iter().map(f64::tanh).collect())
    }

    pub fn low_passed(self, hertz: impl Fn(f64) -> f64) -> Self {
        self.filtered(hertz, 0.7, |low, _| low)
    }

    pub fn band_passed(self, q: f64, hertz: impl Fn(f64) -> f64) -> Self {
        self.filtered(hertz, q, |_, band| band)
    }

    /// A state-variable filter, with trapezoidal integrators so that it can be swept.
    fn filtered(mut self, hertz: impl Fn(f64) -> f64, q: f64, pick: fn(f64, f64) -> f64) -> Self {
        let mut state = [0.0; 2];
        for (frame, sample) in self.0.iter_mut().enumerate() {
            let gain = (PI * hertz(frame as f64 / RATE) / RATE).tan();
            let band = (state[0] + gain * (*sample - state[1])) / (1.0 + gain * (gain + 1.0 / q));
            let low = state[1] + gain * band;
            state = [2.0 * band - state[0], 2.0 * low - state[1]];
            *sample = pick(low, band);
        }
        self
    }

    /// Fades out over its last tenth.
    pub fn finished(self) -> Self {
        let seconds = self.0.len() as f64 / RATE;
        self.shaped(|time| (10.0 * (1.0 - time / seconds)).min(1.0))
    }

    /// Cut to `seconds`, with what came after faded into its start so that it loops.
    pub fn seamless(mut self, seconds: f64) -> Self {
        let rest = self.0.split_off(frames(seconds));
        for (frame, (sample, late)) in self.0.iter_mut().zip(&rest).enumerate() {
            *sample = late + (*sample - late) * frame as f64 / rest.len() as f64;
        }
        self
    }
}

impl Add for Wave {
    type Output = Self;

    fn add(mut self, other: Self) -> Self {
        self.0.resize(self.0.len().max(other.0.len()), 0.0);
        self.0
            .iter_mut()
            .zip(other.0)
            .for_each(|(sum, sample)| *sum += sample);
        self
    }
}
