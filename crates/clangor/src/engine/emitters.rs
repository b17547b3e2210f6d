//! The game's side of emitters. Moves gather here, however many there are, until a batch is sealed.

use crate::EmitterId;
use crate::channel::Move;
use crate::geometry::{Motion, Vec3};

/// A move after this many seconds at rest says nothing about speed.
const REST: f64 = 0.25;
/// An emitter has stopped when it has not moved for this many of its usual intervals.
const MISSED_MOVES: f64 = 2.5;

/// The time at which a batch is sealed.
#[derive(Clone, Copy)]
pub(super) struct Tick {
    /// Seconds of the game's time: in all, and since the last batch.
    pub time: f64,
    pub interval: f64,
    /// Seconds over which velocities are averaged, to hide the jitter of a measured clock.
    pub averaging: f64,
}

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

/// What follows from the time since an emitter's last move. Most have the same, so it is worked out once.
#[derive(Clone, Copy)]
struct Gap {
    since: f64,
    seconds: f64,
    is_rest: bool,
    /// Too short to say anything about speed.
    is_instant: bool,
    per_second: f32,
    /// The part that a new measurement has in the velocity.
    weight: f32,
    extra_frames: u32,
}

impl Gap {
    #[cold]
    fn new(since: f64, tick: Tick, rate: f64) -> Self {
        let seconds = tick.time - since;
        Self {
            since,
            seconds,
            is_rest: seconds > REST.max(1.5 * tick.interval),
            is_instant: seconds <= tick.averaging / 16.0 + 1e-6,
            per_second: seconds.recip() as f32,
            weight: (seconds / (seconds + tick.averaging)) as f32,
            extra_frames: extra_frames(seconds, tick, rate),
        }
    }
}

/// The frames by which the glide of an emitter that moves once in `interval` should outlast the batch's.
fn extra_frames(interval: f64, tick: Tick, rate: f64) -> u32 {
    ((interval - tick.interval).max(0.0) * rate + 0.5) as u32
}

/// Works out velocity from moves.
#[derive(Default)]
struct Pace {
    position: Vec3,
    time: f64,
    interval: f64,
    /// `None` at rest.
    velocity: Option<Vec3>,
    /// The last measurement, even if it was taken for a teleport.
    measured: Vec3,
}

impl Pace {
    fn resting(position: Vec3, tick: Tick) -> Self {
        Self {
            position,
            time: tick.time,
            interval: tick.interval,
            ..Self::default()
        }
    }

    /// Returns the frames by which its glide should outlast the batch's, or `None` if the move was a teleport: a
    /// change of velocity greater than the speed of sound.
    #[inline(always)]
    fn measure(
        &mut self,
        position: Vec3,
        gap: &Gap,
        tick: Tick,
        rate: f64,
        speed_of_sound: f32,
    ) -> Option<u32> {
        if gap.is_rest {
            let leap = (position - self.position).length();
            *self = Self::resting(position, tick);
            return (leap <= speed_of_sound * tick.interval as f32).then_some(0);
        }
        if gap.is_instant {
            return Some(extra_frames(self.interval, tick, rate));
        }
        let measured = (position - self.position) * gap.per_second;
        let is_travel = [self.velocity.unwrap_or_default(), self.measured]
            .into_iter()
            .any(|old| is_near(measured, old, speed_of_sound));
        if is_travel {
            self.velocity = Some(
                self.velocity
                    .map_or(measured, |old| old.towards(measured, gap.weight)),
            );
        }
        self.note(position, measured, gap, tick);
        is_travel.then_some(gap.extra_frames)
    }

    #[inline(always)]
    fn note(&mut self, position: Vec3, measured: Vec3, gap: &Gap, tick: Tick) {
        (self.position, self.measured) = (position, measured);
        (self.time, self.interval) = (tick.time, gap.seconds);
    }
}

#[inline(always)]
fn is_near(velocity: Vec3, other: Vec3, speed_of_sound: f32) -> bool {
    let change = velocity - other;
    change.dot(change) <= speed_of_sound * speed_of_sound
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

    /// Adds one move for each emitter that has changed since the last batch.
    pub fn seal(&mut self, tick: Tick, rate: f64, speed_of_sound: f32, moves: &mut Vec<Move>) {
        let (mut gap, mut kept) = (Gap::new(tick.time, tick, rate), 0);
        let (slots, active) = (&mut self.slots[..], &mut self.active[..]);
        // Every move is written in its place, which is quicker than pushing it.
        let (mut made, unused) = (
            moves.len(),
            Move {
                emitter: EmitterId::LISTENER,
                to: Motion::default(),
                extra_frames: None,
            },
        );
        moves.resize(made + active.len(), unused);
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
