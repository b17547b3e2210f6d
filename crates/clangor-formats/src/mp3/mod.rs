//! MP3 files: MPEG-1, 2 and 2.5, layer III.
//!
//! | Module | Job |
//! |---|---|
//! | `header` | A frame's header |
//! | `frames` | Finds frames |
//! | `summary` | The Xing and LAME headers, which give the length and the padding |

mod frames;
mod header;
mod summary;

use crate::codec::symphonia::MP3;
use crate::input::Input;
use crate::packets::{self, Demuxer};
use crate::stream::Opened;
use crate::tags::{Tags, is_trailer};
use crate::{Error, Info};
use frames::{Cursor, Frames};
use summary::Summary;

/// Opens the file whose first frame is at `start`, or not far after it.
pub(crate) fn open(
    input: &mut Input,
    start: u64,
    tags: &Tags,
    warnings: &mut Vec<String>,
) -> Result<Opened, Error> {
    const REACH: u64 = 128 * 1024;
    let Some((start, header)) = frames::find(input, start..start + REACH, None)? else {
        return Err(Error::malformed("no MP3 frames were found", start));
    };
    let codec = MP3.decoder(&[], start, header.pre_roll())?;
    let summary = Summary::read(input.at(start, header.bytes())?, header);
    let first = Cursor::new(start + summary.as_ref().map_or(0, |_| header.bytes() as u64));
    let summary = summary.unwrap_or_default();
    let mut demuxer = Frames::new(header, first.offset);

    let stated = summary.packets * header.frames();
    let end = start + summary.bytes;
    let whole = end <= input.length() && is_trailer(input.at(end, 3)?);
    let total = if whole
        && stated > 0
        && header.could_fill(summary.packets, end.saturating_sub(first.offset))
    {
        stated
    } else {
        let mut last = first;
        let counted = demuxer.finish(input, &mut last)?;
        // Some writers count the summary among the packets.
        if counted + header.frames() < stated {
            warnings.push(format!(
                "the file is cut off: it has {counted} of its {stated} frames"
            ));
        } else if end > input.length()
            || frames::header_at(input, last.offset, Some(header))?.is_some()
        {
            warnings.push("the file is cut off in its last packet".to_owned());
        }
        counted
    };
    let end = if total > stated {
        total
    } else {
        total.min(stated.saturating_sub(summary.padding))
    };
    let mut info = Info::new(
        header.rate(),
        header.channels(),
        end.saturating_sub(summary.delay),
        false,
    );
    tags.set_loop(&mut info, warnings);
    Ok(packets::open(info, demuxer, first, codec, summary.delay))
}
