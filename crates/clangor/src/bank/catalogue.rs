//! Every audio file, list entry and munged sample of a project, by what it can be found by.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::ops::Range;

use clangor_formats::thug::{parse_checksum, track_key};
use clangor_script::{ListEntry, Names, Symbol, Tally, hash};

use super::audio_file::AudioFile;
use super::finder::{Finder, last_step, steps};
use super::languages::Languages;
use super::lookup::Lookup;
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
pub(super) struct Listed {
    pub entry: ListEntry,
    pub in_memory: bool,
    /// The number of its list.
    pub list: usize,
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
    pub entries: Tally<(Scope, u32), Listed>,
    lists: usize,
    /// The first munged audio with each name, and with each checksum.
    pub munged: HashMap<(Scope, Key), usize>,
    /// Where each name leads, and where it does if it is not taken for an alias.
    pub settled: HashMap<(Scope, u32), Lookup>,
    pub owned: HashMap<(Scope, u32), Lookup>,
    /// Whether `.req`s or munged banks say which samples the game would load.
    pub has_banks: bool,
    /// The hashes of the samples that it would.
    pub banked: HashSet<u32>,
    /// The hashes of the samples that template banks name.
    pub templated: HashSet<u32>,
    pub has_common_bank: bool,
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
            lists: 0,
            munged: HashMap::new(),
            settled: HashMap::new(),
            owned: HashMap::new(),
            has_banks: false,
            banked: HashSet::new(),
            templated: HashSet::new(),
            has_common_bank: false,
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
            self.entries.add(
                key,
                Listed {
                    entry,
                    in_memory,
                    list: self.lists,
                },
            );
        }
        self.lists += 1;
    }

    /// Adds a munged sample or segment, unless one has its name: levels repeat each other's.
    pub fn add_munged(&mut self, scope: Scope, file: AudioFile, name: String) {
        let key = (scope, Key::Name(hash(&name)));
        if self.munged.contains_key(&key) {
            return;
        }
        // An alias has its target's bytes, and so shares its clip.
        let index = self.index(file, &name, &[]);
        self.munged.insert(key, index);
        for checksum in [
            hash(&name),
            spelt_checksum(&name).unwrap_or_else(|| track_key(&name)),
        ] {
            self.checksums.insert(checksum);
            for scope in [scope, Scope::ANYWHERE] {
                self.munged
                    .entry((scope, Key::Checksum(checksum)))
                    .or_insert(index);
            }
        }
        if spelt_checksum(&name).is_none() {
            self.names.add(scope, name);
        }
    }

    /// Adds the name of every file, list, folder and entry to `names`.
    pub fn teach(&self, names: &mut Names) {
        let all = self.names.groups().flatten().chain(&self.scopes);
        all.for_each(|name| names.learn(name));
    }

    pub fn list_entries(&self) -> impl Iterator<Item = &ListEntry> {
        self.entries.groups().flatten().map(|listed| &listed.entry)
    }

    pub fn index(&mut self, file: AudioFile, name: &str, holders: &[&str]) -> usize {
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
}

/// The checksum that a name spells as eight hexadecimal digits, with or without `0x`.
pub(crate) fn spelt_checksum(name: &str) -> Option<u32> {
    let name = last_step(name);
    let digits = name.strip_prefix("0x").or(name.strip_prefix("0X"));
    parse_checksum(digits.unwrap_or(name))
}
