//! One piece of coded audio, and how to open it: at load, and again for each play of a stream.

use std::fmt;
use std::io;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use clangor_formats::munged::Coding;
use clangor_formats::{Decoder, Error, Info, RawFormat, Section};

use super::decode::FileDecoder;
use super::place::{Place, Stamp};
use super::quad;
use super::resampling::resample;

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
    /// Its format, if it is in a munged bank.
    pub munged: Option<Coding>,
    /// The audio for the rear speakers, if this is the front half of a pair.
    pub rear: Option<Box<AudioFile>>,
    /// The rate to bring it to.
    pub resample: Option<u32>,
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
            munged: None,
            rear: None,
            resample: None,
            loop_region: None,
        }
    }

    /// Reads the headers. The content decides the format, and not the extension.
    pub fn open(&self) -> Result<FileDecoder, Error> {
        let mut reader = self.place.open()?;
        if let Some(bytes) = self.section.clone() {
            reader = Box::new(Section::new(reader, bytes)?);
        }
        let mut decoder: FileDecoder = Box::new(match (self.raw, &self.munged) {
            (Some(format), _) => Decoder::raw(reader, format)?,
            (_, Some(coding)) => Decoder::munged(reader, coding)?,
            (None, None) => Decoder::new(reader)?,
        });
        if let Some(rear) = &self.rear {
            let blame = |cause| {
                io::Error::other(format!("its rear file `{}`: {cause}", rear.path.display()))
            };
            decoder = quad::join(decoder, rear.open().map_err(blame)?)?;
        }
        match self.resample {
            Some(rate) => resample(decoder, rate),
            None => Ok(decoder),
        }
    }

    /// Itself, and then any rear file.
    pub fn halves(&self) -> impl Iterator<Item = &Self> {
        std::iter::once(self).chain(self.rear.as_deref())
    }
}

/// Audio that is read as it plays. It holds nothing open, and clones share it.
///
/// Two are equal if they are one place with one length and time, or the same bytes in memory.
#[derive(Clone)]
pub(crate) struct StreamFile(Arc<AsLoaded>);

struct AsLoaded {
    file: AudioFile,
    /// One for each of the file's halves.
    stamps: Vec<Stamp>,
    info: Info,
}

impl StreamFile {
    pub(super) fn new(file: &AudioFile, info: &Info) -> Result<Self, Error> {
        Ok(Self(Arc::new(AsLoaded {
            stamps: file
                .halves()
                .map(|half| half.place.stamp())
                .collect::<Result<_, _>>()?,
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
        let mut halves = this
            .file
            .halves()
            .zip(other.file.halves())
            .zip(&this.stamps);
        (&this.stamps, &this.info) == (&other.stamps, &other.info)
            && halves.all(|((this, other), stamp)| {
                (&this.section, this.raw, this.munged) == (&other.section, other.raw, other.munged)
                    && this.place.is_same(&other.place, *stamp)
            })
    }
}
