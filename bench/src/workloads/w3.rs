//! W3: W1 moving, binaural.

use super::{Workload, w1};
use crate::scene::{Output, Scene};

/// The workload.
pub const WORK: Workload = Workload::new("W3", scene);

/// An HRTF can raise a tone by 12 dB, and the mix has to stay under the limiters.
const HEADROOM: f32 = 0.25;

/// Its scene.
pub fn scene() -> Scene {
    let scene = w1::moving();
    Scene {
        output: Output::Binaural,
        gain: scene.gain * HEADROOM,
        ..scene
    }
}
