//! Tries to break Clangor. The fuzz targets, the seeded tests and the soak all run this code, and it panics at any fault.
//!
//! | Module | Job |
//! |---|---|
//! | [`targets`] | For each parser, what must hold for any bytes, and examples to start from |
//! | `game` | A game that makes calls at random |
//! | [`soak`] | That game for hours, watched for leaks and drift |
//! | `stage` | An engine whose output and events are checked as they come |
//! | [`projects`] | Sounds of every kind, and their audio |
//! | `dice` | Choices, from a fuzzer's bytes or from a seed |
//! | `seals` | Mends checksums, so that damage reaches the code behind them |

mod dice;
mod game;
pub mod projects;
mod seals;
pub mod soak;
mod stage;
pub mod targets;

use assert_no_alloc::AllocDisabler;
use cap::Cap;

pub use dice::Dice;
pub use game::play_at_random;

/// Aborts the process if it passes 2 GB, or if a renderer allocates or frees.
#[global_allocator]
pub static ALLOCATOR: Cap<AllocDisabler> = Cap::new(AllocDisabler, 2 << 30);
