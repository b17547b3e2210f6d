//! W1: 256 looping mono voices over 32 one-second 16-bit samples, at pitches from 0.8 to 1.25, in 3D.

use std::f64::consts::TAU;

use super::{SECONDS, Workload, scatter};
use crate::sample::Sample;
use crate::scene::{BLOCK_SECONDS, Motion, Scene, Voice, blocks_in, stillness};

/// The workload by which Clangor is judged.
pub const MOVING: Workload = Workload::new("W1 moving", moving);
/// The same with no movement.
pub const STILL: Workload = Workload::new("W1 still", still);

/// How many voices there are.
pub const VOICES: usize = 256;
/// How many samples they share.
pub const SAMPLES: usize = 32;
const LOWEST_PITCH: f64 = 0.8;
const HIGHEST_PITCH: f64 = 1.25;
const LOWEST_TONE: f64 = 1000.0;
/// Keeps the mix under full scale, so that no engine's clipping makes tones of its own.
const GAIN: f32 = 1.0 / 32.0;
/// Metres by which a voice swings in and out, once in 2π seconds. Doppler then changes in every block,
/// but by 0.12% at most, which keeps each tone clear of its neighbours.
const SWING: f64 = 0.4;

/// Every voice is moved before every block.
pub fn moving() -> Scene {
    Scene {
        blocks: orbits(VOICES),
        ..still()
    }
}

/// The moves of so many voices, for every block.
pub fn orbits(voices: usize) -> Vec<Vec<Motion>> {
    let moves = |block| {
        let time = block as f64 * BLOCK_SECONDS;
        (0..voices).map(|voice| motion(voice, time)).collect()
    };
    (0..blocks_in(SECONDS)).map(moves).collect()
}

/// The voices stay where they start, and no engine is told anything.
pub fn still() -> Scene {
    let voice = |index| Voice {
        sample: index % SAMPLES,
        pitch: pitch(index) as f32,
        position: motion(index, 0.0).position,
    };
    Scene {
        samples: samples(sample_hertz),
        voices: (0..VOICES).map(voice).collect(),
        distinct: VOICES,
        gain: GAIN,
        blocks: stillness(SECONDS),
        ..Scene::default()
    }
}

/// 32 samples in 16 bits, each with a phase of its own.
pub fn samples(hertz: impl Fn(usize) -> u32) -> Vec<Sample> {
    let sample = |index| Sample::sine(hertz(index), TAU * scatter(index, 2.0)).in_16_bits();
    (0..SAMPLES).map(sample).collect()
}

/// The pitch of one of the 256 voices.
pub fn pitch(voice: usize) -> f64 {
    pitch_at(voice as f64 / (VOICES - 1) as f64)
}

/// The pitch that lies a share of the way from the lowest to the highest.
pub fn pitch_at(share: f64) -> f64 {
    LOWEST_PITCH * (HIGHEST_PITCH / LOWEST_PITCH).powf(share)
}

/// Puts the voices on a ladder of tones 0.7% apart, from 1 to 6 kHz. The eight voices of a sample take
/// every eighth rung, so eight samples fill 64 rungs, and the next eight start above them.
fn sample_hertz(sample: usize) -> u32 {
    let rung = sample / 8 * 64 + sample % 8;
    let step = (pitch(SAMPLES) / pitch(0)).powf(1.0 / 8.0);
    (LOWEST_TONE * step.powi(rung as i32) / pitch(sample)).round() as u32
}

/// Each voice circles the listener at its own speed and elevation, between 4 and 13 m away.
pub fn motion(voice: usize, time: f64) -> Motion {
    let position = |time: f64| {
        let swing = SWING * (time + TAU * scatter(voice, 2.0)).sin();
        let distance = 4.5 + 8.0 * scatter(voice, 3.0) + swing;
        let turn_rate = (0.3 + 0.7 * scatter(voice, 5.0)) * [1.0, -1.0][voice % 2];
        let azimuth = TAU * scatter(voice, 7.0) + turn_rate * time;
        let (up, level) = (scatter(voice, 11.0) - 0.5).sin_cos();
        [level * azimuth.sin(), up, -level * azimuth.cos()].map(|part| part * distance)
    };
    const MOMENT: f64 = 1e-6;
    let (now, next) = (position(time), position(time + MOMENT));
    Motion {
        position: now.map(|part| part as f32),
        velocity: std::array::from_fn(|axis| ((next[axis] - now[axis]) / MOMENT) as f32),
    }
}
