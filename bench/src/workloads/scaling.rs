//! W1 with more voices, and W5 with fewer and more emitters.

use super::{Workload, scatter, w1, w5};
use crate::scene::{Scene, Voice};

/// Each with its number of audible voices.
pub const VOICES: [(usize, Workload); 3] = [
    (w1::VOICES, w1::MOVING),
    (1_024, Workload::new("1,024 voices", || voices(1_024))),
    (4_096, Workload::new("4,096 voices", || voices(4_096))),
];

/// Each with its number of emitters. The moves of the last take 1.5 GB.
pub const EMITTERS: [(usize, Workload); 3] = [
    (1_000, Workload::new("1,000 emitters", || w5::scene(1_000))),
    (w5::EMITTERS, w5::WORK),
    (100_000, Workload::new("100,000 emitters", throng)),
];

/// The added samples start here and rise by this much, so that at any pitch they are below W1's tones.
const LOWEST_HERTZ: usize = 200;
const STEP_HERTZ: usize = 13;

/// Among so many, Clangor can take a few blocks to find a sound for a voice that has come free.
fn throng() -> Scene {
    Scene {
        idle_voices: 1.0,
        ..w5::scene(100_000)
    }
}

/// W1, and further voices like its own on 32 further samples. The spectrum has no room to give those a
/// tone each.
pub fn voices(count: usize) -> Scene {
    let mut scene = w1::still();
    let low = w1::samples(|index| (LOWEST_HERTZ + STEP_HERTZ * index) as u32);
    scene.samples.extend(low);
    scene.voices.extend((w1::VOICES..count).map(|index| Voice {
        sample: w1::SAMPLES + index % w1::SAMPLES,
        pitch: w1::pitch_at(scatter(index, 13.0)) as f32,
        position: w1::motion(index, 0.0).position,
    }));
    scene.gain *= (w1::VOICES as f32 / count as f32).sqrt();
    scene.blocks = w1::orbits(count);
    scene
}
