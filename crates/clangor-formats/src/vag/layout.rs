//! Where each channel's blocks are. Channels take turns, a run of blocks each, to make a row.

use std::io;
use std::ops::Range;

use crate::Error;
use crate::codec::ps_adpcm::BLOCK_BYTES;
use crate::input::Input;

const BLOCK: u64 = BLOCK_BYTES as u64;

/// The most blocks of a channel that are read at a time.
const BATCH: u64 = 256;

/// The PlayStation 2 has no more voices than this.
const MOST_CHANNELS: u16 = 48;

pub(crate) struct Layout {
    start: u64,
    pub(super) channels: u16,
    /// The blocks in each channel, all of which are within the file.
    pub(super) blocks: u64,
    /// The blocks in a run, which for mono has no end.
    pub(super) run: u64,
    /// Whether the last row's runs are only as long as they need to be.
    packed: bool,
}

impl Layout {
    /// Blocks that fill `bytes`, with the last row shared out equally.
    pub(crate) fn packed(bytes: Range<u64>, channels: u16, interleave: u32) -> Result<Self, Error> {
        if channels > MOST_CHANNELS {
            return Err(Error::unsupported(
                format!("PS-ADPCM in {channels} channels"),
                bytes.start,
            ));
        }
        let run = match (channels, u64::from(interleave)) {
            (1, _) => u64::MAX,
            (_, size) if size > 0 && size.is_multiple_of(BLOCK) => size / BLOCK,
            _ => {
                let what = format!(
                    "an interleave of {interleave} bytes is not one or more 16-byte blocks"
                );
                return Err(Error::malformed(what, bytes.start));
            }
        };
        Ok(Self {
            start: bytes.start,
            channels,
            blocks: (bytes.end - bytes.start) / BLOCK / u64::from(channels),
            run,
            packed: true,
        })
    }

    /// Up to `channel_bytes` of each channel, in rows of full size that `bytes` may cut short.
    pub(super) fn padded(
        bytes: Range<u64>,
        channels: u16,
        interleave: u32,
        channel_bytes: u32,
    ) -> Result<Self, Error> {
        let present = (bytes.end - bytes.start) / BLOCK;
        let layout = Self::packed(bytes, channels, interleave)?;
        let row = layout.run * u64::from(channels);
        let in_last_channel =
            present / row * layout.run + (present % row).saturating_sub(row - layout.run);
        Ok(Self {
            blocks: in_last_channel.min(u64::from(channel_bytes) / BLOCK),
            packed: false,
            ..layout
        })
    }

    /// A batch of one channel's blocks, from `first`. It is the same length for every channel.
    pub(super) fn read<'a>(
        &self,
        input: &'a mut Input,
        channel: usize,
        first: u64,
    ) -> io::Result<&'a [[u8; BLOCK_BYTES]]> {
        let within = first % self.run;
        let row = first - within;
        let run = self.run.min(self.blocks - row);
        let stride = if self.packed { run } else { self.run };
        let block = row * u64::from(self.channels) + channel as u64 * stride + within;
        let count = BATCH.min(run - within) as usize;
        Ok(input
            .at(self.start + block * BLOCK, count * BLOCK_BYTES)?
            .as_chunks()
            .0)
    }
}
