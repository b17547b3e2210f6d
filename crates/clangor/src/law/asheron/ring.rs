//! The client's voices.

use crate::director::ring_scan;

const SLOTS: usize = 16;

/// The sixteen slots that all sounds share, for a port that has voices of its own.
///
/// The shipped client gives every sound a priority of 0, and so always drops a seventeenth.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Ring {
    priorities: [Option<f32>; SLOTS],
    cursor: usize,
}

impl Ring {
    /// Gives a new sound the first free slot from the cursor on, or else the first with a strictly lower priority, whose
    /// sound the caller must stop. With `None`, the new sound is dropped.
    pub fn claim(&mut self, priority: f32) -> Option<usize> {
        let slot = ring_scan(SLOTS, self.cursor, priority, |slot| self.priorities[slot])?;
        self.priorities[slot] = Some(priority);
        self.cursor = (slot + 1) % SLOTS;
        Some(slot)
    }

    /// Frees a slot whose sound has ended. Any other number is ignored.
    pub fn release(&mut self, slot: usize) {
        if let Some(priority) = self.priorities.get_mut(slot) {
            *priority = None;
        }
    }

    /// The slot at which the next search begins.
    pub fn cursor(&self) -> usize {
        self.cursor
    }
}
