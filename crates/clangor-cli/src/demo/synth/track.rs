//! One channel of audio, and ways to shape and combine it.

use super::{frames, rise, seconds, sine};

#[derive(Clone)]
pub struct Track(pub(super) Vec<f64>);

impl Track {
    /// `length` seconds of a function of time, which is called for each frame in turn.
    pub fn new(length: f64, mut signal: impl FnMut(f64) -> f64) -> Self {
        let times = (0..frames(length)).map(seconds);
        Self(times.map(&mut signal).collect())
    }

    pub fn silence(length: f64) -> Self {
        Self(vec![0.0; frames(length)])
    }

    pub fn peak(&self) -> f64 {
        let levels = self.0.iter().map(|sample| sample.abs());
        levels.fold(0.0, f64::max)
    }

    /// Replaces each sample in turn by a function of the time and itself.
    pub fn map(mut self, mut change: impl FnMut(f64, f64) -> f64) -> Self {
        for (frame, sample) in self.0.iter_mut().enumerate() {
            *sample = change(seconds(frame), *sample);
        }
        self
    }

    /// Mixes in another track from `start` seconds on, as far as this one reaches.
    pub fn add(&mut self, start: f64, gain: f64, other: &Self) {
        for (sample, addition) in self.0.iter_mut().skip(frames(start)).zip(&other.0) {
            *sample += gain * addition;
        }
    }

    /// Eases in from silence and out to it, over these many seconds.
    pub fn fade(self, fade_in: f64, fade_out: f64) -> Self {
        let end = seconds(self.0.len());
        self.map(|time, sample| sample * rise(time, fade_in) * rise(end - time, fade_out))
    }

    /// A loop of `length` seconds. What lies beyond is added to its start, which suits notes that
    /// ring on into the next lap.
    pub fn wrapped(mut self, length: f64) -> Self {
        let overhang = Self(self.0.split_off(frames(length)));
        self.add(0.0, 1.0, &overhang);
        self
    }

    /// A loop of `length` seconds. What lies beyond is faded across its start at constant power,
    /// which suits noise, so the last frame leads into the first.
    pub fn looped(mut self, length: f64) -> Self {
        let overhang = self.0.split_off(frames(length));
        for (frame, (head, tail)) in self.0.iter_mut().zip(&overhang).enumerate() {
            let turns = 0.25 * frame as f64 / overhang.len() as f64;
            *head = *head * sine(turns) + tail * sine(turns + 0.25);
        }
        self
    }
}
