//! One config file, read and checked as far as it can be without the others.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::check::{self, Declaration};
use crate::schema::Kind;
use crate::{Diagnostic, Platform, Severity, SoundKind, Span, Symbol, repeats, syntax};

/// The most problems that are shown of one file.
const MOST_SHOWN: usize = 100;
/// A file with this many problems is not in the language at all. Each takes memory, so its readers stop there.
const MOST_PROBLEMS: usize = 100_000;

/// The objects of one file, with their names not yet looked up.
#[derive(Clone, Debug, Default)]
pub struct Config {
    pub(crate) path: PathBuf,
    /// All of its text, unless the file is not text.
    pub(crate) text: Option<Span>,
    /// The messages of its errors. Once [`mend`](crate::mend) has made up for some, those that it had before them.
    pub(crate) errors: Vec<String>,
    /// Whether its declarations are no longer just those of its text.
    pub(crate) is_mended: bool,
    pub(crate) declarations: Vec<Arc<Declaration>>,
    /// The first statement that is no known object, and how many declarations come before it.
    pub(crate) unknown: Option<(Symbol, usize)>,
    /// Its earliest position in each sequence that orders it.
    pub(crate) places: BTreeMap<u32, u32>,
}

impl Config {
    /// Reads what it can of a file, and adds a diagnostic for everything else.
    ///
    /// `path` only labels the diagnostics.
    pub fn read(
        path: impl AsRef<Path>,
        bytes: &[u8],
        platform: Platform,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Self {
        let known = diagnostics.len();
        let config = read_text(path.as_ref(), bytes, diagnostics, |file, found| {
            let mut declarations = Vec::new();
            let mut extents = Vec::new();
            let mut unknown = None;
            for statement in syntax::parse(file, platform, found) {
                if is_hopeless(found) {
                    break;
                }
                if unknown.is_none() && Kind::of_keyword(statement.keyword.hash()).is_none() {
                    unknown = Some((statement.keyword.clone(), declarations.len()));
                }
                if let Some(declaration) = check::declaration(&statement, found) {
                    declarations.push(declaration);
                    extents.push(statement.span.range());
                } else if check::is_stray_property(&statement)
                    && let Some(owner) = extents.last_mut()
                {
                    owner.end = statement.span.range().end;
                }
            }
            for error in found
                .iter()
                .filter(|found| found.severity() == Severity::Error)
            {
                let Some(at) = error.span().map(|span| span.range().start) else {
                    continue;
                };
                let index = extents.partition_point(|extent| extent.end <= at);
                if extents
                    .get(index)
                    .is_some_and(|extent| extent.contains(&at))
                {
                    declarations[index].errors.push(error.clone());
                }
            }
            Self {
                text: Some(file.clone()),
                declarations: declarations.into_iter().map(Arc::new).collect(),
                unknown,
                ..Self::default()
            }
        });
        let errors = diagnostics[known..]
            .iter()
            .filter(|one| one.severity() == Severity::Error);
        Self {
            path: path.as_ref().to_owned(),
            errors: errors.map(|error| error.message().to_owned()).collect(),
            ..config
        }
    }

    /// Says that the file could not be read, so that its being empty is not taken for an edit.
    pub fn mark_unreadable(&mut self) {
        self.errors.push("it cannot be read".into());
    }

    /// Its position in each sequence that orders it.
    pub fn places(&self) -> impl Iterator<Item = (u32, u32)> {
        self.places
            .iter()
            .map(|(&sequence, &position)| (sequence, position))
    }

    /// The same config, with the numbers of its sequences raised, so that they differ from another project's.
    pub fn with_sequences_from(&self, first: u32) -> Self {
        let places = self
            .places()
            .map(|(sequence, position)| (first.saturating_add(sequence), position));
        Self {
            places: places.collect(),
            ..self.clone()
        }
    }

    /// Says that this config is loaded at `position` of `sequence`, such as one `.req` file.
    ///
    /// A config may be in any number of sequences. Twice in one, it counts at the earlier position.
    pub fn place_in(&mut self, sequence: u32, position: u32) {
        let earliest = self.places.entry(sequence).or_insert(position);
        *earliest = position.min(*earliest);
    }

    /// The name of each object, in written order.
    pub fn names(&self) -> impl Iterator<Item = &Symbol> {
        self.declarations
            .iter()
            .map(|declaration| &declaration.name)
    }

    /// Whether anything in this file names a sample, a segment, a track, a SoundFont or a song.
    pub fn names_audio(&self) -> bool {
        let lists = SoundKind::ALL.map(SoundKind::list);
        self.declarations
            .iter()
            .flat_map(|declaration| &declaration.settings)
            .any(|setting| {
                let name = setting.property.name;
                let is_list = lists.contains(&Some(name)) && !setting.block.is_empty();
                is_list || matches!(name, "Patch" | "Song" | "SoundFont")
            })
    }
}

/// Whether a file that has had these problems is worth no more reading.
pub(crate) fn is_hopeless(found: &[Diagnostic]) -> bool {
    found.len() >= MOST_PROBLEMS
}

/// Decodes a file for `read`, and passes on what that finds, in order and at a readable length.
pub(crate) fn read_text<T: Default>(
    path: &Path,
    bytes: &[u8],
    diagnostics: &mut Vec<Diagnostic>,
    read: impl FnOnce(&Span, &mut Vec<Diagnostic>) -> T,
) -> T {
    let mut found = Vec::new();
    let result = match Span::of_file(path, bytes) {
        Ok(file) => read(&file, &mut found),
        Err(error) => {
            found.push(error);
            T::default()
        }
    };
    Diagnostic::sort(&mut found);
    if is_hopeless(&found) {
        let message = format!("this file has {MOST_PROBLEMS} problems or more, and is left out");
        let error = Diagnostic::file_error(path, message);
        diagnostics
            .push(error.with_help("see that it is the right file; its first problem follows"));
        diagnostics.push(found.swap_remove(0));
        return T::default();
    }
    let mut found = repeats::gather(found);
    let hidden = found.split_off(found.len().min(MOST_SHOWN));
    diagnostics.append(&mut found);
    if let Some(span) = hidden.first().and_then(Diagnostic::span) {
        let message = format!(
            "{} more problems in this file, from here on, are not shown",
            hidden.len()
        );
        let has_errors = hidden
            .iter()
            .any(|hidden| hidden.severity() == Severity::Error);
        diagnostics.push(if has_errors {
            Diagnostic::error(span, message)
        } else {
            Diagnostic::warning(span, message)
        });
    }
    result
}
