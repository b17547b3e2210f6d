//! Loads a project: its configs, and the audio that they name.
//!
//! | Module | Job |
//! |---|---|
//! | `loader` | [`Loader`]: what a game asks to have loaded |
//! | `disk` | The system's own files |
//! | `file_system`, `sample` | [`FileSystem`] and [`Sample`]: what a game can bring of its own |
//! | `place`, `finder` | Where a file's bytes are, and finding files |
//! | `reading`, `role`, `archive` | Each file taken in according to what it is |
//! | `sources`, `order` | The file that a base name means, and the order that `.req` files give |
//! | `munged` | Battlefront's munged levels, banks, streams and configs |
//! | `furnishing` | Once the configs are read, the audio that they name |
//! | `catalogue`, `lookup` | From a name to its audio, through lists, stems, checksums and munged banks |
//! | `rivals`, `languages` | Which of several files gets a name, and each language's take of a line |
//! | `samples`, `missing` | The audio that sounds name, and why any is missing |
//! | `shortage` | One report for many missing files |
//! | `spare` | The audio that is not loaded, for a check of the whole project |
//! | `instruments` | The SoundFonts and songs that sounds name |
//! | `audio_file`, `decode` | Opening audio, at load and for streaming |
//! | `resampling`, `quad` | Audio at a list's rate, and front and rear files as one |
//! | `clip` | Audio in the form that the mixer reads |
//! | `resolved`, `joining` | Banks with their names looked up, and what one takes from another |
//! | `image` | A bank in a form that a file can hold |
//! | `building`, `built` | Making a bank file, and the file |
//! | `reload`, `store` | Loading again: only what has changed, and the last good version of what is broken |
//! | `watcher`, `witness` | The thread that does so when a file is saved, and the files that a load depends on |

mod archive;
mod audio_file;
mod building;
mod built;
mod catalogue;
mod clip;
mod decode;
mod disk;
mod file_system;
mod finder;
mod furnishing;
mod image;
mod instruments;
mod joining;
mod languages;
mod loader;
mod lookup;
mod missing;
mod munged;
mod order;
mod place;
mod quad;
mod reading;
#[cfg(feature = "watch")]
mod reload;
mod resampling;
mod resolved;
mod rivals;
mod role;
mod sample;
mod samples;
mod shortage;
mod sources;
mod spare;
mod store;
#[cfg(test)]
mod tests;
#[cfg(feature = "watch")]
mod watcher;
#[cfg(feature = "watch")]
mod witness;

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use clangor_script::{Config, Diagnostic, Platform};

pub(crate) use audio_file::StreamFile;
pub use building::Build;
pub(crate) use catalogue::spelt_checksum;
pub(crate) use clangor_script::SampleKey;
pub(crate) use clip::{Clip, ClipData, tame};
pub(crate) use decode::FileDecoder;
pub use disk::{Disk, DiskFile};
pub use file_system::FileSystem;
pub(crate) use image::{Image, Packer, PackingFailure, Unpacker};
pub(crate) use instruments::Font;
pub use loader::Loader;
pub use place::{LARGEST_WHOLE, read_whole};
pub(crate) use resolved::{Bare, Resolved};
pub use sample::{Encoding, Sample};
#[cfg(feature = "watch")]
pub(crate) use watcher::{Neighbours, Revision, Watcher};

use crate::Error;
use instruments::Instruments;
use resolved::Draft;
use samples::Samples;

/// The built-in profile that is used unless something says otherwise.
const MODERN: &str = "modern";

/// A loaded project: definitions and samples. It never changes, and clones share one copy.
///
/// ```no_run
/// let bank = clangor::Bank::load("assets/audio")?;
/// # Ok::<(), clangor::Error>(())
/// ```
///
/// The default one is empty, for an engine that is [given its banks](crate::Engine::add_bank) later.
#[derive(Clone)]
pub struct Bank {
    /// One for each built bank, and one for the other files.
    parts: Vec<Arc<Contents>>,
    profile: Arc<str>,
    #[cfg(feature = "watch")]
    origin: Option<Arc<reload::Origin>>,
}

/// Configs, and the audio that they name.
pub(crate) struct Contents {
    configs: Vec<Config>,
    samples: Samples,
    instruments: Instruments,
    platform: Platform,
    /// Whether it has come from a file that Clangor wrote.
    is_built: bool,
    /// Whether a `.req` or a munged file was loaded.
    holds_battlefront_files: bool,
    languages: Vec<String>,
    language: Option<String>,
    /// What was found while reading the files.
    diagnostics: Vec<Diagnostic>,
}

impl Bank {
    /// Loads a folder, a built bank, a `.req`, a munged file, or one config file with the samples under its folder.
    ///
    /// # Errors
    ///
    /// Only if `path` cannot be read at all, or is a built bank that is damaged or too new. A broken line or a missing sample is a
    /// [`Diagnostic`], and the rest of the project loads.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::loader().path(path).load()
    }

    /// Starts a load of several paths, from memory or a game's own files, or for another platform.
    pub fn loader() -> Loader {
        Loader::default()
    }

    /// The profile that the bank was loaded for. See [`Loader::profile`].
    pub fn profile(&self) -> &str {
        &self.profile
    }

    /// The names of the project's languages, the default one first.
    pub fn languages(&self) -> impl ExactSizeIterator<Item = &str> {
        let names = self.speaking_part().map_or(&[][..], |part| &part.languages);
        names.iter().map(String::as_str)
    }

    /// The language whose dialogue this bank holds, if the project has any.
    pub fn language(&self) -> Option<&str> {
        self.speaking_part()?.language.as_deref()
    }

    fn speaking_part(&self) -> Option<&Arc<Contents>> {
        self.parts.iter().find(|part| part.language.is_some())
    }

    pub(crate) fn of(parts: Vec<Arc<Contents>>) -> Self {
        Self {
            parts,
            profile: MODERN.into(),
            #[cfg(feature = "watch")]
            origin: None,
        }
    }

    /// Several banks as one, with the first one's profile.
    pub(crate) fn joined<'a>(banks: impl IntoIterator<Item = &'a Self>) -> Self {
        let mut banks = banks.into_iter().peekable();
        let profile = banks
            .peek()
            .map_or(MODERN.into(), |first| first.profile.clone());
        Self {
            profile,
            ..Self::of(banks.flat_map(|bank| bank.parts.clone()).collect())
        }
    }

    pub(crate) fn parts(&self) -> &[Arc<Contents>] {
        &self.parts
    }

    fn configs(&self) -> impl Iterator<Item = &[Config]> {
        self.parts.iter().map(|part| &part.configs[..])
    }

    pub(crate) fn holds_battlefront_files(&self) -> bool {
        self.parts
            .iter()
            .any(|part| part.holds_battlefront_files && !part.is_built)
    }

    /// Looks up every name, by the loader rules of `profile`. This does no I/O.
    ///
    /// A game that has only built banks is spared the search for doubtful uses, which `clangor build` has made.
    pub(crate) fn resolve(&self, profile: &str) -> Resolved {
        self.resolve_with(profile, self.parts.iter().any(|part| !part.is_built))
    }

    pub(crate) fn resolve_with(&self, profile: &str, doubts: bool) -> Resolved {
        Draft::of(&self.configs().collect::<Vec<_>>(), profile, doubts).with_audio(&self.parts)
    }

    /// Whether the two are made of the very same parts.
    #[cfg(feature = "watch")]
    pub(crate) fn is(&self, other: &Self) -> bool {
        self.parts
            .iter()
            .map(Arc::as_ptr)
            .eq(other.parts.iter().map(Arc::as_ptr))
    }

    /// Warns of the audio files, SoundFonts and songs that no sound names, and of what the other
    /// languages lack or could not load. This opens the audio files.
    pub(crate) fn check_unused_audio(&self) -> Vec<Diagnostic> {
        let of_part = |part: &Arc<Contents>| {
            let mut warnings = part.samples.spare.check();
            warnings.extend(part.instruments.unused());
            warnings
        };
        let mut warnings: Vec<_> = self.parts.iter().flat_map(of_part).collect();
        Diagnostic::sort(&mut warnings);
        warnings
    }
}

impl Default for Bank {
    fn default() -> Self {
        Self::of(Vec::new())
    }
}

/// The first few of `count` names, for a message that stands for them all.
fn names_in_brief(names: impl Iterator<Item = impl fmt::Display>, count: usize) -> String {
    const MOST: usize = 10;
    let shown: Vec<_> = names.take(MOST).map(|name| format!("`{name}`")).collect();
    match count.saturating_sub(MOST) {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}

impl fmt::Debug for Bank {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Bank")
            .field("configs", &self.configs().map(<[_]>::len).sum::<usize>())
            .finish_non_exhaustive()
    }
}
