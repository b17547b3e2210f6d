//! Finds FLAC frames. They do not state their lengths: one ends where its checksum comes right.

use std::io;
use std::ops::Range;

use symphonia::core::checksum::Crc16Ansi;
use symphonia::core::io::Monitor;

use super::header::{LONGEST_FRAME_HEADER, StreamInfo};
use crate::input::Input;
use crate::packets::{Demuxer, credible_frames};
use crate::tags::is_trailer;

/// A search stops when it is within this many bytes.
const NEAR: u64 = 32 * 1024;

/// Audio seldom looks like a header even once, so a frame that runs past more is damaged.
const MOST_FALSE_HEADERS: usize = 3;

pub(super) struct Frames {
    stream: StreamInfo,
    first: Cursor,
    packet: Range<u64>,
}

#[derive(Clone, Copy)]
pub(super) struct Cursor {
    offset: u64,
    pub(super) time: u64,
    /// Whether the frame before was followed by another, or by the end of the audio.
    pub(super) confirmed: bool,
}

struct Frame {
    bytes: Range<u64>,
    audio: Range<u64>,
    confirmed: bool,
}

impl Frames {
    /// The frames from `offset`, and their start. A piece cut from a stream does not begin at zero.
    pub(super) fn new(
        input: &mut Input,
        stream: StreamInfo,
        offset: u64,
    ) -> io::Result<(Self, Cursor)> {
        let first = Cursor {
            offset,
            time: 0,
            confirmed: false,
        };
        let mut frames = Self {
            stream,
            first,
            packet: 0..0,
        };
        if let Some(audio) = stream.frame_at(input.at(offset, LONGEST_FRAME_HEADER)?) {
            frames.first.time = audio.start;
        }
        let first = frames.first;
        Ok((frames, first))
    }

    /// The first header that begins within `bytes`, and its audio.
    fn header(
        &self,
        input: &mut Input,
        mut bytes: Range<u64>,
    ) -> io::Result<Option<(u64, Range<u64>)>> {
        while let Some(at) = input.find(bytes.clone(), 0xFF)? {
            if let Some(audio) = self.stream.frame_at(input.at(at, LONGEST_FRAME_HEADER)?) {
                return Ok(Some((at, audio)));
            }
            bytes.start = at + 1;
        }
        Ok(None)
    }

    /// The first frame that begins within `bytes` and passes its checksum. It need not be confirmed
    /// if it begins at the `expected` time.
    fn frame(
        &self,
        input: &mut Input,
        mut bytes: Range<u64>,
        expected: Option<u64>,
    ) -> io::Result<Option<Frame>> {
        while let Some((start, audio)) = self.header(input, bytes.clone())? {
            if let Some((end, confirmed)) = self.end_of(input, start, &audio)?
                && (confirmed || expected == Some(audio.start))
            {
                return Ok(Some(Frame {
                    bytes: start..end,
                    audio,
                    confirmed,
                }));
            }
            bytes.start = start + 1;
        }
        Ok(None)
    }

    /// Where the frame at `start` ends, and whether what follows confirms it.
    fn end_of(
        &self,
        input: &mut Input,
        start: u64,
        audio: &Range<u64>,
    ) -> io::Result<Option<(u64, bool)>> {
        let mut limit = input.length().min(start + self.stream.longest_frame());
        let mut crc = Crc16Ansi::new(0);
        let mut checked = start;
        for false_headers in 0.. {
            let Some((at, next)) = self.header(input, checked + 1..limit)? else {
                break;
            };
            crc.process_buf_bytes(input.range(&(checked..at))?);
            if crc.crc() == 0 {
                return Ok(Some((at, true)));
            }
            if next.start == audio.end || false_headers == MOST_FALSE_HEADERS {
                return Ok(None);
            }
            if next.start > audio.end && next.start - audio.end <= 4 * (audio.end - audio.start) {
                // The header between was damaged, and this frame may yet be whole.
                limit = at;
            }
            checked = at;
        }
        // Bytes past the true end do no harm, so the last place that could be it is taken.
        let mut crc = Crc16Ansi::new(0);
        let mut end = None;
        for (at, byte) in (start + 1..).zip(input.range(&(start..limit))?) {
            crc.process_byte(*byte);
            if crc.crc() == 0 {
                end = Some(at);
            }
        }
        let Some(end) = end else { return Ok(None) };
        let is_last = audio.end == self.stream.frames && is_trailer(input.at(end, 3)?);
        Ok(Some((end, is_last)))
    }
}

impl Demuxer for Frames {
    type Cursor = Cursor;

    fn next(&mut self, input: &mut Input, cursor: &mut Cursor) -> io::Result<Option<Range<u64>>> {
        let credible = cursor.time..=cursor.time.max(self.first.time + credible_frames(input));
        while let Some(frame) =
            self.frame(input, cursor.offset..input.length(), Some(cursor.time))?
        {
            // An end that is not confirmed may lie within the next frame.
            cursor.offset = if frame.confirmed {
                frame.bytes.end
            } else {
                frame.bytes.start + 1
            };
            if credible.contains(&frame.audio.start) {
                (cursor.time, cursor.confirmed) = (frame.audio.end, frame.confirmed);
                self.packet = frame.bytes;
                return Ok(Some(frame.audio));
            }
        }
        Ok(None)
    }

    fn bytes<'a>(&'a self, input: &'a mut Input) -> io::Result<&'a [u8]> {
        input.range(&self.packet)
    }

    /// Every frame states its time, so this bisects the file.
    fn search(&mut self, input: &mut Input, frame: u64) -> io::Result<Option<(u64, Cursor)>> {
        let (mut best, mut beyond) = (self.first, input.length());
        while frame > best.time && beyond.saturating_sub(best.offset) > NEAR {
            let middle = best.offset.midpoint(beyond);
            match self.frame(input, middle..beyond, None)? {
                Some(found) if (best.time..=frame).contains(&found.audio.start) => {
                    (best.offset, best.time) = (found.bytes.start, found.audio.start);
                }
                _ => beyond = middle,
            }
        }
        Ok(Some((best.time, best)))
    }
}
