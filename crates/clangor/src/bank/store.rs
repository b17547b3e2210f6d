//! What one load has read and decoded, kept so that the next need only deal with the files that have changed.

use std::collections::HashMap;
use std::ops::Range;
use std::path::{Path, PathBuf};

use clangor_script::{Config, Diagnostic, Platform};

use super::Clip;
use super::audio_file::AudioFile;
use super::built::{self, Built, Wishes};
use super::instruments::{Entry, Instrument};
use super::place::{Identity, Place, Stamp};

#[derive(Default)]
pub(super) struct Store {
    configs: HashMap<PathBuf, Parsed>,
    clips: HashMap<ClipKey, Kept<Clip, String>>,
    instruments: HashMap<Identity, Kept<Instrument, Diagnostic>>,
    built: HashMap<Identity, Kept<Built, ()>>,
}

impl Store {
    /// Adds the audio that `other` has and this lacks, but for built banks, which are opened in one language.
    pub fn borrow_audio(&mut self, other: &Self) {
        for (key, kept) in &other.clips {
            self.clips
                .entry(key.clone())
                .or_insert_with(|| kept.clone());
        }
        for (key, kept) in &other.instruments {
            self.instruments
                .entry(key.clone())
                .or_insert_with(|| kept.clone());
        }
    }
}

#[derive(Clone)]
struct Parsed {
    bytes: Vec<u8>,
    config: Config,
    diagnostics: Vec<Diagnostic>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct ClipKey {
    /// Of the file, and of any rear file.
    halves: Vec<(Identity, Option<Range<u64>>)>,
    resample: Option<u32>,
    is_streamed: bool,
}

/// The last version of something that could be read, and what was said of it.
#[derive(Clone)]
struct Kept<T, W> {
    stamps: Vec<Option<Stamp>>,
    value: T,
    warnings: Vec<W>,
}

/// Reads files for one load.
#[derive(Default)]
pub(super) struct Shelf<'a> {
    earlier: Option<&'a Store>,
    /// What this load has read, if it is to be kept.
    pub store: Option<Store>,
    /// An error for each file whose last good version has been used.
    pub setbacks: Vec<Diagnostic>,
}

impl<'a> Shelf<'a> {
    pub fn keeping(earlier: Option<&'a Store>) -> Self {
        Self {
            earlier,
            store: Some(Store::default()),
            setbacks: Vec::new(),
        }
    }

    pub fn config(
        &mut self,
        path: &Path,
        bytes: &[u8],
        platform: Platform,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Config {
        let Some(store) = &mut self.store else {
            return Config::read(path, bytes, platform, diagnostics);
        };
        let earlier = self.earlier.and_then(|store| store.configs.get(path));
        let parsed = earlier
            .filter(|parsed| parsed.bytes == bytes)
            .cloned()
            .unwrap_or_else(|| {
                let mut diagnostics = Vec::new();
                let config = Config::read(path, bytes, platform, &mut diagnostics);
                Parsed {
                    bytes: bytes.to_vec(),
                    config,
                    diagnostics,
                }
            });
        diagnostics.extend_from_slice(&parsed.diagnostics);
        let config = parsed.config.clone();
        store.configs.insert(path.to_owned(), parsed);
        config
    }

    pub fn clip(
        &mut self,
        file: &AudioFile,
        is_streamed: bool,
        warnings: &mut Vec<String>,
    ) -> Result<Clip, String> {
        let load = |warnings: &mut Vec<String>| Clip::load(file, is_streamed, warnings);
        let Some(store) = &mut self.store else {
            return load(warnings);
        };
        let key = ClipKey {
            halves: file
                .halves()
                .map(|half| (half.place.identity(), half.section.clone()))
                .collect(),
            resample: file.resample,
            is_streamed,
        };
        let earlier = self.earlier.and_then(|store| store.clips.get(&key));
        let kept = renew(earlier, file.halves().map(|half| &half.place), load);
        // A stream's last good version is no longer anywhere.
        let kept = fall_back(
            kept,
            earlier.filter(|_| !is_streamed),
            &file.path,
            &mut self.setbacks,
        )?;
        warnings.extend_from_slice(&kept.warnings);
        let clip = kept.value.clone();
        store.clips.insert(key, kept);
        Ok(clip)
    }

    pub fn built(&mut self, path: &Path, place: &Place, wishes: &Wishes) -> Result<Built, String> {
        let key = place.identity();
        let earlier = self.earlier.and_then(|store| store.built.get(&key));
        let kept = renew(earlier, [place].into_iter(), |_| {
            built::open(path, place, wishes)
        })?;
        if let Some(store) = &mut self.store {
            store.built.insert(key, kept.clone());
        }
        Ok(kept.value)
    }

    pub fn instrument(
        &mut self,
        entry: &Entry,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Result<Instrument, String> {
        let load = |diagnostics: &mut Vec<Diagnostic>| {
            Instrument::read(entry, diagnostics).map_err(|error| error.to_string())
        };
        let Some(store) = &mut self.store else {
            return load(diagnostics);
        };
        let key = entry.place.identity();
        let earlier = self.earlier.and_then(|store| store.instruments.get(&key));
        let kept = renew(
            earlier,
            [&entry.place].into_iter().chain(&entry.waves),
            load,
        );
        let kept = fall_back(kept, earlier, &entry.path, &mut self.setbacks)?;
        diagnostics.extend_from_slice(&kept.warnings);
        let instrument = kept.value.clone();
        store.instruments.insert(key, kept);
        Ok(instrument)
    }
}

/// The earlier version if its files have not changed, and otherwise a new one.
fn renew<'a, T: Clone, W: Clone>(
    earlier: Option<&Kept<T, W>>,
    places: impl Iterator<Item = &'a Place>,
    load: impl FnOnce(&mut Vec<W>) -> Result<T, String>,
) -> Result<Kept<T, W>, String> {
    let stamps: Vec<_> = places.map(|place| place.stamp().ok()).collect();
    if let Some(kept) = earlier.filter(|kept| kept.stamps == stamps) {
        return Ok(kept.clone());
    }
    let mut warnings = Vec::new();
    let value = load(&mut warnings)?;
    Ok(Kept {
        stamps,
        value,
        warnings,
    })
}

fn fall_back<T: Clone>(
    result: Result<T, String>,
    earlier: Option<&T>,
    path: &Path,
    setbacks: &mut Vec<Diagnostic>,
) -> Result<T, String> {
    result.or_else(|cause| {
        let earlier = earlier.ok_or_else(|| cause.clone())?;
        let error = Diagnostic::file_error(path, format!("this cannot be loaded: {cause}"));
        setbacks.push(error.with_help("its last good version is still in use"));
        Ok(earlier.clone())
    })
}
