//! What the PlayStation 2's synthesizer adds to MIDI: notes with tags, and controls for single notes.

use super::message::fourteen_bits;

pub(super) const NEXT_NOTE: u8 = 0xF9;
pub(super) const TAGGED: u8 = 0xFD;
const NOTE: u8 = 0x10;
/// In the byte of a channel, and as a tag.
const ANY_KEY: u8 = 0x10;
const ANY_TAG: u8 = 127;

/// A message that begins with `0xF9` or `0xFD`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Extension {
    /// A control for the channel's next note that gets a voice.
    NextNote(NoteControl),
    /// A key goes down or, with a velocity of 0, comes up.
    Note {
        /// Middle C is 60.
        key: u8,
        /// It tells notes of one key apart.
        tag: u8,
        /// From 0.
        velocity: u8,
    },
    /// A control for the notes that are sounding.
    Change {
        /// `None` matches any.
        key: Option<u8>,
        /// Likewise.
        tag: Option<u8>,
        /// What they are given.
        control: NoteControl,
    },
}

/// A value that a note has in place of its channel's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum NoteControl {
    /// From 0 to 127.
    Expression(u8),
    /// From 0 to 127, with the middle at 64.
    Pan(u8),
    /// From 0 to 16,383, with 8,192 at rest.
    Bend(u16),
}

impl NoteControl {
    fn new(kind: u8, low: u8, high: u8) -> Option<Self> {
        match kind {
            0 => Some(Self::Expression(low)),
            1 => Some(Self::Pan(low)),
            2 => Some(Self::Bend(fourteen_bits(low, high))),
            _ => None,
        }
    }
}

/// The data bytes that follow either status. With none, each is one of MIDI's undefined real-time messages.
pub(super) fn data_len(status: u8) -> usize {
    if status == NEXT_NOTE { 4 } else { 6 }
}

/// The channel and the meaning of a message, if it has any.
pub(super) fn parse(status: u8, data: &[u8]) -> Option<(u8, Extension)> {
    let (channel, extension) = match (status, data) {
        (NEXT_NOTE, &[kind, channel, low, high]) => (
            channel,
            Extension::NextNote(NoteControl::new(kind, low, high)?),
        ),
        (TAGGED, &[NOTE, channel, key, tag, velocity, _]) => {
            (channel, Extension::Note { key, tag, velocity })
        }
        (TAGGED, &[kind, channel, key, tag, low, high]) => (
            channel,
            Extension::Change {
                key: (channel & ANY_KEY == 0).then_some(key),
                tag: (tag != ANY_TAG).then_some(tag),
                control: NoteControl::new(kind, low, high)?,
            },
        ),
        _ => return None,
    };
    Some((channel & 0x0F, extension))
}
