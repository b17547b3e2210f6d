//! Half a minute in a mech's cockpit, under the `battletech` profile.
//!
//! `cargo run -p clangor --example cockpit -- DIR` writes the project to `DIR/project` and what the
//! pilot hears to `DIR/cockpit.wav`, and prints the audit.
//!
//! | Part | Job |
//! |---|---|
//! | `project/` | The sounds, the watchers that play them, a scene and a profile |
//! | `game` | A simulation, which only publishes values |
//! | `recording` | Attaches the watchers, and renders the game |
//! | `font` | The SoundFont's presets and zones |
//! | `samples`, `synthesis` | Its audio, and what that is made with |

mod font;
mod game;
mod recording;
mod samples;
mod synthesis;

use std::error::Error;
use std::path::PathBuf;
use std::{env, fs};

use clangor::{Bank, Engine, Settings};
use clangor_testkit::pcm_wav;

fn main() -> Result<(), Box<dyn Error>> {
    let folder = PathBuf::from(env::args_os().nth(1).ok_or("name a folder to write to")?);
    let (project, wav) = (folder.join("project"), folder.join("cockpit.wav"));
    recording::write_project(&project)?;

    let settings = Settings::default().profile("battletech");
    let (mut audio, mut renderer) = Engine::offline(Bank::load(&project)?, settings)?;
    for problem in audio.diagnostics() {
        eprintln!("{problem}");
    }
    let speakers = recording::record(&mut audio, &mut renderer);
    fs::write(&wav, pcm_wav(&speakers.iter().collect::<Vec<_>>()))?;

    println!("wrote {} and {}", project.display(), wav.display());
    println!("{}", audio.audit());
    Ok(())
}
