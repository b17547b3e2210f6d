//! The exact offset and speed, where the waveforms match.
//!
//! Blocks of A are found in B, and a line is fitted to those whose lags agree. Sounds that are in
//! only one file, or at another time in it, fall off the line and do not bend it.

use super::fourier::Correlator;
use super::numbers::{energy, greatest, peaks, running_sums, weighted_median};
use super::probe::{Blocks, Probe, Sighting};
use super::recording::Recording;
use super::resampling::{Mapping, excerpt};

/// How far a block may be from the line, in seconds.
const TOLERANCE: f64 = 2e-4;
/// How wrong the first guess at the speed may be.
const STEEPEST: f64 = 5e-3;
/// The weighted mean likeness that makes a lock, with blocks off the line counting as 0.
const LEAST_SUPPORT: f64 = 0.3;
const ROUNDS: usize = 3;

pub struct Lock {
    pub mapping: Mapping,
    /// How much of A's waveform is in B, up to 1.
    pub support: f64,
    /// Their lags are from `mapping`.
    pub sightings: Vec<Sighting>,
}

/// Makes a mapping exact, if the waveforms match within `reach` seconds of it.
pub fn attempt(a: &Recording, b: &Recording, rough: Mapping, reach: f64) -> Option<Lock> {
    let (probe, blocks) = best_probe(a, b, rough, reach)?;
    follow(probe, &blocks, rough)
}

/// Finds blocks of A in B, each by itself.
pub fn survey(a: &Recording, b: &Recording, mapping: Mapping, reach: f64) -> Vec<Sighting> {
    let probe = best_probe(a, b, mapping, reach);
    probe.map_or_else(Vec::new, |(probe, blocks)| {
        probe.survey(&blocks, mapping, None)
    })
}

/// Pairs the loudest channel of A with the one of B that is most like it.
fn best_probe<'a>(
    a: &'a Recording,
    b: &'a Recording,
    mapping: Mapping,
    reach: f64,
) -> Option<(Probe<'a>, Blocks)> {
    let own = *a.loudest_channels().first()?;
    let frames = a.frames_in(mapping.overlap(a.seconds(), b.seconds()));
    let blocks = Blocks::choose(&a.channels[own], frames, a.rate());
    let probe = |channel: usize| Probe {
        a: &a.channels[own],
        b: &b.channels[channel],
        rates: [a.rate(), b.rate()],
        reach: (reach * a.rate()) as usize,
    };
    let mut channels = b.loudest_channels();
    channels.retain(|&channel| channel != own);
    channels.insert(0, own);
    // The two ears of a binaural mix hold one sound at different times, so a near tie goes to the same side.
    let score = |&channel: &usize| {
        let sightings = probe(channel).survey(&blocks.sample(), mapping, None);
        let sum: f64 = sightings.iter().map(|it| it.likeness.abs()).sum();
        if channel == own { 1.05 * sum } else { sum }
    };
    let best = match channels[..] {
        [only] => only,
        _ => greatest(channels, score)?,
    };
    Some((probe(best), blocks))
}

fn follow(probe: Probe, blocks: &Blocks, mut mapping: Mapping) -> Option<Lock> {
    let (mut line, mut polarity, mut support) = consensus(&probe.survey(blocks, mapping, None))?;
    if support < LEAST_SUPPORT / 3.0 {
        return None;
    }
    mapping = mapping.corrected(line.lag, line.slope);
    if let Some((lag, sign)) = right_cycle(probe, blocks, mapping, polarity) {
        (mapping, polarity) = (mapping.corrected(lag, 0.0), sign);
    }
    let mut sightings = Vec::new();
    for round in 1..=ROUNDS {
        sightings = probe.survey(blocks, mapping, Some(polarity));
        (line, _, support) = consensus(&sightings)?;
        if support < LEAST_SUPPORT * round.min(2) as f64 / 2.0 {
            return None;
        }
        mapping = mapping.corrected(line.lag, line.slope);
        (sightings.iter_mut()).for_each(|it| it.lag -= line.at(it.time));
        let movement = sightings.iter().map(|it| line.at(it.time).abs());
        if round > 1 && movement.fold(0.0, f64::max) * probe.rates[0] < 0.01 {
            break;
        }
    }
    is_agreed(&sightings).then(|| Lock {
        mapping: tidied(mapping, &sightings, probe.rates[1]),
        support: support * sightings.len() as f64 / blocks.starts.len() as f64,
        sightings,
    })
}

/// Whether most of the blocks that were clearly found are on the line. If not, the files have the
/// same sounds at different times, and the line has only joined two of them.
fn is_agreed(sightings: &[Sighting]) -> bool {
    let held = || sightings.iter().filter(|it| Line::LEVEL.holds(it));
    let usual = weighted_median(held().map(|it| (it.likeness.abs(), it.weight))).unwrap_or(0.0);
    let clear = sightings
        .iter()
        .filter(|it| it.likeness.abs() > 0.85 * usual);
    let vote = |it: &Sighting| {
        if Line::LEVEL.holds(it) {
            it.weight
        } else {
            -it.weight
        }
    };
    clear.map(vote).sum::<f64>() > 0.0
}

/// Lag against time.
#[derive(Clone, Copy)]
struct Line {
    lag: f64,
    slope: f64,
}

impl Line {
    const LEVEL: Self = Self {
        lag: 0.0,
        slope: 0.0,
    };

    fn at(self, time: f64) -> f64 {
        self.lag + self.slope * time
    }

    fn holds(self, sighting: &Sighting) -> bool {
        (sighting.lag - self.at(sighting.time)).abs() < TOLERANCE.min(sighting.radian)
    }

    /// By weighted least squares, with the standard error of its slope.
    fn through(sightings: &[Sighting]) -> (Self, f64) {
        // The variance of a lag falls as its block is cleaner and higher.
        let weight = |it: &Sighting| {
            let shared = it.likeness.powi(2);
            shared / (1.001 - shared) / it.radian.powi(2)
        };
        let total: f64 = sightings.iter().map(weight).sum();
        let mean = |value: &dyn Fn(&Sighting) -> f64| {
            sightings
                .iter()
                .map(|it| weight(it) * value(it))
                .sum::<f64>()
                / total
        };
        let (time, lag) = (mean(&|it| it.time), mean(&|it| it.lag));
        if sightings.len() < 4 {
            return (Self { lag, slope: 0.0 }, f64::INFINITY);
        }
        let spread = mean(&|it| (it.time - time).powi(2));
        let slope = mean(&|it| (it.time - time) * (it.lag - lag)) / spread;
        let lag = lag - slope * time;
        let scatter = mean(&|it| (it.lag - lag - slope * it.time).powi(2));
        let error = (scatter / spread / (sightings.len() - 2) as f64).sqrt();
        (Self { lag, slope }, error)
    }
}

/// The line that most blocks agree on, their polarity, and its support from 0 to 1.
fn consensus(sightings: &[Sighting]) -> Option<(Line, f64, f64)> {
    let mut lines = Vec::new();
    for (index, one) in sightings.iter().enumerate() {
        let slopes = sightings[..index]
            .iter()
            .map(|it| (one.lag - it.lag) / (one.time - it.time));
        for slope in std::iter::once(0.0).chain(slopes.filter(|it| it.abs() < STEEPEST)) {
            let lag = one.lag - slope * one.time;
            lines.push((Line { lag, slope }, one.likeness.signum()));
        }
    }
    let backers = |(line, sign): (Line, f64)| {
        let all = sightings.iter().copied();
        all.filter(move |it| line.holds(it) && it.likeness * sign > 0.0)
    };
    let backing = |&choice: &(Line, f64)| {
        backers(choice)
            .map(|it| it.weight * it.likeness.abs())
            .sum()
    };
    let best = greatest(lines, backing)?;
    let held: Vec<_> = backers(best).collect();
    // Any two blocks make a line, and any short block is like something.
    let is_exact = held.iter().all(|it| it.likeness.abs() > 0.95);
    if held.len() < sightings.len().min(4) || (held.len() < 4 && !is_exact) {
        return None;
    }
    let total: f64 = sightings.iter().map(|it| it.weight).sum();
    Some((Line::through(&held).0, best.1, backing(&best) / total))
}

/// A steady tone matches itself at every cycle, and upside down between. Only its start tells them apart.
/// Returns the lag and polarity of a better match than the mapping's, if there is one.
fn right_cycle(
    probe: Probe,
    blocks: &Blocks,
    mapping: Mapping,
    polarity: f64,
) -> Option<(f64, f64)> {
    let (reach, length) = (probe.reach, blocks.length as i64);
    let loudest = probe.a.iter().fold(0.0_f32, |peak, it| peak.max(it.abs()));
    let onset = probe.a.iter().position(|it| it.abs() > loudest / 4.0)? as i64;
    let (start, length) = (onset - reach as i64, reach + length as usize / 4);
    let block = excerpt(probe.a, start, length);
    let around = (probe.resampler(mapping)).read(probe.b, start - reach as i64, length + 2 * reach);
    let correlation = Correlator::new(around.len()).correlate(&block, &around);
    let sums = running_sums(around.iter().map(|&it| f64::from(it).powi(2)));
    let own = energy(&block);
    let least = sums[around.len()] / 100.0 + f64::MIN_POSITIVE;
    let likeness = |lag: usize| {
        let beside = (sums[lag + length] - sums[lag]).max(least);
        correlation.at(lag as i64) / (own * beside).sqrt()
    };
    let sizes: Vec<_> = (0..=2 * reach).map(|lag| likeness(lag).abs()).collect();
    let (best, present) = (*peaks(&sizes, 1, 0.0).first()?, polarity * likeness(reach));
    let lag = best.place - reach as f64;
    let is_better = present > 0.5 && best.height > present.max(0.97) && lag.abs() > 1.0;
    let sign = likeness(best.place.round() as usize).signum();
    is_better.then_some((lag / probe.rates[0], sign))
}

/// Drops a drift that the scatter of the blocks could explain, and an offset's last thousandths of a frame.
fn tidied(mapping: Mapping, sightings: &[Sighting], rate: f64) -> Mapping {
    let held: Vec<_> = sightings
        .iter()
        .copied()
        .filter(|it| Line::LEVEL.holds(it))
        .collect();
    let (Some(first), Some(last)) = (held.first(), held.last()) else {
        return mapping;
    };
    let drift = (mapping.stretch - 1.0).abs();
    let frames = drift * (last.time - first.time) * rate;
    // A filter delays each frequency by its own amount, so a sound that changes colour seems to drift.
    // That cannot turn a block much further than the angle by which its waveform misses.
    let leeway = |it: &Sighting| {
        (
            it.radian * libm::acos(it.likeness.abs().min(1.0)),
            it.weight,
        )
    };
    let leeway = weighted_median(held.iter().map(leeway)).unwrap_or(0.0);
    let errors = if frames / rate < 3.0 * leeway {
        10.0
    } else {
        3.0
    };
    let is_doubtful = drift < STEEPEST && drift < errors * Line::through(&held).1;
    if !is_doubtful && (frames > 0.01 || drift >= STEEPEST) {
        return mapping;
    }
    let middle = f64::midpoint(first.time, last.time);
    let offset = mapping.in_b(middle) - middle;
    let whole = (offset * rate).round() / rate;
    Mapping {
        offset: if (offset - whole).abs() * rate < 0.003 {
            whole
        } else {
            offset
        },
        stretch: 1.0,
    }
}
