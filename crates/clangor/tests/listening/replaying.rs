//! Captures a game and replays it, for the tests of several subjects.

use std::path::{Path, PathBuf};

use clangor::Audit;
use clangor::tools::{Capture, Changes, Ledger, Likeness, Performance, Replay};
use tempfile::TempDir;

use crate::rig::*;

/// Somewhere to capture to.
pub struct Tape(TempDir);

impl Tape {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn path(&self) -> PathBuf {
        self.0.path().join("run.capture")
    }

    pub fn settings(&self) -> Settings {
        Settings::default().capture(self.path())
    }

    /// Captures an offline game, and returns what it produced.
    pub fn of(
        bank: Bank,
        settings: impl FnOnce(Settings) -> Settings,
        game: impl FnOnce(&mut Rig),
    ) -> (Self, Vec<f32>) {
        let tape = Self::new();
        let mut rig = Rig {
            decodes: true,
            ..Rig::with(bank, settings(tape.settings()))
        };
        game(&mut rig);
        (tape, rig.output)
    }
}

pub struct Replayed {
    pub audio: Vec<f32>,
    pub events: Vec<Event>,
    pub likeness: Likeness,
    pub caveats: String,
    pub audit: Audit,
}

pub fn replay(path: &Path, changes: Changes) -> Replayed {
    let mut replay = Replay::new(Capture::open(path).unwrap(), changes, Ledger::default()).unwrap();
    let (mut audio, mut events) = (Vec::new(), Vec::new());
    while let Some(more) = replay.next_audio().unwrap() {
        audio.extend(more);
        events.extend(std::iter::from_fn(|| replay.next_event()));
    }
    Replayed {
        audio,
        events,
        likeness: replay.likeness(),
        caveats: replay.caveats().join("\n"),
        audit: replay.audit(),
    }
}
