//! Asheron's Call gives each sound a level and a pan in whole decibels, when it starts.
//!
//! These functions take the game's own axes: +X east, +Y north and +Z up, in metres, with headings in
//! degrees clockwise from north. They follow published readings of the client, and have not been
//! compared with the running game.
//!
//! ```
//! use clangor::law::asheron::{gains, level, pan};
//!
//! // Ten metres east and ten north of a listener who faces north.
//! let level = level(200f32.sqrt(), 1.0, 1.0).unwrap();
//! let pan = pan([10.0, 10.0, 0.0], [0.0; 3], 0.0);
//! assert_eq!((level, pan), (-18, 10));
//! let [left, right] = gains(level, pan);
//! assert!((left - 0.0398).abs() < 1e-4 && (right - 0.1259).abs() < 1e-4);
//! ```

mod ambience;
mod mix;
mod ring;
mod table;

pub use self::ambience::{Ambience, Ambient, Cue, cell_weight};
pub use self::mix::{audible_radius, azimuth, gains, level, pan};
pub use self::ring::Ring;
pub use self::table::{Random, passes, row};

use super::{Constants, Emission, Fixing, Heard, Law, Listener, Placement};
use crate::geometry::{Facing, Vec3};

/// With less than this of a level part, the listener looks straight up or down.
const PLUMB: f32 = 1e-4;

pub(super) struct Asheron {
    is_mono: bool,
    applies_slider_twice: bool,
}

impl Asheron {
    pub fn new(constants: &mut Constants) -> Self {
        Self {
            is_mono: constants.flag("Mono"),
            applies_slider_twice: constants.flag("SliderTwice"),
        }
    }
}

fn on_map(Vec3([x, y, z]): Vec3) -> [f32; 3] {
    [x, -z, y]
}

fn heading(facing: Facing) -> f32 {
    let [east, north, _] = on_map(facing.forward);
    if libm::hypotf(east, north) >= PLUMB {
        return libm::atan2f(east, north).to_degrees();
    }
    let [east, north, _] = on_map(facing.right);
    libm::atan2f(-north, east).to_degrees()
}

impl Law for Asheron {
    fn hear(&self, emission: &Emission, listener: &Listener) -> Option<Heard> {
        let (distance, pan) = match emission.motion {
            Some(source) => {
                let (source, ears) = (source.position, listener.motion.position);
                (
                    (source - ears).length(),
                    pan(on_map(source), on_map(ears), heading(listener.facing)),
                )
            }
            None => (0.0, (emission.pan * mix::FULL_PAN as f32) as i32),
        };
        let mut volume = emission.authored_gain * emission.play_gain;
        if self.applies_slider_twice {
            // The master volume is no part of this, so it counts once.
            volume *= emission.slider;
        }
        let level = level(distance, volume, emission.bus_gain)?;
        let sides = gains(level, if self.is_mono { 0 } else { pan });
        Some(Heard::sides(listener, sides).send(mix::capped(distance, volume) as f32))
    }

    fn fixes(&self, _: Placement) -> Fixing {
        Fixing::Answer
    }
}
