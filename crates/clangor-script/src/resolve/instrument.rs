//! Sounds that are played from SoundFonts: patches and MIDI.

use std::sync::Arc;

use super::ReverbPreset;
use crate::Symbol;

/// A preset of a SoundFont, and how a sound strikes it.
#[derive(Clone, Debug)]
pub struct Patch {
    /// The stem of the SoundFont's file.
    pub font: Symbol,
    /// The preset's bank; 128 holds the drums.
    pub bank: u16,
    /// The preset's number, from 0.
    pub program: u16,
    /// From 0 to 127.
    pub note: u8,
    /// From 0 to 1.
    pub velocity: f32,
    /// Seconds, in place of each zone's own attack.
    pub attack_time: Option<f32>,
    /// Seconds after which the note is released by itself.
    pub note_length: Option<f32>,
}

/// A synthesizer, and the song that it plays, if any.
#[derive(Clone, Debug)]
pub struct Midi {
    /// The stem of a MIDI file.
    pub song: Option<Symbol>,
    /// The stem of each SoundFont, and what is added to the banks of its presets, other than the drums'.
    /// A later one's preset replaces an earlier one's.
    pub fonts: Arc<[(Symbol, u16)]>,
    /// Its own reverb.
    pub reverb: Option<ReverbPreset>,
    /// Scales what its notes send to that reverb.
    pub reverb_gain: f32,
    /// Scales what they send to the chorus.
    pub chorus_gain: f32,
    /// Whether its `Synthesizer` is `"ps2"`.
    pub is_console: bool,
    /// In place of the profile's.
    pub port_voices: Option<u32>,
}

/// Where a 2D sound is among four speakers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Speaker {
    /// `"front"`
    Front,
    /// `"rear"`
    Rear,
    /// `"front_left"`
    FrontLeft,
    /// `"front_right"`
    FrontRight,
    /// `"rear_left"`
    RearLeft,
    /// `"rear_right"`
    RearRight,
}

impl Speaker {
    /// Its pan, from -1 to 1, and whether it is behind.
    pub fn place(self) -> (f32, bool) {
        match self {
            Self::Front => (0.0, false),
            Self::Rear => (0.0, true),
            Self::FrontLeft => (-1.0, false),
            Self::FrontRight => (1.0, false),
            Self::RearLeft => (-1.0, true),
            Self::RearRight => (1.0, true),
        }
    }
}

/// From a brightness to a cutoff, by way of the AWE32's 128 steps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CutoffCurve {
    /// `"exponential"`: 59 cents a step from 102 Hz, and open at the top.
    Exponential,
    /// `"linear"`: equal steps from 100 to 8,000 Hz.
    Linear,
}
