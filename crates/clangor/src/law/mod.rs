//! Laws turn where a sound is into how each speaker plays it. A profile names one.
//!
//! The parts of each law are pure functions, which a port can call without an engine.
//!
//! | Module | `Law(...)` | In brief |
//! |---|---|---|
//! | [`modern`] | `"modern"` | SoundFL roll-off, constant-power pan and physical doppler |
//! | [`battlefront`] | `"battlefront"` | Star Wars Battlefront: a steeper roll-off, linear pan and its own doppler |
//! | [`asheron`] | `"asheron"` | Asheron's Call: whole decibels, fixed when the sound starts |

pub mod asheron;
pub mod battlefront;
pub mod modern;

use clangor_script::{Falloff, Profile, Sound};

use crate::geometry::{Facing, Motion};
use crate::layout::{Gains, Layout};

pub(crate) type Constructor = fn(&Profile) -> Box<dyn Law>;

/// Each law's name in the language. The first stands in for an unknown one.
pub(crate) const LAWS: [(&str, Constructor); 3] = [
    ("modern", |profile| Box::new(modern::Modern::new(profile))),
    ("battlefront", |profile| {
        Box::new(battlefront::Battlefront::new(profile))
    }),
    ("asheron", |_| Box::new(asheron::Asheron)),
];

pub(crate) trait Law: Send + Sync {
    /// How the sound is heard, or `None` if it is out of range.
    fn hear(&self, emission: &Emission, listener: &Listener) -> Option<Heard>;

    /// Whether the first answer holds for as long as the sound plays.
    fn is_fixed_at_start(&self) -> bool {
        false
    }
}

/// One instance at one moment. The gains are kept apart, because laws round and cap between them.
pub(crate) struct Emission<'a> {
    pub sound: &'a Sound,
    /// The sound's own, as graphs and groups have scaled it.
    pub falloff: &'a Falloff,
    /// `None` for a 2D sound.
    pub motion: Option<&'a Motion>,
    /// The sound's gain, with this instance's deviation or graphs.
    pub authored_gain: f32,
    pub play_gain: f32,
    pub bus_gain: f32,
    pub pan: f32,
}

#[derive(Clone, Copy)]
pub(crate) struct Listener {
    pub motion: Motion,
    pub facing: Facing,
    pub layout: Layout,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Heard {
    pub speakers: Gains,
    /// Whether the sample's channels are folded to one point. Otherwise each keeps its place.
    pub is_point: bool,
    /// Multiplies the instance's pitch.
    pub pitch: f32,
    /// The level before panning, by which instances are ranked.
    pub audibility: f32,
    /// The level that reaches the room, before `ReverbGain` and the buses.
    pub send: f32,
}
