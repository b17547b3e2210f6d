//! The tables for Battlefront's game-level objects: music, trigger regions and foley.

use super::Fallback::Described;
use super::Type::Reference;
use super::{Kind, NAME, Origin, Property as P, Type};

#[rustfmt::skip]
pub(crate) static MUSIC: Kind = Kind {
    word: "music",
    origin: Origin::Game,
    keywords: &["Music"],
    meaning: "A piece of music that a game can ask for.",
    parts: &[&[
        NAME,
        P::of("SoundStream", Reference("stream"), "The stream that plays it"),
        P::of("Midi", Reference("midi"), "The `Midi` that plays it, in place of a stream").added(),
        P::number("Priority", Type::SIGNED, 0.0, "Of the pieces asked for, the highest plays"),
        P::number("FadeInTime", Type::SECONDS, 1.0, "Seconds to fade in"),
        P::number("FadeOutTime", Type::SECONDS, 1.0, "Seconds to fade out"),
        P::number("MinPlaybackTime", Type::SECONDS, 0.0, "Seconds before it can be stopped or displaced"),
        P::of("MaxPlaybackTime", Type::SECONDS, "Seconds after which it stops; this lowers a larger `MinPlaybackTime`").otherwise(Described("no limit")),
        P::number("MinInactiveTime", Type::SECONDS, 0.0, "Seconds of rest before it plays again"),
    ]],
};

/// The sound for each side of a battle.
pub(crate) const SIDES: &[P] = &[
    P::name("Alliance", "The sound for the Alliance"),
    P::name("Empire", "The sound for the Empire"),
    P::name("Republic", "The sound for the Republic"),
    P::name("CIS", "The sound for the CIS"),
];

#[rustfmt::skip]
pub(crate) static GROUP: Kind = Kind {
    word: "group",
    origin: Origin::Game,
    keywords: &["Group"],
    meaning: "What a trigger region plays for each side, at one stage of a battle.",
    parts: &[
        &[NAME, P::number("Reinforcements", Type::FRACTION, 0.0, "It applies while at least this share is left")],
        SIDES,
    ],
};

#[rustfmt::skip]
pub(crate) static REGION: Kind = Kind {
    word: "region",
    origin: Origin::Game,
    keywords: &["Region"],
    meaning: "A part of the world that triggers sounds while the player is in it.",
    parts: &[&[NAME, P::of("Group", Reference("group"), "One of its groups").repeated()]],
};

/// The sound for each thing that a soldier does.
pub(crate) const EVENTS: &[P] = &[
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
];

pub(crate) static FOLEY: Kind = Kind {
    word: "foley",
    origin: Origin::Game,
    keywords: &["FoleyFXSoldier"],
    meaning: "The sounds of one class of soldier moving on one surface.",
    parts: &[&[NAME, P::name("Class", "The class of soldier")], EVENTS],
};

#[rustfmt::skip]
pub(crate) static FOLEY_GROUP: Kind = Kind {
    word: "foley_group",
    origin: Origin::Game,
    keywords: &["FoleyFXGroup"],
    meaning: "The foley of one surface.",
    parts: &[&[NAME, P::of("FoleyFX", Reference("foley"), "One of its members").repeated()]],
};

pub(super) const SIDE_NAMES: [&str; SIDES.len()] = names(SIDES);
pub(super) const EVENT_NAMES: [&str; EVENTS.len()] = names(EVENTS);

const fn names<const N: usize>(properties: &[P]) -> [&'static str; N] {
    let mut names = [""; N];
    let mut index = 0;
    while index < N {
        names[index] = properties[index].name;
        index += 1;
    }
    names
}
