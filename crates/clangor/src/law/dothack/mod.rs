//! .hack on the PS2 turns distance into a note's velocity and direction into its pan, and sends them to a synthesizer.
//!
//! A port can keep that way of working with a [`Driver`], or play ordinary sounds under the `dothack` profile.
//!
//! Everything here takes the game's own units and axes, with the ground in X and Y and with +Z up. It follows a
//! published port of the games, and has not been compared with a running one.

mod driver;
mod float;
mod placing;

pub use self::driver::{Driver, Effect};
pub use self::placing::{Camera, Game, hum_volume, is_behind, pan, reach, velocity};
use self::placing::{HUM_RANGE, RANGE, raw_velocity, scaled};
use super::{Constants, Emission, Fixing, Heard, Law, Listener, Placement, modern};
use crate::Layout;
use crate::geometry::Vec3;
use crate::instrument::console::{CENTRE, Controls, PLAIN};

pub(super) struct Dothack {
    decay: i16,
    is_hum: bool,
    game: Game,
}

impl Dothack {
    pub fn new(constants: &mut Constants) -> Self {
        let games = [
            ("infection", Game::Infection),
            ("mutation", Game::Mutation),
            ("outbreak", Game::Outbreak),
            ("quarantine", Game::Quarantine),
        ];
        Self {
            decay: constants.number("Decay", 256.0, 0.0..=i16::MAX.into()) as i16,
            is_hum: constants.flag("Hum"),
            game: constants.choice("Game", Game::Infection, &games),
        }
    }

    /// A sound's distance and its pan, unless it is 2D.
    fn locate(&self, emission: &Emission, listener: &Listener) -> Option<(f32, u8)> {
        let on_ground = |Vec3([x, y, z]): Vec3| [x, -z, y];
        let source = on_ground(emission.motion?.position - listener.motion.position);
        let camera = Camera::new([0.0; 3], on_ground(listener.facing.forward));
        // The game would put a sound that is at the listener along +X.
        let has_bearing = source[..2] != [0.0; 2];
        let angle = if has_bearing { camera.angle(source) } else { 0 };
        Some((camera.distance(source, self.game), pan(angle)))
    }
}

impl Law for Dothack {
    fn hear(&self, emission: &Emission, listener: &Listener) -> Option<Heard> {
        let (sound, place) = (emission.sound, self.locate(emission, listener));
        // A synthesizer has volumes of its own, and a stream does not pass through one.
        if place.is_none() && (sound.midi.is_some() || sound.kind.is_streamed()) {
            let gain = emission.authored_gain * emission.play_gain;
            return Some(modern::flat(gain, emission, listener));
        }
        let written = (emission.authored_gain.min(1.0) * 127.0 + 0.5) as u8;
        let balance = (f32::from(CENTRE) + 63.0 * emission.pan + 0.5) as u8;
        let mut controls = Controls {
            velocity: written,
            pan: place.map_or(balance, |(_, pan)| pan),
            is_mono: listener.layout == Layout::Mono,
            ..Controls::NEUTRAL
        };
        let mut gain = emission.play_gain;
        if self.is_hum {
            let raw = place.map_or(127, |(distance, _)| {
                raw_velocity(written.into(), self.decay, distance, HUM_RANGE)
            });
            (controls.velocity, controls.expression) = (127, scaled(raw, gain));
            gain = 1.0;
        } else if let Some((distance, _)) = place {
            let raw = raw_velocity(written.into(), self.decay, distance, RANGE);
            let is_loop = sound.looping || sound.is_endless;
            let most = if is_loop { 127 } else { written };
            controls.velocity = (raw > 0).then_some(raw.min(most))?;
        }
        let [left, right] = controls.gains(&PLAIN).map(|side| side * gain);
        let heard = Heard::sides(listener, [left, right].map(|it| it * emission.bus_gain));
        Some(heard.send((left + right) / 2.0))
    }

    fn fixes(&self, placement: Placement) -> Fixing {
        if self.is_hum || placement == Placement::Flat {
            Fixing::Nothing
        } else {
            Fixing::Place
        }
    }
}
