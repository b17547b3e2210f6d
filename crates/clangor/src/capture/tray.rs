//! Where threads other than the game's and the audio thread leave things for a capture.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, PoisonError};

use super::Step;
use crate::bank::{StreamFile, tame};
use crate::channel::Shared;
use crate::wire::Wire;

/// It takes nothing while it is closed, as it is at first.
#[derive(Default)]
pub(crate) struct Tray(Mutex<Option<Contents>>);

#[derive(Default)]
pub(super) struct Contents {
    pub steps: Vec<u8>,
    pub streams: Vec<StreamFile>,
}

impl Tray {
    /// Empties it, and leaves it open or closed.
    pub(super) fn take(&self, is_open: bool) -> Contents {
        let mut contents = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        std::mem::replace(&mut *contents, is_open.then(Contents::default)).unwrap_or_default()
    }

    pub fn note_stream(&self, file: &StreamFile) {
        self.add(|contents| contents.streams.push(file.clone()));
    }

    fn add(&self, add: impl FnOnce(&mut Contents)) {
        self.0
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .as_mut()
            .map(add);
    }
}

/// Copies what a feeder is given. That must come before the tape has it, and so before any note of that.
pub(crate) struct Tap {
    pub(super) feed: u32,
    pub(super) shared: Arc<Shared>,
}

impl Tap {
    pub fn push(&self, samples: impl Iterator<Item = f32>) {
        self.add(|feed, frame| Step::Push {
            feed,
            frame,
            samples: samples.map(tame).collect(),
        });
    }

    pub fn end(&self) {
        self.add(|feed, frame| Step::PushEnd { feed, frame });
    }

    fn add(&self, step: impl FnOnce(u32, u64) -> Step) {
        let frame = self.shared.next_block.load(Relaxed);
        self.shared
            .tray
            .add(|contents| step(self.feed, frame).put(&mut contents.steps));
    }
}
