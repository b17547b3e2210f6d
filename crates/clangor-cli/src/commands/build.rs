//! `clangor build`: a project as one bank file.

use std::collections::HashSet;
use std::io::Seek;
use std::path::PathBuf;

use clangor::{Bank, Diagnostic, Loader, Severity, tools};
use clap::Args;

use crate::arguments::Source;
use crate::console;
use crate::draft::Draft;
use crate::failure::{Failure, Result};
use crate::inputs::Inputs;
use crate::project::{find, identity, loader_for, under};

#[derive(Args)]
#[command(mut_arg("language", |it| it.help("The one language to pack [default: all of them]")))]
pub struct Build {
    #[command(flatten)]
    source: Source,
    /// The bank file to write, or - for standard output
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// A project or bank that the game loads with this one, whose definitions this one uses; may be repeated
    #[arg(long, value_name = "PATH")]
    base: Vec<PathBuf>,
    /// Writes the bank even if the project has errors
    #[arg(long)]
    allow_errors: bool,
}

pub fn run(arguments: &Build) -> Result {
    let (rules, inputs) = (&arguments.source.rules, Inputs::default());
    let base = under(Bank::loader().file_system(inputs.clone()), rules);
    let base = match &arguments.base[..] {
        [] => None,
        paths => Some(paths.iter().fold(base, Loader::path).load()?),
    };
    let loader = under(
        loader_for(tools::thorough_loader(), &arguments.source, None, &inputs)?,
        rules,
    );
    let build = tools::Build::new(&base.iter().fold(loader, Loader::base))?;
    inputs.spare([&arguments.output])?;

    let (definitions, problems) = survey(&build, base.as_ref())?;
    let (errors, warnings): (Vec<_>, Vec<_>) = problems
        .into_iter()
        .partition(|one| one.severity() == Severity::Error);
    if !errors.is_empty() && !arguments.allow_errors {
        console::diagnostics(&errors);
        let message = format!(
            "the project has {}, so no bank was written",
            console::counted(errors.len(), "error")
        );
        return Err(Failure::new(message).with_help(
            "`--base` names a bank whose definitions it uses, and `--allow-errors` builds it as it is",
        ));
    }
    if let Some(tally) = console::tally(errors.iter().chain(&warnings)) {
        console::note(format_args!(
            "the project has {tally}; run `clangor check` for details"
        ));
    }

    let mut draft = Draft::create(&arguments.output)?;
    let size = build
        .write(&mut draft)
        .and_then(|()| draft.stream_position());
    let size = size.map_err(|cause| Failure::writing(&arguments.output, &cause))?;
    Draft::publish([draft])?;
    let languages: Vec<_> = build.editions().iter().filter_map(Bank::language).collect();
    console::say(format_args!(
        "Wrote {}{} to `{}` ({}).",
        console::counted(definitions, "definition"),
        if languages.is_empty() {
            String::new()
        } else {
            format!(" in {}", languages.join(", "))
        },
        arguments.output.display(),
        indicatif::HumanBytes(size)
    ));
    Ok(())
}

/// How many definitions the bank adds to its base, and the problems that it adds in any language.
fn survey(build: &tools::Build, base: Option<&Bank>) -> Result<(usize, Vec<Diagnostic>)> {
    let (given, known) = tools::inspect(&tools::join(base));
    let mut seen: HashSet<_> = known.iter().map(identity).collect();
    let (mut count, mut problems) = (0, Vec::new());
    for edition in build.editions() {
        let (definitions, found) = tools::inspect(&tools::join(base.into_iter().chain([edition])));
        find("profile", edition.profile(), &definitions.profiles, |one| {
            &one.name
        })?;
        count = definitions.objects().count() - given.objects().count();
        problems.extend(found.into_iter().filter(|one| seen.insert(identity(one))));
    }
    Ok((count, problems))
}
