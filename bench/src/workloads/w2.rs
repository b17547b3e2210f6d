//! W2: W1 moving, with a low-pass filter and a reverb send on each voice, and one reverb.

use super::{Workload, w1};
use crate::scene::Scene;

/// The workload.
pub const WORK: Workload = Workload::new("W2", scene);

/// Low enough that the reverb cannot cancel a voice's own tone. The level does not change the work.
const SEND: f32 = 0.2;

/// Its scene.
pub fn scene() -> Scene {
    Scene {
        is_filtered: true,
        send: Some(SEND),
        ..w1::moving()
    }
}
