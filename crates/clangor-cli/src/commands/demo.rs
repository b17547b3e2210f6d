//! `clangor demo`: the built-in project, to the speakers or to a file.

use std::path::{Path, PathBuf};

use clangor::Bank;

use super::{play, render};
use crate::arguments::{Encoding, Mixing, Rules, Speakers, Subject};
use crate::cast::Cast;
use crate::failure::Result;
use crate::project::Project;
use crate::{console, demo};

const FALLBACK: &str = "clangor-demo.wav";

#[derive(clap::Args)]
pub struct Demo {
    /// Writes this WAV file, and plays nothing
    #[arg(short, long, value_name = "FILE", conflicts_with = "device")]
    pub output: Option<PathBuf>,
    #[command(flatten)]
    pub encoding: Encoding,
    #[command(flatten)]
    pub speakers: Speakers,
    /// One of the built-in profiles [default: modern]
    #[arg(long, value_name = "NAME")]
    pub profile: Option<String>,
    #[command(flatten)]
    pub mixing: Mixing,
}

pub fn run(arguments: &Demo) -> Result {
    let Demo {
        mixing, speakers, ..
    } = arguments;
    let files = demo::files().into_iter();
    let loader = files.fold(Bank::loader(), |loader, (path, bytes)| {
        loader.file(path, bytes)
    });
    let subject = Subject {
        sound: None,
        scene: Some(demo::SCENE.to_owned()),
    };
    let cast = Cast::choose(
        &Project::load(loader, &Rules::of_profile(arguments.profile.clone()))?,
        &subject,
        mixing,
    )?;

    if arguments.output.is_none() {
        let show = play::open(&cast, speakers)?;
        let Some(absence) = play::absence(&show, speakers) else {
            console::say(demo::PROGRAMME_NOTE);
            return play::perform(show, &cast, mixing);
        };
        console::note(format_args!("{absence}; writing a file instead"));
    }
    let path = arguments.output.as_deref().unwrap_or(Path::new(FALLBACK));
    render::to_file(&cast, demo::SCENE, mixing, &arguments.encoding, path)
}
