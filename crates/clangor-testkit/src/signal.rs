use std::f64::consts::TAU;
use std::ops::{Deref, Range};

/// One channel of audio, to be measured.
#[derive(Clone, Debug, PartialEq)]
pub struct Signal {
    /// Frames in a second.
    pub rate: u32,
    /// One for each frame.
    pub samples: Vec<f32>,
}

impl Signal {
    /// `frames` of whatever `at` gives for each frame's number.
    pub fn from_fn(rate: u32, frames: usize, at: impl Fn(usize) -> f64) -> Self {
        Self {
            rate,
            samples: (0..frames).map(|frame| at(frame) as f32).collect(),
        }
    }

    /// A sine that starts at zero.
    pub fn tone(rate: u32, hertz: f64, amplitude: f64, seconds: f64) -> Self {
        let frames = (seconds * f64::from(rate)).round() as usize;
        Self::from_fn(rate, frames, |frame| {
            amplitude * (TAU * hertz * frame as f64 / f64::from(rate)).sin()
        })
    }

    /// Each channel of interleaved audio.
    pub fn split(rate: u32, channels: usize, interleaved: &[f32]) -> Vec<Self> {
        let channel = |first| {
            interleaved
                .iter()
                .skip(first)
                .step_by(channels)
                .copied()
                .collect()
        };
        (0..channels)
            .map(|first| Self {
                rate,
                samples: channel(first),
            })
            .collect()
    }

    /// The part between two times, in seconds.
    pub fn during(&self, seconds: Range<f64>) -> Self {
        let frame = |time: f64| (time * f64::from(self.rate)).round() as usize;
        Self {
            rate: self.rate,
            samples: self.samples[frame(seconds.start)..frame(seconds.end)].to_vec(),
        }
    }

    /// The sample at a time, in seconds.
    pub fn at(&self, seconds: f64) -> f64 {
        self.samples[(seconds * f64::from(self.rate)).round() as usize].into()
    }

    /// The greatest magnitude. It is NaN if any sample is.
    pub fn peak(&self) -> f64 {
        greatest(self.iter().copied())
    }

    /// The greatest change from one sample to the next.
    pub fn largest_step(&self) -> f64 {
        greatest(self.windows(2).map(|pair| pair[1] - pair[0]))
    }

    /// The greatest difference from another signal of the same length.
    pub fn distance_from(&self, other: &Self) -> f64 {
        assert_eq!(self.len(), other.len());
        greatest(self.iter().zip(other.iter()).map(|(a, b)| a - b))
    }

    /// The root mean square.
    pub fn rms(&self) -> f64 {
        (self
            .iter()
            .map(|&sample| f64::from(sample).powi(2))
            .sum::<f64>()
            / self.len() as f64)
            .sqrt()
    }

    /// The frames from the first that is not zero to the last.
    pub fn sounding(&self) -> Range<usize> {
        let first = self
            .iter()
            .position(|&sample| sample != 0.0)
            .expect("all is silent");
        first
            ..self
                .iter()
                .rposition(|&sample| sample != 0.0)
                .unwrap_or(first)
                + 1
    }

    /// The amplitude of the sine at `hertz`, seen through a window whose side lobes are under -90 dB.
    pub fn level_of(&self, hertz: f64) -> f64 {
        let (mut sine, mut cosine, mut weight) = (0.0, 0.0, 0.0);
        for (frame, &sample) in self.iter().enumerate() {
            let window = window(frame, self.len());
            let (sin, cos) = self.phase(hertz, frame).sin_cos();
            sine += window * f64::from(sample) * sin;
            cosine += window * f64::from(sample) * cos;
            weight += window;
        }
        2.0 * sine.hypot(cosine) / weight
    }

    /// The mean frequency of a single tone, from its first and last rising zero crossings.
    pub fn frequency(&self) -> f64 {
        let crossings = self.rising_crossings();
        assert!(crossings.len() > 1, "there is no tone");
        (crossings.len() - 1) as f64 * f64::from(self.rate)
            / (crossings[crossings.len() - 1] - crossings[0])
    }

    /// For each cycle of a single tone, the time of its middle and its frequency.
    pub fn cycles(&self) -> Vec<(f64, f64)> {
        let rate = f64::from(self.rate);
        let cycle = |ends: &[f64]| ((ends[0] + ends[1]) / 2.0 / rate, rate / (ends[1] - ends[0]));
        self.rising_crossings().windows(2).map(cycle).collect()
    }

    /// In decibels, all that is left when the best-fitting sine at `hertz` is taken away, against that sine.
    pub fn thd_n(&self, hertz: f64) -> f64 {
        let waves = || {
            self.iter()
                .enumerate()
                .map(|(frame, &y)| (self.phase(hertz, frame).sin_cos(), f64::from(y)))
        };
        let sum =
            |term: fn(f64, f64, f64) -> f64| waves().map(|((s, c), y)| term(s, c, y)).sum::<f64>();
        let (ss, sc, cc) = (
            sum(|s, _, _| s * s),
            sum(|s, c, _| s * c),
            sum(|_, c, _| c * c),
        );
        let (sy, cy) = (sum(|s, _, y| s * y), sum(|_, c, y| c * y));
        let (a, b) = (
            (sy * cc - cy * sc) / (ss * cc - sc * sc),
            (cy * ss - sy * sc) / (ss * cc - sc * sc),
        );
        let rest: f64 = waves().map(|((s, c), y)| (y - a * s - b * c).powi(2)).sum();
        10.0 * (rest / (a * sy + b * cy)).log10()
    }

    fn rising_crossings(&self) -> Vec<f64> {
        let crossing = |(frame, pair): (usize, &[f32])| {
            (pair[0] < 0.0 && pair[1] >= 0.0)
                .then(|| frame as f64 + f64::from(pair[0] / (pair[0] - pair[1])))
        };
        self.windows(2).enumerate().filter_map(crossing).collect()
    }

    fn phase(&self, hertz: f64, frame: usize) -> f64 {
        TAU * hertz * frame as f64 / f64::from(self.rate)
    }
}

impl Deref for Signal {
    type Target = [f32];

    fn deref(&self) -> &[f32] {
        &self.samples
    }
}

/// Nuttall's window of four terms.
pub(crate) fn window(frame: usize, frames: usize) -> f64 {
    let cos = (TAU * (frame as f64 + 0.5) / frames as f64).cos();
    let (twice, thrice) = (2.0 * cos * cos - 1.0, (4.0 * cos * cos - 3.0) * cos);
    0.355768 - 0.487396 * cos + 0.144232 * twice - 0.012604 * thrice
}

fn greatest(values: impl Iterator<Item = f32>) -> f64 {
    values
        .map(f32::abs)
        .max_by(f32::total_cmp)
        .expect("there are no samples")
        .into()
}

/// An amplitude ratio in decibels.
pub fn decibels(ratio: f64) -> f64 {
    20.0 * ratio.log10()
}

/// Asserts that a measurement is within a tolerance of what is expected.
#[macro_export]
macro_rules! assert_near {
    ($measured:expr, $expected:expr, $tolerance:expr $(, $($context:tt)+)?) => {{
        let (measured, expected): (f64, f64) = ($measured, $expected);
        let context = [$(format!($($context)+),)? String::new()].concat();
        assert!((measured - expected).abs() <= $tolerance, "measured {measured}, expected {expected} {context}");
    }};
}
