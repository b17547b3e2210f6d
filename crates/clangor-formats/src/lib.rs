//! Clangor's audio file readers and writers.
//!
//! This crate is internal: `clangor` pins it exactly, and its API may change in any release.
//!
//! | Module | Job |
//! |---|---|
//! | `decoder` | [`Decoder`] and [`decode`]: any supported file, piece by piece or whole |
//! | `container` | Tells kinds of file apart by their first bytes, and opens them |
//! | `wav` | The WAV container: reading, and [`WavWriter`] |
//! | `ogg`, `flac`, `mp3`, `bink`, `vag` | The other kinds of file |
//! | `raw` | [`RawFormat`]: audio with no header |
//! | `codec` | Bytes to samples: PCM, G.711, ADPCM, FLAC and MP3 |
//! | `vorbis` | The Vorbis codec |
//! | `tags` | Loop points from Vorbis comments and ID3 |
//! | `stream` | What every format gives the decoder |
//! | `packets`, `seek_index` | Exact seeking for codecs that carry state |
//! | `input`, `bits` | Buffered bytes, and bit fields |
//! | [`midi`] | MIDI messages, and Standard MIDI Files |
//! | [`munged`] | Star Wars Battlefront's levels, banks, streams and configs |
//! | [`soundfont`] | SoundFont 1 and 2 banks, and the PlayStation 2's |
//! | [`thug`] | Tony Hawk's Underground's checksums and archive index |
//! | `section` | [`Section`]: part of a file, as a file of its own |
//! | `audio` | [`Audio`], [`Samples`] and [`Info`]: what decoding gives |
//! | `error` | [`Error`] |
//!
//! ```
//! use clangor_formats::{SampleFormat, Samples, WavWriter, decode};
//!
//! let mut writer = WavWriter::new(std::io::Cursor::new(Vec::new()), 22_050, 1, SampleFormat::S16)?;
//! writer.write(&[0.0, 0.5, -1.0])?;
//! let file = writer.finish()?.into_inner();
//!
//! let audio = decode(&file)?;
//! assert_eq!(audio.rate, 22_050);
//! assert_eq!(audio.samples, Samples::I16(vec![0, 16_384, -32_768]));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

// What the compressed formats share is used in part, or not at all, by a build that lacks some of them.
#![cfg_attr(
    not(all(
        feature = "flac",
        feature = "mp3",
        feature = "opus",
        feature = "vorbis"
    )),
    allow(dead_code)
)]

mod audio;
mod bink;
mod bits;
mod codec;
mod container;
mod decoder;
mod error;
#[cfg(feature = "flac")]
mod flac;
mod input;
pub mod midi;
#[cfg(feature = "mp3")]
mod mp3;
pub mod munged;
#[cfg(any(feature = "opus", feature = "vorbis"))]
mod ogg;
mod packets;
mod raw;
mod section;
mod seek_index;
pub mod soundfont;
mod stream;
mod tags;
pub mod thug;
mod vag;
#[cfg(feature = "vorbis")]
mod vorbis;
mod wav;

pub use audio::{Audio, Info, Samples, fit_loop};
pub use decoder::{Decoder, decode};
pub use error::Error;
pub use raw::{RawEncoding, RawFormat};
pub use section::Section;
pub use wav::{SampleFormat, WavWriter};
