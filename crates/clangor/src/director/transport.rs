use clangor_dsp::Position;

use super::Director;
use super::glide::Glide;
use super::instance::Halt;
use super::intake::ACT;
use crate::channel::{Act, Anchor};
use crate::play::Aim;
use crate::{EmitterId, Outcome, Reason};

impl Director {
    /// Visits the instances that `aim` picks out. `visit` may end them or others.
    pub(super) fn for_each(&mut self, aim: Aim, mut visit: impl FnMut(&mut Self, u32)) {
        self.instances.targets.clear();
        match aim {
            Aim::Instance(id) => {
                let found = self.instances.find(id);
                self.instances.targets.extend(found);
            }
            Aim::Emitter(emitter) if let Some(body) = self.bodies.get(emitter) => {
                self.instances.target_siblings(body.first_instance);
            }
            _ => {
                self.intake.spent += self.instances.count();
                self.instances.target_started(|instance| match aim {
                    Aim::Sound(name) => instance.name == name,
                    Aim::Group(name) => self.plan.sounds[instance.sound]
                        .group
                        .as_ref()
                        .is_some_and(|group| group.hash() == name),
                    Aim::Emitter(emitter) => {
                        matches!(instance.anchor, Anchor::Orphan(was, _) if was == emitter)
                    }
                    Aim::All | Aim::Instance(_) => true,
                });
            }
        }
        self.intake.spent += 1 + ACT * self.instances.targets.len();
        for at in 0..self.instances.targets.len() {
            let index = self.instances.targets[at];
            if matches!(aim, Aim::Instance(_)) || self.instances[index].has_started() {
                visit(self, index);
            }
        }
    }

    pub(super) fn act(&mut self, index: u32, act: Act, frame: u64, over: Option<u32>) {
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
            Act::Stop => self.halt(index, Halt::Stop, frame, slowly),
            Act::Pause | Act::Resume if is_stopping => {}
            Act::Pause => self.halt(index, Halt::Pause, frame, slowly),
            Act::Resume if instance.is_paused => {
                instance.advance(frame);
                instance.is_paused = false;
                instance.fade = Glide::steady(0.0);
                instance.fade.head_for(1.0, frame, slowly.unwrap_or(0));
                self.review(index, frame);
            }
            Act::Resume => {
                if instance.after_fade.take().is_some() {
                    instance
                        .fade
                        .head_for(1.0, frame, slowly.unwrap_or((arrival - frame) as u32));
                }
            }
            Act::Seek(seconds) => {
                let rate = instance.source.as_ref().map_or(0.0, |source| source.rate());
                instance.advance(frame);
                instance.playhead.position = Position::at((seconds * rate).round() as u64);
                self.release_voice(index, frame);
                if self.catch_up(index, frame) {
                    self.review(index, frame);
                }
            }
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
            Act::Start => self.trigger(index, frame, over),
            Act::Stop => self.end(index, frame, Outcome::Refused(Reason::Stopped), 0),
            Act::Pause => instance.is_paused = true,
            Act::Resume => instance.is_paused = false,
            Act::Seek(seconds) => instance.skip = Some(seconds),
            Act::Set(control, value) => instance.set(control, value, frame, over.unwrap_or(0)),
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
            }
        }
    }

    /// Applies what has come about by itself by `frame`: the end of the sample, or of a fade.
    /// Returns whether the instance still exists.
    pub(super) fn catch_up(&mut self, index: u32, frame: u64) -> bool {
        let instance = &self.instances[index];
        let faded = instance.fade.end();
        let halt = instance.after_fade.filter(|_| faded <= frame);
        if let Some(finish) = instance.finish_by(if halt.is_some() { faded } else { frame }) {
            if let Some(voice) = self
                .instances
                .set_voice(index, None)
                .and_then(|voice| self.voices.get(voice))
            {
                voice.let_ring();
            }
            self.end(index, finish, Outcome::Ended(Reason::Finished), 0);
            return false;
        }
        if let Some(halt) = halt {
            self.halt(index, halt, faded, None);
        }
        halt != Some(Halt::Stop)
    }

    pub(super) fn end(&mut self, index: u32, frame: u64, outcome: Outcome, rival: u32) {
        self.release_voice(index, frame);
        self.instances
            .remove(index, frame, outcome, rival, &mut self.bodies);
    }

    /// Ends an emitter's loops, and leaves its one-shots to finish where it was.
    pub(super) fn remove_emitter(&mut self, emitter: EmitterId, frame: u64) {
        let Some((motion, mut next)) = self.bodies.remove(emitter) else {
            return;
        };
        while let Some(index) = next {
            let instance = &mut self.instances[index];
            next = instance.siblings[1];
            instance.anchor = Anchor::Orphan(emitter, motion.position);
            // Nothing could name a paused one-shot by its emitter again, so it would never be freed.
            if instance.has_started() && (instance.looping || instance.is_paused) {
                self.end(index, frame, Outcome::Ended(Reason::EmitterRemoved), 0);
            }
            self.intake.spent += ACT;
        }
    }
}
