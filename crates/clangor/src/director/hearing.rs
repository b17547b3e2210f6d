use std::f32::consts::FRAC_PI_2;

use clangor_dsp::{BLOCK, Step, Tone};

use super::Director;
use super::buses::band;
use super::instance::Instance;
use crate::channel::Anchor;
use crate::geometry::Motion;
use crate::law::Emission;
use crate::mixer::Steering;
use crate::streaming::Supply;

/// Gains are kept within these, or else are 0, so that the mix is never subnormal or infinite.
const QUIETEST: f32 = 1e-9;
const LOUDEST: f32 = 1e9;
/// A shelf has all but reached its HF gain two octaves above its crossover.
const CROSSOVER_PER_REFERENCE: f32 = 0.25;

/// How an instance is heard in this block.
#[derive(Clone, Copy)]
pub(super) struct Hearing {
    /// Before any fade.
    pub steering: Steering,
    /// Its voice should take until this frame to get there.
    pub arrival: u64,
}

impl Director {
    /// Asks the law about an instance, and brings its rank and its rate up to date. Returns `None`
    /// if it is out of range.
    #[inline(always)]
    pub(super) fn hear(&mut self, index: u32) -> Option<Hearing> {
        let instance = &self.instances[index];
        let (sound, run) = (&self.plan.sounds[instance.sound], instance.run.as_ref()?);
        let is_3d = sound
            .mode_3d
            .unwrap_or(!matches!(instance.anchor, Anchor::Nowhere));
        let motion = is_3d.then(|| self.motion(instance.anchor));
        let ears = motion.map_or(self.listeners.first(), |motion| {
            self.listeners.nearest(motion.position)
        });
        let offset = motion.map(|motion| motion.position - ears.listener.motion.position);
        let (shaping, bus) = (
            self.shape(index, sound, offset),
            &self.buses.states[sound.bus].mix,
        );

        // Commands that follow a play in the same block still count as its start.
        let heard = match &instance.fixed {
            Some(fixed) if instance.has_started() && instance.onset.frame < self.now => {
                Some(*fixed)
            }
            _ => {
                let emission = Emission {
                    sound,
                    falloff: &shaping.falloff,
                    motion,
                    authored_gain: shaping.gain * instance.entry_gain,
                    play_gain: shaping.controls.gain,
                    bus_gain: bus.gain,
                    pan: (shaping.pan + shaping.controls.pan).clamp(-1.0, 1.0),
                };
                self.plan.law.hear(&emission, &ears.listener)
            }
        };

        // The authored, the game's, the bus's and the law's pitch multiply.
        let pitch = shaping.pitch
            * shaping.controls.pitch
            * bus.pitch
            * heard.as_ref().map_or(1.0, |heard| heard.pitch);
        let mut ratio = f64::from(pitch) * (run.source.rate() / self.rate);
        if !run.is_resident() {
            ratio = ratio.min(self.top_ratio_on_tape(run.source.channels()));
        }
        let (mut audibility, mut separation) = (0.0, instance.separation);
        let hearing = heard.as_ref().map(|heard| {
            let steering = Steering {
                speakers: heard.speakers,
                send: heard.send * shaping.reverb_gain * bus.send_gain,
                tone: band(shaping.low_pass, shaping.high_pass, self.rate),
                bus: sound.bus as u32,
                is_point: heard.is_point,
                is_locked: sound.tempo.is_some(),
                ratio,
            };
            let mut hearing = Hearing {
                steering,
                arrival: shaping.controls.arrival.max(bus.arrival),
            };
            audibility = heard.audibility;
            if let Some(path) =
                motion.and_then(|motion| self.path(index, sound, motion.position, ears))
            {
                // What is lost at all frequencies is a gain, so only what is left needs a filter.
                let shelf =
                    |[low, high]: [f32; 2]| [1.0, if high < low { high / low } else { 1.0 }];
                let steering = &mut hearing.steering;
                steering
                    .speakers
                    .iter_mut()
                    .for_each(|gain| *gain *= path.direct[0]);
                steering.send *= path.send[0];
                steering.tone = Tone {
                    crossover: ears.acoustics.hf_reference * CROSSOVER_PER_REFERENCE
                        / self.rate as f32,
                    direct: shelf(path.direct),
                    send: shelf(if sound.reverb_gain > 0.0 {
                        path.send
                    } else {
                        path.direct
                    }),
                    ..steering.tone
                };
                hearing.arrival = hearing.arrival.max(path.arrival);
                audibility *= path.direct[0].midpoint(path.direct[1]);
                separation = path.separation;
            }
            hearing
        });

        let importance = self.importance(instance, audibility);
        let instance = &mut self.instances[index];
        (
            instance.importance,
            instance.audibility,
            instance.separation,
        ) = (importance, audibility, separation);
        instance.playhead.step = Step::from_ratio(ratio);
        if self.plan.is_fixed_at_start {
            instance.fixed = heard;
        }
        hearing
    }

    /// The same, for all but the loop over the voices, which is the only place worth a copy of it.
    #[inline(never)]
    pub(super) fn hear_afresh(&mut self, index: u32) -> Option<Hearing> {
        self.hear(index)
    }

    /// Where an anchor is at the end of this block.
    #[inline]
    pub(super) fn motion(&self, anchor: Anchor) -> Motion {
        match anchor {
            Anchor::Nowhere => self.listeners.first().listener.motion,
            Anchor::Point(position) => Motion::still(position),
            Anchor::Emitter(emitter) => self.bodies.body(emitter).at(self.block_end()),
        }
    }

    /// A tape must hold a block and a fade from anywhere in this block, with some to spare.
    fn top_ratio_on_tape(&self, channels: usize) -> f64 {
        0.85 * Supply::look_ahead(channels) as f64
            / (2.0 * BLOCK as f64 + f64::from(self.declick()))
    }

    #[inline]
    pub(super) fn importance(&self, instance: &Instance, audibility: f32) -> f32 {
        let sound = &self.plan.sounds[instance.sound];
        let priority = instance.priority.unwrap_or(sound.priority);
        let importance = (1.0 - sound.bias) * audibility + sound.bias * priority;
        if importance > 0.0 { importance } else { 0.0 }
    }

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
        let tame = |gain: &mut f32| {
            let faded = *gain * fade;
            *gain = if faded.abs() >= QUIETEST {
                faded.clamp(-LOUDEST, LOUDEST)
            } else {
                0.0
            };
        };
        steering.speakers.iter_mut().for_each(tame);
        tame(&mut steering.send);
        steering
    }
}
