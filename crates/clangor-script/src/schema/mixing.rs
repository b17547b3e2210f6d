//! The tables for what acts on many sounds at once: buses, groups and snapshots.

use super::Fallback::Described;
use super::GameLimit::AtMost;
use super::Type::{Choice, Number, Reference};
use super::sounds::{GAIN, GRAPH_NAME, HIGH_PASS, INPUT, LOW_PASS, MAX_INSTANCES, PITCH, STEAL};
use super::{Kind, NAME, Origin, Parameter, Property as P, Type};

const MAPPING: &[Parameter] = &[
    INPUT,
    GRAPH_NAME,
    Parameter::new("output", Choice(&["Gain", "Pitch", "LowPass", "HighPass"])),
];

const COMPRESSOR: &[Parameter] = &[
    Parameter::new("threshold", Number(0.0001, 10.0)),
    Parameter::new("ratio", Number(1.0, 100.0)),
    Parameter::new("attack", Number(0.0, 10.0)).or(0.005),
    Parameter::new("release", Number(0.0, 10.0)).or(0.1),
];

#[rustfmt::skip]
pub(crate) static BUS: Kind = Kind {
    word: "bus",
    origin: Origin::Library,
    keywords: &["Bus"],
    meaning: "One set of controls for many sounds. Buses form a tree under `Root`, which always exists; define it to give it properties.",
    parts: &[&[
        NAME,
        P::number("Gain", GAIN, 1.0, "Level of everything under it").game_limit(AtMost(1.0)),
        P::of("Parent", Reference("bus"), "The bus that it feeds").otherwise(Described("`Root`")),
        P::number("Pitch", PITCH, 1.0, "Playback rate of everything under it"),
        LOW_PASS,
        HIGH_PASS,
        P::call("Compressor", COMPRESSOR, "Divides by `ratio` the decibels above the amplitude `threshold`; `attack` and `release` are seconds"),
        P::of("AttenuateBus", Reference("bus"), "A bus to turn down while this one sounds"),
        P::number("Attenuation", Type::FRACTION, 0.0, "How far to turn it down; 1 is silence"),
        P::number("AttenuationLeadIn", Type::SECONDS, 1.0, "Seconds to turn it down"),
        P::number("AttenuationLeadOut", Type::SECONDS, 1.0, "Seconds to bring it back"),
        P::switch("Mute", "Silences this bus by being there, whatever its value"),
        P::switch("Solo", "Silences the other buses by being there, whatever its value"),
        MAX_INSTANCES,
        STEAL,
        P::call("ParameterGraph", MAPPING, "Drives a property by a graph of a global value").repeated().added(),
    ]],
};

#[rustfmt::skip]
pub(crate) static SOUND_GROUP: Kind = Kind {
    word: "sound_group",
    origin: Origin::Clangor,
    keywords: &["SoundGroup"],
    meaning: "Settings for the sounds that name it as their `Group`. A group needs no definition to exist.",
    parts: &[&[
        NAME,
        P::number("Gain", GAIN, 1.0, "Scales the level of its sounds"),
        P::number("Pitch", PITCH, 1.0, "Scales the playback rate of its sounds"),
        MAX_INSTANCES,
        STEAL,
    ]],
};

#[rustfmt::skip]
pub(crate) static SNAPSHOT: Kind = Kind {
    word: "snapshot",
    origin: Origin::Clangor,
    keywords: &["Snapshot"],
    meaning: "Changes to several buses, which a game blends in and out as one.",
    parts: &[&[
        NAME,
        P::number("FadeInTime", Type::SECONDS, 0.25, "Seconds to blend in"),
        P::number("FadeOutTime", Type::SECONDS, 0.25, "Seconds to blend out"),
        P::call("Bus", &[], "The changes to one bus").repeated().holding(&[
            P::of("Name", Reference("bus"), "The bus"),
            P::number("Gain", GAIN, 1.0, "Scales its level"),
            P::number("Pitch", PITCH, 1.0, "Scales its playback rate"),
            LOW_PASS,
            HIGH_PASS,
        ]),
    ]],
};
