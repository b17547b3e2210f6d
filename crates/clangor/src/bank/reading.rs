//! Reads the paths and files of a project, in order: configs whole, and audio only by name.

use std::collections::{HashMap, HashSet};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use clangor_formats::munged::{is_munged, split_levels};
use clangor_script::{Config, Diagnostic, Names, Platform, hash, read_quad_list, read_sample_list};

use super::audio_file::AudioFile;
use super::built::{Built, Wishes};
use super::catalogue::{Catalogue, Origin};
use super::finder::{Finder, base_name as name, steps};
use super::instruments::Library;
use super::munged::Munged;
use super::order::Order;
use super::place::{Bytes, Identity, Place};
use super::role::{Role, Text};
use super::sources::{Source, Sources};
use super::store::Shelf;

/// A load in progress.
pub(super) struct Reading<'s> {
    pub shelf: Shelf<'s>,
    pub platform: Platform,
    pub wishes: Wishes,
    /// The built banks that were given.
    pub built: Vec<Built>,
    /// How many of those came before the first file of another kind, if there was any.
    pub sources_at: Option<usize>,
    /// Whether all the audio is wanted, even if no config names any.
    pub wants_all_audio: bool,
    /// A munged config is an empty one here until [`finish`](Self::finish).
    pub configs: Vec<Config>,
    pub catalogue: Catalogue,
    pub library: Library,
    pub diagnostics: Vec<Diagnostic>,
    /// The folders that were given.
    pub folders: Vec<PathBuf>,
    pub sources: Sources,
    pub order: Order,
    pub munged: Munged,
    /// The names that munged files' hashes may stand for, and the configs that have more.
    pub names: Names,
    pub config_texts: Vec<Vec<u8>>,
    /// The first text config with each base name, and the base names of the sample lists.
    pub config_names: HashMap<u32, usize>,
    pub sample_lists: HashSet<u32>,
    /// Whether a `.req` or a munged file was given by itself, and whether one was loaded at all.
    pub was_given_battlefront_file: bool,
    pub holds_battlefront_files: bool,
    /// The configs, lists and munged files that have been read.
    pub taken: HashMap<Identity, Taken>,
    /// The indices whose faults have been reported, and the folders that were searched for a lone
    /// config's audio.
    pub seen: HashSet<Identity>,
    /// The canonical paths of the folders whose files are known.
    surveyed: Vec<PathBuf>,
}

/// What came of reading a file.
#[derive(Default)]
pub(super) struct Taken {
    is_text: bool,
    pub is_empty: bool,
    /// Indices into the configs.
    configs: Vec<usize>,
    /// The hashes of a sample list's names.
    samples: Vec<u32>,
}

/// A file that has been come across.
pub(super) struct Found<'a> {
    pub path: &'a Path,
    pub place: Place,
    /// The names of the project's folders that it is in.
    pub holders: Vec<&'a str>,
    pub origin: Origin,
}

impl<'s> Reading<'s> {
    pub fn new(finder: Finder, wishes: Wishes, shelf: Shelf<'s>) -> Self {
        let platform = wishes.platform.unwrap_or_default();
        Self {
            shelf,
            platform,
            built: Vec::new(),
            sources_at: None,
            wants_all_audio: false,
            configs: Vec::new(),
            catalogue: Catalogue::new(finder),
            library: Library::default(),
            diagnostics: Vec::new(),
            folders: Vec::new(),
            sources: Sources::new(platform, wishes.language.as_deref()),
            wishes,
            order: Order::default(),
            munged: Munged::default(),
            names: Names::default(),
            config_texts: Vec::new(),
            config_names: HashMap::new(),
            sample_lists: HashSet::new(),
            was_given_battlefront_file: false,
            holds_battlefront_files: false,
            taken: HashMap::new(),
            seen: HashSet::new(),
            surveyed: Vec::new(),
        }
    }

    /// Lets other files from memory find this one, before any is taken in.
    pub fn expect_bytes(&mut self, path: &Path, bytes: &Bytes) {
        self.catalogue.finder.add_bytes(path, bytes);
        if let Some(role) = Role::of_name(path) {
            self.sources
                .add(&self.source(path, Place::Memory(bytes.clone()), role));
        }
    }

    pub fn given_path(&mut self, path: &Path) -> io::Result<()> {
        if path.as_os_str().is_empty() {
            return Err(io::Error::other("the path is empty"));
        }
        let listing = self.catalogue.finder.list(path);
        if listing.as_ref().is_ok_and(|names| !names.is_empty()) {
            self.folders.push(path.to_owned());
            return self.folder(path, Origin::Given);
        }
        let known = self.configs.len();
        let place = self.stored(path);
        if let Some((file, levels)) = split_levels(path).filter(|_| place.open().is_err()) {
            self.was_given_battlefront_file = true;
            return self.munged(&file, &self.stored(&file), &levels).map(drop);
        }
        let is_ordinary = match (self.given_file(path, place), listing) {
            (Ok(is_ordinary), _) => is_ordinary,
            // An empty listing proves nothing, since a game's file system may give one for any path.
            (Err(error), listing) if error.kind() == ErrorKind::IsADirectory => {
                self.folders.push(path.to_owned());
                return listing.map(drop);
            }
            (Err(error), _) => return Err(error),
        };
        let wants_audio = |config: &Config| self.wants_all_audio || config.names_audio();
        let is_config = self
            .taken
            .get(&self.stored(path).identity())
            .is_some_and(|taken| taken.is_text);
        let needs_audio = is_ordinary && is_config && self.configs[known..].iter().any(wants_audio);
        if let Some(folder) = path.parent().filter(|_| needs_audio)
            && self.seen.insert(self.stored(folder).identity())
            && let Err(error) = self.folder(folder, Origin::Nearby)
        {
            self.diagnostics.push(unreadable_folder(folder, &error));
        }
        Ok(())
    }

    /// Takes in a file that was given by itself, and says whether it is ordinary, and not a pipe.
    pub fn given_file(&mut self, path: &Path, place: Place) -> io::Result<bool> {
        let mut file = place.open()?;
        let (role, bytes) = Role::of_file(path, &mut *file)?;
        let folder = path.parent().unwrap_or(path).to_string_lossy();
        let mut holders = steps(&folder);
        if !place.is_in_memory() {
            // The folders that lead to a file on disk are no part of the project, but for its own.
            holders.drain(..holders.len().saturating_sub(1));
        }
        let found = Found {
            path,
            place,
            holders,
            origin: Origin::Given,
        };
        let source = self.source(path, found.place.clone(), role);
        self.was_given_battlefront_file |= matches!(role, Role::Req | Role::Munged(_));
        match role {
            Role::Audio => self.audio(found),
            Role::Instrument(kind) => self.instrument(kind, found),
            Role::Waves => {}
            Role::Built => {
                let built = self.shelf.built(path, &found.place, &self.wishes);
                self.built.push(built.map_err(io::Error::other)?);
            }
            Role::Index | Role::Wad => self.given_archive(found, role),
            Role::Req => {
                self.sources.add(&source);
                self.follow(&source);
            }
            Role::Munged(_) => _ = self.munged(path, &found.place, &[])?,
            Role::Text(_)
                if Role::of_name(path) == Some(Role::Index) && self.index(&found, true) => {}
            // Files from memory make a folder between them, whereas a path is a choice.
            Role::Text(_) if found.place.is_in_memory() && self.sources.is_replaced(&source) => {}
            Role::Text(text) => {
                self.sources.add(&source);
                self.order.required.insert(found.place.identity());
                if !self.taken.contains_key(&found.place.identity()) {
                    self.text(&source, text, bytes);
                }
            }
        }
        Ok(file.rewind().is_ok())
    }

    /// Takes in everything under a folder, or for a lone config only the audio and the lists.
    fn folder(&mut self, folder: &Path, origin: Origin) -> io::Result<()> {
        let sources = self.survey(folder, origin)?;
        let has_reqs = origin == Origin::Given && self.follow_reqs(&sources);
        for source in sources {
            let is_wanted = match source.role {
                Role::Text(Text::Config) | Role::Munged(_) => origin == Origin::Given,
                Role::Text(_) => !self.sources.is_replaced(&source),
                _ => false,
            };
            if is_wanted {
                self.take(&source);
                if has_reqs && matches!(source.role, Role::Text(_)) {
                    self.order.expected.push(source);
                }
            }
        }
        Ok(())
    }

    /// Takes in the audio under a folder, and returns its other files, which are not yet read.
    pub fn survey(&mut self, folder: &Path, origin: Origin) -> io::Result<Vec<Source>> {
        let root = self.catalogue.finder.files.canonical(folder);
        self.surveyed.push(root.clone());
        let tree = self.catalogue.finder.walk(folder)?;
        if origin == Origin::Given {
            let unreadable = tree.unreadable_folders.iter();
            self.diagnostics
                .extend(unreadable.map(|(path, error)| unreadable_folder(path, error)));
        }
        let mut sources = Vec::new();
        for path in &tree.files {
            let Some(role) = Role::of_name(path) else {
                continue;
            };
            let within = path.strip_prefix(folder).ok().and_then(Path::parent);
            let holders = root
                .file_name()
                .into_iter()
                .chain(within.into_iter().flatten());
            let found = Found {
                path,
                place: self.stored(path),
                holders: holders.filter_map(|name| name.to_str()).collect(),
                origin,
            };
            // Other programs use the munged files' extensions too.
            let is_foreign = || {
                found
                    .place
                    .open()
                    .and_then(|mut file| is_munged(&mut file))
                    .is_ok_and(|is| !is)
            };
            match role {
                Role::Audio => self.audio(found),
                Role::Instrument(kind) => self.instrument(kind, found),
                Role::Index => _ = self.index(&found, false),
                Role::Wad | Role::Waves | Role::Built => {}
                Role::Munged(_) if is_foreign() => {}
                Role::Text(_) | Role::Req | Role::Munged(_) => {
                    sources.push(self.source(path, found.place, role))
                }
            }
        }
        sources.iter().for_each(|source| self.sources.add(source));
        Ok(sources)
    }

    pub fn has_surveyed(&self, folder: &Path) -> bool {
        let folder = self.catalogue.finder.files.canonical(folder);
        self.surveyed.iter().any(|root| folder.starts_with(root))
    }

    /// Settles what had to wait for every file.
    pub fn finish(&mut self) {
        self.settle_munged();
        let strays = self.report_strays();
        for (_, taken) in self.taken.iter().filter(|(file, _)| !strays.contains(file)) {
            self.catalogue.banked.extend(&taken.samples);
        }
        for (sequence, configs) in (0..).zip(&self.order.sequences) {
            for (position, &config) in (0..).zip(configs) {
                self.configs[config].place_in(sequence, position);
            }
        }
    }

    fn audio(&mut self, found: Found) {
        let file = AudioFile::new(found.path.to_owned(), found.place);
        self.catalogue
            .add_file(file, &name(found.path), &found.holders, found.origin);
    }

    /// Reads a config, a list or a munged file, if it has not been, and returns its configs' indices.
    pub fn take(&mut self, source: &Source) -> Vec<usize> {
        let identity = source.place.identity();
        if !self.taken.contains_key(&identity) {
            if let Role::Text(text) = source.role {
                let bytes = source.read(&mut self.diagnostics);
                let is_unreadable = bytes.is_none();
                self.text(source, text, bytes.unwrap_or_default());
                for &config in self.taken[&identity]
                    .configs
                    .iter()
                    .filter(|_| is_unreadable)
                {
                    self.configs[config].mark_unreadable();
                }
            } else {
                let configs = self.munged(&source.path, &source.place, &[]);
                let configs =
                    configs.map_err(|error| self.diagnostics.push(source.unreadable(&error)));
                self.taken.entry(identity.clone()).or_default().configs =
                    configs.unwrap_or_default();
            }
        }
        self.taken[&identity].configs.clone()
    }

    fn text(&mut self, source: &Source, text: Text, bytes: Vec<u8>) {
        let (path, diagnostics) = (&source.path, &mut self.diagnostics);
        let taken = self.taken.entry(source.place.identity()).or_default();
        taken.is_text = true;
        let name = name(path);
        self.names.learn(&name);
        if text == Text::Config {
            let config = self.shelf.config(path, &bytes, self.platform, diagnostics);
            taken.is_empty = config.names().next().is_none();
            taken.configs.push(self.configs.len());
            self.config_names
                .entry(hash(&name))
                .or_insert(self.configs.len());
            self.configs.push(config);
            self.config_texts.push(bytes);
            return;
        }
        let entries = match text {
            Text::QuadList => read_quad_list(path, &bytes, self.platform, diagnostics),
            _ => read_sample_list(path, &bytes, self.platform, diagnostics),
        };
        taken.is_empty = entries.is_empty();
        if text == Text::SampleList {
            taken.samples = entries.iter().map(|entry| entry.name.hash()).collect();
            self.sample_lists.insert(hash(&name));
        }
        let stream = (text != Text::SampleList).then_some(&*name);
        self.catalogue
            .add_list(stream, entries, source.place.is_in_memory());
    }

    fn source(&self, path: &Path, place: Place, role: Role) -> Source {
        let folder = path.parent().unwrap_or(path);
        Source {
            path: path.to_owned(),
            folder: match place.is_in_memory() {
                true => steps(&folder.to_string_lossy()).into_iter().collect(),
                false => self.catalogue.finder.files.canonical(folder),
            },
            place,
            role,
        }
    }

    fn stored(&self, path: &Path) -> Place {
        Place::stored(&self.catalogue.finder.files, path)
    }
}

fn unreadable_folder(path: &Path, error: &io::Error) -> Diagnostic {
    Diagnostic::file_error(path, format!("cannot read this folder: {error}"))
}
