use std::mem;

use clangor_dsp::Position;

use super::Director;
use super::glide::Glide;
use super::instance::Halt;
use super::intake::ACT;
use crate::channel::Act;
use crate::{EmitterId, Outcome, Reason};

impl Director {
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
        match act {
            Act::Start => {}
            Act::Seek(_) | Act::Skip if instance.is_playlist() => {
                self.current_part(index)
                    .inspect(|&part| self.act(part, act, frame, over));
            }
            Act::Withdraw if let Some(request) = instance.request_mut() => request.withdraw(frame),
            Act::Seek(_) | Act::Skip if instance.is_request() => {
                instance
                    .newest_part
                    .inspect(|&part| self.act(part, act, frame, over));
            }
            Act::Stop | Act::Withdraw => {
                self.stop(index, frame, over, Outcome::Ended(Reason::Stopped), 0)
            }
            Act::Pause | Act::Resume if instance.is_stopping() => {}
            Act::Pause => self.halt(index, Halt::Pause, frame, slowly),
            Act::Resume => {
                if mem::take(&mut instance.is_held) {
                    instance.advance(frame);
                    // A fade in that the pause interrupted goes on.
                    if over.is_some() || instance.fade.goal() == 0.0 {
                        instance.fade = Glide::steady(0.0);
                        instance.fade.head_for(1.0, frame, over.unwrap_or(0));
                    }
                } else if instance.after_fade.take().is_some() {
                    instance
                        .fade
                        .head_for(1.0, frame, slowly.unwrap_or((arrival - frame) as u32));
                }
                let root = instance.root;
                self.with_parts(index, |director, part| director.act(part, act, frame, over));
                self.follow_pause(root, frame);
            }
            Act::Seek(seconds) if instance.container().is_some() => {
                self.seek_parts(index, seconds, frame)
            }
            Act::Seek(seconds) => self.seek(index, seconds, frame),
            Act::Skip if instance.handed_over.is_some() || instance.is_stopping() => {}
            Act::Skip => self.skip(index, frame, over),
            Act::Set(control, value) => self.set_control(index, control, value, frame, over),
            Act::Midi(message) => self.send_midi(index, message, frame),
        }
    }

    fn act_while_waiting(&mut self, index: u32, act: Act, frame: u64, over: Option<u32>) {
        let instance = &mut self.instances[index];
        match act {
            Act::Start => {
                instance.onset.frame = frame;
                self.trigger(index);
            }
            Act::Stop | Act::Withdraw => {
                self.end(index, frame, Outcome::Refused(Reason::Stopped), 0)
            }
            Act::Skip => self.end(index, frame, Outcome::Refused(Reason::Skipped), 0),
            Act::Pause => (instance.is_held, instance.is_paused) = (true, true),
            Act::Resume => (instance.is_held, instance.is_paused) = (false, false),
            Act::Seek(seconds) => instance.skip = Some(seconds),
            Act::Midi(_) => {}
            Act::Set(control, value) => instance.set(control, value, frame, over.unwrap_or(0)),
        }
    }

    fn seek(&mut self, index: u32, seconds: f64, frame: u64) {
        let instance = &mut self.instances[index];
        instance.advance(frame);
        let Some(run) = instance.run.as_mut().filter(|run| !run.source.is_pushed()) else {
            return;
        };
        instance.told = (seconds * run.source.rate()).round() as u64;
        instance.playhead.position = Position::at(instance.told);
        // The old voice fades on the old tape.
        run.tape = None;
        self.release_voice(index, frame);
        if self.catch_up(index, frame) {
            self.review(index, frame);
        }
    }

    /// The frames of an instance's `FadeInTime` and `FadeOutTime`. A playlist's are not its tracks', nor a patch's its zones', and a piece
    /// of music has only what its stream would have to fade.
    pub(super) fn fade_times(&self, index: u32) -> [Option<u32>; 2] {
        let instance = &self.instances[index];
        let sound = &self.plan.sounds[instance.sound];
        let is_idle =
            instance.shares_sound() || sound.piece.is_some() && instance.newest_part.is_none();
        [sound.fade_in, sound.fade_out]
            .map(|seconds| (seconds > 0.0 && !is_idle).then(|| self.frames(seconds.into()) as u32))
    }

    /// Ends an instance that has started, after a fade: the one given, or its own, or else those of its layers or the
    /// releases of its zones.
    pub(super) fn stop(
        &mut self,
        index: u32,
        frame: u64,
        over: Option<u32>,
        outcome: Outcome,
        rival: u32,
    ) {
        let (id, fade) = (self.instances[index].id, over.or(self.fade_times(index)[1]));
        self.wind_down(index, frame, outcome, rival);
        if self.instances[index].id != id {
            return;
        }
        let instance = &mut self.instances[index];
        if fade.is_none()
            && let Some(container) = instance.container_mut()
        {
            // Else it would play on through the fade of an earlier stop.
            container.is_open = false;
            self.with_parts(index, |director, part| {
                director.stop(part, frame, None, outcome, rival)
            });
        } else if fade.is_none()
            && instance.note().is_some()
            && instance.is_running()
            && instance.age(frame) > 0
        {
            self.release(index, frame);
        } else {
            self.halt(
                index,
                Halt::End(outcome, rival),
                frame,
                fade.filter(|&frames| frames > 0),
            );
        }
    }

    /// Frees an instance's places in its limits, and cancels its layers to come, at every depth.
    fn wind_down(&mut self, index: u32, frame: u64, outcome: Outcome, rival: u32) {
        self.unenrol(index);
        let instance = &mut self.instances[index];
        // A fade to a pause would leave its release held for ever.
        if instance.after_fade == Some(Halt::Pause) {
            instance.after_fade = Some(Halt::End(outcome, rival));
        }
        if let Some(container) = instance.container_mut() {
            container.ending = Some((outcome, rival));
            container.last_end = container.last_end.max(frame);
            // One that is open may yet be told to fade, and play on through that.
            let was_busy = container.is_open.then(|| self.set_busy(index, true));
            self.discard_waiting_parts(index);
            self.with_parts(index, |director, part| {
                director.wind_down(part, frame, outcome, rival)
            });
            was_busy.map(|was_busy| self.set_busy(index, was_busy));
        }
    }

    /// Ends or pauses on `frame`, or fades from there and does so at the end of the fade.
    fn halt(&mut self, index: u32, halt: Halt, frame: u64, fade: Option<u32>) {
        let instance = &mut self.instances[index];
        // There is nothing to fade in one that has not been heard, such as music that is replaced as it starts.
        let is_unheard =
            instance.is_paused || instance.age(frame) == 0 && instance.fade.at(frame) == 0.0;
        match (fade.filter(|_| !is_unheard), halt) {
            (Some(frames), _) => {
                // Asking again, as a game may on every frame, never puts the end off.
                if instance.after_fade.is_none() || frame + u64::from(frames) < instance.fade.end()
                {
                    instance.fade.head_for(0.0, frame, frames);
                }
                instance.after_fade = Some(halt);
                if instance.run.is_none() {
                    self.instances.tend(index);
                }
            }
            (None, Halt::End(outcome, rival)) => self.end(index, frame, outcome, rival),
            (None, Halt::Pause) => {
                (instance.is_held, instance.after_fade) = (true, None);
                let root = instance.root;
                self.follow_pause(root, frame);
            }
        }
    }

    /// A container is also paused while all its parts are.
    pub(super) fn should_be_paused(&self, index: u32) -> bool {
        let instance = &self.instances[index];
        let has_parts =
            instance.container().is_some_and(|it| !it.is_open) && instance.newest_part.is_some();
        self.buses.states[self.plan.sounds[instance.sound].bus]
            .mix
            .is_paused
            || self
                .instances
                .lineage(instance)
                .any(|instance| instance.is_held)
            || has_parts
                && self
                    .instances
                    .parts(index)
                    .all(|part| self.should_be_paused(part))
    }

    /// Holds an instance and its parts, or lets them go on, as the game and the buses now have it.
    pub(super) fn follow_pause(&mut self, index: u32, frame: u64) {
        if !self.instances[index].has_started() {
            return;
        }
        // A fade to a pause is left to its own time, since that would come back here for the same root.
        let is_pausing = self.instances[index].after_fade == Some(Halt::Pause);
        if !is_pausing && !self.catch_up(index, frame) {
            return;
        }
        let is_paused = self.should_be_paused(index);
        let instance = &mut self.instances[index];
        if instance.is_paused != is_paused {
            instance.advance(frame);
            instance.is_paused = is_paused;
            if is_paused {
                self.release_voice(index, frame)
            } else {
                self.review(index, frame)
            }
            self.instances.publish(index);
        }
        self.with_parts(index, |director, part| director.follow_pause(part, frame));
    }

    pub(super) fn follow_paused_buses(&mut self, frame: u64) {
        self.intake.spent += ACT * self.instances.count();
        self.for_each_started(|director, index| {
            if director.instances[index].parent.is_none() {
                director.follow_pause(index, frame);
            }
        });
    }

    /// Like [`catch_up`](Self::catch_up), for an instance that may end because its parts do.
    pub(super) fn catch_up_with_parts(&mut self, index: u32, frame: u64) {
        if self.instances[index].has_started() && self.catch_up(index, frame) {
            self.with_parts(index, |director, part| {
                director.catch_up_with_parts(part, frame)
            });
        }
    }

    /// Applies what has come about by itself by `frame`: the end of the sample, or of a fade.
    /// Returns whether the instance still exists.
    #[inline(always)]
    pub(super) fn catch_up(&mut self, index: u32, frame: u64) -> bool {
        !self.instances[index].may_end_by(frame) || self.look_for_end(index, frame)
    }

    #[inline(never)]
    fn look_for_end(&mut self, index: u32, frame: u64) -> bool {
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
            // A note whose envelope has ended may have a loop, which would ring for ever.
            if instance.run.as_ref().is_some_and(|run| run.end().is_some())
                && let Some(voice) = self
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
        self.set_busy(index, true);
        self.discard_waiting_parts(index);
        self.with_parts(index, |director, part| {
            director.end(part, frame, outcome, rival)
        });
        self.unenrol(index);
        self.release_voice(index, frame);
        self.close_stream(index);
        if self.instances[index].container().is_some() {
            self.synths.give_up(index);
        }
        self.instances.report(index, frame, outcome, rival);
        self.note_end_of_track(index, frame, outcome);
        self.note_end_of_layer(index, frame, outcome);
        self.note_end_of_piece(index, frame, outcome);
        self.leave_queue(index, frame, outcome);
        let parent = self.instances[index].parent;
        self.values.free(self.instances[index].values);
        self.instances.remove(index, &mut self.bodies);
        if let Some(parent) = parent {
            self.instances.publish(parent);
            self.close_if_empty(parent);
        }
    }

    /// Ends an emitter's loops and watchers, and leaves its one-shots to finish where it was.
    pub(super) fn remove_emitter(&mut self, emitter: EmitterId, frame: u64) {
        self.bodies.remove(emitter);
        self.for_each(emitter.into(), false, |director, index| {
            director.orphan(index, frame)
        });
        let mut next = self
            .bodies
            .body(emitter)
            .first_instance
            .filter(|_| self.plan.has_watchers);
        while let Some(index) = next {
            next = self.instances[index].siblings[1];
            if self.is_watching(&self.instances[index]) {
                self.close(index, frame, Reason::EmitterRemoved);
            }
        }
    }

    fn orphan(&mut self, index: u32, frame: u64) {
        self.intake.spent += ACT;
        let instance = &self.instances[index];
        if !instance.has_started() {
            return;
        }
        // Nothing could name a paused one-shot by its emitter again, so it would never be freed.
        let sound = &self.plan.sounds[instance.sound];
        let is_sustained = sound.patch.is_some() && self.lasts(index);
        if sound.plays_on()
            || is_sustained
            || instance.is_held
            || instance.after_fade == Some(Halt::Pause)
        {
            self.stop(
                index,
                frame,
                None,
                Outcome::Ended(Reason::EmitterRemoved),
                0,
            );
        } else if instance.container().is_some() && sound.midi.is_none() {
            self.with_parts(index, |director, part| director.orphan(part, frame));
        }
    }
}
