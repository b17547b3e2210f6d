//! Blocks of bytes to samples, whatever container they came in.
//!
//! | Module | Job |
//! |---|---|
//! | `pcm` | Integer and floating-point PCM |
//! | `g711` | A-law and mu-law |
//! | `ima` | IMA ADPCM and its Xbox form |
//! | `ms_adpcm` | Microsoft ADPCM |
//!
//! Every codec here has blocks of a fixed size that decode on their own, so seeking is exact. A
//! block of PCM is one frame.

mod g711;
mod ima;
pub(crate) mod ms_adpcm;
pub(crate) mod pcm;

use std::ops::Range;

use crate::Samples;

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

impl Codec {
    /// An empty buffer of the kind that this codec decodes to.
    pub(crate) fn empty_samples(&self) -> Samples {
        match self {
            Self::Narrow(_) => Samples::I16(Vec::new()),
            Self::Wide(..) => Samples::F32(Vec::new()),
        }
    }
}

/// A run of blocks in a file. The last may be short.
#[derive(Debug)]
pub(crate) struct Track {
    pub(crate) codec: Codec,
    pub(crate) channels: usize,
    pub(crate) block_bytes: usize,
    /// Where the blocks are in the file.
    pub(crate) bytes: Range<u64>,
}

impl Track {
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

    /// Replaces `out`, which came from [`Codec::empty_samples`], with the decoded `bytes`. If some
    /// could not be decoded and are silent, says what they were.
    pub(crate) fn decode(&self, bytes: &[u8], out: &mut Samples) -> Option<&'static str> {
        out.clear();
        match (&self.codec, out) {
            (Codec::Narrow(codec), Samples::I16(out)) => {
                (!self.decode_narrow(codec, bytes, out)).then_some("damaged ADPCM blocks")
            }
            (Codec::Wide(codec, order), Samples::F32(out)) => {
                (!codec.decode(bytes, *order, out)).then_some("infinite or NaN samples")
            }
            _ => unreachable!("the buffer comes from `Codec::empty_samples`"),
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
