//! Star Wars Battlefront's law: SoundFL's curve with a hidden factor on `RollOff`, a linear pan, and a
//! doppler that looks back one second.
//!
//! It follows published readings of the games' code, and has not been compared with a running game. The
//! curve itself is [`modern::roll_off`], given ten times the sound's `RollOff`.

use clangor_script::Falloff;

use super::{Constants, Emission, Heard, Law, Listener, modern};
use crate::geometry::Vec3;

/// Left and right gains, which sum to 1. `side` is the sine of the angle to the right of ahead.
pub fn pan(side: f32, headphones: bool) -> [f32; 2] {
    let width = if headphones { 0.5 } else { 1.0 };
    let right = (1.0 + width * side.clamp(-1.0, 1.0)) / 2.0;
    [1.0 - right, right]
}

/// The pitch ratio, given the source's position and velocity less the listener's. The games' speed of sound is 344.
pub fn doppler(offset: [f32; 3], velocity: [f32; 3], speed_of_sound: f32) -> f32 {
    let (offset, velocity) = (Vec3(offset), Vec3(velocity));
    let receding = offset.length() - (offset - velocity).length();
    if receding <= -speed_of_sound / 2.0 {
        1.0
    } else {
        (1.0 - receding / speed_of_sound).max(0.0)
    }
}

pub(super) struct Battlefront {
    roll_off_factor: f32,
    speed_of_sound: f32,
    headphones: bool,
}

impl Battlefront {
    pub fn new(constants: &mut Constants) -> Self {
        let profile = constants.profile;
        Self {
            roll_off_factor: profile.roll_off_factor,
            speed_of_sound: profile.speed_of_sound,
            headphones: profile.headphones,
        }
    }
}

impl Law for Battlefront {
    fn hear(&self, emission: &Emission, listener: &Listener) -> Option<Heard> {
        let own_gain = emission.authored_gain.min(1.0) * emission.play_gain;
        let Some(source) = emission.motion else {
            return Some(modern::flat(own_gain, emission, listener));
        };

        let offset = source.position - listener.motion.position;
        let distance = offset.length();
        // The games store `RollIn` and never read it.
        let roll_off = modern::scaled_roll(emission.falloff.roll_off, self.roll_off_factor);
        let falloff = Falloff {
            roll_off,
            roll_in: roll_off,
            ..*emission.falloff
        };
        let level = modern::level(distance, emission.sound, &falloff)?;

        let (direction, audibility) = (
            offset.direction().unwrap_or_default(),
            own_gain * emission.bus_gain * level,
        );
        let speakers = if listener.layout.ring().is_empty() {
            listener.layout.by_side(
                pan(direction.dot(listener.facing.right), self.headphones)
                    .map(|side| side * audibility),
            )
        } else {
            // The games left surround to the platform.
            modern::Bearing::of(direction, listener).gains(listener.layout, audibility)
        };
        let velocity = source.velocity - listener.motion.velocity;
        let pitch = if emission.sound.mode_doppler {
            doppler(offset.0, velocity.0, self.speed_of_sound)
        } else {
            1.0
        };
        Some(Heard {
            speakers,
            is_point: true,
            pitch,
            audibility,
            send: modern::send(own_gain, level),
            ..Heard::SILENT
        })
    }
}
