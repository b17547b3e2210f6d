//! `clangor midi`: a song through SoundFonts, as a project of one `Midi`.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use clangor::{Bank, Severity, tools};

use super::{play, render};
use crate::arguments::{Encoding, Mixing, Rules, Speakers, up_to};
use crate::cast::Cast;
use crate::console;
use crate::failure::{Failure, Result};
use crate::inputs::Inputs;
use crate::project::Project;

/// As large as the format of a SoundFont allows.
const LARGEST_RIFF: u64 = 1 << 32;

#[derive(clap::Args)]
pub struct Midi {
    /// A Standard MIDI File
    pub song: PathBuf,
    /// An .sf2 or .sbk; may be repeated, and a later one's presets replace an earlier one's
    #[arg(long, value_name = "FILE", required_unless_present = "user_bank")]
    pub bank: Vec<PathBuf>,
    /// An .sf2 or .sbk to load as bank 1, where songs for the AWE32 look for their own
    #[arg(long, value_name = "FILE")]
    pub user_bank: Option<PathBuf>,
    /// Writes this WAV file, or - for standard output, and plays nothing
    #[arg(short, long, value_name = "FILE", conflicts_with = "device")]
    pub output: Option<PathBuf>,
    /// Scales the level
    #[arg(long, value_name = "GAIN", default_value = "1", value_parser = up_to(10.0), allow_negative_numbers = true)]
    pub gain: f64,
    /// Scales what is sent to the reverb
    #[arg(long, value_name = "GAIN", default_value = "1", value_parser = up_to(10.0), allow_negative_numbers = true)]
    pub reverb: f64,
    /// Scales what is sent to the chorus
    #[arg(long, value_name = "GAIN", default_value = "1", value_parser = up_to(10.0), allow_negative_numbers = true)]
    pub chorus: f64,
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

pub fn run(arguments: &Midi) -> Result {
    let Midi {
        song,
        mixing,
        speakers,
        output,
        encoding,
        gain,
        reverb,
        chorus,
        ..
    } = arguments;
    let banks = arguments.bank.iter().map(|path| (path, 0));
    let banks: Vec<_> = banks
        .chain(arguments.user_bank.iter().map(|path| (path, 1)))
        .collect();

    // The files may be called anything, so the project knows them by names of its own.
    let mut aliases = vec![("song.mid".to_owned(), song)];
    let mut text = format!(
        r#"Midi() {{ Name("song"); Song("song"); Gain({gain}); ReverbGain({reverb}); ChorusGain({chorus});"#
    );
    for (number, (path, offset)) in banks.into_iter().enumerate() {
        aliases.push((format!("bank{number}.sf2"), path));
        _ = write!(text, r#" SoundFont("bank{number}", {offset});"#);
    }
    let (inputs, mut loader) = (
        Inputs::default(),
        Bank::loader().file("song.snd", text + " }"),
    );
    for (alias, path) in &aliases {
        loader = loader.file(alias, inputs.read_whole(path, LARGEST_RIFF)?);
    }
    inputs.spare(mixing.trace.iter().chain(&encoding.plot).chain(output))?;
    let project = Project::load(loader, &Rules::of_profile(arguments.profile.clone()))?;
    report(&project, &aliases)?;

    let cast = Cast {
        bank: project.bank.clone(),
        settings: mixing.settings(project.profile.name.text())?,
        scene: clangor_script::Scene {
            duration: mixing.seconds,
            ..tools::audition(&project.definitions.sounds[0])
        },
        soloist: None,
    };
    match output {
        Some(path) => {
            let title = song.file_name().unwrap_or_default().to_string_lossy();
            render::to_file(&cast, &title, mixing, encoding, path)
        }
        None => play::on_speakers(&cast, speakers, mixing, "`-o` writes the song to a file"),
    }
}

/// Shows the problems under the files' own names, and fails on the first error.
fn report(project: &Project, aliases: &[(String, &PathBuf)]) -> Result {
    for problem in &project.diagnostics {
        let mut message = problem.message().to_owned();
        for (alias, path) in aliases {
            message = message.replace(&format!("`{alias}`"), &format!("`{}`", path.display()));
            if problem.path() == Path::new(alias) {
                message = format!("`{}`: {message}", path.display());
            }
        }
        match problem.severity() {
            Severity::Error => return Err(Failure::new(message)),
            _ => console::warning(message),
        }
    }
    Ok(())
}
