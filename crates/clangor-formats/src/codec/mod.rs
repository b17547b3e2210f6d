//! Blocks of bytes to samples, whatever container they came in.
//!
//! | Module | Job |
//! |---|---|
//! | `pcm` | Integer and floating-point PCM |
//! | `g711` | A-law and mu-law |
//! | `ima` | IMA ADPCM and its Xbox form |
//! | `ms_adpcm` | Microsoft ADPCM |
//! | `ps_adpcm` | PlayStation ADPCM |
//! | `symphonia` | FLAC and MP3 |
//!
//! All but the last two have blocks of a fixed size that decode on their own, so a [`Track`] of them
//! can be read from anywhere. A block of PCM is one frame.

mod g711;
mod ima;
pub(crate) mod ms_adpcm;
pub(crate) mod pcm;
pub(crate) mod ps_adpcm;
#[cfg(any(feature = "flac", feature = "mp3"))]
pub(crate) mod symphonia;

use std::io;
use std::ops::Range;

use crate::input::Input;
use crate::stream::{Run, Stream};
use crate::{Error, Samples};

/// Roughly how many bytes of the file are decoded at a time.
const BATCH_BYTES: u64 = 16 * 1024;

/// How samples are stored.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Codec {
    /// Anything that gives 16-bit samples.
    Narrow(Narrow),
    /// PCM of more than 16 bits.
    Wide(pcm::Wide, pcm::ByteOrder),
}

/// The codecs that give 16-bit samples.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Narrow {
    U8,
    S16(pcm::ByteOrder),
    ALaw,
    MuLaw,
    ImaAdpcm,
    XboxAdpcm,
    /// With the file's table of predictor coefficients.
    MsAdpcm(Vec<[i16; 2]>),
}

/// A run of blocks in a file. The last may be short.
#[derive(Debug)]
pub(crate) struct Track {
    codec: Codec,
    channels: usize,
    block_bytes: usize,
    /// Where the blocks are in the file.
    pub(crate) bytes: Range<u64>,
}

impl Stream for Track {
    fn load(&mut self, input: &mut Input, frame: u64, out: &mut Samples) -> io::Result<Run> {
        let block_bytes = self.block_bytes as u64;
        let block = frame / self.block_frames();
        let offset = self.bytes.start + block * block_bytes;
        let length = BATCH_BYTES
            .next_multiple_of(block_bytes)
            .min(self.bytes.end - offset);
        Ok(Run {
            first: block * self.block_frames(),
            damage: self.decode(input.at(offset, length as usize)?, out),
        })
    }
}

impl Track {
    /// Fails if a block holds no frame, and blames the byte at `declared_at`.
    pub(crate) fn new(
        codec: Codec,
        channels: u16,
        block_bytes: usize,
        bytes: Range<u64>,
        declared_at: u64,
    ) -> Result<Self, Error> {
        let track = Self {
            codec,
            channels: channels.into(),
            block_bytes,
            bytes,
        };
        if block_bytes == 0 || track.block_frames() == 0 {
            let what = format!("a block of {block_bytes} bytes is too small to hold a frame");
            return Err(Error::malformed(what, declared_at));
        }
        Ok(track)
    }

    /// Whether it decodes to 16-bit samples.
    pub(crate) fn is_narrow(&self) -> bool {
        matches!(self.codec, Codec::Narrow(_))
    }

    /// The frames in a whole block.
    pub(crate) fn block_frames(&self) -> u64 {
        self.frames_in_block(self.block_bytes) as u64
    }

    /// The frames that the first `bytes` bytes of a run of blocks decode to.
    pub(crate) fn frames_in(&self, bytes: u64) -> u64 {
        let block_bytes = self.block_bytes as u64;
        let rest = self.frames_in_block((bytes % block_bytes) as usize);
        bytes / block_bytes * self.block_frames() + rest as u64
    }

    fn frames_in_block(&self, bytes: usize) -> usize {
        match self.codec {
            Codec::Narrow(Narrow::ImaAdpcm) => ima::frames(bytes, self.channels),
            // The Xbox drops the last code of each block, which makes the count a round number.
            Codec::Narrow(Narrow::XboxAdpcm) => ima::frames(bytes, self.channels).saturating_sub(1),
            Codec::Narrow(Narrow::MsAdpcm(_)) => ms_adpcm::frames(bytes, self.channels),
            _ => bytes / self.block_bytes,
        }
    }

    /// Fills `out` with the decoded `bytes`. If some could not be decoded and are silent, says what
    /// they were.
    fn decode(&self, bytes: &[u8], out: &mut Samples) -> Option<&'static str> {
        match (&self.codec, out) {
            (Codec::Narrow(codec), Samples::I16(out)) => {
                (!self.decode_narrow(codec, bytes, out)).then_some("damaged ADPCM blocks")
            }
            (Codec::Wide(codec, order), Samples::F32(out)) => {
                (!codec.decode(bytes, *order, out)).then_some("infinite or NaN samples")
            }
            _ => unreachable!("the buffer comes from `Info::empty_samples`"),
        }
    }

    /// Returns whether every block was sound.
    fn decode_narrow(&self, codec: &Narrow, bytes: &[u8], out: &mut Vec<i16>) -> bool {
        match codec {
            Narrow::U8 => out.extend(bytes.iter().copied().map(pcm::unsigned_8)),
            Narrow::S16(order) => pcm::signed_16(bytes, *order, out),
            Narrow::ALaw => out.extend(bytes.iter().copied().map(g711::a_law)),
            Narrow::MuLaw => out.extend(bytes.iter().copied().map(g711::mu_law)),
            Narrow::ImaAdpcm | Narrow::XboxAdpcm => {
                return self.each_block(bytes, out, ima::decode);
            }
            Narrow::MsAdpcm(table) => {
                return self.each_block(bytes, out, |block, channel, channels, out| {
                    ms_adpcm::decode(block, channel, channels, table, out)
                });
            }
        }
        true
    }

    /// Has `decode` fill each channel of each block's frames, which begin as silence.
    fn each_block(
        &self,
        bytes: &[u8],
        out: &mut Vec<i16>,
        decode: impl Fn(&[u8], usize, usize, &mut [i16]) -> bool,
    ) -> bool {
        let mut sound = true;
        for block in bytes.chunks(self.block_bytes) {
            let start = out.len();
            out.resize(start + self.frames_in_block(block.len()) * self.channels, 0);
            if out.len() > start {
                for channel in 0..self.channels {
                    sound &= decode(block, channel, self.channels, &mut out[start..]);
                }
            }
        }
        sound
    }
}

fn clamp_to_16_bits(value: i64) -> i16 {
    value.clamp(i16::MIN.into(), i16::MAX.into()) as i16
}
