//! Clangor's audio file readers and writers.
//!
//! This crate is internal: `clangor` pins it exactly, and its API may change in any release.
//!
//! | Module | Job |
//! |---|---|
//! | `decoder` | [`Decoder`] and [`decode`]: any supported file, piece by piece or whole |
//! | `container` | Tells kinds of file apart by their first bytes |
//! | `wav` | The WAV container: reading, and [`WavWriter`] |
//! | `codec` | Blocks of bytes to samples: PCM, G.711 and ADPCM |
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

mod audio;
mod codec;
mod container;
mod decoder;
mod error;
mod input;
mod raw;
mod section;
mod seek_index;
mod stream;
pub mod thug;
mod vag;
mod wav;

pub use audio::{Audio, Info, Samples};
pub use decoder::{Decoder, decode};
pub use error::Error;
pub use raw::{RawEncoding, RawFormat};
pub use section::Section;
pub use wav::{SampleFormat, WavWriter};
