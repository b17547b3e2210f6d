//! The tables for what plays notes: sequences and MIDI.

use super::Fallback::Described;
use super::Type::{Choice, Flag, Number, Reference};
use super::sounds::{BANK, KEY, PLAYABLE, SHAPING, SOURCE};
use super::{Kind, NAME, Origin, Parameter, Property as P, Type};
use crate::Control;

/// The slowest that a sequence can be written, in beats a minute.
pub(crate) const SLOWEST_TEMPO: f64 = 1.0;

const TEMPO: Type = Number(SLOWEST_TEMPO, *Control::Tempo.range().end() as f64);
const BEATS: Type = Number(0.0, 100_000.0);
const HELD: Parameter = Parameter::new("beats", BEATS).optional();
const VELOCITY: Parameter = Parameter::new("velocity", Type::FRACTION).optional();
const CONTROL: Parameter = Parameter::new("control", Choice(Control::WORDS));

#[rustfmt::skip]
const STEPS: &[P] = &[
    P::call("Note", &[Parameter::new("key", KEY), HELD, VELOCITY], "Strikes the sequence's `Sound`, and releases it after this many beats").repeated(),
    P::call("Play", &[Parameter::name("sound"), HELD], "Plays any sound, and stops it after this many beats").repeated(),
    P::call("Set", &[CONTROL, Parameter::new("value", Type::SIGNED)], "Changes a control, for what is playing and what is struck later").repeated(),
];

#[rustfmt::skip]
pub(crate) static SEQUENCE: Kind = Kind {
    word: "sequence",
    origin: Origin::Clangor,
    keywords: &["Sequence"],
    meaning: "Notes, sounds and changes of control, on a count of beats.",
    parts: &[
        &[NAME],
        PLAYABLE,
        &[
            P::name("Sound", "The sound that `Note` strikes"),
            P::number("Tempo", TEMPO, 120.0, "Beats a minute"),
            P::of("Length", BEATS, "Its length in beats").otherwise(Described("up to the next whole beat after its last `At`")),
            P::number("Looping", Flag, 0.0, "Repeats until it is stopped"),
            P::call("At", &[Parameter::new("beat", BEATS)], "What happens this many beats in").repeated().holding(STEPS),
        ],
    ],
};

const SEND: Type = Number(0.0, 10.0);

#[rustfmt::skip]
pub(crate) static MIDI: Kind = Kind {
    word: "midi",
    origin: Origin::Clangor,
    keywords: &["Midi"],
    meaning: "A synthesizer that plays from SoundFonts, and the MIDI file that it plays, if any.",
    parts: &[
        &[NAME, P::of("Inherit", Reference("midi"), "The `Midi` that gives its defaults")],
        PLAYABLE,
        SOURCE,
        SHAPING,
        &[
            P::name("Song", "The stem of a MIDI file").otherwise(Described("none: it plays until it is stopped")),
            P::call("SoundFont", &[Parameter::name("font"), Parameter::new("offset", BANK).or(0.0)], "The stem of a SoundFont, and what is added to its banks, other than the drums'; a later font's preset replaces an earlier one's").repeated(),
            P::of("Reverb", Reference("reverb"), "Its own reverb; the empty name is none").otherwise(Described("`BuiltInHall`, or `BuiltInSpuHall` for `\"ps2\"`")),
            P::number("ReverbGain", SEND, 1.0, "Scales what its notes send to that reverb; it sends nothing to a space's"),
            P::number("ChorusGain", SEND, 1.0, "Scales what its notes send to the chorus"),
            P::of("Synthesizer", Type::Choice(&["general_midi", "ps2"]), "Whose messages it understands, and whose volume, pan and pitch it has").otherwise(Described("`\"general_midi\"`")),
            P::of("PortVoices", Type::Whole(1.0, 16_384.0), "In place of the profile's").otherwise(Described("the profile's")),
        ],
    ],
};
