//! The tables for reverb presets and spaces.

use super::Fallback::Described;
use super::Type::{Choice, Number, Reference};
use super::{Kind, NAME, Origin, Parameter, Property as P, Type};

const PERCENT: Type = Number(0.0, 100.0);
/// In the order of their mode numbers, from 1.
pub(crate) const SPU_PRESETS: &[&str] = &[
    "room", "studio_a", "studio_b", "studio_c", "hall", "space", "echo", "delay", "pipe",
];
const UP_TO_TEN: Type = Number(0.0, 10.0);
const UP_TO_TEN_DECIBELS: Type = Number(0.0, 3.16);

#[rustfmt::skip]
pub(crate) static REVERB: Kind = Kind {
    word: "reverb",
    origin: Origin::Library,
    keywords: &["I3DL2ReverbPreset"],
    meaning: "The sound of a room, in the terms of the I3DL2 standard.",
    parts: &[&[
        NAME,
        P::number("RoomGain", Type::FRACTION, 0.0, "Level of the whole effect"),
        P::number("RoomHFGain", Type::FRACTION, 0.0, "Level of its high frequencies"),
        P::number("RoomRollOff", UP_TO_TEN, 0.0, "Dulls the effect: added to the space's `RoomRollOffFactor`, it lowers a low-pass"),
        P::number("DecayTime", Number(0.01, 20.0), 1.0, "Seconds for the tail to die away"),
        P::number("DecayHFRatio", Number(0.01, 2.0), 0.5, "Decay time of high frequencies, as a share of that"),
        P::number("ERGain", Type::FRACTION, 0.0, "Level of the early reflections"),
        P::number("ERDelay", Number(0.0, 0.3), 0.02, "Seconds before the early reflections"),
        P::number("ReverbGain", UP_TO_TEN, 0.0, "Level of the tail"),
        P::number("ReverbDelay", Number(0.0, 0.1), 0.04, "Seconds from the reflections to the tail"),
        P::number("Diffusion", PERCENT, 100.0, "How widely the echoes spread"),
        P::number("Density", PERCENT, 100.0, "How closely they are packed"),
        P::number("HFReference", Number(20.0, 20_000.0), 5000.0, "Where high frequencies begin, in hertz"),
        P::of("SpuPreset", Choice(SPU_PRESETS), "Plays this preset of the PS2's reverb at `RoomGain`, under any profile").added(),
    ]],
};

const fn coordinate(name: &'static str) -> Parameter {
    Parameter::new(name, Type::SIGNED)
}

const BOX: &[Parameter] = &[
    coordinate("x1"),
    coordinate("y1"),
    coordinate("z1"),
    coordinate("x2"),
    coordinate("y2"),
    coordinate("z2"),
];

const SPHERE: &[Parameter] = &[
    coordinate("x"),
    coordinate("y"),
    coordinate("z"),
    Parameter::new("radius", Type::SIZE),
];

const CONNECTION: &[Parameter] = &[
    Parameter::new("name", Reference("space")),
    Parameter::new("factor", Type::FRACTION),
];

#[rustfmt::skip]
pub(crate) static SPACE: Kind = Kind {
    word: "space",
    origin: Origin::Library,
    keywords: &["Space"],
    meaning: "A part of the world with its own acoustics. `Default`, which always exists, is everywhere outside the others; define it to give it properties.",
    parts: &[&[
        NAME,
        P::of("I3DL2ReverbPreset", Reference("reverb"), "Its reverb"),
        P::number("DirectGain", UP_TO_TEN_DECIBELS, 1.0, "Level of the direct sound"),
        P::number("DirectHFGain", Type::FRACTION, 1.0, "Level of the direct sound's high frequencies"),
        P::number("RoomGain", UP_TO_TEN_DECIBELS, 0.0, "Level of the reverb"),
        P::number("RoomHFGain", Type::FRACTION, 0.0, "Level of the reverb's high frequencies"),
        P::number("RoomRollOffFactor", UP_TO_TEN, 1.0, "Dulls the reverb: added to the preset's `RoomRollOff`, it lowers a low-pass"),
        P::number("ObstructionHFGain", Type::FRACTION, 1.0, "Level of high frequencies round an obstacle"),
        P::number("ObstructionLFRatio", Type::FRACTION, 1.0, "The share of that loss which low frequencies suffer"),
        P::number("OcclusionHFGain", Type::FRACTION, 1.0, "Level of high frequencies through a wall"),
        P::number("OcclusionLFRatio", Type::FRACTION, 1.0, "The share of that loss which low frequencies suffer"),
        P::of("Priority", Type::SIGNED, "Where spaces overlap, the highest applies").otherwise(Described("0, or -1 for `Default`")),
        P::call("Box", BOX, "A part of its extent, by any two opposite corners").repeated(),
        P::call("Sphere", SPHERE, "A part of its extent, by centre and radius").repeated(),
        P::call("ConnectedList", &[], "The spaces that sound leaks in from").holding(&[
            P::call("Space", CONNECTION, "A space, and how shut off it is; 0 is wide open").repeated(),
        ]),
    ]],
};
