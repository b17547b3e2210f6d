//! What some laws settle when a sound starts, and do not work out again.

use super::Director;
use super::hearing::{Question, placement};
use super::instance::{Instance, Memo};
use crate::geometry::{Facing, Vec3};
use crate::law::{Fixing, Heard};
use crate::layout::Gains;

/// What an instance keeps for a law that fixes something at the start. There may be 100,000 of these.
#[derive(Clone, Copy)]
pub(crate) enum Fixed {
    /// Where it was from the listener, and how that faced.
    Place(Vec3, Facing),
    Answer {
        speakers: Gains,
        is_point: bool,
        pitch: f32,
        audibility: f32,
        send: f32,
    },
}

impl Director {
    pub(super) fn fixing(&self, instance: &Instance) -> Fixing {
        self.plan.laws.fixing(
            instance.sound,
            placement(instance, &self.plan.sounds[instance.sound]),
        )
    }

    /// Keeps what an instance's law fixes, until it is under way.
    #[inline(never)]
    pub(super) fn fix(&mut self, question: &Question, heard: &Heard) {
        let (instance, listener) = (
            &self.instances[question.index],
            &self.listeners[question.listener].listener,
        );
        let &Heard {
            speakers,
            is_point,
            pitch,
            audibility,
            send,
            ..
        } = heard;
        let is_kept = instance.has_started() && instance.onset.frame < self.now;
        let fixed = match (self.fixing(instance), instance.fixed()) {
            (Fixing::Nothing, _) => None,
            (_, Some(&kept)) if is_kept => Some(kept),
            (Fixing::Place, _) => Some(Fixed::Place(
                question.motion.position - listener.motion.position,
                listener.facing,
            )),
            (Fixing::Answer, _) => Some(Fixed::Answer {
                speakers,
                is_point,
                pitch,
                audibility,
                send,
            }),
        };
        self.instances[question.index].memo = fixed.map_or(Memo::Nothing, Memo::Fixed);
    }
}
