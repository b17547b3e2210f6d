//! Reads B on A's clock.

use std::f64::consts::PI;
use std::ops::Range;

/// Zero crossings of the sinc on either side.
const LOBES: f64 = 32.0;
/// Rows of the kernel for each lobe. Interpolating between them is good to about -95 dB.
const PHASES: f64 = 256.0;
/// The share of the lower rate that passes unchanged.
const PASSBAND: f64 = 0.45;
/// Partial sums, which let the compiler use vectors.
const LANES: usize = 8;

/// Where each moment of A comes in B.
#[derive(Clone, Copy)]
pub struct Mapping {
    /// B's time at A's start, in seconds.
    pub offset: f64,
    /// B's seconds for each of A's.
    pub stretch: f64,
}

impl Mapping {
    pub fn in_b(self, seconds: f64) -> f64 {
        self.offset + self.stretch * seconds
    }

    /// The mapping for a B that was found to be `lag + slope * t` late at each time `t` of A.
    pub fn corrected(self, lag: f64, slope: f64) -> Self {
        Self {
            offset: self.in_b(lag),
            stretch: self.stretch * (1.0 + slope),
        }
    }

    /// The times in A that files of these lengths share.
    pub fn overlap(self, a: f64, b: f64) -> Range<f64> {
        let in_a = |seconds: f64| ((seconds - self.offset) / self.stretch).clamp(0.0, a);
        in_a(0.0)..in_a(b)
    }
}

pub struct Resampler {
    /// B's frame at A's first, and B's frames for each of A's.
    origin: f64,
    step: f64,
    rate: f64,
    /// Taps for each fraction of a frame, from 0 to 1 inclusive.
    kernel: Vec<Vec<f32>>,
}

impl Resampler {
    pub fn new(mapping: Mapping, rate_of_a: f64, rate_of_b: f64) -> Self {
        let step = mapping.stretch * rate_of_b / rate_of_a;
        let cutoff = step.recip().min(1.0);
        let half = ((LOBES / cutoff).round() as usize).next_multiple_of(LANES / 2);
        let phases = (PHASES * cutoff).ceil() as usize;
        let row = |phase: usize| {
            let distance =
                |tap: usize| tap as f64 + 1.0 - half as f64 - phase as f64 / phases as f64;
            let weight = |x: f64| cutoff * sinc(x * cutoff) * blackman_harris(x / half as f64);
            (0..2 * half)
                .map(|tap| weight(distance(tap)) as f32)
                .collect()
        };
        Self {
            origin: mapping.offset * rate_of_b,
            step,
            rate: rate_of_a,
            kernel: (0..=phases).map(row).collect(),
        }
    }

    /// The frequency, on A's clock, below which both files are whole.
    pub fn passband(&self) -> f64 {
        PASSBAND * self.rate * self.step.min(1.0)
    }

    /// A channel of B at `count` of A's frames. Beyond either end of it there is silence.
    pub fn read(&self, samples: &[f32], first: i64, count: usize) -> Vec<f32> {
        let frames = first..first + count as i64;
        if self.step == 1.0 && (self.origin - self.origin.round()).abs() < 1e-6 {
            return excerpt(samples, first + self.origin.round() as i64, count);
        }
        let value = |frame: i64| self.at(samples, self.origin + frame as f64 * self.step);
        frames.map(value).collect()
    }

    fn at(&self, samples: &[f32], position: f64) -> f32 {
        let (taps, phases) = (self.kernel[0].len(), self.kernel.len() - 1);
        let whole = position.floor();
        let phase = (position - whole) * phases as f64;
        let row = (phase as usize).min(phases - 1);
        let start = whole as i64 + 1 - taps as i64 / 2;
        let filter = |near: &[f32]| {
            let [low, high] = [row, row + 1].map(|row| convolve(near, &self.kernel[row]));
            low + (high - low) * (phase - row as f64) as f32
        };
        let inside = usize::try_from(start).ok();
        match inside.and_then(|start| samples.get(start..start + taps)) {
            Some(near) => filter(near),
            None => filter(&excerpt(samples, start, taps)),
        }
    }
}

/// `count` samples from `first`, with silence beyond either end.
pub fn excerpt(samples: &[f32], first: i64, count: usize) -> Vec<f32> {
    let mut excerpt = vec![0.0; (-first).clamp(0, count as i64) as usize];
    let rest = samples.get(first.max(0) as usize..).unwrap_or_default();
    excerpt.extend(&rest[..rest.len().min(count - excerpt.len())]);
    excerpt.resize(count, 0.0);
    excerpt
}

fn convolve(samples: &[f32], taps: &[f32]) -> f32 {
    let mut sums = [0.0; LANES];
    for (samples, taps) in (samples.as_chunks::<LANES>().0.iter()).zip(taps.as_chunks::<LANES>().0)
    {
        for lane in 0..LANES {
            sums[lane] += samples[lane] * taps[lane];
        }
    }
    sums.iter().sum()
}

fn sinc(x: f64) -> f64 {
    if x == 0.0 {
        1.0
    } else {
        libm::sin(PI * x) / (PI * x)
    }
}

/// From -1 to 1.
fn blackman_harris(x: f64) -> f64 {
    let cosine = libm::cos(PI * x);
    let (second, third) = (
        2.0 * cosine * cosine - 1.0,
        (4.0 * cosine * cosine - 3.0) * cosine,
    );
    0.35875 + 0.48829 * cosine + 0.14128 * second + 0.01168 * third
}
