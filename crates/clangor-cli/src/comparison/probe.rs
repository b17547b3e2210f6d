//! Looks for short blocks of A's waveform in B.

use std::f64::consts::PI;
use std::ops::Range;

use realfft::num_complex::{Complex32, Complex64};

use super::fourier::{Analyser, Correlator};
use super::numbers::{energy, greatest, peaks, running_sums};
use super::resampling::{Mapping, Resampler, excerpt};

const LONGEST_BLOCK_SECONDS: f64 = 0.1;
const SHORTEST_BLOCK: usize = 128;
/// Blocks shrink until there are this many with sound in them.
const FEWEST_BLOCKS: usize = 12;
const MOST_BLOCKS: usize = 48;
/// A block has sound in it if it has this share of the loudest one's energy.
const QUIETEST_BLOCK: f64 = 1e-3;
/// A spectrum is flattened by its mean over this many hertz on either side.
const REGION_HERTZ: f64 = 150.0;

/// Where one block was found.
#[derive(Clone, Copy)]
pub struct Sighting {
    /// The block's middle, in A's seconds.
    pub time: f64,
    /// How much later it is in B than the mapping says, in seconds.
    pub lag: f64,
    /// The correlation of the two waveforms there, which is negative if one is inverted.
    pub likeness: f64,
    /// The block's amplitude in A.
    pub weight: f64,
    /// The lag that would turn the typical frequency of the block by a radian.
    pub radian: f64,
}

/// One channel of each recording.
#[derive(Clone, Copy)]
pub struct Probe<'a> {
    pub a: &'a [f32],
    pub b: &'a [f32],
    pub rates: [f64; 2],
    /// How many of A's frames a block may be from where it is expected.
    pub reach: usize,
}

/// Blocks of one length, spread over the parts of A that have sound in them.
pub struct Blocks {
    pub length: usize,
    pub starts: Vec<usize>,
}

impl Blocks {
    pub fn choose(samples: &[f32], frames: Range<usize>, rate: f64) -> Self {
        let mut length = (LONGEST_BLOCK_SECONDS * rate) as usize;
        loop {
            let starts = frames.clone().step_by(length);
            let energies = samples[frames.clone()].chunks(length).map(energy);
            let mut blocks: Vec<_> = starts.zip(energies).collect();
            let loudest = blocks.iter().map(|block| block.1).fold(0.0, f64::max);
            blocks.retain(|block| block.1 > loudest * QUIETEST_BLOCK);
            if blocks.len() >= FEWEST_BLOCKS || length / 2 < SHORTEST_BLOCK {
                let groups = blocks.chunks(blocks.len().div_ceil(MOST_BLOCKS).max(1));
                let loudest = groups.filter_map(|group| greatest(group, |block| block.1));
                let starts = loudest.map(|block| centred(&samples[..frames.end], block.0, length));
                let starts = starts.map(|start| start.max(frames.start)).collect();
                return Self { length, starts };
            }
            length /= 2;
        }
    }

    /// A few of them, for a quick look.
    pub fn sample(&self) -> Self {
        let starts = self.starts.iter().step_by(self.starts.len() / 8 + 1);
        Self {
            length: self.length,
            starts: starts.copied().collect(),
        }
    }
}

/// Moves a block whose sound is all at one end, where the taper would hide it, to have that in its middle.
fn centred(samples: &[f32], start: usize, length: usize) -> usize {
    let block = &samples[start..samples.len().min(start + length)];
    let moments = block
        .iter()
        .enumerate()
        .map(|(index, &it)| index as f64 * f64::from(it).powi(2));
    let centre = (moments.sum::<f64>() / energy(block)) as usize;
    match centre.abs_diff(length / 2) > length / 4 {
        true => (start + centre).saturating_sub(length / 2),
        false => start,
    }
}

impl Probe<'_> {
    pub fn resampler(&self, mapping: Mapping) -> Resampler {
        Resampler::new(mapping, self.rates[0], self.rates[1])
    }

    /// Finds each block. With a `polarity` of 1 or -1, only copies of that sign count.
    pub fn survey(
        &self,
        blocks: &Blocks,
        mapping: Mapping,
        polarity: Option<f64>,
    ) -> Vec<Sighting> {
        let (length, reach, rate) = (blocks.length, self.reach, self.rates[0]);
        let resampler = self.resampler(mapping);
        let correlator = Correlator::new(length + 2 * reach);
        let mut analyser = Analyser::padded(length, length.next_power_of_two());
        let shared = (resampler.passband() / analyser.hertz_per_bin(rate)) as usize;
        let taper = |index| libm::sin(PI * (index as f64 + 0.5) / length as f64) as f32;
        let taper: Vec<_> = (0..length).map(taper).collect();

        let sight = |&start: &usize| {
            let mut block = excerpt(self.a, start as i64, length);
            let around = resampler.read(self.b, start as i64 - reach as i64, length + 2 * reach);
            let of_a = analyser.around(&block, length as i64 / 2).to_vec();
            (block.iter_mut().zip(&taper)).for_each(|(sample, taper)| *sample *= taper);
            let cross = correlator.cross_spectrum(&block, &around);
            let correlation = correlator.finish(flattened(cross, rate));
            // Of the equal peaks of a steady tone, the nearest upright one wins.
            let score = |lag: usize| {
                let value = correlation.at(lag as i64);
                let value = polarity.map_or(value.max(-0.95 * value), |sign| sign * value);
                value * (1.0 - 0.1 * lag.abs_diff(reach) as f64 / reach as f64)
            };
            let scores: Vec<_> = (0..=2 * reach).map(score).collect();
            let place = peaks(&scores, 1, 0.0).first()?.place;

            let whole = place.round();
            let sign = correlation.at(whole as i64).signum();
            let of_b = analyser.around(&around, whole as i64 + length as i64 / 2);
            let phases = Phases::between(&of_a, of_b, sign, shared)?;
            let fraction = phases.best_delay(place - whole);
            Some(Sighting {
                time: (start + length / 2) as f64 / rate,
                lag: (whole + fraction - reach as f64) / rate,
                likeness: sign * phases.likeness(fraction),
                weight: energy(&block).sqrt(),
                radian: 1.0 / (phases.typical_frequency() * rate),
            })
        };
        blocks.starts.iter().filter_map(sight).collect()
    }
}

/// Halves the decibels between a spectrum's strong and weak regions. That sharpens the correlation
/// of a sound that is mostly bass, and unlike full whitening it does not let empty bands drown the rest.
fn flattened(mut bins: Vec<Complex32>, rate: f64) -> Vec<Complex32> {
    let reach = (2.0 * bins.len() as f64 * REGION_HERTZ / rate) as usize;
    let smoothed = |sizes: Vec<f64>| -> Vec<f64> {
        let sums = running_sums(sizes.iter().copied());
        let around =
            |bin: usize| sums[sizes.len().min(bin + reach + 1)] - sums[bin.saturating_sub(reach)];
        (0..sizes.len()).map(around).collect()
    };
    let size = |bin: &Complex32| (f64::from(bin.re).powi(2) + f64::from(bin.im).powi(2)).sqrt();
    let sizes = smoothed(smoothed(bins.iter().map(size).collect()));
    let floor = 1e-6 * sizes.iter().copied().fold(1e-30, f64::max);
    for (bin, size) in bins.iter_mut().zip(sizes) {
        *bin /= (size + floor).sqrt() as f32;
    }
    bins
}

/// The cross spectrum of two blocks that are within a frame of each other.
struct Phases {
    /// Each bin's frequency in radians a frame, and its value.
    bins: Vec<(f64, Complex64)>,
    /// The geometric mean of the blocks' energies.
    scale: f64,
}

impl Phases {
    /// Only the first `shared` bins count, since the file with the lower rate lacks the rest.
    fn between(a: &[Complex32], b: &[Complex32], sign: f64, shared: usize) -> Option<Self> {
        let each = PI / (a.len() - 1) as f64;
        let widen = |bin: &Complex32| Complex64::new(bin.re.into(), bin.im.into());
        // The lowest bins hold any constant offset, which says nothing of time.
        let [a, b] = [a, b].map(|bins| bins.iter().map(widen).take(shared).skip(2));
        let [of_a, of_b] = [&a, &b].map(|bins| bins.clone().map(|it| it.norm_sqr()).sum::<f64>());
        let bins = (2..).zip(a.zip(b));
        let bins = bins.map(|(bin, (a, b))| (f64::from(bin) * each, sign * a.conj() * b));
        let scale = (of_a * of_b).sqrt();
        (scale > 0.0).then(|| Self {
            bins: bins.collect(),
            scale,
        })
    }

    fn advanced(&self, frames: f64) -> impl Iterator<Item = (f64, Complex64)> {
        self.bins.iter().map(move |&(frequency, bin)| {
            let (sine, cosine) = libm::sincos(frequency * frames);
            (frequency, bin * Complex64::new(cosine, sine))
        })
    }

    /// Climbs to the peak of the correlation, by Newton's method.
    fn best_delay(&self, mut frames: f64) -> f64 {
        for _ in 0..3 {
            let (mut slope, mut curvature) = (0.0, 0.0);
            for (frequency, bin) in self.advanced(frames) {
                slope -= frequency * bin.im;
                curvature += frequency * frequency * bin.re;
            }
            if curvature > 0.0 {
                frames += (slope / curvature).clamp(-0.3, 0.3);
            }
        }
        frames
    }

    fn likeness(&self, frames: f64) -> f64 {
        self.advanced(frames).map(|(_, bin)| bin.re).sum::<f64>() / self.scale
    }

    fn typical_frequency(&self) -> f64 {
        let sizes = || {
            self.bins
                .iter()
                .map(|(at, bin)| (at, bin.norm_sqr().sqrt()))
        };
        let moment: f64 = sizes().map(|(frequency, size)| frequency * size).sum();
        moment / sizes().map(|(_, size)| size).sum::<f64>()
    }
}
