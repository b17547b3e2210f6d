use super::Voice;
use super::binaural::Trail;
use crate::geometry::Vec3;
use crate::hrtf::Head;
use crate::pool::Pool;

/// The fewest spare voices. Otherwise there is one for each audible voice, so that all of them can be
/// replaced at once while the old ones fade.
const MIN_SPARES: usize = 32;

/// A voice's place in the pool, good until its owner gives it up. A profile has at most 16,384 `Voices`.
#[derive(Clone, Copy)]
pub(crate) struct VoiceId(u16);

pub(crate) struct Voices {
    slots: Box<[Option<Voice>]>,
    /// Slots from here on have never been used.
    used: usize,
    free: Vec<u32>,
    /// One for each slot, if the output is binaural.
    pub(super) trails: Box<[Trail]>,
}

impl Voices {
    pub fn new(audible: usize, head: Option<&Head>) -> Self {
        let count = audible + audible.max(MIN_SPARES);
        Self {
            slots: (0..count).map(|_| None).collect(),
            used: 0,
            free: Vec::with_capacity(count),
            trails: (0..count).map_while(|_| head.map(Trail::new)).collect(),
        }
    }

    pub fn has_room(&self) -> bool {
        !self.free.is_empty() || self.used < self.slots.len()
    }

    pub fn add(&mut self, voice: Voice) -> Option<VoiceId> {
        let index = self.free.pop().map_or(self.used, |index| index as usize);
        *self.slots.get_mut(index)? = Some(voice);
        self.used = self.used.max(index + 1);
        Some(VoiceId(index as u16))
    }

    pub fn get(&mut self, id: VoiceId) -> Option<&mut Voice> {
        self.slots[id.0 as usize].as_mut()
    }

    /// Says where a voice is from its listener, unless it is 2D. The output must be binaural.
    #[inline]
    pub fn aim(&mut self, id: VoiceId, place: Option<Vec3>, is_new: bool) {
        let trail = &mut self.trails[id.0 as usize];
        (trail.place, trail.is_new) = (place, trail.is_new || is_new);
    }

    /// Fades a voice out over `frames` from frame `start`, and then frees it. Returns whether it is ever heard.
    pub fn release(&mut self, id: VoiceId, start: u64, frames: u32) -> bool {
        let unheard = self.slots[id.0 as usize].take_if(|voice| !voice.release(start, frames));
        self.free.extend(unheard.as_ref().map(|_| u32::from(id.0)));
        unheard.is_none()
    }

    /// Points every voice at its bus in a new plan.
    pub fn reroute(&mut self, new_bus: impl Fn(usize) -> usize) {
        self.slots[..self.used]
            .iter_mut()
            .flatten()
            .for_each(|voice| voice.reroute(&new_bus));
        (self.trails.iter_mut()).for_each(|trail| trail.bus = new_bus(trail.bus));
    }

    /// Every slot that may have a voice. They are mixed in this order, which fixes the order of the sums.
    pub(super) fn slots(&self) -> std::ops::Range<usize> {
        0..self.used
    }

    #[inline]
    pub(super) fn at(&mut self, slot: usize) -> Option<&mut Voice> {
        self.slots[slot].as_mut()
    }

    pub(super) fn free(&mut self, slot: usize) {
        self.slots[slot] = None;
        self.free.push(slot as u32);
    }
}

impl Pool for Voices {
    fn move_into(&mut self, larger: &mut Self) {
        self.slots.move_into(&mut larger.slots);
        self.trails.move_into(&mut larger.trails);
        larger.used = self.used;
        larger.free.append(&mut self.free);
    }
}
