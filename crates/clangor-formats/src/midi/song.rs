//! A file's tracks as one list, in seconds.

use std::ops::Range;

use super::chunks::Chunks;
use super::clock::{Beat, Clock, DEFAULT_METER, DEFAULT_TEMPO};
use super::message::Message;
use super::track::{Event, Kind};
use super::warnings::Warnings;
use crate::Error;

/// The least length of a song or a lap, in seconds.
const SHORTEST: f64 = 0.001;
/// The controller with which RPG Maker marks the start of a loop.
const LOOP_CONTROLLER: u8 = 111;

/// A Standard MIDI File, ready to play. Its times are in seconds.
#[derive(Clone, Debug, PartialEq)]
pub struct Song {
    /// By time. At one time they are in the order of their tracks, and then in written order.
    pub events: Vec<(f64, Message)>,
    /// The last end of track. It is at least a millisecond, and no event is later.
    pub length: f64,
    /// Quarter notes a minute at time 0, whatever the time signature.
    pub tempo: f64,
    /// By the time signatures. All are before `length`, and there are at most [`MAX_BEATS`](super::MAX_BEATS).
    pub beats: Vec<Beat>,
    /// By time, with those that mark the loop.
    pub markers: Vec<(f64, String)>,
    /// What repeats when it loops: at least a millisecond, within `0..length`.
    ///
    /// It starts at the marker `loopStart`, or else at controller 111, and ends at the marker `loopEnd`.
    pub lap: Range<f64>,
    /// What will not play as it was written, each with its byte offset.
    pub warnings: Vec<String>,
}

impl Song {
    /// Reads a file of format 0, 1 or 2, bare or in RIFF.
    ///
    /// # Errors
    ///
    /// Fails if there is no usable header, or no track. Lesser faults become [`warnings`](Self::warnings).
    pub fn read(bytes: &[u8]) -> Result<Self, Error> {
        let mut warnings = Warnings::default();
        let chunks = Chunks::read(bytes, &mut warnings)?;
        let mut clock = Clock::new(chunks.division);
        let (merged, last_tick) = merge(chunks);

        let (mut events, mut markers) = (Vec::with_capacity(merged.len()), Vec::new());
        let (mut first_tempo, mut marks) = (DEFAULT_TEMPO, LoopMarks::default());
        for Event { tick, offset, kind } in merged {
            let time = clock.advance(tick);
            match kind {
                Kind::Message(message) => {
                    if let Message::Controller {
                        number: LOOP_CONTROLLER,
                        ..
                    } = message
                    {
                        marks.controller.get_or_insert((time, offset));
                    }
                    events.push((time, message));
                }
                Kind::Marker(bytes) => {
                    let name = text(bytes);
                    marks.note(&name, (time, offset));
                    markers.push((time, name));
                }
                Kind::Tempo(tempo) => {
                    clock.set_tempo(tempo);
                    first_tempo = if tick == 0 { tempo } else { first_tempo };
                }
                Kind::Meter(in_bar, in_whole) => clock.set_meter((in_bar, in_whole)),
            }
        }
        let length = clock.advance(last_tick).max(SHORTEST);
        clock.beats.retain(|beat| beat.time < length);
        if clock.has_lost_beats {
            warnings.add(
                bytes.len(),
                "the song has too many beats, and the later ones are not counted",
            );
        }
        Ok(Self {
            events,
            length,
            tempo: 60e6 / f64::from(first_tempo),
            beats: clock.beats,
            markers,
            lap: marks.lap(length, &mut warnings),
            warnings: warnings.into_vec(),
        })
    }
}

/// Every event by tick, and the tick at which the last track ends.
fn merge(chunks: Chunks<'_>) -> (Vec<Event<'_>>, u64) {
    let (mut merged, mut last_tick) = (Vec::new(), 0);
    for track in chunks.tracks {
        let start = if chunks.is_serial { last_tick } else { 0 };
        if chunks.is_serial {
            // Each track is a piece of its own.
            let defaults = [
                Kind::Tempo(DEFAULT_TEMPO),
                Kind::Meter(DEFAULT_METER.0, DEFAULT_METER.1),
            ];
            merged.extend(defaults.map(|kind| Event {
                tick: start,
                offset: 0,
                kind,
            }));
        }
        merged.extend(track.events.into_iter().map(|event| Event {
            tick: start + event.tick,
            ..event
        }));
        last_tick = last_tick.max(start + track.length);
    }
    merged.sort_by_key(|event| event.tick);
    (merged, last_tick)
}

/// UTF-8 if it can be, and otherwise Latin-1.
fn text(bytes: &[u8]) -> String {
    let latin = |_| bytes.iter().copied().map(char::from).collect();
    let text = str::from_utf8(bytes).map_or_else(latin, str::to_owned);
    text.trim_matches([' ', '\0', '\t', '\r', '\n']).to_owned()
}

/// The time and offset of the first of each thing that marks a loop.
#[derive(Default)]
struct LoopMarks {
    start: Option<(f64, usize)>,
    end: Option<(f64, usize)>,
    controller: Option<(f64, usize)>,
}

impl LoopMarks {
    fn note(&mut self, marker: &str, place: (f64, usize)) {
        if marker.eq_ignore_ascii_case("loopStart") {
            self.start.get_or_insert(place);
        } else if marker.eq_ignore_ascii_case("loopEnd") {
            self.end.get_or_insert(place);
        }
    }

    fn lap(&self, length: f64, warnings: &mut Warnings) -> Range<f64> {
        let (start, start_offset) = self.start.or(self.controller).unwrap_or((0.0, 0));
        let (end, offset) = self.end.unwrap_or((length, start_offset));
        if end - start >= SHORTEST {
            return start..end;
        }
        warnings.add(
            offset,
            "the loop does not end after it starts, so the whole song repeats",
        );
        0.0..length
    }
}
