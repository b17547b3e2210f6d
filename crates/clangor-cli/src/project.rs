//! A loaded project, and its names looked up.

use std::collections::HashSet;
use std::hash::Hash;
use std::path::PathBuf;

use clangor::{Bank, Diagnostic, Loader, tools};
use clangor_script::{Definitions, Profile, Symbol, hash, nearest, split_kind};

use crate::arguments::{Rules, Source};
use crate::console;
use crate::failure::{Failure, Result};
use crate::inputs::Inputs;
use crate::known_names::KnownNames;

/// When a name is unknown and nothing is like it, up to this many others are offered.
const MOST_NAMES_OFFERED: usize = 8;

pub struct Project {
    pub bank: Bank,
    pub definitions: Definitions,
    pub diagnostics: Vec<Diagnostic>,
    pub profile: Profile,
}

impl Project {
    pub fn read(source: &Source) -> Result<Self> {
        Self::read_sparing(source, None, [])
    }

    /// Also fails if one of `outputs` is a file that the project loads. The `sound` that was
    /// asked for keeps its name, even if a munged file has only its hash.
    pub fn read_sparing<'a>(
        source: &Source,
        sound: Option<&str>,
        outputs: impl IntoIterator<Item = &'a PathBuf>,
    ) -> Result<Self> {
        Self::read_with(Bank::loader(), source, sound, outputs)
    }

    /// Also checks every byte of a built bank.
    pub fn read_thoroughly(source: &Source) -> Result<Self> {
        Self::read_with(tools::thorough_loader(), source, None, [])
    }

    /// An engine that is given this project's bank reloads it as its files are saved.
    pub fn watch(source: &Source, sound: Option<&str>) -> Result<Self> {
        Self::read_with(Bank::loader().watch(true), source, sound, [])
    }

    fn read_with<'a>(
        loader: Loader,
        source: &Source,
        sound: Option<&str>,
        outputs: impl IntoIterator<Item = &'a PathBuf>,
    ) -> Result<Self> {
        let inputs = Inputs::default();
        let project = Self::load(loader_for(loader, source, sound, &inputs)?, &source.rules)?;
        inputs.spare(outputs)?;
        Ok(project)
    }

    pub fn load(loader: Loader, rules: &Rules) -> Result<Self> {
        let bank = under(loader, rules).load()?;
        let (definitions, diagnostics) = tools::inspect(&bank);
        let profiles = &definitions.profiles;
        let profile = find("profile", bank.profile(), profiles, |one| &one.name)?.clone();
        if rules.profile.is_none() && tools::holds_battlefront_files(&bank) {
            console::note(match bank.profile() {
                "battlefront" => {
                    "using the `battlefront` profile, for a `.req` or munged file; `--profile` chooses another"
                }
                _ => {
                    "there are `.req` or munged files here; add `--profile battlefront` for the game's own rules"
                }
            });
        }
        Ok(Self {
            bank,
            definitions,
            diagnostics,
            profile,
        })
    }

    /// Counts the project's problems in one line, apart from those that have been `shown`.
    pub fn mention_problems(&self, shown: &[Diagnostic]) {
        let shown: HashSet<_> = shown.iter().map(identity).collect();
        let others = self.diagnostics.iter();
        let others = others.filter(|one| !shown.contains(&identity(one)));
        if let Some(tally) = console::tally(others) {
            let also = if shown.is_empty() { "" } else { "also " };
            console::note(format_args!(
                "the project {also}has {tally}; run `clangor check` for details"
            ));
        }
    }
}

/// Gives a loader the paths and names of `source`, to be read through `inputs`.
pub fn loader_for(
    loader: Loader,
    source: &Source,
    sound: Option<&str>,
    inputs: &Inputs,
) -> Result<Loader> {
    let loader = loader.file_system(inputs.clone());
    let loader = loader.names(KnownNames::read(&source.names.paths, inputs)?.hashes.iter());
    let loader = loader.names(sound.map(|sound| split_kind(sound).1));
    Ok(source.paths.iter().fold(loader, Loader::path))
}

pub fn under(mut loader: Loader, rules: &Rules) -> Loader {
    if let Some(language) = &rules.language {
        loader = loader.language(language);
    }
    if let Some(profile) = &rules.profile {
        loader = loader.profile(profile);
    }
    rules.platform.into_iter().fold(loader, Loader::platform)
}

/// What tells one diagnostic from another.
pub fn identity(one: &Diagnostic) -> impl Hash + Eq + use<> {
    let place = (one.path().to_owned(), one.line(), one.column());
    (place, one.message().to_owned())
}

/// The item that has the `wanted` name, or a failure that says what there is instead.
pub fn find<'a, T>(
    kind: &str,
    wanted: &str,
    items: &'a [T],
    name: impl Fn(&T) -> &Symbol,
) -> Result<&'a T> {
    let wanted_hash = hash(wanted);
    if let Some(item) = items.iter().find(|item| name(item).hash() == wanted_hash) {
        return Ok(item);
    }
    let names: Vec<_> = items.iter().map(|item| name(item).text()).collect();
    let help = match (nearest(wanted, names.iter().copied()), names.len()) {
        (Some(guess), _) => format!("did you mean `{guess}`?"),
        (None, 0) => format!("the project has no {kind}s"),
        (None, ..=MOST_NAMES_OFFERED) => format!("the project has `{}`", names.join("`, `")),
        (None, _) => "`clangor list` shows what the project has".to_owned(),
    };
    Err(Failure::new(format!("no {kind} named `{wanted}`")).with_help(help))
}
