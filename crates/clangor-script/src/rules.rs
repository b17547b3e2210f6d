//! The two sets of loader rules. The rest of the crate asks what a rule is, never whose it is.

use crate::SoundKind::{
    self, Layered, Midi, Music, Parameterized, Playlist, Sequence, Sound, Stream, Switch, Watchers,
};
use crate::schema::{Kind, Origin};

/// How configs become definitions: the values of a profile's `Loader`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Rules {
    /// `"modern"`: order does not matter, and every value that can be played is allowed.
    #[default]
    Modern,
    /// `"battlefront"`: what the shipped games do, traps included.
    Battlefront,
}

impl Rules {
    /// The words of `Loader`, each at the index that `as usize` gives its rules.
    pub(crate) const WORDS: &[&str] = &["modern", "battlefront"];

    pub(crate) fn named(word: &str) -> Option<Self> {
        let all = [Self::Modern, Self::Battlefront];
        all.into_iter()
            .find(|&rules| Self::WORDS[rules as usize] == word)
    }

    /// Every kind that can be played, in the order in which they win a name that they share.
    pub const fn precedence(self) -> &'static [SoundKind] {
        match self {
            Self::Modern => &SoundKind::ALL,
            Self::Battlefront => &[
                Switch,
                Sound,
                Layered,
                Stream,
                Playlist,
                Parameterized,
                Sequence,
                Midi,
                Watchers,
                Music,
            ],
        }
    }

    /// The rules for objects of one kind. Clangor's own kinds always follow the modern ones.
    pub(crate) fn for_kind(self, kind: &Kind) -> Self {
        match kind.origin {
            Origin::Library | Origin::Game => self,
            Origin::Clangor => Self::Modern,
        }
    }

    /// Whether the games' defaults and limits, which the tables also give, replace the usual ones.
    pub(crate) fn uses_game_values(self) -> bool {
        self == Self::Battlefront
    }

    /// Whether `Inherit` is an action where it stands, and not a source of defaults.
    pub(crate) fn inherits_in_place(self) -> bool {
        self == Self::Battlefront
    }

    /// Whether a line is ignored unless what it names has already been loaded.
    pub(crate) fn needs_order(self) -> bool {
        self == Self::Battlefront
    }

    /// Whether objects of this kind are lost when they come after an unknown one in their file.
    pub(crate) fn stops_before(self, kind: &Kind) -> bool {
        self == Self::Battlefront && kind.origin == Origin::Library
    }

    /// Whether a name with no closing quote is read as it was meant, and not to the line's end.
    pub(crate) fn mends_quotes(self) -> bool {
        self == Self::Modern
    }

    /// Whether sounds that inherit one list also share its place in the cycle, and its entries' rests.
    pub fn shares_lists(self) -> bool {
        self == Self::Battlefront
    }

    /// The kinds that a layer's name can stand for when it has no prefix, in order. A layered
    /// sound is often named after its first layer's sound, so plain sounds come first.
    pub(crate) fn layer_precedence(self) -> &'static [SoundKind] {
        match self {
            Self::Modern => &[
                Sound,
                Stream,
                Playlist,
                Sequence,
                Midi,
                Switch,
                Parameterized,
                Layered,
            ],
            Self::Battlefront => &[Sound, Playlist, Sequence, Midi, Switch],
        }
    }

    /// Whether an ignored duplicate is still checked, since some level may load it alone.
    pub(crate) fn checks_duplicates(self) -> bool {
        self == Self::Battlefront
    }

    /// Whether the layers of a parameterized sound lose their random deviations.
    pub(crate) fn steadies_driven_layers(self) -> bool {
        self == Self::Battlefront
    }
}
