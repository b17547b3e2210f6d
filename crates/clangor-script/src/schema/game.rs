//! The tables for Battlefront's game-level objects: music, trigger regions and foley.

use super::Fallback::Described;
use super::{Kind, NAME, Property as P, Type};

const NO_REGIONS: &str = "this version has no trigger regions";
const NO_FOLEY: &str = "this version has no foley";

#[rustfmt::skip]
pub(super) static MUSIC: Kind = Kind {
    word: "music",
    keywords: &["Music"],
    meaning: "A piece of music that a game can ask for.",
    parts: &[&[
        NAME,
        P::name("SoundStream", "The stream that plays it"),
        P::number("Priority", Type::SIGNED, 0.0, "Of the pieces asked for, the highest plays"),
        P::number("FadeInTime", Type::SECONDS, 1.0, "Seconds to fade in"),
        P::number("FadeOutTime", Type::SECONDS, 1.0, "Seconds to fade out"),
        P::number("MinPlaybackTime", Type::SECONDS, 0.0, "Seconds before it can be stopped"),
        P::of("MaxPlaybackTime", Type::SECONDS, "Seconds after which it stops").otherwise(Described("no limit")),
        P::number("MinInactiveTime", Type::SECONDS, 0.0, "Seconds of rest before it plays again"),
    ]],
    unplayed: Some("this version has no music rules"),
};

#[rustfmt::skip]
pub(super) static GROUP: Kind = Kind {
    word: "group",
    keywords: &["Group"],
    meaning: "What a trigger region plays for each side, at one stage of a battle.",
    parts: &[&[
        NAME,
        P::of("Reinforcements", Type::FRACTION, "It applies while at least this share is left"),
        P::name("Alliance", "The sound for the Alliance"),
        P::name("Empire", "The sound for the Empire"),
        P::name("Republic", "The sound for the Republic"),
        P::name("CIS", "The sound for the CIS"),
    ]],
    unplayed: Some(NO_REGIONS),
};

pub(super) static REGION: Kind = Kind {
    word: "region",
    keywords: &["Region"],
    meaning: "A part of the world that triggers sounds while the player is in it.",
    parts: &[&[NAME, P::name("Group", "One of its groups").repeated()]],
    unplayed: Some(NO_REGIONS),
};

pub(super) static FOLEY: Kind = Kind {
    word: "foley",
    keywords: &["FoleyFXSoldier"],
    meaning: "The sounds of one class of soldier moving on one surface.",
    parts: &[&[
        NAME,
        P::name("Class", "The class of soldier"),
        P::name("FootstepLeftWalk", "The left foot, walking"),
        P::name("FootstepRightWalk", "The right foot, walking"),
        P::name("FootstepLeftRun", "The left foot, running"),
        P::name("FootstepRightRun", "The right foot, running"),
        P::name("FootstepLeftStop", "The left foot, stopping"),
        P::name("FootstepRightStop", "The right foot, stopping"),
        P::name("Jump", "Jumping"),
        P::name("Land", "Landing"),
        P::name("Roll", "Rolling"),
        P::name("Squat", "Crouching"),
        P::name("Prone", "Lying down"),
        P::name("Stand", "Standing up"),
        P::name("Bodyfall", "Falling dead"),
    ]],
    unplayed: Some(NO_FOLEY),
};

pub(super) static FOLEY_GROUP: Kind = Kind {
    word: "foley_group",
    keywords: &["FoleyFXGroup"],
    meaning: "The foley of one surface.",
    parts: &[&[NAME, P::name("FoleyFX", "One of its members").repeated()]],
    unplayed: Some(NO_FOLEY),
};
