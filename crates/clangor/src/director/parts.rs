//! Layered sounds and switches are *containers*: instances with no audio of their own. Each layer, or the
//! switch's choice, is a part, which exists from the moment of the play and waits for its delay.
//!
//! A container's playhead is a clock, in frames of output at a pitch of 1. It ends with its last part.

use clangor_dsp::{Position, Step};
use clangor_script::{Part, SoundKind, Value};

use super::Director;
use super::instance::{Instance, Material, Onset, Stage};
use super::intake::ACT;
use super::random::Draw;
use super::trigger::Casting;
use crate::channel::{Act, Anchor, News, Report};
use crate::value::Datum;
use crate::{InstanceId, Outcome, Reason};

#[derive(Clone, Copy, Default)]
pub(crate) struct Container {
    has_layers: bool,
    /// Whether any part has yet to start, or to be stopped, by the clock.
    pub has_cues: bool,
    /// Its parts are being worked through, so it must outlast them for now.
    is_busy: bool,
    /// Its last event and its rival, once it has been told to stop.
    pub ending: Option<(Outcome, u32)>,
    /// The latest frame on which a part has ended.
    pub last_end: u64,
}

impl Director {
    /// The layer or case that an instance plays as.
    #[inline]
    pub(super) fn entry_of(&self, instance: &Instance) -> Option<&Part> {
        let (parent, layer) = (instance.parent?, instance.layer?);
        self.plan.sounds[self.instances[parent].sound]
            .parts
            .get(usize::from(layer))
    }

    /// Gives a container that has not started the parts that it would play now.
    pub(super) fn furnish(&mut self, index: u32) -> Result<(), Reason> {
        let instance = &mut self.instances[index];
        if instance.container().is_none() {
            instance.material = Material::Parts(Container::default());
        }
        let sound = &self.plan.sounds[instance.sound];
        let count = sound.parts.len();
        if sound.kind == SoundKind::Switch {
            let case = self.choose(index).ok_or(Reason::NoCase)?;
            if self.part_at(index, case).is_none() {
                self.discard_waiting_parts(index);
                self.add_part(index, case);
            }
        } else if instance
            .container_mut()
            .is_some_and(|it| !std::mem::replace(&mut it.has_layers, true))
        {
            // The newest part is first in the list, so this leaves them in their written order.
            (0..count)
                .rev()
                .for_each(|place| self.add_part(index, place));
        }
        let instance = &self.instances[index];
        match instance.newest_part {
            Some(_) => Ok(()),
            None => Err(instance.silence.unwrap_or(Reason::MissingSample)),
        }
    }

    /// The case for a switch's value: a word's own, or the highest that a number has reached, or the default.
    fn choose(&self, index: u32) -> Option<usize> {
        let instance = &self.instances[index];
        let sound = &self.plan.sounds[instance.sound];
        let value = sound
            .selector
            .as_ref()
            .and_then(|name| self.value(index, name.hash(), instance.onset.frame));
        let fit = |part: &Part| match (&part.case, value) {
            (None, _) => Some(f32::NEG_INFINITY),
            (Some(Value::Word(case)), Some(Datum::Word(word))) => {
                (case.hash() == word).then_some(0.0)
            }
            (Some(Value::Number(case)), Some(Datum::Number(number))) => {
                (*case <= number).then_some(*case)
            }
            _ => None,
        };
        let fits = sound
            .parts
            .iter()
            .enumerate()
            .rev()
            .filter_map(|(place, part)| Some((place, fit(part)?)));
        fits.max_by(|a, b| a.1.total_cmp(&b.1))
            .map(|(place, _)| place)
    }

    fn part_at(&self, index: u32, place: usize) -> Option<u32> {
        self.instances
            .parts(index)
            .find(|&part| self.instances[part].layer == Some(place as u16))
    }

    pub(super) fn add_part(&mut self, index: u32, place: usize) {
        self.intake.spent += ACT;
        let (id, container) = (self.new_part_id(), &self.instances[index]);
        let entry = &self.plan.sounds[container.sound].parts[place];
        let (sound, name) = (entry.sound, self.plan.key(entry.sound));
        let dice = container.dice.derive(Draw::Parts as u64 + place as u64);
        let part = Instance {
            parent: Some(index),
            layer: Some(place as u16),
            sound,
            ..Instance::new(id, name, Material::List, dice)
        };
        match self.instances.add(part, &mut self.bodies) {
            Some(part) if self.plan.sounds[sound].kind.has_parts() => _ = self.furnish(part),
            Some(_) => {}
            None => {
                let outcome = Outcome::Refused(Reason::InstanceLimit);
                self.instances[index].silence = outcome.reason();
                let news = News::Outcome {
                    outcome,
                    sample: 0,
                    rival: 0,
                };
                let parent = self.instances.root(index).id;
                self.instances.reports.add(Report {
                    frame: self.now,
                    instance: id,
                    parent,
                    sound: name.hash,
                    news,
                });
            }
        }
    }

    pub(super) fn new_part_id(&mut self) -> InstanceId {
        self.parts_made += 1;
        InstanceId::of_part(self.parts_made)
    }

    /// When a part starts and, if it has a play time, stops, on its container's clock.
    fn span(&self, part: u32) -> (u64, Option<u64>) {
        let instance = &self.instances[part];
        let Some(entry) = self.entry_of(instance) else {
            return (0, None);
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

    /// Sets a waiting part to start on `frame`, and as far in as its container has skipped past its delay.
    fn aim_part(&mut self, part: u32, container: u32, frame: u64) {
        let skipped = self.instances[container]
            .skip
            .map(|skip| skip - self.span(part).0 as f64 / self.rate);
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
        let (mut is_ready, mut is_in_range, mut importance) = (true, false, 0.0f32);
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
            is_in_range |= refusal != Some(Reason::OutOfRange);
            importance = importance.max(self.instances[part].importance);
        }
        self.instances[index].importance = importance;
        if is_in_range {
            Ok(is_ready)
        } else {
            Err(Reason::OutOfRange)
        }
    }

    /// Starts and stops the parts whose times fall in this block.
    pub(super) fn cue_parts(&mut self, index: u32) {
        let container = &self.instances[index];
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
                    Act::Seek((time - start) as f64 / director.rate),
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

    /// Visits each part, whether or not it has started. `visit` may end any of them, and some may be
    /// visited again if it does. A container that is left with none then ends.
    pub(super) fn with_parts(&mut self, index: u32, mut visit: impl FnMut(&mut Self, u32)) {
        let Some(first) = self.instances[index].newest_part else {
            return self.close_if_empty(index);
        };
        let was_busy = self.set_busy(index, true);
        let mut next = Some(first);
        while let Some(part) = next {
            next = self.instances[part].siblings[1];
            visit(self, part);
            if next.is_some_and(|next| self.instances[next].parent != Some(index)) {
                next = self.instances[index].newest_part;
            }
        }
        self.set_busy(index, was_busy);
        self.close_if_empty(index);
    }

    /// Returns what it was.
    pub(super) fn set_busy(&mut self, index: u32, is_busy: bool) -> bool {
        (self.instances[index].container_mut())
            .is_some_and(|it| std::mem::replace(&mut it.is_busy, is_busy))
    }

    /// Tells a container how one of its parts ended. It ends for the same reason as the last that played.
    pub(super) fn note_end_of_layer(&mut self, part: u32, frame: u64, outcome: Outcome) {
        let &Instance {
            parent: Some(parent),
            stage,
            ..
        } = &self.instances[part]
        else {
            return;
        };
        let instance = &mut self.instances[parent];
        let Some(container) = instance.container_mut() else {
            return;
        };
        container.last_end = container.last_end.max(frame);
        if stage == Stage::Started || !instance.has_sounded {
            instance.silence = outcome.reason();
        }
        instance.has_sounded |= stage == Stage::Started;
    }

    pub(super) fn close_if_empty(&mut self, index: u32) {
        let instance = &self.instances[index];
        if let Some(container) = instance.container().filter(|it| !it.is_busy)
            && instance.newest_part.is_none()
            && instance.has_started()
        {
            let reason = instance.silence.unwrap_or(Reason::Finished);
            let (outcome, rival) = container.ending.unwrap_or((Outcome::Ended(reason), 0));
            self.end(
                index,
                container.last_end.max(instance.onset.frame),
                outcome,
                rival,
            );
        }
    }

    /// Forgets the parts that have not started, with no event.
    pub(super) fn discard_waiting_parts(&mut self, index: u32) {
        let mut next = self.instances[index].newest_part;
        while let Some(part) = next {
            next = self.instances[part].siblings[1];
            if !self.instances[part].has_started() {
                self.discard(part);
            }
        }
    }

    pub(super) fn discard(&mut self, part: u32) {
        self.discard_waiting_parts(part);
        if let Some(before) = self.instances[part].queue[0] {
            self.instances[before].queue[1] = None;
        }
        self.close_stream(part);
        self.instances.remove(part, &mut self.bodies);
    }
}
