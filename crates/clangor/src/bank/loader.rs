//! What a game asks to have loaded.

use std::fmt;
use std::path::{Path, PathBuf};

use clangor_script::{Config, Names, Platform};

use super::Disk;
use super::built::Wishes;
use super::catalogue::Origin;
use super::finder::Finder;
use super::joining::chain;
use super::place::{Bytes, Files, Place, share};
use super::reading::Reading;
use super::store::Shelf;
use super::{Bank, FileSystem, Sample};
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
    pub(super) wishes: Wishes,
    files: Option<Files>,
    pub(super) profile: Option<String>,
    /// The configs of the banks that it builds on, and their language.
    pub(super) base: Vec<Config>,
    base_language: Option<String>,
    names: Names,
    pub(super) template: Option<String>,
    #[cfg(feature = "watch")]
    is_watched: bool,
    inputs: Vec<Input>,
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
    /// Chooses which `#ifplatform` blocks apply. The default is [`Platform::Pc`], and for a built bank its own.
    pub fn platform(mut self, platform: Platform) -> Self {
        self.wishes.platform = Some(platform);
        self
    }

    /// Chooses the profile that the bank is for, which an engine uses unless its settings name another.
    ///
    /// The default is `battlefront` if a `.req` or a munged file is given by itself, then that of the first
    /// built bank, and otherwise `modern`.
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
    pub fn language(mut self, name: impl Into<String>) -> Self {
        self.wishes.language = Some(name.into());
        self
    }

    /// Names a bank that will be loaded whenever this one is, as a game's common sounds are with a level's.
    ///
    /// This bank then has that one's languages, and looks for segments in a `Stream` that it inherits from there. For
    /// anything else it is enough that an engine [has both](crate::Engine::add_bank).
    pub fn base(mut self, bank: &Bank) -> Self {
        self.base = chain([&self.base[..]].into_iter().chain(bank.configs()));
        self.base_language = self.base_language.or(bank.language().map(str::to_owned));
        self
    }

    /// Reads every [`path`](Self::path) through the game's own file system, and not from disk.
    pub fn file_system(self, files: impl FileSystem) -> Self {
        Self {
            files: Some(share(files)),
            ..self
        }
    }

    /// Adds a folder with everything under it, one file, or a bank that `clangor build` has made.
    ///
    /// A config given alone may have any extension, and finds its samples under its own folder.
    /// A `.req` brings what it names. `file.lvl;name` is one level of a munged file.
    pub fn path(mut self, path: impl AsRef<Path>) -> Self {
        self.inputs.push(Input::Path(path.as_ref().to_owned()));
        self
    }

    /// Adds a built bank, a config, a list, a `.req`, a munged file, an audio file, a SoundFont, a MIDI file or half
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
    /// Only if one of the given paths cannot be read at all, a built bank is damaged or from a newer
    /// version, or the project does not define the [`language`](Self::language) that was chosen.
    pub fn load(self) -> Result<Bank, Error> {
        #[cfg(feature = "watch")]
        if self.is_watched {
            return super::reload::load_watched(self);
        }
        let reading = self.read(self.files(), Shelf::default())?;
        Ok(self.furnish(reading, None)?.bank)
    }

    /// Has every byte of a built bank checked, however long it is.
    pub(crate) fn checking_everything(mut self) -> Self {
        self.wishes.checks_everything = true;
        self
    }

    /// What was given, as messages call it.
    pub(super) fn paths(&self) -> impl Iterator<Item = &Path> {
        self.inputs.iter().map(Input::path)
    }

    pub(super) fn files(&self) -> Files {
        self.files.clone().unwrap_or_else(|| share(Disk::default()))
    }

    pub(super) fn read<'s>(&self, files: Files, shelf: Shelf<'s>) -> Result<Reading<'s>, Error> {
        let mut wishes = self.wishes.clone();
        wishes.language = wishes.language.or_else(|| self.base_language.clone());
        let mut reading = Reading::new(Finder::new(files), wishes, shelf);
        reading.wants_all_audio = self.template.is_some();
        reading.names = self.names.clone();
        for input in &self.inputs {
            if let Input::File(path, bytes) = input {
                reading.expect_bytes(path, bytes);
            }
        }
        for input in &self.inputs {
            let built = reading.built.len();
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
            if reading.built.len() == built {
                reading.sources_at.get_or_insert(built);
            }
        }
        reading.finish();
        Ok(reading)
    }
}

impl fmt::Debug for Loader {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let paths: Vec<_> = self.paths().collect();
        out.debug_struct("Loader")
            .field("platform", &self.wishes.platform)
            .field("profile", &self.profile)
            .field("language", &self.wishes.language)
            .field("paths", &paths)
            .field("files_as", &self.template)
            .finish_non_exhaustive()
    }
}
