//! The modern law
//!
//! From here on, functions need no engine. They are the parts of each game's law, for a port that keeps its own mixer.

use clangor::law::modern;

use crate::boundary::*;
use crate::results::*;

/// The level that is left at a distance, on the way from 1 at `least` to 0 at `most`. A `roll_off` of 0 is a straight
/// line. Higher values fall sooner, and values down to -1 later.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_modern_roll_off(
    distance: f32,
    least: f32,
    most: f32,
    roll_off: f32,
) -> f32 {
    pure(|| modern::roll_off(distance, least, most, roll_off))
}

/// The level at a distance, on the way from 0 at the source to 1 at `roll_in_distance`.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_modern_roll_in(
    distance: f32,
    roll_in_distance: f32,
    roll_in: f32,
) -> f32 {
    pure(|| modern::roll_in(distance, roll_in_distance, roll_in))
}

/// Left and right gains of constant power. `side` is the sine of the angle to the right of ahead.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_modern_pan(side: f32, gains: Out<[f32; 2]>) -> clangor_result {
    realtime(|| gains.set("gains", modern::pan(side)))
}

/// Left and right gains of a 2D sound. The nearer side stays at 1.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_modern_balance(pan: f32, gains: Out<[f32; 2]>) -> clangor_result {
    realtime(|| gains.set("gains", modern::balance(pan)))
}

/// The pitch ratio, given how fast each of the two moves towards the other.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_modern_doppler(
    listener_speed: f32,
    source_speed: f32,
    speed_of_sound: f32,
) -> f32 {
    pure(|| modern::doppler(listener_speed, source_speed, speed_of_sound))
}
