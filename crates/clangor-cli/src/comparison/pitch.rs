//! The shifts that make two spectra fit.
//!
//! A change of pitch slides a spectrum along an axis of cents, whatever it does to the timing or
//! the waveform. The peaks and dips are compared, and not the slope, which any filter would change.

use std::ops::Range;

use super::fourier::{Analyser, Correlator};
use super::numbers::{frequency_ratio, greatest, peaks, running_sums, sum_between};
use super::recording::Recording;

const WINDOW_SECONDS: f64 = 0.7;
const LOWEST_HERTZ: f64 = 30.0;
/// The axis has a point for each cent, up to about 17 kHz.
const CENTS: usize = 11_000;
/// An octave and a minor third.
const WIDEST_SHIFT: i64 = 1500;
/// Each point is set against the mean of this many cents on either side.
const NEIGHBOURHOOD: usize = 150;

#[derive(Clone, Copy)]
pub struct Shift {
    /// How much higher B is.
    pub cents: f64,
    /// The correlation of the spectra with this shift, up to 1.
    pub likeness: f64,
}

/// The detail of a stretch's mean spectrum, for each cent.
pub fn detail(recording: &Recording, seconds: Range<f64>) -> Vec<f32> {
    let frames = recording.frames_in(seconds);
    let window = (WINDOW_SECONDS * recording.rate()) as usize;
    // A short sound has broad peaks, and needs the closer bins to place them.
    let is_short = frames.len() < 30 * window;
    let (size, hop) = if is_short {
        (2 * window, window / 4)
    } else {
        (window, window / 3)
    };
    let mut analyser = Analyser::padded(window, size.next_power_of_two());
    let mut powers = vec![0.0; analyser.bins()];
    for samples in &recording.channels {
        let half = window as i64 / 2;
        for centre in (hop as i64 - half..frames.len() as i64 + half).step_by(hop) {
            let spectrum = analyser.around(&samples[frames.clone()], centre);
            for (power, bin) in powers.iter_mut().zip(spectrum) {
                *power += f64::from(bin.norm_sqr());
            }
        }
    }

    let lowest = LOWEST_HERTZ / analyser.hertz_per_bin(recording.rate());
    let strength = |cent: usize| {
        let bin = lowest * frequency_ratio(cent as f64);
        let reach = (bin * (frequency_ratio(1.0) - 1.0)).max(0.5);
        // The root keeps one loud partial from deciding alone.
        (sum_between(&powers, bin - reach, bin + reach) / reach)
            .sqrt()
            .sqrt()
    };
    let strengths: Vec<_> = (0..CENTS).map(strength).collect();
    let sums = running_sums(strengths.iter().copied());
    let loudest = strengths.iter().copied().fold(f64::MIN_POSITIVE, f64::max);
    // The edge of the file's band is no part of the sound.
    let top = 1200.0 * libm::log2(0.45 * recording.rate() / LOWEST_HERTZ);
    let top = CENTS.min(top as usize);
    let contrast = |cent: usize| {
        let reach = NEIGHBOURHOOD.min(cent).min(top - 1 - cent);
        let mean = (sums[cent + reach + 1] - sums[cent - reach]) / (2 * reach + 1) as f64;
        ((strengths[cent] - mean) / loudest) as f32
    };
    (0..top).map(contrast).collect()
}

/// How well two [`detail`]s fit at each shift.
pub struct Fit(Vec<f64>);

impl Fit {
    pub fn of(a: &[f32], b: &[f32]) -> Self {
        let correlation = Correlator::new(a.len() + b.len()).correlate(a, b);
        let [of_a, of_b] =
            [a, b].map(|it| running_sums(it.iter().map(|&it| f64::from(it).powi(2))));
        // What a shift takes off the end of the axis does not count against it, unless that is nearly all.
        let energy = |sums: &[f64], from: i64, count: usize| {
            let before = |index: i64| sums[index.clamp(0, sums.len() as i64 - 1) as usize];
            (before(from + count as i64) - before(from)).max(before(i64::MAX) / 3.0)
        };
        let likeness = |cents: i64| {
            let scale = energy(&of_a, -cents, b.len()) * energy(&of_b, cents, a.len());
            correlation.at(cents) / scale.sqrt().max(f64::MIN_POSITIVE)
        };
        Self((-WIDEST_SHIFT..=WIDEST_SHIFT).map(likeness).collect())
    }

    pub fn unshifted(&self) -> Shift {
        Shift {
            cents: 0.0,
            likeness: self.0[WIDEST_SHIFT as usize],
        }
    }

    /// The best first.
    pub fn best(&self, count: usize) -> impl Iterator<Item = Shift> {
        let best = peaks(&self.0, count, 20.0).into_iter();
        best.map(|peak| Shift {
            cents: peak.place - WIDEST_SHIFT as f64,
            likeness: peak.height,
        })
    }

    /// The best within a quarter tone.
    pub fn near(&self, cents: f64) -> Option<Shift> {
        let near = self.best(50).filter(|it| (it.cents - cents).abs() < 50.0);
        greatest(near, |shift| shift.likeness)
    }
}
