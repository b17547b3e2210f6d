//! The offsets that make two recordings rise and fall together, band by band.

use super::fourier::{Analyser, Correlator};
use super::numbers::{
    Peak, energy, frequency_ratio, interpolate, peaks, running_sums, sum_between,
};
use super::recording::Recording;
use super::resampling::Mapping;

const LOWEST_HERTZ: f64 = 60.0;
const BANDS: usize = 16;
const BAND_CENTS: f64 = 600.0;
const SHORTEST_WINDOW_SECONDS: f64 = 0.02;
/// A rise or a fall is measured over at least this long on either side.
const EDGE_SECONDS: f64 = 0.012;
/// Steps before the start and after the end, so that a sound at either has its edge.
const PADDING: usize = 24;
/// An attack is a rise above all that a band has done for this long.
const MEMORY_SECONDS: f64 = 0.08;
/// The furthest that [`Onsets::tempo`] looks, as a ratio: a little more than 60 frames a second to 50.
const WIDEST_TEMPO: f64 = 1.25;

/// A value for each band at each step: its level, or something made from that.
pub struct Onsets {
    bands: Vec<Vec<f32>>,
    step: f64,
}

/// A way to line the two up, good to a few steps.
#[derive(Clone, Copy)]
pub struct Placing {
    pub mapping: Mapping,
    /// The correlation of the onsets, up to 1.
    pub likeness: f64,
}

/// The seconds between steps. Long files take long steps, which also forgive a little drift.
pub fn step_for(a: f64, b: f64) -> f64 {
    let (shorter, longer) = (a.min(b), a.max(b));
    let step = (longer / 8192.0).min(shorter / 256.0);
    step.max(longer / 100_000.0).max(0.003)
}

impl Onsets {
    /// The level of each band, up to 1.
    pub fn levels(recording: &Recording, step: f64) -> Self {
        let rate = recording.rate();
        let window = (rate * SHORTEST_WINDOW_SECONDS.max(3.0 * step)) as usize;
        let mut analyser = Analyser::padded(window, window.next_power_of_two());
        let lowest = LOWEST_HERTZ / analyser.hertz_per_bin(rate);
        let edges = (0..=BANDS).map(|band| lowest * frequency_ratio(band as f64 * BAND_CENTS));
        let edges: Vec<_> = edges.collect();

        let mut levels = vec![Vec::new(); BANDS];
        let mut powers = vec![0.0; analyser.bins()];
        for index in 0..(recording.seconds() / step) as usize + 2 * PADDING {
            let centre = ((index as f64 - PADDING as f64) * step * rate).round() as i64;
            powers.fill(0.0);
            for samples in &recording.channels {
                for (power, bin) in powers.iter_mut().zip(analyser.around(samples, centre)) {
                    *power += f64::from(bin.norm_sqr());
                }
            }
            for (levels, edges) in levels.iter_mut().zip(edges.windows(2)) {
                // The root lets quiet sounds count, but not noise as much as a logarithm would.
                levels.push(sum_between(&powers, edges[0], edges[1]).sqrt().sqrt() as f32);
            }
        }

        let loudest = levels.iter().flatten().copied().fold(1e-20, f32::max);
        (levels.iter_mut().flatten()).for_each(|level| *level /= loudest);
        Self {
            bands: levels,
            step,
        }
    }

    fn steps_in(&self, seconds: f64) -> usize {
        (seconds / self.step).ceil() as usize
    }

    fn map(&self, band: impl Fn(&[f32]) -> Vec<f32>) -> Self {
        Self {
            bands: self.bands.iter().map(|it| band(it)).collect(),
            step: self.step,
        }
    }

    /// Every rise and fall of the levels. Even steady noise has these, but only a copy shares them.
    pub fn changes(&self) -> Self {
        let edge = self.steps_in(EDGE_SECONDS) as f64;
        self.map(|levels| {
            let change = |at: f64| interpolate(levels, at + edge) - interpolate(levels, at - edge);
            (0..levels.len())
                .map(|index| change(index as f64))
                .collect()
        })
    }

    /// The starts of sounds alone, which stay where they are when each sound is played at another pitch.
    pub fn attacks(&self) -> Self {
        let (edge, memory) = (self.steps_in(EDGE_SECONDS), self.steps_in(MEMORY_SECONDS));
        self.map(|levels| {
            let rise = |index: usize| {
                let end = index.saturating_sub(edge);
                let before = levels[end.saturating_sub(memory)..end].iter().copied();
                let after = &levels[index..levels.len().min(index + 3 * edge)];
                let after = after.iter().sum::<f32>() / (3 * edge) as f32;
                (after - before.fold(0.0, f32::max)).max(0.0)
            };
            let rises: Vec<_> = (0..levels.len()).map(rise).collect();
            let mean = rises.iter().sum::<f32>() / rises.len() as f32;
            rises.into_iter().map(|rise| rise - mean).collect()
        })
    }

    /// The stretch of B's time, near 1, at which all the bands together fit best.
    pub fn tempo(&self, b: &Self) -> f64 {
        let [a, b] = [self, b].map(|it| {
            let at = |index: usize| it.bands.iter().map(|band| band[index]).sum();
            (0..it.len()).map(at).collect::<Vec<f32>>()
        });
        let correlator = Correlator::new(a.len() + (b.len() as f64 * WIDEST_TEMPO) as usize + 1);
        let fit = |stretch: f64| {
            let indices = 0..(b.len() as f64 / stretch) as usize;
            let b: Vec<_> = indices
                .map(|it| interpolate(&b, it as f64 * stretch))
                .collect();
            let correlation = correlator.correlate(&a, &b);
            let sums = (1 - a.len() as i64..b.len() as i64).map(|lag| correlation.at(lag));
            sums.fold(0.0, f64::max) / energy(&b).sqrt().max(1e-20)
        };
        // Each try moves the end of the shorter one by about the width of an attack.
        let widest = libm::log(WIDEST_TEMPO);
        let each = 3.0 * self.steps_in(EDGE_SECONDS) as f64 / a.len().min(b.len()) as f64;
        let tries = (widest / each).ceil().min(400.0);
        let stretch = |place: f64| libm::exp(widest * (place / tries - 1.0));
        let fits: Vec<_> = (0..=2 * tries as usize)
            .map(|it| fit(stretch(it as f64)))
            .collect();
        peaks(&fits, 1, 0.0)
            .first()
            .map_or(1.0, |peak| stretch(peak.place))
    }

    fn len(&self) -> usize {
        self.bands[0].len()
    }

    /// The onsets that the recording would have, were it `cents` lower and `stretch` times as fast.
    fn undone(&self, cents: f64, stretch: f64) -> Self {
        let padding = PADDING as f64;
        let length = ((self.len() as f64 - padding) / stretch + padding) as usize;
        let band = |band: usize| {
            let source = band as f64 + cents / BAND_CENTS;
            let (below, share) = (source.floor(), (source - source.floor()) as f32);
            let [low, high] = [below, below + 1.0].map(|band| {
                let found = self.bands.get(band as usize).filter(|_| band >= 0.0);
                found.map_or(&[][..], Vec::as_slice)
            });
            let value = |index: usize| {
                let index = (index as f64 - padding) * stretch + padding;
                interpolate(low, index) * (1.0 - share) + interpolate(high, index) * share
            };
            (0..length).map(value).collect()
        };
        Self {
            bands: (0..BANDS).map(band).collect(),
            step: self.step,
        }
    }

    fn running_energy(&self) -> Vec<f64> {
        let at = |index: usize| {
            self.bands
                .iter()
                .map(|it| f64::from(it[index]).powi(2))
                .sum()
        };
        running_sums((0..self.len()).map(at))
    }

    /// The best few ways to place these in those of a B with this pitch and stretch, best first.
    pub fn placings(&self, b: &Self, cents: f64, stretch: f64) -> Vec<Placing> {
        let b = b.undone(cents, stretch);
        let correlator = Correlator::new(self.len() + b.len());
        let pairs = self.bands.iter().zip(&b.bands);
        let spectra = pairs.map(|(a, b)| correlator.cross_spectrum(a, b));
        let sum = spectra.reduce(|sum, more| sum.iter().zip(more).map(|(a, b)| a + b).collect());
        let correlation = correlator.finish(sum.unwrap_or_default());

        // All of the shorter one counts, and as much of the longer as lies beside it.
        let (lengths, energies) = ([self.len(), b.len()], [self, &b].map(Self::running_energy));
        let longer = usize::from(lengths[1] > lengths[0]);
        let whole = energies[1 - longer][lengths[1 - longer]].max(1e-20);
        let likeness = |lag: i64| {
            let start = if longer == 1 { lag } else { -lag };
            let before =
                |index: i64| energies[longer][index.clamp(0, lengths[longer] as i64) as usize];
            let beside = before(start + lengths[1 - longer] as i64) - before(start);
            correlation.at(lag) / (whole * beside.max(whole / 20.0)).sqrt()
        };
        let first = 1 - lengths[0] as i64;
        let likenesses: Vec<_> = (first..lengths[1] as i64).map(likeness).collect();
        let best = peaks(&likenesses, 3, 3.0 * self.steps_in(EDGE_SECONDS) as f64);
        let placing = |peak: Peak| Placing {
            mapping: Mapping {
                offset: (first as f64 + peak.place) * self.step * stretch,
                stretch,
            },
            likeness: peak.height,
        };
        best.into_iter().map(placing).collect()
    }
}
