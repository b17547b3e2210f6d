//! What a law says.

use super::Listener;
use crate::layout::Gains;

/// The most seconds by which one ear can be late.
const LONGEST_LAG: f32 = 0.003;

/// How a sound is heard. A gain that is not finite is taken to be 0.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Heard {
    pub(crate) speakers: Gains,
    /// Whether the sample's channels are folded to one point. Otherwise each keeps its place.
    pub(crate) is_point: bool,
    pub(crate) pitch: f32,
    pub(crate) audibility: f32,
    pub(crate) send: f32,
    /// The `ReverbGain` of a sound that has less.
    pub(crate) least_reverb_gain: f32,
    pub(crate) brightness: Option<f32>,
    pub(crate) lag: Option<f32>,
    /// Whether a sound that would soon be over is not worth starting.
    pub(crate) is_faint: bool,
    pub(crate) reach: Reach,
}

/// For a law that keeps a silent sound playing until it is well out of range, and then starts it afresh on its return.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Reach {
    Within,
    /// Too far to start again, but not to go on. Each of these has the seconds until it is worth another look.
    Margin(f32),
    Beyond(f32),
}

impl Heard {
    /// What a law starts from.
    pub(crate) const SILENT: Self = Self {
        speakers: [0.0; _],
        is_point: false,
        pitch: 1.0,
        audibility: 0.0,
        send: 0.0,
        least_reverb_gain: 0.0,
        brightness: None,
        lag: None,
        is_faint: false,
        reach: Reach::Within,
    };

    /// With a gain for the left and one for the right. A sample's channels keep their places.
    pub fn sides(listener: &Listener, gains: [f32; 2]) -> Self {
        Self::of(listener.layout.by_side(gains), false)
    }

    /// As one point, with a signed gain for each speaker in the order of the [layout](Listener::layout). Mono is
    /// mixed as stereo, and so takes two.
    pub fn speakers(gains: &[f32]) -> Self {
        let mut speakers = Gains::default();
        speakers
            .iter_mut()
            .zip(gains)
            .for_each(|(speaker, gain)| *speaker = *gain);
        Self::of(speakers, true)
    }

    pub(super) fn of(speakers: Gains, is_point: bool) -> Self {
        let speakers = speakers.map(finite);
        let audibility = speakers.iter().fold(0.0, |most, gain| gain.abs().max(most));
        Self {
            speakers,
            is_point,
            audibility,
            ..Self::SILENT
        }
    }

    /// Multiplies its pitch, as for doppler.
    pub fn pitch(self, ratio: f32) -> Self {
        Self {
            pitch: ratio,
            ..self
        }
    }

    /// The level by which it is ranked. The default is that of its loudest speaker.
    pub fn audibility(self, audibility: f32) -> Self {
        Self {
            audibility: finite(audibility),
            ..self
        }
    }

    /// The level that reaches the room, before its `ReverbGain` and its buses. The default is 0.
    pub fn send(self, send: f32) -> Self {
        Self {
            send: finite(send),
            ..self
        }
    }

    /// Multiplies its `Brightness`, and gives it a filter even if it has none.
    pub fn brightness(self, brightness: f32) -> Self {
        Self {
            brightness: Some(brightness.max(0.0)),
            ..self
        }
    }

    /// Makes the left side later than the right by up to 3 ms, or if negative the right. In binaural output, a 3D
    /// sound has the HRTF's delay instead.
    pub fn ear_delay(self, seconds: f32) -> Self {
        Self {
            lag: (!seconds.is_nan()).then(|| seconds.clamp(-LONGEST_LAG, LONGEST_LAG)),
            ..self
        }
    }
}

fn finite(gain: f32) -> f32 {
    if gain.is_finite() { gain } else { 0.0 }
}

/// What a law settles when a sound starts, and does not look at again.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Fixing {
    /// Nothing: it is asked in every block.
    Nothing,
    /// Where the sound is from the listener. Gains and pitch still count.
    Place,
    /// Its gains and its pitch: the first answer holds, whatever the sliders do.
    Answer,
}
