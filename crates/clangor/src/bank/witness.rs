//! Notes what a load asks of its file system, so as to tell later whether the answers would differ.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::SystemTime;

use super::FileSystem;
use super::place::{Files, Place, Reader, Stamp};
use super::role::Role;

/// The files that were opened and the folders that were listed, as they were then.
#[derive(Clone, Default, PartialEq)]
pub(super) struct Evidence {
    files: BTreeMap<PathBuf, Option<Stamp>>,
    folders: BTreeMap<PathBuf, BTreeSet<OsString>>,
}

impl Evidence {
    /// The same files and folders, as they are now. Only those that `may_differ` are looked at.
    pub fn renewed(&self, files: &Files, may_differ: impl Fn(&Path) -> bool) -> Self {
        let mut now = self.clone();
        for (path, stamp) in now.files.iter_mut().filter(|(path, _)| may_differ(path)) {
            *stamp = stamp_of(files, path);
        }
        for (path, names) in now.folders.iter_mut().filter(|(path, _)| may_differ(path)) {
            *names = of_interest(&files.list(path));
        }
        now
    }

    /// What has been saved, added or removed since `earlier`, of which this is a renewal.
    pub fn changes_since(&self, earlier: &Self) -> Vec<PathBuf> {
        let files = self.files.iter().zip(earlier.files.values());
        let saved = files
            .filter(|((_, now), then)| now != then)
            .map(|((path, _), _)| path.clone());
        let folders = self.folders.iter().zip(earlier.folders.values());
        let others = folders.flat_map(|((folder, now), then)| {
            now.symmetric_difference(then).map(|name| folder.join(name))
        });
        saved
            .chain(others)
            .collect::<BTreeSet<_>>()
            .into_iter()
            .collect()
    }

    /// Whether a file is gone or empty that was not, as happens for a moment while an editor saves.
    pub fn has_lost_any_since(&self, earlier: &Self) -> bool {
        let is_there = |stamp: &Option<Stamp>| stamp.is_some_and(|stamp| stamp.length > 0);
        self.files
            .values()
            .zip(earlier.files.values())
            .any(|(now, then)| is_there(then) && !is_there(now))
    }

    /// The folders in which a change could matter.
    pub fn folders(&self) -> BTreeSet<PathBuf> {
        let holders = self.files.keys().filter_map(|file| file.parent());
        holders
            .map(Path::to_owned)
            .chain(self.folders.keys().cloned())
            .collect()
    }
}

fn stamp_of(files: &Files, path: &Path) -> Option<Stamp> {
    Place::Stored(Arc::clone(files), path.to_owned())
        .stamp()
        .ok()
}

/// Leaves out what no load would read, such as an editor's backups.
fn of_interest(listing: &io::Result<Vec<(OsString, bool)>>) -> BTreeSet<OsString> {
    let visible = listing
        .iter()
        .flatten()
        .filter(|(name, _)| !name.as_encoded_bytes().starts_with(b"."));
    let loadable =
        visible.filter(|(name, is_folder)| *is_folder || Role::of_name(Path::new(name)).is_some());
    loadable.map(|(name, _)| name.clone()).collect()
}

/// A file system that gathers [`Evidence`] until that is taken.
pub(super) struct Witness {
    files: Files,
    evidence: Mutex<Option<Evidence>>,
}

impl Witness {
    pub fn of(files: Files) -> Arc<Self> {
        Arc::new(Self {
            files,
            evidence: Mutex::new(Some(Evidence::default())),
        })
    }

    pub fn take_evidence(&self) -> Evidence {
        self.evidence
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .take()
            .unwrap_or_default()
    }

    fn note(&self, note: impl FnOnce(&mut Evidence)) {
        self.evidence
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .as_mut()
            .map(note);
    }
}

impl FileSystem for Witness {
    type File = Box<dyn Reader>;

    fn open(&self, path: &Path) -> io::Result<Self::File> {
        // Before it is read, so that a write during the reading counts as a change.
        self.note(|evidence| {
            _ = evidence
                .files
                .entry(path.to_owned())
                .or_insert_with(|| stamp_of(&self.files, path))
        });
        self.files.open(path)
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<(OsString, bool)>> {
        let listing = self.files.list(folder);
        self.note(|evidence| {
            _ = evidence
                .folders
                .entry(folder.to_owned())
                .or_insert_with(|| of_interest(&listing))
        });
        listing
    }

    fn modified(&self, path: &Path) -> Option<SystemTime> {
        self.files.modified(path)
    }

    fn canonical(&self, path: &Path) -> PathBuf {
        self.files.canonical(path)
    }
}
