//! The files that a command reads, which none of its outputs may replace.

use std::collections::HashSet;
use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::SystemTime;

use clangor::FileSystem;
use clangor::tools::{Disk, DiskFile, read_whole};

use crate::draft::STANDARD_OUTPUT;
use crate::failure::{Failure, Result};

/// The disk, with a note of each file that is opened through it. Clones share the notes.
#[derive(Clone, Default)]
pub struct Inputs(Arc<Mutex<HashSet<PathBuf>>>);

impl Inputs {
    /// Opens a file, or fails with its name.
    pub fn read(&self, path: &Path) -> Result<DiskFile> {
        self.open(path)
            .map_err(|cause| Failure::reading(path, cause))
    }

    /// All of a file that has at most so many bytes.
    pub fn read_whole(&self, path: &Path, most: u64) -> Result<Vec<u8>> {
        read_whole(self.read(path)?, most).map_err(|cause| Failure::reading(path, cause))
    }

    /// Protects a file as if it had been opened. Devices and pipes lose nothing by being written to.
    pub fn add(&self, path: &Path) {
        if path.is_file() {
            self.paths().insert(self.canonical(path));
        }
    }

    /// Whether `path` leads to one of the files, by whatever spelling or link.
    pub fn include(&self, path: &Path) -> bool {
        self.paths().contains(&self.canonical(path))
    }

    /// Fails if an output would replace one of the files.
    pub fn spare<'a>(&self, outputs: impl IntoIterator<Item = &'a PathBuf>) -> Result {
        let is_input = |output: &&PathBuf| *output != STANDARD_OUTPUT && self.include(output);
        outputs.into_iter().find(is_input).map_or(Ok(()), |output| {
            let message = format!("`{}` is both an input and an output", output.display());
            Err(Failure::wrong_call(message).with_help("nothing was written; choose another name"))
        })
    }

    fn paths(&self) -> MutexGuard<'_, HashSet<PathBuf>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl FileSystem for Inputs {
    type File = DiskFile;

    fn open(&self, path: &Path) -> io::Result<DiskFile> {
        self.add(path);
        Disk::default().open(path)
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<(OsString, bool)>> {
        Disk::default().list(folder)
    }

    fn modified(&self, path: &Path) -> Option<SystemTime> {
        Disk::default().modified(path)
    }

    fn canonical(&self, path: &Path) -> PathBuf {
        Disk::default().canonical(path)
    }
}
