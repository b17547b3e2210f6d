//! What happens to a 3D sound on its way to a listener: its cone, the spaces between, and what the game
//! says is in the way.

use clangor_dsp::BLOCK;
use clangor_script::{Cone, Sound};

use super::Director;
use super::listeners::{Acoustics, Ears};
use crate::atlas::OUTSIDE;
use crate::channel::Anchor;
use crate::geometry::Vec3;
use crate::{EmitterId, Reason};

/// Seconds that a change of space takes, in a profile with no `SpaceHalfLife`.
const CHANGE_OF_SPACE: f64 = 0.5;
/// A change that has a half-life is taken to be over when this much of it is left.
const NEARLY_NOTHING: f32 = 1e-4;
/// A sound that has a voice is looked for among the shapes once in this many blocks.
const LOCATING_PERIOD: u64 = 8;
const CROWD: usize = 64;
/// The decibels that low and high frequencies lose to full occlusion, and to full obstruction.
const OCCLUSION: [f32; 2] = [10.0, 40.0];
const OBSTRUCTION: [f32; 2] = [3.0, 30.0];
/// An HF gain counts as no less than I3DL2's -100 dB.
const SHUT: f32 = 1e-5;

/// Gains for low and for high frequencies. The high one is never the greater.
#[derive(Clone, Copy)]
pub(super) struct Path {
    pub direct: [f32; 2],
    pub send: [f32; 2],
    pub separation: Separation,
    /// Voices should take until this frame to follow a jump in it.
    pub arrival: u64,
}

/// How shut off a sound is from its listener: 0 in the same space, and 1 in one that is not connected.
#[derive(Clone, Copy, Default)]
pub(crate) struct Separation {
    now: f32,
    goal: f32,
}

impl Director {
    /// `None` for the usual sound, which has nothing in its way.
    #[inline]
    pub(super) fn path(
        &self,
        index: u32,
        sound: &Sound,
        position: Vec3,
        ears: &Ears,
    ) -> Option<Path> {
        let emitter = match self.instances[index].anchor {
            Anchor::Emitter(emitter) => Some(emitter),
            Anchor::Nowhere | Anchor::Point(_) => None,
        };
        let is_muffled = emitter.is_some_and(|emitter| self.bodies.body(emitter).is_muffled);
        (self.plan.has_acoustics || is_muffled || sound.cone.is_some())
            .then(|| self.trace_path(index, sound, emitter, position, ears))
    }

    #[inline(never)]
    fn trace_path(
        &self,
        index: u32,
        sound: &Sound,
        emitter: Option<EmitterId>,
        position: Vec3,
        ears: &Ears,
    ) -> Path {
        let instance = &self.instances[index];
        let mut separation = instance.separation;
        let is_sounding = instance.voice.is_some() && instance.onset.frame < self.now;
        // A crowd of virtual sounds takes turns as voices do, but by lot, since they are looked at in turns of their own.
        let block = self.now / BLOCK as u64;
        let is_its_turn = match (is_sounding, instance.silence) {
            (true, _) => (block + u64::from(index)).is_multiple_of(LOCATING_PERIOD),
            (false, Some(Reason::VoiceLimit)) if self.instances.unvoiced().len() > CROWD => {
                instance
                    .dice
                    .derive(block)
                    .0
                    .is_multiple_of(LOCATING_PERIOD)
            }
            (false, _) => true,
        };
        let is_with_listener =
            matches!(instance.anchor, Anchor::Nowhere) || !self.plan.has_acoustics;
        if is_with_listener {
            separation.goal = 0.0;
        } else if is_its_turn {
            separation.goal = self.separation(emitter, position, sound.space_distance, ears.space);
        }
        separation.now = if is_sounding {
            self.approach(separation.now, separation.goal, BLOCK as u64)
        } else {
            separation.goal
        };

        let filters = self.plan.profile.filters_occlusion;
        let (direct, send) = through(&ears.acoustics, separation.now, filters);
        let mut path = Path {
            direct,
            send,
            separation,
            arrival: 0,
        };
        let Some(aspect) = emitter.map(|emitter| self.bodies.aspect(emitter)) else {
            return path;
        };
        let frame = self.block_end();
        let wall = loss(OCCLUSION, aspect.occlusion.at(frame));
        let obstacle = loss(OBSTRUCTION, aspect.obstruction.at(frame));
        path.direct = product(product(path.direct, wall), obstacle);
        (path.send, path.arrival) = (product(path.send, wall), aspect.arrival);
        if let Some(cone) = &sound.cone
            && let Some(facing) = aspect.facing(frame)
            && let Some(towards) = (ears.listener.motion.position - position).direction()
        {
            path.direct = product(path.direct, beam(cone, facing.forward.dot(towards)));
        }
        if !filters {
            [path.direct, path.send] =
                [path.direct, path.send].map(|[low, high]| [(low + high) / 2.0; 2]);
        }
        path
    }

    /// Where a change of space from `from` to `to`, which are at most 1 apart, has got after so many frames.
    pub(super) fn approach(&self, from: f32, to: f32, frames: u64) -> f32 {
        let (profile, seconds) = (&self.plan.profile, frames as f64 / self.rate);
        if from == to || !profile.smoothing {
            to
        } else if profile.space_half_life > 0.0 {
            let left = (from - to) * libm::exp2f(-seconds as f32 / profile.space_half_life);
            if left.abs() > NEARLY_NOTHING {
                to + left
            } else {
                to
            }
        } else {
            let step = (seconds / CHANGE_OF_SPACE) as f32;
            to.clamp(from - step, from + step)
        }
    }

    pub(super) fn named_space(&self, emitter: EmitterId) -> Option<usize> {
        self.plan
            .space_indices
            .get(self.bodies.aspect(emitter).space?)
    }

    fn separation(
        &self,
        emitter: Option<EmitterId>,
        position: Vec3,
        margin: f32,
        listeners: usize,
    ) -> f32 {
        let named = emitter.and_then(|emitter| self.named_space(emitter));
        let own = match named.or_else(|| self.atlas.space_at(position)) {
            Some(space) => space,
            None if self.atlas.has_shapes(listeners) => OUTSIDE,
            // Nothing says that it is outside a space that has no extent.
            None => listeners,
        };
        // Within its `SpaceDistance` of several spaces, it is in the one that is heard best.
        let is_in = |space| {
            space == own
                || named.is_none() && margin > 0.0 && self.atlas.reaches(space, position, margin)
        };
        let ways = [(listeners, 0.0)]
            .into_iter()
            .chain(self.plan.spaces[listeners].connections.iter().copied());
        ways.fold(1.0, |least, (space, factor)| {
            if factor < least && is_in(space) {
                factor
            } else {
                least
            }
        })
    }
}

/// The direct and the sent gains. Half of the direct sound comes round the obstacle and half through the
/// wall, and the reverb is fed through the wall. With no filters, the two HF gains hold at every frequency.
fn through(acoustics: &Acoustics, separation: f32, filters: bool) -> ([f32; 2], [f32; 2]) {
    let way = |[hf_gain, lf_ratio]: [f32; 2]| {
        let high = (1.0 - (1.0 - hf_gain) * separation).max(SHUT);
        [
            if high < 1.0 && filters {
                libm::powf(high, lf_ratio * separation)
            } else {
                high
            },
            high,
        ]
    };
    let (round, through) = (way(acoustics.obstruction), way(acoustics.occlusion));
    let (gain, hf_gain) = (
        acoustics.direct[0],
        if filters { acoustics.direct[1] } else { 1.0 },
    );
    let both = [round[0] + through[0], round[1] + through[1]];
    (product(both, [gain / 2.0, gain * hf_gain / 2.0]), through)
}

fn loss(decibels: [f32; 2], amount: f32) -> [f32; 2] {
    if amount > 0.0 {
        decibels.map(|full| libm::exp10f(-full * amount / 20.0))
    } else {
        [1.0; 2]
    }
}

/// `cosine` is of the angle between the cone's axis and the way to the listener.
fn beam(cone: &Cone, cosine: f32) -> [f32; 2] {
    let angle = 2.0 * libm::acosf(cosine.clamp(-1.0, 1.0)).to_degrees();
    if angle <= cone.inner {
        return [1.0; 2];
    }
    let outside = ((angle - cone.inner) / (cone.outer - cone.inner)).min(1.0);
    let [gain, hf_gain] = [cone.gain, cone.hf_gain].map(|outer| 1.0 + (outer - 1.0) * outside);
    [gain, gain * hf_gain]
}

fn product(a: [f32; 2], b: [f32; 2]) -> [f32; 2] {
    [a[0] * b[0], a[1] * b[1]]
}
