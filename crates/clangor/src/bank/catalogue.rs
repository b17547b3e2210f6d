//! From a name to its audio: through the lists, and otherwise by stem or by checksum.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::ops::Range;

use clangor_formats::thug::{parse_checksum, track_key};
use clangor_script::{Diagnostic, ListEntry, Symbol, Tally, hash};

use super::audio_file::AudioFile;
use super::finder::{Finder, last_step, stem, steps};
use super::languages::{Languages, Take};
use super::place::Identity;

/// How an audio file came to be known.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Origin {
    /// It was given, or lies under a folder that was.
    Given,
    /// It only lies under a lone config's folder, or a list points to it.
    Nearby,
}

/// Where a name is looked for: in the stream lists, archives and folders of one name, or anywhere.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Scope(u32);

impl Scope {
    pub const ANYWHERE: Self = Self(hash(""));

    /// Of a path of folders, the last counts.
    pub fn named(name: &str) -> Self {
        Self(hash(steps(name).last().unwrap_or(&"")))
    }

    pub fn of(stream: Option<&Symbol>) -> Self {
        stream.map_or(Self::ANYWHERE, |name| Self::named(name.text()))
    }
}

/// What a file is found by.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Key {
    /// The hash of its name.
    Name(u32),
    /// The checksum that its name spells, or else the checksum of its name.
    Checksum(u32),
    /// The checksum that its name spells.
    Spelt(u32),
}

pub(super) struct Known {
    pub file: AudioFile,
    pub origin: Origin,
    /// Its stem, or for an archive's entry its checksum.
    pub name: String,
    /// The folders, and any archive, that it is in, from the outside in.
    pub holders: Vec<Scope>,
}

#[derive(Clone)]
struct Listed {
    entry: ListEntry,
    in_memory: bool,
}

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

/// Every audio file and list entry of a project.
pub(super) struct Catalogue {
    pub finder: Finder,
    pub files: Vec<Known>,
    /// The names of the entries and of the files, in each scope.
    pub names: Tally<Scope, String>,
    /// The names of the stream lists, archives and folders of audio.
    pub scopes: BTreeSet<String>,
    /// The checksum of every file.
    pub checksums: BTreeSet<u32>,
    /// None until every config has been read, and no name is looked up before that.
    pub languages: Languages,
    indices: HashMap<(Identity, Option<Range<u64>>), usize>,
    /// Links can give one file several names.
    pub keys: Tally<(Scope, Key), usize>,
    noted: HashSet<(Scope, u32, usize)>,
    entries: Tally<(Scope, u32), Listed>,
    settled: HashMap<(Scope, u32), Lookup>,
    /// The files that have been warned of for losing their name to another.
    pub losers: HashSet<usize>,
}

impl Catalogue {
    pub fn new(finder: Finder) -> Self {
        Self {
            finder,
            files: Vec::new(),
            names: Tally::default(),
            scopes: BTreeSet::new(),
            checksums: BTreeSet::new(),
            languages: Languages::default(),
            indices: HashMap::new(),
            keys: Tally::default(),
            noted: HashSet::new(),
            entries: Tally::default(),
            settled: HashMap::new(),
            losers: HashSet::new(),
        }
    }

    /// Adds audio under a name. `holders` names the folders, and any archive, that it is in.
    pub fn add_file(&mut self, file: AudioFile, name: &str, holders: &[&str], origin: Origin) {
        let index = self.index(file, name, holders);
        if origin == Origin::Given {
            self.files[index].origin = origin;
        }
        let spelt = spelt_checksum(name);
        let checksum = spelt.unwrap_or_else(|| track_key(name));
        self.checksums.insert(checksum);
        self.scopes
            .extend(holders.iter().map(|&holder| holder.to_owned()));
        let scopes = holders.iter().map(|holder| Scope::named(holder));
        for scope in scopes.chain([Scope::ANYWHERE]) {
            if self.noted.insert((scope, checksum, index)) {
                let keys = [Key::Name(hash(name)), Key::Checksum(checksum)];
                for key in keys.into_iter().chain(spelt.map(Key::Spelt)) {
                    self.keys.add((scope, key), index);
                }
                self.names.add(scope, name.to_owned());
            }
        }
    }

    /// Adds a sample list, or the stream list with this name.
    pub fn add_list(&mut self, stream: Option<&str>, entries: Vec<ListEntry>, in_memory: bool) {
        self.scopes.extend(stream.map(str::to_owned));
        let scope = stream.map_or(Scope::ANYWHERE, Scope::named);
        for entry in entries {
            let key = (scope, entry.name.hash());
            if self.entries.get(&key).is_empty() {
                self.names.add(scope, entry.name.text().to_owned());
            }
            self.entries.add(key, Listed { entry, in_memory });
        }
    }

    pub fn list_entries(&self) -> impl Iterator<Item = &ListEntry> {
        self.entries.groups().flatten().map(|listed| &listed.entry)
    }

    fn index(&mut self, file: AudioFile, name: &str, holders: &[&str]) -> usize {
        // Two of a game's samples may share their bytes and still differ in their loops.
        let is_shared = file.raw.is_none();
        let identity = (file.place.identity(), file.section.clone());
        let next = self.files.len();
        let index = match is_shared {
            true => *self.indices.entry(identity).or_insert(next),
            false => next,
        };
        if index == next {
            self.files.push(Known {
                file,
                origin: Origin::Nearby,
                name: name.to_owned(),
                holders: holders.iter().map(|holder| Scope::named(holder)).collect(),
            });
        }
        index
    }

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
        [scope, Scope::ANYWHERE].into_iter().find_map(|scope| {
            let takes = self.takes(scope, Key::Checksum(checksum), diagnostics);
            self.languages
                .pick(scope, &self.files[takes.first()?.0].name, &takes)
        })
    }

    /// Follows any chain of aliases.
    fn look_within(
        &mut self,
        scope: Scope,
        name: &Symbol,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Lookup {
        let mut chain = HashSet::new();
        let mut last_alias = None;
        let mut name = name.clone();
        let mut lookup = loop {
            let key = (scope, name.hash());
            if let Some(settled) = self.settled.get(&key) {
                break settled.clone();
            }
            let first = self.entries.get(&key).first().map(|listed| &listed.entry);
            let is_new = chain.insert(key);
            match first.and_then(|entry| entry.alias.clone()) {
                Some(alias) if is_new => (last_alias, name) = (first.cloned(), alias),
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
        if let (Lookup::Unknown, Some(entry)) = (&lookup, last_alias) {
            lookup = Lookup::Absent(entry);
            chain.remove(&(scope, name.hash()));
            self.settled
                .extend(chain.iter().map(|&link| (link, lookup.clone())));
        }
        lookup
    }

    /// The first of the name's list entries whose file exists, or else a file that answers to it,
    /// in the nearest language to the chosen one.
    fn own_file(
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
            let listed = self.entries.get(&(scope, name.hash())).first();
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
        for listed in self.entries.get(&(scope, name.hash())).to_vec() {
            if let Some(file) = self.listed_file(&listed) {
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

    fn listed_file(&mut self, listed: &Listed) -> Option<usize> {
        let written = &listed.entry.path;
        let list = written.span().path();
        let (path, place) = self.finder.follow(list, listed.in_memory, written.text())?;
        let mut holders = steps(written.text());
        holders.pop();
        Some(self.index(AudioFile::new(path, place), stem(written.text()), &holders))
    }
}

/// The checksum that a name spells as eight hexadecimal digits, with or without `0x`.
pub(crate) fn spelt_checksum(name: &str) -> Option<u32> {
    let name = last_step(name);
    let digits = name.strip_prefix("0x").or(name.strip_prefix("0X"));
    parse_checksum(digits.unwrap_or(name))
}
