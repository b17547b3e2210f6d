//! Joins the segments of one logical stream into packets.

use std::io::{self, Read};
use std::ops::Range;

use super::page::{FULL_SEGMENT, Page};
use crate::input::Input;

/// No packet of audio or codebooks comes near this, and the rest of a longer one is dropped.
const LONGEST_PACKET: usize = 512 * 1024;

/// A place between two segments.
#[derive(Clone, Copy)]
pub(super) struct Place {
    page: u64,
    segment: usize,
    /// Where that segment's bytes are.
    offset: u64,
}

impl Place {
    pub(super) fn start_of(page: &Page) -> Self {
        Self {
            page: page.offset,
            segment: 0,
            offset: page.body,
        }
    }
}

pub(super) struct Reader {
    /// The page that was last read from.
    pub(super) page: Page,
    /// The packet that was last read.
    pub(super) packet: Vec<u8>,
}

struct Segment {
    bytes: Range<u64>,
    ends_packet: bool,
    /// Whether pages are missing just before it.
    follows_loss: bool,
}

impl Reader {
    pub(super) fn new(page: Page) -> Self {
        Self {
            page,
            packet: Vec::new(),
        }
    }

    /// Reads the next whole packet, if there is one, and says whether any were lost before it.
    pub(super) fn next(
        &mut self,
        input: &mut Input,
        place: &mut Place,
    ) -> io::Result<Option<bool>> {
        let (mut lost, mut headless) = (false, false);
        self.packet.clear();
        while let Some(segment) = self.segment(input, place)? {
            if segment.follows_loss {
                (lost, headless) = (true, self.page.continues);
                self.packet.clear();
            }
            if headless {
                headless = !segment.ends_packet;
                continue;
            }
            if self.packet.len() < LONGEST_PACKET {
                self.packet.extend_from_slice(input.range(&segment.bytes)?);
            }
            if segment.ends_packet {
                return Ok(Some(lost));
            }
        }
        Ok(None)
    }

    /// Whether another packet ends on the page that `place` is on.
    pub(super) fn page_has_more(&self, place: &Place) -> bool {
        self.page.segments[place.segment..]
            .iter()
            .any(|length| *length != FULL_SEGMENT)
    }

    /// The next packet as a stream of bytes, for one that may be too long to hold.
    pub(super) fn stream<'a, 'b>(
        &'a mut self,
        input: &'a mut Input<'b>,
        place: &'a mut Place,
    ) -> impl Read + use<'a, 'b> {
        let segment = Segment {
            bytes: 0..0,
            ends_packet: false,
            follows_loss: false,
        };
        PacketStream {
            reader: self,
            input,
            place,
            segment,
        }
    }

    fn segment(&mut self, input: &mut Input, place: &mut Place) -> io::Result<Option<Segment>> {
        if self.page.offset != place.page {
            self.page = Page::find(input, place.page)?.ok_or(io::ErrorKind::UnexpectedEof)?;
        }
        let mut follows_loss = false;
        while place.segment >= self.page.segments.len() {
            let Some(page) = self.next_page(input)? else {
                return Ok(None);
            };
            follows_loss |= page.sequence != self.page.sequence.wrapping_add(1);
            *place = Place::start_of(&page);
            self.page = page;
        }
        let length = self.page.segments[place.segment];
        let bytes = place.offset..place.offset + u64::from(length);
        (place.segment, place.offset) = (place.segment + 1, bytes.end);
        Ok(Some(Segment {
            bytes,
            ends_packet: length != FULL_SEGMENT,
            follows_loss,
        }))
    }

    fn next_page(&self, input: &mut Input) -> io::Result<Option<Page>> {
        let mut offset = self.page.end;
        while let Some(page) = Page::find(input, offset)? {
            // Once this stream is under way, a first page begins another file joined to this one.
            if page.is_first && !self.page.is_first {
                break;
            }
            if page.serial == self.page.serial {
                return Ok(Some(page));
            }
            offset = page.end;
        }
        Ok(None)
    }
}

struct PacketStream<'a, 'b> {
    reader: &'a mut Reader,
    input: &'a mut Input<'b>,
    place: &'a mut Place,
    segment: Segment,
}

impl Read for PacketStream<'_, '_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.segment.bytes.is_empty()
            && !self.segment.ends_packet
            && let Some(next) = self.reader.segment(self.input, self.place)?
        {
            self.segment = next;
        }
        let count = self.input.range(&self.segment.bytes)?.read(buffer)?;
        self.segment.bytes.start += count as u64;
        Ok(count)
    }
}
