//! The default law: SoundFL's distance curve, constant-power panning and physical doppler.

use std::f32::consts::FRAC_1_SQRT_2;

use clangor_script::{Falloff, Sound, Speaker};

use super::{Constants, Emission, Heard, Law, Listener};
use crate::geometry::{Motion, Vec3};
use crate::layout::{Gains, Layout};

/// Within this distance a sound is inside the head, and its pan and doppler ease to nothing.
const HEAD_RADIUS: f32 = 0.1;
/// Speeds count up to this fraction of the speed of sound, so doppler stays within 1/3 and 3.
const TOP_SPEED: f32 = 0.5;

/// The level that is left at `distance`, on the way from 1 at `min` to 0 at `max`.
///
/// A `roll_off` of 0 is a straight line. Higher values fall sooner, and values down to -1 later.
#[inline(always)]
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
#[inline(always)]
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
    let level = match &sound.distance_curve {
        Some(curve) => curve.at(distance),
        None => fall_off(distance, falloff),
    };
    (level > 0.0).then_some(level)
}

#[inline(always)]
fn fall_off(distance: f32, falloff: &Falloff) -> f32 {
    if distance < falloff.roll_in_distance {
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
    }
}

/// A `RollOff` or `RollIn` times a factor. At -1 the curve would not be one.
#[inline(always)]
pub(crate) fn scaled_roll(roll: f32, factor: f32) -> f32 {
    (roll * factor).max(-0.999_999)
}

/// A room's sound falls more slowly than the direct sound, so what is far is wetter.
#[inline(always)]
pub(crate) fn send(gain: f32, level: f32) -> f32 {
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
#[inline(always)]
fn bend(part: f32, whole: f32, factor: f32) -> f32 {
    (part / (whole + factor * (whole - part)).max(f32::MIN_POSITIVE)).min(1.0)
}

/// Left and right gains of constant power. `side` is the sine of the angle to the right of ahead.
#[inline(always)]
pub fn pan(side: f32) -> [f32; 2] {
    let side = side.clamp(-1.0, 1.0);
    [
        quarter_sine((1.0 - side) / 2.0),
        quarter_sine((1.0 + side) / 2.0),
    ]
}

/// The sine of so many quarter turns, from 0 to 1, within 2e-7. It is exact at both ends.
#[inline(always)]
fn quarter_sine(turn: f32) -> f32 {
    let square = turn * turn;
    let excess =
        ((-1.509_395e-4 * square + 4.521_583e-3) * square - 7.516_713e-2) * square + 0.570_796_3;
    turn + turn * (1.0 - square) * excess
}

/// Which way a sound is from a listener.
#[derive(Clone, Copy)]
pub(crate) struct Bearing {
    /// The parts, to the right and ahead, of a vector of at most unit length.
    pub side: f32,
    pub ahead: f32,
    /// Its [`pan`].
    pub pair: [f32; 2],
}

impl Bearing {
    #[inline(always)]
    pub fn of(direction: Vec3, listener: &Listener) -> Self {
        let side = direction.dot(listener.facing.right);
        Self {
            side,
            ahead: direction.dot(listener.facing.forward),
            pair: pan(side),
        }
    }

    /// Gains of constant power. In binaural output the direction is left to the HRTF.
    #[inline(always)]
    pub fn gains(&self, layout: Layout, level: f32) -> Gains {
        let [left, right] = match layout.ring() {
            _ if layout == Layout::Mono => [1.0; 2],
            _ if layout == Layout::Binaural => [FRAC_1_SQRT_2; 2],
            [] => self.pair,
            ring => return surround(ring, self.side, self.ahead, level),
        };
        [left * level, right * level, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0]
    }
}

/// Shares a sound between the two speakers on each side of its bearing. As it leaves their plane, or
/// comes inside the head, it spreads evenly over all of them.
#[inline(never)]
fn surround(ring: &[(f32, usize)], side: f32, ahead: f32, level: f32) -> Gains {
    let mut gains = Gains::default();
    let bearing = degrees(side, ahead);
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
    let rest = spread.sqrt() * level;
    ring.iter().for_each(|&(_, channel)| gains[channel] = rest);
    for ((_, channel), gain) in pair.into_iter().zip(pan(2.0 * across - 1.0)) {
        gains[channel] = (spread + in_plane * gain * gain).sqrt() * level;
    }
    gains
}

/// The angle clockwise from ahead, to the last bit or two. It is several times as quick as `libm`'s `atan2f`.
fn degrees(side: f32, ahead: f32) -> f32 {
    /// The arc tangent in degrees over its argument, as a polynomial in the square of that, from 0 to 1.
    const TERMS: [f32; 8] = [
        -0.232_303_77,
        1.252_635_1,
        -3.203_513,
        5.524_553,
        -7.969_051,
        11.428_539,
        -19.096_603,
        57.295_74,
    ];
    let (across, along) = (side.abs(), ahead.abs());
    let tangent = across.min(along) / across.max(along).max(f32::MIN_POSITIVE);
    let eighth = tangent * (TERMS.iter()).fold(0.0, |sum, term| sum * tangent * tangent + term);
    let quarter = if across > along {
        90.0 - eighth
    } else {
        eighth
    };
    (if ahead < 0.0 {
        180.0 - quarter
    } else {
        quarter
    })
    .copysign(side)
}

/// Left and right gains of a 2D sound. The nearer side stays at 1.
pub fn balance(pan: f32) -> [f32; 2] {
    [1.0 - pan, 1.0 + pan].map(|gain| gain.clamp(0.0, 1.0))
}

/// The pitch ratio, given how fast each of the two moves towards the other.
#[inline(always)]
pub fn doppler(listener_speed: f32, source_speed: f32, speed_of_sound: f32) -> f32 {
    let top = TOP_SPEED * speed_of_sound;
    let bounded = |speed: f32| speed.max(-top).min(top);
    (speed_of_sound + bounded(listener_speed)) / (speed_of_sound - bounded(source_speed))
}

#[derive(Clone, Copy)]
pub(crate) struct Modern {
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

    /// The level that a sound with no `DistanceCurve` has left, its bearing and its doppler. Nothing here need
    /// branch, so a loop over many sounds runs in lanes.
    #[inline(always)]
    pub fn reckon(&self, source: &Motion, falloff: &Falloff, listener: &Listener) -> Reckoning {
        let offset = source.position - listener.motion.position;
        let distance = offset.length();
        let roll_off = scaled_roll(falloff.roll_off, self.roll_off_factor);
        let direction = offset * distance.max(HEAD_RADIUS).recip();
        Reckoning {
            level: fall_off(
                distance,
                &Falloff {
                    roll_off,
                    ..*falloff
                },
            ),
            bearing: Bearing::of(direction, listener),
            doppler: doppler(
                listener.motion.velocity.dot(direction),
                -source.velocity.dot(direction),
                self.speed_of_sound,
            ),
        }
    }
}

/// What the law makes of a sound's place and movement.
pub(crate) struct Reckoning {
    pub level: f32,
    pub bearing: Bearing,
    pub doppler: f32,
}

impl Law for Modern {
    fn hear(&self, emission: &Emission, listener: &Listener) -> Option<Heard> {
        let (sound, own_gain) = (emission.sound, emission.authored_gain * emission.play_gain);
        let Some(source) = emission.motion else {
            return Some(flat(own_gain, emission, listener));
        };

        let Reckoning {
            mut level,
            bearing,
            doppler,
        } = self.reckon(source, emission.falloff, listener);
        if let Some(curve) = &sound.distance_curve {
            level = curve.at((source.position - listener.motion.position).length());
        }
        let level = (level > 0.0).then_some(level)?;
        let pitch = if sound.mode_doppler { doppler } else { 1.0 };
        let audibility = own_gain * emission.bus_gain * level;
        let speakers = bearing.gains(listener.layout, audibility);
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
