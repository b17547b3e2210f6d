//! The SoundFonts and songs that a project's sounds name, each loaded once.
//!
//! | Module | Job |
//! |---|---|
//! | `library` | The files that have been come across, and which of them a name means |
//! | `patches` | Checks a patch's preset, and the notes that are played on it |
//! | `sony` | Loads a PS2 bank, which then counts as a SoundFont |
//! | `programs` | Checks a song's programs against its SoundFonts |

mod library;
mod patches;
mod programs;
mod sony;

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::path::Path;
use std::sync::Arc;

use clangor_formats::midi::Song;
use clangor_formats::{Decoder, Error, soundfont};
use clangor_script::{Diagnostic, Sound, Symbol, Tally};

use super::clip::decode;
use super::place::Stamp;
use super::store::Shelf;
use super::{ClipData, FileDecoder, names_in_brief};
pub(super) use library::{Entry, Kind, Library};

/// The most warnings that one damaged SoundFont gives.
const MOST_WARNINGS: usize = 20;

/// A SoundFont with its audio.
pub(crate) struct Font {
    pub bank: soundfont::Bank,
    /// `I16` or `F32`: the whole of `smpl`, which may be empty.
    pub data: ClipData,
}

/// A bank's SoundFonts and songs.
#[derive(Default)]
pub(super) struct Instruments {
    library: Library,
    /// The index in the library of what each name means, by its hash.
    meanings: HashMap<(Kind, u32), usize>,
    /// By that index: what was loaded, or why nothing was.
    loaded: HashMap<usize, Result<Instrument, String>>,
    /// By that index: the stamp of the file when it was read.
    stamps: HashMap<usize, Stamp>,
}

/// One that has loaded, and the hashes of the names that mean it.
pub(super) struct Loaded {
    pub entry: Entry,
    pub stamp: Stamp,
    pub instrument: Instrument,
    pub names: Vec<u32>,
}

#[derive(Clone)]
pub(super) enum Instrument {
    Font(Arc<Font>),
    Song(Arc<Song>),
}

/// What some sounds name and can have, by the hash of each name as it is written.
#[derive(Default)]
pub(super) struct Chosen {
    pub fonts: BTreeMap<u32, Arc<Font>>,
    pub songs: BTreeMap<u32, Arc<Song>>,
    /// Why a sound cannot play as it is written, by its index.
    pub errors: Vec<(usize, Diagnostic)>,
}

impl Instruments {
    /// Loads what `sounds` name, and reports what is wrong inside those files.
    pub fn load<'a>(
        mut library: Library,
        sounds: impl Iterator<Item = &'a Sound>,
        shelf: &mut Shelf,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Self {
        let (mut meanings, mut loaded, mut seen) = (HashMap::new(), HashMap::new(), HashSet::new());
        let mut stamps = HashMap::new();
        for (kind, name) in sounds.flat_map(names) {
            if seen.insert((kind, name.hash()))
                && let Some(index) = library.choose(kind, name.text(), diagnostics)
            {
                meanings.insert((kind, name.hash()), index);
                stamps
                    .entry(index)
                    .or_insert_with(|| library.entries[index].place.stamp().unwrap_or_default());
                let read = || shelf.instrument(&library.entries[index], diagnostics);
                loaded.entry(index).or_insert_with(read);
            }
        }
        Self {
            library,
            meanings,
            loaded,
            stamps,
        }
    }

    /// The reverse of [`loaded`](Self::loaded).
    pub fn of(all: Vec<Loaded>) -> Self {
        let mut this = Self::default();
        for (
            index,
            Loaded {
                entry,
                stamp,
                instrument,
                names,
            },
        ) in all.into_iter().enumerate()
        {
            this.meanings
                .extend(names.into_iter().map(|name| ((entry.kind, name), index)));
            this.loaded.insert(index, Ok(instrument));
            this.stamps.insert(index, stamp);
            this.library.entries.push(entry);
        }
        this
    }

    /// Those of several banks. A name means the first that loaded, and any other gets a warning.
    pub fn joined<'a>(
        banks: impl Iterator<Item = &'a Self>,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Self {
        let mut all = Self::default();
        for bank in banks {
            let first = all.library.entries.len();
            all.library.entries.extend_from_slice(&bank.library.entries);
            all.loaded.extend(
                bank.loaded
                    .iter()
                    .map(|(index, outcome)| (first + index, outcome.clone())),
            );
            for (&name, index) in &bank.meanings {
                let (newer, meant) = (
                    first + index,
                    all.meanings.entry(name).or_insert(first + index),
                );
                if all.loaded[meant].is_err() {
                    *meant = newer;
                } else if *meant != newer {
                    let [used, ignored] =
                        [*meant, newer].map(|index| &all.library.entries[index].path);
                    let message = format!(
                        "an earlier bank has a {} of this name, `{}`, which is used instead",
                        name.0.word(),
                        used.display()
                    );
                    diagnostics.push(Diagnostic::file_warning(ignored, message));
                }
            }
        }
        all
    }

    /// In the order in which they were come across.
    pub fn loaded(&self) -> Vec<Loaded> {
        let mut names = BTreeMap::<usize, BTreeSet<u32>>::new();
        for (&(_, name), &index) in &self.meanings {
            names.entry(index).or_default().insert(name);
        }
        let loaded = |(index, names): (usize, BTreeSet<u32>)| {
            Some(Loaded {
                instrument: self.loaded[&index].clone().ok()?,
                entry: self.library.entries[index].clone(),
                stamp: self.stamps[&index],
                names: names.into_iter().collect(),
            })
        };
        names.into_iter().filter_map(loaded).collect()
    }

    /// Looks up what `sounds` name, and checks what they ask of it. This does no I/O.
    pub fn choose(&self, sounds: &[Sound], diagnostics: &mut Vec<Diagnostic>) -> Chosen {
        let mut chosen = Chosen::default();
        let mut lacks = Tally::default();
        for (index, sound) in sounds.iter().enumerate() {
            for (kind, name) in names(sound) {
                match self.outcome(kind, name) {
                    Some((_, Ok(Instrument::Font(font)))) => {
                        chosen.fonts.insert(name.hash(), Arc::clone(font));
                    }
                    Some((_, Ok(Instrument::Song(song)))) => {
                        chosen.songs.insert(name.hash(), Arc::clone(song));
                    }
                    _ => lacks.add((kind, name.hash()), (index, kind, name)),
                }
            }
        }
        for uses in lacks.groups() {
            let (_, kind, name) = uses[0];
            // Heirs share one written name.
            let places = uses.iter().map(|(.., name)| name.span());
            let places: HashSet<_> = places
                .map(|at| (at.path(), at.line(), at.column()))
                .collect();
            let error = self.explain(kind, name).with_count(places.len());
            chosen
                .errors
                .extend(uses.iter().map(|used| (used.0, error.clone())));
        }

        let mut found = Vec::new();
        for (index, sound) in sounds.iter().enumerate() {
            let error = patches::check(self, sound, &mut found);
            chosen.errors.extend(error.map(|error| (index, error)));
            patches::check_strikes(self, sound, sounds, &mut found);
            found.extend(
                sound
                    .midi
                    .as_ref()
                    .and_then(|midi| programs::check(self, midi)),
            );
        }
        let mut seen = HashSet::new();
        let all = chosen.errors.iter().map(|(_, error)| error).chain(&found);
        diagnostics.extend(all.filter(|one| seen.insert(identity(one))).cloned());
        chosen
    }

    /// Warns of the files that were given and that no sound names.
    pub fn unused(&self) -> impl Iterator<Item = Diagnostic> {
        let is_used = |index| self.loaded.contains_key(&index);
        let kinds = [Kind::Font, Kind::Song].into_iter();
        kinds.filter_map(move |kind| self.library.unused(kind, is_used))
    }

    fn outcome(&self, kind: Kind, name: &Symbol) -> Option<(&Path, &Result<Instrument, String>)> {
        let index = self.meanings.get(&(kind, name.hash()))?;
        Some((&self.library.entries[*index].path, &self.loaded[index]))
    }

    fn font(&self, name: &Symbol) -> Option<(&Path, &soundfont::Bank)> {
        match self.outcome(Kind::Font, name)? {
            (path, Ok(Instrument::Font(font))) => Some((path, &font.bank)),
            _ => None,
        }
    }

    fn song(&self, name: &Symbol) -> Option<(&Path, &Song)> {
        match self.outcome(Kind::Song, name)? {
            (path, Ok(Instrument::Song(song))) => Some((path, song)),
            _ => None,
        }
    }

    fn explain(&self, kind: Kind, name: &Symbol) -> Diagnostic {
        if let Some((path, Err(cause))) = self.outcome(kind, name) {
            let message = format!("cannot load `{}`: {cause}", path.display());
            return Diagnostic::error(name.span(), message);
        }
        let error = Diagnostic::error(name.span(), format!("no {} named `{name}`", kind.word()));
        match self.library.suggest(kind, name.text()) {
            None => error.with_help(kind.help()),
            guess => error.with_suggestion(guess),
        }
    }
}

fn names(sound: &Sound) -> impl Iterator<Item = (Kind, &Symbol)> {
    let fonts = sound
        .midi
        .iter()
        .flat_map(|midi| midi.fonts.iter().map(|(font, _)| font));
    let fonts = sound.patch.iter().map(|patch| &patch.font).chain(fonts);
    let songs = sound.midi.iter().flat_map(|midi| &midi.song);
    (fonts.map(|name| (Kind::Font, name))).chain(songs.map(|name| (Kind::Song, name)))
}

/// The same for the diagnostics of sounds that inherit one fault.
fn identity(diagnostic: &Diagnostic) -> (&Path, [Option<usize>; 2], &str) {
    let place = [diagnostic.line(), diagnostic.column()];
    (diagnostic.path(), place, diagnostic.message())
}

impl Instrument {
    /// Its address, and how many hold it.
    pub fn sharing(&self) -> (usize, usize) {
        match self {
            Self::Font(font) => (Arc::as_ptr(font).addr(), Arc::strong_count(font)),
            Self::Song(song) => (Arc::as_ptr(song).addr(), Arc::strong_count(song)),
        }
    }

    pub fn read(entry: &Entry, diagnostics: &mut Vec<Diagnostic>) -> Result<Self, Error> {
        let mut warn = |message| diagnostics.push(Diagnostic::file_warning(&entry.path, message));
        if entry.kind == Kind::Song {
            let song = Song::read(&entry.place.read()?)?;
            song.warnings.iter().cloned().for_each(warn);
            return Ok(Self::Song(Arc::new(song)));
        }
        if library::is_hd(&entry.path) {
            return Ok(Self::Font(Arc::new(sony::read(entry, diagnostics)?)));
        }
        let mut file = entry.place.open()?;
        let bank = soundfont::Bank::read(&mut file)?;
        let data = match bank.whole() {
            Some(whole) => {
                decode(&mut (Box::new(Decoder::soundfont(file, &whole)?) as FileDecoder))?
            }
            None => ClipData::I16(Arc::new([])),
        };
        let mut damage = bank.warnings.iter().filter(|warning| !warning.is_about_rom);
        for warning in damage.by_ref().take(MOST_WARNINGS) {
            warn(warning.to_string());
        }
        if let more @ 1.. = damage.count() {
            warn(format!(
                "this SoundFont has more faults, {} in all",
                MOST_WARNINGS + more
            ));
        }
        diagnostics.extend(rom_warning(&entry.path, &bank));
        Ok(Self::Font(Arc::new(Font { bank, data })))
    }
}

fn rom_warning(path: &Path, bank: &soundfont::Bank) -> Option<Diagnostic> {
    let presets = bank.presets().iter();
    let needy = presets.filter(|preset| preset.zones.iter().any(|zone| zone.needs_rom));
    let count = Some(needy.clone().count()).filter(|count| *count > 0)?;
    let numbers = needy.map(|preset| format!("{}:{}", preset.bank, preset.program));
    let message = format!(
        "zones that need the sound card's ROM are silent, in {count} of this SoundFont's {} presets: {}",
        bank.presets().len(),
        names_in_brief(numbers, count)
    );
    Some(Diagnostic::file_warning(path, message).with_help(patches::ROM_HELP))
}
