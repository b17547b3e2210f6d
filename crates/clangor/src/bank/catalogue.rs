//! From a name to its audio: through the lists, and otherwise by stem or by checksum.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::ops::Range;

use clangor_formats::thug::{parse_checksum, track_key};
use clangor_script::{Diagnostic, ListEntry, Symbol, Tally, hash};

use super::audio_file::AudioFile;
use super::finder::{Finder, last_step, stem, steps};
use super::place::Identity;
use super::role::has_foreign_format;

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
enum Key {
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
    name: String,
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
    indices: HashMap<(Identity, Option<Range<u64>>), usize>,
    /// Links can give one file several names.
    keys: Tally<(Scope, Key), usize>,
    noted: HashSet<(Scope, u32, usize)>,
    entries: Tally<(Scope, u32), Listed>,
    settled: HashMap<(Scope, u32), Lookup>,
    /// The files that have been warned of for losing their name to another.
    losers: HashSet<usize>,
}

impl Catalogue {
    pub fn new(finder: Finder) -> Self {
        Self {
            finder,
            files: Vec::new(),
            names: Tally::default(),
            scopes: BTreeSet::new(),
            checksums: BTreeSet::new(),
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
        let index = self.index(file, name);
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

    fn index(&mut self, file: AudioFile, name: &str) -> usize {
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
        [scope, Scope::ANYWHERE]
            .into_iter()
            .find_map(|scope| self.choose(scope, Key::Checksum(checksum), diagnostics))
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

    /// The first of the name's list entries whose file exists, or else a file that answers to it.
    fn own_file(
        &mut self,
        scope: Scope,
        name: &Symbol,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Lookup {
        let listed = self.entries.get(&(scope, name.hash())).to_vec();
        let present = |listed: &Listed| Some((self.listed_file(listed)?, listed.entry.clone()));
        let present: Vec<_> = listed.iter().filter_map(present).collect();
        if let Some((file, entry)) = present.first() {
            if let Some((_, other)) = present.iter().find(|(other, _)| other != file) {
                diagnostics.push(
                    Diagnostic::warning(
                        other.name.span(),
                        format!("two files are listed as `{name}`"),
                    )
                    .with_label("this one is ignored")
                    .with_related(entry.name.span(), "this one is used"),
                );
            }
            return Lookup::Found(*file, Some(entry.clone()));
        }
        let keys = [
            Some(Key::Name(name.hash())),
            spelt_checksum(name.text()).map(Key::Checksum),
            Some(Key::Spelt(track_key(name.text()))),
        ];
        let mut keys = keys.into_iter().flatten();
        let file = keys.find_map(|key| self.choose(scope, key, diagnostics));
        match (file, listed.into_iter().next()) {
            (Some(file), _) => Lookup::Found(file, None),
            (None, Some(listed)) => Lookup::Absent(listed.entry),
            (None, None) => Lookup::Unknown,
        }
    }

    fn listed_file(&mut self, listed: &Listed) -> Option<usize> {
        let written = &listed.entry.path;
        let list = written.span().path();
        let (path, place) = self.finder.follow(list, listed.in_memory, written.text())?;
        Some(self.index(AudioFile::new(path, place), stem(written.text())))
    }

    /// Of the files with a key, the first in a format that can be decoded. The rest get a warning.
    fn choose(
        &mut self,
        scope: Scope,
        key: Key,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Option<usize> {
        let rivals = self.keys.get(&(scope, key)).iter().copied();
        let is_foreign = |&file: &usize| has_foreign_format(&self.files[file].file.path);
        let winner = rivals.clone().min_by_key(is_foreign)?;
        let Known { file, name, .. } = &self.files[winner];
        for loser in rivals.filter(|&file| file != winner && self.losers.insert(file)) {
            let message = format!("two audio files are named `{name}`, and this one is ignored");
            let help = format!(
                "`{}` is used; rename one, or tell them apart with a list or with `Stream`",
                file.path.display()
            );
            let loser = &self.files[loser].file.path;
            diagnostics.push(Diagnostic::file_warning(loser, message).with_help(help));
        }
        Some(winner)
    }

    /// The clashes among given files that no sound has asked for, and no list tells apart.
    pub fn unused_clashes(&mut self, is_used: impl Fn(usize) -> bool) -> Vec<Diagnostic> {
        let listed = self.entries.groups().flatten();
        let listed: HashSet<_> = listed
            .map(|listed| hash(stem(listed.entry.path.text())))
            .collect();
        let mut names = HashSet::new();
        let mut warnings = Vec::new();
        for index in 0..self.files.len() {
            let name = hash(&self.files[index].name);
            let is_idle =
                |&file: &usize| !is_used(file) && self.files[file].origin == Origin::Given;
            let namesakes = self.keys.get(&(Scope::ANYWHERE, Key::Name(name)));
            if names.insert(name) && !listed.contains(&name) && namesakes.iter().all(is_idle) {
                self.choose(Scope::ANYWHERE, Key::Name(name), &mut warnings);
            }
        }
        warnings
    }
}

/// The checksum that a name spells as eight hexadecimal digits, with or without `0x`.
pub(crate) fn spelt_checksum(name: &str) -> Option<u32> {
    let name = last_step(name);
    let digits = name.strip_prefix("0x").or(name.strip_prefix("0X"));
    parse_checksum(digits.unwrap_or(name))
}
