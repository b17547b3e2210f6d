//! Loads a project: its configs, and the audio that they name.
//!
//! | Module | Job |
//! |---|---|
//! | `loader` | [`Loader`]: paths and files from memory, read in order |
//! | `role` | What a file is, by its name |
//! | `disk` | All access to the file system |
//! | `catalogue` | From a sample's name to its file, through lists and stems |
//! | `samples` | The decoded samples, and why any is missing |
//! | `clip` | Audio in the form that the mixer reads |

mod catalogue;
mod clip;
mod disk;
mod loader;
mod role;
mod samples;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;
use std::sync::Arc;

use clangor_script::{Config, Definitions, Diagnostic};

pub(crate) use clip::{Clip, ClipData};
pub use loader::Loader;

use crate::Error;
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
    /// What was found while reading the files.
    diagnostics: Vec<Diagnostic>,
}

/// A bank with its names looked up.
pub(crate) struct Resolved {
    pub definitions: Definitions,
    /// Each sample that a sound names and that loaded, by the hash of its name.
    pub clips: BTreeMap<u32, Clip>,
    /// Every problem, by file and line.
    pub diagnostics: Vec<Diagnostic>,
}

impl Bank {
    /// Loads a folder, or one config file with the samples under its folder.
    ///
    /// # Errors
    ///
    /// Only if `path` cannot be read at all. A broken line or a missing sample is a
    /// [`Diagnostic`], and the rest of the project loads.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::loader().path(path).load()
    }

    /// Starts a load of several paths, of files from memory, or for another platform.
    pub fn loader() -> Loader {
        Loader::default()
    }

    /// Looks up every name. This does no I/O.
    pub(crate) fn resolve(&self) -> Resolved {
        let mut diagnostics = self.0.diagnostics.clone();
        let mut definitions = clangor_script::resolve(&self.0.configs, &mut diagnostics);
        let clips = self.0.samples.clips(&mut definitions, &mut diagnostics);
        Diagnostic::sort(&mut diagnostics);
        Resolved {
            definitions,
            clips,
            diagnostics,
        }
    }

    /// Reads the audio files that no sound names, and warns of those that would not work.
    pub(crate) fn check_unused_audio(&self) -> Vec<Diagnostic> {
        self.0.samples.check_unused()
    }
}

impl fmt::Debug for Bank {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Bank")
            .field("configs", &self.0.configs.len())
            .finish_non_exhaustive()
    }
}
