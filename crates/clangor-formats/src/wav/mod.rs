//! The WAV container, with its big-endian (RIFX) and 64-bit (RF64) forms.
//!
//! | Module | Job |
//! |---|---|
//! | `chunks` | Finds the chunks, whatever their order, padding or stated lengths |
//! | `format` | Reads the `fmt ` chunk |
//! | `loops` | Reads and writes the `smpl` chunk |
//! | `writer` | Writes files |

mod chunks;
mod format;
mod loops;
mod writer;

use std::io::{Read, Seek};

pub use writer::{SampleFormat, WavWriter};

use crate::stream::Opened;
use crate::{Error, Info};
use chunks::Chunks;
use format::Format;

/// Reads the headers of the WAV file that begins at `start`.
pub(crate) fn open(
    source: &mut (impl Read + Seek),
    start: u64,
    warnings: &mut Vec<String>,
) -> Result<Opened, Error> {
    let chunks = Chunks::find(source, start, warnings)?;
    let missing = |name: &str| {
        let what = format!("the file ends with no `{name}` chunk");
        Error::malformed(what, chunks.file_length)
    };
    let format = Format::read(chunks.format.as_ref().ok_or_else(|| missing("fmt "))?)?;
    let bytes = chunks.data.clone().ok_or_else(|| missing("data"))?;
    let track = format.track(source, bytes)?;

    let mut frames = track.frames_in(track.bytes.end - track.bytes.start);
    if frames == 0 {
        return Err(Error::no_audio(track.bytes.start));
    }
    // An encoder pads its last block, and gives the true length in `fact`. So many get it wrong
    // that it is believed only when it falls within that block.
    if let Some(stated) = chunks.fact.and_then(|fact| fact.u32(0)).map(u64::from)
        && (1..frames).contains(&stated)
        && frames - stated < track.block_frames()
    {
        frames = stated;
    }

    let sampler = chunks.sampler;
    let info = Info {
        channel_mask: format.channel_mask,
        loop_region: sampler.and_then(|chunk| loops::read(&chunk, frames, warnings)),
        ..Info::new(format.rate, format.channels, frames, track.is_narrow())
    };
    Ok((info, Box::new(track)))
}
