//! Standard MIDI Files, written from the bytes of their events.

/// A track's events. Ticks count from its start, and must not go back.
#[derive(Clone, Debug, Default)]
pub struct Track {
    bytes: Vec<u8>,
    tick: u32,
}

impl Track {
    /// Adds an event exactly as given, so one without its status byte uses running status.
    pub fn at(mut self, tick: u32, event: &[u8]) -> Self {
        self.bytes.extend(number(tick - self.tick));
        self.bytes.extend(event);
        Self { tick, ..self }
    }

    /// Adds a note on and its note off.
    pub fn note(self, ticks: std::ops::Range<u32>, channel: u8, key: u8, velocity: u8) -> Self {
        self.at(ticks.start, &[0x90 | channel, key, velocity])
            .at(ticks.end, &[0x80 | channel, key, 64])
    }

    /// Adds a meta event.
    pub fn meta(self, tick: u32, kind: u8, body: &[u8]) -> Self {
        self.at(
            tick,
            &[&[0xFF, kind], &*number(body.len() as u32), body].concat(),
        )
    }

    /// Adds a system exclusive message, given what lies between `0xF0` and `0xF7`.
    pub fn exclusive(self, tick: u32, body: &[u8]) -> Self {
        self.at(
            tick,
            &[&[0xF0], &*number(body.len() as u32 + 1), body, &[0xF7]].concat(),
        )
    }

    /// Sets the quarter notes in a minute.
    pub fn tempo(self, tick: u32, quarters: f64) -> Self {
        self.meta(
            tick,
            0x51,
            &((60e6 / quarters).round() as u32).to_be_bytes()[1..],
        )
    }

    /// Sets the time signature, such as 6 and 8.
    pub fn meter(self, tick: u32, upper: u8, lower: u8) -> Self {
        self.meta(tick, 0x58, &[upper, lower.ilog2() as u8, 24, 8])
    }

    /// Adds a marker.
    pub fn marker(self, tick: u32, name: &str) -> Self {
        self.meta(tick, 0x06, name.as_bytes())
    }

    /// Adds the end of track, which nothing else does.
    pub fn end(self, tick: u32) -> Self {
        self.meta(tick, 0x2F, &[])
    }
}

/// A whole file. `division` is the ticks in a quarter note, unless its top bit is set.
pub fn file(format: u16, division: u16, tracks: &[Track]) -> Vec<u8> {
    let header = [format, tracks.len() as u16, division].map(u16::to_be_bytes);
    let mut bytes = chunk(b"MThd", header.as_flattened());
    bytes.extend(tracks.iter().flat_map(|track| chunk(b"MTrk", &track.bytes)));
    bytes
}

fn chunk(name: &[u8; 4], body: &[u8]) -> Vec<u8> {
    [name, &(body.len() as u32).to_be_bytes(), body].concat()
}

/// Seven bits to a byte, the highest first.
fn number(value: u32) -> Vec<u8> {
    let mut bytes = vec![value as u8 & 0x7F];
    for shift in [7, 14, 21].into_iter().filter(|shift| value >> shift > 0) {
        bytes.insert(0, (value >> shift) as u8 | 0x80);
    }
    bytes
}
