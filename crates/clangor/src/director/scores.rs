//! Plays sequences and songs. A score's clock is its instance's playhead, in frames of output at its own tempo, and
//! `told` is its next cue.

use std::sync::Arc;

use clangor_dsp::{Position, Step};
use clangor_formats::midi::Message;
use clangor_script::{self as script, Control};

use super::Director;
use super::instance::{Halt, Instance};
use crate::channel::{Act, News, Report};
use crate::instrument::{Cue, Score};
use crate::{Outcome, Reason};

/// The most cues that one score runs in a block. Any more are late.
const CUES: usize = 2048;
const FINISHED: Outcome = Outcome::Ended(Reason::Finished);

impl Director {
    pub(super) fn score(&self, instance: &Instance) -> Option<&Arc<Score>> {
        instance.container()?;
        self.plan.instruments.score(instance.sound)
    }

    /// Whether a container may still make parts. One that has been told to stop goes on while it fades.
    pub(super) fn is_performing(&self, index: u32) -> bool {
        let instance = &self.instances[index];
        let is_fading = || {
            self.instances
                .lineage(instance)
                .any(|it| matches!(it.after_fade, Some(Halt::End(..))))
        };
        instance
            .container()
            .is_some_and(|it| it.is_open && ({ it.ending }.is_none() || is_fading()))
    }

    /// Has a container make no more parts, and so end with its last.
    pub(super) fn close(&mut self, index: u32, frame: u64, reason: Reason) {
        if let Some(container) = self.instances[index].container_mut() {
            (container.is_open, container.last_end) = (false, container.last_end.max(frame));
            container.ending = container.ending.or(Some((Outcome::Ended(reason), 0)));
            self.close_if_empty(index);
        }
    }

    /// Plays a score up to `frame`, and has its clock go on from there at the tempo that its controls give.
    pub(super) fn set_tempo(&mut self, index: u32, frame: u64) {
        self.perform(index, frame);
        let instance = &self.instances[index];
        let Some(score) = self.score(instance) else {
            return;
        };
        let speed = self
            .touches(instance, Control::Tempo)
            .next()
            .map_or(1.0, |tempo| f64::from(tempo) / score.tempo);
        let slow_motion = self.buses.states[self.plan.sounds[instance.sound].bus]
            .mix
            .pitch;
        let instance = self.instances.progress(index);
        instance.advance(frame);
        instance.playhead.step = Step::from_ratio(speed * f64::from(slow_motion));
    }

    /// The time at which a score's lap or the whole of it ends, and the cue after its last.
    fn finish_line(&self, instance: &Instance, score: &Score) -> (f64, usize) {
        match self.plan.sounds[instance.sound].looping {
            true => (score.lap.end, score.lap_cues.end),
            false => (score.length, score.cues.len()),
        }
    }

    /// The frames, with their fraction, from a score's playhead to a time in it.
    fn frames_to(&self, instance: &Instance, seconds: f64) -> f64 {
        instance
            .playhead
            .position
            .time_until(Position::near(seconds * self.rate), instance.playhead.step)
    }

    /// The same, to the end of its lap or of it all.
    pub(super) fn frames_left(&self, instance: &Instance) -> Option<f64> {
        let score = self.score(instance).filter(|_| instance.is_running())?;
        Some(self.frames_to(instance, self.finish_line(instance, score).0))
    }

    /// Runs the cues that fall before frame `until`.
    pub(super) fn perform(&mut self, index: u32, until: u64) {
        let Some(score) = self.score(&self.instances[index]).cloned() else {
            return;
        };
        let was_busy = self.set_busy(index, true);
        for _ in 0..CUES {
            let instance = &self.instances[index];
            let (end, last) = self.finish_line(instance, &score);
            let cue = score.cues[..last].get(instance.told as usize);
            let wait = self
                .frames_to(instance, cue.map_or(end, |cue| cue.0))
                .round() as u64;
            let frame = instance.playhead.frame.saturating_add(wait).max(self.now);
            if frame >= until || !instance.is_running() || !self.is_performing(index) {
                break;
            }
            self.instances.progress(index).told += 1;
            match cue {
                Some((_, cue)) => self.run_cue(index, cue, frame),
                None => self.turn_back(index, &score, frame),
            }
        }
        let seconds = self.instances[index].playhead.position.frames_played();
        self.instances
            .publish_clock(index, seconds, self.rate as u32);
        self.set_busy(index, was_busy);
        self.close_if_empty(index);
    }

    /// Goes round again, or ends.
    fn turn_back(&mut self, index: u32, score: &Score, frame: u64) {
        let instance = &self.instances[index];
        let (sound, is_followed) = (
            &self.plan.sounds[instance.sound],
            self.instances
                .lineage(instance)
                .find_map(|it| it.handed_over),
        );
        let loops = sound.looping && is_followed.is_none();
        if sound.midi.is_some() || !loops {
            self.let_go(index, frame);
        }
        self.note_boundaries(index, frame, [!loops, !loops, true]);
        if !loops {
            return self.close(index, frame, is_followed.unwrap_or(Reason::Finished));
        }
        let instance = &mut self.instances[index];
        let lap = (score.lap.end - score.lap.start) * self.rate;
        instance.playhead.position = Position::near(instance.playhead.position.to_f64() - lap);
        instance.told = score.lap_cues.start as u64;
        if let Some(container) = instance.container_mut() {
            container.has_lapped = true;
        }
    }

    /// Stops each part that would otherwise never end.
    pub(super) fn let_go(&mut self, index: u32, frame: u64) {
        self.with_parts(index, |director, part| {
            if director.instances[part].note().is_some() {
                director.release(part, frame);
            } else if director.lasts(part) {
                director.stop_part(part, frame, None, FINISHED);
            }
        });
    }

    /// Stops a part, even one that is still waiting for its stream.
    pub(super) fn stop_part(&mut self, part: u32, frame: u64, over: Option<u32>, outcome: Outcome) {
        if !self.instances[part].has_started() {
            self.end(part, frame, Outcome::Refused(Reason::Stopped), 0);
        } else if self.catch_up(part, frame) {
            self.stop(part, frame, over, outcome, 0);
        }
    }

    fn run_cue(&mut self, index: u32, cue: &Cue, frame: u64) {
        let news = match *cue {
            Cue::Step(ref step) => return self.take_step(index, step, frame),
            Cue::Message(message) => return self.take_message(index, message, frame),
            Cue::Beat { bar, beat } => {
                self.note_boundaries(index, frame, [true, beat == 0, false]);
                (self.conductor() == Some(index)).then_some(News::Beat { bar, beat })
            }
            Cue::Marker(name) => {
                self.note_boundaries(index, frame, [false, false, true]);
                Some(News::Marker(name))
            }
        };
        if let Some((news, instance)) = news.zip(self.instances.root(index).id) {
            let sound = self.instances[index].name.hash;
            self.instances.reports.add(Report {
                frame,
                instance,
                parent: None,
                sound,
                news,
            });
        }
    }

    /// Keeps this block's first beat, bar and marker, for the commands that wait for them.
    fn note_boundaries(&mut self, index: u32, frame: u64, are_reached: [bool; 3]) {
        let boundaries = self
            .synths
            .of_mut(index)
            .into_iter()
            .flat_map(|synth| &mut synth.boundaries);
        for (boundary, _) in boundaries
            .zip(are_reached)
            .filter(|(_, is_reached)| *is_reached)
        {
            *boundary = boundary
                .filter(|&earlier| earlier >= self.now)
                .or(Some(frame));
        }
    }

    fn take_step(&mut self, index: u32, step: &script::Step, frame: u64) {
        let instance = &self.instances[index];
        match *step {
            script::Step::Strike { part, mut controls } => {
                let sequence = self.plan.sounds[instance.sound].sequence.as_ref();
                if let Some(sequence) =
                    sequence.filter(|_| instance.container().is_some_and(|it| it.has_lapped))
                {
                    controls
                        .iter_mut()
                        .zip(sequence.carried)
                        .for_each(|(own, carried)| *own = own.or(carried));
                }
                self.play_part(index, part, &controls, frame, None);
            }
            script::Step::Release { part: place, note } => {
                let is_it = |&part: &u32| {
                    let part = &self.instances[part];
                    part.layer == Some(place as u16)
                        && !part.is_stopping()
                        && note
                            .is_none_or(|note| part.touch.get(Control::Note) == Some(note.into()))
                };
                if let Some(oldest) = self.instances.parts(index).filter(is_it).last() {
                    self.stop_part(oldest, frame, None, FINISHED);
                }
            }
            script::Step::Set(control, value) => self.with_parts(index, |director, part| {
                director.act(part, Act::Set(control, value), frame, None)
            }),
        }
    }

    /// Puts a score's clock at a time. A song's controllers become what they would have been by then.
    pub(super) fn wind(&mut self, index: u32, seconds: f64, frame: u64) {
        let instance = &self.instances[index];
        let Some(score) = self.score(instance).cloned() else {
            return;
        };
        let time = if self.plan.sounds[instance.sound].looping {
            score.fold(seconds)
        } else {
            seconds.min(score.length)
        };
        let next = score.first_from(time);
        self.let_go(index, frame);
        if self.synths.of(index).is_some() {
            self.with_parts(index, |director, part| {
                director.end(part, frame, Outcome::Ended(Reason::Skipped), 0)
            });
            self.take_message(index, Message::Reset, frame);
            for (_, cue) in &score.cues[..next] {
                match *cue {
                    Cue::Message(Message::NoteOn { .. }) => {}
                    Cue::Message(message) => self.take_message(index, message, frame),
                    _ => {}
                }
            }
            self.intake.spent += next;
        }
        let instance = &mut self.instances[index];
        instance.advance(frame);
        (instance.playhead.position, instance.told) =
            (Position::near(time * self.rate), next as u64);
    }
}
