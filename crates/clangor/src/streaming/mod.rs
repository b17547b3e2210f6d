//! Audio that is not in memory. It reaches voices on a [`Tape`](crate::mixer::Tape).
//!
//! | Module | Job |
//! |---|---|
//! | `streamer` | Decodes every open file onto its tape, the most urgent first |
//! | `supply` | How the director gets tapes: from the one worker thread, from the game's thread or, offline, at once |
//! | `feeder` | [`Feeder`]: a tape that the game writes |

mod feeder;
mod streamer;
mod supply;

pub use self::feeder::Feeder;
pub(crate) use self::supply::{Order, Pump, Supply};
