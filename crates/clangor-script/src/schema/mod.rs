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

use std::sync::LazyLock;

use foldhash::{HashMap, HashSet};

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
        static KEYWORDS: LazyLock<HashMap<u32, &Kind>> = LazyLock::new(|| {
            let of_kind =
                |&kind: &&'static Kind| kind.keywords.iter().map(move |word| (hash(word), kind));
            KINDS.iter().rev().flat_map(of_kind).collect()
        });
        KEYWORDS.get(&keyword).copied()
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

    #[inline]
    pub fn property(&self, name: &str) -> Option<&'static Property> {
        static BY_SLOT: LazyLock<Vec<[Vec<&Property>; SLOTS]>> = LazyLock::new(|| {
            let in_slot = |kind: &Kind, at| {
                kind.properties()
                    .filter(|property| slot(property.name) == at)
                    .collect()
            };
            KINDS
                .iter()
                .map(|kind| std::array::from_fn(|at| in_slot(kind, at)))
                .collect()
        });
        let kind = KINDS.iter().position(|kind| kind.is(self))?;
        BY_SLOT[kind][slot(name)]
            .iter()
            .copied()
            .find(|property| property.name == name)
    }

    pub fn is(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

/// Whether a property of this name, such as `SampleList`, has a block in every kind that has it.
pub(crate) fn always_has_block(keyword: u32) -> bool {
    static WITH_BLOCKS: LazyLock<HashSet<u32>> = LazyLock::new(|| {
        let all = || KINDS.iter().flat_map(|kind| kind.properties());
        let always =
            |one: &&Property| all().all(|other| other.hash != one.hash || other.has_block());
        all()
            .filter(|one| one.has_block())
            .filter(always)
            .map(|one| one.hash)
            .collect()
    });
    WITH_BLOCKS.contains(&keyword)
}

/// Resolving asks each sound for about a hundred properties by name, nearly all of which it lacks. So names are sorted
/// into this many slots, by something that is far cheaper than comparing them.
pub(crate) const SLOTS: usize = u128::BITS as usize;

#[inline(always)]
pub(crate) fn slot(name: &str) -> usize {
    let byte = |at: usize| name.as_bytes().get(at).copied().map_or(0, usize::from);
    (37 * name.len() + 11 * byte(0) + 5 * byte(name.len() / 2) + byte(1)) % SLOTS
}
