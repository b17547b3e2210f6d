//! The BattleTech pod

use clangor::law::battletech;

use crate::boundary::*;
use crate::results::*;

/// The share of volume, or of cutoff, that is left at a distance. The pod has a knee of 60 and an exponent of 2. Its
/// scale is 0.003 for volume and 0.0035 for cutoff.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_battletech_roll_off(
    distance: f32,
    knee: f32,
    scale: f32,
    exponent: f32,
) -> f32 {
    pure(|| battletech::roll_off(distance, knee, scale, exponent))
}

/// The value of a MIDI controller, such as the volume, for a scale from 0 to 1.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_battletech_controller(scale: f32) -> u8 {
    pure(|| battletech::controller(scale))
}

/// The amplitude that the card makes of a MIDI volume.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_battletech_amplitude(volume: u8) -> f32 {
    pure(|| battletech::amplitude(volume))
}

/// The shift in cents, given how fast the distance grows. The pod has a range of 600 and a speed of sound of 250.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_battletech_doppler(
    receding: f32,
    range: f32,
    speed_of_sound: f32,
) -> f32 {
    pure(|| battletech::doppler(receding, range, speed_of_sound))
}

/// Gains of constant power for the front left, front right, rear left and rear right, given how far a unit vector to
/// the source points to the right and forwards.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_battletech_quadrants(
    side: f32,
    ahead: f32,
    gains: Out<[f32; 4]>,
) -> clangor_result {
    realtime(|| gains.set("gains", battletech::quadrants(side, ahead)))
}
