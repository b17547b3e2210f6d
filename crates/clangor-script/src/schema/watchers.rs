//! The table for watchers, with their splitters and mixers.

use super::Fallback::Described;
use super::Type::{Choice, Number};
use super::sounds::{GROUP_TAG, INPUT};
use super::{Kind, NAME, Origin, Parameter, Property as P, Type};

const fn number(name: &'static str) -> Parameter {
    Parameter::new(name, Type::SIGNED)
}

/// The name of a splitter, a mixer or a sound.
pub(crate) const TARGET: Parameter = Parameter::name("target");
/// A sound's control or a mixer's input, so that only the target can say what fits.
const CONTROL: Parameter = Parameter::name("control");
const VECTOR: Parameter = Parameter::name("vector");
const VALUE: Parameter = Parameter::new("value", Type::NumberOrWord);
const COMPONENT: Parameter = Parameter::new("component", Choice(&["x", "y", "z", "length"]));

#[rustfmt::skip]
const PLAY: P = P::call("Play", &[TARGET], "Plays a sound on the emitter").repeated();
#[rustfmt::skip]
const PLAY_AT: P = P::call("PlayAt", &[TARGET, VECTOR.optional()], "Plays a sound at a fixed place: the one that a vector gives, or where the emitter is").repeated();
#[rustfmt::skip]
const STOP: P = P::call("Stop", &[TARGET, Parameter::new("seconds", Type::SECONDS).optional()], "Stops the plays of a sound that these watchers began, with this fade").repeated();
#[rustfmt::skip]
const SET: P = P::call("Set", &[TARGET, CONTROL, number("value")], "Sets a sound's control or a mixer's input").repeated();
#[rustfmt::skip]
const SMOOTHING: P = P::number("Smoothing", Number(0.0, 60.0), 0.0, "Reads a running average over this many seconds");

const DEEDS: &[P] = &[PLAY, PLAY_AT, STOP, SET];

#[rustfmt::skip]
const STATE: &[P] = &[
    P::call("Enter", &[VALUE], "Acts when it changes to this from something else").repeated().holding(DEEDS),
    P::call("Leave", &[VALUE], "Acts when it changes from this to something else").repeated().holding(DEEDS),
];

#[rustfmt::skip]
const TRIGGER: &[P] = &[
    P::number("Hysteresis", Type::SIZE, 0.0, "How far under the threshold it must come to fall"),
    SMOOTHING,
    P::call("Rise", &[], "Acts when it goes above the threshold").holding(DEEDS),
    P::call("Fall", &[], "Acts when it comes back").holding(DEEDS),
];

#[rustfmt::skip]
const SCALE: &[P] = &[
    SMOOTHING,
    P::call("Drive", &[TARGET, CONTROL, number("from"), number("to")], "A sound's control or a mixer's input, and its value at each end").repeated(),
];

#[rustfmt::skip]
const MIXER: &[P] = &[
    P::call("Input", &[Parameter::name("name"), number("value").or(0.0)], "An input, and its value until it is written").repeated(),
    P::of("Combine", Choice(&["sum", "product", "min", "max", "average"]), "How the inputs are made one").otherwise(Described("`\"sum\"`")),
    P::call("To", &[TARGET, CONTROL], "A sound's control or a mixer's input that takes the result").repeated(),
];

#[rustfmt::skip]
pub(crate) static WATCHERS: Kind = Kind {
    word: "watchers",
    origin: Origin::Clangor,
    keywords: &["Watchers"],
    meaning: "Rules that play, stop and control sounds as a game's values change.",
    parts: &[&[
        NAME,
        GROUP_TAG,
        P::call("Match", &[INPUT, VALUE], "Acts when a value becomes this, or is this at the first look").repeated().holding(DEEDS),
        P::call("State", &[INPUT], "Acts when a value enters or leaves a state").repeated().holding(STATE),
        P::call("Trigger", &[INPUT, number("threshold")], "Acts when a value crosses a threshold").repeated().holding(TRIGGER),
        P::call("Delta", &[INPUT, Parameter::new("least", Type::SIZE).optional()], "Acts when a value has changed by more than this, or at all").repeated().holding(&[SMOOTHING, PLAY, PLAY_AT, STOP, SET]),
        P::call("Scale", &[INPUT, number("from"), number("to")], "Maps a range of a value onto controls, by a straight line that is flat beyond its ends").repeated().holding(SCALE),
        P::call("MotionScale", &[VECTOR, COMPONENT, number("from"), number("to")], "A `Scale` of one number from a vector").repeated().holding(SCALE),
        P::call("Splitter", &[Parameter::name("name")], "Passes whatever it gets to each of its targets").repeated().holding(&[
            P::call("To", &[TARGET], "A sound, a mixer or another splitter").repeated(),
        ]),
        P::call("Mixer", &[Parameter::name("name")], "Remembers several inputs, and writes one value made from them all").repeated().holding(MIXER),
    ]],
};
