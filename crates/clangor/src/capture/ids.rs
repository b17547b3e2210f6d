//! A game uses a handle's slot again once it has heard that the sound is over. In a replay through other sounds it may
//! not be over, and then the newcomer takes another slot. In an exact replay nothing is ever displaced.

use std::collections::{BTreeSet, HashMap};

use crate::channel::{Anchor, Change, Command, Move, Order};
use crate::play::Aim;
use crate::value::Owner;
use crate::{EmitterId, InstanceId};

#[derive(Default)]
pub(super) struct Ids {
    /// The plays that have not ended, by generation, which no two share: the slot of each, and of its emitter.
    plays: HashMap<u32, (u32, Option<u32>)>,
    handles: Slots,
    /// What each of the capture's emitter slots last held: its generation there, and what it is here.
    emitters: HashMap<u32, (u32, EmitterId)>,
    bodies: Slots,
    /// For each slot here: how many emitters it has had, and how many things hold it.
    uses: Vec<(u32, u32)>,
}

/// Numbers from 0, each taken or free.
#[derive(Default)]
struct Slots {
    count: u32,
    free: BTreeSet<u32>,
}

impl Slots {
    /// A game's slots come into use in order, so one that is far ahead is not worth having.
    const REACH: u32 = 1 << 17;

    /// `wanted` if it is free, or else another, below `limit`.
    fn take(&mut self, wanted: u32, limit: u32) -> Option<u32> {
        if (self.count..limit.min(self.count + Self::REACH)).contains(&wanted) {
            self.free.extend(self.count..=wanted);
            self.count = wanted + 1;
        }
        if self.free.is_empty() && self.count < limit {
            self.free.insert(self.count);
            self.count += 1;
        }
        self.free.take(&wanted).or_else(|| self.free.pop_last())
    }
}

impl Ids {
    pub fn new() -> Self {
        let listener = EmitterId::LISTENER;
        let mut ids = Self {
            emitters: [(listener.index, (listener.generation, listener))].into(),
            uses: vec![(0, 1)],
            ..Self::default()
        };
        ids.bodies.count = 1;
        ids
    }

    /// One more than the highest emitter slot that has been used.
    pub fn extent(&self) -> usize {
        self.bodies.count as usize
    }

    /// An emitter's first move is the first that a renderer hears of it.
    pub fn map_move(&mut self, one: &mut Move) {
        let EmitterId { index, generation } = one.emitter;
        match self.emitters.get(&index) {
            Some(&(known, here)) if known == generation => one.emitter = here,
            _ if index == EmitterId::LISTENER.index => one.emitter = EmitterId::LISTENER,
            earlier => {
                earlier
                    .copied()
                    .inspect(|(_, here)| self.release_body(here.index));
                let slot = self
                    .bodies
                    .take(index, u32::MAX - Slots::REACH)
                    .unwrap_or_default();
                self.uses.resize(self.extent(), (0, 0));
                let uses = &mut self.uses[slot as usize];
                *uses = (uses.0.wrapping_add(1), 1);
                one.emitter = EmitterId {
                    index: slot,
                    generation: uses.0,
                };
                self.emitters.insert(index, (generation, one.emitter));
            }
        }
    }

    /// Returns false for a play that can have no handle, or that has no emitter.
    pub fn map_command(&mut self, command: &mut Command, handles: usize) -> bool {
        match &mut command.order {
            Order::Play(launch) => {
                launch.after.iter_mut().for_each(|id| self.map_instance(id));
                let mut body = None;
                if let Anchor::Emitter(emitter) = &mut launch.anchor {
                    self.map_emitter(emitter);
                    body = Some(emitter.index);
                }
                let is_new = body != Some(EmitterId::NONE.index)
                    && !self.plays.contains_key(&launch.id.generation);
                let Some(slot) = is_new
                    .then(|| self.handles.take(launch.id.index, handles as u32))
                    .flatten()
                else {
                    return false;
                };
                body.inspect(|&body| self.uses[body as usize].1 += 1);
                self.plays.insert(launch.id.generation, (slot, body));
                launch.id.index = slot;
            }
            Order::Act(target, _) => match &mut target.aim {
                Aim::Instance(id) => self.map_instance(id),
                Aim::Emitter(id) => self.map_emitter(id),
                Aim::Sound(_) | Aim::Group(_) | Aim::Bus(_) | Aim::All => {}
            },
            Order::Value(Owner::Instance(id), ..) => self.map_instance(id),
            Order::Emitter(id, Change::Remove) if *id == EmitterId::LISTENER => {
                *id = EmitterId::NONE
            }
            Order::Value(Owner::Emitter(id), ..) | Order::Emitter(id, _) => self.map_emitter(id),
            _ => {}
        }
        true
    }

    /// After a play's last event.
    pub fn release(&mut self, id: InstanceId) {
        if self
            .plays
            .get(&id.generation)
            .is_some_and(|(slot, _)| *slot == id.index)
            && let Some((slot, body)) = self.plays.remove(&id.generation)
        {
            self.handles.free.insert(slot);
            body.inspect(|&body| self.release_body(body));
        }
    }

    fn release_body(&mut self, slot: u32) {
        let holders = &mut self.uses[slot as usize].1;
        *holders -= 1;
        if *holders == 0 {
            self.bodies.free.insert(slot);
        }
    }

    fn map_instance(&self, id: &mut InstanceId) {
        id.index = self
            .plays
            .get(&id.generation)
            .map_or(u32::MAX, |(slot, _)| *slot);
    }

    fn map_emitter(&self, id: &mut EmitterId) {
        let current = self
            .emitters
            .get(&id.index)
            .filter(|(generation, _)| *generation == id.generation);
        *id = current.map_or(EmitterId::NONE, |(_, here)| *here);
    }
}
