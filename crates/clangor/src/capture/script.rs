//! The notes of a captured run, handed to a renderer block by block.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::Note;

/// Clones share it. A replay is offline, so its renderer may take a lock.
#[derive(Clone)]
pub(crate) struct Script(Arc<Mutex<State>>);

struct State {
    /// Those for the block that is being mixed, or `None` once the replay has gone its own way.
    notes: Option<VecDeque<Note>>,
    was_live: bool,
}

impl Script {
    pub(super) fn new(was_live: bool) -> Self {
        Self(Arc::new(Mutex::new(State {
            notes: Some(VecDeque::new()),
            was_live,
        })))
    }

    pub(super) fn turn_to(&self, block: VecDeque<Note>) {
        if let Some(notes) = &mut self.state().notes {
            *notes = block;
        }
    }

    /// Notes name tapes by their turns, which mean nothing once the replay differs from the run.
    pub(super) fn abandon(&self) {
        self.state().notes = None;
    }

    pub fn is_followed(&self) -> bool {
        self.state().notes.is_some()
    }

    /// Whether files come as late as they did, and not in step.
    pub fn times_streams(&self) -> bool {
        let state = self.state();
        state.was_live && state.notes.is_some()
    }

    pub fn next_if(&self, fits: impl FnOnce(&mut Note) -> bool) -> Option<Note> {
        self.state().notes.as_mut()?.pop_front_if(fits)
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
