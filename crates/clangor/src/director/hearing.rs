use clangor_dsp::Step;

use super::Director;
use crate::channel::{Anchor, Control};
use crate::law::{Emission, Heard};
use crate::mixer::{MAX_CHANNELS, SPEAKERS, Steering};

/// Speaker gains are kept within these, or else are 0, so that the mix is never subnormal or infinite.
const GAINS: std::ops::RangeInclusive<f32> = 1e-9..=1e9;

impl Director {
    /// Asks the law about an instance, and brings its rank and its rate up to date.
    /// Returns `None` if it is out of range.
    pub(super) fn hear(&mut self, index: u32) -> Option<Heard> {
        let frame = self.block_end();
        let instance = &self.instances[index];
        let sound = &self.plan.sounds[instance.sound];
        // Commands that follow a play in the same block still count as its start.
        let heard = instance
            .fixed
            .filter(|_| instance.started < self.now)
            .or_else(|| {
                let is_3d = sound
                    .mode_3d
                    .unwrap_or(!matches!(instance.anchor, Anchor::Nowhere));
                let emission = Emission {
                    sound,
                    motion: is_3d.then(|| self.bodies.motion(instance.anchor, frame)),
                    authored_gain: (sound.gain + sound.gain_dev * instance.gain_draw).max(0.0),
                    play_gain: instance.control(Control::Gain, frame),
                    bus_gain: self.buses.0[sound.bus].gain,
                    pan: (sound.pan + instance.control(Control::Pan, frame)).clamp(-1.0, 1.0),
                };
                self.plan.law.hear(&emission, &self.bodies.listener)
            });

        let importance = self.importance(index, heard.map_or(0.0, |heard| heard.audibility));
        let step = Step::from_ratio(self.ratio(index, heard.map_or(1.0, |heard| heard.pitch)));
        let instance = &mut self.instances[index];
        instance.importance = importance;
        instance.playhead.step = step;
        if self.plan.law.is_fixed_at_start() {
            instance.fixed = heard;
        }
        heard
    }

    pub(super) fn importance(&self, index: u32, audibility: f32) -> f32 {
        let instance = &self.instances[index];
        let sound = &self.plan.sounds[instance.sound];
        let priority = instance.priority.unwrap_or(sound.priority);
        let importance = (1.0 - sound.bias) * audibility + sound.bias * priority;
        if importance > 0.0 { importance } else { 0.0 }
    }

    /// Source frames for each output frame. The authored, the game's and the law's pitch multiply.
    fn ratio(&self, index: u32, law_pitch: f32) -> f64 {
        let instance = &self.instances[index];
        let sound = &self.plan.sounds[instance.sound];
        let authored = (sound.pitch + sound.pitch_dev * instance.pitch_draw).max(0.0);
        let pitch = authored * instance.control(Control::Pitch, self.block_end()) * law_pitch;
        let source_rate = instance
            .source
            .as_ref()
            .map_or(self.rate, |source| source.rate());
        f64::from(pitch.min(f32::MAX)) * source_rate / self.rate
    }

    pub(super) fn steering(&self, index: u32, heard: &Heard) -> Steering {
        let instance = &self.instances[index];
        let channels = instance
            .source
            .as_ref()
            .map_or(1, |source| source.channels());
        let fade = instance.fade.at(self.block_end());
        let mut gains = [[0.0; SPEAKERS]; MAX_CHANNELS];
        for (channel, gains) in gains.iter_mut().enumerate().take(channels) {
            for (speaker, gain) in gains.iter_mut().enumerate() {
                let share = if channels == 1 || heard.is_point {
                    1.0 / channels as f32
                } else {
                    f32::from(speaker == channel)
                };
                let wanted = heard.speakers[speaker] * share * fade;
                if wanted.abs() >= *GAINS.start() {
                    *gain = wanted.clamp(-GAINS.end(), *GAINS.end());
                }
            }
        }
        Steering {
            gains,
            ratio: self.ratio(index, heard.pitch),
        }
    }
}
