//! The scenes that are timed. A workload is a file here and an entry in [`all`].
//!
//! | Module | Work |
//! |---|---|
//! | `w1` | 256 looping voices in 3D |
//! | `w2` | The same, with filters and a reverb |
//! | `w5` | 10,000 loops and a hail of one-shots, for 256 voices |

pub mod w1;
pub mod w2;
pub mod w5;

use crate::scene::Scene;

/// The length of every workload.
const SECONDS: f64 = 10.0;

/// A scene with a name.
pub struct Workload {
    pub name: &'static str,
    pub scene: Scene,
}

/// Every workload.
pub fn all() -> Vec<Workload> {
    vec![w1::moving(), w1::still(), w2::workload(), w5::workload()]
}

/// Spreads indices evenly from 0 to 1, in an unrelated order for each prime.
fn scatter(index: usize, prime: f64) -> f64 {
    (index as f64 * prime.sqrt()).fract()
}
