//! Audio with no header, whose format the caller gives.

use crate::codec::pcm::{ByteOrder, Wide};
use crate::codec::{Codec, Narrow, Track};
use crate::input::Input;
use crate::stream::Opened;
use crate::{Error, Info, vag};

/// How audio with no header is stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RawFormat {
    /// How the samples are coded.
    pub encoding: RawEncoding,
    /// Frames per second.
    pub rate: u32,
    /// Samples per frame.
    pub channels: u16,
}

/// How the samples of a [`RawFormat`] are coded. PCM is interleaved frame by frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RawEncoding {
    /// Unsigned 8-bit PCM.
    U8,
    /// Signed 16-bit little-endian PCM.
    S16Le,
    /// Signed 24-bit little-endian PCM, in three bytes.
    S24Le,
    /// Signed 32-bit little-endian PCM.
    S32Le,
    /// 32-bit little-endian floating point.
    F32Le,
    /// IMA ADPCM, laid out as in a WAV file.
    ImaAdpcm {
        /// The size of a block, over all channels.
        block_bytes: u16,
    },
    /// Xbox ADPCM: 64 frames in a block of 36 bytes per channel.
    XboxAdpcm,
    /// PlayStation ADPCM. Its flags give the end and the loop, as in a `.vag` file.
    PsAdpcm {
        /// The bytes of one channel that come before the next channel's: a multiple of 16. Mono
        /// ignores it.
        interleave: u32,
    },
}

pub(crate) fn open(
    input: &mut Input,
    format: RawFormat,
    warnings: &mut Vec<String>,
) -> Result<Opened, Error> {
    let RawFormat {
        encoding,
        rate,
        channels,
    } = format;
    if rate == 0 || channels == 0 {
        let what = format!("audio cannot have {channels} channels at {rate} Hz");
        return Err(Error::malformed(what, 0));
    }
    let bytes = 0..input.length();
    let each = |bytes: usize| bytes * usize::from(channels);
    let wide = |wide| Codec::Wide(wide, ByteOrder::Little);
    let (codec, block_bytes) = match encoding {
        RawEncoding::U8 => (Codec::Narrow(Narrow::U8), each(1)),
        RawEncoding::S16Le => (Codec::Narrow(Narrow::S16(ByteOrder::Little)), each(2)),
        RawEncoding::S24Le => (wide(Wide::S24), each(3)),
        RawEncoding::S32Le => (wide(Wide::S32), each(4)),
        RawEncoding::F32Le => (wide(Wide::F32), each(4)),
        RawEncoding::ImaAdpcm { block_bytes } => {
            (Codec::Narrow(Narrow::ImaAdpcm), block_bytes.into())
        }
        RawEncoding::XboxAdpcm => (Codec::Narrow(Narrow::XboxAdpcm), each(36)),
        RawEncoding::PsAdpcm { interleave } => {
            let layout = vag::Layout::packed(bytes, channels, interleave)?;
            return vag::open_blocks(input, layout, rate, None, warnings);
        }
    };
    let track = Track::new(codec, channels, block_bytes, bytes, 0)?;
    let frames = track.frames_in(input.length());
    if frames > 0 && track.frames_in(input.length() - 1) == frames {
        warnings
            .push("the audio ends part of the way through a frame, which is left out".to_owned());
    }
    let info = Info {
        channel_mask: 0,
        ..Info::new(rate, channels, frames, track.is_narrow())
    };
    Ok((info, Box::new(track)))
}
