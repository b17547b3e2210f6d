//! Layered sounds and switches are *containers*: instances with no audio of their own. Each layer, or the
//! switch's choice, is a part, which exists from the moment of the play and waits for its delay. So is each zone
//! of a patch.
//!
//! Sequences, synthesizers and sets of watchers are *open* containers, which make their parts as they go.
//! A container ends with its last part, once it is no longer open.

use clangor_script::{Part, SoundKind, Value};

use super::Director;
use super::instance::{Instance, Material, Onset, Stage};
use super::intake::ACT;
use super::random::{Dice, Draw};
use crate::channel::Report;
use crate::name::Key;
use crate::value::Datum;
use crate::{InstanceId, Outcome, Reason};

/// Packed, as are the other parts of an instance that have room to spare.
#[derive(Clone, Copy, Default)]
#[repr(C, packed)]
pub(crate) struct Container {
    /// Whether it has its layers, or a switch has made its choice for good.
    is_furnished: bool,
    /// Whether it may make more parts, and whether its score has been round its loop.
    pub is_open: bool,
    pub has_lapped: bool,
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
        let instance = &self.instances[index];
        let sound = &self.plan.sounds[instance.sound];
        if !self.plan.instruments.is_whole(instance.sound, sound) {
            return Err(Reason::MissingSample);
        }
        if sound.is_open_ended() {
            let has_cues = sound.watchers.is_none();
            self.instances[index].material = Material::Parts(Container {
                is_open: true,
                has_cues,
                ..Container::default()
            });
            return Ok(());
        }
        if !instance.container().is_some_and(|it| it.is_furnished) {
            // A switch whose time has not come chooses only so that a stream can be opened.
            let is_due = instance.onset.frame < self.block_end()
                && self
                    .instances
                    .lineage(instance)
                    .any(|it| it.stage == Stage::Due);
            let is_final = is_due || sound.kind != SoundKind::Switch;
            if sound.patch.is_some() {
                // Its note may change until its time has come.
                if !is_due {
                    return Ok(());
                }
                self.strike_patch(index)?;
            } else if sound.kind == SoundKind::Switch {
                let case = self.choose(index).ok_or(Reason::NoCase)?;
                if self.part_at(index, case).is_none() {
                    self.discard_waiting_parts(index);
                    self.add_part(index, case);
                }
            } else {
                // The newest part is first in the list, so this leaves them in their written order.
                (0..sound.parts.len())
                    .rev()
                    .for_each(|place| self.add_part(index, place));
            }
            if let Some(container) = self.instances[index].container_mut() {
                container.is_furnished = is_final;
            }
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
        let value = sound.selector.as_ref().and_then(|name| {
            self.value(
                index,
                name.hash(),
                instance.onset.frame.min(self.block_end()),
            )
        });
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

    pub(super) fn part_at(&self, index: u32, place: usize) -> Option<u32> {
        self.instances
            .parts(index)
            .find(|&part| self.instances[part].layer == Some(place as u16))
    }

    pub(super) fn add_part(&mut self, index: u32, place: usize) {
        let dice = self.instances[index]
            .dice
            .derive(Draw::Parts as u64 + place as u64);
        if let Some(part) = self.make_part(index, place, dice)
            && self.plan.sounds[self.instances[part].sound]
                .kind
                .has_parts()
        {
            _ = self.furnish(part);
        }
    }

    /// Makes a waiting instance of one of a sound's parts.
    pub(super) fn make_part(&mut self, index: u32, place: usize, dice: Dice) -> Option<u32> {
        self.intake.spent += ACT;
        let (id, container) = (self.new_part_id(), &self.instances[index]);
        let sound = self.plan.sounds[container.sound].parts[place].sound;
        let name = self.plan.key(sound);
        let part = Instance {
            parent: Some(index),
            layer: Some(place as u16),
            sound,
            // Until it is aimed, so that a switch does not take its choice to be due.
            onset: Onset {
                frame: u64::MAX,
                ..Onset::default()
            },
            ..Instance::new(id, name, Material::List, dice)
        };
        let part = self.instances.add(part, &mut self.bodies);
        if part.is_none() {
            self.instances[index].silence = Some(Reason::InstanceLimit);
            self.refuse_part(index, id, name, self.now, Reason::InstanceLimit);
        }
        part
    }

    /// Reports a part that never became an instance.
    pub(super) fn refuse_part(
        &mut self,
        index: u32,
        id: InstanceId,
        name: Key,
        frame: u64,
        reason: Reason,
    ) {
        let report = Report::of_play(frame, id, name.hash, Outcome::Refused(reason));
        self.instances.reports.add(Report {
            parent: self.instances.root(index).id,
            ..report
        });
    }

    pub(super) fn new_part_id(&mut self) -> InstanceId {
        self.parts_made += 1;
        InstanceId::of_part(self.parts_made)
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
        (self.instances.progress(index).container_mut())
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
            && !self.is_performing(index)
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
