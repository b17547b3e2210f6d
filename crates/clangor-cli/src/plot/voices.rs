//! What each sound did, gathered from events in bounded memory.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

use clangor::{InstanceId, Outcome, Reason, SoundEvent};

use super::columns::MOST_COLUMNS;

/// Sounds that come after this many share a row.
const MOST_SOUNDS: usize = 1024;
/// Sounds that come after this many are not counted.
const MOST_NAMES: usize = 100_000;
/// A row with more plays at once, or more bars in all, keeps only its counts.
const MOST_LANES: usize = 8;
const MOST_BARS: usize = 400;

/// Why a play was not heard, or not all of it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Mishap {
    Refused,
    Stolen,
    Virtual,
}

/// A stretch of one play, in frames.
#[derive(Clone)]
pub struct Bar {
    pub frames: Range<i64>,
    pub lane: usize,
    pub is_virtual: bool,
    pub begins_play: bool,
    pub ends_stolen: bool,
}

/// How a count of plays changed within a column. Adding two gives the changes in both, whether they
/// are of neighbouring columns or of different sounds.
#[derive(Clone, Copy, Default)]
struct Changes {
    net: i64,
    /// The sum of each change times its frame.
    moment: i64,
}

#[derive(Clone, Default)]
struct Column {
    /// For audible plays, and for virtual ones.
    changes: [Changes; 2],
    has_refusal: bool,
    has_theft: bool,
}

impl Column {
    fn absorb(&mut self, other: &Self) {
        for (own, more) in self.changes.iter_mut().zip(other.changes) {
            own.net += more.net;
            own.moment += more.moment;
        }
        self.has_refusal |= other.has_refusal;
        self.has_theft |= other.has_theft;
    }
}

/// One sound, or several that share a row.
#[derive(Default)]
pub struct Row {
    pub name: String,
    pub plays: usize,
    pub mishaps: BTreeMap<(Mishap, Reason), usize>,
    /// Empty if the row is crowded.
    pub bars: Vec<Bar>,
    /// Whether there was too much to show each play.
    pub is_crowded: bool,
    /// Whether each lane is taken.
    lanes: Vec<bool>,
    /// Only those in which something happened.
    columns: BTreeMap<i64, Column>,
}

impl Row {
    pub fn lanes(&self) -> usize {
        self.lanes.len().max(1)
    }

    fn take_lane(&mut self) -> usize {
        let free = self.lanes.iter().position(|taken| !taken);
        let lane = free.unwrap_or(self.lanes.len());
        if lane < MOST_LANES {
            self.lanes.resize(self.lanes.len().max(lane + 1), false);
            self.lanes[lane] = true;
        } else {
            self.crowd();
        }
        lane
    }

    fn crowd(&mut self) {
        (self.is_crowded, self.bars) = (true, Vec::new());
    }

    fn absorb(&mut self, other: Self) {
        self.crowd();
        self.plays += other.plays;
        for (mishap, count) in other.mishaps {
            *self.mishaps.entry(mishap).or_default() += count;
        }
        for (index, column) in other.columns {
            self.columns.entry(index).or_default().absorb(&column);
        }
    }

    /// The mean numbers of audible and of virtual plays in each column of `span` frames, up to `end`.
    pub fn counts(&self, span: i64, end: i64) -> Vec<[f64; 2]> {
        let mut playing = [0; 2];
        let mean = |index: i64| {
            let changes = self.columns.get(&index).map(|column| column.changes);
            let (start, end) = (index * span, end.min((index + 1) * span));
            [0, 1].map(|state| {
                let Changes { net, moment } = changes.unwrap_or_default()[state];
                let frames = playing[state] * (end - start) + net * end - moment;
                playing[state] += net;
                frames as f64 / (end - start) as f64
            })
        };
        (0..(end + span - 1) / span).map(mean).collect()
    }

    /// The columns in which a play was refused, or in which one was stolen.
    pub fn columns_with(&self, mishap: Mishap) -> impl Iterator<Item = i64> {
        let found = self.columns.iter().filter(move |(_, column)| match mishap {
            Mishap::Refused => column.has_refusal,
            Mishap::Stolen => column.has_theft,
            Mishap::Virtual => false,
        });
        found.map(|(&index, _)| index)
    }
}

struct Play {
    row: usize,
    /// Its latest stretch, whose end is not known yet.
    bar: Bar,
}

pub struct Voices {
    rate: f64,
    /// The frames in a column.
    span: i64,
    /// In order of first appearance.
    rows: Vec<Row>,
    places: HashMap<String, usize>,
    playing: HashMap<InstanceId, Play>,
}

/// The finished rows.
pub struct Roster {
    pub rows: Vec<Row>,
    /// The frames in a column.
    pub span: i64,
    pub frames: i64,
    pub rate: f64,
}

impl Voices {
    pub fn new(rate: u32) -> Self {
        Self {
            rate: rate.into(),
            span: 1,
            rows: Vec::new(),
            places: HashMap::new(),
            playing: HashMap::new(),
        }
    }

    pub fn add(&mut self, event: &SoundEvent) {
        let frame = (event.time() * self.rate).round().max(0.0) as i64;
        self.make_room(frame);
        let outcome = event.outcome();
        let earlier = self.playing.remove(&event.instance());
        let row = match &earlier {
            Some(play) => play.row,
            None => self.row_for(event.sound().to_string()),
        };
        let mishap = match outcome {
            Outcome::Refused(why) => Some((Mishap::Refused, why)),
            Outcome::Stolen(why) => Some((Mishap::Stolen, why)),
            Outcome::Virtual(why) => Some((Mishap::Virtual, why)),
            _ => None,
        };
        if let Some(mishap) = mishap {
            *self.rows[row].mishaps.entry(mishap).or_default() += 1;
            let column = self.column(row, frame);
            column.has_refusal |= mishap.0 == Mishap::Refused;
            column.has_theft |= mishap.0 == Mishap::Stolen;
        }

        let (lane, begins_play) = match earlier {
            Some(mut play) => {
                play.bar.ends_stolen = matches!(outcome, Outcome::Stolen(_));
                // A play that is virtual from its start has no audible stretch to begin with.
                let is_fresh = play.bar.begins_play && play.bar.frames.start >= frame;
                let lane = play.bar.lane;
                self.close(play, frame, outcome.is_final());
                (lane, is_fresh)
            }
            None if outcome.is_final() => return,
            None => {
                self.rows[row].plays += 1;
                (self.rows[row].take_lane(), true)
            }
        };
        if !outcome.is_final() {
            let bar = Bar {
                frames: frame..frame,
                lane,
                is_virtual: matches!(outcome, Outcome::Virtual(_)),
                begins_play,
                ends_stolen: false,
            };
            self.count(row, bar.is_virtual, frame, 1);
            self.playing.insert(event.instance(), Play { row, bar });
        }
    }

    /// Ends what is still playing. If there are more than `most` rows, those with the fewest
    /// refusals and thefts, and then the fewest plays, are merged into the last.
    pub fn finish(mut self, frames: i64, most: usize) -> Roster {
        self.make_room(frames);
        for play in std::mem::take(&mut self.playing).into_values() {
            self.close(play, frames, true);
        }
        let mut rows = self.rows;
        if rows.len() > most {
            let named = rows.len().min(MOST_SOUNDS);
            let mut ranking: Vec<_> = (0..named).collect();
            ranking.sort_by_key(|&index| {
                let Row { mishaps, plays, .. } = &rows[index];
                let losses = mishaps.iter().filter(|(it, _)| it.0 != Mishap::Virtual);
                std::cmp::Reverse((losses.map(|(_, count)| count).sum::<usize>(), *plays))
            });
            let or_more = if self.places.len() == MOST_NAMES {
                "+"
            } else {
                ""
            };
            let mut others = Row {
                name: format!("{}{or_more} other sounds", self.places.len() - (most - 1)),
                ..Row::default()
            };
            for (index, row) in std::mem::take(&mut rows).into_iter().enumerate() {
                match ranking[..most - 1].contains(&index) {
                    true => rows.push(row),
                    false => others.absorb(row),
                }
            }
            rows.push(others);
        }
        for row in &mut rows {
            row.bars.sort_by_key(|bar| (bar.frames.start, bar.lane));
        }
        Roster {
            rows,
            span: self.span,
            frames,
            rate: self.rate,
        }
    }

    fn row_for(&mut self, name: String) -> usize {
        if let Some(&row) = self.places.get(&name) {
            return row;
        }
        if self.places.len() < MOST_NAMES {
            (self.places).insert(name.clone(), self.rows.len().min(MOST_SOUNDS));
        }
        if self.rows.len() <= MOST_SOUNDS {
            self.rows.push(Row {
                name,
                ..Row::default()
            });
        }
        self.rows.len() - 1
    }

    fn close(&mut self, Play { row, mut bar }: Play, frame: i64, is_over: bool) {
        bar.frames.end = frame.max(bar.frames.start);
        self.count(row, bar.is_virtual, bar.frames.end, -1);
        let row = &mut self.rows[row];
        if let Some(taken) = row.lanes.get_mut(bar.lane) {
            *taken = !is_over;
        }
        if row.bars.len() == MOST_BARS {
            row.crowd();
        } else if !row.is_crowded && (is_over || !bar.frames.is_empty()) {
            row.bars.push(bar);
        }
    }

    fn count(&mut self, row: usize, is_virtual: bool, frame: i64, change: i64) {
        let changes = &mut self.column(row, frame).changes[usize::from(is_virtual)];
        changes.net += change;
        changes.moment += change * frame;
    }

    fn column(&mut self, row: usize, frame: i64) -> &mut Column {
        self.rows[row].columns.entry(frame / self.span).or_default()
    }

    /// Merges neighbouring columns until there are few enough before `frame`.
    fn make_room(&mut self, frame: i64) {
        while frame / self.span >= MOST_COLUMNS as i64 {
            self.span *= 2;
            for row in &mut self.rows {
                for (index, column) in std::mem::take(&mut row.columns) {
                    row.columns.entry(index / 2).or_default().absorb(&column);
                }
            }
        }
    }
}
