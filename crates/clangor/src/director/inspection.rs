//! Describes the director for the studio. It only reads, so looking changes no byte of the audio.

use std::sync::Arc;

use clangor_script::Control;

use super::Director;
use super::hearing::Question;
use super::instance::Instance;
use super::values::List;
use crate::EmitterId;
use crate::channel::Anchor;
use crate::law::Placement;
use crate::studio::{EmitterView, InstanceView, ListenerView, Playing, Snapshot};
use crate::value::Owner;

/// Instances, and as many emitters, that are described in one block. It bounds what looking costs a block.
const SLICE: usize = 2048;

impl Director {
    /// Adds the next slice to a snapshot. Returns whether there is no more to do.
    pub fn describe(&self, snapshot: &mut Snapshot) -> bool {
        if snapshot.described == 0 {
            snapshot.plan = Arc::downgrade(&self.plan);
        } else if !snapshot.is_of(&self.plan) {
            snapshot.is_torn = true;
            return true;
        }
        let (slots, emitters) = (self.instances.slots(), self.bodies.ids());
        let (first, count) = (snapshot.described, slots.len().max(emitters.len()));
        for index in slots.skip(first).take(SLICE) {
            self.describe_instance(index, snapshot);
        }
        for emitter in emitters.skip(first).take(SLICE) {
            self.describe_emitter(emitter, snapshot);
        }
        snapshot.described += SLICE;
        let is_done = snapshot.described >= count;
        if is_done {
            self.describe_surroundings(snapshot);
        }
        is_done
    }

    fn describe_instance(&self, index: u32, snapshot: &mut Snapshot) {
        let (instance, root) = (&self.instances[index], self.instances.root(index));
        let (Some(id), Some(root_id)) = (instance.id, root.id) else {
            return;
        };
        let sound = |instance: &Instance| match instance.has_started() {
            true => Some(instance.sound as u32),
            false => self.plan.sound_index(instance.name).map(|it| it as u32),
        };
        let goal = |control| instance.controls[control as usize].goal();
        snapshot.instances.push(InstanceView {
            id,
            root: root_id,
            sound: sound(instance),
            root_sound: sound(root),
            emitter: match instance.anchor {
                Anchor::Emitter(emitter) => Some(emitter),
                Anchor::Nowhere | Anchor::Point(_) => None,
            },
            point: match instance.anchor {
                Anchor::Point(position) => Some(position),
                Anchor::Nowhere | Anchor::Emitter(_) => None,
            },
            status: instance.status(),
            silence: instance.silence,
            has_parts: instance.newest_part.is_some(),
            is_held: instance.is_held,
            gain: goal(Control::Gain),
            pitch: goal(Control::Pitch),
            age: (instance.age(self.now) as f64 / self.rate) as f32,
            playing: self.playing(index),
        });
        if instance.parent.is_none() {
            self.describe_values(Owner::Instance(id), Some(instance.values), snapshot);
        }
    }

    fn playing(&self, index: u32) -> Option<Playing> {
        let instance = &self.instances[index];
        let run = instance.run.as_ref().filter(|_| instance.has_started())?;
        let mut question = Question::default();
        self.pose(index, &mut question);
        let position = self.motion(instance.anchor).position;
        let is_3d = question.placement != Placement::Flat;

        let playhead = instance.playhead;
        let elapsed = match instance.is_running() {
            true => self.now.saturating_sub(playhead.frame),
            false => 0,
        };
        let played = playhead.position.after(playhead.step, elapsed);
        let seconds = |frames: u64| (frames as f64 / run.source.rate()) as f32;
        Some(Playing {
            sample: instance.sample,
            importance: instance.importance,
            level: instance.audibility,
            distance: is_3d
                .then(|| self.listeners[self.listeners.nearest(position)].distance_to(position)),
            falloff: question.shaping.falloff,
            playhead: seconds(run.fold(played.frames_played())),
            length: run.source.frames().map(seconds),
        })
    }

    fn describe_emitter(&self, id: EmitterId, snapshot: &mut Snapshot) {
        let (body, is_used) = (
            self.bodies.body(id),
            id.generation != 0 || id == EmitterId::LISTENER,
        );
        if !is_used || body.is_removed && body.first_instance.is_none() {
            return;
        }
        snapshot.emitters.push(EmitterView {
            id,
            position: body.at(self.now).position,
        });
        let values = self.bodies.aspect(id).values;
        self.describe_values(Owner::Emitter(id), Some(values), snapshot);
    }

    fn describe_values(&self, owner: Owner, list: Option<List>, snapshot: &mut Snapshot) {
        for (name, datum) in self.values.all(list, self.now) {
            snapshot.values.push((owner, name, datum));
        }
    }

    fn describe_surroundings(&self, snapshot: &mut Snapshot) {
        snapshot.time = self.now as f64 / self.rate;
        self.describe_values(Owner::Global, None, snapshot);
        for (bus, written) in self.buses.states.iter().zip(&self.plan.buses) {
            snapshot.buses.push(bus.view(written));
        }
        for (id, ears) in self.listeners.all() {
            snapshot.listeners.push(ListenerView {
                id,
                position: ears.listener.motion.position,
                forward: ears.listener.facing.forward,
                space: ears.space,
            });
        }
        for space in 0..self.plan.spaces.len() {
            for &shape in self.atlas.shapes(space) {
                snapshot.shapes.push((space, shape));
            }
        }
    }
}
