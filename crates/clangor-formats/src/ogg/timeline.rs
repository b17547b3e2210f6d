//! Gives each Ogg packet its time.
//!
//! Times are counted from the packets themselves, since many programs write granule positions that
//! are a little out. Granules are used only for the start, for the end, and after a lost page.

use std::io;
use std::ops::Range;

use super::page::{self, Page};
use super::reader::{Place, Reader};
use crate::input::Input;
use crate::packets::{Demuxer, credible_frames};

/// The frames in a packet, or `None` if it is not audio. The number is the codec's own, carried
/// from packet to packet, and is 0 at the start.
pub(super) type Measure = Box<dyn Fn(&[u8], &mut u32) -> Option<u32> + Send>;

/// No packet of either codec holds more frames.
const LONGEST_PACKET: i64 = 5760;

pub(super) struct Timeline {
    reader: Reader,
    measure: Measure,
    /// The granule position of the first packet's first frame.
    origin: i64,
}

#[derive(Clone)]
pub(super) struct Cursor {
    place: Place,
    time: u64,
    carried: u32,
}

impl Timeline {
    /// The timeline of the packets from `place`, and its start.
    pub(super) fn new(
        input: &mut Input,
        reader: Reader,
        place: Place,
        measure: Measure,
    ) -> io::Result<(Self, Cursor)> {
        let mut timeline = Self {
            reader,
            measure,
            origin: 0,
        };
        let mut ahead = place;
        if timeline.reader.next(input, &mut ahead)? == Some(false) {
            let origin = timeline.granule_before_packet(input, ahead)?.unwrap_or(0);
            // On the last page, a shortfall trims the end and not the start.
            timeline.origin = if timeline.reader.page.is_last {
                origin.max(0)
            } else {
                origin
            };
        }
        Ok((
            timeline,
            Cursor {
                place,
                time: 0,
                carried: 0,
            },
        ))
    }

    /// The frames that come before time zero, and are not played.
    pub(super) fn lead_in(&self) -> u64 {
        self.origin.min(0).unsigned_abs()
    }

    /// Where the audio ends. Only if the last pages do not say are the packets counted.
    pub(super) fn end(
        &mut self,
        input: &mut Input,
        start: &Cursor,
        warnings: &mut Vec<String>,
    ) -> io::Result<u64> {
        let stated = self
            .last_granule(input)?
            .map(|granule| self.time_of(granule));
        if let Some(end) = stated.filter(|end| (1..=credible_frames(input)).contains(end)) {
            return Ok(end);
        }
        let counted = self.finish(input, &mut start.clone())?;
        let last = &self.reader.page;
        if Page::find(input, last.end)?.is_some_and(|page| page.is_first) {
            warnings.push(
                "several Ogg files are joined together, and only the first is used".to_owned(),
            );
        } else if !last.is_last {
            warnings.push("the file is cut off: its last page is missing".to_owned());
        }
        let stated = last
            .granule
            .filter(|_| last.is_last)
            .map(|granule| self.time_of(granule));
        Ok(stated
            .filter(|end| (1..counted).contains(end))
            .unwrap_or(counted))
    }

    fn time_of(&self, granule: i64) -> u64 {
        granule.saturating_sub(self.origin).max(0).unsigned_abs()
    }

    /// The granule of the stream's last page, if it is near the end of the file and follows from
    /// the page before.
    fn last_granule(&self, input: &mut Input) -> io::Result<Option<i64>> {
        for reach in [page::LONGEST / 4, 2 * page::LONGEST] {
            let mut offset = input.length().saturating_sub(reach);
            let mut previous = None;
            while let Some(page) = Page::find(input, offset)? {
                offset = page.end;
                if page.serial != self.reader.page.serial {
                    continue;
                }
                if page.is_last
                    && let Some((earlier, granule)) = previous.zip(page.granule)
                {
                    let room = LONGEST_PACKET * page.segments.len() as i64;
                    let joined = Page::find(input, offset)?.is_some_and(|next| next.is_first);
                    return Ok((granule - earlier <= room && !joined).then_some(granule));
                }
                previous = page.granule.or(previous);
            }
        }
        Ok(None)
    }

    /// The granule position at the start of the packet just read, by counting back from the end of
    /// its page. The reader is left on that page, with another packet.
    fn granule_before_packet(
        &mut self,
        input: &mut Input,
        mut place: Place,
    ) -> io::Result<Option<i64>> {
        let (mut frames, mut carried) = (0, 0);
        loop {
            frames += i64::from((self.measure)(&self.reader.packet, &mut carried).unwrap_or(0));
            if !self.reader.page_has_more(&place) {
                return Ok(self.reader.page.granule.map(|granule| granule - frames));
            }
            self.reader.next(input, &mut place)?;
        }
    }
}

impl Demuxer for Timeline {
    type Cursor = Cursor;

    fn next(&mut self, input: &mut Input, cursor: &mut Cursor) -> io::Result<Option<Range<u64>>> {
        while let Some(follows_loss) = self.reader.next(input, &mut cursor.place)? {
            if follows_loss {
                let packet = self.reader.packet.clone();
                let granule = self.granule_before_packet(input, cursor.place)?;
                let time = granule.map(|granule| self.time_of(granule));
                cursor.time = cursor.time.max(
                    time.filter(|time| *time <= credible_frames(input))
                        .unwrap_or(0),
                );
                (cursor.carried, self.reader.packet) = (0, packet);
            }
            if let Some(frames) = (self.measure)(&self.reader.packet, &mut cursor.carried) {
                let start = cursor.time;
                cursor.time += u64::from(frames);
                return Ok(Some(start..cursor.time));
            }
        }
        Ok(None)
    }

    fn bytes<'a>(&'a self, _: &'a mut Input) -> io::Result<&'a [u8]> {
        Ok(&self.reader.packet)
    }
}
