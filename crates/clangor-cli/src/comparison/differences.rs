//! Level, balance, spectrum and the worst moments, from the grid.

use std::ops::Range;

use super::alignment::Basis;
use super::grid::{BANDS_PER_OCTAVE, Cell, Grid};
use super::numbers::{decibels, greatest, power_ratio, weighted_median};
use super::recording::Side;

/// A band or a side with this share of the whole, or less, is as good as silent: -50 dB.
const FAINT: f64 = 1e-5;
/// The floor of the arithmetic, in decibels.
const LEAST_RESIDUAL: f64 = -120.0;
const MOST_MOMENTS: usize = 3;
/// A moment is reported if its difference has this share of the mean power: -30 dB.
const LEAST_MOMENT: f64 = 1e-3;

/// All are in decibels.
pub struct Differences {
    /// The typical difference, which a missing sound or a noise floor hardly moves.
    pub level: f64,
    /// The difference in all the energy.
    pub energy: f64,
    /// How much more the right gains than the left. Mono has none.
    pub balance: Option<f64>,
    /// Octaves that have sound in them, with the level and the balance taken out.
    pub spectrum: Vec<Band>,
    pub residual: Option<Residual>,
    /// The worst first.
    pub moments: Vec<Moment>,
    /// The channels on the left, and those on the right.
    pub sides: [Vec<usize>; 2],
}

#[derive(Clone, Copy)]
pub struct Band {
    pub hertz: f64,
    pub difference: f64,
}

/// What is left of B when A, at the best gain for each channel, is taken from it.
pub struct Residual {
    /// Against all of B.
    pub decibels: f64,
    /// The mean square in each slice.
    pub powers: Vec<f64>,
}

/// A stretch in which the two differ, with the overall level taken out.
pub struct Moment {
    /// In A.
    pub seconds: Range<f64>,
    /// The size of the difference, against the mean power of A.
    pub size: f64,
    /// The band and the channel that differ most.
    pub band: Band,
    pub channel: usize,
}

impl Differences {
    pub fn of(grid: &Grid, sides: &[Side], basis: Basis) -> Self {
        let all: Vec<_> = (0..grid.channels).collect();
        let whole = grid.whole();
        let energy = ratio(whole, 1.0, f64::MIN_POSITIVE.sqrt());
        // Where the waveforms differ, so do the cells, and only their sum is steady.
        let typical = |channels: &[usize]| {
            (basis == Basis::Waveforms)
                .then(|| typical_level(grid, channels))
                .flatten()
        };
        let level = typical(&all).unwrap_or(energy);
        let gain = power_ratio(level);
        let floor = FAINT * whole.a;

        let on = |side| {
            all.iter()
                .copied()
                .filter(|&it| sides[it] == side)
                .collect()
        };
        let sides: [Vec<_>; 2] = [on(Side::Left), on(Side::Right)];
        let [left, right] = sides.each_ref().map(|channels| {
            let side: Cell = channels.iter().map(|&it| grid.whole_channel(it)).sum();
            let typical = typical(channels).filter(|_| side.a.min(side.b / gain) > floor);
            typical.map_or(ratio(side, gain, floor), |typical| typical - level)
        });
        let has_sides = sides.iter().all(|side| !side.is_empty());

        let gain_of = |channel: usize| match sides.each_ref().map(|it| it.contains(&channel)) {
            [true, _] => gain * power_ratio(left),
            [_, true] => gain * power_ratio(right),
            _ => gain,
        };
        let gains: Vec<_> = all.iter().copied().map(gain_of).collect();
        Self {
            level,
            energy,
            balance: has_sides.then_some(right - left),
            spectrum: spectrum(grid, &gains, floor),
            residual: (basis == Basis::Waveforms).then(|| residual(grid)),
            moments: match basis {
                Basis::Spectra => Vec::new(),
                _ => moments(grid, gain),
            },
            sides,
        }
    }

    pub fn worst_band(&self) -> Option<&Band> {
        greatest(&self.spectrum, |band| band.difference.abs())
    }
}

/// B, with `gain` taken out, against A. Neither counts as less than `floor`.
fn ratio(cell: Cell, gain: f64, floor: f64) -> f64 {
    decibels((cell.b / gain).max(floor) / cell.a.max(floor))
}

/// The median difference of the cells, weighted by the power that both have there.
fn typical_level(grid: &Grid, channels: &[usize]) -> Option<f64> {
    let places =
        (0..grid.slices).flat_map(|slice| (0..grid.bands()).map(move |band| (slice, band)));
    weighted_median(places.map(|(slice, band)| {
        let Cell { a, b, .. } = channels.iter().map(|&it| grid.cell(it, slice, band)).sum();
        (decibels(b / a), (a * b).sqrt())
    }))
}

/// `gains` are those of B's channels, which are taken out.
fn spectrum(grid: &Grid, gains: &[f64], floor: f64) -> Vec<Band> {
    let mut octaves = vec![Cell::default(); grid.bands().div_ceil(BANDS_PER_OCTAVE)];
    for (channel, gain) in gains.iter().enumerate() {
        for band in 0..grid.bands() {
            let cell: Cell = (0..grid.slices)
                .map(|slice| grid.cell(channel, slice, band))
                .sum();
            octaves[band / BANDS_PER_OCTAVE].a += cell.a;
            octaves[band / BANDS_PER_OCTAVE].b += cell.b / gain;
        }
    }
    let heard = octaves
        .into_iter()
        .enumerate()
        .filter(|(_, it)| it.a.max(it.b) > floor);
    let band = |(octave, cell)| Band {
        hertz: Grid::octave_centre(octave),
        difference: ratio(cell, 1.0, floor),
    };
    heard.map(band).collect()
}

fn residual(grid: &Grid) -> Residual {
    let mut powers = vec![0.0; grid.slices];
    for channel in 0..grid.channels {
        let whole = grid.whole_channel(channel);
        let gain = if whole.a > 0.0 {
            whole.shared / whole.a
        } else {
            0.0
        };
        for (slice, power) in powers.iter_mut().enumerate() {
            let Cell { a, b, shared } = grid.in_channel(channel, slice);
            *power += (b - 2.0 * gain * shared + gain * gain * a).max(0.0);
        }
    }
    Residual {
        decibels: decibels(powers.iter().sum::<f64>() / grid.whole().b).max(LEAST_RESIDUAL),
        powers,
    }
}

/// Compares sizes and not waveforms, since a change of phase alone is seldom heard.
fn moments(grid: &Grid, gain: f64) -> Vec<Moment> {
    let places = || (0..grid.channels).flat_map(|it| (0..grid.bands()).map(move |band| (it, band)));
    let gap = |slice: usize, (channel, band): (usize, usize)| {
        let Cell { a, b, .. } = grid.cell(channel, slice, band);
        ((b / gain).sqrt() - a.sqrt()).powi(2)
    };
    let in_slice = |slice| places().map(|place| gap(slice, place)).sum();
    let mut gaps: Vec<f64> = (0..grid.slices).map(in_slice).collect();
    let mean = grid.whole().a / grid.slices as f64;
    let usual = weighted_median(gaps.iter().map(|&gap| (gap, 1.0))).unwrap_or(0.0);
    // A dip that is shorter than this does not end a moment.
    let bridge = 2 + grid.slices / 100;

    let mut moments = Vec::new();
    let mut least = LEAST_MOMENT * mean;
    while moments.len() < MOST_MOMENTS
        && let Some(worst) = greatest(0..grid.slices, |&it| gaps[it]).filter(|&it| gaps[it] > least)
    {
        let size = gaps[worst];
        let is_part = |slice: &usize| gaps[*slice] > (2.0 * usual).clamp(size / 30.0, size / 4.0);
        let (mut first, mut last) = (worst, worst);
        while let Some(earlier) = (first.saturating_sub(bridge)..first).find(is_part) {
            first = earlier;
        }
        while let Some(later) = (last + 1..grid.slices).take(bridge).find(is_part) {
            last = later;
        }
        let during = |&place: &(usize, usize)| (first..=last).map(|it| gap(it, place)).sum();
        let (channel, band) = greatest(places(), during).unwrap_or_default();
        let cell: Cell = (first..=last).map(|it| grid.cell(channel, it, band)).sum();
        moments.push(Moment {
            seconds: grid.time(first as f64)..grid.time(last as f64 + 1.0),
            size: decibels(size / mean),
            band: Band {
                hertz: grid.centre(band),
                difference: ratio(cell, gain, FAINT * cell.a.max(cell.b / gain)),
            },
            channel,
        });
        gaps[first.saturating_sub(bridge)..grid.slices.min(last + 1 + bridge)].fill(0.0);
        // Beside a far worse moment, the rest are of no interest.
        least = least.max(size / 30.0);
    }
    moments
}
