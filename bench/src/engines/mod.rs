//! The engines. A peer is a file here and a line in [`all`].
//!
//! | Module | Engine |
//! |---|---|
//! | `clangor` | Clangor, on each instruction set |
//! | `openal` | OpenAL Soft, loaded at run time |
//! | `miniaudio` | miniaudio, loaded at run time |
//! | `firewheel` | Firewheel |
//! | `kira` | Kira |
//! | `fluidsynth` | FluidSynth, loaded at run time |
//! | `library` | Loading those that are in C |

pub mod clangor;
mod firewheel;
#[allow(unsafe_code, reason = "FluidSynth is a C library")]
mod fluidsynth;
mod kira;
#[allow(unsafe_code, reason = "it loads C libraries")]
mod library;
#[allow(unsafe_code, reason = "miniaudio is a C library")]
mod miniaudio;
mod openal;

use crate::contestant::Contestant;
use crate::scene::DECAY;

/// Every contestant that can be had, in the order of the tables' rows, and why each other peer cannot.
pub fn all(portable: bool) -> (Vec<Contestant>, Vec<String>) {
    let (mut all, mut absent) = (clangor::contestants(portable), Vec::new());
    for (name, found) in [
        ("OpenAL Soft", openal::contestants()),
        ("miniaudio", miniaudio::contestant().map(|it| vec![it])),
        ("Firewheel", Ok(vec![firewheel::contestant()])),
        ("Kira", Ok(vec![kira::contestant()])),
        ("FluidSynth", fluidsynth::contestant().map(|it| vec![it])),
    ] {
        match found {
            Ok(modes) => all.extend(modes),
            Err(error) => absent.push(format!("{name} is left out: {error:#}")),
        }
    }
    (all, absent)
}

/// The feedback at which a Freeverb's combs decay in the scene's time.
fn freeverb_feedback() -> f64 {
    const MEAN_COMB_SECONDS: f64 = 1378.0 / 44_100.0;
    1e-3_f64.powf(MEAN_COMB_SECONDS / f64::from(DECAY))
}

/// The version of a crate that is built in.
fn locked_version(name: &str) -> String {
    include_str!("../../Cargo.lock")
        .split_once(&format!("name = \"{name}\""))
        .and_then(|(_, rest)| rest.split('"').nth(1))
        .expect("the lock file lists every dependency")
        .into()
}
