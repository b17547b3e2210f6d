//! The sound in a Bink 1 file. The picture is never read.
//!
//! | Module | Job |
//! |---|---|
//! | `frames` | Finds a track's packets among the video frames |
//! | `block` | Reads a block's coefficients, and joins blocks together |
//! | `transform` | Coefficients to samples |

mod block;
mod frames;
mod transform;

use crate::input::{Input, field};
use crate::packets::{self, Demuxer};
use crate::stream::Opened;
use crate::{Error, Info};
use block::{BlockDecoder, Coding};
use frames::{Cursor, Frames};

const HEADER: usize = 44;
const MOST_TRACKS: u32 = 256;
const DCT: u16 = 0x1000;
const STEREO: u16 = 0x2000;

/// Opens a track of the file that begins at `start`. Its length is stored nowhere, so this reads
/// the first bytes of every frame.
pub(crate) fn open(
    input: &mut Input,
    start: u64,
    track: usize,
    warnings: &mut Vec<String>,
) -> Result<Opened, Error> {
    let short = || Error::short_header(start);
    let header: [u8; HEADER] = input.array(start)?.ok_or_else(short)?;
    let revision = header[3];
    if !b"bdfghik".contains(&revision) {
        return Err(Error::unsupported(
            format!("Bink revision `{}`", revision.escape_ascii()),
            start + 3,
        ));
    }
    let [length, frame_count, tracks] = [4, 8, 40].map(|at| u32::from_le_bytes(field(&header, at)));
    if tracks == 0 {
        return Err(Error::malformed("this Bink file has no sound", start + 40));
    }
    if tracks > MOST_TRACKS {
        return Err(Error::malformed(
            format!("a Bink file cannot have {tracks} tracks"),
            start + 40,
        ));
    }
    if track >= tracks as usize {
        return Err(Error::NoTrack {
            track,
            tracks: tracks as usize,
        });
    }

    // Three arrays with a word for each track come next: buffer sizes, formats and ids.
    let arrays = start + HEADER as u64 + if revision == b'k' { 4 } else { 0 };
    let array_bytes = 4 * u64::from(tracks);
    let format_at = arrays + array_bytes + 4 * track as u64;
    let format: [u8; 4] = input.array(format_at)?.ok_or_else(short)?;
    let [rate, flags] = [0, 2].map(|at| u16::from_le_bytes(field(&format, at)));
    if rate == 0 {
        return Err(Error::malformed("the sample rate is zero", format_at));
    }
    let coding = Coding {
        rate: rate.into(),
        channels: if flags & STEREO == 0 { 1 } else { 2 },
        dct: flags & DCT != 0,
        revision_b: revision == b'b',
    };
    let decoder = BlockDecoder::new(coding);
    let stated = u64::from(length) + 8;
    let mut demuxer = Frames::new(
        start..start + stated,
        arrays + 3 * array_bytes,
        frame_count,
        track,
        decoder.sizes(),
    );

    let mut end = Cursor::default();
    let frames = demuxer.finish(input, &mut end)?;
    let present = input.length() - start;
    if present < stated {
        warnings.push(format!(
            "the file is cut off: it has {present} of its {stated} bytes"
        ));
    } else if end.damaged > 0 {
        warnings.push(format!(
            "{} of the {frame_count} video frames are damaged, and their sound is left out",
            end.damaged
        ));
    } else if frames == 0 {
        return Err(Error::malformed(
            format!("track {track} of this Bink file has no sound"),
            format_at,
        ));
    }
    let info = Info {
        tracks: tracks as usize,
        ..Info::new(rate.into(), coding.channels as u16, frames, false)
    };
    Ok(packets::open(
        info,
        demuxer,
        Cursor::default(),
        Box::new(decoder),
        0,
    ))
}
