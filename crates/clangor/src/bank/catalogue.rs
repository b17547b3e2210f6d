//! From a sample's name to its file: through the sample lists, and otherwise by the file's stem.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use clangor_script::{Diagnostic, ListEntry, Symbol, Tally, hash};

use super::disk::{self, Finder};
use super::role::Role;

/// How an audio file came to be known.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Origin {
    /// It was given, or lies under a folder that was.
    Given,
    /// It only lies under a lone config's folder, or a list points to it.
    Nearby,
}

pub(super) struct AudioFile {
    pub path: PathBuf,
    /// Its contents, if it comes from memory.
    pub bytes: Option<Vec<u8>>,
    pub origin: Origin,
}

impl AudioFile {
    pub fn has_unreadable_format(&self) -> bool {
        Role::of_name(&self.path) == Some(Role::OtherAudio)
    }
}

#[derive(Clone)]
struct Listed {
    entry: ListEntry,
    /// A list from memory can only point to files from memory.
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
#[derive(Default)]
pub(super) struct Catalogue {
    pub files: Vec<AudioFile>,
    /// The names of the entries and the stems of the files.
    pub names: Vec<String>,
    on_disk: HashMap<PathBuf, usize>,
    in_memory: HashMap<String, usize>,
    /// Files by the hash of their stem. Links can give one file several stems.
    stems: Tally<u32, usize>,
    stems_noted: HashSet<(u32, usize)>,
    entries: Tally<u32, Listed>,
    finder: Finder,
    settled: HashMap<u32, Lookup>,
}

impl Catalogue {
    pub fn add_file(&mut self, path: &Path, origin: Origin) {
        let index = self.index_on_disk(path);
        if origin == Origin::Given {
            self.files[index].origin = origin;
        }
        self.add_stem(path, index);
    }

    pub fn add_bytes(&mut self, path: &Path, bytes: Vec<u8>) {
        let index = self.files.len();
        self.files.push(AudioFile {
            path: path.to_owned(),
            bytes: Some(bytes),
            origin: Origin::Given,
        });
        self.in_memory
            .entry(memory_key(&path.to_string_lossy()))
            .or_insert(index);
        self.add_stem(path, index);
    }

    pub fn add_list(&mut self, entries: Vec<ListEntry>, in_memory: bool) {
        for entry in entries {
            if self.entries.get(&entry.name.hash()).is_empty() {
                self.names.push(entry.name.text().to_owned());
            }
            self.entries
                .add(entry.name.hash(), Listed { entry, in_memory });
        }
    }

    fn index_on_disk(&mut self, path: &Path) -> usize {
        *self.on_disk.entry(disk::identity(path)).or_insert_with(|| {
            self.files.push(AudioFile {
                path: path.to_owned(),
                bytes: None,
                origin: Origin::Nearby,
            });
            self.files.len() - 1
        })
    }

    fn add_stem(&mut self, path: &Path, index: usize) {
        let path = path.to_string_lossy();
        let stem = stem(&path);
        if self.stems_noted.insert((hash(stem), index)) {
            self.stems.add(hash(stem), index);
            self.names.push(stem.to_owned());
        }
    }

    /// Finds a sample's file, following any chain of aliases.
    pub fn look_up(&mut self, name: &Symbol, diagnostics: &mut Vec<Diagnostic>) -> Lookup {
        let mut chain = HashSet::new();
        let mut last_alias = None;
        let mut name = name.clone();
        let mut lookup = loop {
            if let Some(settled) = self.settled.get(&name.hash()) {
                break settled.clone();
            }
            let first = self
                .entries
                .get(&name.hash())
                .first()
                .map(|listed| &listed.entry);
            let is_new = chain.insert(name.hash());
            match first.and_then(|entry| entry.alias.clone()) {
                Some(alias) if is_new => (last_alias, name) = (first.cloned(), alias),
                Some(alias) => {
                    let message = format!("the aliases of `{name}` go round in a circle");
                    diagnostics.push(
                        Diagnostic::warning(alias.span(), message)
                            .with_label("this one is ignored"),
                    );
                    break self.own_file(&name, diagnostics);
                }
                None => break self.own_file(&name, diagnostics),
            }
        };
        self.settled
            .extend(chain.iter().map(|&link| (link, lookup.clone())));
        if let (Lookup::Unknown, Some(entry)) = (&lookup, last_alias) {
            lookup = Lookup::Absent(entry);
            chain.remove(&name.hash());
            self.settled
                .extend(chain.iter().map(|&link| (link, lookup.clone())));
        }
        lookup
    }

    /// The first of the name's list entries whose file exists, or else a file with that stem.
    fn own_file(&mut self, name: &Symbol, diagnostics: &mut Vec<Diagnostic>) -> Lookup {
        let listed = self.entries.get(&name.hash()).to_vec();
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
        let same_stem = self.stems.get(&name.hash());
        diagnostics.extend(self.clashes(same_stem));
        match (self.preferred(same_stem), listed.into_iter().next()) {
            (Some(file), _) => Lookup::Found(file, None),
            (None, Some(listed)) => Lookup::Absent(listed.entry),
            (None, None) => Lookup::Unknown,
        }
    }

    fn listed_file(&mut self, listed: &Listed) -> Option<usize> {
        let written = &listed.entry.path;
        let folder = written.span().path().parent()?;
        if listed.in_memory {
            let key = memory_key(&format!("{}/{written}", folder.display()));
            return self.in_memory.get(&key).copied();
        }
        let start = if written.text().starts_with('/') {
            Path::new("/")
        } else {
            folder
        };
        let path = self.finder.find(start, &steps(written.text()))?;
        Some(self.index_on_disk(&path))
    }

    /// Of files with one stem, the first that can be decoded.
    fn preferred(&self, same_stem: &[usize]) -> Option<usize> {
        same_stem
            .iter()
            .copied()
            .min_by_key(|&file| self.files[file].has_unreadable_format())
    }

    /// A warning for each file that loses its name to another with the same stem.
    fn clashes(&self, same_stem: &[usize]) -> Vec<Diagnostic> {
        let Some(winner) = self.preferred(same_stem) else {
            return Vec::new();
        };
        let used = self.files[winner].path.to_string_lossy();
        let warn = |&loser: &usize| {
            let message = format!(
                "two audio files are named `{}`, and this one is ignored",
                stem(&used)
            );
            Diagnostic::file_warning(&self.files[loser].path, message).with_help(format!(
                "`{used}` is used; rename one, or name them in a sample list"
            ))
        };
        same_stem
            .iter()
            .filter(|&&file| file != winner)
            .map(warn)
            .collect()
    }

    /// The clashes among given files that no sound has asked for, and no list tells apart.
    pub fn unused_clashes(&self, is_used: impl Fn(usize) -> bool) -> Vec<Diagnostic> {
        let listed = self.entries.groups().flatten();
        let listed: HashSet<_> = listed
            .map(|listed| hash(stem(listed.entry.path.text())))
            .collect();
        let idle = |&file: &usize| {
            let AudioFile { path, origin, .. } = &self.files[file];
            !is_used(file)
                && *origin == Origin::Given
                && !listed.contains(&hash(stem(&path.to_string_lossy())))
        };
        let groups = self
            .stems
            .groups()
            .filter(|same_stem| same_stem.iter().all(idle));
        groups
            .flat_map(|same_stem| self.clashes(same_stem))
            .collect()
    }
}

/// A file's name without folders or extension. Either slash separates folders.
pub(super) fn stem(path: &str) -> &str {
    let name = path.rsplit(['/', '\\']).next().unwrap_or(path);
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

/// The steps of a path as a list writes it, with `..` left only at the front.
fn steps(path: &str) -> Vec<&str> {
    let mut steps = Vec::new();
    for step in path
        .split(['/', '\\'])
        .filter(|step| !matches!(*step, "" | "."))
    {
        if step != ".." || steps.pop_if(|last| *last != "..").is_none() {
            steps.push(step);
        }
    }
    steps
}

fn memory_key(path: &str) -> String {
    steps(path).join("/").to_lowercase()
}
