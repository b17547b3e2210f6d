//! Opens a capture, and finds how much of it is whole.

use std::fmt::Display;
use std::fs::File;
use std::path::{Path, PathBuf};

use super::Step;
use super::commands::{is_valid_command, is_valid_move};
use super::format::{ASSET, FORMAT, IMAGE, SETUP, STEPS, Setup};
use crate::Error;
use crate::bank::{Image, Unpacker};
use crate::layout::MAX_CHANNELS;
use crate::wire::{Fault, RecordReader, Wire};

/// A capture that has been checked from end to end.
pub struct Capture {
    path: PathBuf,
    pub(super) setup: Setup,
    pub(super) unpacker: Unpacker,
    pub(super) images: Vec<Image>,
    /// The frames that can be rendered.
    pub(super) frames: u64,
    pub(super) caveats: Vec<String>,
    profile: Option<String>,
    records: RecordReader<File>,
    /// The records of steps that are whole, and that have yet to be read again.
    left: usize,
}

/// Whether a file begins as a capture does.
pub fn is_capture(path: &Path) -> bool {
    path.is_file() && File::open(path).is_ok_and(|mut file| FORMAT.is_of(&mut file))
}

pub(super) fn failure(path: &Path, cause: impl Display) -> Error {
    Error::new(format!("cannot replay `{}`: {cause}", path.display()))
}

fn is_parsed(kind: u8) -> bool {
    matches!(kind, SETUP | ASSET | IMAGE | STEPS)
}

impl Capture {
    /// # Errors
    /// If it is no capture, is of a newer format, or ends before any audio does.
    pub fn open(path: &Path) -> Result<Self, Error> {
        if path.is_dir() {
            return Err(failure(path, "it is a folder, and not a capture"));
        }
        let file = File::open(path).map_err(|cause| failure(path, cause))?;
        let mut records = RecordReader::new(file, &FORMAT).map_err(|cause| failure(path, cause))?;
        let mut bytes = Vec::new();
        let setup = match records.next(is_parsed, &mut bytes) {
            Ok(Some((SETUP, _))) => Setup::take(&mut &bytes[..]),
            _ => None,
        };
        let mut capture = Self {
            path: path.to_owned(),
            setup: setup
                .ok_or_else(|| failure(path, "it is damaged or cut short at its very start"))?,
            unpacker: Unpacker::on_disk(path),
            images: Vec::new(),
            frames: 0,
            caveats: Vec::new(),
            profile: None,
            records,
            left: 0,
        };
        let what = match capture.survey() {
            Ok(()) => None,
            Err(Fault::Cut) => Some("it is cut short, as by a crash".to_owned()),
            Err(Fault::Damaged(at)) => Some(format!("it is damaged at byte {at}")),
            Err(Fault::Io(cause)) => return Err(failure(path, cause)),
        };
        match what {
            Some(what) if capture.frames == 0 => {
                return Err(failure(path, format!("{what}, before any audio")));
            }
            Some(what) => capture
                .caveats
                .push(format!("{what}, so it ends at {:.3} s", capture.seconds())),
            None => {}
        }
        capture
            .records
            .rewind()
            .map_err(|cause| failure(path, cause))?;
        Ok(capture)
    }

    /// Reads up to the end that the engine wrote.
    fn survey(&mut self) -> Result<(), Fault> {
        let mut bytes = Vec::new();
        loop {
            let (kind, at) = self
                .records
                .next(is_parsed, &mut bytes)?
                .ok_or(Fault::Cut)?;
            let damage = Fault::Damaged(at);
            match kind {
                ASSET => {
                    let (number, asset) = Wire::take(&mut &bytes[..]).ok_or(damage)?;
                    self.unpacker.assets.insert(number, asset);
                }
                IMAGE => self.images.push(Wire::take(&mut &bytes[..]).ok_or(damage)?),
                STEPS => {
                    let steps = self.steps(&bytes).ok_or(damage)?;
                    self.left += 1;
                    for step in steps {
                        match step {
                            Step::Reached(frame) => self.frames = frame,
                            Step::Link { linked_as, .. } => {
                                _ = self.profile.get_or_insert(linked_as)
                            }
                            Step::Caveat(caveat) => self.caveats.push(caveat),
                            Step::End(frames) => {
                                self.frames = frames.min(self.frames);
                                return Ok(());
                            }
                            _ => {}
                        }
                    }
                }
                _ => {}
            }
        }
    }

    fn steps(&self, mut bytes: &[u8]) -> Option<Vec<Step>> {
        let is_valid = |step: &Step| match step {
            Step::Link { banks, .. } => banks.iter().all(|&bank| bank < self.images.len()),
            Step::Batch {
                moves,
                commands,
                pushed,
                ..
            } => {
                moves.iter().all(is_valid_move)
                    && commands
                        .iter()
                        .all(|command| is_valid_command(command, pushed.len()))
                    && pushed
                        .iter()
                        .all(|feed| feed.rate > 0 && (1..=MAX_CHANNELS).contains(&feed.channels))
            }
            _ => true,
        };
        std::iter::from_fn(|| (!bytes.is_empty()).then(|| Step::take(&mut bytes).filter(is_valid)))
            .collect()
    }

    /// The steps of the next record that has any.
    pub(super) fn next_steps(&mut self) -> Result<Option<Vec<Step>>, Error> {
        let mut bytes = Vec::new();
        while self.left > 0 {
            match self.records.next(|kind| kind == STEPS, &mut bytes) {
                Ok(Some((STEPS, _))) if let Some(steps) = self.steps(&bytes) => {
                    self.left -= 1;
                    return Ok(Some(steps));
                }
                Ok(Some((kind, _))) if kind != STEPS => {}
                _ => return Err(self.failure("it has changed while it was being read")),
            }
        }
        Ok(None)
    }

    pub(super) fn failure(&self, cause: impl Display) -> Error {
        failure(&self.path, cause)
    }

    /// The profile by whose rules the game's first bank was loaded.
    pub fn profile(&self) -> &str {
        self.profile.as_deref().unwrap_or("modern")
    }

    /// The length of its audio.
    pub fn seconds(&self) -> f64 {
        self.frames as f64 / f64::from(self.setup.rate)
    }
}
