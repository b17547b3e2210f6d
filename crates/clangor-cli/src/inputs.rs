//! The files that a command reads, which none of its outputs may replace.

use std::collections::HashSet;
use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::SystemTime;

use clangor::FileSystem;

use crate::draft::STANDARD_OUTPUT;
use crate::failure::{Failure, Result};

/// The disk, with a note of each file that is opened through it. Clones share the notes.
#[derive(Clone, Default)]
pub struct Inputs(Arc<Mutex<HashSet<PathBuf>>>);

impl Inputs {
    /// Opens a file, or fails with its name.
    pub fn read(&self, path: &Path) -> Result<File> {
        self.open(path)
            .map_err(|cause| Failure::reading(path, cause))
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
    type File = File;

    fn open(&self, path: &Path) -> io::Result<File> {
        if path.is_dir() {
            return Err(ErrorKind::IsADirectory.into());
        }
        self.add(path);
        File::open(path)
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<(OsString, bool)>> {
        let entries = fs::read_dir(folder)?.collect::<io::Result<Vec<_>>>()?;
        let paths = entries
            .iter()
            .map(|entry| (entry.file_name(), entry.path()));
        // A pipe would never finish loading. A broken link is kept, to be reported.
        let ordinary = paths.filter(|(_, path)| path.is_file() || path.is_dir() || !path.exists());
        Ok(ordinary.map(|(name, path)| (name, path.is_dir())).collect())
    }

    fn modified(&self, path: &Path) -> Option<SystemTime> {
        fs::metadata(path).ok()?.modified().ok()
    }

    fn canonical(&self, path: &Path) -> PathBuf {
        // The empty path stands for the working folder.
        let real = Path::new(".").join(path).canonicalize();
        real.unwrap_or_else(|_| path.to_owned())
    }
}
