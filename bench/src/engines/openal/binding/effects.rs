//! The calls of the EFX extension: filters, and a reverb in an auxiliary slot.

use std::f32::consts::FRAC_1_SQRT_2;

use super::{Device, Source};
use crate::scene::{DECAY, DECAY_HF_RATIO, REFLECTIONS_DELAY, REFLECTIONS_GAIN, TAIL_DELAY};

const AL_DIRECT_FILTER: i32 = 0x20005;
const AL_AUXILIARY_SEND_FILTER: i32 = 0x20006;
const AL_AUXILIARY_SEND_FILTER_GAIN_AUTO: i32 = 0x2000B;
const AL_AUXILIARY_SEND_FILTER_GAINHF_AUTO: i32 = 0x2000C;
const AL_FILTER_TYPE: i32 = 0x8001;
const AL_FILTER_LOWPASS: i32 = 0x1;
const AL_LOWPASS_GAIN: i32 = 0x1;
const AL_LOWPASS_GAINHF: i32 = 0x2;
const AL_EFFECT_TYPE: i32 = 0x8001;
const AL_EFFECT_REVERB: i32 = 0x1;
const AL_EFFECTSLOT_EFFECT: i32 = 0x1;
const AL_REVERB_GAIN: i32 = 0x3;
const AL_REVERB_GAINHF: i32 = 0x4;
const AL_REVERB_DECAY_TIME: i32 = 0x5;
const AL_REVERB_DECAY_HFRATIO: i32 = 0x6;
const AL_REVERB_REFLECTIONS_GAIN: i32 = 0x7;
const AL_REVERB_REFLECTIONS_DELAY: i32 = 0x8;
const AL_REVERB_LATE_REVERB_GAIN: i32 = 0x9;
const AL_REVERB_LATE_REVERB_DELAY: i32 = 0xA;
const AL_REVERB_AIR_ABSORPTION_GAINHF: i32 = 0xB;

/// Settings that a source copies.
#[derive(Clone, Copy)]
pub struct Filter(u32);

/// A reverb, and the level at which sources feed it.
#[derive(Clone, Copy)]
pub struct Reverb {
    slot: u32,
    level: Filter,
}

impl Device {
    /// A filter that is 3 dB down at EFX's fixed reference of 5 kHz.
    pub fn low_pass(&self) -> Filter {
        self.new_filter(1.0, FRAC_1_SQRT_2)
    }

    fn new_filter(&self, gain: f32, high_gain: f32) -> Filter {
        let (api, mut name) = (&self.api, 0);
        // SAFETY: there is room for one name.
        unsafe { (api.alGenFilters)(1, &mut name) };
        (api.alFilteri)(name, AL_FILTER_TYPE, AL_FILTER_LOWPASS);
        (api.alFilterf)(name, AL_LOWPASS_GAIN, gain);
        (api.alFilterf)(name, AL_LOWPASS_GAINHF, high_gain);
        Filter(name)
    }

    /// The scene's reverb, which takes the share `send` of each source.
    pub fn reverb(&self, send: f32) -> Reverb {
        let (api, mut effect, mut slot) = (&self.api, 0, 0);
        // SAFETY: there is room for one name in each.
        unsafe {
            (api.alGenEffects)(1, &mut effect);
            (api.alGenAuxiliaryEffectSlots)(1, &mut slot);
        }
        (api.alEffecti)(effect, AL_EFFECT_TYPE, AL_EFFECT_REVERB);
        for (property, value) in [
            (AL_REVERB_GAIN, 1.0),
            (AL_REVERB_GAINHF, 1.0),
            (AL_REVERB_DECAY_TIME, DECAY),
            (AL_REVERB_DECAY_HFRATIO, DECAY_HF_RATIO),
            (AL_REVERB_REFLECTIONS_GAIN, REFLECTIONS_GAIN),
            (AL_REVERB_REFLECTIONS_DELAY, REFLECTIONS_DELAY),
            (AL_REVERB_LATE_REVERB_GAIN, 1.0),
            (AL_REVERB_LATE_REVERB_DELAY, TAIL_DELAY),
            (AL_REVERB_AIR_ABSORPTION_GAINHF, 1.0),
        ] {
            (api.alEffectf)(effect, property, value);
        }
        (api.alAuxiliaryEffectSloti)(slot, AL_EFFECTSLOT_EFFECT, effect as i32);
        // With its high frequencies at 1 this is a plain gain, and no filter runs.
        let level = self.new_filter(send, 1.0);
        Reverb { slot, level }
    }

    /// Filters a source's direct path.
    pub fn filter(&self, source: Source, filter: Filter) {
        (self.api.alSourcei)(source.0, AL_DIRECT_FILTER, filter.0 as i32);
    }

    /// Feeds a source to the reverb.
    pub fn send(&self, source: Source, Reverb { slot, level }: Reverb) {
        let api = &self.api;
        (api.alSource3i)(
            source.0,
            AL_AUXILIARY_SEND_FILTER,
            slot as i32,
            0,
            level.0 as i32,
        );
        // Left on, these dull the send with distance, by a second filter that the other engines do not run.
        (api.alSourcei)(source.0, AL_AUXILIARY_SEND_FILTER_GAIN_AUTO, 0);
        (api.alSourcei)(source.0, AL_AUXILIARY_SEND_FILTER_GAINHF_AUTO, 0);
    }
}
