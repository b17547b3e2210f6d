//! Finds files: all those under a folder, or the one that another file points to.

use std::collections::{HashMap, HashSet};
use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};

use clangor_script::composed;

use super::place::{Bytes, Files, Place};

/// What lies under a folder.
#[derive(Default)]
pub(super) struct Tree {
    /// In sorted order.
    pub files: Vec<PathBuf>,
    pub unreadable_folders: Vec<(PathBuf, io::Error)>,
}

/// Names by their lower case, each with whether it is a folder.
type Listing = HashMap<String, Vec<(OsString, bool)>>;

/// The files that one load can reach.
pub(super) struct Finder {
    pub files: Files,
    in_memory: HashMap<String, (PathBuf, Bytes)>,
    listings: HashMap<PathBuf, Listing>,
}

impl Finder {
    pub fn new(files: Files) -> Self {
        Self {
            files,
            in_memory: HashMap::new(),
            listings: HashMap::new(),
        }
    }

    pub fn add_bytes(&mut self, path: &Path, bytes: &Bytes) {
        self.in_memory
            .entry(memory_key(&path.to_string_lossy()))
            .or_insert_with(|| (path.to_owned(), bytes.clone()));
    }

    /// A folder's names in sorted order, each with whether it is a folder.
    pub fn list(&self, folder: &Path) -> io::Result<Vec<(OsString, bool)>> {
        let mut names = self.files.list(&self.files.canonical(folder))?;
        names.sort();
        Ok(names)
    }

    /// Lists everything under `root` that is not hidden. Links are followed, to each folder once.
    pub fn walk(&self, root: &Path) -> io::Result<Tree> {
        let visible_in_reverse = |folder: &Path| -> io::Result<Vec<_>> {
            let names = self.list(folder)?.into_iter().rev();
            let visible = names.filter(|(name, _)| !name.as_encoded_bytes().starts_with(b"."));
            Ok(visible
                .map(|(name, is_folder)| (folder.join(name), is_folder))
                .collect())
        };
        let mut tree = Tree::default();
        let mut visited = HashSet::from([self.files.canonical(root)]);
        let mut pending = visible_in_reverse(root)?;
        while let Some((path, is_folder)) = pending.pop() {
            if !is_folder {
                tree.files.push(path);
            } else if visited.insert(self.files.canonical(&path)) {
                match visible_in_reverse(&path) {
                    Ok(inside) => pending.extend(inside),
                    Err(error) => tree.unreadable_folders.push((path, error)),
                }
            }
        }
        Ok(tree)
    }

    /// The file that the one at `from` means by `written`, found as Windows would find it: with
    /// either slash, in any letter case. A file from memory can only point to others from memory.
    pub fn follow(
        &mut self,
        from: &Path,
        in_memory: bool,
        written: &str,
    ) -> Option<(PathBuf, Place)> {
        let folder = from.parent()?;
        if in_memory {
            let key = memory_key(&format!("{}/{written}", folder.display()));
            let (path, bytes) = self.in_memory.get(&key)?.clone();
            return Some((path, Place::Memory(bytes)));
        }
        let mut path = match written.starts_with('/') {
            true => PathBuf::from("/"),
            false => folder.to_owned(),
        };
        let steps = steps(written);
        let (file, folders) = steps.split_last()?;
        for step in folders {
            path = self.step(&path, step, true)?;
        }
        path = self.step(&path, file, false)?;
        let place = Place::stored(&self.files, &path);
        Some((path, place))
    }

    /// The folder above, without a `..` where that makes no difference.
    pub fn parent(&self, folder: &Path) -> PathBuf {
        let above = folder.join("..");
        let is_it = |plain: &&Path| self.files.canonical(plain) == self.files.canonical(&above);
        folder
            .parent()
            .filter(is_it)
            .map_or(above.clone(), Path::to_owned)
    }

    /// The folder of this name inside another, in any letter case.
    pub fn subfolder(&mut self, folder: &Path, name: &str) -> Option<PathBuf> {
        let found = self.step(folder, name, true)?;
        self.listings[folder].contains_key(name).then_some(found)
    }

    /// An exact match comes first. Each folder is listed once.
    fn step(&mut self, folder: &Path, step: &str, to_folder: bool) -> Option<PathBuf> {
        let exact = folder.join(step);
        if step == ".." {
            return to_folder.then_some(exact);
        }
        if !self.listings.contains_key(folder) {
            let mut listing = Listing::new();
            for entry in self.list(folder).unwrap_or_default() {
                let key = folded(&entry.0.to_string_lossy());
                listing.entry(key).or_default().push(entry);
            }
            self.listings.insert(folder.to_owned(), listing);
        }
        let Some(namesakes) = self.listings[folder].get(&folded(step)) else {
            // A drive is in no listing, and a folder may let itself be entered but not listed.
            return to_folder.then_some(exact);
        };
        let fitting = namesakes.iter().filter(|entry| entry.1 == to_folder);
        let (name, _) = fitting.min_by_key(|(name, _)| name != step)?;
        Some(folder.join(name))
    }
}

/// The last step of a path. Either slash separates folders.
pub(super) fn last_step(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

/// A file's name without folders or extension.
pub(super) fn stem(path: &str) -> &str {
    let name = last_step(path);
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

/// What a file is called within the project.
pub(super) fn base_name(path: &Path) -> String {
    composed(stem(&path.to_string_lossy())).into_owned()
}

/// The folder that the file at `from` points into with `written`, whether or not it exists.
pub(super) fn folder_meant(from: &Path, written: &str) -> PathBuf {
    let mut folder = from.parent().unwrap_or(from).to_owned();
    let mut steps = steps(written);
    steps.pop();
    for step in steps {
        if step != ".." || folder.file_name().is_none() || !folder.pop() {
            folder.push(step);
        }
    }
    folder
}

/// The steps of a path as a list writes it, with `..` left only at the front.
pub(super) fn steps(path: &str) -> Vec<&str> {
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
    folded(&steps(path).join("/"))
}

/// What all the spellings of a name have in common.
fn folded(name: &str) -> String {
    composed(name).to_lowercase()
}
