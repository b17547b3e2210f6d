//! `clangor replay`: a game's capture, to a WAV file.

use std::path::PathBuf;

use clangor::tools::{Capture, Ledger, Likeness, Performance, Replay};

use super::render;
use crate::arguments::{Encoding, Mixing, Rules, Source};
use crate::console;
use crate::draft::Draft;
use crate::failure::Result;
use crate::inputs::Inputs;
use crate::journal::Journal;
use crate::project::Project;

#[derive(clap::Args)]
#[command(mut_arg("rate", |it| it.hide(true)))]
#[command(mut_arg("seconds", |it| it.help("Stops after this long")))]
#[command(mut_arg("profile", |it| it.help("A profile in place of the game's")))]
#[command(mut_arg("seed", |it| it.help("A seed in place of the game's")))]
#[command(mut_arg("layout", |it| it.help("Speakers in place of the game's")))]
pub struct Arguments {
    /// A file that a game has written with `Settings::capture`
    pub capture: PathBuf,
    /// A project to use in place of the sounds that the game had
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    /// The WAV file to write, or - for standard output
    #[arg(short, long, value_name = "FILE")]
    pub output: PathBuf,
    #[command(flatten)]
    pub encoding: Encoding,
    #[command(flatten)]
    pub rules: Rules,
    #[command(flatten)]
    pub mixing: Mixing,
}

pub fn run(arguments: &Arguments) -> Result {
    let Arguments {
        capture,
        output,
        encoding,
        rules,
        mixing,
        ..
    } = arguments;
    let outputs = || mixing.trace.iter().chain(&encoding.plot).chain([output]);
    render::check_outputs(mixing, encoding, output)?;
    spare(std::slice::from_ref(capture), outputs())?;
    let opened = Capture::open(capture)?;
    let source = Source {
        paths: arguments.paths.clone(),
        rules: rules.clone(),
        names: Default::default(),
    };
    let project = stand_in(source, &opened, outputs())?;

    let changes = mixing.changes(project.as_ref(), rules)?;
    let mut replay = Replay::new(opened, changes, Ledger::default())?;
    warn_of_caveats(capture, &replay);
    let draft = Draft::create(output)?;
    let journal = Journal::of_game("Replaying", replay.seconds(), mixing.trace.as_deref())?;
    let title = capture.file_name().unwrap_or_default().to_string_lossy();
    render::write(&mut replay, 0.0, journal, &title, encoding, draft)?;
    match replay.likeness() {
        Likeness::Same => {
            console::note("by the capture's checksums, this is what the game produced")
        }
        Likeness::SameUntil(seconds) => console::warning(format_args!(
            "by the capture's checksums, this differs from what the game produced after {seconds:.3} s"
        )),
        Likeness::Unknown => {}
    }
    Ok(())
}

/// Fails if an output would replace one of the captures.
pub fn spare<'a>(captures: &[PathBuf], outputs: impl IntoIterator<Item = &'a PathBuf>) -> Result {
    let inputs = Inputs::default();
    captures.iter().for_each(|capture| inputs.add(capture));
    inputs.spare(outputs)
}

/// The project that takes the place of the game's banks, if there is one. It is loaded by the game's rules, unless
/// others were asked for.
pub fn stand_in<'a>(
    mut source: Source,
    capture: &Capture,
    outputs: impl IntoIterator<Item = &'a PathBuf>,
) -> Result<Option<Project>> {
    if source.paths.is_empty() {
        return Ok(None);
    }
    source
        .rules
        .profile
        .get_or_insert_with(|| capture.profile().to_owned());
    let project = Project::read_sparing(&source, None, outputs)?;
    project.mention_problems(&[]);
    Ok(Some(project))
}

pub fn warn_of_caveats(capture: &std::path::Path, replay: &Replay) {
    for caveat in replay.caveats() {
        console::warning(format_args!("`{}`: {caveat}", capture.display()));
    }
}
