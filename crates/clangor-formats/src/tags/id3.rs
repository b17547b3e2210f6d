//! ID3v2 tags, versions 2 to 4. Only user-defined text (`TXXX`) is read.

use std::io;

use super::{LONGEST_TAG, Tags};
use crate::input::Input;

const HEADER: u64 = 10;
const HAS_EXTENSION: u8 = 0x40;
const HAS_FOOTER: u8 = 0x10;

/// A big-endian number with `bits` in each byte.
fn number(bytes: &[u8], bits: u32) -> u64 {
    bytes.iter().fold(0, |sum, byte| {
        sum << bits | u64::from(*byte) & ((1 << bits) - 1)
    })
}

/// Adds any tags that begin at `offset` to `tags`, and gives where they end.
pub(crate) fn read(input: &mut Input, mut offset: u64, tags: &mut Tags) -> io::Result<u64> {
    while let Some([b'I', b'D', b'3', version, _, flags, size @ ..]) = input.array::<10>(offset)? {
        let mut at = offset + HEADER;
        let end = at + number(&size, 7);
        if flags & HAS_EXTENSION != 0 {
            let size = input.at(at, 4)?;
            at += if version == 4 {
                number(size, 7)
            } else {
                4 + number(size, 8)
            };
        }
        while at < end
            && let Some(frame) = input.array::<10>(at)?
            && frame[0] != 0
        {
            let (is_text, header, size) = match version {
                2 => (frame.starts_with(b"TXX"), 6, number(&frame[3..6], 8)),
                3 => (frame.starts_with(b"TXXX"), 10, number(&frame[4..8], 8)),
                _ => (frame.starts_with(b"TXXX"), 10, number(&frame[4..8], 7)),
            };
            if is_text && size <= LONGEST_TAG as u64 {
                add_text(input.at(at + header, size as usize)?, tags);
            }
            at += header + size;
        }
        offset = end + if flags & HAS_FOOTER == 0 { 0 } else { HEADER };
    }
    Ok(offset)
}

/// The text that matters is ASCII, so a unit of UTF-16 is the sum of its bytes in either order,
/// and whatever is not ASCII, byte order marks included, can be dropped.
fn add_text(body: &[u8], tags: &mut Tags) {
    let Some((encoding, text)) = body.split_first() else {
        return;
    };
    let width = if matches!(encoding, 1 | 2) { 2 } else { 1 };
    let units = text
        .chunks(width)
        .map(|unit| unit.iter().fold(0, |sum, byte| sum | byte));
    let text: String = units.filter(u8::is_ascii).map(char::from).collect();
    let mut strings = text.split('\0');
    if let (Some(name), Some(value)) = (strings.next(), strings.next()) {
        tags.add(name, value);
    }
}
