//! Chooses among files that answer to one name, and warns of those that lose it.

use std::collections::HashSet;

use clangor_script::{Diagnostic, Tally, hash};

use super::catalogue::{Catalogue, Key, Known, Origin, Scope};
use super::finder::stem;
use super::languages::Take;
use super::role::has_foreign_format;

impl Catalogue {
    /// The language folder that a file is under.
    pub(super) fn language_of(&self, file: usize) -> Option<Scope> {
        self.languages.folder_among(&self.files[file].holders)
    }

    /// Of the files with a key, one for each language: the first in a format that can be decoded.
    /// The rest get a warning.
    pub(super) fn takes(
        &mut self,
        scope: Scope,
        key: Key,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Vec<Take> {
        let mut by_language = Tally::default();
        for &file in self.keys.get(&(scope, key)) {
            by_language.add(self.language_of(file), file);
        }
        let mut takes = Vec::new();
        for rivals in by_language.groups() {
            let is_foreign = |&file: &usize| has_foreign_format(&self.files[file].file.path);
            let winner = rivals
                .iter()
                .copied()
                .min_by_key(is_foreign)
                .unwrap_or(rivals[0]);
            for &loser in rivals {
                if loser != winner && self.losers.insert(loser) {
                    diagnostics.push(clash(&self.files[winner], &self.files[loser], key));
                }
            }
            takes.push((winner, self.language_of(winner)));
        }
        takes
    }

    /// The clashes among given files that no sound has asked for, and no list tells apart.
    pub(super) fn unused_clashes(&mut self, is_used: impl Fn(usize) -> bool) -> Vec<Diagnostic> {
        let listed = self
            .list_entries()
            .map(|entry| hash(stem(entry.path.text())));
        let listed: HashSet<_> = listed.collect();
        let mut names = HashSet::new();
        let mut warnings = Vec::new();
        for index in 0..self.files.len() {
            let name = hash(&self.files[index].name);
            let is_idle =
                |&file: &usize| !is_used(file) && self.files[file].origin == Origin::Given;
            let namesakes = self.keys.get(&(Scope::ANYWHERE, Key::Name(name)));
            if names.insert(name) && !listed.contains(&name) && namesakes.iter().all(is_idle) {
                self.takes(Scope::ANYWHERE, Key::Name(name), &mut warnings);
            }
        }
        warnings
    }
}

fn clash(winner: &Known, loser: &Known, key: Key) -> Diagnostic {
    let (name, other) = (&winner.name, &loser.name);
    let is_collision = key == Key::Name(hash(other)) && name.to_lowercase() != other.to_lowercase();
    let message = match is_collision {
        true => format!("`{other}` has the same hash as `{name}`, and this file is ignored"),
        false => format!("two audio files are named `{name}`, and this one is ignored"),
    };
    let help = format!(
        "`{}` is used; rename one, or tell them apart with a list or with `Stream`",
        winner.file.path.display()
    );
    Diagnostic::file_warning(&loser.file.path, message).with_help(help)
}
