//! `clangor audit`: what a project's scenes leave unheard.

use clangor::Finding;
use clangor::tools::Take;
use serde_json::{Value, json};

use crate::arguments::Audit;
use crate::cast::Cast;
use crate::console;
use crate::draft::Draft;
use crate::failure::{Failure, Result};
use crate::journal::Journal;
use crate::project::Project;

pub fn run(arguments: &Audit) -> Result {
    let Audit { source, mixing, .. } = arguments;
    let project = Project::read_sparing(source, None, &mixing.trace)?;
    let all = || {
        project
            .definitions
            .scenes
            .iter()
            .map(|scene| scene.name.text().to_owned())
            .collect()
    };
    let names: Vec<String> = if arguments.scene.is_empty() {
        all()
    } else {
        arguments.scene.clone()
    };
    project.mention_problems(&[]);

    let casts = names
        .iter()
        .map(|name| Cast::despite_errors(&project, name, mixing));
    let casts = casts.collect::<Result<Vec<_>>>()?;
    let Some((first, others)) = casts.split_first() else {
        let help =
            "write a `Scene` that does what the game does, or call `Engine::audit` from the game";
        return Err(Failure::new("the project has no scenes").with_help(help));
    };
    let mut journal = Journal::open("Auditing", first, mixing.trace.as_deref())?;
    let mut perform = |mut take: Take| -> Result<Take> {
        while take.next_audio().is_some() {
            journal.record(|| take.next_event())?;
        }
        Ok(take)
    };
    let mut take = perform(Take::new(
        first.bank.clone(),
        first.settings.clone(),
        first.scene.clone(),
    )?)?;
    for cast in others {
        take = perform(take.then(cast.bank.clone(), cast.settings.clone(), cast.scene.clone())?)?;
    }
    Draft::publish(journal.close())?;

    let audit = take.audit();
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

fn to_json(finding: &Finding) -> Value {
    json!({
        "kind": finding.gap().to_string(),
        "name": finding.name(),
        "file": finding.place().map(|(path, _)| path.to_string_lossy()),
        "line": finding.place().map(|(_, line)| line),
        "message": finding.message(),
    })
}
