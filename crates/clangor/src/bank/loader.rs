//! Reads the paths and files of a project, in order.

use std::collections::HashSet;
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use clangor_script::{Config, Diagnostic, Platform, read_sample_list};

use super::catalogue::{Catalogue, Origin};
use super::role::Role;
use super::samples::Samples;
use super::{Bank, Contents, disk};
use crate::Error;

/// Says what to load into a [`Bank`]. Paths and files load in the order given.
///
/// ```
/// use clangor::{Bank, Platform};
///
/// let bank = Bank::loader()
///     .platform(Platform::Xbox)
///     .file("buses.snd", r#"Bus() { Name("music"); Gain(0.5); }"#)
///     .load()?;
/// # Ok::<(), clangor::Error>(())
/// ```
#[derive(Clone, Default)]
#[must_use]
pub struct Loader {
    platform: Platform,
    /// Each path, with its bytes if it comes from memory.
    inputs: Vec<(PathBuf, Option<Vec<u8>>)>,
}

impl Loader {
    /// Chooses which `#ifplatform` blocks apply. The default is [`Platform::Pc`].
    pub fn platform(self, platform: Platform) -> Self {
        Self { platform, ..self }
    }

    /// Adds a folder with everything under it, or one file.
    ///
    /// A config given alone may have any extension, and finds its samples under its own folder.
    pub fn path(mut self, path: impl AsRef<Path>) -> Self {
        self.inputs.push((path.as_ref().to_owned(), None));
        self
    }

    /// Adds a config, a sample list or an audio file from memory.
    ///
    /// `path` says which it is, names the sample, and labels diagnostics. It is never opened.
    pub fn file(mut self, path: impl AsRef<Path>, bytes: impl Into<Vec<u8>>) -> Self {
        self.inputs
            .push((path.as_ref().to_owned(), Some(bytes.into())));
        self
    }

    /// Reads the configs, and decodes the audio that their sounds name.
    ///
    /// # Errors
    ///
    /// Only if one of the given paths cannot be read at all.
    pub fn load(self) -> Result<Bank, Error> {
        let mut reading = Reading {
            platform: self.platform,
            ..Reading::default()
        };
        for (path, bytes) in self.inputs {
            let result = match bytes {
                Some(bytes) => reading.given_file(&path, bytes, true),
                None => reading.given_path(&path),
            };
            result.map_err(|cause| {
                Error::new(format!("cannot read `{}`: {cause}", path.display()))
            })?;
        }
        let Reading {
            configs,
            catalogue,
            mut diagnostics,
            folders,
            ..
        } = reading;
        if let Some(folder) = folders.first().filter(|_| configs.is_empty()) {
            let warning = Diagnostic::file_warning(folder, "this folder has no config files");
            diagnostics.push(warning.with_help("sounds are defined in files that end in `.snd`"));
        }
        let samples = Samples::load(
            catalogue,
            configs.iter().flat_map(Config::samples),
            &mut diagnostics,
        );
        Ok(Bank(Arc::new(Contents {
            configs,
            samples,
            diagnostics,
        })))
    }
}

impl fmt::Debug for Loader {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let paths: Vec<_> = self.inputs.iter().map(|(path, _)| path).collect();
        out.debug_struct("Loader")
            .field("platform", &self.platform)
            .field("paths", &paths)
            .finish()
    }
}

/// A load in progress.
#[derive(Default)]
struct Reading {
    platform: Platform,
    configs: Vec<Config>,
    catalogue: Catalogue,
    diagnostics: Vec<Diagnostic>,
    /// The folders that were given.
    folders: Vec<PathBuf>,
    /// The identities of the configs and lists that were read from disk, and of the folders that
    /// were searched for a lone config's samples.
    seen: HashSet<PathBuf>,
}

impl Reading {
    fn given_path(&mut self, path: &Path) -> Result<(), String> {
        if path.as_os_str().is_empty() {
            return Err("the path is empty".to_owned());
        }
        if disk::is_folder(path) {
            self.folders.push(path.to_owned());
            return self
                .folder(path, Origin::Given)
                .map_err(|error| error.to_string());
        }
        let bytes = disk::read(path).map_err(|error| error.to_string())?;
        let known = self.configs.len();
        if self.seen.insert(disk::identity(path)) {
            self.given_file(path, bytes, false)?;
        }
        let needs_samples = self.configs[known..]
            .iter()
            .flat_map(Config::samples)
            .next()
            .is_some();
        if let Some(folder) = path
            .parent()
            .filter(|_| needs_samples && disk::is_file(path))
            && self.seen.insert(disk::identity(folder))
            && let Err(error) = self.folder(folder, Origin::Nearby)
        {
            self.diagnostics.push(unreadable_folder(folder, &error));
        }
        Ok(())
    }

    fn given_file(&mut self, path: &Path, bytes: Vec<u8>, in_memory: bool) -> Result<(), String> {
        match Role::of_file(path, &bytes) {
            Role::Unsupported(what) => {
                return Err(format!(
                    "this version cannot read {what}; give the `.snd` files, or their folder"
                ));
            }
            Role::Wav | Role::OtherAudio if in_memory => self.catalogue.add_bytes(path, bytes),
            Role::Wav | Role::OtherAudio => self.catalogue.add_file(path, Origin::Given),
            role @ (Role::Config | Role::SampleList) => self.text(path, &bytes, role, in_memory),
        }
        Ok(())
    }

    /// Takes in everything under a folder, or for a lone config only the audio and the lists.
    fn folder(&mut self, folder: &Path, origin: Origin) -> std::io::Result<()> {
        let tree = disk::walk(folder)?;
        if origin == Origin::Given {
            let unreadable = tree.unreadable_folders.iter();
            self.diagnostics
                .extend(unreadable.map(|(path, error)| unreadable_folder(path, error)));
        }
        for path in tree.files {
            match Role::of_name(&path) {
                Some(Role::Wav | Role::OtherAudio) => self.catalogue.add_file(&path, origin),
                Some(Role::Config) if origin == Origin::Nearby => {}
                Some(role @ (Role::Config | Role::SampleList)) => self.found_text(&path, role),
                Some(Role::Unsupported(_)) | None => {}
            }
        }
        Ok(())
    }

    fn found_text(&mut self, path: &Path, role: Role) {
        if !self.seen.insert(disk::identity(path)) {
            return;
        }
        match disk::read(path) {
            Ok(bytes) => self.text(path, &bytes, role, false),
            Err(error) => {
                let message = format!("cannot read this file: {error}");
                self.diagnostics.push(Diagnostic::file_error(path, message));
            }
        }
    }

    fn text(&mut self, path: &Path, bytes: &[u8], role: Role, in_memory: bool) {
        if role == Role::SampleList {
            let entries = read_sample_list(path, bytes, self.platform, &mut self.diagnostics);
            self.catalogue.add_list(entries, in_memory);
        } else {
            self.configs.push(Config::read(
                path,
                bytes,
                self.platform,
                &mut self.diagnostics,
            ));
        }
    }
}

fn unreadable_folder(path: &Path, error: &std::io::Error) -> Diagnostic {
    Diagnostic::file_error(path, format!("cannot read this folder: {error}"))
}
