//! The filters' coefficients, worked out with `libm` so that they have the same bits everywhere.
//!
//! The sinc is the product of two short filters. The *bell* is a bare Kaiser window of eight taps, which
//! interpolates and removes the images but dulls what it passes. The *emphasis* is a fixed filter of the source
//! that undoes the dullness, and removes what would alias. Together they have 23 to 33 taps, of which only
//! the bell's depend on the playhead's fraction.

use std::array;
use std::f64::consts::{PI, TAU};
use std::sync::LazyLock;

use super::curve::Bell;
use crate::Step;
use crate::phase::FRACTION_BITS;

/// Terms in each tap's polynomial. With five, the fit limits a 10 kHz tone to about -83 dB.
pub const TERMS: usize = 6;
/// Half the taps of the bell.
pub const BELL_PAIRS: usize = 4;
/// The fewest taps that an emphasis has on each side of its centre, and the most.
const MIN_EMPHASIS: usize = 8;
pub const MAX_EMPHASIS: usize = 13;
/// Pairs of taps of the half-band filter that are not zero.
pub const HALF_BAND_PAIRS: usize = 11;
/// Frames that the half-band filter sees on each side.
pub const HALF_BAND_REACH: usize = 2 * HALF_BAND_PAIRS - 1;

/// Rates from 1 to 2 are split into this many bands, each with its own sinc.
const BANDS: u64 = 16;
/// Where the stop band starts, as a fraction of the lower of the two rates. No image or alias falls under 0.37
/// of that rate.
const STOP_BAND: f64 = 0.63;
/// Up to this fraction of that rate, an error of level counts as much as one in the stop band. Above, it counts
/// less by so many decades for each unit. 44.1 kHz audio is then level to 15 kHz, and 2 dB down at 18 kHz.
const LEVEL_BAND: f64 = 0.22;
const LENIENCE: f64 = 40.0;
/// Kaiser's parameter for the half-band filter, which gives it 86 dB.
const HALF_BAND_BETA: f64 = 8.52;

/// For the two taps at one distance from the playhead, their weight as a polynomial in the playhead's
/// offset from midway between frames, lowest power first. The later tap takes the offset negated.
pub type Taps = [f32; TERMS];

/// For one band of rates.
pub struct Sinc {
    pub bell: Bell,
    /// The centre tap, and then those at each distance.
    pub emphasis: Vec<f32>,
}

pub struct Filters {
    sincs: [Sinc; BANDS as usize + 1],
    /// The taps at distances 1, 3, 5 and so on. The centre tap is a half.
    pub half_band: [f32; HALF_BAND_PAIRS],
}

pub static FILTERS: LazyLock<Filters> = LazyLock::new(Filters::design);

impl Filters {
    fn design() -> Self {
        let taps: [f64; HALF_BAND_PAIRS] = array::from_fn(|pair| {
            let distance = (2 * pair + 1) as f64;
            kaiser(distance / (HALF_BAND_REACH + 1) as f64, HALF_BAND_BETA)
                * libm::sin(PI / 2.0 * distance)
                / distance
        });
        let sum: f64 = taps.iter().sum();
        Self {
            sincs: array::from_fn(|band| Sinc::design(1.0 + band as f64 / BANDS as f64)),
            half_band: taps.map(|tap| (0.25 * tap / sum) as f32),
        }
    }

    /// The sinc for a rate of at most 2.
    #[inline]
    pub fn sinc(&self, step: Step) -> &Sinc {
        let band = (step.0.saturating_sub(Step::UNITY.0) * BANDS).div_ceil(1 << FRACTION_BITS);
        &self.sincs[band as usize]
    }
}

impl Sinc {
    /// For rates up to `ratio`.
    fn design(ratio: f64) -> Self {
        // The bell's main lobe ends about where the stop band starts, until the emphasis can take over from it.
        let beta = (15.3 - 8.0 * (ratio - 1.0)).max(13.0);
        let weight = |distance: f64| kaiser(distance / BELL_PAIRS as f64, beta) - 1.0;
        let nodes: [f64; TERMS] =
            array::from_fn(|node| 0.5 * libm::cos(PI * (node as f64 + 0.5) / TERMS as f64));
        // Unit gain at every offset keeps a constant signal constant, and removes the images of low tones.
        let sum = |at: f64| {
            (0..BELL_PAIRS)
                .map(|pair| weight(pair as f64 + 0.5 + at) + weight(pair as f64 + 0.5 - at))
                .sum::<f64>()
        };
        Self {
            bell: Bell(array::from_fn(|pair| {
                fit(
                    nodes,
                    nodes.map(|at| weight(pair as f64 + 0.5 + at) / sum(at)),
                )
            })),
            emphasis: emphasis(ratio, weight),
        }
    }
}

/// The filter that, with a bell, comes nearest to 1 in the pass band and to 0 in the stop band, by least squares.
fn emphasis(ratio: f64, bell: impl Fn(f64) -> f64) -> Vec<f32> {
    const FREQUENCIES: usize = 128;
    const POINTS: usize = 4 * BELL_PAIRS;
    let distances: [f64; POINTS] = array::from_fn(|point| (point as f64 + 0.5) / 4.0);
    let weights = distances.map(bell);
    let response = |frequency: f64| {
        let waves = weights
            .iter()
            .zip(distances)
            .map(|(weight, at)| weight * libm::cos(TAU * frequency * at));
        waves.sum::<f64>() / weights.iter().sum::<f64>()
    };

    let taps = 1 + (libm::ceil(6.0 * ratio) as usize + 1).clamp(MIN_EMPHASIS, MAX_EMPHASIS);
    let mut equations = vec![vec![0.0; taps + 1]; taps];
    for frequency in (0..FREQUENCIES).map(|step| 0.5 * (step as f64 + 0.5) / FREQUENCIES as f64) {
        let care = libm::exp10(-LENIENCE * (frequency * ratio - LEVEL_BAND).max(0.0));
        let passed = if frequency * ratio < 0.5 {
            response(frequency)
        } else {
            0.0
        };
        let stopped = [frequency, 1.0 - frequency]
            .into_iter()
            .filter(|&image| image >= STOP_BAND / ratio)
            .map(response);
        let power = care * passed * passed + stopped.map(|gain| gain * gain).sum::<f64>();
        let waves: Vec<f64> = (0..taps)
            .map(|tap| libm::cos(TAU * frequency * tap as f64))
            .collect();
        for (equation, wave) in equations.iter_mut().zip(&waves) {
            equation
                .iter_mut()
                .zip(&waves)
                .for_each(|(factor, other)| *factor += power * wave * other);
            equation[taps] += care * passed * wave;
        }
    }
    let cosines = solve(equations);
    let sum: f64 = cosines.iter().sum();
    // A pair of taps makes twice a cosine.
    (cosines.iter().enumerate())
        .map(|(tap, cosine)| (cosine / sum / if tap == 0 { 1.0 } else { 2.0 }) as f32)
        .collect()
}

/// Gauss-Jordan elimination. Each equation ends with its right side. Those of least squares need no pivoting.
fn solve(mut equations: Vec<Vec<f64>>) -> Vec<f64> {
    let unknowns = equations.len();
    for unknown in 0..unknowns {
        let lead = equations[unknown][unknown];
        let pivot: Vec<f64> = equations[unknown]
            .iter()
            .map(|factor| factor / lead)
            .collect();
        for equation in &mut equations {
            let share = equation[unknown];
            equation
                .iter_mut()
                .zip(&pivot)
                .for_each(|(factor, pivot)| *factor -= share * pivot);
        }
        equations[unknown] = pivot;
    }
    equations
        .iter()
        .map(|equation| equation[unknowns])
        .collect()
}

/// The window, which is 1 at its edges of -1 and 1.
fn kaiser(place: f64, beta: f64) -> f64 {
    bessel_i0(beta * libm::sqrt(1.0 - place * place))
}

fn bessel_i0(x: f64) -> f64 {
    let (mut sum, mut root) = (1.0, 1.0);
    for k in 1..32 {
        root *= x / f64::from(2 * k);
        sum += root * root;
    }
    sum
}

/// The polynomial that takes `values` at `nodes`: Newton's divided differences, multiplied out.
fn fit(nodes: [f64; TERMS], mut values: [f64; TERMS]) -> Taps {
    for order in 1..TERMS {
        for i in (order..TERMS).rev() {
            values[i] = (values[i] - values[i - 1]) / (nodes[i] - nodes[i - order]);
        }
    }
    for order in (0..TERMS - 1).rev() {
        for i in order..TERMS - 1 {
            values[i] -= nodes[order] * values[i + 1];
        }
    }
    values.map(|term| term as f32)
}
