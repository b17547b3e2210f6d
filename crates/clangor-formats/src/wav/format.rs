//! Reads the `fmt ` chunk, which says how the audio is stored.

use std::io::{self, Read, Seek};
use std::ops::Range;

use super::chunks::Chunk;
use crate::Error;
use crate::audio::fit_mask;
use crate::codec::ms_adpcm::STANDARD_PREDICTORS;
use crate::codec::pcm::{ByteOrder, Wide};
use crate::codec::{Codec, Narrow, Track};
use crate::container::read_at;

pub(super) const PCM: u16 = 0x0001;
const MS_ADPCM: u16 = 0x0002;
pub(super) const FLOAT: u16 = 0x0003;
const A_LAW: u16 = 0x0006;
const MU_LAW: u16 = 0x0007;
const IMA_ADPCM: u16 = 0x0011;
const XBOX_ADPCM: u16 = 0x0069;
pub(super) const EXTENSIBLE: u16 = 0xFFFE;

/// An extensible header names its codec by a GUID: the plain tag, 0, 0x10 and then these bytes.
pub(super) const GUID_TAIL: [u8; 8] = [0x80, 0x00, 0x00, 0xAA, 0x00, 0x38, 0x9B, 0x71];

/// The same for ambisonic B-format, whose samples are stored in the ordinary way.
const AMBISONIC_GUID_TAIL: [u8; 8] = [0x86, 0x44, 0xC8, 0xC1, 0xCA, 0x00, 0x00, 0x00];

/// What the `fmt ` chunk says.
pub(super) struct Format {
    pub(super) rate: u32,
    pub(super) channels: u16,
    pub(super) channel_mask: u32,
    codec: Codec,
    block_bytes: usize,
    /// The bits of each sample that carry sound.
    valid_bits: u16,
    offset: u64,
}

impl Format {
    pub(super) fn read(chunk: &Chunk) -> Result<Self, Error> {
        let offset = chunk.offset;
        let short = || Error::malformed("the `fmt ` chunk is too short", offset);
        let field = |at| chunk.u16(at).ok_or_else(short);
        let (mut tag, channels, block_align) = (field(0)?, field(2)?, field(12)?);
        let rate = chunk.u32(4).ok_or_else(short)?;
        // The oldest form of the chunk ends before this field.
        let bits = chunk.u16(14).unwrap_or(0);
        if channels == 0 {
            return Err(Error::malformed(
                "the number of channels is zero",
                offset + 2,
            ));
        }
        if rate == 0 {
            return Err(Error::malformed("the sample rate is zero", offset + 4));
        }

        let (mut valid_bits, mut channel_mask, mut extra) = (bits, 0, 18);
        if tag == EXTENSIBLE {
            if ![GUID_TAIL, AMBISONIC_GUID_TAIL].contains(&chunk.bytes(32).ok_or_else(short)?) {
                return Err(Error::unsupported(
                    "a WAV codec with an unknown GUID",
                    offset + 24,
                ));
            }
            // Big-endian writers disagree on whether the tag is swapped as two bytes or as four.
            tag = field(24)? | field(26)?;
            valid_bits = field(18)?;
            channel_mask = fit_mask(chunk.u32(20).unwrap_or(0), channels);
            extra = 40;
        }

        let width = sample_width(bits, block_align, channels);
        let frame = |width: u16| usize::from(width) * usize::from(channels);
        let adpcm = |codec| (Codec::Narrow(codec), usize::from(block_align));
        let (codec, block_bytes) = match tag {
            PCM | FLOAT if width == 0 => {
                return Err(Error::malformed("the sample size is zero", offset + 14));
            }
            PCM | FLOAT => (pcm(tag, width, chunk)?, frame(width)),
            A_LAW => (Codec::Narrow(Narrow::ALaw), frame(1)),
            MU_LAW => (Codec::Narrow(Narrow::MuLaw), frame(1)),
            IMA_ADPCM if matches!(bits, 2 | 3 | 5) => {
                return Err(Error::unsupported(
                    format!("{bits}-bit IMA ADPCM"),
                    offset + 14,
                ));
            }
            IMA_ADPCM => adpcm(Narrow::ImaAdpcm),
            XBOX_ADPCM => adpcm(Narrow::XboxAdpcm),
            MS_ADPCM => adpcm(Narrow::MsAdpcm(predictors(chunk, extra))),
            _ => return Err(Error::unsupported(describe(tag), offset)),
        };
        Ok(Self {
            rate,
            channels,
            channel_mask,
            codec,
            block_bytes,
            valid_bits,
            offset,
        })
    }

    /// The track that this format makes of the file's `bytes`.
    pub(super) fn track(
        &self,
        source: &mut (impl Read + Seek),
        bytes: Range<u64>,
    ) -> Result<Track, Error> {
        let mut codec = self.codec.clone();
        if let Codec::Wide(wide @ Wide::S32, order) = &mut codec
            && self.valid_bits == 24
            && is_low_aligned(source, bytes.clone(), *order)?
        {
            *wide = Wide::S24Low;
        }
        Track::new(
            codec,
            self.channels,
            self.block_bytes,
            bytes,
            self.offset + 12,
        )
    }
}

/// The bytes that a PCM sample takes. The block size is believed where it gives a sample one spare
/// byte at most, or fills in for a missing bit count; otherwise it is a writer's slip.
fn sample_width(bits: u16, block_align: u16, channels: u16) -> u16 {
    match (bits.div_ceil(8), block_align / channels) {
        (0, stated) | (3, stated @ 4) => stated,
        (needed, _) => needed,
    }
}

fn pcm(tag: u16, width: u16, chunk: &Chunk) -> Result<Codec, Error> {
    let wide = match (tag, width) {
        (PCM, 1) => return Ok(Codec::Narrow(Narrow::U8)),
        (PCM, 2) => return Ok(Codec::Narrow(Narrow::S16(chunk.order))),
        (PCM, 3) => Wide::S24,
        (PCM, 4) => Wide::S32,
        (PCM, 8) => Wide::S64,
        (FLOAT, 4) => Wide::F32,
        (FLOAT, 8) => Wide::F64,
        _ => {
            let kind = if tag == PCM {
                "integer"
            } else {
                "floating-point"
            };
            let what = format!("{}-bit {kind} PCM", u32::from(width) * 8);
            return Err(Error::unsupported(what, chunk.offset + 14));
        }
    };
    Ok(Codec::Wide(wide, chunk.order))
}

/// Microsoft ADPCM's table, from the codec's own fields at `extra`.
fn predictors(chunk: &Chunk, extra: usize) -> Vec<[i16; 2]> {
    let count = chunk.u16(extra + 2).unwrap_or(0);
    let pair = |at| Some([chunk.u16(at)?, chunk.u16(at + 2)?].map(u16::cast_signed));
    let offsets = (extra + 4..).step_by(4).take(count.into());
    let mut table: Vec<_> = offsets.map_while(pair).collect();
    table.extend(STANDARD_PREDICTORS.iter().skip(table.len()));
    table
}

/// Whether 24-bit samples lie in the low three bytes of their four.
///
/// The standard puts them in the high three, but ALSA's recorder and others use the low three under
/// the same header. Only the audio tells: they fill the lowest byte and leave the highest unused.
fn is_low_aligned(
    source: &mut (impl Read + Seek),
    bytes: Range<u64>,
    order: ByteOrder,
) -> io::Result<bool> {
    const STRIDE: u64 = 16 * 1024;
    const ENOUGH_EVIDENCE: u32 = 1 << 18;
    let mut low_bytes_used = 0;
    let mut offset = bytes.start;
    while offset < bytes.end && low_bytes_used < ENOUGH_EVIDENCE {
        let piece = read_at(source, offset, STRIDE.min(bytes.end - offset))?;
        for [lowest, _, third, highest] in order.words(&piece) {
            let extends_sign = highest == 0xFF && third >= 0x80;
            if highest != 0 && !extends_sign {
                return Ok(false);
            }
            low_bytes_used += u32::from(lowest != 0);
        }
        offset += STRIDE;
    }
    Ok(low_bytes_used > 0)
}

fn describe(tag: u16) -> String {
    let name = match tag {
        0x0020 => "Yamaha ADPCM",
        0x0022 => "TrueSpeech",
        0x0031 => "GSM 6.10",
        0x0050 => "MPEG audio",
        0x0055 => "MP3",
        0x00FF | 0x1610 => "AAC",
        0x0160..=0x0163 => "Windows Media Audio",
        0x0165 | 0x0166 => "XMA",
        0x0270 => "ATRAC3",
        0x2000 => "AC-3",
        0x566F | 0x674F..=0x6751 | 0x676F..=0x6771 => "Vorbis",
        0xF1AC => "FLAC",
        _ => return format!("WAV codec {tag:#06x}"),
    };
    format!("{name} (WAV codec {tag:#06x})")
}
