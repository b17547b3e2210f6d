//! Most 3D sounds, most of the time, only move. Each of those keeps the [`Gist`] of how it was last heard, and
//! a batch of them goes through the law together, in lanes. The result is what `hearing` would give, bit for bit.

use std::mem::offset_of;

use clangor_dsp::Step;
use clangor_script::{Falloff, Sound};

use super::Director;
use super::hearing::{Question, faded, importance};
use super::instance::{Instance, Memo};
use super::voicing::HANDICAP;
use crate::Reason;
use crate::channel::Anchor;
use crate::geometry::{Motion, Vec3};
use crate::law::Placement;
use crate::law::modern::{self, Bearing};

/// Instances that are heard together.
pub(super) const BATCH: usize = 16;

/// All that decides how an instance is heard, but for its sound, its bus and its place.
#[derive(Clone, Copy)]
pub(crate) struct Gist {
    /// It holds until the instance has had more edits than this.
    edits: u32,
    gain: f32,
    pitch: f32,
    fade: f32,
    priority: f32,
    /// Its source's rate over the mix's.
    ratio: f64,
}

/// A batch, with each number in a lane of its own.
#[derive(Default)]
pub(super) struct Lanes {
    position: [[f32; BATCH]; 3],
    velocity: [[f32; BATCH]; 3],
    falloff: [[f32; BATCH]; 6],
    level: [f32; BATCH],
    bearing: [[f32; BATCH]; 4],
    doppler: [f32; BATCH],
}

impl Lanes {
    #[inline(always)]
    fn set(&mut self, lane: usize, motion: &Motion, falloff: &Falloff) {
        for axis in 0..3 {
            self.position[axis][lane] = motion.position.0[axis];
            self.velocity[axis][lane] = motion.velocity.0[axis];
        }
        let &Falloff { roll_in, roll_in_distance, min_distance, mute_distance, max_distance, roll_off } = falloff;
        let fields = [roll_in, roll_in_distance, min_distance, mute_distance, max_distance, roll_off];
        for (row, field) in self.falloff.iter_mut().zip(fields) {
            row[lane] = field;
        }
    }

    #[inline(always)]
    fn get(&self, lane: usize) -> (Motion, Falloff) {
        let vector = |[x, y, z]: &[[f32; BATCH]; 3]| Vec3([x[lane], y[lane], z[lane]]);
        let field = |field: usize| self.falloff[field][lane];
        let motion = Motion {
            position: vector(&self.position),
            velocity: vector(&self.velocity),
        };
        let falloff = Falloff {
            roll_in: field(0),
            roll_in_distance: field(1),
            min_distance: field(2),
            mute_distance: field(3),
            max_distance: field(4),
            roll_off: field(5),
        };
        (motion, falloff)
    }
}

/// How an instance in a lane is heard, apart from its bearing.
struct Outcome {
    is_in_range: bool,
    audibility: f32,
    step: Step,
}

impl Director {
    /// Gives an instance that has just been heard a gist, if nothing but its place and its bus is still changing.
    #[inline]
    pub(super) fn settle(&mut self, question: &Question) {
        if self.plan.laws.modern.is_some()
            && !self.plan.has_acoustics
            && question.placement != Placement::Flat
            && !question.shaping.controls.is_scaled
            && let Some(gist) = self.gist(question)
        {
            self.instances.progress(question.index).memo = Memo::Gist(gist);
        }
    }

    fn gist(&self, question: &Question) -> Option<Gist> {
        let (instance, shaping, frame) = (&self.instances[question.index], &question.shaping, self.block_end());
        let (sound, run) = (&self.plan.sounds[instance.sound], instance.run.as_ref()?);
        let is_simple = sound.mappings.is_empty() && sound.cone.is_none() && sound.distance_curve.is_none() && sound.tempo.is_none();
        let is_steady = |it: &Instance| (it.controls.iter().chain([&it.fade, &it.cross])).all(|glide| glide.end() <= frame);
        let is_settled = is_simple
            && run.is_resident()
            && instance.note().is_none()
            && instance.is_running()
            && !instance.is_asleep
            && (instance.voice.is_some() || !instance.onset.inherits_voice)
            && shaping.controls.arrival.max(self.buses.states[sound.bus].mix.arrival) <= frame
            && self.instances.lineage(instance).all(is_steady);
        is_settled.then(|| Gist {
            edits: self.instances.edits(instance),
            gain: shaping.gain * instance.entry_gain * shaping.controls.gain,
            pitch: shaping.pitch * shaping.controls.pitch,
            fade: self.fade(question.index, frame),
            priority: instance.priority.unwrap_or(sound.priority),
            ratio: run.source.rate() / self.rate,
        })
    }

    /// An instance with its gist and its sound, if the gist still holds.
    #[inline(always)]
    fn cruising(&self, index: u32) -> Option<(&Instance, &Gist, &Sound)> {
        let instance = &self.instances[index];
        match &instance.memo {
            Memo::Gist(gist) if gist.edits == self.instances.edits(instance) => {
                Some((instance, gist, &self.plan.sounds[instance.sound]))
            }
            _ => None,
        }
    }

    /// Asks for what is read of these instances in every block to be brought into the cache.
    #[inline(always)]
    pub(super) fn prefetch(&self, batch: &[u32]) {
        for &index in batch {
            self.kernels.prefetch(&self.instances[index], offset_of!(Instance, name) + 32);
        }
    }

    /// Puts each instance of a batch that is cruising through the law. Returns a bit for each of those.
    #[inline(always)]
    pub(super) fn reckon(&self, batch: &[u32], lanes: &mut Lanes) -> u32 {
        let (Some(law), Some(listener)) = (self.plan.laws.modern, self.listeners.only()) else {
            return 0;
        };
        let (frame, mut taken) = (self.block_end(), 0);
        for (lane, &index) in (0..BATCH).zip(batch) {
            if let Some((instance, _, sound)) = self.cruising(index)
                && self.buses.states[sound.bus].mix.arrival <= frame
                && !matches!(instance.anchor, Anchor::Emitter(emitter) if self.bodies.body(emitter).is_muffled)
            {
                lanes.set(lane, &self.motion(instance.anchor), &sound.falloff);
                taken |= 1 << lane;
            }
        }
        if taken != 0 {
            for lane in 0..BATCH {
                let (motion, falloff) = lanes.get(lane);
                let reckoning = law.reckon(&motion, &falloff, &listener);
                let Bearing { side, ahead, pair: [left, right] } = reckoning.bearing;
                (lanes.level[lane], lanes.doppler[lane]) = (reckoning.level, reckoning.doppler);
                for (row, part) in lanes.bearing.iter_mut().zip([side, ahead, left, right]) {
                    row[lane] = part;
                }
            }
        }
        taken
    }

    #[inline(always)]
    fn outcome(&self, gist: &Gist, sound: &Sound, lanes: &Lanes, lane: usize) -> Outcome {
        let (bus, level) = (&self.buses.states[sound.bus].mix, lanes.level[lane]);
        let is_in_range = level > 0.0;
        let doppler = if is_in_range && sound.mode_doppler { lanes.doppler[lane] } else { 1.0 };
        Outcome {
            is_in_range,
            audibility: if is_in_range { gist.gain * bus.gain * level } else { 0.0 },
            step: self.step(f64::from(gist.pitch * bus.pitch * doppler) * gist.ratio, None),
        }
    }

    /// Steers the voice of the instance in a lane, unless there is more to do than that.
    #[inline(always)]
    pub(super) fn cruise(&mut self, index: u32, lanes: &Lanes, lane: usize) -> Option<()> {
        let (instance, gist, sound) = self.cruising(index)?;
        let Outcome { is_in_range, audibility, step } = self.outcome(gist, sound, lanes, lane);
        let voice = instance.voice.filter(|_| is_in_range)?;
        let [side, ahead, left, right] = &lanes.bearing;
        let bearing = Bearing {
            side: side[lane],
            ahead: ahead[lane],
            pair: [left[lane], right[lane]],
        };
        let send = modern::send(gist.gain, lanes.level[lane]) * sound.reverb_gain * self.buses.states[sound.bus].mix.send_gain;
        let (speakers, send) = faded(bearing.gains(self.plan.layout, audibility), send, gist.fade);
        let importance = importance(audibility, gist.priority, sound.bias);

        self.voices.get(voice)?.trim(speakers, send, step);
        let instance = self.instances.progress(index);
        (instance.importance, instance.audibility, instance.playhead.step) = (importance, audibility, step);
        Some(())
    }

    /// Brings the virtual instance in a lane up to date, if it stays virtual for the same reason. `bar` is the
    /// importance that it would have to beat, if every voice is taken.
    #[inline(always)]
    pub(super) fn coast(&mut self, index: u32, lanes: &Lanes, lane: usize, bar: Option<f32>) -> Option<()> {
        let (instance, gist, sound) = self.cruising(index)?;
        let Outcome { is_in_range, audibility, step } = self.outcome(gist, sound, lanes, lane);
        let importance = |audibility| importance(audibility, gist.priority, sound.bias);
        // Whether it is in range is a toss-up, so nothing branches on that.
        let is_outranked = bar.is_some_and(|bar| importance(audibility * HANDICAP) <= bar);
        let stays = is_in_range & is_outranked & (instance.silence == Some(Reason::VoiceLimit))
            | !is_in_range & (instance.silence == Some(Reason::OutOfRange));
        let importance = stays.then_some(importance(audibility))?;

        let instance = self.instances.progress(index);
        let playhead = &mut instance.playhead;
        playhead.position = playhead.position.after(playhead.step, self.now.saturating_sub(playhead.frame));
        (playhead.frame, playhead.step) = (playhead.frame.max(self.now), step);
        (instance.importance, instance.audibility) = (importance, audibility);
        self.instances.publish(index);
        Some(())
    }
}
