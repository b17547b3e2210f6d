//! The PlayStation's `.vag` files, and the runs of ADPCM blocks that they hold.
//!
//! | Module | Job |
//! |---|---|
//! | `layout` | Where each channel's blocks are |
//! | `flags` | The end and the loop, from the blocks' flags |
//! | `blocks` | Decoding and seeking |

mod blocks;
mod flags;
mod layout;

use std::ops::Range;

pub(crate) use layout::Layout;

use crate::codec::ps_adpcm::BLOCK_FRAMES;
use crate::input::{Input, field};
use crate::stream::{Opened, Stream};
use crate::{Error, Info};

const HEADER: usize = 48;

/// An interleaved file's header is padded to a disc sector.
const INTERLEAVED_HEADER: u64 = 2048;

/// Reads the `VAGp` or `VAGi` file that begins at `start`.
pub(crate) fn open(
    input: &mut Input,
    start: u64,
    warnings: &mut Vec<String>,
) -> Result<Opened, Error> {
    let header: [u8; HEADER] = input
        .array(start)?
        .ok_or_else(|| Error::short_header(start))?;
    let [channel_bytes, rate] = [12, 16].map(|at| u32::from_be_bytes(field(&header, at)));
    if rate == 0 {
        return Err(Error::malformed("the sample rate is zero", start + 16));
    }
    let (first, channels) = match (header[3], header[30]) {
        (b'i', 0) => (start + INTERLEAVED_HEADER, 2),
        (b'i', channels) => (start + INTERLEAVED_HEADER, channels.into()),
        _ => (start + HEADER as u64, 1),
    };
    let interleave = u32::from_le_bytes(field(&header, 8));
    let present = input.length().saturating_sub(first);
    let stated = u64::from(channel_bytes) * u64::from(channels);
    let bytes = first..first + present;
    let layout = if stated == 0 || stated == present {
        Layout::packed(bytes, channels, interleave)?
    } else {
        Layout::padded(bytes, channels, interleave, channel_bytes)?
    };
    // Some writers count the header in the length.
    let is_short = stated > present && stated != present + HEADER as u64;
    let shortfall = is_short
        .then(|| format!("the file is cut off: it has {present} of its {stated} bytes of audio"));
    open_blocks(input, layout, rate, shortfall, warnings)
}

/// One channel whose length is known, so that its flags need not be read: its frames, and a decoder.
pub(crate) fn unflagged(bytes: Range<u64>) -> Result<(u64, Box<dyn Stream>), Error> {
    let layout = Layout::packed(bytes, 1, 0)?;
    let frames = layout.blocks * BLOCK_FRAMES as u64;
    Ok((frames, Box::new(blocks::Blocks::new(layout))))
}

/// Reads the flags of the blocks in `layout`. It warns of the `shortfall` only if none marks the
/// end, since headers often claim a block too many.
pub(crate) fn open_blocks(
    input: &mut Input,
    layout: Layout,
    rate: u32,
    shortfall: Option<String>,
    warnings: &mut Vec<String>,
) -> Result<Opened, Error> {
    let ending = flags::read(input, &layout, warnings)?;
    warnings.extend(shortfall.filter(|_| ending.is_none()));
    let (blocks, repeat_from) = ending.unwrap_or((layout.blocks, None));
    let frames = blocks * BLOCK_FRAMES as u64;
    let mut info = Info::new(rate, layout.channels, frames, true);
    info.loop_region = repeat_from.map(|block| block * BLOCK_FRAMES as u64..frames);
    Ok((info, Box::new(blocks::Blocks::new(layout))))
}
