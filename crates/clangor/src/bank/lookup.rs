//! From a name to its audio: through the lists, by stem or checksum, and last in munged banks.

use std::collections::HashSet;

use clangor_formats::thug::track_key;
use clangor_script::{Diagnostic, ListEntry, Symbol, Tally, hash};

use super::audio_file::AudioFile;
use super::catalogue::{Catalogue, Key, Listed, Scope, spelt_checksum};
use super::finder::{stem, steps};
use super::languages::Take;

/// Where a name leads.
#[derive(Clone)]
pub(super) enum Lookup {
    /// An index into [`Catalogue::files`], and the list entry that points there, if one does.
    Found(usize, Option<ListEntry>),
    /// Only a list has the name, and what this entry points to is not there.
    Absent(ListEntry),
    /// Only languages that the chosen one does not draw on have the name. This is one's file.
    Foreign(usize),
    Unknown,
}

impl Catalogue {
    /// Finds a name's audio in `scope`, or else anywhere.
    pub fn look_up(
        &mut self,
        scope: Scope,
        name: &Symbol,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Lookup {
        match self.look_within(scope, name, diagnostics) {
            found @ Lookup::Found(..) => found,
            near => match (near, self.look_within(Scope::ANYWHERE, name, diagnostics)) {
                (_, far @ Lookup::Found(..)) | (Lookup::Unknown, far) => far,
                (near, _) => near,
            },
        }
    }

    /// The file that has this checksum in `scope`, or else anywhere.
    pub fn by_checksum(
        &mut self,
        scope: Scope,
        checksum: u32,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Option<usize> {
        let key = Key::Checksum(checksum);
        [scope, Scope::ANYWHERE].into_iter().find_map(|scope| {
            let takes = self.takes(scope, key, diagnostics);
            match takes.first() {
                Some((first, _)) => self.languages.pick(scope, &self.files[*first].name, &takes),
                None => self.munged.get(&(scope, key)).copied(),
            }
        })
    }

    /// The file for the rear speakers, which `entry` pairs with the file at index `front`.
    pub fn rear_file(&mut self, front: usize, entry: &ListEntry) -> Option<usize> {
        let in_memory = self.files[front].file.place.is_in_memory();
        self.written_file(entry.rear.as_ref()?, in_memory)
    }

    /// Follows any chain of aliases. A target is looked for first in the alias's own list, since
    /// each level's list may share its audio out differently.
    fn look_within(
        &mut self,
        scope: Scope,
        name: &Symbol,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Lookup {
        let mut visited = HashSet::new();
        // The names on the way that would lead here by themselves too.
        let mut chain = HashSet::new();
        let mut last_alias: Option<Listed> = None;
        let mut name = name.clone();
        let mut lookup = loop {
            let key = (scope, name.hash());
            let entries = self.entries.get(&key);
            let list = last_alias.as_ref().map(|alias| alias.list);
            let position = entries.iter().position(|listed| Some(listed.list) == list);
            let position = position.unwrap_or(0);
            if position == 0 {
                if let Some(settled) = self.settled.get(&key) {
                    break settled.clone();
                }
                chain.insert(key);
            }
            let listed = entries.get(position);
            let is_new = visited.insert((key, position));
            match listed.and_then(|listed| listed.entry.alias.clone()) {
                Some(alias) if is_new => (last_alias, name) = (listed.cloned(), alias),
                Some(alias) => {
                    let message = format!("the aliases of `{name}` go round in a circle");
                    diagnostics.push(
                        Diagnostic::warning(alias.span(), message)
                            .with_label("this one is ignored"),
                    );
                    break self.own_file(scope, &name, diagnostics);
                }
                None => break self.own_file(scope, &name, diagnostics),
            }
        };
        self.settled
            .extend(chain.iter().map(|&link| (link, lookup.clone())));
        if let (Lookup::Unknown, Some(listed)) = (&lookup, last_alias) {
            lookup = Lookup::Absent(listed.entry);
            chain.remove(&(scope, name.hash()));
            self.settled
                .extend(chain.iter().map(|&link| (link, lookup.clone())));
        }
        lookup
    }

    fn own_file(
        &mut self,
        scope: Scope,
        name: &Symbol,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Lookup {
        let key = (scope, name.hash());
        if !self.owned.contains_key(&key) {
            let lookup = self.find_own_file(scope, name, diagnostics);
            self.owned.insert(key, lookup);
        }
        self.owned[&key].clone()
    }

    /// The entries with this name that are no aliases, or if there are none such, all of them.
    fn own_entries(&self, scope: Scope, name: &Symbol) -> impl Iterator<Item = &Listed> {
        let entries = self.entries.get(&(scope, name.hash()));
        let is_alias = |listed: &Listed| listed.entry.alias.is_some();
        let are_all_aliases = entries.iter().all(is_alias);
        entries
            .iter()
            .filter(move |listed| are_all_aliases || !is_alias(listed))
    }

    /// The first of the name's list entries whose file exists, or else a file that answers to it,
    /// in the nearest language to the chosen one, or else munged audio.
    fn find_own_file(
        &mut self,
        scope: Scope,
        name: &Symbol,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Lookup {
        let listed = self.listed_takes(scope, name, diagnostics);
        let mut takes: Vec<_> = listed.iter().map(|(take, _)| *take).collect();
        // A list that points into one language's folder leaves the others to be found by name.
        if takes.iter().all(|(_, language)| language.is_some()) {
            let covered: HashSet<_> = takes.iter().map(|(_, language)| *language).collect();
            let named = self.named_takes(scope, name, diagnostics).into_iter();
            takes.extend(named.filter(|(_, language)| !covered.contains(language)));
        }
        let Some(&(first, _)) = takes.first() else {
            if let Some(&file) = self.munged.get(&(scope, Key::Name(name.hash()))) {
                return Lookup::Found(file, None);
            }
            let listed = self.own_entries(scope, name).next();
            return listed.map_or(Lookup::Unknown, |listed| {
                Lookup::Absent(listed.entry.clone())
            });
        };
        let Some(file) = self.languages.pick(scope, name.text(), &takes) else {
            return Lookup::Foreign(first);
        };
        let entry = listed.into_iter().find(|((listed, _), _)| *listed == file);
        let stem = &self.files[file].name;
        if entry.is_none() && hash(stem) == name.hash() && !name.is_spelt_as(stem) {
            let message = format!("`{name}` has the same hash as `{stem}`, whose audio it plays");
            diagnostics
                .push(Diagnostic::warning(name.span(), message).with_help("rename one of them"));
        }
        Lookup::Found(file, entry.map(|(_, entry)| entry))
    }

    /// For each language, the first of the name's list entries whose file exists.
    fn listed_takes(
        &mut self,
        scope: Scope,
        name: &Symbol,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Vec<(Take, ListEntry)> {
        let mut by_language = Tally::default();
        for listed in self.own_entries(scope, name).cloned().collect::<Vec<_>>() {
            if let Some(file) = self.written_file(&listed.entry.path, listed.in_memory) {
                let language = self.language_of(file);
                by_language.add(language, ((file, language), listed.entry));
            }
        }
        let first = |present: &[(Take, ListEntry)]| {
            let (take, entry) = &present[0];
            if let Some((_, other)) = present.iter().find(|(other, _)| other != take) {
                let message = format!("two files are listed as `{name}`");
                let warning = Diagnostic::warning(other.name.span(), message)
                    .with_label("this one is ignored");
                diagnostics.push(warning.with_related(entry.name.span(), "this one is used"));
            }
            present[0].clone()
        };
        by_language.groups().map(first).collect()
    }

    /// For each language, the file that has the name as its stem, or else answers to its checksum.
    fn named_takes(
        &mut self,
        scope: Scope,
        name: &Symbol,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Vec<Take> {
        let keys = [
            Some(Key::Name(name.hash())),
            spelt_checksum(name.text()).map(Key::Checksum),
            Some(Key::Spelt(track_key(name.text()))),
        ];
        let mut takes = Vec::new();
        let mut covered = HashSet::new();
        for key in keys.into_iter().flatten() {
            if !covered.contains(&None) {
                let found = self.takes(scope, key, diagnostics).into_iter();
                takes.extend(found.filter(|(_, language)| covered.insert(*language)));
            }
        }
        takes
    }

    /// The file that a list means by a path.
    fn written_file(&mut self, written: &Symbol, in_memory: bool) -> Option<usize> {
        let list = written.span().path();
        let (path, place) = self.finder.follow(list, in_memory, written.text())?;
        let mut holders = steps(written.text());
        holders.pop();
        Some(self.index(AudioFile::new(path, place), stem(written.text()), &holders))
    }
}
