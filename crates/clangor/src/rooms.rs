//! From a reverb preset to what the mixer plays.

use clangor_dsp::Room;
use clangor_script::{Profile, ReverbPreset, Space};

/// A space with no preset of its own has the profile's, as it is.
pub(crate) fn of_space(space: &Space, profile: &Profile) -> Option<Room> {
    let Some(preset) = &space.preset else {
        return profile.reverb.as_ref().map(of_preset);
    };
    let mut room = of_preset(preset);
    room.gain *= space.room_gain;
    room.hf_gain *= space.room_hf_gain;
    room.roll_off += space.room_roll_off;
    (room.gain * (room.early_gain + room.late_gain) > 0.0).then_some(room)
}

pub(crate) fn of_preset(preset: &ReverbPreset) -> Room {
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
