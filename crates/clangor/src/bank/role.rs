//! What a file is to a project.

use std::io;
use std::path::Path;

use clangor_formats::midi::is_midi;
use clangor_formats::munged::is_munged;
use clangor_formats::soundfont::is_soundfont;
use clangor_formats::{Decoder, Error};
use clangor_script::{Required, has_audio_extension};

use super::built;
use super::instruments::Kind;
use super::place::{LARGEST_WHOLE, Reader, read_whole};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    Text(Text),
    Req,
    /// A munged file, and what a `.req` would ask for it as.
    Munged(Required),
    /// What `clangor build` writes. It counts only when it is given by itself, since it is often beside its sources.
    Built,
    Audio,
    /// A SoundFont or a song.
    Instrument(Kind),
    /// The `.bd` of a PS2 bank, which its `.hd` brings.
    Waves,
    /// The `.dat` of an archive, if a `.wad` is beside it.
    Index,
    /// The `.wad` of an archive, if a `.dat` is beside it.
    Wad,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Text {
    Config,
    SampleList,
    /// A `.stm` file, or one such as `.stm_French` that replaces it in a language.
    StreamList,
    QuadList,
}

impl Text {
    pub fn required_as(self) -> Required {
        match self {
            Self::Config => Required::Config,
            Self::SampleList => Required::Bank,
            Self::StreamList | Self::QuadList => Required::Stream,
        }
    }
}

impl Role {
    /// The role that a file's extension gives it, in any letter case.
    pub fn of_name(path: &Path) -> Option<Self> {
        Some(match extension(path)?.as_str() {
            "snd" | "mus" | "ffx" | "tsr" => Self::Text(Text::Config),
            "sfx" | "asfx" => Self::Text(Text::SampleList),
            "stm" => Self::Text(Text::StreamList),
            "st4" => Self::Text(Text::QuadList),
            "sf2" | "sbk" | "hd" => Self::Instrument(Kind::Font),
            "bd" => Self::Waves,
            "mid" | "midi" | "rmi" | "kar" => Self::Instrument(Kind::Song),
            "dat" => Self::Index,
            "wad" => Self::Wad,
            "req" => Self::Req,
            "lvl" => Self::Munged(Required::Level),
            "bnk" => Self::Munged(Required::Bank),
            "str" => Self::Munged(Required::Stream),
            "config" => Self::Munged(Required::Config),
            _ if list_language(path).is_some() => Self::Text(Text::StreamList),
            _ if has_audio_extension(&path.to_string_lossy()) => Self::Audio,
            _ => return None,
        })
    }

    /// The role of a file that was given by itself, and so is a config unless it is plainly not.
    /// Text comes with its contents, since a pipe can be read only once.
    pub fn of_file(path: &Path, mut file: &mut dyn Reader) -> io::Result<(Self, Vec<u8>)> {
        let can_seek = file.rewind().is_ok();
        if extension(path).is_some_and(|it| it == "bank") || can_seek && built::FORMAT.is_of(file) {
            return Ok((Self::Built, Vec::new()));
        }
        if can_seek {
            file.rewind()?;
        }
        if can_seek && is_munged(&mut file)? {
            return Ok((Self::Munged(Required::Level), Vec::new()));
        }
        let text = match Self::of_name(path) {
            Some(Self::Text(text)) => text,
            None | Some(Self::Index | Self::Munged(Required::Config)) => Text::Config,
            Some(role) => return Ok((role, Vec::new())),
        };
        if can_seek {
            if is_soundfont(&mut file)? {
                return Ok((Self::Instrument(Kind::Font), Vec::new()));
            }
            if is_midi(&mut file)? {
                return Ok((Self::Instrument(Kind::Song), Vec::new()));
            }
            if let Ok(_) | Err(Error::Unsupported { .. } | Error::NotBuilt { .. }) =
                Decoder::new(&mut *file)
            {
                return Ok((Self::Audio, Vec::new()));
            }
            file.rewind()?;
        }
        let bytes = read_whole(file, LARGEST_WHOLE)?;
        let role = if Self::of_name(path) == Some(Self::Index) && bytes.contains(&0) {
            Self::Index
        } else {
            Self::Text(text)
        };
        Ok((role, bytes))
    }

    /// What a `.req` would ask for such a file as.
    pub fn required_as(self) -> Option<Required> {
        match self {
            Self::Text(text) => Some(text.required_as()),
            Self::Req => Some(Required::Level),
            Self::Munged(required) => Some(required),
            Self::Built
            | Self::Audio
            | Self::Instrument(_)
            | Self::Waves
            | Self::Index
            | Self::Wad => None,
        }
    }
}

/// The language of a stream list such as `.stm_French`, in lower case.
pub(super) fn list_language(path: &Path) -> Option<String> {
    let language = extension(path)?.strip_prefix("stm_")?.to_owned();
    (!language.is_empty() && language.chars().all(char::is_alphabetic)).then_some(language)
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
