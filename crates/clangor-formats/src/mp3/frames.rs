//! Finds MP3 packets, past any tags or damage between them.

use std::io;
use std::ops::Range;

use super::header::Header;
use crate::input::Input;
use crate::packets::Demuxer;
use crate::tags::{Tags, id3, is_trailer};

/// The header at `offset`, if there is one and it is `like` the stream's.
pub(super) fn header_at(
    input: &mut Input,
    offset: u64,
    like: Option<Header>,
) -> io::Result<Option<Header>> {
    let header = input.array(offset)?.and_then(Header::read);
    Ok(header.filter(|header| like.is_none_or(|like| like.matches(*header))))
}

/// The first header within `bytes` that leads to two more, or to the end of the audio.
pub(super) fn find(
    input: &mut Input,
    mut bytes: Range<u64>,
    like: Option<Header>,
) -> io::Result<Option<(u64, Header)>> {
    while let Some(at) = input.find(bytes.clone(), 0xFF)? {
        bytes.start = at + 1;
        let Some(header) = header_at(input, at, like)? else {
            continue;
        };
        let (mut end, mut chain) = (at + header.bytes() as u64, 1);
        while chain < 3
            && let Some(next) = header_at(input, end, Some(header))?
        {
            (end, chain) = (end + next.bytes() as u64, chain + 1);
        }
        if chain == 3 || ((chain == 2 || end <= input.length()) && is_trailer(input.at(end, 3)?)) {
            return Ok(Some((at, header)));
        }
    }
    Ok(None)
}

pub(super) struct Frames {
    stream: Header,
    start: u64,
    packet: Range<u64>,
}

#[derive(Clone, Copy)]
pub(super) struct Cursor {
    pub(super) offset: u64,
    packets: u64,
}

impl Cursor {
    pub(super) fn new(offset: u64) -> Self {
        Self { offset, packets: 0 }
    }
}

impl Frames {
    pub(super) fn new(stream: Header, start: u64) -> Self {
        Self {
            stream,
            start,
            packet: 0..0,
        }
    }

    /// Moves to the next header after something that is not one.
    fn recover(&self, input: &mut Input, cursor: &mut Cursor) -> io::Result<Option<Header>> {
        let was_tag = is_trailer(input.at(cursor.offset, 3)?);
        let from = id3::read(input, cursor.offset, &mut Tags::default())?;
        let Some((at, header)) = find(input, from..input.length(), Some(self.stream))? else {
            return Ok(None);
        };
        if !was_tag {
            // Packets have no times, so the loss is judged by its size: exactly, at a constant rate.
            let usual = (cursor.offset - self.start).checked_div(cursor.packets);
            let usual = usual.unwrap_or(header.bytes() as u64);
            cursor.packets += (at - cursor.offset + usual / 2) / usual;
        }
        cursor.offset = at;
        Ok(Some(header))
    }
}

impl Demuxer for Frames {
    type Cursor = Cursor;

    fn next(&mut self, input: &mut Input, cursor: &mut Cursor) -> io::Result<Option<Range<u64>>> {
        let header = match header_at(input, cursor.offset, Some(self.stream))? {
            None => self.recover(input, cursor)?,
            found => found,
        };
        let end = header.map(|header| cursor.offset + header.bytes() as u64);
        let Some(end) = end.filter(|end| *end <= input.length()) else {
            return Ok(None);
        };
        self.packet = cursor.offset..end;
        let start = cursor.packets * self.stream.frames();
        *cursor = Cursor {
            offset: end,
            packets: cursor.packets + 1,
        };
        Ok(Some(start..start + self.stream.frames()))
    }

    fn bytes<'a>(&'a self, input: &'a mut Input) -> io::Result<&'a [u8]> {
        input.range(&self.packet)
    }
}
