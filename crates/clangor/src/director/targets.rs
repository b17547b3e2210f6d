//! Finds the instances that a command acts on.

use super::Director;
use super::instance::{Instance, Stage};
use crate::Target;
use crate::play::Aim;

impl Director {
    /// Visits the instances that `target` picks out, but not the parts of those. `reaches_cued` includes
    /// plays that are waiting for the music.
    pub(super) fn for_each(
        &mut self,
        target: Target,
        reaches_cued: bool,
        visit: impl FnMut(&mut Self, u32),
    ) {
        self.instances.targets.clear();
        let mut found = std::mem::take(&mut self.instances.targets);
        // Acting on one may make the next in its queue due, and that one was not aimed at.
        let is_under_way = |&index: &u32| {
            let instance = &self.instances[index];
            instance.parent.is_none()
                && (instance.stage != Stage::Waiting || instance.is_cued && reaches_cued)
        };
        let mut gather = |index| self.gather(index, target, &mut found);
        match target.aim {
            Aim::Instance(id) => self.instances.find(id).into_iter().for_each(gather),
            Aim::Emitter(emitter) if self.bodies.has(emitter) => {
                let first = self.bodies.body(emitter).first_instance;
                self.instances
                    .siblings(first)
                    .filter(is_under_way)
                    .for_each(gather);
            }
            Aim::Emitter(_) => {}
            Aim::Sound(_) | Aim::Group(_) | Aim::Bus(_) | Aim::All => {
                let not_started = self
                    .instances
                    .tended()
                    .iter()
                    .copied()
                    .filter(|&index| !self.instances[index].has_started());
                self.instances
                    .started()
                    .chain(not_started)
                    .filter(is_under_way)
                    .for_each(&mut gather);
                self.intake.spent += self.instances.count();
            }
        }
        self.instances.targets = found;
        self.visit_targets(visit);
    }

    fn gather(&self, index: u32, target: Target, found: &mut Vec<u32>) {
        let instance = &self.instances[index];
        let is_aimed_at = self.is_aimed_at(instance, target.aim);
        let layer = || {
            self.entry_of(instance)?
                .name
                .as_ref()
                .map(|name| name.hash())
        };
        let is_the_layer = target.layer.is_none_or(|name| layer() == Some(name));
        // Stopping all the sounds on an emitter should not leave it deaf to the game from then on.
        let is_passed_through =
            self.is_watching(instance) && !matches!(target.aim, Aim::Instance(_) | Aim::Sound(_));
        if is_aimed_at && is_the_layer && !is_passed_through {
            found.push(index);
        } else {
            let aim = if is_aimed_at { Aim::All } else { target.aim };
            (self.instances.parts(index))
                .for_each(|part| self.gather(part, Target { aim, ..target }, found));
        }
    }

    fn is_aimed_at(&self, instance: &Instance, aim: Aim) -> bool {
        let plan = &self.plan;
        let sound = || {
            if instance.has_started() {
                plan.sounds.get(instance.sound)
            } else {
                plan.sound_of(instance.name, &instance.material)
            }
        };
        match aim {
            Aim::Sound(name) => {
                instance.name.hash == name.hash
                    && name
                        .kind
                        .is_none_or(|kind| sound().is_some_and(|sound| sound.kind == kind))
            }
            Aim::Group(name) => sound()
                .and_then(|sound| sound.group)
                .is_some_and(|group| plan.groups[group].name.hash() == name),
            Aim::Bus(name) => sound().is_some_and(|sound| {
                plan.buses_from(sound.bus)
                    .any(|bus| plan.buses[bus].name.hash() == name)
            }),
            Aim::All | Aim::Instance(_) | Aim::Emitter(_) => true,
        }
    }

    /// Visits every instance that has started, parts included.
    pub(super) fn for_each_started(&mut self, visit: impl FnMut(&mut Self, u32)) {
        self.instances.target_started();
        self.visit_targets(visit);
    }

    /// `visit` may end instances and make parts. A target whose slot is given to one of those is passed over.
    pub(super) fn visit_targets(&mut self, mut visit: impl FnMut(&mut Self, u32)) {
        let made = self.parts_made;
        for at in 0..self.instances.targets.len() {
            let index = self.instances.targets[at];
            if self.instances[index]
                .id
                .is_some_and(|id| !id.is_part_made_in(made..self.parts_made))
            {
                visit(self, index);
            }
        }
    }
}
