//! The default law: SoundFL's distance curve, constant-power panning and physical doppler.

use std::f32::consts::FRAC_PI_4;

use super::{Emission, Heard, Law, Listener};
use crate::geometry::Vec3;

/// Within this distance a sound is inside the head, and its pan and doppler ease to nothing.
const HEAD_RADIUS: f32 = 0.1;
/// Speeds count up to this fraction of the speed of sound, so doppler stays within 1/3 and 3.
const TOP_SPEED: f32 = 0.5;

/// The level that is left at `distance`, on the way from 1 at `min` to 0 at `max`.
///
/// A `roll_off` of 0 is a straight line. Higher values fall sooner, and values down to -1 later.
pub fn roll_off(distance: f32, min: f32, max: f32, roll_off: f32) -> f32 {
    if distance <= min {
        1.0
    } else if distance < max {
        let gone = (distance - min) / (max - min);
        bend(1.0 - gone, roll_off)
    } else {
        0.0
    }
}

/// The level at `distance`, on the way from 0 at the source to 1 at `roll_in_distance`.
pub fn roll_in(distance: f32, roll_in_distance: f32, roll_in: f32) -> f32 {
    if distance < roll_in_distance {
        bend(distance / roll_in_distance, roll_in)
    } else {
        1.0
    }
}

fn bend(straight: f32, factor: f32) -> f32 {
    (straight / (1.0 + factor * (1.0 - straight)).max(f32::MIN_POSITIVE)).min(1.0)
}

/// Left and right gains of constant power. `side` is the sine of the angle to the right of ahead.
pub fn pan(side: f32) -> [f32; 2] {
    let side = side.clamp(-1.0, 1.0);
    [1.0 - side, 1.0 + side].map(|share| libm::sinf(share * FRAC_PI_4))
}

/// Left and right gains of a 2D sound. The nearer side stays at 1.
pub fn balance(pan: f32) -> [f32; 2] {
    [1.0 - pan, 1.0 + pan].map(|gain| gain.clamp(0.0, 1.0))
}

/// The pitch ratio, given how fast each of the two moves towards the other.
pub fn doppler(listener_speed: f32, source_speed: f32, speed_of_sound: f32) -> f32 {
    let mach = |speed: f32| (speed / speed_of_sound).clamp(-TOP_SPEED, TOP_SPEED);
    (1.0 + mach(listener_speed)) / (1.0 - mach(source_speed))
}

pub(super) struct Modern {
    pub speed_of_sound: f32,
}

impl Law for Modern {
    fn hear(&self, emission: &Emission, listener: &Listener) -> Option<Heard> {
        let sound = emission.sound;
        let gain = emission.authored_gain * emission.play_gain * emission.bus_gain;
        let Some(source) = emission.motion else {
            let speakers = balance(emission.pan).map(|side| side * gain);
            return Some(Heard {
                speakers,
                is_point: false,
                pitch: 1.0,
                audibility: gain,
            });
        };

        let offset = source.position - listener.motion.position;
        let distance = offset.length();
        let level = if distance < sound.roll_in_distance {
            roll_in(distance, sound.roll_in_distance, sound.roll_in)
        } else if distance > sound.min_distance && distance >= sound.mute_distance {
            0.0
        } else {
            roll_off(
                distance,
                sound.min_distance,
                sound.max_distance,
                sound.roll_off,
            )
        };
        if level <= 0.0 {
            return None;
        }

        let direction = offset * distance.max(HEAD_RADIUS).recip();
        let along = |vector: Vec3| vector.dot(direction);
        let pitch = if sound.mode_doppler {
            doppler(
                along(listener.motion.velocity),
                -along(source.velocity),
                self.speed_of_sound,
            )
        } else {
            1.0
        };
        let audibility = gain * level;
        let speakers = pan(along(listener.facing.right)).map(|side| side * audibility);
        Some(Heard {
            speakers,
            is_point: true,
            pitch,
            audibility,
        })
    }
}
