//! What a file is to a project.

use std::path::Path;

/// The start of every file that Battlefront's tools have munged.
const MUNGED: &[u8] = b"ucfb";

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    Config,
    SampleList,
    Wav,
    /// Audio in a format that cannot be decoded. It is noted so that messages can say so.
    OtherAudio,
    /// A part of a Battlefront project that cannot be read, and what such files are called.
    Unsupported(&'static str),
}

impl Role {
    /// The role that a file's extension gives it, in any letter case.
    pub fn of_name(path: &Path) -> Option<Self> {
        let extension = path.extension()?.to_str()?.to_ascii_lowercase();
        Some(match extension.as_str() {
            "snd" | "mus" | "ffx" | "tsr" => Self::Config,
            "sfx" | "asfx" => Self::SampleList,
            "wav" | "wave" => Self::Wav,
            "ogg" | "oga" | "opus" | "mp3" | "flac" | "aif" | "aiff" | "m4a" | "aac" | "wma"
            | "vag" | "bik" => Self::OtherAudio,
            "req" => Self::Unsupported("`.req` files"),
            "stm" | "st4" => Self::Unsupported("stream lists"),
            "lvl" | "bnk" | "str" => Self::Unsupported("munged files"),
            _ => return None,
        })
    }

    /// The role of a file that was given by itself, and so is a config unless it is plainly not.
    pub fn of_file(path: &Path, bytes: &[u8]) -> Self {
        if bytes.starts_with(MUNGED) {
            Self::Unsupported("munged files")
        } else if bytes.starts_with(b"RIFF") {
            Self::Wav
        } else {
            Self::of_name(path).unwrap_or(Self::Config)
        }
    }
}
