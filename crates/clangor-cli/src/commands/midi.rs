//! `clangor midi`: a song through SoundFonts, as a project of one `Midi`.

use std::fmt::Write;
use std::io::Read;
use std::path::{Path, PathBuf};

use clangor::{Bank, Severity, tools};

use super::{play, render};
use crate::arguments::Midi;
use crate::cast::Cast;
use crate::console;
use crate::failure::{Failure, Result};
use crate::inputs::Inputs;
use crate::project::Project;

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
        loader = loader.file(alias, read(&inputs, path)?);
    }
    inputs.spare(mixing.trace.iter().chain(&encoding.plot).chain(output))?;
    let project = Project::load(loader, &arguments.rules)?;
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

fn read(inputs: &Inputs, path: &Path) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    inputs
        .read(path)?
        .read_to_end(&mut bytes)
        .map_err(|cause| Failure::reading(path, cause))?;
    Ok(bytes)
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
