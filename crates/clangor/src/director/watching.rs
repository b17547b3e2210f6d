//! Polls watchers. A set of them is a container that stays open, and the sounds that it plays are its parts.
//!
//! It is polled once the commands for a frame have changed any value that it can see, and in every block while one
//! is moving. A set whose values are at rest costs nothing.

use std::mem;

use clangor_script::{Component, Rule, Watcher, Watchers, hash};

use super::Director;
use super::instance::Instance;
use super::shaping::{DISTANCE, TIME};
use super::watch::{Average, Cell, Travel, Watch};
use crate::audit::WatchTally;
use crate::channel::Anchor;
use crate::geometry::{Facing, Vec3};
use crate::value::{Datum, Owner};

/// With `time` and `distance`, the values that the engine gives to watchers unless the game does.
const VELOCITY: u32 = hash("velocity");
const ACCELERATION: u32 = hash("acceleration");
/// An emitter's acceleration is over when it has not moved for this many updates.
const MISSED_MOVES: u64 = 3;

/// One poll of one set.
pub(super) struct Poll<'a> {
    pub index: u32,
    pub frame: u64,
    pub written: &'a Watchers,
    pub watch: &'a mut Watch,
    /// Whether it should be polled in the next block, whatever the game does.
    is_restless: bool,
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
}
