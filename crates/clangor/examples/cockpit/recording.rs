//! Writes the project, and renders the game through it.

use std::path::Path;
use std::{fs, io};

use clangor::{Engine, Renderer};
use clangor_testkit::Signal;

use crate::font;
use crate::game::{Game, SECONDS, TICKS_A_SECOND};

const TEXTS: [(&str, &str); 4] = [
    ("mix.snd", include_str!("project/mix.snd")),
    ("scene.snd", include_str!("project/scene.snd")),
    ("sounds.snd", include_str!("project/sounds.snd")),
    ("watchers.snd", include_str!("project/watchers.snd")),
];

pub fn write_project(folder: &Path) -> io::Result<()> {
    fs::create_dir_all(folder)?;
    for (name, text) in TEXTS {
        fs::write(folder.join(name), text)?;
    }
    fs::write(folder.join("pod.sbk"), font::bytes())
}

/// What each speaker plays through the whole game.
pub fn record(audio: &mut Engine, renderer: &mut Renderer) -> Vec<Signal> {
    let mut game = Game::new(audio);
    // These are the only sounds that any code names.
    audio.play_on(game.mech, "mech");
    audio.play_on(game.missile, "missile");
    for subsystem in game.subsystems {
        audio.play_on(subsystem, "subsystem");
    }

    let tick = renderer.channels() * audio.rate() as usize / TICKS_A_SECOND;
    let mut output = vec![0.0; tick * TICKS_A_SECOND * SECONDS];
    for buffer in output.chunks_mut(tick) {
        game.tick(audio);
        audio.update();
        renderer.render(buffer);
    }
    audio.update();
    Signal::split(audio.rate(), renderer.channels(), &output)
}
