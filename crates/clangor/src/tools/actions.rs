//! The call that a game would make for each of a scene's actions.

use clangor_script::{self as script, Action, Cue, Symbol};

use super::performer::{Performer, frame};
use crate::{EmitterId, Engine, Name, Play, Scope, Target, Timed, Value};

/// Seconds between the checks of a trigger region.
const REGION_CHECKS: f64 = 0.125;

impl Performer {
    pub(super) fn act(&mut self, engine: &mut Engine, cue: &Cue) {
        let time = cue.time;
        let when = When {
            frame: self.origin + frame(engine, time),
            on: cue.on,
        };
        match cue.action {
            Action::Listener { position } => self.listener.line.head_for(position, time, 0.0),
            Action::MoveListener { to, seconds } => self.listener.line.head_for(to, time, seconds),
            Action::Face { degrees, seconds } => {
                self.listener
                    .heading
                    .head_for([degrees, 0.0, 0.0], time, seconds.unwrap_or(0.0))
            }
            Action::Aim {
                emitter,
                degrees,
                seconds,
            } => self.actors[emitter].heading.head_for(
                [degrees, 0.0, 0.0],
                time,
                seconds.unwrap_or(0.0),
            ),
            Action::Place { emitter, position } => {
                self.actors[emitter].line.head_for(position, time, 0.0)
            }
            Action::Move {
                emitter,
                to,
                seconds,
            } => self.actors[emitter].line.head_for(to, time, seconds),
            Action::Remove { emitter } => {
                let actor = &mut self.actors[emitter];
                actor.line.head_for(actor.line.at(time).0, time, 0.0);
                actor.heading.head_for(actor.heading.at(time).0, time, 0.0);
                actor.follow_line(engine, time);
                engine
                    .remove_emitter_at(actor.emitter.take().unwrap_or(EmitterId::NONE), when.frame);
            }
            Action::Listen { emitter, is_on } => {
                let emitter = self.actors[emitter].emitter(engine);
                if is_on {
                    engine.add_listener(emitter)
                } else {
                    engine.remove_listener(emitter)
                }
            }
            Action::Foley {
                ref surface,
                ref class,
                ref event,
                emitter,
            } => {
                if let Some(play) = engine.foley(name(surface), name(class), name(event)) {
                    let play = emitter.map_or(play, |emitter| {
                        play.on(self.actors[emitter].emitter(engine))
                    });
                    self.play(engine, when, None, play);
                }
            }
            Action::Region {
                ref region,
                ref side,
                reinforcements,
                centre,
                seconds,
            } => {
                if let Some(play) = engine.region(name(region), name(side), reinforcements) {
                    self.play(engine, when, None, play.at(centre));
                }
                if seconds > REGION_CHECKS {
                    let mut next = Cue {
                        time: time + REGION_CHECKS,
                        ..cue.clone()
                    };
                    if let Action::Region { seconds, .. } = &mut next.action {
                        *seconds -= REGION_CHECKS;
                    }
                    // It takes the place of this one, so that the list does not grow.
                    self.next_cue -= 1;
                    let cues = &mut self.scene.cues[self.next_cue..];
                    let place = cues.partition_point(|cue| cue.time <= next.time);
                    cues[0] = next;
                    cues[..place].rotate_left(1);
                }
            }
            Action::EnableGroup { ref group, is_on } => {
                engine.enable_region_group(name(group), is_on)
            }
            Action::Play {
                ref sound,
                emitter,
                is_queued,
                note,
            } => {
                let play = Play::new(name(sound));
                let play = note.map_or(play, |(key, velocity)| {
                    play.note(key).note_velocity(velocity)
                });
                let play = if is_queued { play.queued() } else { play };
                let play = emitter.map_or(play, |emitter| {
                    play.on(self.actors[emitter].emitter(engine))
                });
                self.play(engine, when, None, play);
            }
            Action::PlayAt {
                ref sound,
                position,
            } => self.play(engine, when, None, Play::new(name(sound)).at(position)),
            Action::Queue {
                ref sound,
                ref after,
                seconds,
            } => {
                let play = Play::new(name(sound));
                let before = self.latest.get(&name(after).key.hash);
                let play = before.map_or(play, |&(before, place)| Play {
                    place,
                    ..play.after(before)
                });
                self.play(engine, when, seconds, play);
            }
            Action::Stop {
                ref target,
                seconds,
            }
            | Action::Pause {
                ref target,
                seconds,
            }
            | Action::Resume {
                ref target,
                seconds,
            }
            | Action::Skip {
                ref target,
                seconds,
            }
            | Action::Gain {
                ref target,
                seconds,
                ..
            }
            | Action::Pitch {
                ref target,
                seconds,
                ..
            }
            | Action::Pan {
                ref target,
                seconds,
                ..
            } => {
                let target = self.aim(engine, target);
                let call = when.call(engine, seconds);
                match cue.action {
                    Action::Stop { .. } => call.stop(target),
                    Action::Pause { .. } => call.pause(target),
                    Action::Resume { .. } => call.resume(target),
                    Action::Gain { value, .. } => call.set_gain(target, value),
                    Action::Pitch { value, .. } => call.set_pitch(target, value),
                    Action::Pan { value, .. } => call.set_pan(target, value),
                    _ => call.skip(target),
                }
            }
            Action::Seek {
                ref target,
                position,
            } => {
                let target = self.aim(engine, target);
                when.call(engine, None).seek(target, position);
            }
            Action::Control {
                ref target,
                control,
                value,
            } => {
                let target = self.aim(engine, target);
                when.call(engine, None)
                    .control("a scene's `Control`", target, control, value);
            }
            Action::Message {
                ref target,
                ref bytes,
            } => {
                let target = self.aim(engine, target);
                when.call(engine, None).midi(target, bytes);
            }
            Action::SetVector {
                emitter,
                name: ref key,
                vector,
            } => {
                let scope = self.scope(engine, Some(emitter));
                when.call(engine, None).set(scope, name(key), vector);
            }
            Action::SwitchProfile { ref profile } => _ = engine.set_profile(profile.text()),
            Action::Focus { is_on } => when.call(engine, None).set_focus(is_on),
            Action::SwitchTrack {
                ref playlist,
                ref track,
                is_on,
            } => when
                .call(engine, None)
                .switch_track(name(playlist), name(track), is_on),
            Action::Set {
                emitter,
                name: ref key,
                ref value,
                seconds,
            } => {
                let value = match value {
                    script::Value::Number(number) => Value::from(*number),
                    script::Value::Word(word) => name(word).into(),
                };
                let scope = self.scope(engine, emitter);
                when.call(engine, seconds).set(scope, name(key), value);
            }
            Action::Unset {
                emitter,
                name: ref key,
            } => {
                let scope = self.scope(engine, emitter);
                when.call(engine, None).unset(scope, name(key));
            }
            Action::Enter { ref space, emitter } => {
                let emitter = emitter.map_or(EmitterId::LISTENER, |emitter| {
                    self.actors[emitter].emitter(engine)
                });
                match space {
                    Some(space) => when.call(engine, None).enter(emitter, name(space)),
                    None => when.call(engine, None).leave(emitter),
                }
            }
            Action::Occlude {
                emitter,
                amount,
                seconds,
            } => {
                let emitter = self.actors[emitter].emitter(engine);
                when.call(engine, seconds).set_occlusion(emitter, amount);
            }
            Action::Obstruct {
                emitter,
                amount,
                seconds,
            } => {
                let emitter = self.actors[emitter].emitter(engine);
                when.call(engine, seconds).set_obstruction(emitter, amount);
            }
            Action::Snapshot {
                ref snapshot,
                weight,
                seconds,
            } => when
                .call(engine, seconds)
                .set_snapshot(name(snapshot), weight),
            Action::ScaleGroup {
                ref group,
                output,
                factor,
                seconds,
            } => when
                .call(engine, seconds)
                .scale_output(name(group), output, factor),
            Action::SetBus {
                ref bus,
                control,
                value,
                seconds,
            } => when.call(engine, seconds).set_bus(
                "a scene's change to a bus",
                name(bus),
                control,
                value,
            ),
        }
    }

    fn aim(&mut self, engine: &mut Engine, target: &script::Target) -> Target {
        match target {
            script::Target::Emitter(emitter) => self.actors[*emitter].emitter(engine).into(),
            script::Target::Sound(sound) => name(sound).into(),
            script::Target::Group(group) => Target::group(name(group)),
            script::Target::Bus(bus) => Target::bus(name(bus)),
            script::Target::Layer(whole, layer) => self.aim(engine, whole).layer(name(layer)),
        }
    }

    fn scope(&mut self, engine: &mut Engine, emitter: Option<usize>) -> Scope {
        emitter.map_or(Scope::GLOBAL, |emitter| {
            self.actors[emitter].emitter(engine).into()
        })
    }

    fn play(&mut self, engine: &mut Engine, when: When, seconds: Option<f64>, play: Play) {
        let instance = when.call(engine, seconds).play(play);
        self.latest
            .insert(play.sound.key.hash, (instance, play.place));
        if self.scene.duration.is_none() && !engine.loops(play.sound) {
            self.one_shots.push(instance);
        }
    }
}

/// The time of an action.
#[derive(Clone, Copy)]
struct When {
    frame: u64,
    on: Option<script::Boundary>,
}

impl When {
    fn call(self, engine: &mut Engine, seconds: Option<f64>) -> Timed<'_> {
        let mut call = engine.at(self.frame as f64 / f64::from(engine.rate()));
        call.on = self.on;
        match seconds {
            Some(seconds) => call.over(seconds),
            None => call,
        }
    }
}

fn name(symbol: &Symbol) -> Name<'_> {
    Name::new(symbol.text())
}
