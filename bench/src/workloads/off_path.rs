//! W1 moving, with one thing made awkward.

use std::f64::consts::TAU;

use super::{Workload, scatter, w1};
use crate::sample::{SAMPLE_RATE, Sample};
use crate::scene::{BLOCK_SECONDS, Output, Scene};

/// Every one.
pub const ALL: [Workload; 7] = [
    Workload::new("Stereo sources", stereo),
    Workload::new("Pitch 0.25", || pitched(0.25, 500.0)),
    Workload::new("Pitch 4", || pitched(4.0, 1_000.0)),
    Workload::new("Pitch that changes every block", sweeping),
    Workload::new("Loops of 20 frames", short_loops),
    Workload::new("7.1 output", surround),
    Workload::new("500 MB of samples", large),
];

/// The ratio between neighbouring tones.
const RUNG: f64 = 1.007;
const LOOP_FRAMES: usize = 20;
/// The cycles in each short loop. They are octaves apart, so their ranges of tones do not meet.
const LOOP_CYCLES: [u32; 3] = [1, 2, 4];
const SWEEP_HERTZ: f64 = 2.0;
const SAMPLE_BYTES: usize = 500_000_000;

fn stereo() -> Scene {
    let mut scene = w1::moving();
    for sample in &mut scene.samples {
        *sample = sample.in_stereo().in_16_bits();
    }
    scene
}

/// The eight voices of each sample are within 2.5% of `pitch`, so that each has a tone of its own.
fn pitched(pitch: f64, lowest_tone: f64) -> Scene {
    let each = w1::VOICES / w1::SAMPLES;
    let middle = (each - 1) as f64 / 2.0;
    let mut scene = w1::moving();
    let tone = |sample| lowest_tone * RUNG.powf((sample * each) as f64 + middle);
    scene.samples = w1::samples(|sample| (tone(sample) / pitch).round() as u32);
    for (index, voice) in scene.voices.iter_mut().enumerate() {
        let own = tone(voice.sample) * RUNG.powf((index / w1::SAMPLES) as f64 - middle);
        voice.pitch = (own / f64::from(scene.samples[voice.sample].hertz)) as f32;
    }
    scene
}

/// The game sets every voice's pitch before every block, to sweep it over the whole of W1's range.
pub fn sweeping() -> Scene {
    let mut scene = w1::moving();
    let pitch = |voice, block| {
        let cycles = SWEEP_HERTZ * (1.0 + scatter(voice, 13.0)) * block as f64 * BLOCK_SECONDS;
        w1::pitch_at(0.5 + 0.5 * (TAU * (cycles + scatter(voice, 17.0))).sin()) as f32
    };
    let pitches = |block| (0..w1::VOICES).map(|voice| pitch(voice, block)).collect();
    scene.pitches = (0..scene.blocks.len()).map(pitches).collect();
    scene
}

/// Every voice goes round its loop about 24 times in a block.
pub fn short_loops() -> Scene {
    let mut scene = w1::moving();
    let sample = |cycles| {
        let sine = Sample::sine(cycles * SAMPLE_RATE / LOOP_FRAMES as u32, 0.0);
        sine.excerpt(0, LOOP_FRAMES).in_16_bits()
    };
    scene.samples = LOOP_CYCLES.map(sample).into();
    for (index, voice) in scene.voices.iter_mut().enumerate() {
        voice.sample = index % LOOP_CYCLES.len();
    }
    // Evenly spaced tones that start in phase come back into phase, and would wake the limiter.
    scene.gain /= 4.0;
    scene
}

fn surround() -> Scene {
    Scene {
        output: Output::Surround71,
        ..w1::moving()
    }
}

/// Each voice has a sample of its own, 22 s long, so no frame is read twice.
fn large() -> Scene {
    let mut scene = w1::moving();
    let frames = SAMPLE_BYTES / w1::VOICES / size_of::<i16>();
    let shared = std::mem::take(&mut scene.samples);
    for (index, voice) in scene.voices.iter_mut().enumerate() {
        scene
            .samples
            .push(shared[voice.sample].excerpt(index, frames));
        voice.sample = index;
    }
    scene
}
