//! Fades and crossfades, which apply after the law.

use std::f32::consts::FRAC_PI_2;

use super::Director;
use crate::mixer::Steering;

/// Gains are kept within these, or else are 0, so that the mix is never subnormal or infinite.
const QUIETEST: f32 = 1e-9;
const LOUDEST: f32 = 1e9;

impl Director {
    /// The level that fades leave an instance on `frame`.
    #[inline]
    pub(super) fn fade(&self, index: u32, frame: u64) -> f32 {
        let mut level = 1.0;
        for instance in self.instances.lineage(&self.instances[index]) {
            level *= instance.fade.at(frame);
            // The powers of two unrelated sounds add, so each follows a quarter of a sine.
            let cross = instance.cross.at(frame);
            if cross < 1.0 {
                level *= libm::sinf(cross * FRAC_PI_2);
            }
        }
        level
    }

    /// Applies an instance's fades.
    #[inline(always)]
    pub(super) fn faded(&self, index: u32, mut steering: Steering) -> Steering {
        let fade = self.fade(index, self.block_end());
        for gain in &mut steering.speakers {
            *gain = faded(*gain, fade);
        }
        steering.send = faded(steering.send, fade);
        steering
    }
}

/// A gain at a fade's level, within its bounds.
#[inline(always)]
pub(super) fn faded(gain: f32, fade: f32) -> f32 {
    let faded = gain * fade;
    let is_heard = u32::from(faded.abs() >= QUIETEST).wrapping_neg();
    f32::from_bits(faded.clamp(-LOUDEST, LOUDEST).to_bits() & is_heard)
}
