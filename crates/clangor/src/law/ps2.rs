//! The PS2's reverb, and how Battlefront chooses one of its presets for a room.
//!
//! These follow published descriptions of the sound chip and the mod tools' manual, and have not been
//! compared with a console.
//!
//! ```
//! use clangor::law::ps2::{self, Preset, Reverb, Room};
//!
//! let mut cave = Room::default();
//! (cave.room_gain, cave.decay_time) = (1.0, 5.0);
//! assert_eq!(ps2::preset(&cave), Some(Preset::Hall));
//!
//! let mut frames = vec![[0; 2]; 4800];
//! frames[0] = [20_000, 20_000];
//! Reverb::new(Preset::Hall, 0x3fff).process(&mut frames);
//! // The dry sound is gone, and the first echo comes after 41 ms.
//! assert!(frames[..1920].iter().all(|frame| *frame == [0, 0]));
//! assert!(frames[1920..].iter().any(|frame| frame[0] < -1000));
//! ```

use std::fmt;

use clangor_dsp::{Spu, SpuPreset};

/// Seconds that each step of a delay parameter adds.
const SECONDS_PER_DELAY: f32 = 128.0 / 24_000.0;
/// The greatest delay, and the feedback that loses nothing.
const FULL: f32 = 127.0;

/// The reverb's presets, in the order of their mode numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Preset {
    /// Mode 1.
    Room,
    /// Mode 2, the small studio.
    StudioA,
    /// Mode 3, the medium studio.
    StudioB,
    /// Mode 4, the large studio.
    StudioC,
    /// Mode 5.
    Hall,
    /// Mode 6.
    Space,
    /// Mode 7. The console starts it with a delay of 127 and a feedback of 128.
    Echo {
        /// The echo comes after about `delay + 1` times 5.33 ms. It counts as at most 127.
        delay: u8,
        /// Each repeat is `feedback / 127` of the last. From 128 that wraps round to -0.99, and rises again.
        feedback: u8,
    },
    /// Mode 8. It differs from `Echo` only in starting with a feedback of 0.
    Delay {
        /// As for `Echo`.
        delay: u8,
        /// As for `Echo`.
        feedback: u8,
    },
    /// Mode 9.
    Pipe,
}

impl Preset {
    pub(crate) fn on_chip(self) -> SpuPreset {
        let mode = |number| SpuPreset::of_mode(number).unwrap_or(SpuPreset::ROOM);
        match self {
            Self::Room => mode(1),
            Self::StudioA => mode(2),
            Self::StudioB => mode(3),
            Self::StudioC => mode(4),
            Self::Hall => mode(5),
            Self::Space => mode(6),
            Self::Echo { delay, feedback } => mode(7).timed(delay, feedback),
            Self::Delay { delay, feedback } => mode(8).timed(delay, feedback),
            Self::Pipe => mode(9),
        }
    }
}

/// The properties of an `I3DL2ReverbPreset` that choose a [`Preset`]. The defaults are the language's.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Room {
    /// `RoomGain`.
    pub room_gain: f32,
    /// `DecayTime`, in seconds.
    pub decay_time: f32,
    /// `DecayHFRatio`.
    pub decay_hf_ratio: f32,
    /// `ERGain`.
    pub er_gain: f32,
    /// `ERDelay`, in seconds.
    pub er_delay: f32,
    /// `ReverbDelay`, in seconds.
    pub reverb_delay: f32,
    /// `Diffusion`, from 0 to 100.
    pub diffusion: f32,
}

impl Default for Room {
    fn default() -> Self {
        Self {
            room_gain: 0.0,
            decay_time: 1.0,
            decay_hf_ratio: 0.5,
            er_gain: 0.0,
            er_delay: 0.02,
            reverb_delay: 0.04,
            diffusion: 100.0,
        }
    }
}

/// The preset that Battlefront plays for a room, or `None` where it turns the reverb off.
///
/// The manual says that `ERDelay` and `ERGain` set an echo's delay and feedback, but not how. Here the delay
/// is the nearest in time, and the feedback is the gain, rounded down.
pub fn preset(room: &Room) -> Option<Preset> {
    let is_sparse = room.diffusion < 100.0 && room.er_gain < 1.0;
    let delay = ((room.er_delay / SECONDS_PER_DELAY).round() - 1.0).clamp(0.0, FULL) as u8;
    let feedback = (room.er_gain * FULL) as u8;
    (room.room_gain > 0.0).then_some(match room.decay_time {
        _ if is_sparse && room.reverb_delay < 0.05 => Preset::Delay { delay, feedback: 0 },
        _ if is_sparse => Preset::Echo { delay, feedback },
        time if time > 4.0 && room.decay_hf_ratio > 0.5 => Preset::Space,
        time if time > 4.0 => Preset::Hall,
        time if time > 3.0 && room.decay_hf_ratio > 1.0 => Preset::Hall,
        time if time > 3.0 => Preset::StudioC,
        time if time > 2.0 && room.er_gain > 1.0 => Preset::Pipe,
        time if time > 2.0 => Preset::StudioB,
        _ if room.decay_hf_ratio > 0.5 => Preset::Room,
        _ => Preset::StudioA,
    })
}

/// The reverb, on stereo frames at 48 kHz. Only [`Reverb::new`] allocates, and nothing panics.
pub struct Reverb {
    chip: Spu,
    volume: i16,
}

impl Reverb {
    /// An empty reverb. Its return volume is in 32,768ths, so `0x3fff` is a half.
    pub fn new(preset: Preset, volume: i16) -> Self {
        Self {
            chip: Spu::new(preset.on_chip()),
            volume,
        }
    }

    /// Changes the preset, and cuts off the tail.
    pub fn set_preset(&mut self, preset: Preset) {
        self.chip.tune(preset.on_chip());
    }

    /// Changes the return volume at once.
    pub fn set_volume(&mut self, volume: i16) {
        self.volume = volume;
    }

    /// Replaces dry frames, left then right, with wet ones. How a signal is split among calls changes nothing.
    pub fn process(&mut self, frames: &mut [[i16; 2]]) {
        for frame in frames {
            *frame = self.chip.frame(*frame, Some(self.volume));
        }
    }

    /// Whether it has nothing more to give until there is input. Unlike the console's, it always comes to
    /// that: a tail that has stopped falling is faded out.
    pub fn is_silent(&self) -> bool {
        self.chip.is_silent()
    }
}

impl fmt::Debug for Reverb {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter
            .debug_struct("Reverb")
            .field("volume", &self.volume)
            .finish_non_exhaustive()
    }
}
