//! FLAC files.
//!
//! | Module | Job |
//! |---|---|
//! | `header` | The stream's description, and each frame's header |
//! | `frames` | Finds frames, by their checksums |

mod frames;
mod header;

use std::io::BufReader;

use crate::codec::symphonia::FLAC;
use crate::input::Input;
use crate::packets::{self, Demuxer, contained, credible_frames};
use crate::stream::Opened;
use crate::tags::{Tags, comments};
use crate::{Error, Info, Section};
use frames::Frames;
use header::{STREAM_INFO_BYTES, StreamInfo};

const COMMENTS: u8 = 4;
const LAST_BLOCK: u8 = 0x80;

/// The speakers that one to eight channels mean, unless a tag says otherwise.
const MASKS: [u32; 8] = [0x4, 0x3, 0x7, 0x33, 0x607, 0x60F, 0x70F, 0x63F];

/// Opens the file that begins at `start`. Its length is that of the frames that are there.
pub(crate) fn open(
    input: &mut Input,
    start: u64,
    mut tags: Tags,
    warnings: &mut Vec<String>,
) -> Result<Opened, Error> {
    let short = || Error::short_header(start);
    let description: [u8; STREAM_INFO_BYTES] = input.array(start + 8)?.ok_or_else(short)?;
    let mut codec = FLAC.decoder(&description, start + 8, 0)?;
    let stream = StreamInfo::read(&description);
    let mut offset = start + 4;
    loop {
        let [kind, a, b, c] = input.array(offset)?.ok_or_else(short)?;
        let body = offset + 4..offset + 4 + u64::from(u32::from_be_bytes([0, a, b, c]));
        offset = body.end;
        if kind & !LAST_BLOCK == COMMENTS {
            comments::read(
                BufReader::new(Section::new(&mut input.source, body)?),
                &mut tags,
            )?;
        }
        if kind & LAST_BLOCK != 0 {
            break;
        }
    }

    let mut info = Info::new(stream.rate, stream.channels, 0, stream.bits <= 16);
    let usual = MASKS[usize::from(stream.channels) - 1];
    info.channel_mask = tags.channel_mask(stream.channels).unwrap_or(usual);
    let (mut demuxer, first) = Frames::new(input, stream, offset)?;
    let skip = first.time;

    // The last frames give the length, unless it is so great that all must be counted.
    let near_end = demuxer
        .search(input, u64::MAX)?
        .filter(|(time, _)| time - skip <= credible_frames(input));
    let mut cursor = near_end.map_or(first, |(_, cursor)| cursor);
    let mut end = cursor.time;
    while let Some(frames) = demuxer.next(input, &mut cursor)? {
        // A frame that is cut off may pass its checksum by chance, but will not decode.
        let bytes = demuxer.bytes(input)?;
        if cursor.confirmed
            || contained(|| codec.decode(bytes, &mut info.empty_samples())).is_some()
        {
            end = frames.end;
        }
    }
    info.frames = end - skip;
    if end < stream.frames && info.frames != stream.frames {
        warnings.push(format!(
            "the file is cut off: it has {} of its {} frames",
            info.frames, stream.frames
        ));
    }
    tags.set_loop(&mut info, warnings);
    Ok(packets::open(info, demuxer, first, codec, skip))
}
