//! The two sets of loader rules. The rest of the crate asks what a rule is, never whose it is.

use crate::SoundKind::{self, Layered, Music, Parameterized, Playlist, Sound, Stream, Switch};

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
                Music,
            ],
        }
    }

    /// Whether the layers of a parameterized sound lose their random deviations.
    pub(crate) fn steadies_driven_layers(self) -> bool {
        self == Self::Battlefront
    }
}
