//! The tables for sounds, streams, playlists, buses, layers and graphs.

use super::Fallback::{Described, SameAs};
use super::Type::{Choice, Flag, Number, Reference, Whole};
use super::{
    HIGHEST_PITCH, HUGE, Kind, LOUDEST, LOWEST_PITCH, NAME, Parameter, Property as P, Type,
};

const NO_DUCKING: &str = "this version has no ducking";
const NO_GRAPHS: &str = "this version has no parameter graphs";
pub(super) const NO_REVERB: &str = "this version has no reverb";
pub(super) const NO_SPACES: &str = "this version has no spaces";

pub(super) const GAIN: Type = Number(0.0, LOUDEST);
pub(super) const PITCH: Type = Number(LOWEST_PITCH, HIGHEST_PITCH);
pub(super) const PAN: Type = Number(-1.0, 1.0);
const ROLL: Type = Number(-0.999_999, HUGE);

/// What sounds, streams and playlists have in common.
#[rustfmt::skip]
const SOURCE: &[P] = &[
    P::name("Group", "A tag by which several sounds are controlled at once"),
    P::of("Bus", Reference("bus"), "The bus that it plays through").otherwise(Described("`Root`")),
    P::number("Gain", GAIN, 1.0, "Level, as a factor of amplitude"),
    P::number("GainDev", GAIN, 0.0, "Each play adds up to this much to `Gain`, or takes it away"),
    P::number("Pitch", PITCH, 1.0, "Playback rate; 2 is an octave up"),
    P::number("PitchDev", Number(0.0, HIGHEST_PITCH), 0.0, "Each play adds up to this much to `Pitch`, or takes it away"),
    P::number("Pan", PAN, 0.0, "Balance of a 2D sound, from left to right"),
    P::number("Looping", Flag, 0.0, "Repeats until it is stopped"),
    P::of("Mode3D", Flag, "Has a place in the world").otherwise(Described("1 if played on an emitter or at a place")),
    P::number("ModeDoppler", Flag, 1.0, "Movement changes its pitch"),
    P::number("MinDistance", Type::SIZE, 1.0, "Full level out to this distance"),
    P::number("MaxDistance", Type::SIZE, 100.0, "The level falls to nothing at this distance"),
    P::of("MuteDistance", Type::SIZE, "Silent from this distance on").otherwise(SameAs("MaxDistance")),
    P::number("RollOff", ROLL, 0.0, "Shape of the fall: 0 is a straight line, and more drops sooner"),
    P::number("RollInDistance", Type::SIZE, 0.0, "The level rises from nothing up to this distance"),
    P::number("RollIn", ROLL, 0.0, "Shape of that rise: 0 is a straight line, and more rises later"),
    P::number("Priority", Type::FRACTION, 1.0, "Its claim to a voice when there are too few"),
    P::number("Bias", Type::FRACTION, 0.5, "What ranks it: 0 is loudness alone, 1 is `Priority` alone"),
    P::number("PlayProbability", Type::FRACTION, 1.0, "The chance that a trigger plays"),
    P::number("PlayInterval", Type::SECONDS, 0.0, "Seconds before it can be triggered again"),
    P::number("PlayIntervalDev", Type::SECONDS, 0.0, "Each wait is up to this much longer or shorter"),
    P::number("ReverbGain", Type::FRACTION, 0.0, "Level sent to the reverb").unplayed(NO_REVERB),
    P::number("SpaceDistance", Type::SIZE, 0.0, "How far outside a space it still counts as inside").unplayed(NO_SPACES),
];

/// What sounds and streams have, since each play of theirs is of one file.
#[rustfmt::skip]
const ONE_FILE: &[P] = &[
    P::number("RandomPlayPos", Flag, 0.0, "Starts at a random point of the sample"),
    P::number("CyclePlayback", Whole(0.0, 3.0), 0.0, "0 picks by weight; 1 goes in order from a random start; 2 in order from the first; 3 by weight, never twice running"),
    P::of("LoopStart", Whole(0.0, HUGE), "The first frame of the part that repeats").otherwise(Described("the file's own, or 0")),
    P::of("LoopEnd", Whole(0.0, HUGE), "The frame after the last of that part").otherwise(Described("the file's own, or its end")),
];

const CHOICE: &[Parameter] = &[
    Parameter::name("name"),
    Parameter::new("weight", Type::SIZE).or(1.0),
    Parameter::new("interval", Type::SECONDS).or(0.0),
    Parameter::new("intervalDev", Type::SECONDS).or(0.0),
];

#[rustfmt::skip]
pub(crate) static SOUND: Kind = Kind {
    word: "sound",
    keywords: &["Sound", "SoundProperties"],
    meaning: "Something that a game can play: a choice of samples, and how they are heard.",
    parts: &[
        &[NAME, P::of("Inherit", Reference("sound"), "The sound that gives its defaults")],
        SOURCE,
        ONE_FILE,
        &[P::call("SampleList", &[], "The samples, of which each play picks one").holding(&[
            P::call("Sample", CHOICE, "A sample, its share of the picks, and the seconds for which it then rests").repeated(),
        ])],
    ],
    unplayed: None,
};

#[rustfmt::skip]
pub(crate) static STREAM: Kind = Kind {
    word: "stream",
    keywords: &["SoundStream", "SoundStreamProperties"],
    meaning: "A sound whose audio is read as it plays.",
    parts: &[
        &[NAME, P::of("Inherit", Reference("stream"), "The stream that gives its defaults")],
        SOURCE,
        ONE_FILE,
        &[
            P::name("Stream", "The stream list, archive or subfolder in which its segments are looked for first"),
            P::call("SegmentList", &[], "The segments, of which each play picks one").holding(&[
                P::call("Segment", CHOICE, "A segment, its share of the picks, and the seconds for which it then rests").repeated(),
            ]),
        ],
    ],
    unplayed: None,
};

const TRACK: &[Parameter] = &[
    Parameter::name("name"),
    Parameter::new("gain", GAIN).or(1.0),
    Parameter::new("on", Flag).or(1.0),
];

#[rustfmt::skip]
pub(crate) static PLAYLIST: Kind = Kind {
    word: "playlist",
    keywords: &["Playlist"],
    meaning: "Streamed tracks, one after another. `Looping` repeats the whole list.",
    parts: &[
        &[NAME, P::of("Inherit", Reference("playlist"), "The playlist that gives its defaults")],
        SOURCE,
        &[
            P::name("Stream", "The stream list, archive or subfolder in which its tracks are looked for first"),
            P::switch("Shuffle", "Plays the tracks in a random order"),
            P::number("CrossFade", Type::SECONDS, 0.0, "Seconds for which one track fades into the next; 0 joins them with no gap"),
            P::call("TrackList", &[], "The tracks").holding(&[
                P::call("Track", TRACK, "A track, its level, and whether it starts switched on").repeated(),
            ]),
        ],
    ],
    unplayed: None,
};

#[rustfmt::skip]
pub(crate) static BUS: Kind = Kind {
    word: "bus",
    keywords: &["Bus"],
    meaning: "One gain for many sounds. Buses form a tree under `Root`, which always exists; define it to set its gain.",
    parts: &[&[
        NAME,
        P::number("Gain", GAIN, 1.0, "Level of everything under it"),
        P::of("Parent", Reference("bus"), "The bus that it feeds").otherwise(Described("`Root`")),
        P::of("AttenuateBus", Reference("bus"), "A bus to turn down while this one sounds").unplayed(NO_DUCKING),
        P::number("Attenuation", Type::FRACTION, 0.0, "How far to turn it down; 1 is silence").unplayed(NO_DUCKING),
        P::number("AttenuationLeadIn", Type::SECONDS, 0.0, "Seconds to turn it down").unplayed(NO_DUCKING),
        P::number("AttenuationLeadOut", Type::SECONDS, 0.0, "Seconds to bring it back").unplayed(NO_DUCKING),
        P::switch("Mute", "Silences this bus").unplayed("this version cannot mute a bus"),
        P::switch("Solo", "Silences the other buses").unplayed("this version cannot solo a bus"),
    ]],
    unplayed: None,
};

const LAYER: &[Parameter] = &[
    Parameter::name("name"),
    Parameter::name("sound"),
    Parameter::new("delay", Type::SECONDS).or(0.0),
    Parameter::new("delayDev", Type::SECONDS).or(0.0),
    Parameter::new("time", Type::SECONDS).optional(),
    Parameter::new("timeDev", Type::SECONDS).optional(),
];

#[rustfmt::skip]
pub(super) static LAYERED: Kind = Kind {
    word: "layered",
    keywords: &["SoundLayered"],
    meaning: "Several sounds that start from one trigger.",
    parts: &[&[
        NAME,
        P::call("Layer", LAYER, "A sound, the seconds before it starts, and the seconds for which it plays").repeated(),
    ]],
    unplayed: Some("this version has no layered sounds"),
};

const POINT: &[Parameter] = &[
    Parameter::new("input", Type::SIGNED),
    Parameter::new("output", Type::SIGNED),
];

#[rustfmt::skip]
pub(super) static GRAPH: Kind = Kind {
    word: "graph",
    keywords: &["ParameterGraph"],
    meaning: "A curve of straight lines, from a game's value to a factor.",
    parts: &[&[NAME, P::call("ControlPoint", POINT, "A point on the curve").repeated()]],
    unplayed: Some(NO_GRAPHS),
};

const OUTPUTS: &[&str] = &[
    "Gain",
    "Pitch",
    "Pan",
    "MinDistance",
    "MuteDistance",
    "MaxDistance",
    "RollOff",
    "ReverbGain",
    "RollIn",
    "RollInDistance",
    "Trigger",
];

const MAPPING: &[Parameter] = &[
    Parameter::name("input"),
    Parameter::name("graph"),
    Parameter::new("output", Choice(OUTPUTS)),
];

#[rustfmt::skip]
pub(super) static PARAMETERIZED: Kind = Kind {
    word: "parameterized",
    keywords: &["SoundParameterized"],
    meaning: "A layered sound that follows a game's values.",
    parts: &[&[
        NAME,
        P::name("SoundLayered", "The layered sound that it controls"),
        P::call("Layer", &[], "The control of one layer").repeated().holding(&[
            P::name("Name", "The layer"),
            P::call("ParameterGraph", MAPPING, "Scales a property by a graph of a game's value").repeated(),
        ]),
    ]],
    unplayed: Some(NO_GRAPHS),
};
