use std::sync::Arc;

use clangor_formats::Samples;

use crate::bank::FileDecoder;
use crate::channel::Shared;
use crate::mixer::{Run, Tape};

/// The most frames decoded for one tape before the others are looked at again.
const TURN: u64 = 4096;
/// A tape with less room than this is left alone, so that the disk is not asked for scraps.
pub(super) const WORTHWHILE: u64 = 1024;

/// One file on its way onto one tape.
struct Reel {
    /// With no tape of its own, so that `tape` can tell when nobody else wants it.
    run: Run,
    tape: Arc<Tape>,
    /// `None` once there is nothing more to decode.
    decoder: Option<FileDecoder>,
    warnings_told: usize,
}

pub(super) struct Streamer {
    reels: Vec<Reel>,
    decoded: Samples,
    shared: Arc<Shared>,
}

impl Streamer {
    pub fn new(shared: Arc<Shared>) -> Self {
        Self {
            reels: Vec::new(),
            decoded: Samples::F32(Vec::new()),
            shared,
        }
    }

    pub fn is_idle(&self) -> bool {
        self.reels.is_empty()
    }

    /// Opens a run's file, and returns an empty tape that will be filled from `playhead` on.
    pub fn open(&mut self, run: &Run, playhead: u64) -> Arc<Tape> {
        self.close_unwanted();
        let tape = Arc::new(Tape::new(run.source.channels(), playhead));
        let decoder = run
            .source
            .file()
            .inspect(|file| self.shared.tray.note_stream(file))
            .and_then(|file| file.open().map_err(|why| self.shared.tell(why)).ok());
        if decoder.is_none() {
            tape.fail();
        }
        // What was wrong in the headers was reported when the bank was loaded.
        let warnings_told = decoder
            .as_ref()
            .map_or(0, |decoder| decoder.warnings().len());
        let run = Run::new(run.source.clone(), run.lap().cloned());
        self.reels.push(Reel {
            run,
            tape: tape.clone(),
            decoder,
            warnings_told,
        });
        tape
    }

    /// Frees the tapes that only the streamer still holds, so that the audio thread never has to.
    pub fn close_unwanted(&mut self) {
        self.reels.retain(|reel| Arc::strong_count(&reel.tape) > 1);
    }

    /// Takes one turn for the tape that will run out soonest. Returns false if all are full.
    pub fn work(&mut self) -> bool {
        let hungry = self.reels.iter_mut().filter(|reel| reel.is_hungry());
        let Some(reel) =
            hungry.min_by_key(|reel| (reel.tape.waiting() << 20) / reel.run.source.rate() as u64)
        else {
            return false;
        };
        reel.take_turn(&mut self.decoded, &self.shared);
        true
    }

    /// Fills one tape until it reaches `end`, or can have no more. Returns false if it is not one of the streamer's.
    pub fn fill(&mut self, tape: &Arc<Tape>, end: u64) -> bool {
        let Some(reel) = self
            .reels
            .iter_mut()
            .find(|reel| Arc::ptr_eq(&reel.tape, tape))
        else {
            return false;
        };
        while !tape.written().reaches(end) && reel.decoder.is_some() && tape.room() > 0 {
            reel.take_turn(&mut self.decoded, &self.shared);
        }
        true
    }
}

impl Reel {
    fn is_hungry(&self) -> bool {
        self.decoder.is_some() && self.tape.room() >= WORTHWHILE
    }

    fn take_turn(&mut self, decoded: &mut Samples, shared: &Shared) {
        let (Some(decoder), Some(file)) = (&mut self.decoder, self.run.source.file()) else {
            return;
        };
        self.tape.catch_up();
        let next = self.tape.end();
        let frames = self
            .run
            .end_of_lap(next)
            .unwrap_or(next)
            .saturating_sub(next)
            .min(self.tape.room())
            .min(TURN);
        if decoder.position() != self.run.fold(next) {
            decoder.seek(self.run.fold(next));
        }
        let result = decoder.read(frames as usize, decoded);
        if let Samples::F32(samples) = decoded {
            self.tape.write(samples.drain(..));
        }

        let path = file.path().display();
        for warning in decoder.warnings().iter().skip(self.warnings_told) {
            shared.tell(format!("`{path}`: {warning}"));
        }
        self.warnings_told = decoder.warnings().len();
        match result {
            Ok(_) if self.run.end().is_some_and(|end| self.tape.end() >= end) => {
                self.tape.complete()
            }
            Ok(read) if read as u64 == frames => return,
            failure => {
                let cause =
                    failure.map_or_else(|error| error.to_string(), |_| "it ends too soon".into());
                shared.tell(format!("cannot go on streaming `{path}`: {cause}"));
                self.tape.fail();
            }
        }
        self.decoder = None;
    }
}
