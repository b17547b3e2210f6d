//! MIDI: live messages, and Standard MIDI Files as songs.
//!
//! | Module | Job |
//! |---|---|
//! | `message` | [`Message`]: what a synthesizer acts on |
//! | `sony` | [`Extension`]: the PlayStation 2's own messages |
//! | `song` | [`Song`]: a file's tracks as one list, in seconds |
//! | `chunks` | Finds the header and the tracks |
//! | `track` | The events of one track |
//! | `clock` | From ticks to seconds, and to each [`Beat`] |
//! | `warnings` | Faults that cost a song only part of itself |
//!
//! ```
//! use clangor_formats::midi::{Message, Song};
//! # use clangor_testkit::midi::{Track, file};
//! # let bytes = file(0, 96, &[Track::default().tempo(0, 60.0).at(192, &[0x90, 60, 100]).end(384)]);
//!
//! let song = Song::read(&bytes)?;
//! let note = Message::NoteOn { channel: 0, key: 60, velocity: 100 };
//! assert_eq!((song.tempo, song.length), (60.0, 4.0));
//! assert_eq!(song.events, [(2.0, note)]);
//! assert_eq!(Message::parse(&[0x90, 60, 100]), Ok(Some(note)));
//! # Ok::<(), clangor_formats::Error>(())
//! ```

mod chunks;
mod clock;
mod message;
mod song;
mod sony;
mod track;
mod warnings;

pub use chunks::is_midi;
pub use clock::{Beat, MAX_BEATS};
pub use message::Message;
pub use song::Song;
pub use sony::{Extension, NoteControl};
