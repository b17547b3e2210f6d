//! Makes the instance for one of the game's plays. From then on the game can act on it, though it may start later.

use std::sync::Arc;

use super::Director;
use super::glide::Glide;
use super::instance::{Instance, Material, Onset};
use super::random::Dice;
use crate::channel::{Act, Command, Launch, Order, Report, Supplied};
use crate::mixer::Source;
use crate::{Outcome, Reason};

impl Director {
    /// Makes the instance, and joins it to a queue or orders its start for the command's time.
    pub(super) fn receive_play(
        &mut self,
        command: Command,
        launch: &Launch,
        pushed: &[Arc<Source>],
    ) {
        let onset = Onset {
            frame: command.at.max(self.now),
            fade: command.over,
            ..Onset::default()
        };
        let before = launch.after.and_then(|before| self.instances.find(before));
        if let Some(index) = self.launch(launch, onset, pushed) {
            if command.is_timed() || before.is_some() {
                self.await_start(index);
            }
            let Some(before) = before else {
                let order = Order::Act(launch.id.into(), Act::Start);
                return self.schedule(Command { order, ..command });
            };
            self.enqueue(index, before);
        }
        self.agenda.done += u64::from(command.is_timed());
    }

    fn launch(&mut self, launch: &Launch, onset: Onset, pushed: &[Arc<Source>]) -> Option<u32> {
        let material = match launch.supplied {
            Supplied::Nothing => Material::List,
            Supplied::Checksum(checksum) => Material::File(checksum),
            Supplied::Pushed(index) => Material::Pushed(pushed[index as usize].clone()),
        };
        let &Launch {
            id,
            sound,
            anchor,
            priority,
            skip,
            is_paused,
            ..
        } = launch;
        let (controls, blank) = (
            launch.controls.map(Glide::steady),
            Instance::new(id, sound, material, self.new_dice()),
        );
        let values = std::mem::take(&mut self.values.staged);
        let instance = Instance {
            anchor,
            priority,
            skip,
            is_paused,
            is_held: is_paused,
            when_full: launch.when_full,
            values,
            controls,
            touch: std::mem::take(&mut self.intake.touch),
            onset,
            ..blank
        };
        let index = self.instances.add(instance, &mut self.bodies);
        if index.is_none() {
            self.values.free(values);
            let outcome = Outcome::Refused(Reason::InstanceLimit);
            self.instances
                .reports
                .add(Report::of_play(self.now, id, sound.hash, outcome));
        }
        index
    }

    /// Gives an instance that does not start at once its layers, so that the game can act on them meanwhile.
    fn await_start(&mut self, index: u32) {
        self.instances.tend(index);
        let instance = &mut self.instances[index];
        if let Some(sound) = self.plan.sound_index(instance.name)
            && self.plan.sounds[sound].kind.has_parts()
            && !matches!(instance.material, Material::Pushed(_))
        {
            instance.sound = sound;
            _ = self.furnish(index);
        }
    }

    pub(super) fn new_dice(&mut self) -> Dice {
        self.instances_made += 1;
        self.dice.derive(self.instances_made)
    }
}
