//! The tables for sounds, streams and playlists.

use super::Fallback::{Described, SameAs};
use super::GameLimit::{AllOrFirst, AtMost, ExactlyOne};
use super::Type::{Choice, Flag, Number, Reference, Whole};
use super::{
    HIGHEST_PITCH, HUGE, Kind, LOUDEST, LOWEST_PITCH, NAME, OPEN_LOW_PASS, Origin, Parameter,
    Property as P, Type,
};

pub(super) const GAIN: Type = Number(0.0, LOUDEST);
pub(super) const PITCH: Type = Number(LOWEST_PITCH, HIGHEST_PITCH);
pub(super) const PAN: Type = Number(-1.0, 1.0);
pub(super) const KEY: Type = Whole(0.0, 127.0);
pub(super) const BANK: Type = Whole(0.0, 16_383.0);
const ROLL: Type = Number(-0.999_999, HUGE);
const ANGLE: Type = Number(0.0, 360.0);
pub(super) const LOW_CUTOFF: Type = Number(10.0, HUGE);
pub(super) const HIGH_CUTOFF: Type = Number(0.0, OPEN_LOW_PASS);

#[rustfmt::skip]
pub(super) const LOW_PASS: P = P::of("LowPass", LOW_CUTOFF, "Takes away what is above this many hertz; 20000 or more takes nothing").otherwise(Described("none")).added();
#[rustfmt::skip]
pub(super) const HIGH_PASS: P = P::number("HighPass", HIGH_CUTOFF, 0.0, "Takes away what is below this many hertz").added();
#[rustfmt::skip]
pub(super) const MAX_INSTANCES: P = P::of("MaxInstances", Whole(1.0, 4096.0), "How many plays it can have at once").otherwise(Described("no limit")).added();
#[rustfmt::skip]
pub(super) const STEAL: P = P::of("Steal", Choice(&["none", "oldest", "quietest", "farthest"]), "Which play gives way at that limit; with `\"none\"` the new one is refused").otherwise(Described("`\"none\"`")).added();

/// The names of the variants of [`Output`](crate::Output) in order, and then one that has none.
pub(crate) const OUTPUTS: &[&str] = &[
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
    "LowPass",
    "HighPass",
    "Brightness",
    "Trigger",
];

pub(super) const INPUT: Parameter = Parameter::name("input");
pub(super) const GRAPH_NAME: Parameter = Parameter::new("graph", Reference("graph"));
const MAPPING: &[Parameter] = &[INPUT, GRAPH_NAME, Parameter::new("output", Choice(OUTPUTS))];

#[rustfmt::skip]
pub(super) const PARAMETER_GRAPH: P = P::call("ParameterGraph", MAPPING, "Scales a property by a graph of a game's value; a graph for a filter gives hertz").repeated();

#[rustfmt::skip]
pub(super) const GROUP_TAG: P = P::name("Group", "A tag by which several sounds are controlled at once").not_copied();

/// What everything that can be played has, other than music and watchers.
#[rustfmt::skip]
pub(super) const PLAYABLE: &[P] = &[
    GROUP_TAG,
    MAX_INSTANCES,
    STEAL,
    P::number("FadeInTime", Type::SECONDS, 0.0, "Seconds to fade in when it starts").added(),
    P::number("FadeOutTime", Type::SECONDS, 0.0, "Seconds to fade out when it is stopped").added(),
    P::of("StartOn", Choice(&["now", "beat", "bar", "marker"]), "Holds its start for the music's next such boundary").otherwise(Described("`\"now\"`")).added(),
    P::number("PlayProbability", Type::FRACTION, 1.0, "The chance that a trigger plays"),
    P::number("PlayInterval", Type::SECONDS, 0.0, "Seconds before it can be triggered again"),
    P::number("PlayIntervalDev", Type::SECONDS, 0.0, "Each wait is up to this much longer or shorter"),
];

/// What everything that makes audio of its own has, along with [`SHAPING`].
#[rustfmt::skip]
pub(super) const SOURCE: &[P] = &[
    P::of("Bus", Reference("bus"), "The bus that it plays through").otherwise(Described("`Root`")),
    P::number("Gain", GAIN, 1.0, "Level, as a factor of amplitude").game_limit(AtMost(1.0)),
    P::number("GainDev", GAIN, 0.0, "Each play adds up to this much to `Gain`, or takes it away").game_limit(AtMost(1.0)),
    P::number("Pitch", PITCH, 1.0, "Playback rate; 2 is an octave up"),
    P::number("PitchDev", Number(0.0, HIGHEST_PITCH), 0.0, "Each play adds up to this much to `Pitch`, or takes it away"),
    P::number("Pan", PAN, 0.0, "Balance of a 2D sound, from left to right"),
    P::number("Looping", Flag, 0.0, "Repeats until it is stopped"),
    P::of("Mode3D", Flag, "Has a place in the world").otherwise(Described("1 if played on an emitter or at a place")).game_default(0.0),
    P::number("ModeDoppler", Flag, 1.0, "Movement changes its pitch"),
    P::number("MinDistance", Type::SIZE, 1.0, "Full level out to this distance").game_default(0.0),
    P::number("MaxDistance", Type::SIZE, 100.0, "The level falls to nothing at this distance").game_default(1.0),
    P::of("MuteDistance", Type::SIZE, "Silent from this distance on").otherwise(SameAs("MaxDistance")).game_default(1.0),
    P::number("RollOff", ROLL, 0.0, "Shape of the fall: 0 is a straight line, and more drops sooner"),
    P::number("RollInDistance", Type::SIZE, 0.0, "The level rises from nothing up to this distance"),
    P::number("RollIn", ROLL, 0.0, "Shape of that rise: 0 is a straight line, and more rises later"),
    P::number("Priority", Type::FRACTION, 1.0, "Its claim to a voice when there are too few"),
    P::number("Bias", Type::FRACTION, 0.5, "What ranks it: 0 is loudness alone, 1 is `Priority` alone"),
];

/// This stands apart because a `Midi` has a reverb of its own, and another meaning for the word.
#[rustfmt::skip]
const SEND: &[P] = &[P::number("ReverbGain", Type::FRACTION, 0.0, "Level sent to the reverb")];

const SPEAKERS: &[&str] = &[
    "front",
    "rear",
    "front_left",
    "front_right",
    "rear_left",
    "rear_right",
];

/// The rest of what goes with [`SOURCE`].
#[rustfmt::skip]
pub(super) const SHAPING: &[P] = &[
    P::number("SpaceDistance", Type::SIZE, 0.0, "How far outside a space it still counts as inside").not_copied(),
    LOW_PASS,
    HIGH_PASS,
    P::of("Brightness", Type::FRACTION, "From dull at 0 to open at 1, along the profile's `CutoffCurve`").added(),
    P::of("Speaker", Choice(SPEAKERS), "Makes it 2D, and places it among four speakers").added(),
    P::number("ClipScale", Number(0.001, 1000.0), 1.0, "Multiplies the distance at which it is cut off, and so `MuteDistance` and `MaxDistance`").added(),
    P::number("ConeInnerAngle", ANGLE, 360.0, "Full level within a cone of this whole angle, in degrees, round the way its emitter points").added(),
    P::number("ConeOuterAngle", ANGLE, 360.0, "The whole angle at which the outer gains are reached").added(),
    P::number("ConeOuterGain", Type::FRACTION, 0.0, "Level outside the outer cone").added(),
    P::number("ConeOuterHFGain", Type::FRACTION, 1.0, "Level of high frequencies outside the outer cone").added(),
    P::of("DistanceCurve", Reference("graph"), "A graph from distance to level, in place of the properties from `MinDistance` to `RollIn`").added(),
    PARAMETER_GRAPH.added(),
];

/// What sounds and streams have, since each play of theirs is of one file.
#[rustfmt::skip]
const ONE_FILE: &[P] = &[
    P::number("RandomPlayPos", Flag, 0.0, "Starts at a random point of the sample").game_limit(ExactlyOne),
    P::number("CyclePlayback", Whole(0.0, 3.0), 0.0, "0 picks by weight; 1 goes in order from a random start; 2 in order from the first; 3 by weight, never twice running").not_copied(),
    P::of("LoopStart", Whole(0.0, HUGE), "The first frame of the part that repeats").otherwise(Described("the file's own, or 0")).added(),
    P::of("LoopEnd", Whole(0.0, HUGE), "The frame after the last of that part").otherwise(Described("the file's own, or its end")).added(),
    P::of("Tempo", Number(1.0, 1000.0), "Beats a minute, at a pitch of 1").added(),
    P::number("BeatsPerBar", Whole(1.0, 64.0), 4.0, "Beats in a bar").added(),
    P::number("FirstBeat", Type::SECONDS, 0.0, "Seconds into the audio at which the first bar begins").added(),
    P::call("Marker", &[Parameter::name("name"), Parameter::new("seconds", Type::SECONDS)], "A named point this many seconds into the audio").repeated().added(),
];

const CHOICE: &[Parameter] = &[
    Parameter::name("name"),
    Parameter::new("weight", Type::SIZE).or(1.0),
    Parameter::new("interval", Type::SECONDS).or(0.0),
    Parameter::new("intervalDev", Type::SECONDS).or(0.0),
];

const PRESET: &[Parameter] = &[
    Parameter::name("font"),
    Parameter::new("bank", BANK),
    Parameter::new("program", Whole(0.0, 127.0)),
];

#[rustfmt::skip]
pub(crate) static SOUND: Kind = Kind {
    word: "sound",
    origin: Origin::Library,
    keywords: &["Sound", "SoundProperties"],
    meaning: "Something that a game can play: a choice of samples or a patch, and how it is heard.",
    parts: &[
        &[NAME, P::of("Inherit", Reference("sound"), "The sound that gives its defaults")],
        PLAYABLE,
        SOURCE,
        SEND,
        SHAPING,
        ONE_FILE,
        &[
            P::call("SampleList", &[], "The samples, of which each play picks one").not_copied().holding(&[
                P::call("Sample", CHOICE, "A sample, its share of the picks, and the seconds for which it then rests").repeated().game_limit(AllOrFirst(2)),
            ]),
            P::call("Patch", PRESET, "A preset of a SoundFont, to play in place of samples; bank 128 holds the drums").added(),
            P::number("Note", KEY, 60.0, "The key that the patch plays; 60 is middle C").added(),
            P::number("Velocity", Type::FRACTION, 1.0, "How hard the patch is struck").added(),
            P::of("AttackTime", Number(0.0, 60.0), "Seconds for the patch to rise").otherwise(Described("each zone's own")).added(),
            P::of("NoteLength", Type::SECONDS, "Seconds after which the patch's note is released").otherwise(Described("until it is stopped")).added(),
            P::of("MaxCutoff", Whole(0.0, 127.0), "The step of the `CutoffCurve` that full brightness gives").otherwise(Described("each zone's own cutoff")).added(),
        ],
    ],
};

#[rustfmt::skip]
pub(crate) static STREAM: Kind = Kind {
    word: "stream",
    origin: Origin::Library,
    keywords: &["SoundStream", "SoundStreamProperties"],
    meaning: "A sound whose audio is read as it plays.",
    parts: &[
        &[NAME, P::of("Inherit", Reference("stream"), "The stream that gives its defaults")],
        PLAYABLE,
        SOURCE,
        SEND,
        SHAPING,
        ONE_FILE,
        &[
            P::name("Stream", "The stream list, archive or subfolder in which its segments are looked for first"),
            P::call("SegmentList", &[], "The segments, of which each play picks one").not_copied().holding(&[
                P::call("Segment", CHOICE, "A segment, its share of the picks, and the seconds for which it then rests").repeated().game_limit(AllOrFirst(2)),
            ]),
        ],
    ],
};

const TRACK: &[Parameter] = &[
    Parameter::name("name"),
    Parameter::new("gain", GAIN).or(1.0),
    Parameter::new("on", Flag).or(1.0),
];

#[rustfmt::skip]
pub(crate) static PLAYLIST: Kind = Kind {
    word: "playlist",
    origin: Origin::Clangor,
    keywords: &["Playlist"],
    meaning: "Streamed tracks, one after another. `Looping` repeats the whole list.",
    parts: &[
        &[NAME, P::of("Inherit", Reference("playlist"), "The playlist that gives its defaults")],
        PLAYABLE,
        SOURCE,
        SEND,
        SHAPING,
        &[
            P::name("Stream", "The stream list, archive or subfolder in which its tracks are looked for first"),
            P::switch("Shuffle", "Plays the tracks in a random order"),
            P::number("CrossFade", Type::SECONDS, 0.0, "Seconds for which one track fades into the next; 0 joins them with no gap"),
            P::call("TrackList", &[], "The tracks").holding(&[
                P::call("Track", TRACK, "A track, its level, and whether it starts switched on").repeated(),
            ]),
        ],
    ],
};
