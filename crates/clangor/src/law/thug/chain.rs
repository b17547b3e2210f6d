//! From a channel's volume to its gain.

/// Every effect is halved, on every platform.
const HEADROOM: f32 = 0.5;
/// The PC port halves effects again, and streams once.
const PC_HEADROOM: f32 = 0.5;
/// The Xbox's lowest level, in hundredths of a decibel.
const XBOX_FLOOR: i32 = -6400;

/// The volume of one channel of an effect, given those of the play, of the sound as loaded, and of all effects.
pub fn effect_volume(channel: f32, instance: f32, loaded: f32, master: f32) -> f32 {
    channel * (instance / 100.0) * HEADROOM * (loaded / 100.0) * (master / 100.0)
}

/// The gain that the PC makes of an [`effect_volume`]. It is never above a half.
pub fn pc_gain(volume: f32) -> f32 {
    (volume / 100.0).clamp(0.0, 1.0) * PC_HEADROOM
}

/// The gain of one channel of a stream on the PC, given the volume of all effects. Music has neither that nor the halving.
pub fn pc_stream_gain(channel: f32, master: f32) -> f32 {
    (channel / 100.0) * (master / 100.0) * PC_HEADROOM
}

/// The level that the Xbox makes of an [`effect_volume`], in hundredths of a decibel from -6,400 to 0.
pub fn xbox_level(volume: f32) -> i32 {
    if volume > 0.0 {
        ((2000.0 * libm::log10f(volume.min(100.0) / 100.0)) as i32).max(XBOX_FLOOR)
    } else {
        XBOX_FLOOR
    }
}

/// A channel with no volume is silent here, where the Xbox leaves it at its floor.
pub(super) fn xbox_gain(volume: f32) -> f32 {
    if volume > 0.0 {
        libm::exp10f(xbox_level(volume) as f32 / 2000.0)
    } else {
        0.0
    }
}
