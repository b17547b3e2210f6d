//! The scenes that are timed. A workload is a file here and an entry in [`all`].
//!
//! | Module | Work |
//! |---|---|
//! | `w1` | 256 looping voices in 3D |

pub mod w1;

use crate::scene::Scene;

/// A scene with a name.
pub struct Workload {
    pub name: &'static str,
    pub scene: Scene,
}

/// Every workload, in the order of the table's columns.
pub fn all() -> Vec<Workload> {
    vec![w1::moving(), w1::still()]
}
