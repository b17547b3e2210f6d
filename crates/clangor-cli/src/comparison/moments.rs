//! The stretches in which two recordings differ most, and whether B only has them at another time.

use std::ops::Range;

use super::differences::{Band, FAINT, ratio};
use super::fourier::Correlator;
use super::grid::{Cell, Grid};
use super::numbers::{decibels, dot, energy, greatest, peaks, running_sums, weighted_median};
use super::resampling::excerpt;

const MOST_MOMENTS: usize = 3;
/// A moment is reported if its difference has this share of the mean power: -30 dB.
const LEAST_MOMENT: f64 = 1e-3;
/// This much from the middle of a moment is looked for in B, this far either way.
const SOUGHT_SECONDS: f64 = 1.0;
const REACH_SECONDS: f64 = 2.0;
/// Waveforms with this correlation are the same sound.
const SAME: f64 = 0.9;

/// A stretch in which the two differ, with the level and the balance taken out.
pub struct Moment {
    /// In A.
    pub seconds: Range<f64>,
    /// The size of the difference, against the mean power of A.
    pub size: f64,
    /// The band and the channel that differ most.
    pub band: Band,
    pub channel: usize,
    /// How many seconds later B has what A has here, if it has it at another time.
    pub lag: Option<f64>,
    /// Whether every channel has that lag.
    pub is_lag_shared: bool,
}

impl Moment {
    /// Looks for the moment's waveform elsewhere in B. Takes aligned audio that begins at `start` in A.
    pub fn find_lag(&mut self, [a, b]: [&[&[f32]]; 2], rate: f64, start: f64) {
        let lag_in = |channel: usize| self.lag_between(a[channel], b[channel], rate, start);
        if let Some(lag) = lag_in(self.channel) {
            let agrees = |channel| lag_in(channel).is_some_and(|it| (it - lag).abs() * rate < 1.0);
            (self.lag, self.is_lag_shared) = (Some(lag), (0..a.len()).all(agrees));
        }
    }

    fn lag_between(&self, a: &[f32], b: &[f32], rate: f64, start: f64) -> Option<f64> {
        let seconds = (self.seconds.end - self.seconds.start).min(SOUGHT_SECONDS);
        let middle = f64::midpoint(self.seconds.start, self.seconds.end) - start;
        let first = ((middle - seconds / 2.0) * rate) as i64;
        let [length, reach] = [seconds, REACH_SECONDS].map(|it| (it * rate) as usize);
        let block = excerpt(a, first, length);
        let around = excerpt(b, first - reach as i64, length + 2 * reach);
        let correlation = Correlator::new(around.len()).correlate(&block, &around);
        let sums = running_sums(around.iter().map(|&it| f64::from(it).powi(2)));
        let (own, least) = (energy(&block), FAINT * sums[around.len()]);
        let likeness = |place: usize| {
            let scale = own * (sums[place + length] - sums[place]).max(least);
            correlation.at(place as i64) / scale.sqrt().max(f64::MIN_POSITIVE)
        };
        let likenesses: Vec<_> = (0..=2 * reach).map(likeness).collect();
        let best = *peaks(&likenesses, 1, 0.0).first()?;

        // A sound that repeats is in B at other times too, but there A has it as well.
        let place = best.place.round() as usize;
        let found = &around[place..place + length];
        let beside = excerpt(a, first + place as i64 - reach as i64, length);
        let scale = (energy(&beside) * energy(found)).sqrt();
        let already = dot(&beside, found).abs() / scale.max(f64::MIN_POSITIVE);
        let is_moved = best.height > SAME && 1.0 - already > 10.0 * (1.0 - best.height) + 0.01;
        is_moved.then_some((best.place - reach as f64) / rate)
    }
}

/// The worst first. Takes the channels that count, each with B's gain, which is taken out.
///
/// Compares sizes and not waveforms, since a change of phase alone is seldom heard.
pub fn worst(grid: &Grid, gains: &[(usize, f64)]) -> Vec<Moment> {
    let places = || {
        gains
            .iter()
            .flat_map(|&(channel, gain)| (0..grid.bands()).map(move |band| (channel, gain, band)))
    };
    let excess = |slice: usize, (channel, gain, band): (usize, f64, usize)| {
        let Cell { a, b, .. } = grid.cell(channel, slice, band);
        (b / gain).sqrt() - a.sqrt()
    };
    let in_slice = |slice| places().map(|place| excess(slice, place).powi(2)).sum();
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
        // Where B has now more and now less, the two would cancel, so only the greater way counts.
        let leaning =
            |place, sign: f64| (first..=last).filter(move |&it| sign * excess(it, place) > 0.0);
        let ways = places().flat_map(|place| [(place, 1.0), (place, -1.0)]);
        let Some((place @ (channel, gain, band), sign)) = greatest(ways, |&(place, sign)| {
            leaning(place, sign)
                .map(|it| excess(it, place).powi(2))
                .sum()
        }) else {
            break;
        };
        let cell: Cell = leaning(place, sign)
            .map(|it| grid.cell(channel, it, band))
            .sum();
        moments.push(Moment {
            seconds: grid.time(first as f64)..grid.time(last as f64 + 1.0),
            size: decibels(size / mean),
            band: Band {
                hertz: grid.centre(band),
                difference: ratio(cell, gain, FAINT * cell.a.max(cell.b / gain)),
            },
            channel,
            lag: None,
            is_lag_shared: false,
        });
        gaps[first.saturating_sub(bridge)..grid.slices.min(last + 1 + bridge)].fill(0.0);
        // Beside a far worse moment, the rest are of no interest.
        least = least.max(size / 30.0);
    }
    moments
}
