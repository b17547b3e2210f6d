//! Why a file could not be decoded.

use std::{fmt, io};

/// Why a file could not be decoded. The message gives no path: callers add it.
#[derive(Debug)]
#[non_exhaustive]
pub enum Error {
    /// The file is damaged, or is not audio.
    Malformed {
        /// What is wrong.
        what: String,
        /// Where, in bytes from the start of the file.
        offset: u64,
    },
    /// The file may be sound, but is of a kind that cannot be decoded.
    Unsupported {
        /// The name of the container or codec.
        what: String,
        /// Where it is declared, in bytes from the start of the file.
        offset: u64,
    },
    /// The format's decoder was left out of this build.
    NotBuilt {
        /// The name of the format.
        what: &'static str,
        /// The cargo feature that brings it in.
        feature: &'static str,
    },
    /// The file has no such track.
    NoTrack {
        /// The track that was asked for, counted from 0.
        track: usize,
        /// How many there are.
        tracks: usize,
    },
    /// The decoded audio would not fit in memory.
    TooLarge {
        /// The number of samples, over all channels.
        samples: u64,
    },
    /// The file could not be read.
    Io(io::Error),
}

impl Error {
    pub(crate) fn malformed(what: impl Into<String>, offset: u64) -> Self {
        let what = what.into();
        Self::Malformed { what, offset }
    }

    pub(crate) fn short_header(offset: u64) -> Self {
        Self::malformed("the file ends inside its header", offset)
    }

    pub(crate) fn no_audio(offset: u64) -> Self {
        Self::malformed("the file holds no audio", offset)
    }

    pub(crate) fn unsupported(what: impl Into<String>, offset: u64) -> Self {
        let what = what.into();
        Self::Unsupported { what, offset }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Malformed { what, offset } => write!(f, "{what} (at byte {offset})"),
            Self::Unsupported { what, offset } => write!(
                f,
                "{what} is not supported (at byte {offset}); save the sound as a PCM WAV file"
            ),
            Self::NotBuilt { what, feature } => write!(
                f,
                "{what} cannot be decoded: this program was built without the `{feature}` feature"
            ),
            Self::NoTrack { track, tracks } => write!(
                f,
                "there is no track {track}: the file has {tracks}, counted from 0"
            ),
            Self::TooLarge { samples } => {
                write!(f, "{samples} samples are too many to hold in memory")
            }
            Self::Io(error) => error.fmt(f),
        }
    }
}

impl std::error::Error for Error {}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        Self::Io(error)
    }
}
