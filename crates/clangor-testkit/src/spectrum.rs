use std::f64::consts::TAU;
use std::ops::Range;

use crate::Signal;
use crate::signal::window;

/// The logarithmic axis on which two spectra are aligned: its lowest hertz, its step in cents, and its steps.
const AXIS: (f64, f64, usize) = (40.0, 2.0, 4800);
/// The most steps by which one is slid along the other, each way.
const REACH: usize = 30;

/// How the power of some audio is shared among frequencies.
#[derive(Clone, Debug)]
pub struct Spectrum {
    /// The hertz from each bin to the next.
    step: f64,
    /// They add up to the mean square.
    powers: Vec<f64>,
}

/// How one spectrum lies against another.
#[derive(Clone, Copy, Debug)]
pub struct Alignment {
    /// How far above the other it is, if that is within 60 cents.
    pub cents: f64,
    /// Their correlation there, which is 1 for the same shape.
    pub likeness: f64,
}

impl Spectrum {
    /// That of one channel, or the sum of those of two, through the window of [`Signal::level_of`].
    pub fn of(channels: &[Signal]) -> Self {
        let frames = channels[0].len();
        let size = (2 * frames).next_power_of_two();
        // Two channels go through one transform, as its real and imaginary parts.
        let (mut bins, mut weight) = (vec![[0.0; 2]; size], 0.0);
        for (frame, bin) in bins[..frames].iter_mut().enumerate() {
            let window = window(frame, frames);
            weight += window * window;
            for (index, channel) in channels.iter().enumerate() {
                bin[index] = window * f64::from(channel[frame]);
            }
        }
        transform(&mut bins);
        let square = |[real, imaginary]: [f64; 2]| real * real + imaginary * imaginary;
        let power = |bin: usize| square(bins[bin]) + square(bins[(size - bin) % size]);
        Self {
            step: f64::from(channels[0].rate) / size as f64,
            powers: (0..size / 2)
                .map(|bin| power(bin) / (weight * size as f64))
                .collect(),
        }
    }

    /// The mean square of what lies between two frequencies.
    pub fn power(&self, hertz: Range<f64>) -> f64 {
        let bin = |hertz: f64| ((hertz / self.step).ceil() as usize).min(self.powers.len());
        self.powers[bin(hertz.start)..bin(hertz.end)].iter().sum()
    }

    /// In decibels, what lies outside a band against the whole.
    pub fn outside(&self, hertz: Range<f64>) -> f64 {
        let rest = self.power(0.0..hertz.start) + self.power(hertz.end..f64::MAX);
        10.0 * (rest / self.power(0.0..f64::MAX)).log10()
    }

    /// The frequency that has half of the power below it.
    pub fn median(&self) -> f64 {
        let mut left = self.power(0.0..f64::MAX) / 2.0;
        let is_past = |power: &f64| {
            left -= power;
            left < 0.0
        };
        self.step * self.powers.iter().position(is_past).expect("all is silent") as f64
    }

    /// What a filter would leave of it, given the filter's gain of power at each frequency.
    pub fn through(&self, gain: impl Fn(f64) -> f64) -> Self {
        let bins = self.powers.iter().enumerate();
        Self {
            step: self.step,
            powers: bins
                .map(|(bin, power)| power * gain(bin as f64 * self.step))
                .collect(),
        }
    }

    /// Slides it along another on a logarithmic axis. This needs no fundamental, so it suits bells, vibrato and
    /// detuned layers.
    pub fn against(&self, other: &Self) -> Alignment {
        let [own, other] = [self, other].map(Self::on_the_axis);
        let scores: Vec<f64> = (0..=2 * REACH)
            .map(|shift| dot(&own[shift..], &other[REACH..AXIS.2 - REACH]))
            .collect();
        let best = (1..2 * REACH)
            .max_by(|&a, &b| scores[a].total_cmp(&scores[b]))
            .unwrap();
        // The top of the parabola through the best three.
        let [below, at, above] = [best - 1, best, best + 1].map(|shift| scores[shift]);
        let between = ((below - above) / (below - 2.0 * at + above) / 2.0).clamp(-1.0, 1.0);
        Alignment {
            cents: AXIS.1 * (best as f64 + between - REACH as f64),
            likeness: at / (dot(&own, &own) * dot(&other, &other)).sqrt(),
        }
    }

    /// Amplitudes, with nothing at the ends, so that sliding loses none.
    fn on_the_axis(&self) -> Vec<f64> {
        let amplitude = |step: usize| {
            let place = AXIS.0 * (AXIS.1 * step as f64 / 1200.0).exp2() / self.step;
            let [from, to] = [0, 1].map(|next| self.powers[place as usize + next].sqrt());
            let margin = step.min(AXIS.2 - 1 - step).saturating_sub(REACH);
            (from + (to - from) * place.fract()) * (margin as f64 / 200.0).min(1.0)
        };
        (0..AXIS.2).map(amplitude).collect()
    }
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    let mut sum = 0.0;
    for index in 0..a.len().min(b.len()) {
        sum += a[index] * b[index];
    }
    sum
}

/// The discrete Fourier transform of a power of two of complex numbers.
fn transform(bins: &mut [[f64; 2]]) {
    let size = bins.len();
    for index in 0..size {
        let mirror = index.reverse_bits() >> (usize::BITS - size.ilog2());
        if index < mirror {
            bins.swap(index, mirror);
        }
    }
    for half in (0..size.ilog2()).map(|stage| 1 << stage) {
        let (sin, cos) = (-TAU / (2 * half) as f64).sin_cos();
        for pair in bins.chunks_exact_mut(2 * half) {
            let ((evens, odds), mut turn) = (pair.split_at_mut(half), [1.0, 0.0]);
            for index in 0..half {
                let (even, odd) = (evens[index], product(odds[index], turn));
                evens[index] = [even[0] + odd[0], even[1] + odd[1]];
                odds[index] = [even[0] - odd[0], even[1] - odd[1]];
                turn = product(turn, [cos, sin]);
            }
        }
    }
}

#[inline(always)]
fn product(a: [f64; 2], b: [f64; 2]) -> [f64; 2] {
    [a[0] * b[0] - a[1] * b[1], a[0] * b[1] + a[1] * b[0]]
}
