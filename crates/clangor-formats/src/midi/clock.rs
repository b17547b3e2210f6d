//! From ticks to seconds, and to beats.

/// The most beats that a song lists: over nine hours of them at 120 a minute.
pub const MAX_BEATS: usize = 65_536;
/// The microseconds in a quarter note, and the time signature, until a song says otherwise.
pub(super) const DEFAULT_TEMPO: u32 = 500_000;
pub(super) const DEFAULT_METER: (u8, u8) = (4, 4);
/// Quarter notes that are closer than this differ only by rounding.
const SLACK: f64 = 1e-6;

/// One beat of a song. Its length is the time signature's lower number, so 6/8 has six in a bar.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Beat {
    /// In seconds.
    pub time: f64,
    /// Counted from 0. Each time signature begins a bar.
    pub bar: u32,
    /// Within its bar, counted from 0.
    pub beat: u32,
}

/// How many ticks make what.
#[derive(Clone, Copy)]
pub(super) enum Division {
    Quarter(f64),
    Second(f64),
}

impl Division {
    /// From the header's field, unless that gives a tick no length.
    pub fn new([high, low]: [u8; 2]) -> Option<Self> {
        let division = match high.cast_signed() {
            0.. => Self::Quarter(u16::from_be_bytes([high, low]).into()),
            -29 => Self::Second(30_000.0 / 1001.0 * f64::from(low)),
            frames => Self::Second(-f64::from(frames) * f64::from(low)),
        };
        let (Self::Quarter(ticks) | Self::Second(ticks)) = division;
        (ticks > 0.0).then_some(division)
    }
}

/// A place in a song, by each measure.
#[derive(Clone, Copy, Default)]
struct Moment {
    tick: u64,
    seconds: f64,
    quarters: f64,
}

/// Follows a song from its start, and lists the beats that it passes.
pub(super) struct Clock {
    division: Division,
    /// Times are worked out from the last change of tempo, so that roundings do not add up.
    change: Moment,
    quarter_seconds: f64,
    now: Moment,
    /// The last time signature, the quarter note at which it began, and the beats since.
    meter: (u8, u8),
    meter_start: f64,
    count: u32,
    pub beats: Vec<Beat>,
    pub has_lost_beats: bool,
}

impl Clock {
    pub fn new(division: Division) -> Self {
        Self {
            division,
            change: Moment::default(),
            quarter_seconds: f64::from(DEFAULT_TEMPO) / 1e6,
            now: Moment::default(),
            meter: DEFAULT_METER,
            meter_start: 0.0,
            count: 0,
            beats: Vec::new(),
            has_lost_beats: false,
        }
    }

    /// Moves on to a tick, and gives its time in seconds.
    pub fn advance(&mut self, tick: u64) -> f64 {
        let (ticks, quarter) = ((tick - self.change.tick) as f64, self.quarter_seconds);
        let (seconds, quarters) = match self.division {
            Division::Quarter(each) => (ticks / each * quarter, ticks / each),
            Division::Second(each) => (ticks / each, ticks / each / quarter),
        };
        self.now = Moment {
            tick,
            seconds: self.change.seconds + seconds,
            quarters: self.change.quarters + quarters,
        };
        self.list_beats();
        self.now.seconds
    }

    pub fn set_tempo(&mut self, microseconds: u32) {
        (self.change, self.quarter_seconds) = (self.now, f64::from(microseconds) / 1e6);
    }

    pub fn set_meter(&mut self, meter: (u8, u8)) {
        (self.meter, self.meter_start, self.count) = (meter, self.now.quarters, 0);
    }

    /// A beat that falls exactly now must wait, since a time signature may yet come at this tick.
    fn list_beats(&mut self) {
        let (in_bar, in_whole) = self.meter;
        loop {
            let quarters = self.meter_start + f64::from(self.count) * 4.0 / f64::from(in_whole);
            if quarters > self.now.quarters - SLACK {
                return;
            }
            if self.beats.len() == MAX_BEATS {
                self.has_lost_beats = true;
                return;
            }
            let since = (quarters - self.change.quarters).max(0.0) * self.quarter_seconds;
            let beat = self.count % u32::from(in_bar);
            let bar = self
                .beats
                .last()
                .map_or(0, |last| last.bar + u32::from(beat == 0));
            self.beats.push(Beat {
                time: self.change.seconds + since,
                bar,
                beat,
            });
            self.count += 1;
        }
    }
}
