//! The description of a FLAC stream, and the header of each of its frames.

use std::ops::Range;

use symphonia::core::checksum::Crc8Ccitt;
use symphonia::core::io::Monitor;

use crate::input::field;

pub(super) const STREAM_INFO_BYTES: usize = 34;
pub(super) const LONGEST_FRAME_HEADER: usize = 16;

#[derive(Clone, Copy)]
pub(super) struct StreamInfo {
    longest_block: u64,
    pub(super) rate: u32,
    pub(super) channels: u16,
    pub(super) bits: u8,
    /// Zero if the encoder did not know.
    pub(super) frames: u64,
}

impl StreamInfo {
    pub(super) fn read(bytes: &[u8; STREAM_INFO_BYTES]) -> Self {
        let packed = u64::from_be_bytes(field(bytes, 10));
        Self {
            longest_block: u16::from_be_bytes(field(bytes, 2)).into(),
            rate: (packed >> 44) as u32,
            channels: (packed >> 41 & 7) as u16 + 1,
            bits: (packed >> 36 & 31) as u8 + 1,
            frames: packed & ((1 << 36) - 1),
        }
    }

    /// Twice the bytes of a block that is not compressed at all, which no encoder nears.
    pub(super) fn longest_frame(&self) -> u64 {
        self.longest_block * u64::from(self.channels) * u64::from(self.bits) / 4 + 256
    }

    /// The audio in the FLAC frame that `bytes` begin, if they begin one of this stream's.
    pub(super) fn frame_at(&self, bytes: &[u8]) -> Option<Range<u64>> {
        const BITS: [u8; 8] = [0, 8, 12, 1, 16, 20, 24, 32];
        let [
            0xFF,
            sync @ (0xF8 | 0xF9),
            sizes,
            layout,
            lead,
            ref rest @ ..,
        ] = *bytes
        else {
            return None;
        };
        let channels = match layout >> 4 {
            code @ 0..=7 => code + 1,
            8..=10 => 2,
            _ => return None,
        };
        let bits = BITS[usize::from(layout >> 1 & 7)];
        if u16::from(channels) != self.channels
            || ![0, self.bits].contains(&bits)
            || layout & 1 != 0
        {
            return None;
        }
        let mut rest = rest;
        let mut take = |count: usize, first: u64, width: u32| {
            let add = |sum: u64, byte: &u8| sum << width | u64::from(*byte) & ((1 << width) - 1);
            Some(rest.split_off(..count)?.iter().fold(first, add))
        };
        // The number is coded like a character of UTF-8.
        let number = match lead.leading_ones() {
            0 => lead.into(),
            ones @ 2..=7 => take(ones as usize - 1, (lead & 0x7F >> ones).into(), 6)?,
            _ => return None,
        };
        let length = match sizes >> 4 {
            0 => return None,
            1 => 192,
            code @ 2..=5 => 144 << code,
            code @ (6 | 7) => take(usize::from(code) - 5, 0, 8)? + 1,
            code => 1 << code,
        };
        let _rate = match sizes & 15 {
            12 => take(1, 0, 8)?,
            13 | 14 => take(2, 0, 8)?,
            _ => 0,
        };
        let mut crc = Crc8Ccitt::new(0);
        crc.process_buf_bytes(&bytes[..bytes.len() - rest.len()]);
        // With blocks of one size, it is the blocks that are numbered.
        let start = if sync == 0xF8 {
            number * self.longest_block
        } else {
            number
        };
        (crc.crc() == *rest.first()? && length <= self.longest_block)
            .then_some(start..start + length)
    }
}
