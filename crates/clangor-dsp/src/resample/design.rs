//! Kaiser-windowed filters, worked out with `libm` so that they have the same bits everywhere.

use std::array;
use std::f64::consts::PI;

use crate::Step;
use crate::phase::FRACTION_BITS;

/// Terms in each tap's polynomial. With five, the fit limits a 10 kHz tone to about -83 dB.
pub const TERMS: usize = 6;
/// Half the taps of the longest sinc.
pub const MAX_PAIRS: usize = 14;
/// Pairs of taps of the half-band filter that are not zero.
pub const HALF_BAND_PAIRS: usize = 11;
/// Frames that the half-band filter sees on each side.
pub const HALF_BAND_REACH: usize = 2 * HALF_BAND_PAIRS - 1;

/// Rates from 1 to 2 are split into this many bands, each with its own sinc.
const BANDS: u64 = 16;
/// Stop-band attenuation in decibels. More of it costs treble: with 16 taps, 44.1 kHz audio is down
/// 0.1 dB at 15 kHz and 1.8 dB at 18 kHz.
const REJECTION: f64 = 86.0;
/// Where the stop band starts, as a fraction of the lower of the two rates. No image or alias falls
/// under 0.37 of that rate.
const STOP_BAND: f64 = 0.63;

/// For the two taps at one distance from the playhead, their weight as a polynomial in the playhead's
/// offset from midway between frames, lowest power first. The later tap takes the offset negated.
pub type Taps = [f32; TERMS];

pub struct Filters {
    sincs: Vec<Vec<Taps>>,
    /// The taps at distances 1, 3, 5 and so on. The centre tap is a half.
    pub half_band: [f32; HALF_BAND_PAIRS],
}

impl Filters {
    pub fn design() -> Self {
        let sincs = (0..=BANDS)
            .map(|band| sinc(1.0 + band as f64 / BANDS as f64))
            .collect();
        let reach = (HALF_BAND_REACH + 1) as f64;
        let taps: [f64; HALF_BAND_PAIRS] =
            array::from_fn(|pair| low_pass((2 * pair + 1) as f64, 0.25, reach));
        let sum: f64 = taps.iter().sum();
        Self {
            sincs,
            half_band: taps.map(|tap| (0.25 * tap / sum) as f32),
        }
    }

    /// The sinc for a rate of at most 2, innermost pair first.
    #[inline]
    pub fn sinc(&self, step: Step) -> &[Taps] {
        let band = (step.0.saturating_sub(Step::UNITY.0) * BANDS).div_ceil(1 << FRACTION_BITS);
        &self.sincs[band as usize]
    }
}

/// The sinc for rates up to `ratio`.
fn sinc(ratio: f64) -> Vec<Taps> {
    let pairs = (libm::ceil(7.0 * ratio) as usize).clamp(8, MAX_PAIRS);
    // Kaiser's estimate of the transition band that this many taps need.
    let transition = (REJECTION - 7.95) / (14.36 * 2.0 * pairs as f64);
    let cutoff = STOP_BAND / ratio - transition / 2.0;
    let weight =
        |pair: usize, offset: f64| low_pass(pair as f64 + 0.5 + offset, cutoff, pairs as f64);

    let nodes: [f64; TERMS] =
        array::from_fn(|node| 0.5 * libm::cos(PI * (node as f64 + 0.5) / TERMS as f64));
    // Unit gain at every offset keeps a constant signal constant, and removes the images of low tones.
    let sums = nodes.map(|at| {
        (0..pairs)
            .map(|pair| weight(pair, at) + weight(pair, -at))
            .sum::<f64>()
    });
    (0..pairs)
        .map(|pair| {
            fit(
                nodes,
                array::from_fn(|node| weight(pair, nodes[node]) / sums[node]),
            )
        })
        .collect()
}

/// The impulse response of a low-pass filter, `distance` frames from its centre, up to a constant.
fn low_pass(distance: f64, cutoff: f64, reach: f64) -> f64 {
    let beta = 0.1102 * (REJECTION - 8.7);
    let edge = distance / reach;
    let window = bessel_i0(beta * libm::sqrt(1.0 - edge * edge));
    window * libm::sin(2.0 * PI * cutoff * distance) / distance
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
