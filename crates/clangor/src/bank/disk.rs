//! The system's own files.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::FileSystem;

/// The file system that a loader has unless it is given another.
#[derive(Clone, Copy, Default)]
pub struct Disk {
    /// Whether its files may be added to while they are read, as a capture is.
    may_grow: bool,
}

impl Disk {
    pub(super) const GROWING: Self = Self { may_grow: true };
}

/// A file that cannot be read once it has been written over, so that no one gets half of each version. Deleting or
/// replacing it does no harm where the system allows that, since the open file stays as it was.
pub struct DiskFile {
    file: File,
    /// As it was opened. A pipe has none.
    version: Option<Version>,
}

/// A file's length, and when it was last written.
type Version = (u64, Option<SystemTime>);

fn version(file: &File) -> Option<Version> {
    let found = file.metadata().ok().filter(fs::Metadata::is_file)?;
    Some((found.len(), found.modified().ok()))
}

impl Read for DiskFile {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.file.read(buffer)?;
        match self.version.is_none() || self.version == version(&self.file) {
            true => Ok(count),
            false => Err(io::Error::other("it has changed since it was opened")),
        }
    }
}

impl Seek for DiskFile {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.file.seek(to)
    }
}

impl FileSystem for Disk {
    type File = DiskFile;

    fn open(&self, path: &Path) -> io::Result<DiskFile> {
        if path.is_dir() {
            return Err(ErrorKind::IsADirectory.into());
        }
        let file = File::open(path)?;
        let version = version(&file).filter(|_| !self.may_grow);
        Ok(DiskFile { file, version })
    }

    /// Leaves out pipes and devices. Broken links stay, so that reading them says what is wrong.
    fn list(&self, folder: &Path) -> io::Result<Vec<(OsString, bool)>> {
        let mut names = Vec::new();
        for entry in fs::read_dir(folder)? {
            let entry = entry?;
            match fs::metadata(entry.path()) {
                Ok(found) if found.is_dir() => names.push((entry.file_name(), true)),
                Ok(found) if !found.is_file() => {}
                _ => names.push((entry.file_name(), false)),
            }
        }
        Ok(names)
    }

    fn modified(&self, path: &Path) -> Option<SystemTime> {
        fs::metadata(path).ok()?.modified().ok()
    }

    /// Absolute, so that streams still open after the game changes its working folder.
    fn canonical(&self, path: &Path) -> PathBuf {
        // The folder of `a.snd` is the empty path, which keeps `./` out of messages but does not open.
        fs::canonicalize(Path::new(".").join(path)).unwrap_or_else(|_| path.to_owned())
    }
}
