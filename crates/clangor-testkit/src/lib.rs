//! Fixtures and measurements for Clangor's tests. Everything here panics when it fails.
//!
//! | Module | Job |
//! |---|---|
//! | `bink` | Bink files of random but legal sound |
//! | `midi` | Standard MIDI Files |
//! | `munged` | Battlefront's munged levels, banks, streams and configs |
//! | `ogg` | Alters Ogg files without breaking their checksums |
//! | `random` | A seeded generator |
//! | `pulse` | A private PulseAudio server, and a recorder of what it plays (Linux only) |
//! | `signal` | Tones, and measurements of level, pitch, steps and distortion |
//! | `sony` | The PlayStation 2's `.hd` and `.bd` banks |
//! | `soundfont` | SoundFont banks of either version |
//! | `spectrum` | Power by frequency, and the pitch of one sound against another |
//! | `wav` | WAV files, written without the product's own writer |
//! | `wait` | [`wait_until`] and [`wait_for`], which tests use in place of fixed sleeps |

pub mod bink;
pub mod midi;
pub mod munged;
pub mod ogg;
#[cfg(target_os = "linux")]
pub mod pulse;
mod random;
mod signal;
pub mod sony;
pub mod soundfont;
mod spectrum;
mod wait;
mod wav;

pub use random::Random;
pub use signal::{Signal, decibels};
pub use spectrum::{Alignment, Spectrum};
pub use wait::{wait_for, wait_until};
pub use wav::{float_wav, pcm_wav, with_loop};
