//! From a reverb preset to what the mixer plays.

use clangor_dsp::{AnyRoom, Room, SpuPreset, SpuRoom};
use clangor_script::{Profile, ReverbPreset, Space};

use crate::law::ps2;

/// A space with no preset of its own has the profile's, as it is.
pub(crate) fn of_space(space: &Space, profile: &Profile) -> Option<AnyRoom> {
    let Some(preset) = &space.preset else {
        return of_preset(profile.reverb.as_ref()?, profile);
    };
    let in_space = ReverbPreset {
        room_gain: preset.room_gain * space.room_gain,
        room_hf_gain: preset.room_hf_gain * space.room_hf_gain,
        room_roll_off: preset.room_roll_off + space.room_roll_off,
        ..*preset
    };
    of_preset(&in_space, profile)
}

/// `None` for a preset that makes no sound.
pub(crate) fn of_preset(preset: &ReverbPreset, profile: &Profile) -> Option<AnyRoom> {
    let gain = preset.room_gain;
    let on_chip = match preset.spu_mode {
        Some(mode) => SpuPreset::of_mode(mode)?,
        None if profile.has_spu_reverb => nearest_on_chip(preset)?,
        None => {
            let is_heard = gain * (preset.er_gain + preset.reverb_gain) > 0.0;
            return is_heard.then(|| AnyRoom::I3dl2(as_written(preset)));
        }
    };
    (gain > 0.0).then_some(AnyRoom::Spu(SpuRoom {
        preset: on_chip,
        gain,
    }))
}

fn nearest_on_chip(preset: &ReverbPreset) -> Option<SpuPreset> {
    let room = ps2::Room {
        room_gain: preset.room_gain,
        decay_time: preset.decay_time,
        decay_hf_ratio: preset.decay_hf_ratio,
        er_gain: preset.er_gain,
        er_delay: preset.er_delay,
        reverb_delay: preset.reverb_delay,
        diffusion: preset.diffusion,
    };
    ps2::preset(&room).map(ps2::Preset::on_chip)
}

fn as_written(preset: &ReverbPreset) -> Room {
    Room {
        gain: preset.room_gain,
        hf_gain: preset.room_hf_gain,
        roll_off: preset.room_roll_off,
        decay_time: preset.decay_time,
        decay_hf_ratio: preset.decay_hf_ratio,
        early_gain: preset.er_gain,
        early_delay: preset.er_delay,
        late_gain: preset.reverb_gain,
        late_delay: preset.reverb_delay,
        diffusion: preset.diffusion,
        density: preset.density,
        hf_reference: preset.hf_reference,
    }
}
