//! Under a law that gives a [`Reach`], a sound on an emitter plays on in silence until it is well out of range. It is then
//! stopped, and a loop sleeps until it is near again, when it starts from its beginning.

use clangor_dsp::{BLOCK, Position};

use super::Director;
use super::glide::Glide;
use crate::channel::Anchor;
use crate::law::Reach;
use crate::{Outcome, Reason};

/// Seconds between the looks at a sound that is playing, and until the first look at one that sleeps.
const PERIOD: f64 = 2.0;
/// Seconds over which a loop comes back.
const RETURN: f64 = 0.1;
/// How many loops can sleep on one emitter.
const SLEEPERS: usize = 2;

impl Director {
    /// Whether a sound that is beyond its reach is found out in this block.
    pub(super) fn is_checked_now(&self, index: u32) -> bool {
        let age = self.instances[index].age(self.block_end());
        age >= self.frames(PERIOD) && age % self.frames(PERIOD) < BLOCK as u64
    }

    /// It is left virtual, so that no instance ends while the voices are being steered.
    pub(super) fn put_to_sleep(&mut self, index: u32) {
        self.make_virtual(index, self.now, Reason::OutOfRange, 0);
        let sleepers = match self.instances[index].anchor {
            Anchor::Emitter(emitter) => self
                .instances
                .siblings(self.bodies.body(emitter).first_instance)
                .filter(|&it| self.instances[it].is_asleep)
                .count(),
            Anchor::Nowhere | Anchor::Point(_) => 0,
        };
        let (now, next_look) = (self.now, self.now + self.frames(PERIOD));
        let instance = &mut self.instances[index];
        if sleepers < SLEEPERS && instance.run.as_ref().is_some_and(|run| run.end().is_none()) {
            (instance.is_asleep, instance.playhead.frame) = (true, next_look);
        } else {
            instance.fade.head_for(0.0, now, 0);
            instance.after_fade = Some(super::instance::Halt::End(
                Outcome::Ended(Reason::OutOfRange),
                0,
            ));
        }
    }

    /// Looks at a sleeping loop, if it is time to. Its playhead's frame is that of its next look. Returns whether it wakes.
    pub(super) fn wakes(&mut self, index: u32, frame: u64) -> bool {
        if frame < self.instances[index].playhead.frame {
            return false;
        }
        if let Some(Reach::Margin(wait) | Reach::Beyond(wait)) =
            self.hear(index).map(|hearing| hearing.reach)
        {
            self.instances[index].playhead.frame = frame + self.frames(wait.into());
            return false;
        }
        let (rise, instance) = (self.frames(RETURN) as u32, &mut self.instances[index]);
        (instance.is_asleep, instance.told) = (false, 0);
        (
            instance.playhead.position,
            instance.playhead.frame,
            instance.onset.frame,
        ) = (Position::at(0), frame, frame);
        if instance.after_fade.is_none() {
            instance.fade = Glide::steady(0.0);
            instance.fade.head_for(1.0, frame, rise);
        }
        true
    }
}
