//! Level, balance, spectrum and residual, from the grid.

use super::alignment::Basis;
use super::grid::{BANDS_PER_OCTAVE, Cell, Grid};
use super::moments::{self, Moment};
use super::numbers::{decibels, greatest, power_ratio, weighted_median};
use super::recording::Side;

/// A band or a side with this share of the whole, or less, is as good as silent: -50 dB.
pub const FAINT: f64 = 1e-5;
/// The floor of the arithmetic, in decibels.
const LEAST_RESIDUAL: f64 = -120.0;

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
    /// The channels that are silent in A but not in B, and the reverse.
    pub dead: [Vec<usize>; 2],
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
    /// The mean square in each slice, with A at the typical gain instead.
    pub powers: Vec<f64>,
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
        let is_heard = |channel: usize| {
            let Cell { a, b, .. } = grid.whole_channel(channel);
            // The margin keeps a channel that is near the floor in both from counting as lost.
            [(a, b / gain), (b / gain, a)].map(|(own, other)| own > floor || other < 100.0 * floor)
        };
        let dead: [Vec<_>; 2] = [0, 1].map(|file| {
            all.iter()
                .copied()
                .filter(|&it| !is_heard(it)[file])
                .collect()
        });
        let live = all.iter().filter(|&&it| is_heard(it) == [true; 2]);
        let gains: Vec<_> = live.map(|&it| (it, gain_of(it))).collect();
        Self {
            level,
            energy,
            balance: has_sides.then_some(right - left),
            spectrum: spectrum(grid, &gains, floor),
            residual: (basis == Basis::Waveforms).then(|| residual(grid, gain_of)),
            moments: match basis {
                Basis::Spectra => Vec::new(),
                _ => moments::worst(grid, &gains),
            },
            dead,
            sides,
        }
    }

    pub fn worst_band(&self) -> Option<&Band> {
        greatest(&self.spectrum, |band| band.difference.abs())
    }
}

/// B, with `gain` taken out, against A. Neither counts as less than `floor`.
pub fn ratio(cell: Cell, gain: f64, floor: f64) -> f64 {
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

/// Takes the channels that count, each with B's gain, which is taken out.
fn spectrum(grid: &Grid, gains: &[(usize, f64)], floor: f64) -> Vec<Band> {
    let mut octaves = vec![Cell::default(); grid.bands().div_ceil(BANDS_PER_OCTAVE)];
    for &(channel, gain) in gains {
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

fn residual(grid: &Grid, gain_of: impl Fn(usize) -> f64) -> Residual {
    let left =
        |Cell { a, b, shared }, gain: f64| (b - 2.0 * gain * shared + gain * gain * a).max(0.0);
    let (mut powers, mut least) = (vec![0.0; grid.slices], 0.0);
    for channel in 0..grid.channels {
        let whole = grid.whole_channel(channel);
        least += left(whole, whole.shared / whole.a.max(f64::MIN_POSITIVE));
        // A stretch that differs drags the best gain down, which would leave something where the two agree.
        let typical = gain_of(channel).sqrt().copysign(whole.shared);
        for (slice, power) in powers.iter_mut().enumerate() {
            *power += left(grid.in_channel(channel, slice), typical);
        }
    }
    Residual {
        decibels: decibels(least / grid.whole().b).max(LEAST_RESIDUAL),
        powers,
    }
}
