//! What a fit must keep of each measurement: the spectrum at each ear, and the differences between the ears.

use std::f64::consts::{SQRT_2, TAU};
use std::ops::Range;
use std::sync::Arc;

use rustfft::{Fft, FftPlannerScalar};

use super::table::{LONGEST_LAG, RATE};
use crate::geometry::Vec3;

pub(super) type Complex = rustfft::num_complex::Complex<f64>;

/// The length of the transform in which a table is fitted, its bins up to half the rate, and the hertz between them.
const SIZE: usize = 512;
pub(super) const BINS: usize = SIZE / 2 + 1;
pub(super) const STEP: f64 = RATE as f64 / SIZE as f64;
/// The centres of the octaves whose interaural levels are kept.
pub(super) const OCTAVES: [f64; 7] = [125.0, 250.0, 500.0, 1000.0, 2000.0, 4000.0, 8000.0];

/// The most hertz between the bins in which a measurement is studied.
const FINE_STEP: f64 = 25.0;
/// Ears compare the timing of waves up to about this many hertz.
const TIMING_CUTOFF: f64 = 1500.0;
/// The seconds between the lags that are tried.
const LAG_STEP: f64 = 5e-6;
/// A spectrum is taken to be at least this far up, in power, towards the mean of them all.
const FLOOR: f64 = 1e-6;
/// A measuring loudspeaker has little bass, and a game has a lot. So the mean spectrum is made level below the first
/// of these hertz, and left as it is above the second. Both ears get the same lift, of at most `MOST_LIFT` in power.
const BASS: Range<f64> = 400.0..1200.0;
const MOST_LIFT: f64 = 100.0;
/// Bins below this one hold only noise, and take its level.
const LOWEST_BIN: usize = 2;
/// The hertz over which levels are compared.
const MIDDLE: Range<f64> = 500.0..8000.0;
const AUDIBLE: Range<f64> = 100.0..12_000.0;

pub(super) struct Measurement<'a> {
    pub direction: Vec3,
    /// The impulse responses of the left ear and the right.
    pub ears: [&'a [f32]; 2],
    /// The frames by which the left is later than those show.
    pub lag: f64,
}

pub(super) struct Study {
    /// Each ear's power in each of the [`BINS`].
    pub powers: [Vec<f64>; 2],
    /// The decibels by which the left ear is louder, in each of the [`OCTAVES`].
    pub levels: [f64; OCTAVES.len()],
    /// The seconds by which the left ear is later.
    pub lag: f64,
}

/// Fourier transforms of one length. They are scalar, so that a table does not depend on the processor.
pub(super) struct Transform(Arc<dyn Fft<f64>>);

impl Transform {
    pub fn for_table() -> Self {
        Self::new(SIZE)
    }

    fn new(size: usize) -> Self {
        Self(FftPlannerScalar::new().plan_fft_forward(size))
    }

    /// The bins up to half the rate.
    pub fn spectrum(&self, samples: impl IntoIterator<Item = f64>) -> Vec<Complex> {
        let mut bins: Vec<Complex> = samples.into_iter().map(Complex::from).collect();
        bins.resize(self.0.len(), Complex::ZERO);
        self.0.process(&mut bins);
        bins[..=bins.len() / 2].to_vec()
    }

    /// The way back from a [`spectrum`](Self::spectrum).
    pub fn samples(&self, spectrum: &[Complex]) -> Vec<f64> {
        let mirror = spectrum[1..spectrum.len() - 1].iter().rev().copied();
        let mut bins: Vec<_> = spectrum.iter().map(Complex::conj).chain(mirror).collect();
        self.0.process(&mut bins);
        bins.iter().map(|bin| bin.re / bins.len() as f64).collect()
    }

    /// The spectrum with these powers whose response is over soonest. It comes from folding the cepstrum.
    pub fn minimum_phase(&self, powers: &[f64]) -> Vec<Complex> {
        let logs: Vec<Complex> = powers.iter().map(|&it| libm::log(it).into()).collect();
        let mut cepstrum = self.samples(&logs);
        cepstrum.truncate(powers.len() - 1);
        cepstrum[0] /= 2.0;
        let logs = self.spectrum(cepstrum).into_iter();
        logs.map(|log| turn(log.im) * libm::exp(log.re)).collect()
    }
}

/// The responses must all have one length, and none may be silent.
pub(super) fn study(measurements: &[Measurement], rate: f64) -> Vec<Study> {
    let size = (measurements[0].ears[0]
        .len()
        .max((rate / FINE_STEP) as usize))
    .next_power_of_two();
    let (transform, step) = (Transform::new(size), rate / size as f64);
    let one = |measurement: &Measurement| {
        let ears =
            (measurement.ears).map(|ear| transform.spectrum(ear.iter().map(|&tap| tap.into())));
        let coarse = |ear: &Vec<Complex>| {
            let around = |bin: usize| (bin as f64 - 0.5) * STEP..(bin as f64 + 0.5) * STEP;
            (0..BINS)
                .map(|bin| power(ear, step, around(bin.max(LOWEST_BIN))))
                .collect()
        };
        Study {
            powers: ears.each_ref().map(coarse),
            levels: levels(&ears, step),
            lag: lag(&ears, step) + measurement.lag / rate,
        }
    };
    let mut studies: Vec<_> = measurements.iter().map(one).collect();
    balance(&mut studies);
    studies
}

/// Lifts the bass, and scales every spectrum so that pink noise keeps its power, on average over the directions.
fn balance(studies: &mut [Study]) {
    let ears = || studies.iter().flat_map(|study| &study.powers);
    let mean: Vec<f64> = (0..BINS)
        .map(|bin| ears().map(|ear| ear[bin]).sum::<f64>() / (2 * studies.len()) as f64)
        .collect();
    let floor = FLOOR * pink_mean(AUDIBLE, |bin| mean[bin]) + f64::MIN_POSITIVE;
    let middle = libm::exp(pink_mean(MIDDLE, |bin| libm::log(mean[bin] + floor)));
    let lift = |bin: usize| {
        let part = libm::log(BASS.end / (bin as f64 * STEP)) / libm::log(BASS.end / BASS.start);
        libm::pow(
            (middle / mean[bin]).clamp(1.0, MOST_LIFT),
            part.clamp(0.0, 1.0),
        )
    };
    let loudness = pink_mean(AUDIBLE, |bin| (mean[bin] + floor) * lift(bin));
    let gains: Vec<f64> = (0..BINS).map(|bin| lift(bin) / loudness).collect();
    for ear in studies.iter_mut().flat_map(|study| &mut study.powers) {
        (ear.iter_mut().zip(&gains)).for_each(|(power, gain)| *power = power.max(floor) * gain);
    }
}

/// The mean over some of the [`BINS`], in which each octave counts the same.
fn pink_mean(hertz: Range<f64>, value: impl Fn(usize) -> f64) -> f64 {
    let bins = (hertz.start / STEP).ceil() as usize..(hertz.end / STEP) as usize;
    let total: f64 = bins.clone().map(|bin| 1.0 / bin as f64).sum();
    bins.map(|bin| value(bin) / bin as f64).sum::<f64>() / total
}

/// The mean power in a band, of a spectrum with `step` hertz between its bins. Beyond the last bin it holds.
fn power(spectrum: &[Complex], step: f64, hertz: Range<f64>) -> f64 {
    let (low, high) = (hertz.start / step + 0.5, hertz.end / step + 0.5);
    let share = |bin: usize| (high.min(bin as f64 + 1.0) - low.max(bin as f64)) / (high - low);
    (low as usize..=high as usize)
        .map(|bin| spectrum[bin.min(spectrum.len() - 1)].norm_sqr() * share(bin))
        .sum()
}

/// The decibels by which the left ear is louder, in each of the [`OCTAVES`].
pub(super) fn levels(ears: &[Vec<Complex>; 2], step: f64) -> [f64; OCTAVES.len()] {
    OCTAVES.map(|centre| {
        let level = |ear| {
            libm::log10(power(ear, step, centre / SQRT_2..centre * SQRT_2) + f64::MIN_POSITIVE)
        };
        10.0 * (level(&ears[0]) - level(&ears[1]))
    })
}

/// The seconds by which the left ear is later: the peak of the ears' cross-correlation, after a low-pass on each.
pub(super) fn lag([left, right]: &[Vec<Complex>; 2], step: f64) -> f64 {
    let most = (f64::from(LONGEST_LAG) / LAG_STEP) as usize;
    let mut correlation = vec![0.0; 2 * most + 1];
    let bins = left
        .iter()
        .zip(right)
        .take((2.0 * TIMING_CUTOFF / step) as usize);
    for (bin, (left, right)) in bins.enumerate() {
        let hertz = bin as f64 * step;
        let (passed, angle) = (
            1.0 / (1.0 + libm::pow(hertz / TIMING_CUTOFF, 8.0)),
            TAU * hertz * LAG_STEP,
        );
        let (mut term, onward) = (
            left * right.conj() * passed * turn(-angle * most as f64),
            turn(angle),
        );
        for sum in &mut correlation {
            *sum += term.re;
            term *= onward;
        }
    }
    let peak = (0..correlation.len()).max_by(|&a, &b| correlation[a].total_cmp(&correlation[b]));
    (peak.unwrap_or(most) as f64 - most as f64) * LAG_STEP
}

fn turn(radians: f64) -> Complex {
    Complex::new(libm::cos(radians), libm::sin(radians))
}
