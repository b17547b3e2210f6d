//! Tony Hawk's Underground: a drop-off curve, then two channels on the PC or five speakers on the Xbox.
//!
//! These functions take the game's own units: inches, and percentages for volume and pitch. An offset is from the camera,
//! with +X right, +Y up and -Z forward. Five channels are in the order front left, front right, centre, rear left, rear
//! right. They follow published readings of the game and a PC port, and have not been compared with a running game.
//!
//! ```
//! use clangor::law::thug::{Dropoff, effect_volume, pc_gain, two_channels};
//!
//! // Straight ahead, half of the way to silence.
//! let volume = Dropoff::Standard.volume(510.0, 1020.0);
//! let [left, right] = two_channels([0.0, 0.0, -510.0], volume);
//! assert_eq!((volume, left, right), (56.25, 42.1875, 42.1875));
//! assert!((pc_gain(effect_volume(left, 100.0, 100.0, 100.0)) - 0.105469).abs() < 1e-6);
//! ```

mod chain;
mod distance;
mod hearing;
mod placement;

pub use self::chain::{effect_volume, pc_gain, pc_stream_gain, xbox_level};
pub use self::distance::{Dropoff, doppler, is_stopped, restart_delay};
pub(super) use self::hearing::Thug;
pub use self::placement::{five_speakers, spread, two_channels};
pub use crate::shuffle::Random;

/// The checksum by which the game knows a name. It is blind to ASCII case, and to which way a slash leans.
///
/// A sound or a track goes by the checksum of its bare name, with no folder or extension.
pub fn checksum(name: &str) -> u32 {
    clangor_formats::thug::checksum(name)
}

/// The slot for a new stream, or `None` if it is refused. The game has three, and a default priority of 50.
///
/// Each slot that is in use has its stream's priority, and the frame on which that began. The first free slot is taken, or
/// else the one with the lowest priority and then the oldest stream, unless that priority is above the newcomer's.
pub fn stream_slot(slots: &[Option<(f32, u64)>], priority: f32) -> Option<usize> {
    crate::director::stream_scan(slots.len(), priority, |slot| slots[slot])
}
