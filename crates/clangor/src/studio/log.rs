//! The latest events, which each page reads at its own pace.

use std::collections::VecDeque;

use crate::Event;

/// How many events are kept, for a page that is slow or has not yet been opened.
pub(crate) const LOG_LINES: usize = 2048;

#[derive(Default)]
pub(crate) struct Log {
    /// Each with its serial number, and the time at which the game's side had it.
    lines: VecDeque<(u64, f64, Event)>,
    count: u64,
}

impl Log {
    pub fn add(&mut self, time: f64, event: Event) {
        if self.lines.len() == LOG_LINES {
            self.lines.pop_front();
        }
        self.lines.push_back((self.count, time, event));
        self.count += 1;
    }

    /// Counts events that never got here.
    pub fn skip(&mut self, count: u64) {
        self.count += count;
    }

    /// The events after the first `read`, which it brings up to date, and how many of those are no longer kept.
    pub fn since(&self, read: &mut u64) -> (Vec<(f64, Event)>, u64) {
        let first = self.lines.partition_point(|(serial, ..)| serial < read);
        let lines = self.lines.range(first..);
        let lines: Vec<_> = lines.map(|(_, time, it)| (*time, it.clone())).collect();
        let missed = self.count - std::mem::replace(read, self.count) - lines.len() as u64;
        (lines, missed)
    }
}
