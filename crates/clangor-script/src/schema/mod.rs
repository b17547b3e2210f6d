//! The language's tables: every kind of object, and every property with its arguments.
//!
//! The checker, inheritance, listings and the reference page all read these, so a new property is
//! one entry here and one use where its kind is built.
//!
//! | Module | Job |
//! |---|---|
//! | `property` | What a table entry says, and the builders that write one |
//! | `sounds` | Sounds, streams and playlists |
//! | `parts` | Layered and parameterized sounds, switches and graphs |
//! | `sequences` | Sequences and MIDI |
//! | `watchers` | Watchers, splitters and mixers |
//! | `mixing` | Buses, groups and snapshots |
//! | `spaces` | Reverb presets and spaces |
//! | `game` | Music, trigger regions and foley |
//! | `scenes` | Scenes, languages and profiles |
//! | `reference` | The tables as Markdown |

mod game;
mod mixing;
mod parts;
mod property;
mod reference;
mod scenes;
mod sequences;
mod sounds;
mod spaces;
mod watchers;

pub(crate) use game::{EVENTS, FOLEY, FOLEY_GROUP, GROUP, MUSIC, REGION, SIDES};
pub(crate) use mixing::{BUS, SNAPSHOT, SOUND_GROUP};
pub(crate) use parts::{GRAPH, LAYERED, PARAMETERIZED, SWITCH};
pub(crate) use property::{Fallback, GameLimit, Need, Parameter, Property, Type};
pub use reference::reference_tables;
pub(crate) use scenes::{LANGUAGE, PROFILE, SCENE};
pub(crate) use sequences::{MIDI, SEQUENCE, SLOWEST_TEMPO};
pub(crate) use sounds::{OUTPUTS, PLAYLIST, SOUND, STREAM};
pub(crate) use spaces::{REVERB, SPACE, SPU_PRESETS};
pub(crate) use watchers::{TARGET, WATCHERS};

use crate::hash;

/// The longest time that the language can name, in seconds.
const DAY: f64 = 86_400.0;
/// The largest distance or factor: far beyond any use, and safe to square in an `f32`.
const HUGE: f64 = 1e9;
const LOUDEST: f64 = 1000.0;
const LOWEST_PITCH: f64 = 1.0 / 256.0;
const HIGHEST_PITCH: f64 = 16.0;
/// A low-pass at this many hertz or more is no filter.
pub(crate) const OPEN_LOW_PASS: f64 = 20_000.0;

const NAME: Property = Property::name("Name", "What the game and other objects call it");

pub(crate) static KINDS: &[&Kind] = &[
    &SOUND,
    &STREAM,
    &PLAYLIST,
    &LAYERED,
    &PARAMETERIZED,
    &SWITCH,
    &SEQUENCE,
    &MIDI,
    &WATCHERS,
    &GRAPH,
    &BUS,
    &SOUND_GROUP,
    &SNAPSHOT,
    &REVERB,
    &SPACE,
    &SCENE,
    &LANGUAGE,
    &PROFILE,
    &MUSIC,
    &GROUP,
    &REGION,
    &FOLEY,
    &FOLEY_GROUP,
];

/// Whose loader a kind of object first belonged to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Origin {
    /// The sound library's, which reads `.snd` files.
    Library,
    /// The game's, which reads `.mus`, `.ffx` and `.tsr` files.
    Game,
    Clangor,
}

/// A kind of object. Each kind has its own set of names.
#[derive(Debug)]
pub(crate) struct Kind {
    /// What listings and messages call it.
    pub word: &'static str,
    pub origin: Origin,
    /// The keywords that start one, the usual one first.
    pub keywords: &'static [&'static str],
    pub meaning: &'static str,
    /// Its properties, in parts so that kinds can share some.
    pub parts: &'static [&'static [Property]],
}

impl Kind {
    pub fn of_keyword(keyword: u32) -> Option<&'static Self> {
        let starts = |kind: &&Self| kind.keywords.iter().any(|word| hash(word) == keyword);
        KINDS.iter().copied().find(starts)
    }

    pub fn properties(&self) -> impl Iterator<Item = &'static Property> + Clone + use<> {
        self.parts.iter().copied().flatten()
    }

    /// What messages call one, where the word alone would not do.
    pub fn noun(&self) -> &'static str {
        match self.word {
            "layered" => "layered sound",
            "parameterized" => "parameterized sound",
            "reverb" => "reverb preset",
            "group" => "trigger group",
            "foley_group" => "foley group",
            word => word,
        }
    }

    pub fn property(&self, name: &str) -> Option<&'static Property> {
        self.properties().find(|property| property.name == name)
    }

    pub fn is(&self, other: &Self) -> bool {
        self.word == other.word
    }
}

/// Whether a property of this name, such as `SampleList`, has a block in every kind that has it.
pub(crate) fn always_has_block(keyword: u32) -> bool {
    let all = KINDS.iter().flat_map(|kind| kind.properties());
    let mut namesakes = all.filter(|property| property.hash == keyword).peekable();
    namesakes.peek().is_some() && namesakes.all(Property::has_block)
}
