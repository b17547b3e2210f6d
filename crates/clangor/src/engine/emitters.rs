//! The game's side of emitters. Moves gather here, however many there are, until a batch is sealed.

use super::clock::Tick;
use super::pace::{Gap, Pace, is_near};
use crate::EmitterId;
use crate::channel::Move;
use crate::geometry::{Motion, Vec3};

/// An emitter has stopped when it has not moved for this many of its usual intervals.
const MISSED_MOVES: f64 = 2.5;

#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
enum Change {
    #[default]
    None,
    Velocity,
    Move,
    Jump,
}

#[derive(Default)]
struct Slot {
    generation: u32,
    is_alive: bool,
    is_active: bool,
    /// Whether the renderer has heard of it, or will from a command.
    is_known: bool,
    /// How many plays on it have not ended.
    plays: u32,
    change: Change,
    position: Vec3,
    given_velocity: Option<Vec3>,
    pace: Pace,
}

pub(super) struct Emitters {
    slots: Vec<Slot>,
    /// Those that have changed, or are in motion and may stop.
    active: Vec<u32>,
    free: Vec<u32>,
    /// Removed, but not to be used again until the command that says so has been sent and their sounds have ended.
    leaving: Vec<u32>,
}

impl Emitters {
    pub fn new() -> Self {
        let listener = Slot {
            is_alive: true,
            is_known: true,
            ..Slot::default()
        };
        Self {
            slots: vec![listener],
            active: Vec::new(),
            free: Vec::new(),
            leaving: Vec::new(),
        }
    }

    /// One more than the highest index that has been used.
    pub fn extent(&self) -> usize {
        self.slots.len()
    }

    pub fn add(&mut self, position: Vec3) -> EmitterId {
        let index = self.free.pop().unwrap_or_else(|| {
            self.slots.push(Slot::default());
            self.slots.len() as u32 - 1
        });
        let slot = &mut self.slots[index as usize];
        let generation = slot.generation.wrapping_add(1);
        *slot = Slot {
            generation,
            is_alive: true,
            is_active: slot.is_active,
            ..Slot::default()
        };
        let emitter = EmitterId { index, generation };
        self.teleport(emitter, position);
        emitter
    }

    /// Returns whether the renderer must be told, or `None` if there is no such emitter.
    pub fn remove(&mut self, emitter: EmitterId) -> Option<bool> {
        let slot = self
            .slot(emitter)
            .filter(|_| emitter != EmitterId::LISTENER)?;
        slot.is_alive = false;
        let is_known = slot.is_known;
        if is_known {
            &mut self.leaving
        } else {
            &mut self.free
        }
        .push(emitter.index);
        Some(is_known)
    }

    pub fn has(&self, emitter: EmitterId) -> bool {
        let slot = self.slots.get(emitter.index as usize);
        slot.is_some_and(|slot| slot.is_alive && slot.generation == emitter.generation)
    }

    /// Whether any sound is playing on it, or `None` if there is no such emitter.
    pub fn has_plays(&mut self, emitter: EmitterId) -> Option<bool> {
        self.slot(emitter).map(|slot| slot.plays > 0)
    }

    /// Whether it came and went without the renderer hearing of it, or its slot has been used again.
    pub fn is_forgotten(&self, emitter: EmitterId) -> bool {
        (self.slots.get(emitter.index as usize)).is_none_or(|slot| {
            slot.generation != emitter.generation || !(slot.is_alive || slot.is_known)
        })
    }

    pub fn note_play(&mut self, emitter: EmitterId) {
        if let Some(slot) = self.slot(emitter) {
            (slot.is_known, slot.plays) = (true, slot.plays + 1);
        }
    }

    pub fn note_end(&mut self, emitter: EmitterId) {
        self.slots[emitter.index as usize].plays -= 1;
    }

    #[inline(always)]
    pub fn move_to(&mut self, emitter: EmitterId, position: Vec3) -> Option<()> {
        // A game that simulates less often than it updates gives the same position several times.
        if self.slot(emitter)?.position != position {
            self.change(emitter, Change::Move)?.position = position;
        }
        Some(())
    }

    pub fn teleport(&mut self, emitter: EmitterId, position: Vec3) -> Option<()> {
        self.change(emitter, Change::Jump)
            .map(|slot| slot.position = position)
    }

    pub fn set_velocity(&mut self, emitter: EmitterId, velocity: Option<Vec3>) -> Option<()> {
        self.change(emitter, Change::Velocity)
            .map(|slot| slot.given_velocity = velocity)
    }

    /// Replaces `moves` with one for each emitter that has changed since the last batch.
    pub fn seal(&mut self, tick: Tick, rate: f64, speed_of_sound: f32, moves: &mut Vec<Move>) {
        let (mut gap, mut kept) = (Gap::new(tick.time, tick, rate), 0);
        let (slots, active) = (&mut self.slots[..], &mut self.active[..]);
        // Every move is written in its place, which is quicker than pushing it.
        let (mut made, unused) = (
            0,
            Move {
                emitter: EmitterId::LISTENER,
                to: Motion::default(),
                extra_frames: None,
            },
        );
        moves.resize(active.len(), unused);
        let places = &mut moves[..];
        for at in 0..active.len() {
            let index = active[at];
            let slot = &mut slots[index as usize];
            if slot.pace.time != gap.since {
                gap = Gap::new(slot.pace.time, tick, rate);
            }
            let place = &mut places[made];
            let has_moved = slot.seal_steady(&gap, tick, speed_of_sound, place)
                || slot.seal(&gap, tick, rate, speed_of_sound, place);
            place.emitter = EmitterId {
                index,
                generation: slot.generation,
            };
            active[kept] = index;
            (made, kept) = (
                made + usize::from(has_moved),
                kept + usize::from(slot.is_active),
            );
        }
        moves.truncate(made);
        self.active.truncate(kept);
        let is_silent = |index: &mut u32| self.slots[*index as usize].plays == 0;
        self.free.extend(self.leaving.extract_if(.., is_silent));
    }

    #[inline]
    fn slot(&mut self, emitter: EmitterId) -> Option<&mut Slot> {
        let slot = self.slots.get_mut(emitter.index as usize)?;
        (slot.is_alive && slot.generation == emitter.generation).then_some(slot)
    }

    #[inline(always)]
    fn change(&mut self, emitter: EmitterId, change: Change) -> Option<&mut Slot> {
        if !std::mem::replace(&mut self.slot(emitter)?.is_active, true) {
            self.active.push(emitter.index);
        }
        let slot = &mut self.slots[emitter.index as usize];
        if change > slot.change {
            slot.change = change;
        }
        Some(slot)
    }
}

impl Slot {
    /// The commonest case of [`seal`](Self::seal): it was travelling, and has gone on. Returns false if it is not that.
    #[inline(always)]
    fn seal_steady(
        &mut self,
        gap: &Gap,
        tick: Tick,
        speed_of_sound: f32,
        place: &mut Move,
    ) -> bool {
        let (Change::Move, true, None, Some(velocity)) = (
            self.change,
            self.is_alive,
            &self.given_velocity,
            &mut self.pace.velocity,
        ) else {
            return false;
        };
        let measured = (self.position - self.pace.position) * gap.per_second;
        if gap.is_rest | gap.is_instant || !is_near(measured, *velocity, speed_of_sound) {
            return false;
        }
        *velocity = velocity.towards(measured, gap.weight);
        (place.to.position, place.to.velocity, place.extra_frames) =
            (self.position, *velocity, Some(gap.extra_frames));
        self.pace.note(self.position, measured, gap, tick);
        self.change = Change::None;
        true
    }

    /// Writes its new motion in `place`, or returns false if it has none.
    #[inline(never)]
    fn seal(
        &mut self,
        gap: &Gap,
        tick: Tick,
        rate: f64,
        speed_of_sound: f32,
        place: &mut Move,
    ) -> bool {
        self.is_known |= self.is_alive;
        let change = self
            .is_known
            .then(|| self.take_change(gap, tick, rate, speed_of_sound))
            .flatten();
        self.is_active = self.is_alive && self.pace.velocity.is_some();
        place.to = Motion {
            position: self.position,
            velocity: self
                .given_velocity
                .or(self.pace.velocity)
                .unwrap_or_default(),
        };
        place.extra_frames = change.flatten();
        change.is_some()
    }

    /// Takes its change, if it has one, and gives [`Move::extra_frames`] for that.
    fn take_change(
        &mut self,
        gap: &Gap,
        tick: Tick,
        rate: f64,
        speed_of_sound: f32,
    ) -> Option<Option<u32>> {
        let change = std::mem::take(&mut self.change);
        if change == Change::Move {
            return Some(
                self.pace
                    .measure(self.position, gap, tick, rate, speed_of_sound),
            );
        }
        if change == Change::Jump {
            self.pace = Pace::resting(self.position, tick);
            return Some(None);
        }
        let has_stopped = gap.seconds > MISSED_MOVES * self.pace.interval + tick.averaging;
        let comes_to_rest = self.pace.velocity.take_if(|_| has_stopped).is_some();
        (comes_to_rest || change == Change::Velocity).then_some(Some(0))
    }
}
