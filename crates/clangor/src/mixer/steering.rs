//! What the director tells a voice.

use clangor_dsp::{Step, Tone};

use crate::layout::{Gains, Route};

/// A high-pass that is off is taken to be here, as a fraction of the rate, when it glides.
const LOWEST_CUTOFF: f32 = 1e-4;

/// What a voice should sound like at the end of a block.
#[derive(Clone, Copy)]
pub(crate) struct Steering {
    pub speakers: Gains,
    /// The gain of the reverb send.
    pub send: f32,
    pub tone: Tone,
    pub bus: u32,
    /// Whether the source's channels are folded to one point. Otherwise each keeps its place.
    pub is_point: bool,
    /// Whether its rate is held through each block, so that it goes exactly as far as a virtual instance would.
    pub is_locked: bool,
    pub step: Step,
}

/// From one channel of a source to each speaker, and to the send.
#[derive(Clone, Copy, Default)]
pub(super) struct Spread {
    pub speakers: Gains,
    pub send: f32,
}

impl Spread {
    #[inline(always)]
    pub fn scaled(self, level: f32) -> Self {
        Self {
            speakers: std::array::from_fn(|speaker| self.speakers[speaker] * level),
            send: self.send * level,
        }
    }

    /// Keeps one ear's speakers, and its half of the send.
    pub fn keep_half(&mut self, side: &Gains) {
        self.speakers
            .iter_mut()
            .zip(side)
            .for_each(|(gain, share)| *gain *= share);
        self.send /= 2.0;
    }

    #[inline]
    pub fn is_silent(&self) -> bool {
        self.speakers
            .iter()
            .fold(self.send.to_bits(), |bits, gain| bits | gain.to_bits())
            << 1
            == 0
    }
}

impl Steering {
    /// The first two of [`spread`](Self::spread)'s gains.
    #[inline(always)]
    pub(super) fn pair(&self, route: &Route) -> [f32; 2] {
        let [left, right, ..] = self.spread(route).speakers;
        [left, right]
    }

    #[inline(always)]
    pub(super) fn spread(&self, route: &Route) -> Spread {
        let mut speakers = if self.is_point {
            [route.share_of_point; _]
        } else {
            route.direct
        };
        speakers
            .iter_mut()
            .zip(&self.speakers)
            .for_each(|(share, gain)| *share *= gain);
        Spread {
            speakers,
            send: self.send * route.share_of_point,
        }
    }

    /// What is `part` of the way from `held` to this.
    pub(super) fn short_of(&self, held: &Self, part: f32) -> Self {
        let between = |from: f32, to: f32| from + (to - from) * part;
        Self {
            speakers: std::array::from_fn(|speaker| {
                between(held.speakers[speaker], self.speakers[speaker])
            }),
            send: between(held.send, self.send),
            tone: tone_towards(&held.tone, &self.tone, part),
            step: held.step.towards(self.step, part),
            ..*self
        }
    }
}

/// The tone that is `part` of the way to another. Cutoffs go by octaves.
pub(super) fn tone_towards(from: &Tone, to: &Tone, part: f32) -> Tone {
    if part >= 1.0 || from == to {
        return *to;
    }
    let cutoff = |from: f32, to: f32| {
        let [low, high] = [from, to].map(|cutoff| cutoff.max(LOWEST_CUTOFF));
        if from == to {
            to
        } else {
            low * libm::powf(high / low, part)
        }
    };
    let gains = |from: [f32; 2], to: [f32; 2]| {
        [0, 1].map(|band| from[band] + (to[band] - from[band]) * part)
    };
    Tone {
        low_pass: cutoff(from.low_pass, to.low_pass),
        high_pass: cutoff(from.high_pass, to.high_pass),
        crossover: to.crossover,
        direct: gains(from.direct, to.direct),
        send: gains(from.send, to.send),
    }
}
