//! Most sounds, most of the time, only move. Each of those keeps the [`Gist`] of how it was last heard, and a batch of
//! them goes through the law together. A 2D sound does not even move, and [rests](Rest). The result is what `hearing`
//! would give, bit for bit.

use std::mem::offset_of;

use super::Director;
use super::buses::Mix;
use super::hearing::{Question, importance};
use super::instance::{Instance, Memo};
use super::lanes::{BATCH, Lanes};
use crate::Reason;
use crate::channel::Anchor;
use crate::law::Placement;

/// All that decides how a 3D instance is heard, but for its sound, its bus and its place.
#[derive(Clone, Copy)]
pub(crate) struct Gist {
    /// It holds until the instance has had more edits than this.
    edits: u32,
    pub gain: f32,
    pub pitch: f32,
    pub reverb_gain: f32,
    pub fade: f32,
    pub priority: f32,
    /// Its source's rate over the mix's.
    pub ratio: f64,
}

/// A 2D instance's voice needs no steering until the instance or its bus changes.
#[derive(Clone, Copy)]
pub(crate) struct Rest {
    edits: u32,
    bus: [f32; 3],
    audibility: f32,
}

#[inline(always)]
fn factors(bus: &Mix) -> [f32; 3] {
    [bus.gain, bus.send_gain, bus.pitch]
}

impl Director {
    /// Makes a memo for an instance that has just been heard, if nothing but its place and its bus is still changing.
    #[inline]
    pub(super) fn settle(&mut self, question: &Question) {
        if self.plan.laws.modern.is_some()
            && !question.shaping.controls.is_scaled
            && (question.placement == Placement::Flat || !self.plan.has_acoustics)
            && let Some(memo) = self.memo(question)
        {
            self.instances.progress(question.index).memo = memo;
        }
    }

    fn memo(&self, question: &Question) -> Option<Memo> {
        let (instance, shaping, frame) = (
            &self.instances[question.index],
            &question.shaping,
            self.block_end(),
        );
        let (sound, run) = (&self.plan.sounds[instance.sound], instance.run.as_ref()?);
        let (bus, note) = (&self.buses.states[sound.bus].mix, instance.note());
        let is_steady = |it: &Instance| {
            (it.controls.iter().chain([&it.fade, &it.cross])).all(|glide| glide.end() <= frame)
        };
        let is_settled = sound.mappings.is_empty()
            && sound.cone.is_none()
            && sound.distance_curve.is_none()
            && sound.tempo.is_none()
            && self.plan.profile.rate_steps.is_none()
            && run.is_resident()
            && instance.is_running()
            && (instance.voice.is_some() || !instance.onset.inherits_voice)
            && shaping.controls.arrival.max(bus.arrival) <= frame
            && self.instances.lineage(instance).all(is_steady);
        let edits = is_settled.then(|| self.instances.edits(instance))?;
        let gain = shaping.gain * instance.entry_gain * shaping.controls.gain;
        Some(match question.placement {
            Placement::Flat => Memo::Rest(Rest {
                edits,
                bus: factors(bus),
                audibility: gain * bus.gain,
            }),
            _ => Memo::Gist(Gist {
                edits,
                gain,
                pitch: shaping.pitch * shaping.controls.pitch * note.map_or(1.0, |note| note.pitch),
                reverb_gain: shaping.reverb_gain + note.map_or(0.0, |note| note.reverb_gain()),
                fade: self.fade(question.index, frame),
                priority: instance.priority.unwrap_or(sound.priority),
                ratio: run.source.rate() / self.rate,
            }),
        })
    }

    #[inline(always)]
    fn gist<'a>(&self, instance: &'a Instance) -> Option<&'a Gist> {
        match &instance.memo {
            Memo::Gist(gist) if gist.edits == self.instances.edits(instance) => Some(gist),
            _ => None,
        }
    }

    /// Asks for what is read of an instance in every block to be brought into the cache.
    #[inline(always)]
    pub(super) fn prefetch(&self, index: u32) {
        self.kernels
            .prefetch(&self.instances[index], offset_of!(Instance, name) + 16);
    }

    /// Puts each instance of a batch that is cruising through the law. Returns a bit for each of those.
    #[inline(always)]
    pub(super) fn reckon(&self, batch: &[u32], lanes: &mut Lanes) -> u32 {
        let (Some(law), Some(listener)) = (self.plan.laws.modern, self.listeners.only()) else {
            return 0;
        };
        let (frame, mut taken) = (self.block_end(), 0);
        for (lane, &index) in (0..BATCH).zip(batch) {
            let instance = &self.instances[index];
            if let Some(gist) = self.gist(instance)
                && let sound = &self.plan.sounds[instance.sound]
                && let bus = &self.buses.states[sound.bus].mix
                && bus.arrival <= frame
                && !matches!(instance.anchor, Anchor::Emitter(emitter) if self.bodies.body(emitter).is_muffled)
            {
                lanes.set(
                    lane,
                    &self.motion(instance.anchor),
                    gist,
                    sound,
                    bus,
                    instance.loudness(self.now),
                );
                taken |= 1 << lane;
            }
        }
        if taken != 0 {
            lanes.run(
                law,
                listener,
                [self.plan.profile.min_rate, self.plan.profile.max_rate],
            );
        }
        taken
    }

    /// Steers the voice of the instance in a lane, unless it has left its range.
    #[inline(always)]
    pub(super) fn cruise(&mut self, index: u32, lanes: &Lanes, lane: usize) -> Option<()> {
        let instance = self.instances.progress(index);
        let voice = self
            .voices
            .get(instance.voice.filter(|_| lanes.level[lane] > 0.0)?)?;
        voice.trim(
            lanes.speakers(lane, self.plan.layout),
            lanes.send[lane],
            lanes.step[lane],
            self.now,
        );
        (instance.importance, instance.audibility) =
            (lanes.importance[lane], lanes.audibility[lane]);
        instance.playhead.step = lanes.step[lane];
        Some(())
    }

    /// Brings the rank of an instance that has a voice up to date, if it is resting.
    #[inline(always)]
    pub(super) fn rest(&mut self, index: u32) -> Option<()> {
        let instance = &self.instances[index];
        let Memo::Rest(rest) = &instance.memo else {
            return None;
        };
        let sound = &self.plan.sounds[instance.sound];
        let is_resting = rest.edits == self.instances.edits(instance)
            && rest.bus == factors(&self.buses.states[sound.bus].mix);
        let audibility = is_resting.then(|| rest.audibility * instance.loudness(self.now))?;
        let importance = importance(
            audibility,
            instance.priority.unwrap_or(sound.priority),
            sound.bias,
        );
        let instance = self.instances.progress(index);
        (instance.importance, instance.audibility) = (importance, audibility);
        Some(())
    }

    /// Brings the virtual instance in a lane up to date, if it stays virtual for the same reason. `bar` is the
    /// importance that it would have to beat, if every voice is taken.
    #[inline(always)]
    pub(super) fn coast(
        &mut self,
        index: u32,
        lanes: &Lanes,
        lane: usize,
        bar: Option<f32>,
    ) -> Option<()> {
        let instance = &self.instances[index];
        // Whether it is in range is a toss-up, so nothing branches on that.
        let (is_in_range, is_outranked) = (
            lanes.level[lane] > 0.0,
            lanes.claim[lane] <= bar.unwrap_or(-1.0),
        );
        let stays = is_in_range & is_outranked & (instance.silence == Some(Reason::VoiceLimit))
            | !is_in_range & (instance.silence == Some(Reason::OutOfRange));
        self.gist(instance).filter(|_| stays)?;

        let instance = self.instances.progress(index);
        let playhead = &mut instance.playhead;
        playhead.position = playhead
            .position
            .after(playhead.step, self.now.saturating_sub(playhead.frame));
        (playhead.frame, playhead.step) = (playhead.frame.max(self.now), lanes.step[lane]);
        (instance.importance, instance.audibility) =
            (lanes.importance[lane], lanes.audibility[lane]);
        self.instances.publish(index);
        Some(())
    }
}
