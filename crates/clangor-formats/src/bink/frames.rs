//! Finds a track's packets. Each video frame opens with a record for each track.

use std::io;
use std::ops::Range;

use super::block::Sizes;
use crate::input::Input;
use crate::packets::Demuxer;

/// How many entries of the frame index are held at a time.
const INDEX_PAGE: usize = 256;

pub(super) struct Frames {
    /// Where the header says the file is.
    file: Range<u64>,
    index_at: u64,
    count: u32,
    track: usize,
    sizes: Sizes,
    /// Entries of the index, from `page_start`. They are far from the frames that they point to.
    page: Vec<u32>,
    page_start: u32,
    packet: Range<u64>,
}

#[derive(Clone, Default)]
pub(super) struct Cursor {
    video_frame: u32,
    time: u64,
    /// The bytes in earlier packets, which pass the file's length only if frames overlap.
    spent: u64,
    /// How many earlier frames made no sense.
    pub(super) damaged: u32,
}

impl Frames {
    pub(super) fn new(
        file: Range<u64>,
        index_at: u64,
        count: u32,
        track: usize,
        sizes: Sizes,
    ) -> Self {
        Self {
            file,
            index_at,
            count,
            track,
            sizes,
            page: Vec::new(),
            page_start: 0,
            packet: 0..0,
        }
    }

    /// Where a frame begins, unless the file ends before the index says.
    fn offset(&mut self, input: &mut Input, frame: u32) -> io::Result<Option<u64>> {
        const KEY_FRAME: u32 = 1;
        if frame == self.count {
            return Ok(Some(self.file.end));
        }
        if frame.wrapping_sub(self.page_start) as usize >= self.page.len() {
            let bytes = input.at(self.index_at + 4 * u64::from(frame), 4 * INDEX_PAGE)?;
            self.page = bytes
                .as_chunks()
                .0
                .iter()
                .copied()
                .map(u32::from_le_bytes)
                .collect();
            self.page_start = frame;
        }
        let entry = self.page.get((frame - self.page_start) as usize);
        Ok(entry.map(|entry| self.file.start + u64::from(entry & !KEY_FRAME)))
    }

    /// What follows the length of this track's record, if it lies within the frame and the file.
    fn record(&self, input: &mut Input, frame: Range<u64>) -> io::Result<Option<Range<u64>>> {
        let mut record = frame.start..frame.start;
        for _ in 0..=self.track {
            let Some(length) = input.array(record.end)? else {
                return Ok(None);
            };
            record = record.end + 4..record.end + 4 + u64::from(u32::from_le_bytes(length));
        }
        let fits = frame.start > self.index_at && record.end <= frame.end.min(input.length());
        Ok(fits.then_some(record))
    }
}

impl Demuxer for Frames {
    type Cursor = Cursor;

    fn next(&mut self, input: &mut Input, cursor: &mut Cursor) -> io::Result<Option<Range<u64>>> {
        while cursor.video_frame < self.count {
            let start = self.offset(input, cursor.video_frame)?;
            let Some((start, end)) = start.zip(self.offset(input, cursor.video_frame + 1)?) else {
                cursor.damaged += self.count - cursor.video_frame;
                break;
            };
            cursor.video_frame += 1;
            let spare = input.length() - cursor.spent;
            let record = self.record(input, start..end)?;
            let Some(record) = record.filter(|record| record.end - record.start <= spare) else {
                cursor.damaged += 1;
                continue;
            };
            let bytes = (record.end - record.start).saturating_sub(4);
            let pcm_bytes = input.array(record.start)?.map_or(0, u32::from_le_bytes);
            let room = bytes / self.sizes.least_block_bytes * self.sizes.block_frames;
            let frames = room.min(u64::from(pcm_bytes) / self.sizes.pcm_frame_bytes);
            if frames > 0 {
                self.packet = record.start + 4..record.end;
                cursor.spent += bytes;
                cursor.time += frames;
                return Ok(Some(cursor.time - frames..cursor.time));
            }
        }
        Ok(None)
    }

    fn bytes<'a>(&'a self, input: &'a mut Input) -> io::Result<&'a [u8]> {
        input.range(&self.packet)
    }
}
