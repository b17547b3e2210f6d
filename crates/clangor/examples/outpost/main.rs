//! The audio of a small, complete game: a rifle, footsteps on two surfaces, a truck, two rooms, music, dialogue that
//! ducks it, a pause menu, volume sliders, and a level that is loaded and unloaded.
//!
//! Read `audio.rs` for the code, and `common.snd` and `level.snd` for the sounds.

mod audio;
mod game;
mod recordings;
#[cfg(test)]
mod tests;

use std::thread;
use std::time::{Duration, Instant};

use clangor::{Engine, Settings};

use audio::Audio;
use game::{FRAMES_A_SECOND, Happening, SECONDS, World};

fn main() -> Result<(), clangor::Error> {
    let mut world = World::new();
    let mut audio = Audio::new(
        Engine::open(audio::common_bank()?, Settings::default())?,
        &world,
    )?;
    let (start, frame_length) = (Instant::now(), Duration::from_secs(1) / FRAMES_A_SECOND);
    for frame in 0..SECONDS * FRAMES_A_SECOND {
        let happenings = world.advance(frame);
        for happening in happenings
            .iter()
            .filter(|it| !matches!(it, Happening::Step(_)))
        {
            println!("{happening:?}");
        }
        if let Some(subtitle) = audio.update(&world, &happenings, frame_length.as_secs_f64())? {
            println!("    \"{subtitle}\"");
        }
        thread::sleep((frame_length * (frame + 1)).saturating_sub(start.elapsed()));
    }
    Ok(())
}
