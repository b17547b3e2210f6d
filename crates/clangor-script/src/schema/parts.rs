//! The tables for sounds that are made of others, and for the graphs that drive them.

use super::Type::Reference;
use super::sounds::{PARAMETER_GRAPH, PLAYABLE};
use super::{Kind, NAME, Origin, Parameter, Property as P, Type};

const LAYER: &[Parameter] = &[
    Parameter::name("name"),
    Parameter::name("sound"),
    Parameter::new("delay", Type::SECONDS).or(0.0),
    Parameter::new("delayDev", Type::SECONDS).or(0.0),
    Parameter::new("time", Type::SECONDS).optional(),
    Parameter::new("timeDev", Type::SECONDS).optional(),
];

#[rustfmt::skip]
pub(crate) static LAYERED: Kind = Kind {
    word: "layered",
    origin: Origin::Library,
    keywords: &["SoundLayered"],
    meaning: "Several sounds that start from one trigger.",
    parts: &[
        &[NAME],
        PLAYABLE,
        &[P::call("Layer", LAYER, "A sound, the seconds before it starts, and the seconds for which it plays").repeated()],
    ],
};

const POINT: &[Parameter] = &[
    Parameter::new("input", Type::SIGNED),
    Parameter::new("output", Type::SIGNED),
];

#[rustfmt::skip]
pub(crate) static GRAPH: Kind = Kind {
    word: "graph",
    origin: Origin::Library,
    keywords: &["ParameterGraph"],
    meaning: "A curve of straight lines, flat beyond its ends.",
    parts: &[&[NAME, P::call("ControlPoint", POINT, "A point on the curve").repeated()]],
};

#[rustfmt::skip]
pub(crate) static PARAMETERIZED: Kind = Kind {
    word: "parameterized",
    origin: Origin::Library,
    keywords: &["SoundParameterized"],
    meaning: "A layered sound that follows a game's values.",
    parts: &[
        &[NAME, P::of("SoundLayered", Reference("layered"), "The layered sound that it controls, which also gives its defaults")],
        PLAYABLE,
        &[P::call("Layer", &[], "The control of one layer").repeated().holding(&[
            P::name("Name", "The layer"),
            PARAMETER_GRAPH,
        ])],
    ],
};

const SOUND: Parameter = Parameter::name("sound");

#[rustfmt::skip]
pub(crate) static SWITCH: Kind = Kind {
    word: "switch",
    origin: Origin::Clangor,
    keywords: &["Switch"],
    meaning: "One of several sounds, picked by a game's value.",
    parts: &[
        &[NAME],
        PLAYABLE,
        &[
            P::name("Value", "The name of the value that it reads"),
            P::call("Case", &[Parameter::new("value", Type::NumberOrWord), SOUND], "The sound for a word, or for the numbers from this one up to the next case").repeated(),
            P::name("Default", "The sound when no case applies"),
        ],
    ],
};
