//! Small sums that the measurements share.

/// A ratio of powers.
pub fn decibels(ratio: f64) -> f64 {
    10.0 * libm::log10(ratio)
}

pub fn power_ratio(decibels: f64) -> f64 {
    libm::exp10(decibels / 10.0)
}

pub fn frequency_ratio(cents: f64) -> f64 {
    libm::exp2(cents / 1200.0)
}

pub fn dot(a: &[f32], b: &[f32]) -> f64 {
    let pairs = a.iter().zip(b);
    pairs.map(|(&a, &b)| f64::from(a) * f64::from(b)).sum()
}

pub fn energy(samples: &[f32]) -> f64 {
    dot(samples, samples)
}

/// The sum of all the values before each index, and last the sum of all.
pub fn running_sums(values: impl Iterator<Item = f64>) -> Vec<f64> {
    let sums = values.scan(0.0, |sum, value| {
        *sum += value;
        Some(*sum)
    });
    std::iter::once(0.0).chain(sums).collect()
}

/// The sum of bins between two fractional ones. Each reaches half a bin either way.
pub fn sum_between(bins: &[f64], from: f64, to: f64) -> f64 {
    let (from, to) = (from + 0.5, (to + 0.5).min(bins.len() as f64));
    let share = |bin: usize| (to.min(bin as f64 + 1.0) - from.max(bin as f64)).max(0.0);
    let touched = from as usize..to.ceil() as usize;
    touched.map(|bin| bins[bin] * share(bin)).sum()
}

/// The value at a fractional index, with zeros beyond both ends.
pub fn interpolate(values: &[f32], index: f64) -> f32 {
    let below = index.floor();
    let at = |index: f64| values.get(index as usize).filter(|_| index >= 0.0);
    let [low, high] = [below, below + 1.0].map(|index| at(index).copied().unwrap_or(0.0));
    low + (high - low) * (index - below) as f32
}

/// The value with half of the weight on either side of it, from pairs of a value and its weight.
pub fn weighted_median(pairs: impl Iterator<Item = (f64, f64)>) -> Option<f64> {
    let mut pairs: Vec<_> = pairs.filter(|&(_, weight)| weight > 0.0).collect();
    pairs.sort_by(|a, b| a.0.total_cmp(&b.0));
    let sums = running_sums(pairs.iter().map(|pair| pair.1));
    let index = sums[1..].partition_point(|&sum| sum < sums[pairs.len()] / 2.0);
    pairs.get(index).map(|pair| pair.0)
}

#[derive(Clone, Copy)]
pub struct Peak {
    /// A fractional index.
    pub place: f64,
    pub height: f64,
}

/// The highest peaks that are `apart` from any higher one, highest first, each from a parabola through three values.
pub fn peaks(values: &[f64], count: usize, apart: f64) -> Vec<Peak> {
    let vertex = |(index, three): (usize, &[f64])| {
        let (before, at, after) = (three[0], three[1], three[2]);
        (at > before && at >= after).then(|| {
            let shift = (after - before) / (2.0 * (2.0 * at - before - after));
            Peak {
                place: index as f64 + 1.0 + shift,
                height: at + (after - before) * shift / 4.0,
            }
        })
    };
    let mut all: Vec<_> = values.windows(3).enumerate().filter_map(vertex).collect();
    let mut kept = Vec::new();
    while kept.len() < count
        && let Some(best) = greatest(all.iter().copied(), |peak| peak.height)
    {
        all.retain(|peak| (peak.place - best.place).abs() > apart);
        kept.push(best);
    }
    kept
}

/// The first of the items that score highest.
pub fn greatest<T>(items: impl IntoIterator<Item = T>, score: impl Fn(&T) -> f64) -> Option<T> {
    let scored = items.into_iter().map(|item| (score(&item), item));
    let best = scored.min_by(|a, b| b.0.total_cmp(&a.0));
    best.map(|(_, item)| item)
}
