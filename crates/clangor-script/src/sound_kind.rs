//! The kinds of object that can be played, and the prefixes that choose between them.

use crate::schema::{
    Kind, LAYERED, MIDI, MUSIC, PARAMETERIZED, PLAYLIST, SEQUENCE, SOUND, STREAM, SWITCH, WATCHERS,
};

/// A kind of object that can be played.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum SoundKind {
    /// Plays one of its cases, by a game's value.
    Switch,
    /// Plays the layers of a layered sound, with graphs attached.
    Parameterized,
    /// Plays all of its layers.
    Layered,
    /// Picks a sample, which is held in memory, or strikes a patch.
    Sound,
    /// Picks a segment, which is read as it plays.
    Stream,
    /// Plays its tracks one after another, reading each as it plays.
    Playlist,
    /// Plays other sounds on a count of beats.
    Sequence,
    /// Plays a synthesizer, and its song if it has one.
    Midi,
    /// Plays, stops and controls other sounds as a game's values change.
    Watchers,
    /// Asks for its stream, which plays when no other piece outranks it.
    Music,
}

impl SoundKind {
    /// Every kind, in the `modern` order of [precedence](crate::Rules::precedence).
    pub const ALL: [Self; 10] = [
        Self::Switch,
        Self::Parameterized,
        Self::Layered,
        Self::Sound,
        Self::Stream,
        Self::Playlist,
        Self::Sequence,
        Self::Midi,
        Self::Watchers,
        Self::Music,
    ];

    /// What messages call it.
    pub fn noun(self) -> &'static str {
        self.table().noun()
    }

    /// What listings and prefixes call it.
    pub const fn word(self) -> &'static str {
        self.table().word
    }

    /// What messages call one entry of its list.
    pub const fn entry_word(self) -> &'static str {
        match self {
            Self::Switch => "case",
            Self::Parameterized | Self::Layered => "layer",
            Self::Sound => "sample",
            Self::Stream => "segment",
            Self::Playlist => "track",
            Self::Sequence => "step",
            Self::Midi => "song",
            Self::Watchers => "watcher",
            Self::Music => "stream",
        }
    }

    /// Whether its audio is read as it plays.
    pub const fn is_streamed(self) -> bool {
        matches!(self, Self::Stream | Self::Playlist)
    }

    /// Whether it is made of layers or cases.
    pub const fn has_parts(self) -> bool {
        matches!(self, Self::Switch | Self::Parameterized | Self::Layered)
    }

    /// Whether it makes audio of its own, and so has a gain, distances and the like.
    pub(crate) const fn is_source(self) -> bool {
        matches!(
            self,
            Self::Sound | Self::Stream | Self::Playlist | Self::Midi
        )
    }

    pub(crate) const fn table(self) -> &'static Kind {
        match self {
            Self::Switch => &SWITCH,
            Self::Parameterized => &PARAMETERIZED,
            Self::Layered => &LAYERED,
            Self::Sound => &SOUND,
            Self::Stream => &STREAM,
            Self::Playlist => &PLAYLIST,
            Self::Sequence => &SEQUENCE,
            Self::Midi => &MIDI,
            Self::Watchers => &WATCHERS,
            Self::Music => &MUSIC,
        }
    }

    /// The property that lists its audio, if it has any.
    pub(crate) const fn list(self) -> Option<&'static str> {
        match self {
            Self::Switch
            | Self::Parameterized
            | Self::Layered
            | Self::Sequence
            | Self::Midi
            | Self::Watchers
            | Self::Music => None,
            Self::Sound => Some("SampleList"),
            Self::Stream => Some("SegmentList"),
            Self::Playlist => Some("TrackList"),
        }
    }
}

/// Takes a kind's prefix, such as `sound:` or `layered:`, in any letter case, off a name.
///
/// ```
/// use clangor_script::{SoundKind, split_kind};
///
/// assert_eq!(split_kind("Stream:theme"), (Some(SoundKind::Stream), "theme"));
/// assert_eq!(split_kind("act:one"), (None, "act:one"));
/// ```
pub const fn split_kind(name: &str) -> (Option<SoundKind>, &str) {
    let mut kinds = SoundKind::ALL.as_slice();
    while let [kind, others @ ..] = kinds {
        if let Some((prefix, rest)) = name.split_at_checked(kind.word().len() + 1)
            && let [word @ .., b':'] = prefix.as_bytes()
            && word.eq_ignore_ascii_case(kind.word().as_bytes())
        {
            return (Some(*kind), rest);
        }
        kinds = others;
    }
    (None, name)
}
