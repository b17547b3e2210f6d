//! One playing of a scene, recorded and timed.

use std::time::Instant;

use rustix::time::{ClockId, clock_gettime};

use crate::contestant::Player;
use crate::scene::{BLOCK, Scene, stillness};

/// What came out, and how long it took.
pub struct Take {
    /// Interleaved.
    pub audio: Vec<f32>,
    /// The processor time of the whole.
    pub nanoseconds: f64,
    pub blocks: Vec<BlockTime>,
    /// After each block, how many voices the engine said that it had. Empty if it does not say.
    pub voices: Vec<usize>,
}

/// Seconds by the wall clock, which is far cheaper to read than processor time.
#[derive(Clone, Copy)]
pub struct BlockTime {
    /// The game's calls and the rendering.
    pub whole: f64,
    /// The rendering alone, which is all that an audio thread has to do.
    pub render: f64,
}

impl Take {
    /// Plays the whole of a scene.
    pub fn of(player: &mut dyn Player, scene: &Scene) -> Self {
        let (count, length) = (scene.blocks.len(), BLOCK * scene.output.channels());
        // Zeros would be mapped only when first written, which is inside the timing.
        let mut audio = vec![f32::NAN; count * length];
        let (mut blocks, mut voices) = (Vec::with_capacity(count), Vec::with_capacity(count));
        let mut out = vec![0.0; length];
        let start = thread_nanoseconds();
        for (moves, kept) in scene.blocks.iter().zip(audio.chunks_mut(length)) {
            let began = Instant::now();
            player.steer(moves);
            let steered = Instant::now();
            player.render(&mut out);
            let ended = Instant::now();
            blocks.push(BlockTime {
                whole: (ended - began).as_secs_f64(),
                render: (ended - steered).as_secs_f64(),
            });
            voices.extend(player.voices());
            kept.copy_from_slice(&out);
        }
        let nanoseconds = thread_nanoseconds() - start;
        Self {
            audio,
            nanoseconds,
            blocks,
            voices,
        }
    }

    /// Stops the voices of a player in stereo, and gives the `seconds` that follow.
    pub fn after_stopping(player: &mut dyn Player, seconds: f64) -> Vec<f32> {
        player.stop();
        let silence = Scene {
            blocks: stillness(seconds),
            ..Scene::default()
        };
        Self::of(player, &silence).audio
    }
}

/// The processor time that this thread has had.
pub fn thread_nanoseconds() -> f64 {
    let time = clock_gettime(ClockId::ThreadCPUTime);
    time.tv_sec as f64 * 1e9 + time.tv_nsec as f64
}
