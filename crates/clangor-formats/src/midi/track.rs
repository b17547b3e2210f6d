//! The events of one track.

use super::message::{END_OF_SYSEX, Message, SYSEX, data_len};
use super::warnings::Warnings;

const META: u8 = 0xFF;
const MARKER: u8 = 0x06;
const END_OF_TRACK: u8 = 0x2F;
const TEMPO: u8 = 0x51;
const METER: u8 = 0x58;
/// A beat is no shorter than a whole note over two to this power.
const SHORTEST_BEAT: u8 = 7;

/// Why the rest of a track cannot be read.
type Fault = &'static str;
const CUT: Fault = "a track is cut short, and ends early";

/// What a track holds that matters here.
#[derive(Clone, Copy)]
pub(super) enum Kind<'a> {
    Message(Message),
    Marker(&'a [u8]),
    /// The microseconds in a quarter note; never 0.
    Tempo(u32),
    /// The beats in a bar and in a whole note; neither is 0.
    Meter(u8, u8),
}

#[derive(Clone, Copy)]
pub(super) struct Event<'a> {
    pub tick: u64,
    /// In bytes from the start of the file.
    pub offset: usize,
    pub kind: Kind<'a>,
}

#[derive(Default)]
pub(super) struct Track<'a> {
    pub events: Vec<Event<'a>>,
    /// The tick of its last whole event, which should be its end of track.
    pub length: u64,
    /// The offset after the last byte that was read.
    pub stop: usize,
}

/// Reads from `start` to the end of track, or as far as `bytes` make sense.
pub(super) fn read<'a>(bytes: &'a [u8], start: usize, warnings: &mut Warnings) -> Track<'a> {
    let mut reader = Reader {
        bytes,
        at: start,
        running_status: None,
        unfinished: None,
        has_ended: false,
        warnings,
    };
    let mut track = Track::default();
    while !reader.has_ended {
        let offset = reader.at;
        match reader.event() {
            Ok((delta, kind)) => {
                track.length += u64::from(delta);
                let tick = track.length;
                track
                    .events
                    .extend(kind.map(|kind| Event { tick, offset, kind }));
            }
            Err(fault) => {
                reader.warnings.add(offset, fault);
                break;
            }
        }
    }
    track.stop = reader.at;
    track
}

struct Reader<'a, 'w> {
    bytes: &'a [u8],
    at: usize,
    /// It lasts across other kinds of event. The standard says otherwise, but files rely on it.
    running_status: Option<u8>,
    /// A system exclusive message that more packets may continue.
    unfinished: Option<Vec<u8>>,
    has_ended: bool,
    warnings: &'w mut Warnings,
}

impl<'a> Reader<'a, '_> {
    /// The ticks since the last event, and what this one means.
    fn event(&mut self) -> Result<(u32, Option<Kind<'a>>), Fault> {
        if self.at == self.bytes.len() {
            return Err("a track has no end of track, and ends with its last event");
        }
        let delta = self.number()?;
        let offset = self.at;
        let status = match *self.bytes.get(offset).ok_or(CUT)? {
            0x80.. => self.take(1)?[0],
            _ => self
                .running_status
                .ok_or("an event has no status byte, so its track ends early")?,
        };
        let kind = match status {
            META => {
                let (kind, body) = (self.take(1)?[0], self.counted()?);
                self.meta(kind, body, offset)
            }
            SYSEX | END_OF_SYSEX => {
                let body = self.counted()?;
                self.packet(status, body).map(Kind::Message)
            }
            ..SYSEX => {
                self.running_status = Some(status);
                let data = self.take(data_len(status))?;
                if !data.is_ascii() {
                    self.warnings
                        .add(offset, "a data byte is over 127, and is taken for 127");
                }
                let data = [0, 1].map(|at| data.get(at).map_or(0, |byte| *byte.min(&127)));
                Message::of_channel(status, data).map(Kind::Message)
            }
            _ => {
                self.take(data_len(status))?;
                self.warnings.add(
                    offset,
                    "a system message has no place in a file, and is skipped",
                );
                None
            }
        };
        Ok((delta, kind))
    }

    fn meta(&mut self, kind: u8, body: &'a [u8], offset: usize) -> Option<Kind<'a>> {
        match (kind, body) {
            (END_OF_TRACK, _) => self.has_ended = true,
            (MARKER, _) => return Some(Kind::Marker(body)),
            (TEMPO, &[high, middle, low, ..]) if high | middle | low != 0 => {
                return Some(Kind::Tempo(u32::from_be_bytes([0, high, middle, low])));
            }
            (METER, &[beats @ 1..=255, power @ ..=SHORTEST_BEAT, ..]) => {
                return Some(Kind::Meter(beats, 1 << power));
            }
            (TEMPO, _) => self.warnings.add(offset, "an impossible tempo is ignored"),
            (METER, _) => self
                .warnings
                .add(offset, "an impossible time signature is ignored"),
            _ => {}
        }
        None
    }

    /// A packet begins a system exclusive message, continues one, or else holds a live message.
    fn packet(&mut self, status: u8, body: &[u8]) -> Option<Message> {
        let mut whole = match (status, self.unfinished.take()) {
            (SYSEX, _) => Vec::new(),
            (_, Some(begun)) => begun,
            (_, None) => return Message::parse(body).ok().flatten(),
        };
        whole.extend(body);
        if let Some(body) = whole.strip_suffix(&[END_OF_SYSEX]) {
            return Message::exclusive(body);
        }
        self.unfinished = Some(whole);
        None
    }

    fn take(&mut self, count: usize) -> Result<&'a [u8], Fault> {
        let bytes = self.bytes[self.at..].get(..count).ok_or(CUT)?;
        self.at += count;
        Ok(bytes)
    }

    /// Bytes that follow their own count.
    fn counted(&mut self) -> Result<&'a [u8], Fault> {
        let count = self.number()?;
        self.take(count as usize)
    }

    /// A number of seven bits to a byte.
    fn number(&mut self) -> Result<u32, Fault> {
        let mut number = 0;
        for _ in 0..4 {
            let byte = self.take(1)?[0];
            number = number << 7 | u32::from(byte & 0x7F);
            if byte < 0x80 {
                return Ok(number);
            }
        }
        Err("a number runs past four bytes, so its track ends early")
    }
}
