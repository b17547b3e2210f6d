//! Gathers errors about missing audio, so that a project which lacks thousands of files still gets
//! a report that can be read.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use clangor_formats::munged::COMMON_BANK;
use clangor_script::{Diagnostic, Symbol, Tally};

use super::catalogue::Catalogue;
use super::names_in_brief;

/// Up to this many errors of one kind in one place are shown one by one.
pub(super) const MOST_APART: usize = 10;
/// With more errors than this in all, fewer are: enough that a slip in a new folder stands out.
const FLOOD: usize = 50;
const MOST_APART_IN_FLOOD: usize = 2;

/// What errors must share to be gathered.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Shortage {
    /// Lists point into this folder, and the files are not there.
    Files(PathBuf),
    /// Only template banks have the names.
    Templates,
    /// Configs in this folder name things of this kind that nothing has.
    Names(PathBuf, &'static str),
    /// No list, archive or folder has the streams' names.
    Streams,
    /// Audio cannot be loaded, for this reason.
    Unplayable(String),
}

/// One error, and the names that have no audio because of it.
pub(super) struct Lack<'a> {
    pub shortage: Shortage,
    pub names: Vec<&'a Symbol>,
    pub error: Diagnostic,
}

/// `stocked` has the folders in which a listed file was found.
pub(super) fn gather(
    lacks: &[Lack],
    stocked: &HashSet<PathBuf>,
    catalogue: &Catalogue,
) -> Vec<Diagnostic> {
    // A folder with none of its files has been left out whole, and so have the others like it.
    let mut groups = Tally::default();
    for lack in lacks {
        let is_bare =
            matches!(&lack.shortage, Shortage::Files(folder) if !stocked.contains(folder));
        groups.add((!is_bare).then_some(&lack.shortage), lack);
    }
    let mut errors = Vec::new();
    for group in groups.groups() {
        let most = match group[0].shortage {
            Shortage::Templates => 1,
            Shortage::Names(..) if lacks.len() > FLOOD => MOST_APART_IN_FLOOD,
            _ => MOST_APART,
        };
        match group.len() > most {
            true => errors.push(summary(group, catalogue)),
            false => errors.extend(group.iter().map(|lack| lack.error.clone())),
        }
    }
    errors
}

fn summary(group: &[&Lack], catalogue: &Catalogue) -> Diagnostic {
    let mut seen = HashSet::new();
    let all = group
        .iter()
        .flat_map(|lack| lack.names.iter().map(|name| (*lack, *name)));
    let all: Vec<_> = all.filter(|(_, name)| seen.insert(name.hash())).collect();
    let count = all.len();
    let names = names_in_brief(all.iter().map(|(_, name)| name), count);
    let error =
        |message| Diagnostic::error(all[0].1.span(), message).with_label("this is the first");
    match &group[0].shortage {
        Shortage::Files(_) => {
            let mut by_folder = Tally::default();
            for (lack, _) in &all {
                if let Shortage::Files(folder) = &lack.shortage {
                    by_folder.add(folder, folder.as_path());
                }
            }
            let mut folders: Vec<_> = by_folder
                .groups()
                .map(|files| (files[0], files.len()))
                .collect();
            folders.sort_by_key(|(_, files)| std::cmp::Reverse(*files));
            let message = match folders[..] {
                [(folder, _)] => format!(
                    "`{}` lacks {count} audio files that lists point to: {names}",
                    shown(folder).display()
                ),
                _ => format!(
                    "{count} audio files that lists point to are missing, with all the audio of {} folders",
                    folders.len()
                ),
            };
            error(message).with_help(format!(
                "{}for a game's own audio, add its `{COMMON_BANK}` and `.lvl` files to the project",
                counts(&folders)
            ))
        }
        Shortage::Templates => error(format!(
            "{count} samples are only in template banks, which hold no audio: {names}"
        ))
        .with_help(template_help(catalogue)),
        Shortage::Names(folder, noun) => {
            let folder = shown(folder).display();
            error(format!(
                "the configs in `{folder}` name {count} {noun}s that are nowhere in the project: {names}"
            ))
        }
        Shortage::Streams => error(format!(
            "{count} streams have no list, archive or folder of audio: {names}"
        ))
        .with_help("add the `.req` or `.lvl` that has them, such as the game's `global.lvl`"),
        Shortage::Unplayable(cause) => {
            error(format!("cannot load the audio of {count} names: {cause}"))
                .with_help(format!("they are {names}"))
        }
    }
}

/// The folders that lack most, from where their paths part, if there are several.
fn counts(folders: &[(&Path, usize)]) -> String {
    if folders.len() < 2 {
        return String::new();
    }
    let holds_all = |root: &&Path| folders.iter().all(|(folder, _)| folder.starts_with(root));
    let root = folders[0]
        .0
        .ancestors()
        .find(holds_all)
        .unwrap_or(Path::new(""));
    let count = |(folder, files): &(&Path, usize)| {
        format!(
            "{files} in `{}`",
            shown(folder.strip_prefix(root).unwrap_or(folder)).display()
        )
    };
    let first: Vec<_> = folders.iter().take(MOST_APART).map(count).collect();
    let rest = if folders.len() > MOST_APART {
        ", and fewer in the rest"
    } else {
        ""
    };
    format!("{}{rest}; ", first.join(", "))
}

fn shown(folder: &Path) -> &Path {
    if folder.as_os_str().is_empty() {
        Path::new(".")
    } else {
        folder
    }
}

/// What to do about a sample that only a template bank has.
pub(super) fn template_help(catalogue: &Catalogue) -> String {
    match catalogue.has_common_bank {
        true => format!("`{COMMON_BANK}` is loaded and lacks the audio; add the bank that has it"),
        false => format!(
            "the audio is in the game's `{COMMON_BANK}`, which is not loaded; add it to the project, or put it beside the level"
        ),
    }
}

/// Warns, for each config, of the samples that have audio which the game would never load.
pub(super) fn unbanked(names: &[&Symbol]) -> Vec<Diagnostic> {
    let mut by_config = Tally::default();
    for name in names {
        by_config.add(name.span().path(), *name);
    }
    let warn = |names: &[&Symbol]| {
        let message = match names {
            [name] => format!("the sample `{name}` exists, but is in no loaded bank"),
            _ => format!(
                "{} samples exist, but are in no loaded bank: {}",
                names.len(),
                names_in_brief(names.iter(), names.len())
            ),
        };
        Diagnostic::warning(names[0].span(), message)
            .with_label("the game would be silent")
            .with_help("a sample needs a line in a `.sfx` or `.asfx` list that a `.req` names under \"bnk\"")
    };
    by_config.groups().map(warn).collect()
}
