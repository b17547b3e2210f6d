//! Fixtures and measurements for Clangor's tests. Everything here panics when it fails.
//!
//! | Module | Job |
//! |---|---|
//! | `pulse` | A private PulseAudio server, and a recorder of what it plays (Linux only) |
//! | `wait` | [`wait_until`] and [`wait_for`], which tests use in place of fixed sleeps |

#[cfg(target_os = "linux")]
pub mod pulse;
mod wait;

pub use wait::{wait_for, wait_until};
