//! The scenes that are timed.
//!
//! | Module | Work |
//! |---|---|
//! | `w1` | 256 looping voices in 3D |
//! | `w2` | The same, with filters and a reverb |
//! | `w3` | The same as W1, binaural |
//! | `w4` | 128 held notes of a SoundFont |
//! | `w5` | 10,000 loops and a hail of one-shots, for 256 voices |
//! | `scaling` | W1 with more voices, and W5 with fewer and more emitters |
//! | `off_path` | W1, with one thing made awkward |

pub mod off_path;
pub mod scaling;
pub mod w1;
pub mod w2;
pub mod w3;
pub mod w4;
pub mod w5;

use crate::scene::Scene;

/// The length of every workload.
const SECONDS: f64 = 10.0;

/// A scene with a name. Some are large, so each is built only when it is to be played.
#[derive(Clone, Copy)]
pub struct Workload {
    pub name: &'static str,
    pub build: fn() -> Scene,
}

impl Workload {
    const fn new(name: &'static str, build: fn() -> Scene) -> Self {
        Self { name, build }
    }
}

impl PartialEq for Workload {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

/// Spreads indices evenly from 0 to 1, in an unrelated order for each prime.
fn scatter(index: usize, prime: f64) -> f64 {
    (index as f64 * prime.sqrt()).fract()
}
