use std::fmt;

use clangor_formats::thug::track_key;
use clangor_script::{SoundKind, split_kind};

use crate::bank::spelt_checksum;

/// A name as the audio thread knows it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Key {
    pub hash: u32,
    /// The kind of sound, if the name says.
    pub kind: Option<SoundKind>,
}

/// The name of a sound, or of anything else in the language. Letter case never matters.
///
/// Where kinds of sound share a name, it means the first of `switch`, `parameterized`, `layered`, `sound`,
/// `stream`, `playlist`, `sequence`, `midi`, `watchers` and `music`. A prefix chooses another, as in `stream:wind`.
///
/// Any `&str` converts into a name. A constant saves hashing the text on each call:
///
/// ```
/// const JUMP: clangor::Name = clangor::Name::new("jump");
/// assert_eq!(JUMP, "Jump");
/// ```
#[derive(Clone, Copy)]
pub struct Name<'a> {
    pub(crate) key: Key,
    /// Empty where only the hash is known.
    pub(crate) text: &'a str,
}

impl<'a> Name<'a> {
    /// The name spelt `text`.
    pub const fn new(text: &'a str) -> Self {
        let (kind, text) = split_kind(text);
        Self {
            key: Key {
                hash: clangor_script::hash(text),
                kind,
            },
            text,
        }
    }

    /// The file with this checksum, in a bank loaded with [`files_as`](crate::Loader::files_as).
    pub const fn checksum(checksum: u32) -> Self {
        Self::from_hash(checksum, "")
    }

    pub(crate) const fn from_hash(hash: u32, text: &'a str) -> Self {
        Self {
            key: Key { hash, kind: None },
            text,
        }
    }

    /// The checksum of the file that this would name.
    pub(crate) fn as_checksum(&self) -> u32 {
        match self.text {
            "" => self.key.hash,
            text => spelt_checksum(text).unwrap_or_else(|| track_key(text)),
        }
    }
}

impl<'a> From<&'a str> for Name<'a> {
    fn from(text: &'a str) -> Self {
        Self::new(text)
    }
}

impl<'a> From<&'a String> for Name<'a> {
    fn from(text: &'a String) -> Self {
        Self::new(text)
    }
}

impl<'a, T: Copy + Into<Name<'a>>> PartialEq<T> for Name<'_> {
    fn eq(&self, other: &T) -> bool {
        self.key.hash == (*other).into().key.hash
    }
}

impl Eq for Name<'_> {}

impl fmt::Display for Name<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.text {
            "" if self.key.hash != 0 => write!(f, "{:#010x}", self.key.hash),
            text => f.pad(text),
        }
    }
}

impl fmt::Debug for Name<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\"{self}\"")
    }
}
