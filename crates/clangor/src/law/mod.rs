//! Laws turn where a sound is into how each speaker plays it. A profile names one.
//!
//! The parts of each law are pure functions, which a port can call without an engine.
//!
//! | Module | `Law(...)` | In brief |
//! |---|---|---|
//! | [`modern`] | `"modern"` | SoundFL roll-off, constant-power pan and physical doppler |
//! | [`battlefront`] | `"battlefront"` | Star Wars Battlefront: a steeper roll-off, linear pan and its own doppler |
//! | [`asheron`] | `"asheron"` | Asheron's Call: whole decibels, fixed when the sound starts |
//! | [`battletech`] | `"battletech"` | The BattleTech pod: squared volume, a cutoff that follows distance, and four speakers |

pub mod asheron;
pub mod battlefront;
pub mod battletech;
mod constants;
pub mod modern;

use clangor_script::{Diagnostic, Falloff, Profile, Sound, Symbol, hash, nearest};

use self::constants::Constant;

use crate::geometry::{Facing, Motion};
use crate::layout::{Gains, Layout};

/// A law's name in the language, its constants and the way to make it.
type Entry = (
    &'static str,
    &'static [Constant],
    fn(&Profile) -> Box<dyn Law>,
);

/// The first stands in for an unknown one.
const LAWS: [Entry; 4] = [
    ("modern", &[], |profile| {
        Box::new(modern::Modern::new(profile))
    }),
    ("battlefront", &[], |profile| {
        Box::new(battlefront::Battlefront::new(profile))
    }),
    ("asheron", &[], |_| Box::new(asheron::Asheron)),
    ("battletech", battletech::CONSTANTS, |profile| {
        Box::new(battletech::Battletech::new(profile))
    }),
];

fn find(name: &Symbol) -> Option<Entry> {
    LAWS.into_iter()
        .find(|(known, ..)| hash(known) == name.hash())
}

/// A profile's law.
pub(crate) fn of(profile: &Profile) -> Box<dyn Law> {
    find(&profile.law).unwrap_or(LAWS[0]).2(profile)
}

/// Adds an error for each law, and each constant, that a profile names and the engine does not have.
pub(crate) fn check(profiles: &[Profile], diagnostics: &mut Vec<Diagnostic>) {
    let known = LAWS.map(|(name, ..)| name);
    let mut unknown: Vec<&Symbol> = Vec::new();
    for profile in profiles {
        let law = &profile.law;
        if let Some((_, constants, _)) = find(law) {
            constants::check(profile, constants, diagnostics);
        } else if !unknown.contains(&law) {
            unknown.push(law);
            diagnostics.push(
                Diagnostic::error(law.span(), format!("no law named `{law}`"))
                    .with_suggestion(nearest(law.text(), known))
                    .with_help(format!("the laws are `{}`", known.join("`, `"))),
            );
        }
    }
    Diagnostic::sort(diagnostics);
}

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
    /// The sound's and the play's, but not the buses'.
    pub pitch: f32,
    /// Whether it follows an emitter, and is not at a fixed place.
    pub is_on_emitter: bool,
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
    /// The `ReverbGain` of a sound that has less.
    pub least_reverb_gain: f32,
    /// Multiplies the sound's brightness, and gives it a filter even if it has none.
    pub brightness: Option<f32>,
    /// The seconds by which the left ear is later than the right, if the law delays them at all.
    pub lag: Option<f32>,
    /// Whether a sound that would soon be over is not worth starting.
    pub is_faint: bool,
}

impl Heard {
    /// What a law starts from.
    pub const SILENT: Self = Self {
        speakers: [0.0; _],
        is_point: false,
        pitch: 1.0,
        audibility: 0.0,
        send: 0.0,
        least_reverb_gain: 0.0,
        brightness: None,
        lag: None,
        is_faint: false,
    };
}

/// What an instance keeps of an answer that is fixed at the start. There may be 100,000 of these.
#[derive(Clone, Copy)]
pub(crate) struct Fixed {
    speakers: Gains,
    is_point: bool,
    pitch: f32,
    audibility: f32,
    send: f32,
}

impl From<&Heard> for Fixed {
    fn from(
        &Heard {
            speakers,
            is_point,
            pitch,
            audibility,
            send,
            ..
        }: &Heard,
    ) -> Self {
        Self {
            speakers,
            is_point,
            pitch,
            audibility,
            send,
        }
    }
}

impl From<Fixed> for Heard {
    fn from(
        Fixed {
            speakers,
            is_point,
            pitch,
            audibility,
            send,
        }: Fixed,
    ) -> Self {
        Self {
            speakers,
            is_point,
            pitch,
            audibility,
            send,
            ..Self::SILENT
        }
    }
}
