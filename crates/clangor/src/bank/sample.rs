//! Audio that a game holds in memory, with no header.

use std::fmt;
use std::ops::Range;

use clangor_formats::{RawEncoding, RawFormat};

use super::audio_file::AudioFile;
use super::place::{Bytes, Place};

/// Audio from memory, for [`Loader::sample`](crate::Loader::sample). Clones share the audio.
///
/// A value that makes no sense, such as a rate of 0, becomes a [`Diagnostic`](crate::Diagnostic)
/// that names the sample.
///
/// ```
/// use clangor::{Bank, Sample};
///
/// let square = Sample::from_i16(&[8000, 8000, -8000, -8000], 8000, 1).loop_region(0..4);
/// let bank = Bank::loader()
///     .sample("square", square)
///     .file("a.snd", r#"Sound() { Name("beep"); Looping(1); SampleList() { Sample("square"); } }"#)
///     .load()?;
/// # Ok::<(), clangor::Error>(())
/// ```
#[derive(Clone)]
#[must_use]
pub struct Sample {
    bytes: Bytes,
    format: RawFormat,
    loop_region: Option<Range<u64>>,
}

/// How the bytes of a [`Sample`] are coded. PCM is little-endian, and interleaved frame by frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Encoding {
    /// Unsigned 8-bit PCM.
    U8,
    /// Signed 16-bit PCM.
    S16,
    /// Signed 24-bit PCM, in three bytes.
    S24,
    /// Signed 32-bit PCM.
    S32,
    /// 32-bit floating point, with a full scale of 1.
    F32,
    /// IMA ADPCM, laid out as in a WAV file.
    ImaAdpcm {
        /// The size of a block, over all channels.
        block_bytes: u16,
    },
    /// Xbox ADPCM: 64 frames in a block of 36 bytes for each channel.
    XboxAdpcm,
    /// PlayStation ADPCM. Its flags give the end and the loop, as in a `.vag` file.
    PsAdpcm {
        /// The bytes of one channel that come before the next channel's: a multiple of 16. Mono
        /// ignores it.
        interleave: u32,
    },
}

impl Sample {
    /// Interleaved 16-bit frames, at `rate` frames a second.
    pub fn from_i16(samples: &[i16], rate: u32, channels: usize) -> Self {
        let bytes = samples.iter().flat_map(|sample| sample.to_le_bytes());
        Self::from_bytes(Vec::from_iter(bytes), Encoding::S16, rate, channels)
    }

    /// Interleaved frames with a full scale of 1, at `rate` frames a second.
    pub fn from_f32(samples: &[f32], rate: u32, channels: usize) -> Self {
        let bytes = samples.iter().flat_map(|sample| sample.to_le_bytes());
        Self::from_bytes(Vec::from_iter(bytes), Encoding::F32, rate, channels)
    }

    /// Coded audio with no header. For a whole file, use [`Loader::file`](crate::Loader::file).
    pub fn from_bytes(
        bytes: impl Into<Vec<u8>>,
        encoding: Encoding,
        rate: u32,
        channels: usize,
    ) -> Self {
        let encoding = match encoding {
            Encoding::U8 => RawEncoding::U8,
            Encoding::S16 => RawEncoding::S16Le,
            Encoding::S24 => RawEncoding::S24Le,
            Encoding::S32 => RawEncoding::S32Le,
            Encoding::F32 => RawEncoding::F32Le,
            Encoding::ImaAdpcm { block_bytes } => RawEncoding::ImaAdpcm { block_bytes },
            Encoding::XboxAdpcm => RawEncoding::XboxAdpcm,
            Encoding::PsAdpcm { interleave } => RawEncoding::PsAdpcm { interleave },
        };
        Self {
            bytes: bytes.into().into(),
            format: RawFormat {
                encoding,
                rate,
                channels: channels.try_into().unwrap_or(u16::MAX),
            },
            loop_region: None,
        }
    }

    /// Sets the frames that a looping sound repeats. Those before them play once.
    pub fn loop_region(self, frames: Range<u64>) -> Self {
        Self {
            loop_region: Some(frames),
            ..self
        }
    }

    pub(super) fn into_file(self, name: &str) -> AudioFile {
        AudioFile {
            raw: Some(self.format),
            loop_region: self.loop_region,
            ..AudioFile::new(name.into(), Place::Memory(self.bytes))
        }
    }
}

impl fmt::Debug for Sample {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Sample")
            .field("bytes", &self.bytes.as_ref().len())
            .field("format", &self.format)
            .field("loop_region", &self.loop_region)
            .finish()
    }
}
