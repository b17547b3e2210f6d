//! One piece of coded audio, and how to open it: at load, and again for each play of a stream.

use std::fmt;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use clangor_formats::{Decoder, Error, Info, RawFormat, Section};

use super::place::{Place, Reader, Stamp};

/// A decoder of a file, an archive's entry or bytes in memory. It can be sent between threads.
pub(crate) type FileDecoder = Decoder<Box<dyn Reader>>;

/// A file, an entry of an archive, or a [`Sample`](super::Sample).
#[derive(Clone)]
pub(super) struct AudioFile {
    /// What messages call it.
    pub path: PathBuf,
    pub place: Place,
    /// Its bytes within an archive.
    pub section: Option<Range<u64>>,
    /// Its format, if it has no header.
    pub raw: Option<RawFormat>,
    /// The loop that the game gave it, unchecked.
    pub loop_region: Option<Range<u64>>,
}

impl AudioFile {
    pub fn new(path: PathBuf, place: Place) -> Self {
        Self {
            path,
            place,
            section: None,
            raw: None,
            loop_region: None,
        }
    }

    /// Reads the headers. The content decides the format, and not the extension.
    pub fn open(&self) -> Result<FileDecoder, Error> {
        let mut reader = self.place.open()?;
        if let Some(bytes) = self.section.clone() {
            reader = Box::new(Section::new(reader, bytes)?);
        }
        match self.raw {
            Some(format) => Decoder::raw(reader, format),
            None => Decoder::new(reader),
        }
    }
}

/// Audio that is read as it plays. It holds nothing open, and clones share it.
///
/// Two are equal if they are one place with one length and time, or the same bytes in memory.
#[derive(Clone)]
pub(crate) struct StreamFile(Arc<AsLoaded>);

struct AsLoaded {
    file: AudioFile,
    stamp: Stamp,
    info: Info,
}

impl StreamFile {
    pub(super) fn new(file: &AudioFile, info: &Info) -> Result<Self, Error> {
        Ok(Self(Arc::new(AsLoaded {
            stamp: file.place.stamp()?,
            file: file.clone(),
            info: info.clone(),
        })))
    }

    /// A decoder at the first frame, or a message that names the file. This does I/O.
    pub fn open(&self) -> Result<FileDecoder, String> {
        let failure = |cause: &dyn fmt::Display| {
            format!("cannot stream `{}`: {cause}", self.path().display())
        };
        let decoder = self.0.file.open().map_err(|error| failure(&error))?;
        if *decoder.info() != self.0.info {
            return Err(failure(&"it has changed since it was loaded"));
        }
        Ok(decoder)
    }

    /// What messages call it. An archive's entry is `pcm.wad:cc12115e`.
    pub fn path(&self) -> &Path {
        &self.0.file.path
    }
}

impl PartialEq for StreamFile {
    fn eq(&self, other: &Self) -> bool {
        let (this, other) = (&*self.0, &*other.0);
        (this.stamp, &this.info) == (other.stamp, &other.info)
            && (&this.file.section, this.file.raw) == (&other.file.section, other.file.raw)
            && this.file.place.is_same(&other.file.place, this.stamp)
    }
}
