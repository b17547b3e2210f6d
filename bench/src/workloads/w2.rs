//! W2: W1 moving, with a low-pass filter and a reverb send on each voice, and one reverb.

use super::{Workload, w1};
use crate::scene::Scene;

/// The workload's name.
pub const NAME: &str = "W2";

/// Low enough that the reverb cannot cancel a voice's own tone. The level does not change the work.
const SEND: f32 = 0.2;

/// The scene, with its name.
pub fn workload() -> Workload {
    let scene = Scene {
        is_filtered: true,
        send: Some(SEND),
        ..w1::moving().scene
    };
    Workload { name: NAME, scene }
}
