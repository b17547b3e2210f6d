//! Starts and stops a container's parts by its clock, which is its playhead: frames of output at a pitch of 1.

use clangor_dsp::{Position, Step};
use clangor_script::SoundKind;

use super::Director;
use super::casting::Casting;
use super::instance::{Onset, Stage};
use super::random::Draw;
use crate::channel::{Act, Anchor};
use crate::{Outcome, Reason};

impl Director {
    /// When a part starts and, if it has a play time, stops, on its container's clock.
    fn span(&self, part: u32) -> (u64, Option<u64>) {
        let instance = &self.instances[part];
        let Some(entry) = self.entry_of(instance) else {
            let patch = instance
                .note()
                .and(self.plan.sounds[instance.sound].patch.as_ref());
            return (
                0,
                patch.and_then(|patch| Some(self.frames(patch.note_length?.into()).max(1))),
            );
        };
        let frames = |draw, seconds: f32, deviation: f32| {
            self.frames((seconds + deviation * instance.dice.deviation(draw)).into())
        };
        let start = if entry.delay > 0.0 {
            frames(Draw::Delay, entry.delay, entry.delay_dev)
        } else {
            0
        };
        let is_timed = self.plan.profile.times_one_shot_layers
            || matches!(instance.anchor, Anchor::Emitter(_));
        (
            start,
            entry
                .time
                .filter(|_| is_timed)
                .map(|time| start + frames(Draw::Time, time, entry.time_dev)),
        )
    }

    /// The seconds into a part's sample that its container's clock stands for. It is negative before its delay.
    fn time_in(&self, part: u32, seconds: f64) -> f64 {
        let pitch = self.plan.sounds[self.instances[part].sound].pitch;
        (self.frames(seconds) as f64 - self.span(part).0 as f64) / self.rate * f64::from(pitch)
    }

    /// Sets a waiting part to start on `frame`, and as far in as its container has skipped past its delay.
    fn aim_part(&mut self, part: u32, container: u32, frame: u64) {
        let skipped = self.instances[container]
            .skip
            .map(|skip| self.time_in(part, skip));
        let instance = &mut self.instances[part];
        instance.onset = Onset {
            frame,
            ..Onset::default()
        };
        instance.skip = skipped.filter(|&seconds| seconds > 0.0).or(instance.skip);
    }

    /// Gets the audio ready for the parts that start with a container. Returns whether it all is, so that
    /// they can start on one frame.
    pub(super) fn prepare_parts(&mut self, index: u32) -> Result<bool, Reason> {
        let container = &self.instances[index];
        let (start, skipped) = (
            container.onset.frame,
            self.frames(container.skip.unwrap_or(0.0)),
        );
        if container.newest_part.is_none() {
            self.instances[index].importance = self.importance(container, 1.0);
            return Ok(true);
        }
        // It is refused only if the law has no use for any of them.
        let (mut is_ready, mut verdict, mut importance) = (true, Err(Reason::OutOfRange), 0.0f32);
        let mut next = container.newest_part;
        while let Some(part) = next {
            next = self.instances[part].siblings[1];
            let delay = self.span(part).0.saturating_sub(skipped);
            self.aim_part(part, index, start + delay);
            let refusal = if delay == 0 {
                self.prepare(part, &mut Casting::default())
                    .map(|prepared| is_ready &= prepared.is_ready())
                    .err()
            } else {
                self.cast(part, &mut Casting::default()).err()
            };
            verdict = verdict.or(match refusal {
                Some(reason @ (Reason::OutOfRange | Reason::TooFaint)) => Err(reason),
                _ => Ok(()),
            });
            importance = importance.max(self.instances[part].importance);
        }
        self.instances[index].importance = importance;
        verdict.map(|()| is_ready)
    }

    /// Starts and stops the parts whose times fall in this block.
    pub(super) fn cue_parts(&mut self, index: u32) {
        // The last part that was not paused may have ended.
        if self.should_be_paused(index) != self.instances[index].is_paused {
            self.follow_pause(index, self.now);
        }
        if self.instances[index].container().is_none() {
            return;
        }
        let container = &self.instances[index];
        if self.is_watching(container) {
            return self.poll(index, self.now);
        }
        if self.plan.sounds[container.sound].is_open_ended() {
            self.set_tempo(index, self.now);
            return self.perform(index, self.block_end());
        }
        let pitch = self.controls(container).pitch
            * self.buses.states[self.plan.sounds[container.sound].bus]
                .mix
                .pitch;
        let container = &mut self.instances[index];
        container.advance(self.now);
        container.playhead.step = Step::from_ratio(pitch.into());
        let mut has_cues = false;
        self.with_parts(index, |director, part| {
            has_cues |= director.cue_part(index, part)
        });
        if let Some(container) = self.instances[index].container_mut() {
            container.has_cues = has_cues;
            self.instances.tend(index);
        }
    }

    /// Returns whether the part has more to wait for.
    fn cue_part(&mut self, index: u32, part: u32) -> bool {
        let container = &self.instances[index];
        let (clock, is_running, block_end) =
            (container.playhead, container.is_running(), self.block_end());
        let when = |time: u64| {
            let wait = clock.position.frames_until(Position::at(time), clock.step);
            let frame = clock.frame.saturating_add(wait);
            (frame, frame < block_end && (is_running || wait == 0))
        };
        let (start, stop) = self.span(part);
        let stop = stop.map(when);
        if self.instances[part].stage == Stage::Waiting {
            let (frame, is_due) = when(start);
            if stop == Some((frame, true)) {
                self.discard(part);
                return false;
            }
            self.aim_part(part, index, frame);
            if !is_due {
                if self.plan.sounds[self.instances[part].sound].has_streams {
                    self.instances.tend(part);
                }
                return true;
            }
            self.trigger(part);
        }
        let instance = &self.instances[part];
        match stop.filter(|_| instance.parent == Some(index) && !instance.is_stopping()) {
            Some((frame, true)) if instance.has_started() => {
                self.stop(part, frame, None, Outcome::Ended(Reason::Finished), 0)
            }
            Some((frame, true)) => self.end(part, frame, Outcome::Refused(Reason::Buffering), 0),
            waiting => return waiting.is_some(),
        }
        false
    }

    /// Moves a container's clock. Layers that it goes back past are played again.
    pub(super) fn seek_parts(&mut self, index: u32, seconds: f64, frame: u64) {
        if self.plan.sounds[self.instances[index].sound].is_open_ended() {
            return self.wind(index, seconds, frame);
        }
        let (time, container) = (self.frames(seconds), &mut self.instances[index]);
        container.advance(frame);
        (container.playhead.position, container.skip) = (Position::at(time), Some(seconds));
        let (sound, is_stopping) = (&self.plan.sounds[container.sound], container.is_stopping());
        let layers = if sound.kind == SoundKind::Switch || is_stopping {
            0
        } else {
            sound.parts.len()
        };
        self.set_busy(index, true);
        self.with_parts(index, |director, part| {
            let start = director.span(part).0;
            if !director.instances[part].has_started() {
                director.instances[part].skip = None;
            } else if start <= time {
                director.act(
                    part,
                    Act::Seek(director.time_in(part, seconds)),
                    frame,
                    None,
                );
            } else {
                director.end(part, frame, Outcome::Ended(Reason::Skipped), 0);
            }
        });
        for place in (0..layers).rev() {
            if self.part_at(index, place).is_none() {
                self.add_part(index, place);
            }
        }
        self.set_busy(index, false);
        self.cue_parts(index);
    }
}
