//! The tables for scenes, languages and profiles.

use super::Fallback::Described;
use super::Type::{Choice, Flag, Number, Reference, Whole};
use super::game::{EVENT_NAMES, SIDE_NAMES};
use super::sounds::{CONSTANT, GAIN, HIGH_CUTOFF, LOW_CUTOFF, OUTPUTS, PAN, PITCH};
use super::{HUGE, Kind, NAME, Origin, Parameter, Property as P, Type};
use crate::{Control, Output, Rules};

const X: Parameter = Parameter::new("x", Type::SIGNED);
const Y: Parameter = Parameter::new("y", Type::SIGNED);
const Z: Parameter = Parameter::new("z", Type::SIGNED);
const SECONDS: Parameter = Parameter::new("seconds", Type::SECONDS);
const FADE: Parameter = SECONDS.optional();
const EMITTER: Parameter = Parameter::name("emitter");
const SOUND: Parameter = Parameter::name("sound");
const TARGET: Parameter = Parameter::name("target");
const BUS: Parameter = Parameter::new("bus", Reference("bus"));
const DEGREES: Parameter = Parameter::new("degrees", Type::SIGNED);
const VALUE_NAME: Parameter = Parameter::name("name");
const VALUE: Parameter = Parameter::new("value", Type::NumberOrWord);
const AMOUNT: Parameter = Parameter::new("amount", Type::FRACTION);
const ON: Parameter = Parameter::new("on", Flag).or(1.0);
const OUTPUT: Parameter = Parameter::new("output", Choice(OUTPUTS.split_at(Output::ALL.len()).0));
const BOUNDARY: Parameter = Parameter::new("boundary", Choice(&["beat", "bar", "marker"]));

const DATA: Parameter = Parameter::new("data", Whole(0.0, 127.0));
const RATE: Type = Number(1.0 / 1024.0, 64.0);

const fn action(name: &'static str, parameters: &'static [Parameter], meaning: &'static str) -> P {
    P::call(name, parameters, meaning).repeated()
}

#[rustfmt::skip]
const ACTIONS: &[P] = &[
    action("Listener", &[X, Y, Z], "Puts the listener at a place"),
    action("MoveListener", &[X, Y, Z, SECONDS], "Moves the listener there in a straight line"),
    action("Face", &[DEGREES, FADE], "Turns the listener to a bearing: clockwise from -Z, seen from above"),
    action("Place", &[EMITTER, X, Y, Z], "Puts an emitter at a place, making it if need be"),
    action("Move", &[EMITTER, X, Y, Z, SECONDS], "Moves an emitter there in a straight line; a new one starts at the origin"),
    action("Aim", &[EMITTER, DEGREES, FADE], "Turns an emitter to a bearing, as `Face` does the listener"),
    action("Listen", &[EMITTER, ON], "Makes an emitter a further listener, or ends that"),
    action("Remove", &[EMITTER], "Takes an emitter away"),
    action("Play", &[SOUND, EMITTER.optional()], "Plays a sound on an emitter, or at the listener; asks for a `Music`"),
    action("PlayQueued", &[SOUND, EMITTER.optional()], "As `Play`, but waits for a place where a `MaxInstances` or a stream is full"),
    action("PlayAt", &[SOUND, X, Y, Z], "Plays a sound at a fixed place"),
    action("PlayNote", &[SOUND, Parameter::new("key", Whole(0.0, 127.0)), Parameter::new("velocity", Type::FRACTION).or(1.0), EMITTER.optional()], "As `Play`, with a note and a velocity for its patches"),
    action("Queue", &[SOUND, Parameter::name("after"), FADE], "Plays a sound when the latest play of another ends, and where that is: with no gap, or with this crossfade"),
    action("Skip", &[TARGET, FADE], "Goes on to the target's next track or queued sound"),
    action("SwitchTrack", &[Parameter::name("playlist"), Parameter::name("track"), Parameter::new("on", Flag)], "Switches a playlist's track on or off"),
    action("Stop", &[TARGET, FADE], "Stops the target; withdraws the request for a `Music`"),
    action("Pause", &[TARGET, FADE], "Pauses the target"),
    action("Resume", &[TARGET, FADE], "Resumes the target"),
    action("Seek", &[TARGET, Parameter::new("position", Type::SECONDS)], "Jumps to this many seconds into the sample"),
    action("Gain", &[TARGET, Parameter::new("gain", GAIN), FADE], "Changes the target's gain"),
    action("Pitch", &[TARGET, Parameter::new("pitch", PITCH), FADE], "Changes the target's pitch"),
    action("Pan", &[TARGET, Parameter::new("pan", PAN), FADE], "Changes the target's pan"),
    action("Control", &[TARGET, Parameter::new("control", Choice(Control::WORDS)), Parameter::new("value", Type::SIGNED)], "Sets any control of the target, such as its `Tempo` or its `Brightness`"),
    action("Message", &[TARGET, Parameter::new("status", Whole(128.0, 255.0)), DATA.optional(), DATA.optional()], "Sends a MIDI message to the target"),
    action("ScaleGroup", &[Parameter::name("group"), OUTPUT, Parameter::new("factor", Type::SIGNED), FADE], "Scales a property of every sound in a group, as a graph with this result would"),
    action("FadeBus", &[BUS, Parameter::new("gain", GAIN), FADE], "Changes a bus's gain"),
    action("PitchBus", &[BUS, Parameter::new("pitch", PITCH), FADE], "Changes a bus's pitch"),
    action("LowPassBus", &[BUS, Parameter::new("hertz", LOW_CUTOFF), FADE], "Changes a bus's low-pass; 20000 or more opens it"),
    action("HighPassBus", &[BUS, Parameter::new("hertz", HIGH_CUTOFF), FADE], "Changes a bus's high-pass; 0 opens it"),
    action("MuteBus", &[BUS, ON], "Mutes a bus, or ends that"),
    action("SoloBus", &[BUS, ON], "Solos a bus, or ends that"),
    action("PauseBus", &[BUS, FADE], "Pauses everything under a bus"),
    action("ResumeBus", &[BUS, FADE], "Resumes a bus"),
    action("Snapshot", &[Parameter::new("snapshot", Reference("snapshot")), Parameter::new("weight", Type::FRACTION).or(1.0), FADE], "Blends a snapshot to a weight; 0 ends it"),
    action("Set", &[EMITTER, VALUE_NAME, VALUE, FADE], "Sets a named value on an emitter; a number can glide there"),
    action("SetVector", &[EMITTER, VALUE_NAME, X, Y, Z], "Sets a named vector on an emitter"),
    action("Focus", &[Parameter::new("on", Flag)], "Says whether the game's window has the focus"),
    action("SwitchProfile", &[Parameter::new("profile", Reference("profile"))], "Mixes by another profile, from the start of the block"),
    action("SetGlobal", &[VALUE_NAME, VALUE, FADE], "Sets a global value"),
    action("Unset", &[EMITTER, VALUE_NAME], "Takes a value off an emitter"),
    action("UnsetGlobal", &[VALUE_NAME], "Takes a global value away"),
    action("Enter", &[Parameter::new("space", Reference("space")), EMITTER.optional()], "Puts an emitter, or the listener, in a space wherever it stands"),
    action("Leave", &[EMITTER.optional()], "Lets the place of an emitter, or of the listener, decide its space again"),
    action("Occlude", &[EMITTER, AMOUNT, FADE], "Says how far a wall shuts an emitter off"),
    action("Obstruct", &[EMITTER, AMOUNT, FADE], "Says how far an obstacle stands in an emitter's direct path"),
    action("Foley", &[Parameter::new("surface", Reference("foley_group")), Parameter::name("class"), Parameter::new("event", Choice(&EVENT_NAMES)), EMITTER.optional()], "Plays what a class of soldier sounds like on a surface"),
    action("Region", &[Parameter::new("region", Reference("region")), Parameter::new("side", Choice(&SIDE_NAMES)), Parameter::new("reinforcements", Type::FRACTION), X, Y, Z, SECONDS], "Keeps the player inside a trigger region, whose centre is at this place, for that long"),
    action("EnableGroup", &[Parameter::new("group", Reference("group")), ON], "Switches a trigger region's `Group` on or off"),
];

#[rustfmt::skip]
pub(crate) static SCENE: Kind = Kind {
    word: "scene",
    origin: Origin::Clangor,
    keywords: &["Scene"],
    meaning: "A timeline of what a game would do.",
    parts: &[&[
        NAME,
        P::of("Duration", Type::SECONDS, "Its length in seconds").otherwise(Described("until its sounds end")),
        P::call("At", &[Parameter::new("time", Type::SECONDS), BOUNDARY.optional()], "What happens this many seconds in, or at the music's next such boundary from then").repeated().holding(ACTIONS),
    ]],
};

#[rustfmt::skip]
pub(crate) static LANGUAGE: Kind = Kind {
    word: "language",
    origin: Origin::Clangor,
    keywords: &["Language"],
    meaning: "A language in which dialogue is recorded. The first is the default.",
    parts: &[&[
        NAME,
        P::name("Folder", "The name of the folders that hold its audio").otherwise(Described("its name")),
        P::of("Fallback", Reference("language"), "The language that gives the lines it lacks").otherwise(Described("the first")),
    ]],
};

#[rustfmt::skip]
pub(crate) static PROFILE: Kind = Kind {
    word: "profile",
    origin: Origin::Clangor,
    keywords: &["Profile"],
    meaning: "How a project is loaded and mixed.",
    parts: &[&[
        NAME,
        P::of("Inherit", Reference("profile"), "The profile that gives its defaults").otherwise(Described("`modern`")),
        P::of("Loader", Choice(Rules::WORDS), "The rules by which the project's objects are loaded"),
        P::name("Law", "The rules that turn a sound's place into level, pan and pitch"),
        P::of("Voices", Whole(1.0, 16_384.0), "How many sounds can be heard at once; no more than `Instances`"),
        P::of("VoicePolicy", Choice(&["importance", "ring", "first_free", "released_first"]), "Who plays when there are more sounds than `Voices`"),
        P::of("PortVoices", Whole(1.0, 16_384.0), "Under `\"released_first\"`, how many of them the plain sounds can have between them, and each `Midi`"),
        P::of("Priorities", Flag, "A voice policy other than `\"importance\"` sees each sound's `Priority`; otherwise all are equal"),
        P::of("Instances", Whole(1.0, 1_048_576.0), "How many can be playing, heard or not"),
        P::of("OneShots", Whole(0.0, 1_048_576.0), "How many `Sound`s that do not loop can be playing; 0 is no limit of their own"),
        P::of("OneShotClaim", Choice(&["heard", "bus"]), "What a new one-shot's audibility is taken to be at that limit: its level as heard, or its bus's gain alone"),
        P::of("Loops", Whole(0.0, 1_048_576.0), "How many `Sound`s that loop can be playing; 0 is no limit of their own"),
        P::of("Streams", Whole(1.0, 1024.0), "How many files can be open for streaming at once"),
        P::of("StreamSlots", Whole(0.0, 1024.0), "How many streams other than music can be playing, apart from `Voices`; one more replaces the lowest `Priority` that is not above its own; 0 is no limit"),
        P::of("SegmentsAtOnce", Whole(0.0, 1024.0), "How many segments of each `Stream` can be playing; 0 is no limit"),
        P::of("Interpolation", Choice(&["sinc", "cubic", "linear", "gaussian"]), "How samples are resampled"),
        P::of("MinRate", RATE, "The fewest frames of a sample in memory for each frame of output"),
        P::of("MaxRate", RATE, "The most such frames; no less than `MinRate`"),
        P::of("RateSteps", Whole(0.0, 16_777_216.0), "Rounds that number of frames down to a multiple of one over this; 0 does not round"),
        P::of("Limiter", Flag, "Keeps the output under full scale"),
        P::of("Smoothing", Flag, "Ramps changes, so that they do not click"),
        P::of("SpeedOfSound", Number(0.001, HUGE), "For doppler, in units of distance a second"),
        P::of("RollOffFactor", Number(0.0, 1000.0), "Multiplies every sound's `RollOff`"),
        P::of("Headphones", Flag, "Narrows the pan of the `battlefront` law"),
        P::of("Occlusion", Choice(&["filter", "gain"]), "Whether walls and obstacles dull a sound, or only turn it down"),
        P::of("SpaceHalfLife", Type::SECONDS, "Seconds for a change of space to go half of the remaining way; 0 is a straight half-second"),
        P::of("Ducking", Choice(&["heard", "playing", "loudness"]), "Whether a bus ducks another while its sounds are heard, while any is playing, or in proportion to the loudest"),
        P::of("GraphSmoothing", Flag, "Ramps the results of graphs"),
        P::of("OneShotLayerTimes", Flag, "A layered sound that is not on an emitter obeys its layers' play times"),
        P::of("CutoffCurve", Choice(&["exponential", "linear"]), "From a `Brightness` to a cutoff, in 128 steps: of 59 cents from 102 Hz and open at the top, or equal from 100 to 8,000 Hz"),
        P::of("Reverb", Reference("reverb"), "The reverb of any space that has no preset of its own; the empty name is none"),
        P::of("ReverbKind", Choice(&["i3dl2", "spu"]), "Whether presets are played as they are written, or by the nearest of the PS2's own"),
        P::of("Upmix", Flag, "Spreads mono and stereo 2D sounds over the centre and the rears too"),
        P::of("Shuffle", Choice(&["even", "swaps"]), "How playlists are shuffled: evenly by the seed, or by 2,000 swaps from a generator of their own"),
        P::of("LastSample", Flag, "The last entry of a list of several can be picked"),
        P::of("Background", Flag, "Sounds can start while the game's window has lost the focus"),
        CONSTANT,
    ]],
};
