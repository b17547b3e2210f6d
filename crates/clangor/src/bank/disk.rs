//! All of the bank's access to the file system.

use std::collections::{HashMap, HashSet};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::{fs, io};

pub(super) fn read(path: &Path) -> io::Result<Vec<u8>> {
    fs::read(path)
}

pub(super) fn is_folder(path: &Path) -> bool {
    openable(path).is_dir()
}

/// Whether this is an ordinary file, and not a pipe or a device.
pub(super) fn is_file(path: &Path) -> bool {
    path.is_file()
}

/// The same for every path that leads to one file.
pub(super) fn identity(path: &Path) -> PathBuf {
    fs::canonicalize(openable(path)).unwrap_or_else(|_| path.to_owned())
}

/// The folder of `a.snd` is the empty path, which keeps `./` out of messages but does not open.
fn openable(path: &Path) -> &Path {
    if path.as_os_str().is_empty() {
        Path::new(".")
    } else {
        path
    }
}

fn sorted_names(folder: &Path) -> io::Result<Vec<OsString>> {
    let entries = fs::read_dir(openable(folder))?;
    let mut names = entries
        .map(|entry| Ok(entry?.file_name()))
        .collect::<io::Result<Vec<_>>>()?;
    names.sort();
    Ok(names)
}

/// What lies under a folder.
#[derive(Default)]
pub(super) struct Tree {
    /// In sorted order. Broken links are here too, so that reading them says what is wrong.
    pub files: Vec<PathBuf>,
    pub unreadable_folders: Vec<(PathBuf, io::Error)>,
}

/// Lists everything under `root` that is not hidden. Links are followed, to each folder once.
pub(super) fn walk(root: &Path) -> io::Result<Tree> {
    let mut tree = Tree::default();
    let mut visited = HashSet::from([identity(root)]);
    let mut pending = visible_in_reverse(root)?;
    while let Some(path) = pending.pop() {
        match fs::metadata(&path) {
            Ok(found) if found.is_dir() => {
                if visited.insert(identity(&path)) {
                    match visible_in_reverse(&path) {
                        Ok(inside) => pending.extend(inside),
                        Err(error) => tree.unreadable_folders.push((path, error)),
                    }
                }
            }
            Ok(found) if !found.is_file() => {}
            _ => tree.files.push(path),
        }
    }
    Ok(tree)
}

fn visible_in_reverse(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let names = sorted_names(folder)?.into_iter().rev();
    let visible = names.filter(|name| !name.as_encoded_bytes().starts_with(b"."));
    Ok(visible.map(|name| folder.join(name)).collect())
}

/// Finds files as Windows would, in any letter case. It lists each folder once.
#[derive(Default)]
pub(super) struct Finder {
    folders: HashMap<PathBuf, HashMap<String, OsString>>,
}

impl Finder {
    /// The file that `steps` lead to from `folder`. An exact match comes first.
    pub fn find(&mut self, folder: &Path, steps: &[&str]) -> Option<PathBuf> {
        let mut path = folder.to_owned();
        for step in steps {
            let exact = path.join(step);
            path = if exact.exists() {
                exact
            } else {
                path.join(self.listing(&path).get(&step.to_lowercase())?)
            };
        }
        is_file(&path).then_some(path)
    }

    fn listing(&mut self, folder: &Path) -> &HashMap<String, OsString> {
        self.folders.entry(folder.to_owned()).or_insert_with(|| {
            let names = sorted_names(folder).unwrap_or_default().into_iter().rev();
            names
                .map(|name| (name.to_string_lossy().to_lowercase(), name))
                .collect()
        })
    }
}
