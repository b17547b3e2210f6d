//! Sees that a stream has a tape while it needs one, and that the tape has frames before a voice reads it.

use clangor_dsp::{BLOCK, Position, Resampler, Step};

use super::Director;
use super::casting::Casting;
use super::instance::{Instance, Material, Stage};
use crate::capture::Note;
use crate::streaming::{Order, Supply};
use crate::{Outcome, Reason};

/// Seconds beyond the bare need that a file, and pushed audio, must have waiting before they are heard.
const FILE_RESERVE: f64 = 0.1;
const PUSHED_RESERVE: f64 = 0.005;
/// A stream with a start time is opened this many seconds before it.
const FORESIGHT: f64 = 2.0;

impl Director {
    /// Does what it can to get an instance's audio ready at its playhead, and says why if it is not.
    pub(super) fn make_ready(&mut self, index: u32) -> Result<(), Reason> {
        let Some(run) = self.instances[index]
            .run
            .as_ref()
            .filter(|run| !run.is_resident())
        else {
            return Ok(());
        };
        let reserve = if run.source.is_pushed() {
            PUSHED_RESERVE
        } else {
            self.open_stream(index)?;
            if self.supply.is_in_step() {
                0.0
            } else {
                FILE_RESERVE
            }
        };
        let instance = &self.instances[index];
        if self.has_frames(index, instance.playhead.step, self.frames(reserve)) {
            return Ok(());
        }
        let tape = self.instances[index]
            .run
            .as_ref()
            .and_then(|run| run.tape.as_ref());
        Err(if tape.is_some_and(|tape| tape.shown().has_failed) {
            Reason::StreamFailed
        } else {
            Reason::Buffering
        })
    }

    /// Whether an instance's tape has enough for this block, for a fade after it, and for `reserve` frames more.
    pub(super) fn has_frames(&mut self, index: u32, step: Step, reserve: u64) -> bool {
        let output_frames = BLOCK as u64 + u64::from(self.declick()) + reserve;
        let instance = &self.instances[index];
        let Some((run, tape)) = instance
            .run
            .as_ref()
            .and_then(|run| Some((run, run.tape.as_ref()?)))
        else {
            return false;
        };
        let first = instance.playhead.position.frames_played();
        let needed =
            Position::at(1).after(step, output_frames).frames_played() + Resampler::reach(step);
        self.supply.provides(
            tape,
            first,
            needed.min(Supply::look_ahead(run.source.channels())),
        )
    }

    /// Gives a file's instance one of the profile's `Streams`, and a tape for its playhead or an order for one.
    fn open_stream(&mut self, index: u32) -> Result<(), Reason> {
        if !self.instances[index].has_stream {
            self.claim_stream(index)?;
        }
        let instance = &mut self.instances[index];
        let playhead = instance.playhead.position.frames_played();
        let Some(run) = &mut instance.run else {
            return Ok(());
        };
        run.tape.take_if(|tape| !tape.can_reach(playhead));
        if run.tape.is_none() && !instance.has_ordered && self.supply.can_order() {
            run.tape = self.supply.order(Order {
                index,
                id: instance.id,
                run: run.clone(),
                playhead,
            });
            instance.has_ordered = run.tape.is_none();
        }
        Ok(())
    }

    /// At the limit, takes the stream of the least important instance, if this one is more important.
    fn claim_stream(&mut self, index: u32) -> Result<(), Reason> {
        if self.open_streams >= self.plan.profile.streams {
            // One that is only being kept ready gives way to one that would be heard.
            let rank = |index: u32| {
                (
                    self.needs_stream_now(index),
                    self.instances[index].importance,
                )
            };
            let holders = self
                .instances
                .tended()
                .iter()
                .copied()
                .filter(|&holder| self.instances[holder].has_stream);
            let weakest = holders.min_by(|&a, &b| {
                rank(a)
                    .0
                    .cmp(&rank(b).0)
                    .then(rank(a).1.total_cmp(&rank(b).1))
            });
            let instance = &self.instances[index];
            let is_wanted_now = self.needs_stream_now(index);
            let claim = (true, instance.importance * self.handicap(index));
            let weakest = weakest
                .filter(|&weakest| is_wanted_now && rank(weakest) < claim)
                .ok_or(Reason::StreamLimit)?;
            if self.instances[weakest].is_running() {
                self.make_virtual(weakest, self.now, Reason::StreamLimit, instance.name.hash);
            }
            self.close_stream(weakest);
        }
        self.open_streams += 1;
        self.instances[index].has_stream = true;
        self.instances.tend(index);
        Ok(())
    }

    /// Whether it is playing or about to, and not only being kept ready.
    fn needs_stream_now(&self, index: u32) -> bool {
        let instance = &self.instances[index];
        let is_imminent = |it: &Instance| it.stage == Stage::Due || it.is_cued;
        !instance.is_paused
            && (instance.has_started() || self.instances.lineage(instance).any(is_imminent))
    }

    /// Gives up a file's tape, and with it the decoder. A voice that is fading keeps it until it is done.
    pub(super) fn close_stream(&mut self, index: u32) {
        let instance = &mut self.instances[index];
        if std::mem::take(&mut instance.has_stream) {
            self.open_streams -= 1;
            if let Some(run) = &mut instance.run {
                run.tape = None;
            }
        }
    }

    /// Hands out the tapes that the worker has opened. Those that are no longer wanted are let go.
    /// Then sees how far each tape is written.
    pub(super) fn receive_tapes(&mut self) {
        while let Some(Order {
            index,
            id,
            run: opened,
            ..
        }) = self.supply.next_answer()
        {
            self.log.note(self.now, Note::Answer);
            let instance = &mut self.instances[index];
            if instance.id == id {
                instance.has_ordered = false;
                if let Some(run) = instance
                    .run
                    .as_mut()
                    .filter(|run| instance.has_stream && run.is_like(&opened))
                {
                    run.tape = opened.tape;
                }
            }
        }
        self.looks = 0;
        for at in 0..self.instances.tended().len() {
            self.look_at_tape(self.instances.tended()[at]);
        }
    }

    pub(super) fn look_at_tape(&mut self, index: u32) {
        let instance = &self.instances[index];
        let tape = match &instance.material {
            Material::Pushed(source) => source.pushed_tape(),
            _ => instance.run.as_ref().and_then(|run| run.tape.as_ref()),
        };
        let Some(tape) = tape.filter(|tape| tape.is_first_look(self.now)) else {
            return;
        };
        self.looks += 1;
        if let Some(progress) = self.supply.look(self.looks, tape) {
            self.log.note(self.now, Note::Tape(self.looks, progress));
        }
    }

    /// Opens the stream that a waiting instance would play, so that it can start on its exact frame.
    pub(super) fn foresee(&mut self, index: u32) {
        let instance = &self.instances[index];
        let is_near = match instance.queue[0] {
            Some(before) => self.instances[before].has_started(),
            None => instance.onset.frame <= self.now + self.frames(FORESIGHT),
        };
        if !is_near || !self.plan.is_streamed(instance.name, &instance.material) {
            return self.close_stream(index);
        }
        let onset = &mut self.instances[index].onset;
        onset.frame = onset.frame.max(self.now);
        if self.prepare(index, &mut Casting::default()).is_err() {
            self.close_stream(index);
        }
    }

    /// After the mix, lets writers reuse what has been played. Offline, it also decodes what a voice
    /// would need if it were released in the next block.
    pub(super) fn wind_tapes(&mut self) {
        for at in 0..self.instances.tended().len() {
            let index = self.instances.tended()[at];
            let instance = &self.instances[index];
            let Some(tape) = instance.run.as_ref().and_then(|run| run.tape.as_ref()) else {
                continue;
            };
            tape.wind_to(instance.playhead.position.frames_played());
            if let Some(voice) = instance.voice.and_then(|voice| self.voices.get(voice)) {
                let step = voice.top_step();
                self.has_frames(index, step, 0);
            }
        }
    }

    /// Gives a voice to a stream as soon as its frames come, and ends it if they never will.
    pub(super) fn watch_stream(&mut self, index: u32) {
        if self.instances[index].voice.is_none() {
            self.review(index, self.now);
        }
        let instance = &self.instances[index];
        let has_failed = instance
            .run
            .as_ref()
            .and_then(|run| run.tape.as_ref())
            .is_some_and(|tape| tape.shown().has_failed);
        if has_failed && instance.voice.is_none() && !instance.is_paused {
            self.end(index, self.now, Outcome::Ended(Reason::StreamFailed), 0);
        }
    }
}
