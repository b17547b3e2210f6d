use std::f32::consts::FRAC_PI_2;

use clangor_dsp::{BLOCK, Step};

use super::Director;
use super::instance::Instance;
use crate::channel::{Anchor, Control};
use crate::law::{Emission, Heard};
use crate::mixer::Steering;
use crate::streaming::Supply;

/// Speaker gains are kept within these, or else are 0, so that the mix is never subnormal or infinite.
const QUIETEST: f32 = 1e-9;
const LOUDEST: f32 = 1e9;

/// How an instance is heard in this block.
#[derive(Clone, Copy)]
pub(super) struct Hearing {
    pub heard: Heard,
    /// Source frames for each output frame.
    pub ratio: f64,
}

impl Director {
    /// Asks the law about an instance, and brings its rank and its rate up to date. Returns `None`
    /// if it is out of range.
    #[inline]
    pub(super) fn hear(&mut self, index: u32) -> Option<Hearing> {
        let frame = self.block_end();
        let (instance, root) = (&self.instances[index], self.instances.root(index));
        let (sound, run) = (&self.plan.sounds[instance.sound], instance.run.as_ref()?);
        // Commands that follow a play in the same block still count as its start.
        let heard = instance
            .fixed
            .filter(|_| instance.has_started() && instance.onset.frame < self.now)
            .or_else(|| {
                let is_3d = sound
                    .mode_3d
                    .unwrap_or(!matches!(root.anchor, Anchor::Nowhere));
                let emission = Emission {
                    sound,
                    motion: is_3d.then(|| self.bodies.motion(root.anchor, frame)),
                    authored_gain: (sound.gain + sound.gain_dev * instance.gain_draw).max(0.0)
                        * instance.entry_gain,
                    play_gain: root.control(Control::Gain, frame),
                    bus_gain: self.buses.0[sound.bus].gain,
                    pan: (sound.pan + root.control(Control::Pan, frame)).clamp(-1.0, 1.0),
                };
                self.plan.law.hear(&emission, &self.bodies.listener)
            });

        // The authored, the game's and the law's pitch multiply.
        let authored = (sound.pitch + sound.pitch_dev * instance.pitch_draw).max(0.0);
        let pitch =
            authored * root.control(Control::Pitch, frame) * heard.map_or(1.0, |heard| heard.pitch);
        let mut ratio = f64::from(pitch) * (run.source.rate() / self.rate);
        if !run.is_resident() {
            ratio = ratio.min(self.top_ratio_on_tape(run.source.channels()));
        }

        let importance = self.importance(index, heard.map_or(0.0, |heard| heard.audibility));
        let instance = &mut self.instances[index];
        instance.importance = importance;
        instance.playhead.step = Step::from_ratio(ratio);
        if self.plan.is_fixed_at_start {
            instance.fixed = heard;
        }
        heard.map(|heard| Hearing { heard, ratio })
    }

    /// A tape must hold a block and a fade from anywhere in this block, with some to spare.
    fn top_ratio_on_tape(&self, channels: usize) -> f64 {
        0.85 * Supply::look_ahead(channels) as f64
            / (2.0 * BLOCK as f64 + f64::from(self.declick()))
    }

    #[inline]
    pub(super) fn importance(&self, index: u32, audibility: f32) -> f32 {
        let sound = &self.plan.sounds[self.instances[index].sound];
        let priority = self
            .instances
            .root(index)
            .priority
            .unwrap_or(sound.priority);
        let importance = (1.0 - sound.bias) * audibility + sound.bias * priority;
        if importance > 0.0 { importance } else { 0.0 }
    }

    /// The level that fades leave an instance on `frame`.
    #[inline]
    pub(super) fn fade(&self, index: u32, frame: u64) -> f32 {
        let instance = &self.instances[index];
        let own = |instance: &Instance| {
            // The powers of two unrelated sounds add, so each follows a quarter of a sine.
            let cross = instance.cross.at(frame);
            instance.fade.at(frame)
                * if cross < 1.0 {
                    libm::sinf(cross * FRAC_PI_2)
                } else {
                    1.0
                }
        };
        own(instance)
            * instance
                .parent
                .map_or(1.0, |parent| own(&self.instances[parent]))
    }

    #[inline]
    pub(super) fn steering(&self, index: u32, &Hearing { heard, ratio }: &Hearing) -> Steering {
        let fade = self.fade(index, self.block_end());
        let speakers = heard.speakers.map(|gain| {
            let gain = gain * fade;
            if gain.abs() >= QUIETEST {
                gain.clamp(-LOUDEST, LOUDEST)
            } else {
                0.0
            }
        });
        Steering {
            speakers,
            is_point: heard.is_point,
            ratio,
        }
    }
}
