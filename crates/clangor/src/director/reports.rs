use std::collections::VecDeque;

use rtrb::Producer;

use crate::channel::Report;
use crate::pool::Pool;

/// Events that wait for room in the queue to the game.
///
/// An instance's last event frees its handle, so there is always room for one for each handle. Other
/// events are dropped when the game has stopped collecting them.
pub(super) struct Reports {
    waiting: VecDeque<Report>,
    handles: usize,
}

impl Reports {
    pub fn new(handles: usize) -> Self {
        // A burst may start every instance, and make each one virtual, in one block.
        Self {
            waiting: VecDeque::with_capacity(3 * handles),
            handles,
        }
    }

    pub fn add(&mut self, report: Report) {
        if report.ending().is_some() || self.waiting.len() < 2 * self.handles {
            self.waiting.push_back(report);
        }
    }

    pub fn send(&mut self, queue: &mut Producer<Report>) {
        while self
            .waiting
            .front()
            .is_some_and(|&report| queue.push(report).is_ok())
        {
            self.waiting.pop_front();
        }
    }
}

impl Pool for Reports {
    fn move_into(&mut self, larger: &mut Self) {
        larger.waiting.append(&mut self.waiting);
    }
}
