//! Asheron's Call gives each sound a level and a pan in whole decibels, when it starts.
//!
//! These functions take the game's own axes: +X east, +Y north and +Z up, in metres, with headings in
//! degrees clockwise from north. They follow published readings of the client, and have not been
//! compared with the running game.

use std::f64::consts::LOG2_E;

use super::{Emission, Fixing, Heard, Law, Listener, Placement};
use crate::geometry::Vec3;

/// Nearer than this, in metres, a sound is at full level and centred.
const NEAR: f32 = 5.0;
/// The client's rounding of 20 log10(2).
const DECIBELS_PER_DOUBLING: f64 = 6.0206;
/// The quietest level that plays, in decibels.
const FLOOR: i32 = -50;
/// How far the other ear is turned down for a sound abeam, in decibels.
const FULL_PAN: i32 = 15;
/// A sound this near to straight overhead, in metres, has no bearing. The client's value is not known.
const OVERHEAD: f32 = 0.0002;

/// The level in whole decibels, or `None` where the client would not start the sound.
pub fn level(distance: f32, volume: f32, slider: f32) -> Option<i32> {
    // The cap comes before the slider, so a loud sound still follows the slider.
    let gain = capped(distance, volume) * f64::from(slider);
    let decibels = (libm::log(gain) * LOG2_E * DECIBELS_PER_DOUBLING).ceil();
    (decibels >= f64::from(FLOOR)).then_some(decibels as i32)
}

fn capped(distance: f32, volume: f32) -> f64 {
    let squared = |metres: f32| f64::from(metres) * f64::from(metres);
    let inverse_square = if distance < NEAR {
        1.0
    } else {
        squared(NEAR) / squared(distance)
    };
    (f64::from(volume) * inverse_square).clamp(0.0, 1.0)
}

/// The pan in whole decibels, from -15 (left) to 15 (right).
pub fn pan(source: [f32; 3], listener: [f32; 3], heading: f32) -> i32 {
    let offset = Vec3(listener) - Vec3(source);
    if offset.length() < NEAR {
        return 0;
    }
    // The client takes the bearing of the listener from the source, which is why the sine is negated.
    let [east, north, _] = offset.0;
    let bearing = if libm::hypotf(east, north) < OVERHEAD {
        0.0
    } else {
        (450.0 - libm::atan2f(north, east).to_degrees()) % 360.0
    };
    let turn = (bearing - heading) % 360.0;
    let turn = if turn > 180.0 { turn - 360.0 } else { turn };
    (-FULL_PAN as f32 * libm::sinf(turn.to_radians())) as i32
}

/// The left and right gains that DirectSound makes of a level and a pan. Pan only lowers the far side.
pub fn gains(level: i32, pan: i32) -> [f32; 2] {
    let (level, pan) = (level.max(FLOOR), pan.clamp(-FULL_PAN, FULL_PAN));
    [level - pan.max(0), level + pan.min(0)].map(|decibels| libm::exp10f(decibels as f32 / 20.0))
}

pub(super) struct Asheron;

impl Law for Asheron {
    fn hear(&self, emission: &Emission, listener: &Listener) -> Option<Heard> {
        let on_map = |Vec3([x, y, z]): Vec3| [x, -z, y];
        let (distance, pan) = match emission.motion {
            Some(source) => {
                let (source, ears) = (source.position, listener.motion.position);
                let [east, north, _] = on_map(listener.facing.forward);
                let heading = libm::atan2f(east, north).to_degrees();
                (
                    (source - ears).length(),
                    pan(on_map(source), on_map(ears), heading),
                )
            }
            None => (0.0, (emission.pan * FULL_PAN as f32) as i32),
        };
        let volume = emission.authored_gain * emission.play_gain;
        let level = level(distance, volume, emission.bus_gain)?;
        let sides = gains(level, pan);
        let speakers = listener.layout.by_side(sides);
        Some(Heard {
            speakers,

            audibility: sides[0].max(sides[1]),
            send: capped(distance, volume) as f32,
            ..Heard::SILENT
        })
    }

    fn fixes(&self, _: Placement) -> Fixing {
        Fixing::Answer
    }
}
