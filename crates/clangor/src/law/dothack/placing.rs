//! From where a sound is to its velocity and its pan.

use std::f32::consts::PI;

use super::Effect;
use super::float::Float;

/// The reach of an effect and of the hum, at a decay of 256.
pub(super) const RANGE: u16 = 5500;
pub(super) const HUM_RANGE: u16 = 15_000;
const HALF_TURN: u16 = 32_768;
/// The game's middle, which is one to the left of the synthesizer's.
const AHEAD: u8 = 63;

/// One of the four volumes, in their order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Game {
    /// The first.
    #[default]
    Infection,
    /// From here on, an effect with a negative program sends nothing.
    Mutation,
    /// From here on, a distance is rounded down, and not to the nearest.
    Outbreak,
    /// The last.
    Quarantine,
}

/// What the game hears from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    eye: [f32; 3],
    view_point: [f32; 3],
    is_first_person: bool,
}

impl Camera {
    /// A camera at `eye` that looks at `view_point`.
    pub fn new(eye: [f32; 3], view_point: [f32; 3]) -> Self {
        Self {
            eye,
            view_point,
            is_first_person: false,
        }
    }

    /// Makes it the first-person camera, which hears whatever lies exactly along +X as straight ahead.
    #[must_use]
    pub fn first_person(self) -> Self {
        Self {
            is_first_person: true,
            ..self
        }
    }

    /// How far a source is from the eye.
    pub fn distance(&self, source: [f32; 3], game: Game) -> f32 {
        let [x, y, z] = self.offset(source);
        let square = (x * x + y * y) + z * z;
        if game < Game::Outbreak {
            libm::sqrtf(square.get())
        } else {
            square.sqrt().get()
        }
    }

    /// How far a source is to the left of ahead, with 65,536 to a turn. Height does not count.
    pub fn angle(&self, source: [f32; 3]) -> u16 {
        match self.bearing(source) {
            0 if self.is_first_person => 0,
            bearing => bearing.wrapping_sub(self.bearing(self.view_point)),
        }
    }

    fn bearing(&self, point: [f32; 3]) -> u16 {
        let [x, y, _] = self.offset(point).map(Float::get);
        let (radians, pi) = (Float::new(libm::atan2f(y, x)), Float::new(PI));
        let half_turn = Float::new(HALF_TURN);
        (half_turn * (pi + radians) / pi - half_turn).whole() as u16
    }

    fn offset(&self, point: [f32; 3]) -> [Float; 3] {
        [0, 1, 2].map(|axis| Float::new(point[axis]) - Float::new(self.eye[axis]))
    }
}

/// The distance at which an effect with this decay would fall to nothing.
pub fn reach(decay: i16) -> f32 {
    reach_within(RANGE, decay).get()
}

fn reach_within(range: u16, decay: i16) -> Float {
    Float::new(range) * Float::new(decay) / Float::new(256)
}

/// The game's `calcVel`: the velocity of a loop at a distance, or `None` where it is not played. A one-shot is also
/// held to the `written` velocity of its row.
pub fn velocity(written: i8, decay: i16, distance: f32) -> Option<u8> {
    Some(raw_velocity(written.into(), decay, distance, RANGE)).filter(|&velocity| velocity > 0)
}

/// From 0 to 127.
pub(super) fn raw_velocity(written: i16, decay: i16, distance: f32, range: u16) -> u8 {
    let left = (reach_within(range, decay) - Float::new(distance)).get();
    let tenths = Float::new(left.max(0.0)) / Float::new(10);
    let raw = Float::new(written) * tenths / Float::new(100);
    raw.whole().clamp(0, 127) as u8
}

/// The expression of the travellers' hum, for a transparency from 0 to 1.
pub fn hum_volume(distance: f32, transparency: f32) -> u8 {
    let (velocity, decay) = (Effect::HUM.velocity.into(), Effect::HUM.decay);
    let raw = raw_velocity(velocity, decay, distance, HUM_RANGE);
    scaled(raw, transparency)
}

pub(super) fn scaled(raw: u8, transparency: f32) -> u8 {
    // NaN is silent, and not huge.
    let volume = Float::new(raw) * Float::new(transparency.max(0.0));
    volume.whole().min(127) as u8
}

/// The pan for an [angle](Camera::angle), from 0 at the left to 126 at the right.
pub fn pan(angle: u16) -> u8 {
    // The sine of a rounded pi is not quite 0, which would truncate to 62.
    if angle == HALF_TURN {
        return AHEAD;
    }
    let radians = Float::new(PI) * Float::new(angle.cast_signed()) / Float::new(HALF_TURN);
    let (middle, sine) = (Float::new(AHEAD), Float::new(libm::sinf(radians.get())));
    (middle - middle * sine).whole() as u8
}

/// Whether a source at an [angle](Camera::angle) is bent down, by a 1,024th of its bend range.
pub fn is_behind(angle: u16) -> bool {
    (16_385..=49_151).contains(&angle)
}
