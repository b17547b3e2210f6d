//! Reads the paths and files of a project, in order: configs whole, and audio only by name.

use std::collections::HashSet;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use clangor_script::{Config, Diagnostic, Platform, read_sample_list};

use super::archive;
use super::audio_file::AudioFile;
use super::catalogue::{Catalogue, Origin, Scope};
use super::finder::{Finder, stem, steps};
use super::missing::Missing;
use super::place::{Identity, Place};
use super::role::{Role, Text};

/// A load in progress.
pub(super) struct Reading {
    platform: Platform,
    /// Whether all the audio is wanted, even if no config names any.
    wants_all_audio: bool,
    pub configs: Vec<Config>,
    pub catalogue: Catalogue,
    pub missing: Missing,
    pub diagnostics: Vec<Diagnostic>,
    /// The folders that were given.
    pub folders: Vec<PathBuf>,
    /// The configs, lists and indices that have been read, and the folders that were searched for
    /// a lone config's audio.
    seen: HashSet<Identity>,
}

/// A file that has been come across.
struct Found<'a> {
    path: &'a Path,
    place: Place,
    /// The names of the project's folders that it is in.
    holders: Vec<&'a str>,
    origin: Origin,
}

impl Reading {
    pub fn new(finder: Finder, platform: Platform, wants_all_audio: bool) -> Self {
        Self {
            platform,
            wants_all_audio,
            configs: Vec::new(),
            catalogue: Catalogue::new(finder),
            missing: Missing::default(),
            diagnostics: Vec::new(),
            folders: Vec::new(),
            seen: HashSet::new(),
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
        let needs_audio = is_ordinary && self.configs[known..].iter().any(wants_audio);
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
        let unsupported = |what| {
            io::Error::other(format!(
                "this version cannot read {what}; give the `.snd` files, or their folder"
            ))
        };
        match role {
            Role::Unsupported(what) => return Err(unsupported(what)),
            Role::QuadList => return Err(unsupported("`.st4` stream lists")),
            Role::Audio => self.audio(found),
            Role::Index | Role::Wad => self.given_archive(found, role),
            Role::Text(_)
                if Role::of_name(path) == Some(Role::Index) && self.index(&found, true) => {}
            Role::Text(text) if self.seen.insert(found.place.identity()) => {
                self.text(&found, text, &bytes);
            }
            Role::Text(_) => {}
        }
        Ok(file.rewind().is_ok())
    }

    /// Takes in everything under a folder, or for a lone config only the audio and the lists.
    fn folder(&mut self, folder: &Path, origin: Origin) -> io::Result<()> {
        let tree = self.catalogue.finder.walk(folder)?;
        if origin == Origin::Given {
            let unreadable = tree.unreadable_folders.iter();
            self.diagnostics
                .extend(unreadable.map(|(path, error)| unreadable_folder(path, error)));
        }
        let root = self.catalogue.finder.files.canonical(folder);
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
            match role {
                Role::Audio => self.audio(found),
                Role::Text(Text::Config) if origin == Origin::Nearby => {}
                Role::Text(text) => self.found_text(&found, text),
                Role::Index => _ = self.index(&found, false),
                Role::QuadList => _ = self.missing.quad_lists.insert(Scope::named(&name(path))),
                Role::Wad | Role::Unsupported(_) => {}
            }
        }
        Ok(())
    }

    fn audio(&mut self, found: Found) {
        let file = AudioFile::new(found.path.to_owned(), found.place);
        self.catalogue
            .add_file(file, &name(found.path), &found.holders, found.origin);
    }

    /// Either half of an archive brings the other.
    fn given_archive(&mut self, found: Found, role: Role) {
        let (other, is_whole) = if role == Role::Index {
            ("wad", self.index(&found, true))
        } else {
            let index = self.beside(&found, "dat").is_some_and(|(path, place)| {
                let dat = Found {
                    path: &path,
                    place,
                    holders: found.holders.clone(),
                    origin: found.origin,
                };
                self.index(&dat, true)
            });
            ("dat", index)
        };
        if !is_whole {
            let message = format!(
                "there is no `{}.{other}` beside this file",
                name(found.path)
            );
            let warning = Diagnostic::file_warning(found.path, message);
            self.diagnostics
                .push(warning.with_help("an archive is a `.dat` and a `.wad` of one name"));
        }
    }

    /// Takes in the archive of which `dat` is the index, and says whether it has a `.wad`.
    fn index(&mut self, dat: &Found, was_given: bool) -> bool {
        let Some((wad_path, wad)) = self.beside(dat, "wad") else {
            return false;
        };
        let mut problems = Vec::new();
        let halves = ((dat.path, &dat.place), (&*wad_path, &wad));
        let entries = archive::entries(halves.0, halves.1, was_given, &mut problems);
        if !problems.is_empty() && self.seen.insert(dat.place.identity()) {
            self.diagnostics.append(&mut problems);
        }
        let archive = name(dat.path);
        let holders = [&dat.holders[..], &[&archive]].concat();
        for (checksum, file) in entries {
            self.catalogue
                .add_file(file, &format!("{checksum:08x}"), &holders, dat.origin);
        }
        true
    }

    /// The file of the same name with another extension.
    fn beside(&mut self, found: &Found, extension: &str) -> Option<(PathBuf, Place)> {
        let written = format!("{}.{extension}", name(found.path));
        let finder = &mut self.catalogue.finder;
        finder.follow(found.path, found.place.is_in_memory(), &written)
    }

    fn found_text(&mut self, found: &Found, text: Text) {
        if !self.seen.insert(found.place.identity()) {
            return;
        }
        match found.place.read() {
            Ok(bytes) => self.text(found, text, &bytes),
            Err(error) => {
                let message = format!("cannot read this file: {error}");
                self.diagnostics
                    .push(Diagnostic::file_error(found.path, message));
            }
        }
    }

    fn text(&mut self, found: &Found, text: Text, bytes: &[u8]) {
        let (path, diagnostics) = (found.path, &mut self.diagnostics);
        if text == Text::Config {
            self.configs
                .push(Config::read(path, bytes, self.platform, diagnostics));
            return;
        }
        let entries = read_sample_list(path, bytes, self.platform, diagnostics);
        let stream = (text == Text::StreamList).then(|| name(path));
        self.catalogue
            .add_list(stream.as_deref(), entries, found.place.is_in_memory());
    }

    fn stored(&self, path: &Path) -> Place {
        Place::stored(&self.catalogue.finder.files, path)
    }
}

/// What a file is called within the project.
fn name(path: &Path) -> String {
    stem(&path.to_string_lossy()).to_owned()
}

fn unreadable_folder(path: &Path, error: &io::Error) -> Diagnostic {
    Diagnostic::file_error(path, format!("cannot read this folder: {error}"))
}
