//! Files that hold several sounds. Each kind is a module with one function, and a line in [`open`].
//!
//! | Module | Reads |
//! |---|---|
//! | `thug` | Tony Hawk's Underground's `pcm.dat` and `pcm.wad` |
//! | `munged` | Battlefront's `.lvl`, `.bnk` and `.str` |
//! | `soundfont` | The samples of an `.sf2` or `.sbk` |
//! | `sony` | The waves of a PlayStation 2 `.hd` and `.bd` |
//! | `audio` | One audio file, which may have several tracks |

mod audio;
mod munged;
mod sony;
mod soundfont;
mod thug;

use std::ops::Range;
use std::path::{Path, PathBuf};

use clangor::FileSystem;
use clangor::tools::{Disk, DiskFile};
use clangor_formats::munged::{Coding, is_munged, split_levels};
use clangor_formats::soundfont::{Excerpt, is_soundfont};
use clangor_formats::{Decoder, RawFormat, Section};

use crate::failure::{Failure, Result};
use crate::inputs::Inputs;

/// A container's sounds in its own order, with a failure in place of any that it has lost.
pub type Entries = Vec<Result<Entry>>;

/// One sound in a container.
pub struct Entry {
    /// What the container calls it. It may hold any character.
    pub name: String,
    /// What its real name comes to, if that is all that the container has.
    pub digest: Option<Digest>,
    /// What messages call it.
    pub source: PathBuf,
    file: PathBuf,
    bytes: Range<u64>,
    storage: Storage,
}

/// What an entry's bytes are.
enum Storage {
    /// An audio file.
    File,
    /// Audio with no header, from a munged bank.
    Munged(Coding),
    /// A whole SoundFont, of which the entry is this sample.
    SoundFont(Excerpt),
    /// Audio with no header.
    Raw(RawFormat),
}

/// A number that a game keeps in place of a name.
#[derive(Clone, Copy)]
pub enum Digest {
    /// Tony Hawk's Underground's.
    Checksum(u32),
    /// Battlefront's.
    Hash(u32),
}

impl Entry {
    pub fn decoder(&self, track: usize) -> Result<Decoder<Section<DiskFile>>> {
        let open = || {
            let section = Section::new(Disk::default().open(&self.file)?, self.bytes.clone())?;
            match &self.storage {
                Storage::File => Decoder::with_track(section, track),
                Storage::Munged(coding) => Decoder::munged(section, coding),
                Storage::SoundFont(sample) => Decoder::soundfont(section, sample),
                Storage::Raw(format) => Decoder::raw(section, *format),
            }
        };
        open().map_err(|cause| Failure::reading(&self.source, cause))
    }
}

/// Lists a container, and adds every file that is part of it to `inputs`.
pub fn open(path: &Path, inputs: &Inputs) -> Result<Entries> {
    if let Some((file, levels)) = split_levels(path).filter(|_| !path.exists()) {
        return munged::entries(&file, &levels, inputs);
    }
    if is_munged(&mut inputs.read(path)?).unwrap_or(false) {
        return munged::entries(path, &[], inputs);
    }
    if is_soundfont(&mut inputs.read(path)?).unwrap_or(false) {
        return soundfont::entries(path, inputs);
    }
    let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
    match extension.to_str() {
        Some("dat" | "wad") => thug::entries(path, inputs),
        Some("bnk" | "lvl" | "str") => munged::entries(path, &[], inputs),
        Some("sf2" | "sbk") => soundfont::entries(path, inputs),
        Some("hd" | "bd") => sony::entries(path, inputs),
        _ => audio::entries(path),
    }
}

/// The file with the stem of `path` and this extension, in any letter case.
fn half(path: &Path, extension: &str, help: &'static str, inputs: &Inputs) -> Result<PathBuf> {
    let is_it = |given: &std::ffi::OsStr| given.eq_ignore_ascii_case(extension);
    if path.extension().is_some_and(is_it) {
        return Ok(path.to_owned());
    }
    let exact = path.with_extension(extension);
    if exact.exists() {
        return Ok(exact);
    }
    let wanted = exact.file_name().unwrap_or_default();
    let folder = inputs.canonical(path.parent().unwrap_or(path));
    let names = inputs.list(&folder).unwrap_or_default().into_iter();
    let found = names.filter(|(name, _)| name.eq_ignore_ascii_case(wanted));
    let missing = || {
        Failure::reading(
            path,
            format!("there is no `{}` beside it", wanted.display()),
        )
        .with_help(help)
    };
    let (name, _) = found.min().ok_or_else(missing)?;
    Ok(path.with_file_name(name))
}
