//! Loads a project: its configs, and the audio that they name.
//!
//! | Module | Job |
//! |---|---|
//! | `loader` | [`Loader`]: what a game asks to have loaded |
//! | `file_system`, `sample` | [`FileSystem`] and [`Sample`]: what a game can bring of its own |
//! | `place`, `finder` | Where a file's bytes are, and finding files |
//! | `reading`, `role`, `archive` | Each file taken in according to what it is |
//! | `sources`, `order` | The file that a base name means, and the order that `.req` files give |
//! | `munged` | Battlefront's munged levels, banks, streams and configs |
//! | `catalogue`, `lookup` | From a name to its audio, through lists, stems, checksums and munged banks |
//! | `rivals`, `languages` | Which of several files gets a name, and each language's take of a line |
//! | `samples`, `missing` | The audio that sounds name, and why any is missing |
//! | `shortage` | One report for many missing files |
//! | `spare` | The audio that is not loaded, for a check of the whole project |
//! | `instruments` | The SoundFonts and songs that sounds name |
//! | `audio_file`, `decode` | Opening audio, at load and for streaming |
//! | `resampling`, `quad` | Audio at a list's rate, and front and rear files as one |
//! | `clip` | Audio in the form that the mixer reads |

mod archive;
mod audio_file;
mod catalogue;
mod clip;
mod decode;
mod file_system;
mod finder;
mod instruments;
mod languages;
mod loader;
mod lookup;
mod missing;
mod munged;
mod order;
mod place;
mod quad;
mod reading;
mod resampling;
mod rivals;
mod role;
mod sample;
mod samples;
mod shortage;
mod sources;
mod spare;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;
use std::sync::Arc;

use clangor_formats::midi::Song;
use clangor_script::{Config, Definitions, Diagnostic, rules_of};

pub(crate) use audio_file::StreamFile;
pub(crate) use catalogue::spelt_checksum;
pub(crate) use clangor_script::SampleKey;
pub(crate) use clip::{Clip, ClipData, tame};
pub(crate) use decode::FileDecoder;
pub use file_system::FileSystem;
pub(crate) use instruments::Font;
pub use loader::Loader;
pub use sample::{Encoding, Sample};

use crate::Error;
use instruments::Instruments;
use samples::Samples;

/// A loaded project: definitions and samples. It never changes, and clones share one copy.
///
/// ```no_run
/// let bank = clangor::Bank::load("assets/audio")?;
/// # Ok::<(), clangor::Error>(())
/// ```
#[derive(Clone)]
pub struct Bank(Arc<Contents>);

struct Contents {
    configs: Vec<Config>,
    samples: Samples,
    instruments: Instruments,
    profile: String,
    /// Whether a `.req` or a munged file was loaded.
    holds_battlefront_files: bool,
    languages: Vec<String>,
    language: Option<String>,
    /// What was found while reading the files.
    diagnostics: Vec<Diagnostic>,
}

/// A bank with its names looked up.
pub(crate) struct Resolved {
    pub definitions: Definitions,
    /// Each sample, segment and track that a sound names and that loaded.
    pub clips: BTreeMap<SampleKey, Clip>,
    /// Each SoundFont and song that a sound names and that loaded, by the hash of the name as written.
    pub fonts: BTreeMap<u32, Arc<Font>>,
    pub songs: BTreeMap<u32, Arc<Song>>,
    /// What [`Loader::files_as`] asked for.
    pub bare: Option<Bare>,
    /// Every problem, by file and line.
    pub diagnostics: Vec<Diagnostic>,
}

/// The files that are played under their own names.
#[derive(Clone)]
pub(crate) struct Bare {
    /// The sound or stream that gives them their properties: an index into the definitions' sounds.
    pub template: usize,
    /// By the checksum that each one's name spells, or else by the checksum of its name.
    pub by_checksum: BTreeMap<u32, Clip>,
}

impl Bank {
    /// Loads a folder, a `.req`, a munged file, or one config file with the samples under its folder.
    ///
    /// # Errors
    ///
    /// Only if `path` cannot be read at all. A broken line or a missing sample is a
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
        &self.0.profile
    }

    /// The names of the project's languages, the default one first.
    pub fn languages(&self) -> impl ExactSizeIterator<Item = &str> {
        self.0.languages.iter().map(String::as_str)
    }

    /// The language whose dialogue this bank holds, if the project has any.
    pub fn language(&self) -> Option<&str> {
        self.0.language.as_deref()
    }

    pub(crate) fn holds_battlefront_files(&self) -> bool {
        self.0.holds_battlefront_files
    }

    /// Looks up every name, by the loader rules of `profile`. This does no I/O.
    pub(crate) fn resolve(&self, profile: &str) -> Resolved {
        let mut diagnostics = self.0.diagnostics.clone();
        let mut definitions = clangor_script::resolve(&self.0.configs, profile, &mut diagnostics);
        let samples = self.0.samples.under(rules_of(&self.0.configs, profile));
        diagnostics.extend_from_slice(&samples.diagnostics);
        for (key, error) in &samples.errors {
            definitions.blame_sample(*key, error.clone());
        }
        let chosen = self
            .0
            .instruments
            .choose(&definitions.sounds, &mut diagnostics);
        for (sound, error) in chosen.errors {
            definitions.blame_sound(sound, error);
        }
        Diagnostic::sort(&mut diagnostics);
        Resolved {
            definitions,
            clips: samples.clips.clone(),
            fonts: chosen.fonts,
            songs: chosen.songs,
            bare: samples.bare.clone(),
            diagnostics,
        }
    }

    /// Warns of the audio files, SoundFonts and songs that no sound names, and of what the other
    /// languages lack or could not load. This opens the audio files.
    pub(crate) fn check_unused_audio(&self) -> Vec<Diagnostic> {
        let mut warnings = self.0.samples.spare.check();
        warnings.extend(self.0.instruments.unused());
        Diagnostic::sort(&mut warnings);
        warnings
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
            .field("configs", &self.0.configs.len())
            .finish_non_exhaustive()
    }
}
