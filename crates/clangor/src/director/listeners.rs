//! The listeners, and the space that each is in.

use std::ops::Index;

use clangor_script::Space;

use super::Director;
use crate::atlas::OUTSIDE;
use crate::geometry::{Facing, Motion, Vec3};
use crate::law::Listener;
use crate::{EmitterId, Layout};

pub(crate) const MAX_LISTENERS: usize = 4;

/// The `HFReference` of a space with no reverb, in hertz.
const USUAL_REFERENCE: f32 = 5000.0;

/// What a listener's space does to the sounds that it hears.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Acoustics {
    /// `DirectGain` and `DirectHFGain`.
    pub direct: [f32; 2],
    /// Each is an HF gain and an LF ratio.
    pub obstruction: [f32; 2],
    pub occlusion: [f32; 2],
    pub hf_reference: f32,
}

impl Acoustics {
    const OPEN: Self = Self {
        direct: [1.0; 2],
        obstruction: [1.0; 2],
        occlusion: [1.0; 2],
        hf_reference: USUAL_REFERENCE,
    };

    fn of(space: &Space) -> Self {
        Self {
            direct: [space.direct_gain, space.direct_hf_gain],
            obstruction: [space.obstruction_hf_gain, space.obstruction_lf_ratio],
            occlusion: [space.occlusion_hf_gain, space.occlusion_lf_ratio],
            hf_reference: space
                .preset
                .as_ref()
                .map_or(USUAL_REFERENCE, |preset| preset.hf_reference),
        }
    }

    fn towards(self, other: Self, part: f32) -> Self {
        if part >= 1.0 {
            return other;
        }
        let one = |from: f32, to: f32| from + (to - from) * part;
        let pair = |from: [f32; 2], to: [f32; 2]| [one(from[0], to[0]), one(from[1], to[1])];
        Self {
            direct: pair(self.direct, other.direct),
            obstruction: pair(self.obstruction, other.obstruction),
            occlusion: pair(self.occlusion, other.occlusion),
            hf_reference: one(self.hf_reference, other.hf_reference),
        }
    }
}

/// One listener, as of the end of this block.
#[derive(Clone, Copy)]
pub(super) struct Ears {
    emitter: EmitterId,
    pub listener: Listener,
    pub space: usize,
    pub acoustics: Acoustics,
    /// Those of the space that it has left and of the one that it is in, and the frame of the change.
    change: [Acoustics; 2],
    /// `None` if it took no time.
    changed: Option<u64>,
}

impl Ears {
    pub fn distance_to(&self, position: Vec3) -> f32 {
        (position - self.listener.motion.position).length()
    }
}

/// The first is always there.
pub(super) struct Listeners {
    ears: [Ears; MAX_LISTENERS],
    count: usize,
}

impl Listeners {
    pub fn new(layout: Layout) -> Self {
        let ears = Ears {
            emitter: EmitterId::LISTENER,
            listener: Listener {
                motion: Motion::default(),
                facing: Facing::AHEAD,
                layout,
            },
            space: OUTSIDE,
            acoustics: Acoustics::OPEN,
            change: [Acoustics::OPEN; 2],
            changed: None,
        };
        Self {
            ears: [ears; _],
            count: 1,
        }
    }

    /// The listener, unless there are several.
    #[inline]
    pub fn only(&self) -> Option<Listener> {
        (self.count == 1).then_some(self.ears[0].listener)
    }

    #[cfg(feature = "studio")]
    pub fn all(&self) -> impl Iterator<Item = (EmitterId, &Ears)> {
        (self.ears[..self.count].iter()).map(|ears| (ears.emitter, ears))
    }

    /// The place of the listener that is nearest to `position`.
    #[inline]
    pub fn nearest(&self, position: Vec3) -> usize {
        let distance = |place: usize| self[place].distance_to(position);
        (1..self.count).fold(0, |best, place| {
            if distance(place) < distance(best) {
                place
            } else {
                best
            }
        })
    }

    pub fn set(&mut self, emitter: EmitterId, is_listening: bool) {
        let place = self.ears[..self.count]
            .iter()
            .position(|ears| ears.emitter == emitter);
        match place {
            None if is_listening && self.count < MAX_LISTENERS => {
                self.ears[self.count] = Ears {
                    emitter,
                    ..self.ears[0]
                };
                self.count += 1;
            }
            Some(place @ 1..) if !is_listening => {
                self.ears.copy_within(place + 1.., place);
                self.count -= 1;
            }
            _ => {}
        }
    }
}

impl Index<usize> for Listeners {
    type Output = Ears;

    fn index(&self, place: usize) -> &Ears {
        &self.ears[place]
    }
}

impl Director {
    pub(super) fn locate_listeners(&mut self) {
        let frame = self.block_end();
        for at in 0..self.listeners.count {
            let emitter = self.listeners.ears[at].emitter;
            let motion = self.bodies.body(emitter).at(frame);
            let space = self
                .named_space(emitter)
                .or_else(|| self.atlas.space_at(motion.position));

            let ears = &mut self.listeners.ears[at];
            ears.listener.motion = motion;
            ears.listener.facing = self
                .bodies
                .aspect(emitter)
                .facing(frame)
                .unwrap_or(Facing::AHEAD);
            ears.space = space.unwrap_or(OUTSIDE);
            let acoustics = Acoustics::of(&self.plan.spaces[ears.space]);
            if acoustics != ears.change[1] {
                ears.change = [ears.acoustics, acoustics];
                ears.changed = (!self.was_silent).then_some(self.now);
            }
            let (from, changed) = (ears.change[0], ears.changed);
            let progress = changed.map_or(1.0, |changed| self.approach(0.0, 1.0, frame - changed));
            self.listeners.ears[at].acoustics = from.towards(acoustics, progress);
        }
    }
}
