//! Star Wars Battlefront
//!
//! Its curve is `clangor_modern_roll_off`, given ten times the sound's `RollOff`.

use clangor::law::battlefront;

use crate::boundary::*;
use crate::results::*;

/// Left and right gains, which sum to 1. `side` is the sine of the angle to the right of ahead.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_battlefront_pan(
    side: f32,
    headphones: clangor_bool,
    gains: Out<[f32; 2]>,
) -> clangor_result {
    realtime(|| gains.set("gains", battlefront::pan(side, headphones != 0)))
}

/// The pitch ratio, given the source's position and velocity less the listener's. The games' speed of sound is 344.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_battlefront_doppler(
    offset: In<[f32; 3]>,
    velocity: In<[f32; 3]>,
    speed_of_sound: f32,
    ratio: Out<f32>,
) -> clangor_result {
    realtime(|| {
        let (offset, velocity) = (offset.get("offset")?, velocity.get("velocity")?);
        ratio.set(
            "ratio",
            battlefront::doppler(offset, velocity, speed_of_sound),
        )
    })
}
