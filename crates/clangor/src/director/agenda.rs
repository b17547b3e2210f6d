use std::cmp::Ordering;
use std::collections::BinaryHeap;

use crate::channel::Command;
use crate::pool::Pool;

/// Commands that wait for their frame. The engine sees to it that there is room for all that it sends.
pub(crate) struct Agenda {
    entries: BinaryHeap<Entry>,
    /// Those whose frame has come, and that wait for the music.
    pub(super) held: Vec<Command>,
    added: u64,
    /// How many no longer need a place.
    pub(super) done: u64,
}

struct Entry {
    /// Commands for one frame keep the order in which they were given.
    serial: u64,
    command: Command,
}

impl Agenda {
    pub fn new(capacity: usize) -> Self {
        Self {
            entries: BinaryHeap::with_capacity(capacity),
            held: Vec::with_capacity(capacity),
            added: 0,
            done: 0,
        }
    }

    pub(super) fn add(&mut self, command: Command) {
        self.entries.push(Entry {
            serial: self.added,
            command,
        });
        self.added += 1;
    }

    /// Whether no command is due before `frame`.
    pub(super) fn is_clear_before(&self, frame: u64) -> bool {
        self.entries
            .peek()
            .is_none_or(|next| next.command.at >= frame)
    }

    /// Takes the next command that is due before `frame`.
    pub(super) fn take_before(&mut self, frame: u64) -> Option<Command> {
        if self.is_clear_before(frame) {
            return None;
        }
        self.entries.pop().map(|entry| entry.command)
    }
}

impl Pool for Agenda {
    fn move_into(&mut self, larger: &mut Self) {
        larger.entries.extend(self.entries.drain());
        larger.held.append(&mut self.held);
        (larger.added, larger.done) = (self.added, self.done);
    }
}

impl Ord for Entry {
    /// The earliest is the greatest, since that is what a heap gives first.
    fn cmp(&self, other: &Self) -> Ordering {
        (other.command.at, other.serial).cmp(&(self.command.at, self.serial))
    }
}

impl PartialOrd for Entry {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Entry {
    fn eq(&self, other: &Self) -> bool {
        self.serial == other.serial
    }
}

impl Eq for Entry {}
