//! Says why names have no audio, with one error for each cause.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use clangor_script::{
    Diagnostic, ListEntry, SampleKey, Sound, SoundKind, Suggester, Symbol, Tally,
};

use super::catalogue::{Catalogue, Scope};
use super::finder::{folder_meant, stem};
use super::shortage::{self, Lack, Shortage, template_help};

pub(super) enum Cause {
    Unknown,
    /// Only a list has the name, and what this entry points to is not there.
    Absent(ListEntry),
    /// Only other languages have the name. This is the index of one's file.
    Foreign(usize),
    /// The index of its file, and what is wrong with that.
    Unplayable(usize, String),
}

struct Use {
    key: SampleKey,
    kind: SoundKind,
    stream: Option<Symbol>,
    name: Symbol,
    cause: Cause,
}

/// What one error stands for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Subject {
    Name(SampleKey),
    /// A `Stream` that names nothing.
    UnknownStream(Scope),
    /// A stream list that has come without its audio.
    EmptyStream(Scope),
}

/// The uses of names that have no audio.
#[derive(Default)]
pub(super) struct Missing {
    uses: Vec<Use>,
    /// How many names each `Stream` has audio for.
    found: HashMap<Scope, usize>,
    /// The folders in which a file that a list points to was found.
    stocked: HashSet<PathBuf>,
}

impl Missing {
    pub fn add(&mut self, sound: &Sound, name: &Symbol, cause: Cause) {
        self.uses.push(Use {
            key: SampleKey::of(sound, name.hash()),
            kind: sound.kind,
            stream: sound.stream.clone(),
            name: name.clone(),
            cause,
        });
    }

    pub fn note_found(&mut self, scope: Scope, entry: Option<&ListEntry>) {
        *self.found.entry(scope).or_default() += 1;
        self.stocked.extend(entry.map(folder_of));
    }

    /// The names whose audio is there, and cannot be played.
    pub fn spoilt(&self) -> impl Iterator<Item = SampleKey> {
        let uses = self.uses.iter();
        uses.filter(|used| matches!(used.cause, Cause::Unplayable(..)))
            .map(|used| used.key)
    }

    /// Reports the errors, and gives each name the one that explains it.
    pub fn explain(
        &self,
        catalogue: &Catalogue,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Vec<(SampleKey, Diagnostic)> {
        let mut suggesters = HashMap::new();
        let mut suggest = |scope: Scope, name: &str| {
            let known = || Suggester::new(catalogue.names.get(&scope).iter().map(String::as_str));
            // A name has no folder or extension, though people often write them.
            let suggester = suggesters.entry(scope).or_insert_with(known);
            suggester.nearest(stem(name))
        };
        let mut streams = Suggester::new(catalogue.scopes.iter().map(String::as_str));
        let (mut errors, mut lacks) = (Vec::new(), Vec::new());
        for uses in self.by_subject(catalogue).groups() {
            let (subject, first) = uses[0];
            let error = match (subject, &first.stream, &first.cause) {
                (Subject::UnknownStream(_), Some(stream), _) => {
                    let guess = streams.nearest(stem(stream.text()));
                    unknown_stream(stream, first, guess)
                }
                (Subject::EmptyStream(_), Some(stream), Cause::Absent(entry)) => {
                    let message = format!("no audio for any segment of `{stream}`");
                    absent(Diagnostic::error(stream.span(), message), entry)
                }
                _ => one_name(first, catalogue, &mut suggest),
            };
            let error = error.with_count(uses.len());
            errors.extend(uses.iter().map(|(_, used)| (used.key, error.clone())));
            let config = |name: &Symbol| {
                name.span()
                    .path()
                    .parent()
                    .map(Path::to_owned)
                    .unwrap_or_default()
            };
            let mut names: Vec<_> = uses.iter().map(|(_, used)| &used.name).collect();
            let shortage = match (subject, &first.stream, &first.cause) {
                (Subject::UnknownStream(_), Some(stream), _) => {
                    names = vec![stream];
                    Shortage::Streams
                }
                (.., Cause::Absent(entry)) => Shortage::Files(folder_of(entry)),
                (.., Cause::Unplayable(_, cause)) => Shortage::Unplayable(cause.clone()),
                _ if is_templated(first, catalogue) => Shortage::Templates,
                _ => Shortage::Names(config(&first.name), first.kind.entry_word()),
            };
            lacks.push(Lack {
                shortage,
                names,
                error,
            });
        }
        diagnostics.extend(shortage::gather(&lacks, &self.stocked, catalogue));
        errors
    }

    /// A `Stream` is blamed only where it explains most of what is wrong with its names.
    fn by_subject(&self, catalogue: &Catalogue) -> Tally<Subject, (Subject, &Use)> {
        let known: HashSet<_> = catalogue
            .scopes
            .iter()
            .map(|name| Scope::named(name))
            .collect();
        let mut lost: HashMap<_, HashSet<_>> = HashMap::new();
        for used in &self.uses {
            let scope = Scope::of(used.stream.as_ref());
            lost.entry(scope).or_default().insert(used.key);
        }
        let mut subjects = Tally::default();
        for used in &self.uses {
            let scope = Scope::of(used.stream.as_ref());
            let (lost, found) = (lost[&scope].len(), *self.found.get(&scope).unwrap_or(&0));
            let is_unknown = !known.contains(&scope);
            let subject = match used.cause {
                _ if scope == Scope::ANYWHERE => Subject::Name(used.key),
                Cause::Unknown | Cause::Absent(_) if is_unknown && lost > found => {
                    Subject::UnknownStream(scope)
                }
                Cause::Absent(_) if found == 0 && lost > 1 => Subject::EmptyStream(scope),
                _ => Subject::Name(used.key),
            };
            subjects.add(subject, (subject, used));
        }
        subjects
    }
}

fn folder_of(entry: &ListEntry) -> PathBuf {
    folder_meant(entry.path.span().path(), entry.path.text())
}

fn is_templated(used: &Use, catalogue: &Catalogue) -> bool {
    !used.kind.is_streamed() && catalogue.templated.contains(&used.name.hash())
}

fn unknown_stream(stream: &Symbol, first: &Use, guess: Option<&str>) -> Diagnostic {
    let message = format!("no stream list, archive or folder of audio named `{stream}`");
    let error = Diagnostic::error(stream.span(), message).with_suggestion(guess);
    let label = format!("this {} is found nowhere else", first.kind.entry_word());
    error.with_related(first.name.span(), label)
}

fn one_name<'a>(
    used: &Use,
    catalogue: &Catalogue,
    suggest: &mut impl FnMut(Scope, &str) -> Option<&'a str>,
) -> Diagnostic {
    let (name, what) = (&used.name, used.kind.entry_word());
    let error = |message| Diagnostic::error(name.span(), message);
    match &used.cause {
        Cause::Unplayable(file, cause) => {
            let path = catalogue.files[*file].file.path.display();
            error(format!("cannot load `{path}`: {cause}"))
        }
        Cause::Absent(entry) => absent(error(format!("no audio for {what} `{name}`")), entry),
        Cause::Foreign(file) => {
            let language = catalogue
                .languages
                .chosen()
                .map_or("", |chosen| chosen.name.text());
            let path = catalogue.files[*file].file.path.display();
            error(format!("no audio for {what} `{name}` in `{language}`, or in a language that it falls back on"))
                .with_help(format!("`{path}` is in another; give the first language every line"))
        }
        Cause::Unknown if is_templated(used, catalogue) => error(format!(
            "the sample `{name}` is only in a template bank, which holds no audio"
        ))
        .with_help(template_help(catalogue)),
        Cause::Unknown => {
            let stream = used.stream.as_ref();
            let near = stream.and_then(|_| suggest(Scope::of(stream), name.text()));
            let guess = near.or_else(|| suggest(Scope::ANYWHERE, name.text()));
            error(format!("no {what} named `{name}`")).with_suggestion(guess)
        }
    }
}

fn absent(error: Diagnostic, entry: &ListEntry) -> Diagnostic {
    match &entry.alias {
        Some(alias) => error.with_related(
            alias.span(),
            "its list makes it an alias of this, which has no audio",
        ),
        None => error.with_related(
            entry.path.span(),
            "its list points to this file, which is not there",
        ),
    }
}
