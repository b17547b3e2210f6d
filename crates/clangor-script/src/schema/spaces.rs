//! The tables for reverb presets and spaces.

use super::Type::Number;
use super::sounds::{NO_REVERB, NO_SPACES};
use super::{Kind, NAME, Parameter, Property as P, Type};

const PERCENT: Type = Number(0.0, 100.0);
const UP_TO_TEN: Type = Number(0.0, 10.0);
const UP_TO_TEN_DECIBELS: Type = Number(0.0, 3.16);

#[rustfmt::skip]
pub(super) static REVERB: Kind = Kind {
    word: "reverb",
    keywords: &["I3DL2ReverbPreset"],
    meaning: "The sound of a room, in the terms of the I3DL2 standard.",
    parts: &[&[
        NAME,
        P::number("RoomGain", Type::FRACTION, 0.0, "Level of the whole effect"),
        P::number("RoomHFGain", Type::FRACTION, 0.0, "Level of its high frequencies"),
        P::number("RoomRollOff", UP_TO_TEN, 0.0, "Roll-off factor of the effect"),
        P::number("DecayTime", Number(0.01, 20.0), 1.0, "Seconds for the tail to die away"),
        P::number("DecayHFRatio", Number(0.01, 2.0), 0.5, "Decay time of high frequencies, as a share of that"),
        P::number("ERGain", Type::FRACTION, 0.0, "Level of the early reflections"),
        P::number("ERDelay", Number(0.0, 0.3), 0.02, "Seconds before the early reflections"),
        P::number("ReverbGain", UP_TO_TEN, 0.0, "Level of the tail"),
        P::number("ReverbDelay", Number(0.0, 0.1), 0.04, "Seconds from the reflections to the tail"),
        P::number("Diffusion", PERCENT, 100.0, "How widely the echoes spread"),
        P::number("Density", PERCENT, 100.0, "How closely they are packed"),
        P::number("HFReference", Number(20.0, 20_000.0), 5000.0, "Where high frequencies begin, in hertz"),
    ]],
    unplayed: Some(NO_REVERB),
};

const CONNECTION: &[Parameter] = &[
    Parameter::name("name"),
    Parameter::new("factor", Type::FRACTION),
];

#[rustfmt::skip]
pub(super) static SPACE: Kind = Kind {
    word: "space",
    keywords: &["Space"],
    meaning: "A part of the world with its own acoustics.",
    parts: &[&[
        NAME,
        P::name("I3DL2ReverbPreset", "Its reverb"),
        P::number("DirectGain", UP_TO_TEN_DECIBELS, 1.0, "Level of the direct sound"),
        P::number("DirectHFGain", Type::FRACTION, 1.0, "Level of the direct sound's high frequencies"),
        P::number("RoomGain", UP_TO_TEN_DECIBELS, 0.0, "Level of the reverb"),
        P::number("RoomHFGain", Type::FRACTION, 0.0, "Level of the reverb's high frequencies"),
        P::number("RoomRollOffFactor", UP_TO_TEN, 1.0, "Roll-off factor of the reverb"),
        P::number("ObstructionHFGain", Type::FRACTION, 1.0, "Level of high frequencies round an obstacle"),
        P::number("ObstructionLFRatio", Type::FRACTION, 1.0, "The share of that loss which low frequencies suffer"),
        P::number("OcclusionHFGain", Type::FRACTION, 1.0, "Level of high frequencies through a wall"),
        P::number("OcclusionLFRatio", Type::FRACTION, 1.0, "The share of that loss which low frequencies suffer"),
        P::of("Priority", Type::SIGNED, "Where spaces overlap, the highest applies"),
        P::call("ConnectedList", &[], "The spaces that sound leaks in from").holding(&[
            P::call("Space", CONNECTION, "A space, and how shut off it is; 0 is wide open").repeated(),
        ]),
    ]],
    unplayed: Some(NO_SPACES),
};
