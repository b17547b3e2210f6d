//! The kinds of object that can be played, and the prefixes that choose between them.

use crate::schema::{Kind, PLAYLIST, SOUND, STREAM};

/// A kind of object that can be played.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum SoundKind {
    /// Picks a sample, which is held in memory.
    Sound,
    /// Picks a segment, which is read as it plays.
    Stream,
    /// Plays its tracks one after another, reading each as it plays.
    Playlist,
}

impl SoundKind {
    /// Every kind, in the order in which they win a name that they share.
    pub const ALL: [Self; 3] = [Self::Sound, Self::Stream, Self::Playlist];

    /// What listings, messages and prefixes call it.
    pub const fn word(self) -> &'static str {
        self.table().word
    }

    /// What messages call one entry of its list.
    pub const fn entry_word(self) -> &'static str {
        match self {
            Self::Sound => "sample",
            Self::Stream => "segment",
            Self::Playlist => "track",
        }
    }

    /// Whether its audio is read as it plays.
    pub const fn is_streamed(self) -> bool {
        !matches!(self, Self::Sound)
    }

    pub(crate) const fn table(self) -> &'static Kind {
        match self {
            Self::Sound => &SOUND,
            Self::Stream => &STREAM,
            Self::Playlist => &PLAYLIST,
        }
    }

    /// The property that lists its audio.
    pub(crate) const fn list(self) -> &'static str {
        match self {
            Self::Sound => "SampleList",
            Self::Stream => "SegmentList",
            Self::Playlist => "TrackList",
        }
    }
}

/// Takes `sound:`, `stream:` or `playlist:`, in any letter case, off the front of a name.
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
