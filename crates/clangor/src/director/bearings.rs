//! Where each voice is from its listener, for binaural output.

use super::Director;
use super::fixing::Fixed;
use super::hearing::placement;
use crate::law::Placement;

impl Director {
    pub(super) fn aim_voices(&mut self) {
        if self.plan.head.is_some() {
            for listed_at in 0..self.instances.voiced().len() {
                self.aim(self.instances.voiced()[listed_at], false);
            }
        }
    }

    /// A new voice is aimed at once, since it may be given up before the block is mixed.
    pub(super) fn aim_new_voice(&mut self, index: u32) {
        if self.plan.head.is_some() {
            self.aim(index, true);
        }
    }

    #[inline(always)]
    fn aim(&mut self, index: u32, is_new: bool) {
        let instance = &self.instances[index];
        let Some(voice) = instance.voice else {
            return;
        };
        let place = match (
            placement(instance, &self.plan.sounds[instance.sound]),
            instance.fixed(),
        ) {
            (Placement::Flat, _) => None,
            (_, Some(Fixed::Place(offset, facing))) => Some(facing.local(*offset)),
            // An answer has no direction to keep, so the voice keeps the one that it began with.
            (_, Some(Fixed::Answer { .. })) if !is_new && instance.onset.frame < self.now => return,
            _ => {
                let position = self.motion(instance.anchor).position;
                let listener = &self.listeners[self.listeners.nearest(position)].listener;
                Some(listener.facing.local(position - listener.motion.position))
            }
        };
        self.voices.aim(voice, place, is_new);
    }
}
