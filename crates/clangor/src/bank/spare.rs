//! The audio that a load leaves alone, which only a check of the whole project looks into.

use clangor_script::Diagnostic;

use super::audio_file::AudioFile;
use super::catalogue::{Catalogue, Origin};
use super::finder::last_step;
use super::role::has_foreign_format;
use super::{Clip, names_in_brief};

/// The files that no sound uses, and the takes of the languages that were not chosen.
#[derive(Default)]
pub(super) struct Spare {
    /// Each with whether it has been warned of for losing its name to another.
    unused: Vec<(AudioFile, bool)>,
    other_takes: Vec<AudioFile>,
    /// What could be found with no I/O.
    warnings: Vec<Diagnostic>,
}

impl Spare {
    pub fn gather(
        mut catalogue: Catalogue,
        is_loaded: impl Fn(usize) -> bool,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Self {
        let wanted = std::mem::take(&mut catalogue.languages.wanted);
        let mut spare = Self {
            unused: Vec::new(),
            other_takes: Vec::new(),
            warnings: catalogue.unused_clashes(|file| is_loaded(file) || wanted.contains(&file)),
        };
        spare.warnings.extend(catalogue.languages.gaps_of_others());
        for (index, known) in catalogue.files.into_iter().enumerate() {
            if is_loaded(index) {
                continue;
            }
            if wanted.contains(&index) {
                spare.other_takes.push(known.file);
            } else if known.file.raw.is_some() {
                // A game's own samples cost no I/O to check, and `clangor check` never sees them.
                try_unused(&known.file, diagnostics);
            } else if known.origin == Origin::Given && !has_foreign_format(&known.file.path) {
                spare
                    .unused
                    .push((known.file, catalogue.losers.contains(&index)));
            }
        }
        spare
    }

    /// Opens each file. The unused ones that nothing else is said of share one warning.
    pub fn check(&self) -> Vec<Diagnostic> {
        let mut warnings = self.warnings.clone();
        for file in &self.other_takes {
            try_file(file, "this would not load in its language", &mut warnings);
        }
        let mut idle = Vec::new();
        for (file, has_lost) in &self.unused {
            if try_unused(file, &mut warnings) && !has_lost {
                idle.push(file);
            }
        }
        warnings.extend(unused(&idle));
        Diagnostic::sort(&mut warnings);
        warnings
    }
}

fn unused(files: &[&AudioFile]) -> Option<Diagnostic> {
    let name = |file: &&AudioFile| last_step(&file.path.to_string_lossy()).to_owned();
    let message = match files.len() {
        1 => "no sound uses this file".to_owned(),
        count => format!(
            "no sound uses {count} audio files: {}",
            names_in_brief(files.iter().map(name), count)
        ),
    };
    let warning = Diagnostic::file_warning(&files.first()?.path, message);
    Some(warning.with_help("audio is loaded only if a `Sample`, `Segment` or `Track` names it"))
}

fn try_unused(file: &AudioFile, diagnostics: &mut Vec<Diagnostic>) -> bool {
    let what = if file.raw.is_some() { "sample" } else { "file" };
    let failure = format!("no sound uses this {what}, and it would not load");
    try_file(file, &failure, diagnostics)
}

/// Whether the file would load. Reads only the headers, since a folder may hold hours of music.
fn try_file(file: &AudioFile, failure: &str, diagnostics: &mut Vec<Diagnostic>) -> bool {
    let mut warnings = Vec::new();
    let result = Clip::load(file, true, &mut warnings);
    if let Err(cause) = &result {
        warnings.push(format!("{failure}: {cause}"));
    }
    let warn = |warning| Diagnostic::file_warning(&file.path, warning);
    diagnostics.extend(warnings.into_iter().map(warn));
    result.is_ok()
}
