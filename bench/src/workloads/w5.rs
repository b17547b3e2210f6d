//! W5: 10,000 looping emitters, all moved 60 times a second, and 1,000 one-shots a second, for 256 voices.
//!
//! The nearest 224 loops are W1's, and keep their voices. The others sweep in and out between 20 and
//! 180 m, so that half are in range at any time. They and the one-shots, which are all in range, compete
//! for the last 32 voices.

use std::f64::consts::TAU;

use super::{SECONDS, Workload, scatter, w1};
use crate::sample::{SAMPLE_RATE, Sample};
use crate::scene::{BLOCK_SECONDS, Crowd, Motion, Scene, Voice};

/// The workload.
pub const WORK: Workload = Workload::new("W5", || scene(EMITTERS));

/// How many loops it has.
pub const EMITTERS: usize = 10_000;
const NEAREST: usize = 224;
/// The game's frames in a second.
pub const FRAME_RATE: usize = 60;
const SHOTS_A_SECOND: usize = 1_000;
/// A quarter of a second.
const SHOT_FRAMES: usize = SAMPLE_RATE as usize / 4;
/// Above all of W1's tones.
const SHOT_HERTZ: u32 = 9_000;
/// Metres to the nearest one-shot and to the farthest.
const SHOT_REACH: [f64; 2] = [15.0, 95.0];
/// The samples of the farther loops, which at any pitch are below all of W1's tones.
const FAR_HERTZ: [u32; 8] = [200, 250, 300, 350, 400, 450, 500, 550];
/// The least and the greatest mean distance of a farther loop, in metres.
const FAR_REACH: [f64; 2] = [35.0, 165.0];
/// Metres by which it swings in and out, once in 2π seconds.
const SWEEP: f64 = 15.0;

/// Its scene, with any number of loops.
pub fn scene(emitters: usize) -> Scene {
    let mut scene = w1::still();
    let first_far_sample = scene.samples.len();
    let far_samples = FAR_HERTZ.map(|hertz| Sample::sine(hertz, 0.0).in_16_bits());
    scene.samples.extend(far_samples);
    scene.voices.truncate(NEAREST);
    scene.voices.extend((NEAREST..emitters).map(|index| Voice {
        sample: first_far_sample + index % FAR_HERTZ.len(),
        pitch: w1::pitch(index % w1::VOICES) as f32,
        position: motion(index, 0.0).position,
    }));

    let frame_seconds = 1.0 / FRAME_RATE as f64;
    let frames = SECONDS as usize * FRAME_RATE;
    // A frame's calls are made before the block in which its time falls.
    for time in (0..frames).map(|frame| frame as f64 * frame_seconds) {
        let moves = (0..emitters).map(|index| motion(index, time));
        scene.blocks[(time / BLOCK_SECONDS) as usize] = moves.collect();
    }
    let shots_before = |frame| frame * SHOTS_A_SECOND / FRAME_RATE;
    let shots = |frame| {
        (shots_before(frame)..shots_before(frame + 1))
            .map(shot)
            .collect()
    };
    let crowd = Some(Crowd {
        audible: w1::VOICES,
        frame_seconds,
        one_shot: Sample::sine(SHOT_HERTZ, 0.0)
            .excerpt(0, SHOT_FRAMES)
            .in_16_bits(),
        shots: (0..frames).map(shots).collect(),
    });
    Scene {
        crowd,
        distinct: NEAREST,
        ..scene
    }
}

fn motion(index: usize, time: f64) -> Motion {
    if index < NEAREST {
        return w1::motion(index, time);
    }
    let [least, most] = FAR_REACH;
    let (sin, cos) = (time + TAU * scatter(index, 2.0)).sin_cos();
    let distance = least + (most - least) * scatter(index, 3.0) + SWEEP * sin;
    Motion {
        position: outwards(index, distance),
        velocity: outwards(index, SWEEP * cos),
    }
}

/// One-shots fall evenly over the ground.
fn shot(index: usize) -> [f32; 3] {
    let [least, most] = SHOT_REACH.map(|metres| metres * metres);
    outwards(index, (least + (most - least) * scatter(index, 5.0)).sqrt())
}

/// A level vector, on a bearing of its own for each index.
fn outwards(index: usize, length: f64) -> [f32; 3] {
    let (sin, cos) = (TAU * scatter(index, 7.0)).sin_cos();
    [sin, 0.0, -cos].map(|part| (part * length) as f32)
}
