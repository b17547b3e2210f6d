//! What a file is to a project.

use std::io::{self, Read};
use std::path::Path;

use clangor_formats::{Decoder, Error};
use clangor_script::has_audio_extension;

use super::place::Reader;

/// The start of every file that Battlefront's tools have munged.
const MUNGED: &[u8] = b"ucfb";

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    Text(Text),
    Audio,
    /// The `.dat` of an archive, if a `.wad` is beside it.
    Index,
    /// The `.wad` of an archive, if a `.dat` is beside it.
    Wad,
    /// An `.st4` file, which cannot be read. It is noted so that messages can say so.
    QuadList,
    /// Another part of a Battlefront project that cannot be read, and what such files are called.
    Unsupported(&'static str),
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Text {
    Config,
    SampleList,
    StreamList,
}

impl Role {
    /// The role that a file's extension gives it, in any letter case.
    pub fn of_name(path: &Path) -> Option<Self> {
        Some(match extension(path)?.as_str() {
            "snd" | "mus" | "ffx" | "tsr" => Self::Text(Text::Config),
            "sfx" | "asfx" => Self::Text(Text::SampleList),
            "stm" => Self::Text(Text::StreamList),
            "dat" => Self::Index,
            "wad" => Self::Wad,
            "st4" => Self::QuadList,
            "req" => Self::Unsupported("`.req` files"),
            "lvl" | "bnk" | "str" => Self::Unsupported("munged files"),
            _ if has_audio_extension(&path.to_string_lossy()) => Self::Audio,
            _ => return None,
        })
    }

    /// The role of a file that was given by itself, and so is a config unless it is plainly not.
    /// Text comes with its contents, since a pipe can be read only once.
    pub fn of_file(path: &Path, file: &mut dyn Reader) -> io::Result<(Self, Vec<u8>)> {
        let text = match Self::of_name(path) {
            Some(Self::Text(text)) => text,
            None | Some(Self::Index) => Text::Config,
            Some(role) => return Ok((role, Vec::new())),
        };
        if file.rewind().is_ok() {
            if let Ok(_) | Err(Error::Unsupported { .. } | Error::NotBuilt { .. }) =
                Decoder::new(&mut *file)
            {
                return Ok((Self::Audio, Vec::new()));
            }
            file.rewind()?;
        }
        let mut bytes = Vec::new();
        Read::read_to_end(file, &mut bytes)?;
        let role = if bytes.starts_with(MUNGED) {
            Self::Unsupported("munged files")
        } else if Self::of_name(path) == Some(Self::Index) && bytes.contains(&0) {
            Self::Index
        } else {
            Self::Text(text)
        };
        Ok((role, bytes))
    }
}

/// Whether the extension is that of audio which cannot be decoded.
pub(super) fn has_foreign_format(path: &Path) -> bool {
    extension(path).is_some_and(|extension| {
        matches!(extension.as_str(), "aif" | "aiff" | "m4a" | "aac" | "wma")
    })
}

fn extension(path: &Path) -> Option<String> {
    Some(path.extension()?.to_str()?.to_ascii_lowercase())
}
