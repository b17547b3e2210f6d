//! Keeps a running game whole while its text is being edited: a definition that is saved with errors gives way to
//! its last good version.

use std::path::Path;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use crate::check::{Declaration, Setting};
use crate::{Config, Diagnostic, Span, Tally};

/// The word for a kind, and the hash of a name.
type Key = (&'static str, u32);

fn key(declaration: &Declaration) -> Key {
    (declaration.kind.word, declaration.name.hash())
}

/// The errors of each definition that has any. See [`Definitions::faults`](crate::Definitions::faults).
#[derive(Default)]
pub struct Faults(HashMap<usize, Vec<Diagnostic>>);

impl Faults {
    /// A keyword's address tells it from every other that is alive, even in another version of its file.
    fn address(keyword: &Span) -> usize {
        keyword.text().as_ptr().addr()
    }

    pub(crate) fn add(&mut self, keyword: &Span, errors: Vec<Diagnostic>) {
        if !errors.is_empty() {
            self.0.insert(Self::address(keyword), errors);
        }
    }

    fn of(&self, declaration: &Declaration) -> &[Diagnostic] {
        self.0
            .get(&Self::address(&declaration.keyword))
            .map_or(&[], Vec::as_slice)
    }
}

/// Changes `new` so that it has the version in `old` of each definition that an edit has broken or lost, and says so
/// among the diagnostics. Returns whether there was any.
///
/// Only an error that the old version lacked counts, since a project may well have some for good.
pub fn mend<'a>(
    new: &mut [Config],
    faults: &Faults,
    old: &[Config],
    old_faults: impl Fn() -> &'a Faults,
    diagnostics: &mut Vec<Diagnostic>,
) -> bool {
    let mut versions = Tally::default();
    for config in old {
        config
            .declarations
            .iter()
            .for_each(|one| versions.add(key(one), (config, one)));
    }
    let defined: HashSet<_> = new
        .iter()
        .flat_map(|config| &config.declarations)
        .map(|one| key(one))
        .collect();
    let old_configs: HashMap<_, _> = old.iter().map(|config| (&config.path, config)).collect();
    for config in new.iter_mut() {
        for declaration in &mut config.declarations {
            let errors = faults.of(declaration);
            let namesakes = versions.get(&key(declaration)).iter();
            let Some((_, good)) = namesakes.min_by_key(|(holder, _)| holder.path != config.path)
            else {
                continue;
            };
            let is_edited = || {
                !declaration.errors.is_empty()
                    || !Setting::are_alike(&declaration.settings, &good.settings)
            };
            if errors.is_empty() || !is_edited() {
                continue;
            }
            let is_new = |error: &&Diagnostic| {
                old_faults()
                    .of(good)
                    .iter()
                    .all(|known| known.message() != error.message())
            };
            let errors: Vec<_> = errors.iter().filter(is_new).collect();
            if !errors.is_empty() {
                // Those that were found by looking names up will not be found again.
                let is_in_text = |error: &&Diagnostic| {
                    declaration
                        .errors
                        .iter()
                        .any(|own| own.identity() == error.identity())
                };
                diagnostics.extend(
                    errors
                        .into_iter()
                        .filter(|error| !is_in_text(error))
                        .cloned(),
                );
                let message = format!(
                    "`{}` has errors, so its last good version is still in use",
                    declaration.name
                );
                diagnostics.push(Diagnostic::warning(declaration.name.span(), message));
                (*declaration, config.is_mended) = (Arc::clone(good), true);
            }
        }
        if let Some(before) = old_configs.get(&config.path) {
            config.recover(before, &defined, diagnostics);
        }
    }
    new.iter().any(|config| config.is_mended)
}

/// One version of one file.
#[derive(Clone)]
pub struct Text(Span);

impl Text {
    /// The file, as it was named when read.
    pub fn path(&self) -> &Path {
        self.0.path()
    }

    /// Reading this again gives the same config.
    pub fn as_str(&self) -> &str {
        self.0.text()
    }
}

/// How a config that has been mended is put together from versions of files, each known by a `T`.
pub struct Patchwork<T> {
    /// Each definition's file, and the byte of its text at which the definition begins.
    pub pieces: Vec<(T, usize)>,
    /// How many come before the statement at which the game would stop reading.
    pub stop: Option<usize>,
}

impl Config {
    /// A misspelt keyword or a lost brace can take a whole definition away. So while a file has errors that it did not
    /// have before, nothing is taken to have been deleted from it.
    fn recover(
        &mut self,
        before: &Self,
        defined: &HashSet<Key>,
        diagnostics: &mut Vec<Diagnostic>,
    ) {
        if self
            .errors
            .iter()
            .all(|error| before.errors.contains(error))
        {
            return;
        }
        self.errors.clone_from(&before.errors);
        if before.unknown.is_none() && self.unknown.take().is_some() {
            self.is_mended = true;
        }
        let all = before.declarations.iter().enumerate();
        for (rank, lost) in all.filter(|(_, one)| !defined.contains(&key(one))) {
            let message = format!(
                "`{}` is kept until this file's errors are mended",
                lost.name
            );
            diagnostics.push(Diagnostic::file_warning(&self.path, message));
            self.declarations
                .insert(rank.min(self.declarations.len()), Arc::clone(lost));
            self.is_mended = true;
        }
    }

    /// What it was read from, unless that was not text.
    pub fn text(&self) -> Option<Text> {
        self.text.clone().map(Text)
    }

    /// What it is made of, if that is not simply its [`text`](Self::text).
    pub fn patchwork(&self) -> Option<Patchwork<Text>> {
        let piece = |one: &Arc<Declaration>| (Text(one.keyword.whole()), one.keyword.range().start);
        self.is_mended.then(|| Patchwork {
            pieces: self.declarations.iter().map(piece).collect(),
            stop: self.unknown.as_ref().map(|(_, before)| *before),
        })
    }

    /// Makes it again from its [`patchwork`](Self::patchwork), with each text read.
    pub fn patch(&mut self, patchwork: Patchwork<&Self>) {
        let find = |(config, start): (&Self, usize)| {
            let all = &config.declarations;
            let found = all.binary_search_by_key(&start, |one| one.keyword.range().start);
            Some(Arc::clone(&all[found.ok()?]))
        };
        self.declarations = patchwork.pieces.into_iter().filter_map(find).collect();
        self.unknown = self
            .unknown
            .take()
            .map(|(keyword, _)| keyword)
            .zip(patchwork.stop);
        self.is_mended = true;
    }
}
