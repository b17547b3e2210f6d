//! `clangor check`: every problem in a project.

use clangor::{Diagnostic, Severity, tools};
use serde_json::{Value, json};

use crate::arguments::Survey;
use crate::console;
use crate::failure::{Failure, Result};
use crate::project::Project;

pub fn run(arguments: &Survey) -> Result {
    let project = Project::read_thoroughly(&arguments.source)?;
    let mut problems = project.diagnostics;
    problems.extend(tools::check_unused_audio(&project.bank));
    Diagnostic::sort(&mut problems);

    if arguments.json {
        console::json(&problems.iter().map(to_json).collect())?;
    } else {
        console::diagnostics(&problems);
        let checked = console::counted(project.definitions.objects().count(), "definition");
        let tally = console::tally(problems.iter());
        let found = tally.as_deref().unwrap_or("no problems");
        console::result(|out| writeln!(out, "Checked {checked}: {found}."))?;
    }
    if problems.iter().any(|one| one.severity() == Severity::Error) {
        return Err(Failure::REPORTED);
    }
    Ok(())
}

fn to_json(problem: &Diagnostic) -> Value {
    json!({
        "severity": problem.severity().to_string(),
        "file": problem.path().to_string_lossy(),
        "line": problem.line(),
        "column": problem.column(),
        "message": problem.message(),
        "suggestion": problem.suggestion(),
        "rendered": problem.to_string(),
    })
}
