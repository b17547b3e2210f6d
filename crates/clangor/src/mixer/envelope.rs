//! Envelopes and LFOs. They are functions of a note's age in frames, so a note that has no voice needs no ticks.

use clangor_dsp::Triangle;

/// The decades of amplitude in a full fall, which is 96 dB.
const DECADES: f64 = 4.8;

/// Delay, attack, hold, decay, sustain and release. Times are in frames.
///
/// Each function takes the age at which the note was released, which is infinite while it is held.
#[derive(Clone, Copy)]
pub(crate) struct Envelope {
    pub delay: f64,
    pub attack: f64,
    pub hold: f64,
    /// The time of a full fall, as is `release`.
    pub decay: f64,
    /// The share of a full fall at which the decay stops.
    pub sustain: f64,
    pub release: f64,
}

impl Envelope {
    /// As an amplitude, which rises in a straight line and falls evenly in decibels: how far it has risen, and the
    /// share of a full fall that it has made.
    #[inline(always)]
    pub fn progress(&self, age: f64, released: f64) -> [f32; 2] {
        match self.rise(age) {
            _ if age > released => [
                1.0,
                (self.fall_at_release(released) + (age - released) / self.release) as f32,
            ],
            Some(rise) => [rise as f32, 0.0],
            None => [1.0, self.fall(age) as f32],
        }
    }

    /// As a depth of modulation, from 0 to 1. It rises in a convex curve, and falls in straight lines.
    #[inline(always)]
    pub fn depth(&self, age: f64, released: f64) -> f32 {
        let held = age.min(released);
        let depth = match self.rise(held) {
            Some(rise) => 1.0 + 2.0 * libm::log10(rise) / DECADES,
            None => 1.0 - self.fall(held),
        };
        (depth - (age - held) / self.release).max(0.0) as f32
    }

    /// The age from which its amplitude is 0 for good, which may be infinite.
    pub fn end(&self, released: f64) -> f64 {
        let decayed = if self.sustain < 1.0 {
            f64::INFINITY
        } else {
            self.peak_end() + self.decay
        };
        if released < decayed {
            released + self.release * (1.0 - self.fall_at_release(released)).max(0.0)
        } else {
            decayed
        }
    }

    /// Whether it stays on its sustain between two ages.
    #[inline(always)]
    pub fn is_sustained(&self, [first, last]: [f64; 2], released: f64) -> bool {
        first > self.peak_end() + self.decay * self.sustain && last < released
    }

    /// The ages at which it turns.
    #[inline(always)]
    pub fn corners(&self, released: f64) -> [f64; 5] {
        let peak_end = self.peak_end();
        [
            self.delay,
            self.delay + self.attack,
            peak_end,
            peak_end + self.decay * self.sustain,
            released,
        ]
    }

    #[inline(always)]
    fn peak_end(&self) -> f64 {
        self.delay + self.attack + self.hold
    }

    /// How far the attack has got, unless it is over.
    #[inline(always)]
    fn rise(&self, age: f64) -> Option<f64> {
        match age - self.delay {
            ..0.0 => Some(0.0),
            time => (time < self.attack).then(|| time / self.attack),
        }
    }

    /// The share of a full fall that a held note has made.
    #[inline(always)]
    fn fall(&self, age: f64) -> f64 {
        ((age - self.peak_end()).max(0.0) / self.decay).min(self.sustain)
    }

    fn fall_at_release(&self, released: f64) -> f64 {
        match self.rise(released) {
            Some(rise) => -libm::log10(rise) / DECADES,
            None => self.fall(released),
        }
    }
}

/// A triangle wave from -1 to 1, which starts upwards from 0 after a delay.
#[derive(Clone, Copy)]
pub(crate) struct Lfo {
    delay: f64,
    /// Cycles in each frame.
    rate: f64,
    /// Cycles to add, by which it keeps its place when its rate changes.
    offset: f64,
}

impl Lfo {
    pub fn new(delay: f64, rate: f64) -> Self {
        Self {
            delay,
            rate,
            offset: 0.0,
        }
    }

    /// The wave from this age on.
    #[inline(always)]
    pub fn from(&self, age: f64) -> Triangle {
        // Adding this and taking it away rounds to a whole number, on any processor.
        const ROUND: f64 = (3u64 << 51) as f64;
        let time = age - self.delay;
        let (run, wait) = if time > 0.0 {
            (time, 0.0)
        } else {
            (0.0, -time)
        };
        let since_peak = self.offset + run * self.rate - 0.25;
        Triangle {
            phase: (since_peak - (since_peak + ROUND - ROUND)) as f32,
            wait: wait as f32,
            rate: self.rate as f32,
        }
    }

    /// Goes on at another's rate from this age.
    pub fn keep_up_with(&mut self, other: &Self, age: f64) {
        self.offset += (age - self.delay).max(0.0) * (self.rate - other.rate);
        self.rate = other.rate;
    }
}
