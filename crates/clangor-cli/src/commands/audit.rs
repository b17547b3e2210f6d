//! `clangor audit`: what a project's scenes, or a game's captures, leave unheard.

use clangor::Finding;
use clangor::tools::{Capture, Ledger, Performance, Replay, Take, is_capture};
use serde_json::{Value, json};

use super::replay;
use crate::arguments::{Mixing, Source, up_to};
use crate::cast::Cast;
use crate::console;
use crate::draft::Draft;
use crate::failure::{Failure, Result};
use crate::journal::Journal;
use crate::project::Project;

#[derive(clap::Args)]
#[command(mut_arg("paths", |it| it.help("A project's folders and files, captures, or both")))]
pub struct Audit {
    #[command(flatten)]
    pub source: Source,
    /// A scene to run; may be repeated [default: all of them, unless there is a capture]
    #[arg(long, value_name = "NAME")]
    pub scene: Vec<String>,
    /// Fails if a smaller share of the watchers has fired and of the sounds has been heard
    #[arg(long, value_name = "PERCENT", value_parser = up_to(100.0), allow_negative_numbers = true)]
    pub min_coverage: Option<f64>,
    /// Prints one JSON object
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub mixing: Mixing,
}

pub fn run(arguments: &Audit) -> Result {
    let Audit { source, mixing, .. } = arguments;
    let (captures, paths): (Vec<_>, _) = source
        .paths
        .iter()
        .cloned()
        .partition(|path| is_capture(path));
    replay::spare(&captures, &mixing.trace)?;
    let source = Source {
        paths,
        rules: source.rules.clone(),
        names: source.names.clone(),
    };
    let opened = captures.iter().map(|path| Capture::open(path));
    let opened = opened.collect::<std::result::Result<Vec<_>, _>>()?;
    let project = match opened.first() {
        Some(capture) => replay::stand_in(source, capture, &mixing.trace)?,
        None => Some(
            Project::read_sparing(&source, None, &mixing.trace)
                .inspect(|it| it.mention_problems(&[]))?,
        ),
    };
    let casts = casts(arguments, project.as_ref(), captures.is_empty())?;

    let trace = mixing.trace.as_deref();
    let mut journal = match casts.first() {
        Some(first) if captures.is_empty() => Journal::open("Auditing", first, trace)?,
        _ => Journal::of_game("Auditing", None, trace)?,
    };
    let (mut ledger, mut audit) = (Ledger::default(), None);
    let mut perform = |take: &mut dyn Performance| -> Result<Ledger> {
        while take.next_audio()?.is_some() {
            journal.record(|| take.next_event())?;
        }
        audit = Some(take.audit());
        Ok(take.take_ledger())
    };
    for cast in &casts {
        let (bank, settings) = (cast.bank.clone(), cast.settings.clone());
        ledger = perform(&mut Take::after(
            ledger,
            bank,
            settings,
            cast.scene.clone(),
        )?)?;
    }
    for (path, capture) in captures.iter().zip(opened) {
        let changes = mixing.changes(project.as_ref(), &arguments.source.rules)?;
        let mut replay = Replay::new(capture, changes, ledger)?;
        replay::warn_of_caveats(path, &replay);
        ledger = perform(&mut replay)?;
    }
    let help = "write a `Scene` that does what the game does, or give a capture of the game";
    let audit = audit.ok_or_else(|| Failure::new("the project has no scenes").with_help(help))?;
    Draft::publish(journal.close())?;

    let percent = 100.0 * audit.coverage();
    if arguments.json {
        let findings: Vec<_> = audit.findings().iter().map(to_json).collect();
        console::json(&json!({ "coverage": percent, "findings": findings }))?;
    } else {
        console::result(|out| writeln!(out, "{audit}"))?;
    }
    match arguments.min_coverage {
        Some(least) if percent + 1e-9 < least => {
            Err(Failure::new(format!("the coverage is under {least}%")))
        }
        _ => Ok(()),
    }
}

/// The scenes that were asked for. If none were, `takes_all` decides between all and none.
fn casts(arguments: &Audit, project: Option<&Project>, takes_all: bool) -> Result<Vec<Cast>> {
    let mut names: Vec<_> = arguments.scene.iter().map(String::as_str).collect();
    let Some(project) = project else {
        return match names.is_empty() {
            true => Ok(Vec::new()),
            false => Err(Failure::wrong_call(
                "`--scene` needs a project beside the capture",
            )),
        };
    };
    if names.is_empty() && takes_all {
        names.extend(
            project
                .definitions
                .scenes
                .iter()
                .map(|scene| scene.name.text()),
        );
    }
    let cast = |name| Cast::despite_errors(project, name, &arguments.mixing);
    names.into_iter().map(cast).collect()
}

fn to_json(finding: &Finding) -> Value {
    json!({
        "kind": finding.gap().to_string(),
        "name": finding.name(),
        "file": finding.place().map(|(path, _)| path.to_string_lossy()),
        "line": finding.place().map(|(_, line)| line),
        "message": finding.message(),
    })
}
