use clangor_dsp::Position;

use super::Director;
use super::glide::Glide;
use super::instance::{Halt, Instance, Stage};
use super::intake::ACT;
use crate::channel::{Act, Anchor};
use crate::play::Aim;
use crate::{EmitterId, Outcome, Reason};

impl Director {
    /// Visits the instances that `aim` picks out, but not their parts.
    pub(super) fn for_each(&mut self, aim: Aim, mut visit: impl FnMut(&mut Self, u32)) {
        self.instances.targets.clear();
        match aim {
            Aim::Instance(id) => {
                return self
                    .instances
                    .find(id)
                    .into_iter()
                    .for_each(|index| visit(self, index));
            }
            Aim::Emitter(emitter) if let Some(body) = self.bodies.get(emitter) => {
                self.instances.target_siblings(body.first_instance);
            }
            _ => {
                self.intake.spent += self.instances.count();
                let plan = &self.plan;
                let sound = |instance: &Instance| plan.sound_of(instance.name, &instance.material);
                self.instances.target_all(|instance| {
                    instance.parent.is_none()
                        && match aim {
                            Aim::Sound(name) => {
                                instance.name.hash == name.hash
                                    && name.kind.is_none_or(|kind| {
                                        sound(instance).is_some_and(|sound| sound.kind == kind)
                                    })
                            }
                            Aim::Group(name) => sound(instance)
                                .and_then(|sound| sound.group.as_ref())
                                .is_some_and(|group| group.hash() == name),
                            Aim::Emitter(emitter) => {
                                matches!(instance.anchor, Anchor::Orphan(was, _) if was == emitter)
                            }
                            Aim::All | Aim::Instance(_) => true,
                        }
                });
            }
        }
        // Acting on one may make the next in its queue due, and that one was not aimed at.
        let instances = &mut self.instances;
        let mut targets = std::mem::take(&mut instances.targets);
        targets.retain(|&index| instances[index].stage != Stage::Waiting);
        instances.targets = targets;
        self.visit_targets(visit);
    }

    /// `visit` may end instances, but not make them.
    pub(super) fn visit_targets(&mut self, mut visit: impl FnMut(&mut Self, u32)) {
        for at in 0..self.instances.targets.len() {
            let index = self.instances.targets[at];
            if self.instances[index].id.is_some() {
                visit(self, index);
            }
        }
    }

    fn for_each_part(&mut self, index: u32, mut visit: impl FnMut(&mut Self, u32)) {
        let mut next = self.instances[index].newest_part;
        while let Some(part) = next {
            next = self.instances[part].siblings[1];
            if self.instances[part].has_started() {
                visit(self, part);
            }
        }
    }

    pub(super) fn act(&mut self, index: u32, act: Act, frame: u64, over: Option<u32>) {
        self.intake.spent += ACT;
        if !self.instances[index].has_started() {
            return self.act_while_waiting(index, act, frame, over);
        }
        if !self.catch_up(index, frame) {
            return;
        }
        let slowly = over.filter(|&frames| frames > 0);
        let arrival = self.settling(frame);
        let instance = &mut self.instances[index];
        let is_stopping = instance.after_fade == Some(Halt::Stop);
        match act {
            Act::Start => {}
            Act::Seek(_) | Act::Skip if instance.is_playlist() => {
                self.current_part(index)
                    .inspect(|&part| self.act(part, act, frame, over));
            }
            Act::Stop => self.halt(index, Halt::Stop, frame, slowly),
            Act::Pause | Act::Resume if is_stopping => {}
            Act::Pause => self.halt(index, Halt::Pause, frame, slowly),
            Act::Resume if instance.is_paused => {
                instance.advance(frame);
                instance.is_paused = false;
                instance.fade = Glide::steady(0.0);
                instance.fade.head_for(1.0, frame, slowly.unwrap_or(0));
                self.review(index, frame);
                self.for_each_part(index, |director, part| director.act(part, act, frame, None));
            }
            Act::Resume => {
                if instance.after_fade.take().is_some() {
                    instance
                        .fade
                        .head_for(1.0, frame, slowly.unwrap_or((arrival - frame) as u32));
                }
            }
            Act::Seek(seconds) => self.seek(index, seconds, frame),
            Act::Skip if instance.handed_over.is_some() => {}
            Act::Skip => self.skip(index, frame, over),
            Act::Set(control, value) => {
                instance.set(control, value, frame, over.unwrap_or(0));
                if over.is_none() {
                    instance.arrival = arrival;
                }
                if instance.voice.is_none() {
                    self.review(index, frame);
                }
            }
        }
    }

    fn act_while_waiting(&mut self, index: u32, act: Act, frame: u64, over: Option<u32>) {
        let instance = &mut self.instances[index];
        match act {
            Act::Start => self.trigger(index),
            Act::Stop => self.end(index, frame, Outcome::Refused(Reason::Stopped), 0),
            Act::Skip => self.end(index, frame, Outcome::Refused(Reason::Skipped), 0),
            Act::Pause => instance.is_paused = true,
            Act::Resume => instance.is_paused = false,
            Act::Seek(seconds) => instance.skip = Some(seconds),
            Act::Set(control, value) => instance.set(control, value, frame, over.unwrap_or(0)),
        }
    }

    fn seek(&mut self, index: u32, seconds: f64, frame: u64) {
        let instance = &mut self.instances[index];
        instance.advance(frame);
        let Some(run) = instance.run.as_mut().filter(|run| !run.source.is_pushed()) else {
            return;
        };
        instance.playhead.position = Position::at((seconds * run.source.rate()).round() as u64);
        // The old voice fades on the old tape.
        run.tape = None;
        self.release_voice(index, frame);
        if self.catch_up(index, frame) {
            self.review(index, frame);
        }
    }

    /// Stops or pauses on `frame`, or fades from there and does so at the end of the fade.
    fn halt(&mut self, index: u32, halt: Halt, frame: u64, fade: Option<u32>) {
        let instance = &mut self.instances[index];
        match (fade.filter(|_| !instance.is_paused), halt) {
            (Some(frames), _) => {
                // Asking again, as a game may on every frame, never puts the end off.
                if instance.after_fade.is_none() || frame + u64::from(frames) < instance.fade.end()
                {
                    instance.fade.head_for(0.0, frame, frames);
                }
                instance.after_fade = Some(halt);
            }
            (None, Halt::Stop) => self.end(index, frame, Outcome::Ended(Reason::Stopped), 0),
            (None, Halt::Pause) => {
                instance.advance(frame);
                (instance.is_paused, instance.after_fade) = (true, None);
                self.release_voice(index, frame);
                self.instances.publish(index);
                self.for_each_part(index, |director, part| {
                    director.act(part, Act::Pause, frame, None)
                });
            }
        }
    }

    /// Applies what has come about by itself by `frame`: the end of the sample, or of a fade.
    /// Returns whether the instance still exists.
    #[inline]
    pub(super) fn catch_up(&mut self, index: u32, frame: u64) -> bool {
        let instance = &self.instances[index];
        let halt = instance.after_fade.filter(|_| instance.fade.end() <= frame);
        let finish = instance.finish_by(if halt.is_some() {
            instance.fade.end()
        } else {
            frame
        });
        let has_crossed = instance.handed_over.is_some() && instance.cross.at(frame) == 0.0;
        if finish.is_none() && halt.is_none() && !has_crossed {
            return true;
        }
        self.conclude(index, finish, halt.filter(|_| !has_crossed))
    }

    fn conclude(&mut self, index: u32, finish: Option<u64>, halt: Option<Halt>) -> bool {
        let instance = &self.instances[index];
        let (faded, crossed) = (instance.fade.end(), instance.cross.end());
        let outcome = Outcome::Ended(instance.handed_over.unwrap_or(Reason::Finished));
        if let Some(finish) = finish {
            if let Some(voice) = self
                .instances
                .set_voice(index, None)
                .and_then(|voice| self.voices.get(voice))
            {
                voice.let_ring();
            }
            self.end(index, finish, outcome, 0);
        } else if let Some(halt) = halt {
            self.halt(index, halt, faded, None);
        } else {
            self.end(index, crossed, outcome, 0);
        }
        self.instances[index].id.is_some()
    }

    /// Ends an instance with its parts, sends its last event and frees its slot.
    pub(super) fn end(&mut self, index: u32, frame: u64, outcome: Outcome, rival: u32) {
        self.drop_waiting_parts(index);
        self.for_each_part(index, |director, part| {
            director.end(part, frame, outcome, rival)
        });
        self.release_voice(index, frame);
        self.close_stream(index);
        self.instances.report(index, frame, outcome, rival);
        self.note_end_of_part(index, frame, outcome);
        self.leave_queue(index, frame, outcome);
        self.instances.remove(index, &mut self.bodies);
    }

    /// Ends an emitter's loops, and leaves its one-shots to finish where it was.
    pub(super) fn remove_emitter(&mut self, emitter: EmitterId, frame: u64) {
        let Some((motion, first)) = self.bodies.remove(emitter) else {
            return;
        };
        self.instances.targets.clear();
        self.instances.target_siblings(first);
        self.visit_targets(|director, index| {
            director.instances[index].anchor = Anchor::Orphan(emitter, motion.position)
        });
        self.visit_targets(|director, index| {
            let instance = &director.instances[index];
            // Nothing could name a paused one-shot by its emitter again, so it would never be freed.
            if instance.has_started()
                && (director.plan.sounds[instance.sound].looping || instance.is_paused)
            {
                director.end(index, frame, Outcome::Ended(Reason::EmitterRemoved), 0);
            }
            director.intake.spent += ACT;
        });
    }
}
