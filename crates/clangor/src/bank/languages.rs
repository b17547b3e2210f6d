//! Picks one language's take of each line of dialogue, and says which lines a language lacks.

use std::collections::{BTreeSet, HashMap, HashSet};

use clangor_script::{Diagnostic, Language, Tally, hash, nearest};

use super::catalogue::Scope;
use super::names_in_brief;
use crate::Error;

/// The language of `.stm` lists, where others such as `.stm_French` stand beside them.
const PLAIN_LISTS: &str = "english";

/// One file of a line, and the language folder that it is under, if any.
pub(super) type Take = (usize, Option<Scope>);

/// The project's languages, and the lines that have been asked for.
#[derive(Default)]
pub(super) struct Languages {
    /// Those that have a `Language`, and then those that only have stream lists.
    pub names: Vec<String>,
    /// The one among them that is loaded.
    pub name: Option<String>,
    all: Vec<Language>,
    /// An index into `all`, which has nothing at it if the project has no languages.
    chosen: usize,
    folders: HashSet<Scope>,
    /// Where takes may come from, with the lowest rank first. `None` is audio of no language.
    ranks: HashMap<Option<Scope>, usize>,
    /// The name of each line that has no take outside the languages' folders.
    lines: Vec<String>,
    /// The indices of the lines that each folder has, in rising order.
    recorded: Tally<Scope, usize>,
    /// The takes of every line that has been asked for, in every language.
    pub wanted: HashSet<usize>,
}

impl Languages {
    /// `listed` has the languages of the stream lists, which need no `Language`. Fails if a
    /// language is `asked` for that the project lacks.
    pub fn new(
        all: &[Language],
        listed: &BTreeSet<String>,
        asked: Option<&str>,
    ) -> Result<Self, Error> {
        let mut names: Vec<_> = all
            .iter()
            .map(|language| language.name.text().to_owned())
            .collect();
        let plain = (!listed.is_empty()).then_some(PLAIN_LISTS);
        for name in plain.into_iter().chain(listed.iter().map(String::as_str)) {
            if names.iter().all(|known| hash(known) != hash(name)) {
                names.push(name.to_owned());
            }
        }
        let asked = asked.map_or(Ok(0), |asked| find(&names, asked))?;
        let chosen = if asked < all.len() { asked } else { 0 };
        let mut visited = HashSet::new();
        let chain = std::iter::successors(all.get(chosen), |language| all.get(language.fallback?));
        let chain = chain.take_while(|language| visited.insert(language.name.hash()));
        let sources = chain.map(Some).chain([None, all.first()]);
        let mut ranks = HashMap::new();
        for (rank, source) in sources.enumerate() {
            ranks.entry(source.map(folder)).or_insert(rank);
        }
        Ok(Self {
            all: all.to_vec(),
            chosen,
            name: names.get(asked).cloned(),
            names,
            folders: all.iter().map(folder).collect(),
            ranks,
            ..Self::default()
        })
    }

    pub fn chosen(&self) -> Option<&Language> {
        self.all.get(self.chosen)
    }

    /// The innermost language folder among those that hold a file.
    pub fn folder_among(&self, holders: &[Scope]) -> Option<Scope> {
        holders
            .iter()
            .rfind(|holder| self.folders.contains(holder))
            .copied()
    }

    /// The file for the chosen language, among takes of one name that were found in `scope`.
    pub fn pick(&mut self, scope: Scope, name: &str, takes: &[Take]) -> Option<usize> {
        // A `Stream` that names a language's folder asks for that language.
        if let Some((file, _)) = takes.iter().find(|(_, folder)| *folder == Some(scope)) {
            return Some(*file);
        }
        self.note(name, takes);
        let ranked = |(file, folder): &Take| Some((self.ranks.get(folder)?, *file));
        takes.iter().filter_map(ranked).min().map(|(_, file)| file)
    }

    fn note(&mut self, name: &str, takes: &[Take]) {
        if takes.iter().all(|(_, folder)| folder.is_none()) {
            return;
        }
        let known = self.wanted.len();
        self.wanted.extend(takes.iter().map(|(file, _)| file));
        if self.wanted.len() > known && takes.iter().all(|(_, folder)| folder.is_some()) {
            for folder in takes.iter().filter_map(|(_, folder)| *folder) {
                self.recorded.add(folder, self.lines.len());
            }
            self.lines.push(name.to_owned());
        }
    }

    /// The warning for the lines that the chosen language lacks.
    pub fn gaps_of_chosen(&self) -> Option<Diagnostic> {
        self.gaps(self.chosen()?)
    }

    /// The same for each of the other languages.
    pub fn gaps_of_others(&self) -> impl Iterator<Item = Diagnostic> {
        let others = self
            .all
            .iter()
            .filter(|language| Some(&language.name) != self.chosen().map(|chosen| &chosen.name));
        others.filter_map(|language| self.gaps(language))
    }

    fn gaps(&self, language: &Language) -> Option<Diagnostic> {
        let recorded = self.recorded.get(&folder(language));
        let (count, total) = (self.lines.len() - recorded.len(), self.lines.len());
        if count == 0 {
            return None;
        }
        let lacking = (0..total).filter(|line| recorded.binary_search(line).is_err());
        let names = names_in_brief(lacking.map(|line| &self.lines[line]), count);
        let Language { name, folder, .. } = language;
        let lines = if total == 1 { "line" } else { "lines" };
        let message = format!("`{name}` lacks {count} of {total} {lines}: {names}");
        let help = format!("its audio belongs under a folder named `{folder}`");
        Some(Diagnostic::warning(name.span(), message).with_help(help))
    }
}

fn folder(language: &Language) -> Scope {
    Scope::named(language.folder.text())
}

pub(super) fn find(all: &[String], asked: &str) -> Result<usize, Error> {
    let found = all.iter().position(|name| hash(name) == hash(asked));
    found.ok_or_else(|| {
        let names: Vec<_> = all.iter().map(String::as_str).collect();
        let known = match names.is_empty() {
            true => "the project defines no `Language`".to_owned(),
            false => format!("the languages are `{}`", names.join("`, `")),
        };
        let guess = nearest(asked, names).map(|guess| format!(" (did you mean `{guess}`?)"));
        Error::new(format!(
            "no language named `{asked}`{}; {known}",
            guess.unwrap_or_default()
        ))
    })
}
