//! What a game asks to have loaded.

use std::fmt;
use std::path::{Path, PathBuf};

use clangor_script::{Diagnostic, Names, Platform};

use super::catalogue::Origin;
use super::file_system::Disk;
use super::finder::Finder;
use super::instruments::Instruments;
use super::languages::Languages;
use super::place::{Bytes, Files, Place, share};
use super::reading::Reading;
use super::resolved::Draft;
use super::samples::Samples;
use super::store::Shelf;
use super::{Bank, Contents, FileSystem, Sample};
use crate::Error;

/// The built-in profiles that stand for the two sets of loader rules.
const MODERN: &str = "modern";
const BATTLEFRONT: &str = "battlefront";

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
    files: Option<Files>,
    profile: Option<String>,
    language: Option<String>,
    names: Names,
    template: Option<String>,
    #[cfg(feature = "watch")]
    is_watched: bool,
    inputs: Vec<Input>,
}

/// What a load comes to.
#[cfg_attr(
    not(feature = "watch"),
    expect(dead_code, reason = "only a reload uses more than the contents")
)]
pub(super) struct Furnished<'s> {
    pub contents: Contents,
    /// The first that it made.
    pub draft: Draft,
    pub shelf: Shelf<'s>,
}

#[derive(Clone)]
enum Input {
    Path(PathBuf),
    File(PathBuf, Bytes),
    Sample(String, Sample),
}

impl Input {
    /// What messages call it.
    fn path(&self) -> &Path {
        match self {
            Self::Path(path) | Self::File(path, _) => path,
            Self::Sample(name, _) => Path::new(name),
        }
    }
}

impl Loader {
    /// Chooses which `#ifplatform` blocks apply. The default is [`Platform::Pc`].
    pub fn platform(self, platform: Platform) -> Self {
        Self { platform, ..self }
    }

    /// Chooses the profile that the bank is for, which an engine uses unless its settings name another.
    ///
    /// The default is `battlefront` if a `.req` or a munged file is given by itself, and otherwise
    /// `modern`.
    pub fn profile(self, name: impl Into<String>) -> Self {
        Self {
            profile: Some(name.into()),
            ..self
        }
    }

    /// Adds names that the hashes in munged files may stand for, beyond those in the project's own
    /// text. They only make reports readable: a name finds its sound whether or not it is given here.
    pub fn names(mut self, names: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        for name in names {
            self.names.learn(name.as_ref());
        }
        self
    }

    /// Chooses the language whose dialogue is loaded: a `Language`, or that of stream lists such as
    /// `.stm_French`. [`Bank::languages`] lists them all, and the first is the default.
    ///
    /// To change language in a running game, load again and call
    /// [`set_bank`](crate::Engine::set_bank).
    ///
    /// ```
    /// let bank = clangor::Bank::loader()
    ///     .file("a.snd", r#"Language() { Name("english"); } Language() { Name("french"); }"#)
    ///     .language("French")
    ///     .load()?;
    /// assert_eq!(bank.language(), Some("french"));
    /// assert!(bank.languages().eq(["english", "french"]));
    /// # Ok::<(), clangor::Error>(())
    /// ```
    pub fn language(self, name: impl Into<String>) -> Self {
        Self {
            language: Some(name.into()),
            ..self
        }
    }

    /// Reads every [`path`](Self::path) through the game's own file system, and not from disk.
    pub fn file_system(self, files: impl FileSystem) -> Self {
        Self {
            files: Some(share(files)),
            ..self
        }
    }

    /// Adds a folder with everything under it, or one file.
    ///
    /// A config given alone may have any extension, and finds its samples under its own folder.
    /// A `.req` brings what it names. `file.lvl;name` is one level of a munged file.
    pub fn path(mut self, path: impl AsRef<Path>) -> Self {
        self.inputs.push(Input::Path(path.as_ref().to_owned()));
        self
    }

    /// Adds a config, a list, a `.req`, a munged file, an audio file, a SoundFont, a MIDI file or half
    /// of an archive from memory.
    ///
    /// `path` says which it is, names the sample, and labels diagnostics. It is never opened.
    pub fn file(mut self, path: impl AsRef<Path>, bytes: impl Into<Vec<u8>>) -> Self {
        let bytes = bytes.into().into();
        self.inputs
            .push(Input::File(path.as_ref().to_owned(), bytes));
        self
    }

    /// Adds audio from memory, which configs can then name as a sample, a segment or a track.
    pub fn sample(mut self, name: &str, sample: Sample) -> Self {
        self.inputs.push(Input::Sample(name.to_owned(), sample));
        self
    }

    /// Lets every audio file and archive entry be played under its own name, or its checksum, with
    /// the properties of the `Sound` or `SoundStream` called `template`.
    ///
    /// With a `Sound` they are all decoded at load, and with a `SoundStream` they are streamed.
    ///
    /// ```no_run
    /// let bank = clangor::Bank::loader()
    ///     .path("streams/pcm/pcm.dat")
    ///     .file("voice.snd", r#"SoundStream() { Name("voice"); Gain(0.8); }"#)
    ///     .files_as("voice")
    ///     .load()?;
    /// # Ok::<(), clangor::Error>(())
    /// ```
    pub fn files_as(self, template: impl Into<String>) -> Self {
        Self {
            template: Some(template.into()),
            ..self
        }
    }

    /// Chooses whether an engine that has the bank reloads it when one of its files is saved, added or removed.
    ///
    /// Playing sounds keep their place and glide to their new values, and a definition that is saved with errors
    /// keeps its last good version. Each reload is an [`Event::Reloaded`](crate::Event::Reloaded).
    ///
    /// ```no_run
    /// let bank = clangor::Bank::loader().path("assets/audio").watch(cfg!(debug_assertions)).load()?;
    /// # Ok::<(), clangor::Error>(())
    /// ```
    #[cfg(feature = "watch")]
    pub fn watch(self, is_watched: bool) -> Self {
        Self { is_watched, ..self }
    }

    /// Reads the configs, loads the samples, SoundFonts and songs that they name, and checks the
    /// headers of the segments and tracks.
    ///
    /// # Errors
    ///
    /// Only if one of the given paths cannot be read at all, or the project does not define the
    /// [`language`](Self::language) that was chosen.
    pub fn load(self) -> Result<Bank, Error> {
        #[cfg(feature = "watch")]
        if self.is_watched {
            return super::reload::load_watched(self);
        }
        let reading = self.read(self.files(), Shelf::default())?;
        Ok(Bank::of(self.furnish(reading, None)?.contents))
    }

    pub(super) fn files(&self) -> Files {
        self.files.clone().unwrap_or_else(|| share(Disk))
    }

    /// Loads the audio that the configs name: under either set of loader rules, or under one profile's only.
    pub(super) fn furnish<'s>(
        &self,
        reading: Reading<'s>,
        only: Option<&str>,
    ) -> Result<Furnished<'s>, Error> {
        let Reading {
            mut shelf,
            configs,
            mut catalogue,
            library,
            mut diagnostics,
            folders,
            sources,
            was_given_battlefront_file,
            holds_battlefront_files,
            ..
        } = reading;
        if let Some(folder) = folders.first().filter(|_| configs.is_empty()) {
            let warning = Diagnostic::file_warning(folder, "this folder has no config files");
            diagnostics.push(warning.with_help("sounds are defined in files that end in `.snd`"));
        }
        // A segment's `Stream` may be inherited, so only resolved names say which audio is wanted.
        // What is wrong with them is reported when the bank is linked.
        let profiles = only.map_or(vec![MODERN, BATTLEFRONT], |profile| vec![profile]);
        let mut drafts: Vec<_> = profiles
            .into_iter()
            .map(|profile| Draft::of(&configs, profile))
            .collect();
        let asked = self.language.as_deref();
        catalogue.languages =
            Languages::new(&drafts[0].definitions.languages, &sources.languages, asked)?;
        let (languages, language) = (
            catalogue.languages.names.clone(),
            catalogue.languages.name.clone(),
        );
        let project = self.inputs.first().map_or(Path::new("."), Input::path);
        let template = self.template.as_deref().map(|name| (name, project));
        let wanted: Vec<_> = drafts
            .iter()
            .map(|draft| (draft.rules, &draft.definitions))
            .collect();
        let samples = Samples::load(catalogue, &wanted, template, &mut shelf, &mut diagnostics);
        let sounds = drafts.iter().flat_map(|draft| &draft.definitions.sounds);
        let instruments = Instruments::load(library, sounds, &mut shelf, &mut diagnostics);
        diagnostics.append(&mut shelf.setbacks);
        let implied = if was_given_battlefront_file {
            BATTLEFRONT
        } else {
            MODERN
        };
        let contents = Contents {
            configs,
            samples,
            instruments,
            platform: self.platform,
            profile: self.profile.clone().unwrap_or_else(|| implied.to_owned()),
            holds_battlefront_files,
            languages,
            language,
            diagnostics,
        };
        Ok(Furnished {
            contents,
            draft: drafts.swap_remove(0),
            shelf,
        })
    }

    pub(super) fn read<'s>(&self, files: Files, shelf: Shelf<'s>) -> Result<Reading<'s>, Error> {
        let mut reading = Reading::new(
            Finder::new(files),
            self.platform,
            self.language.as_deref(),
            shelf,
        );
        reading.wants_all_audio = self.template.is_some();
        reading.names = self.names.clone();
        for input in &self.inputs {
            if let Input::File(path, bytes) = input {
                reading.expect_bytes(path, bytes);
            }
        }
        for input in &self.inputs {
            let result = match input {
                Input::Path(path) => reading.given_path(path),
                Input::File(path, bytes) => {
                    let place = Place::Memory(bytes.clone());
                    reading.given_file(path, place).map(drop)
                }
                Input::Sample(name, sample) => {
                    let file = sample.clone().into_file(name);
                    reading.catalogue.add_file(file, name, &[], Origin::Given);
                    Ok(())
                }
            };
            result.map_err(|cause| {
                Error::new(format!("cannot read `{}`: {cause}", input.path().display()))
            })?;
        }
        reading.finish();
        Ok(reading)
    }
}

impl fmt::Debug for Loader {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let paths: Vec<_> = self.inputs.iter().map(Input::path).collect();
        out.debug_struct("Loader")
            .field("platform", &self.platform)
            .field("profile", &self.profile)
            .field("language", &self.language)
            .field("paths", &paths)
            .field("files_as", &self.template)
            .finish_non_exhaustive()
    }
}
