//! Polls watchers. A set of them is a container that stays open, and the sounds that it plays are its parts.
//!
//! It is polled once the commands for a frame have changed any value that it can see, and in every block while one
//! is moving. A set whose values are at rest costs nothing.

use std::mem;

use clangor_script::{Combine, Component, Deed, Rule, Sink, Value, Watcher, Watchers, hash};

use super::Director;
use super::instance::Instance;
use super::shaping::{DISTANCE, TIME};
use super::watch::{Average, Cell, Travel, Watch};
use crate::audit::WatchTally;
use crate::channel::{Act, Anchor};
use crate::geometry::{Facing, Vec3};
use crate::value::{Datum, Owner};
use crate::{Outcome, Reason};

/// With `time` and `distance`, the values that the engine gives to watchers unless the game does.
const VELOCITY: u32 = hash("velocity");
const ACCELERATION: u32 = hash("acceleration");
/// An emitter's acceleration is over when it has not moved for this many updates.
const MISSED_MOVES: u64 = 3;

/// One poll of one set.
struct Poll<'a> {
    index: u32,
    frame: u64,
    written: &'a Watchers,
    watch: &'a mut Watch,
    /// Whether it should be polled in the next block, whatever the game does.
    is_restless: bool,
}

fn datum(value: &Value) -> Datum {
    match value {
        Value::Number(number) => Datum::Number(*number),
        Value::Word(word) => Datum::Word(word.hash()),
    }
}

impl Director {
    pub(super) fn is_watching(&self, instance: &Instance) -> bool {
        self.plan.has_watchers
            && instance.container().is_some()
            && self.plan.sounds[instance.sound].watchers.is_some()
    }

    /// Has the watchers that can see an owner's values polled, once the commands for `frame` have run.
    pub(super) fn stir_watchers(&mut self, owner: Owner, name: u32, frame: u64, until: u64) {
        match owner {
            Owner::Global if self.plan.watched_values.contains(&name) => {
                for at in 0..self.instances.unvoiced().len() {
                    self.stir(self.instances.unvoiced()[at], frame, until);
                }
                self.intake.spent += self.instances.unvoiced().len();
            }
            Owner::Emitter(emitter) if self.bodies.has(emitter) => {
                let mut next = self.bodies.body(emitter).first_instance;
                while let Some(index) = next {
                    next = self.instances[index].siblings[1];
                    self.stir(index, frame, until);
                }
            }
            Owner::Instance(id) => self
                .instances
                .find(id)
                .into_iter()
                .for_each(|index| self.stir(index, frame, until)),
            Owner::Global | Owner::Emitter(_) | Owner::NextPlay => {}
        }
    }

    /// Does nothing unless the instance is a set of watchers.
    pub(super) fn stir(&mut self, index: u32, frame: u64, until: u64) {
        if self.is_watching(&self.instances[index])
            && let Some(Some(watch)) = self.instances.watch(index)
        {
            watch.restless_until = watch.restless_until.max(until);
            if !mem::replace(&mut watch.is_stirred, true) {
                self.instances.add_stirred(index);
            }
            self.stirred_on = frame;
        }
    }

    pub(super) fn poll_stirred(&mut self) {
        if !self.instances.stirred.is_empty() {
            self.refresh_buses();
        }
        let mut stirred = mem::take(&mut self.instances.stirred);
        stirred
            .drain(..)
            .for_each(|index| self.poll(index, self.stirred_on));
        self.instances.stirred = stirred;
    }

    pub(super) fn poll(&mut self, index: u32, frame: u64) {
        let (plan, instance) = (self.plan.clone(), &self.instances[index]);
        let Some(written) = plan
            .sounds
            .get(instance.sound)
            .and_then(|sound| sound.watchers.as_deref())
        else {
            return;
        };
        let (tallies, is_live) = (
            plan.tallies.watchers(instance.sound),
            instance.is_running() && self.is_performing(index),
        );
        let Some(mut watch) = self.instances.watch(index).and_then(Option::take) else {
            return;
        };
        let (frame, was_busy) = (
            frame.max(watch.polled).max(self.now),
            self.set_busy(index, true),
        );
        // One that is paused keeps looking for its chance.
        let is_restless = !is_live || frame < watch.restless_until;
        (watch.is_stirred, watch.polled) = (false, frame);
        let mut poll = Poll {
            index,
            frame,
            written,
            watch: &mut watch,
            is_restless,
        };
        if is_live {
            self.follow_travel(&mut poll);
            // Scales go first, so that a sound starts with the controls of its own moment.
            self.apply_rules(&mut poll, tallies, true);
            self.run_mixers(&mut poll);
            self.apply_rules(&mut poll, tallies, false);
            self.intake.spent += written.watchers.len();
        }
        if let Some(container) = self.instances[index].container_mut() {
            container.has_cues = poll.is_restless;
        }
        self.instances.watch(index).map(|slot| slot.insert(watch));
        self.instances.tend(index);
        self.set_busy(index, was_busy);
        self.close_if_empty(index);
    }

    fn apply_rules(
        &mut self,
        poll: &mut Poll,
        tallies: &[std::sync::Arc<WatchTally>],
        are_scales: bool,
    ) {
        let mut smoothed = 0;
        for (place, (watcher, tally)) in poll.written.watchers.iter().zip(tallies).enumerate() {
            let average = (watcher.smoothing > 0.0).then_some(smoothed);
            smoothed += usize::from(average.is_some());
            if matches!(watcher.rule, Rule::Scale { .. }) != are_scales {
                continue;
            }
            let mut cell = poll.watch.cells[place].1;
            let reading = self.read(poll, watcher, &mut cell, tally);
            let reading = match (reading, average) {
                (Some(Datum::Number(number)), Some(average)) => {
                    let average: &mut Average = &mut poll.watch.averages[average].1;
                    let window = (f64::from(watcher.smoothing) * self.rate).max(1.0);
                    let mean = average.next(number, poll.frame, window);
                    let is_settled = average.is_settled(poll.frame, window);
                    poll.is_restless |= !is_settled;
                    Some(Datum::Number(if is_settled { number } else { mean }))
                }
                (reading, _) => reading,
            };
            if reading
                .is_some_and(|reading| self.apply_rule(poll, &watcher.rule, &mut cell, reading))
            {
                tally.note_firing(&mut cell.seen);
            }
            poll.watch.cells[place].1 = cell;
        }
    }

    /// A watcher's value, if there is one of a kind that it can use.
    fn read(
        &self,
        poll: &mut Poll,
        watcher: &Watcher,
        cell: &mut Cell,
        tally: &WatchTally,
    ) -> Option<Datum> {
        tally.note_attachment(&mut cell.seen);
        let name = watcher.value.hash();
        let value = self.value(poll.index, name, poll.frame).or_else(|| {
            let given = self.given_value(poll, name);
            poll.is_restless |= given.is_some();
            given
        })?;
        let value = match (&watcher.rule, value) {
            (
                Rule::Scale {
                    component: Some(Component::Axis(axis)),
                    ..
                },
                Datum::Vector(vector),
            ) => Some(Datum::Number(vector[*axis])),
            (
                Rule::Scale {
                    component: Some(Component::Length),
                    ..
                },
                Datum::Vector(vector),
            ) => Some(Datum::Number(Vec3(vector).length())),
            (
                Rule::Scale {
                    component: Some(_), ..
                },
                _,
            )
            | (Rule::Scale { .. } | Rule::Trigger { .. }, Datum::Word(_)) => None,
            (Rule::Delta(..), _) | (_, Datum::Number(_) | Datum::Word(_)) => Some(value),
            (_, Datum::Vector(_)) => None,
        };
        tally.note_reading(&mut cell.seen, mem::replace(&mut cell.raw, value), value);
        value
    }

    /// One of the values that the engine knows by itself. Vectors are in the game's axes, as they turn with the emitter.
    fn given_value(&self, poll: &Poll, name: u32) -> Option<Datum> {
        let instance = &self.instances[poll.index];
        let motion = self.motion(instance.anchor);
        let own = |vector: Vec3| {
            let facing = self
                .emitter_of(instance)
                .and_then(|emitter| self.bodies.aspect(emitter).facing(poll.frame));
            Datum::Vector(
                self.plan
                    .axes
                    .unmap(facing.unwrap_or(Facing::AHEAD).local(vector)),
            )
        };
        Some(match name {
            TIME => Datum::Number((instance.age(poll.frame) as f64 / self.rate) as f32),
            DISTANCE => Datum::Number(
                self.listeners[self.listeners.nearest(motion.position)]
                    .distance_to(motion.position),
            ),
            VELOCITY => own(motion.velocity),
            ACCELERATION => own(poll.watch.travel.acceleration),
            _ => return None,
        })
    }

    /// With no place of its own, an instance goes with the listener.
    fn emitter_of(&self, instance: &Instance) -> Option<crate::EmitterId> {
        match instance.anchor {
            Anchor::Nowhere => Some(crate::EmitterId::LISTENER),
            Anchor::Point(_) => None,
            Anchor::Emitter(emitter) => Some(emitter),
        }
    }

    /// Acceleration is the change of velocity from one of the game's moves to the next, by the game's own clock.
    fn follow_travel(&self, poll: &mut Poll) {
        let Some(emitter) = self.emitter_of(&self.instances[poll.index]) else {
            return;
        };
        let ((moved, velocity), travel) = (
            self.bodies.body(emitter).last_move(),
            &mut poll.watch.travel,
        );
        let interval = u64::from(self.intake.interval).max(1);
        if travel.moved != Some(moved) {
            let acceleration = travel.moved.map_or(Vec3::ZERO, |_| {
                (velocity - travel.velocity) * (self.rate / interval as f64) as f32
            });
            *travel = Travel {
                velocity,
                acceleration,
                moved: Some(moved),
            };
        } else if self.now >= moved + MISSED_MOVES * interval.max(clangor_dsp::BLOCK as u64) {
            travel.acceleration = Vec3::ZERO;
        }
    }

    /// Returns whether it has fired. A scale does when its result moves.
    fn apply_rule(&mut self, poll: &mut Poll, rule: &Rule, cell: &mut Cell, value: Datum) -> bool {
        let before = cell.known.replace(value);
        let deeds =
            match (rule, value) {
                (
                    Rule::Scale {
                        range: [from, to],
                        drives,
                        ..
                    },
                    Datum::Number(number),
                ) => {
                    let part = ((number - from) / (to - from)).clamp(0.0, 1.0);
                    cell.known = Some(Datum::Number(part));
                    for &(sink, [first, last]) in drives {
                        self.write(poll, sink, first * (1.0 - part) + last * part);
                    }
                    return before.is_some() && before != cell.known;
                }
                (
                    Rule::Trigger {
                        threshold,
                        hysteresis,
                        rise,
                        fall,
                    },
                    Datum::Number(number),
                ) => {
                    let is_above = number
                        > if cell.is_risen {
                            threshold - hysteresis
                        } else {
                            *threshold
                        };
                    (mem::replace(&mut cell.is_risen, is_above) != is_above)
                        .then_some(if is_above { rise } else { fall })
                }
                (Rule::Delta(least, deeds), _) => {
                    let has_moved = before.is_some_and(|before| before.distance_to(value) > *least);
                    if !has_moved {
                        cell.known = before.or(Some(value));
                    }
                    has_moved.then_some(deeds)
                }
                _ if before == Some(value) => None,
                (Rule::Match(wanted, deeds), _) => (datum(wanted) == value).then_some(deeds),
                (Rule::Enter(state, deeds), _) => {
                    (before.is_some() && datum(state) == value).then_some(deeds)
                }
                (Rule::Leave(state, deeds), _) => (before == Some(datum(state))).then_some(deeds),
                (Rule::Scale { .. } | Rule::Trigger { .. }, _) => None,
            };
        deeds
            .into_iter()
            .flat_map(|deeds| deeds.iter())
            .for_each(|deed| self.carry_out(poll, deed));
        deeds.is_some()
    }

    fn carry_out(&mut self, poll: &mut Poll, deed: &Deed) {
        let (index, frame) = (poll.index, poll.frame);
        match *deed {
            Deed::Play(place) => {
                let is_it = |part: u32| {
                    self.instances[part].layer == Some(place as u16) && self.lasts(part)
                };
                if !self.instances.parts(index).any(is_it) {
                    self.play_part(index, place, &poll.watch.controls[place].1, frame, None);
                }
            }
            Deed::PlayAt(place, ref name) => {
                let given = match name
                    .as_ref()
                    .and_then(|name| self.value(index, name.hash(), frame))
                {
                    Some(Datum::Vector(vector)) => self.plan.axes.vector(vector, self.plan.unit),
                    _ => None,
                };
                let point = given.unwrap_or(self.motion(self.instances[index].anchor).position);
                self.play_part(
                    index,
                    place,
                    &poll.watch.controls[place].1,
                    frame,
                    Some(point),
                );
            }
            Deed::Stop(place, fade) => {
                let fade = fade.map(|seconds| self.frames(seconds.into()) as u32);
                self.with_plays(index, place, |director, part| {
                    director.stop_part(part, frame, fade, Outcome::Ended(Reason::Stopped))
                });
            }
            Deed::Set(sink, value) => {
                self.write(poll, sink, value);
                if matches!(sink, Sink::Input(..)) {
                    self.run_mixers(poll);
                }
            }
        }
    }

    fn run_mixers(&mut self, poll: &mut Poll) {
        for (place, mixer) in poll.written.mixers.iter().enumerate() {
            let inputs = poll.watch.inputs[place].iter().map(|(_, value)| *value);
            let value = match mixer.combine {
                Combine::Sum => inputs.sum(),
                Combine::Product => inputs.product(),
                Combine::Min => inputs.fold(f32::MAX, f32::min),
                Combine::Max => inputs.fold(f32::MIN, f32::max),
                Combine::Average => inputs.sum::<f32>() / mixer.inputs.len() as f32,
            };
            mixer
                .outputs
                .iter()
                .for_each(|&sink| self.write(poll, sink, value));
        }
    }

    fn write(&mut self, poll: &mut Poll, sink: Sink, value: f32) {
        match sink {
            _ if !value.is_finite() => {}
            Sink::Input(mixer, input) => poll.watch.inputs[mixer][input].1 = value,
            Sink::Control(place, control) => {
                let (value, frame) = (
                    value.clamp(*control.range().start(), *control.range().end()),
                    poll.frame,
                );
                if poll.watch.controls[place].1[control as usize].replace(value) != Some(value) {
                    self.with_plays(poll.index, place, |director, part| {
                        director.act(part, Act::Set(control, value), frame, None)
                    });
                }
            }
        }
    }

    fn with_plays(&mut self, index: u32, place: usize, mut visit: impl FnMut(&mut Self, u32)) {
        self.with_parts(index, |director, part| {
            if director.instances[part].layer == Some(place as u16) {
                visit(director, part);
            }
        });
    }

    /// Notes for the audit that the game sets a control of a play, if a watcher has set it too.
    pub(super) fn note_clash(&mut self, index: u32, act: Act) {
        let &Instance {
            parent: Some(parent),
            layer: Some(place),
            sound,
            ..
        } = &self.instances[index]
        else {
            return;
        };
        if let Act::Set(control, _) = act
            && self.is_watching(&self.instances[parent])
            && let Some(Some(watch)) = self.instances.watch(parent)
            && watch.controls[usize::from(place)].1[control as usize].is_some()
        {
            self.plan.tallies.sound(sound).note_clash(control);
        }
    }
}
