//! Where a file's bytes are: in any file system, or in memory.

use std::ffi::OsString;
use std::io::{self, Cursor, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use super::FileSystem;
use crate::wire::Blob;

/// The most bytes in a file that is read whole: text, a song, a PS2 bank or an archive's index.
pub const LARGEST_WHOLE: u64 = clangor_script::LARGEST_TEXT as u64;

/// All of a file that has just been opened.
///
/// # Errors
/// If it cannot be read, or has more than `most` bytes.
pub fn read_whole(mut file: impl Read + Seek, most: u64) -> io::Result<Vec<u8>> {
    // A pipe or a device has no length, and is measured by reading it.
    let mut length = file.seek(SeekFrom::End(0)).unwrap_or(0);
    let mut bytes = Vec::new();
    if length <= most {
        if length > 0 {
            file.rewind()?;
        }
        bytes.try_reserve_exact(length as usize)?;
        length = file.take(most + 1).read_to_end(&mut bytes)? as u64;
    }
    if length > most {
        let cause = format!(
            "it is larger than {} MB, which is the limit for its kind",
            most >> 20
        );
        return Err(io::Error::new(io::ErrorKind::FileTooLarge, cause));
    }
    Ok(bytes)
}

/// An open file of any file system.
pub(crate) trait Reader: Read + Seek + Send {}

impl<T: Read + Seek + Send> Reader for T {}

/// Any [`FileSystem`], whatever its type of file.
pub(super) type Files = Arc<dyn FileSystem<File = Box<dyn Reader>>>;

pub(super) fn share(files: impl FileSystem) -> Files {
    Arc::new(Boxing(files))
}

struct Boxing<F>(F);

impl<F: FileSystem> FileSystem for Boxing<F> {
    type File = Box<dyn Reader>;

    fn open(&self, path: &Path) -> io::Result<Self::File> {
        Ok(Box::new(self.0.open(path)?))
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<(OsString, bool)>> {
        self.0.list(folder)
    }

    fn modified(&self, path: &Path) -> Option<SystemTime> {
        self.0.modified(path)
    }

    fn canonical(&self, path: &Path) -> PathBuf {
        self.0.canonical(path)
    }
}

/// A file's contents. Clones share them.
#[derive(Clone, PartialEq, Eq)]
pub(super) struct Bytes(Arc<Vec<u8>>);

impl From<Vec<u8>> for Bytes {
    fn from(bytes: Vec<u8>) -> Self {
        Self(Arc::new(bytes))
    }
}

impl AsRef<[u8]> for Bytes {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}

#[derive(Clone)]
pub(super) enum Place {
    /// The path is canonical.
    Stored(Files, PathBuf),
    Memory(Bytes),
    /// Some of the bytes of a file that Clangor wrote.
    Within(Arc<Self>, Blob),
    /// Why it cannot be had.
    Nowhere(&'static str),
}

/// Within one load, the same for every way to one file.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Identity {
    Path(PathBuf),
    Address(usize),
    Within(Box<Self>, Blob),
}

/// What tells one version of a file from another.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Stamp {
    pub length: u64,
    modified: Option<SystemTime>,
}

impl Place {
    pub fn stored(files: &Files, path: &Path) -> Self {
        Self::Stored(Arc::clone(files), files.canonical(path))
    }

    pub fn is_in_memory(&self) -> bool {
        matches!(self, Self::Memory(_))
    }

    /// Whether it keeps a whole file's bytes alive.
    pub fn holds_memory(&self) -> bool {
        match self {
            Self::Within(file, _) => file.holds_memory(),
            _ => self.is_in_memory(),
        }
    }

    pub fn identity(&self) -> Identity {
        match self {
            Self::Stored(_, path) => Identity::Path(path.clone()),
            Self::Memory(bytes) => Identity::Address(Arc::as_ptr(&bytes.0).addr()),
            Self::Within(file, blob) => Identity::Within(file.identity().into(), *blob),
            Self::Nowhere(_) => Identity::Address(0),
        }
    }

    pub fn open(&self) -> io::Result<Box<dyn Reader>> {
        match self {
            Self::Stored(files, path) => files.open(path),
            Self::Memory(bytes) => Ok(Box::new(Cursor::new(bytes.clone()))),
            Self::Within(file, blob) => Ok(Box::new(blob.open(file.open()?))),
            Self::Nowhere(cause) => Err(io::Error::other(*cause)),
        }
    }

    pub fn read(&self) -> io::Result<Vec<u8>> {
        read_whole(self.open()?, LARGEST_WHOLE)
    }

    pub fn stamp(&self) -> io::Result<Stamp> {
        Ok(Stamp {
            length: self.open()?.seek(SeekFrom::End(0))?,
            modified: match self {
                Self::Stored(files, path) => files.modified(path),
                Self::Memory(_) | Self::Within(..) | Self::Nowhere(_) => None,
            },
        })
    }

    /// Fails unless it still has this stamp.
    pub fn confirm(&self, stamp: Stamp) -> io::Result<()> {
        match matches!(self, Self::Within(..)) || self.stamp()? == stamp {
            true => Ok(()),
            false => Err(io::Error::other("it has changed since it was loaded")),
        }
    }

    /// Whether two places that both have this stamp hold the same bytes.
    pub fn is_same(&self, other: &Self, stamp: Stamp) -> bool {
        match (self, other) {
            // Without a time, a path and a length say too little about two file systems.
            (Self::Stored(files, path), Self::Stored(others, other)) => {
                path == other && (stamp.modified.is_some() || Arc::ptr_eq(files, others))
            }
            (Self::Memory(bytes), Self::Memory(other)) => bytes == other,
            (Self::Within(..), Self::Within(..)) => self.identity() == other.identity(),
            _ => false,
        }
    }
}
