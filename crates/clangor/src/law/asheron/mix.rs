//! A sound's level and pan, and the gains that they come to.

use std::f32::consts::FRAC_PI_4;
use std::f64::consts::LOG2_E;

use crate::geometry::Vec3;

/// Nearer than this, in metres, a sound is at full level and centred.
const NEAR: f32 = 5.0;
/// The client's rounding of 20 log10(2).
const DECIBELS_PER_DOUBLING: f64 = 6.0206;
/// The quietest level that plays, in decibels.
const FLOOR: i32 = -50;
/// How far the other ear is turned down for a sound abeam, in decibels.
pub(super) const FULL_PAN: i32 = 15;
/// A sound this near to straight overhead, in metres, has no bearing. The client's value is not known.
const OVERHEAD: f32 = 0.0002;

/// The level in whole decibels, or `None` where the client would not start the sound.
pub fn level(distance: f32, volume: f32, slider: f32) -> Option<i32> {
    // The cap comes before the slider, so a loud sound still follows the slider.
    let gain = capped(distance, volume) * f64::from(slider);
    let decibels = (libm::log(gain) * LOG2_E * DECIBELS_PER_DOUBLING).ceil();
    (decibels >= f64::from(FLOOR)).then_some(decibels as i32)
}

pub(super) fn capped(distance: f32, volume: f32) -> f64 {
    let squared = |metres: f32| f64::from(metres) * f64::from(metres);
    let inverse_square = if distance < NEAR {
        1.0
    } else {
        squared(NEAR) / squared(distance)
    };
    (f64::from(volume) * inverse_square).clamp(0.0, 1.0)
}

/// The distance in metres from which [`level`] gives `None`. It is 0 for a sound that plays nowhere.
pub fn audible_radius(volume: f32, slider: f32) -> f32 {
    // Levels are rounded up, so anything above the next decibel down still plays.
    let faintest = libm::exp10f((FLOOR - 1) as f32 / 20.0);
    level(0.0, volume, slider).map_or(0.0, |_| NEAR * (volume * slider / faintest).sqrt())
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

/// The angle to the right at which a constant-power panner has the balance of a [`pan`], given the angle of its right
/// speaker. Full pan is 0.776 of the way there.
pub fn azimuth(pan: i32, speaker: f32) -> f32 {
    let [left, right] = gains(0, pan);
    (libm::atan2f(right, left) / FRAC_PI_4 - 1.0) * speaker
}
