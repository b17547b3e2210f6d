//! The default law: SoundFL's distance curve, constant-power panning and physical doppler.

use clangor_script::{Falloff, Sound, Speaker};

use super::{Constants, Emission, Heard, Law, Listener};
use crate::geometry::Vec3;
use crate::layout::{Gains, Layout};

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
        bend(max - distance, max - min, roll_off)
    } else {
        0.0
    }
}

/// The level at `distance`, on the way from 0 at the source to 1 at `roll_in_distance`.
pub fn roll_in(distance: f32, roll_in_distance: f32, roll_in: f32) -> f32 {
    if distance < roll_in_distance {
        bend(distance, roll_in_distance, roll_in)
    } else {
        1.0
    }
}

/// The level at a distance, unless it is out of range.
#[inline]
pub(super) fn level(distance: f32, sound: &Sound, falloff: &Falloff) -> Option<f32> {
    let level = if let Some(curve) = &sound.distance_curve {
        curve.at(distance)
    } else if distance < falloff.roll_in_distance {
        roll_in(distance, falloff.roll_in_distance, falloff.roll_in)
    } else if distance > falloff.min_distance && distance >= falloff.mute_distance {
        0.0
    } else {
        roll_off(
            distance,
            falloff.min_distance,
            falloff.max_distance,
            falloff.roll_off,
        )
    };
    (level > 0.0).then_some(level)
}

/// A `RollOff` or `RollIn` times a factor. At -1 the curve would not be one.
pub(crate) fn scaled_roll(roll: f32, factor: f32) -> f32 {
    (roll * factor).max(-0.999_999)
}

/// A room's sound falls more slowly than the direct sound, so what is far is wetter.
pub(super) fn send(gain: f32, level: f32) -> f32 {
    gain * level.sqrt()
}

/// How a 2D sound is heard, given its gain before the buses.
pub(super) fn flat(own_gain: f32, emission: &Emission, listener: &Listener) -> Heard {
    let gain = own_gain * emission.bus_gain;
    let place = emission.sound.speaker.map(Speaker::place);
    let pan = emission.pan + place.map_or(0.0, |(side, _)| side);
    let [left, right] = balance(pan).map(|side| side * gain);
    Heard {
        speakers: match place {
            None => listener.layout.by_side([left, right]),
            Some((_, false)) => listener.layout.corners([left, right, 0.0, 0.0]),
            Some((_, true)) => listener.layout.corners([0.0, 0.0, left, right]),
        },
        is_point: place.is_some(),
        audibility: gain,
        send: own_gain,
        ..Heard::SILENT
    }
}

/// `part / whole`, bent downwards by `factor`.
fn bend(part: f32, whole: f32, factor: f32) -> f32 {
    (part / (whole + factor * (whole - part)).max(f32::MIN_POSITIVE)).min(1.0)
}

/// Left and right gains of constant power. `side` is the sine of the angle to the right of ahead.
pub fn pan(side: f32) -> [f32; 2] {
    let side = side.clamp(-1.0, 1.0);
    [1.0 - side, 1.0 + side].map(|share| quarter_sine(share / 2.0))
}

/// The sine of so many quarter turns, from 0 to 1, within 2e-7. It is exact at both ends.
fn quarter_sine(turn: f32) -> f32 {
    let square = turn * turn;
    let excess =
        ((-1.509_395e-4 * square + 4.521_583e-3) * square - 7.516_713e-2) * square + 0.570_796_3;
    turn + turn * (1.0 - square) * excess
}

/// Gains of constant power for a sound in `direction`, a vector of at most unit length.
#[inline]
pub(super) fn place(listener: &Listener, direction: Vec3, level: f32) -> Gains {
    let side = direction.dot(listener.facing.right);
    let [left, right] = match listener.layout.ring() {
        _ if listener.layout == Layout::Mono => [1.0; 2],
        [] => pan(side),
        ring => {
            return surround(ring, side, direction.dot(listener.facing.forward))
                .map(|gain| gain * level);
        }
    };
    [left * level, right * level, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0]
}

/// Shares a sound between the two speakers on each side of its bearing. As it leaves their plane, or
/// comes inside the head, it spreads evenly over all of them.
#[inline(never)]
fn surround(ring: &[(f32, usize)], side: f32, ahead: f32) -> Gains {
    let mut gains = Gains::default();
    let bearing = libm::atan2f(side, ahead).to_degrees();
    let next = ring
        .iter()
        .position(|&(speaker, _)| speaker > bearing)
        .unwrap_or(0);
    let pair = [ring[(next + ring.len() - 1) % ring.len()], ring[next]];
    let clockwise = |from: f32, to: f32| {
        if to < from {
            to - from + 360.0
        } else {
            to - from
        }
    };
    let across = clockwise(pair[0].0, bearing) / clockwise(pair[0].0, pair[1].0);

    let in_plane = side * side + ahead * ahead;
    // Rounding must not wake every speaker for a sound that is level with them.
    let in_plane = if in_plane > 0.99999 { 1.0 } else { in_plane };
    let spread = (1.0 - in_plane) / ring.len() as f32;
    ring.iter()
        .for_each(|&(_, channel)| gains[channel] = spread.sqrt());
    for ((_, channel), gain) in pair.into_iter().zip(pan(2.0 * across - 1.0)) {
        gains[channel] = (spread + in_plane * gain * gain).sqrt();
    }
    gains
}

/// Left and right gains of a 2D sound. The nearer side stays at 1.
pub fn balance(pan: f32) -> [f32; 2] {
    [1.0 - pan, 1.0 + pan].map(|gain| gain.clamp(0.0, 1.0))
}

/// The pitch ratio, given how fast each of the two moves towards the other.
pub fn doppler(listener_speed: f32, source_speed: f32, speed_of_sound: f32) -> f32 {
    let top = TOP_SPEED * speed_of_sound;
    let bounded = |speed: f32| speed.max(-top).min(top);
    (speed_of_sound + bounded(listener_speed)) / (speed_of_sound - bounded(source_speed))
}

pub(super) struct Modern {
    roll_off_factor: f32,
    speed_of_sound: f32,
}

impl Modern {
    pub fn new(constants: &mut Constants) -> Self {
        let profile = constants.profile;
        Self {
            roll_off_factor: profile.roll_off_factor,
            speed_of_sound: profile.speed_of_sound,
        }
    }
}

impl Law for Modern {
    fn hear(&self, emission: &Emission, listener: &Listener) -> Option<Heard> {
        let (sound, own_gain) = (emission.sound, emission.authored_gain * emission.play_gain);
        let Some(source) = emission.motion else {
            return Some(flat(own_gain, emission, listener));
        };

        let offset = source.position - listener.motion.position;
        let distance = offset.length();
        let roll_off = scaled_roll(emission.falloff.roll_off, self.roll_off_factor);
        let level = level(
            distance,
            sound,
            &Falloff {
                roll_off,
                ..*emission.falloff
            },
        )?;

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
        let audibility = own_gain * emission.bus_gain * level;
        let speakers = place(listener, direction, audibility);
        Some(Heard {
            speakers,
            is_point: true,
            pitch,
            audibility,
            send: send(own_gain, level),
            ..Heard::SILENT
        })
    }
}
