//! Loads the audio that a project's sounds name, each file once.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::Path;
use std::sync::Arc;

use clangor_script::{
    Definitions, Diagnostic, Marker, SampleKey, Sound, SoundKind, Span, hash, nearest, split_kind,
    unplayed_resampling,
};

use super::catalogue::{Catalogue, Lookup, Scope};
use super::missing::{Cause, Missing};
use super::spare::Spare;
use super::{Bare, Clip};

/// A bank's audio.
pub(super) struct Samples {
    pub clips: BTreeMap<SampleKey, Clip>,
    pub bare: Option<Bare>,
    /// Why each name that has no clip has none.
    pub errors: Vec<(SampleKey, Diagnostic)>,
    pub spare: Spare,
}

/// A load in progress.
struct Loading<'a> {
    catalogue: Catalogue,
    /// By the file's index, and whether it is streamed.
    loaded: HashMap<(usize, bool), Result<Clip, String>>,
    warned: HashSet<(usize, String)>,
    diagnostics: &'a mut Vec<Diagnostic>,
}

impl Samples {
    /// `template` is what [`Loader::files_as`](super::Loader::files_as) was given, and the path
    /// that messages about it name.
    pub fn load(
        catalogue: Catalogue,
        definitions: &Definitions,
        template: Option<(&str, &Path)>,
        mut missing: Missing,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Self {
        let mut loading = Loading {
            catalogue,
            loaded: HashMap::new(),
            warned: HashSet::new(),
            diagnostics,
        };
        let sounds = &definitions.sounds;
        let clips = loading.named(sounds, &mut missing);
        let bare = template.and_then(|(name, path)| {
            let template = find_template(sounds, name, path);
            let template = template.map_err(|error| loading.diagnostics.push(error));
            Some(loading.bare(sounds, template.ok()?))
        });
        let Loading {
            catalogue, loaded, ..
        } = loading;
        check_loop_points(sounds, &clips, diagnostics);
        check_markers(sounds, &clips, diagnostics);
        let errors = missing.explain(&catalogue, diagnostics);
        diagnostics.extend(catalogue.languages.gaps_of_chosen());

        let is_loaded = |file| {
            [true, false]
                .iter()
                .any(|&form| loaded.contains_key(&(file, form)))
        };
        Self {
            clips,
            bare,
            errors,
            spare: Spare::gather(catalogue, is_loaded, diagnostics),
        }
    }
}

impl Loading<'_> {
    /// The clip of every sample, segment and track that has one.
    fn named(&mut self, sounds: &[Sound], missing: &mut Missing) -> BTreeMap<SampleKey, Clip> {
        let mut clips = BTreeMap::new();
        let mut resampled: Vec<Span> = Vec::new();
        let mut lists = HashSet::new();
        let is_new = |sound: &&Sound| lists.insert(list_identity(sound));
        for sound in sounds.iter().filter(is_new) {
            let scope = Scope::of(sound.stream.as_ref());
            for name in sound.samples.iter().map(|choice| &choice.name) {
                let key = SampleKey::of(sound, name.hash());
                if clips.contains_key(&key) {
                    continue;
                }
                let (file, entry) = match self.catalogue.look_up(scope, name, self.diagnostics) {
                    Lookup::Found(file, entry) => (file, entry),
                    Lookup::Absent(entry) => {
                        missing.add(sound, name, Cause::Absent(entry));
                        continue;
                    }
                    Lookup::Foreign(file) => {
                        missing.add(sound, name, Cause::Foreign(file));
                        continue;
                    }
                    Lookup::Unknown => {
                        missing.add(sound, name, Cause::Unknown);
                        continue;
                    }
                };
                match self.clip(file, sound.kind) {
                    Ok(clip) => {
                        let asked = entry.and_then(|entry| entry.resample);
                        let changed = asked.filter(|(rate, _)| *rate != clip.rate);
                        resampled.extend(changed.map(|(_, span)| span));
                        missing.note_found(scope);
                        clips.insert(key, clip);
                    }
                    Err(cause) => missing.add(sound, name, Cause::Unplayable(file, cause)),
                }
            }
        }
        self.diagnostics.extend(unplayed_resampling(&resampled));
        clips
    }

    /// The clip of every file. Where two have one checksum, the template's `Stream` can choose.
    fn bare(&mut self, sounds: &[Sound], template: usize) -> Bare {
        let Sound { kind, stream, .. } = &sounds[template];
        let scope = Scope::of(stream.as_ref());
        let mut by_checksum = BTreeMap::new();
        for checksum in std::mem::take(&mut self.catalogue.checksums) {
            let Some(file) = self
                .catalogue
                .by_checksum(scope, checksum, self.diagnostics)
            else {
                continue;
            };
            match self.clip(file, *kind) {
                Ok(clip) => {
                    by_checksum.insert(checksum, clip);
                }
                Err(cause) => {
                    let path = &self.catalogue.files[file].file.path;
                    let message = format!("this cannot be played: {cause}");
                    self.diagnostics
                        .push(Diagnostic::file_warning(path, message));
                }
            }
        }
        Bare {
            template,
            by_checksum,
        }
    }

    fn clip(&mut self, index: usize, kind: SoundKind) -> Result<Clip, String> {
        let file = &self.catalogue.files[index].file;
        let mut warnings = Vec::new();
        let clip = self
            .loaded
            .entry((index, kind.is_streamed()))
            .or_insert_with(|| Clip::load(file, kind.is_streamed(), &mut warnings));
        // A file that is both a sample and a segment is read twice.
        warnings.retain(|warning| self.warned.insert((index, warning.clone())));
        let warn = |warning| Diagnostic::file_warning(&file.path, warning);
        self.diagnostics.extend(warnings.into_iter().map(warn));
        clip.clone()
    }
}

/// The same for sounds whose lists lead to the same audio, as heirs' often do.
fn list_identity(sound: &Sound) -> (usize, SampleKey) {
    (Arc::as_ptr(&sound.samples).addr(), SampleKey::of(sound, 0))
}

fn find_template(sounds: &[Sound], name: &str, path: &Path) -> Result<usize, Diagnostic> {
    let (kind, bare) = split_kind(name);
    let candidates = sounds.iter().enumerate().filter(|(_, sound)| {
        matches!(sound.kind, SoundKind::Sound | SoundKind::Stream)
            && kind.is_none_or(|kind| kind == sound.kind)
    });
    let namesakes = candidates
        .clone()
        .filter(|(_, sound)| sound.name.hash() == hash(bare));
    let found = namesakes.min_by_key(|(_, sound)| sound.kind);
    found.map(|(index, _)| index).ok_or_else(|| {
        let known = candidates.map(|(_, sound)| sound.name.text());
        Diagnostic::file_error(path, format!("no sound or stream named `{name}`"))
            .with_suggestion(nearest(bare, known))
            .with_help("`files_as` needs one, to give the files their properties")
    })
}

fn check_loop_points(
    sounds: &[Sound],
    clips: &BTreeMap<SampleKey, Clip>,
    diagnostics: &mut Vec<Diagnostic>,
) {
    let mut seen = HashSet::new();
    for sound in sounds {
        let (start, end) = (sound.loop_start, sound.loop_end);
        if start.or(end).is_none() || !seen.insert((list_identity(sound), start, end)) {
            continue;
        }
        for name in sound.samples.iter().map(|choice| &choice.name) {
            let Some(Clip { frames, .. }) = clips.get(&SampleKey::of(sound, name.hash())) else {
                continue;
            };
            let (property, frame) = match (start, end) {
                (Some(start), _) if start >= *frames => ("LoopStart", start),
                (_, Some(end)) if end > *frames => ("LoopEnd", end),
                _ => continue,
            };
            let message = format!(
                "the `{property}` of `{}` ({frame}) is past the end of `{name}`",
                sound.name
            );
            let warning = Diagnostic::warning(name.span(), message);
            diagnostics.push(warning.with_label(format!("this has {frames} frames")));
        }
    }
}

/// Warns of a sound's last marker if none of its audio is long enough to reach it.
fn check_markers(
    sounds: &[Sound],
    clips: &BTreeMap<SampleKey, Clip>,
    diagnostics: &mut Vec<Diagnostic>,
) {
    let mut longest = HashMap::new();
    let mut warned = HashSet::new();
    for sound in sounds {
        let Some(Marker { name, time }) = sound.markers.last() else {
            continue;
        };
        let longest = longest.entry(list_identity(sound)).or_insert_with(|| {
            let keys = sound
                .samples
                .iter()
                .map(|choice| SampleKey::of(sound, choice.name.hash()));
            let clips = keys.filter_map(|key| clips.get(&key));
            clips
                .map(|clip| clip.frames as f64 / f64::from(clip.rate))
                .reduce(f64::max)
        });
        if let Some(seconds) = longest.filter(|seconds| time > seconds)
            && warned.insert(Arc::as_ptr(&sound.markers))
        {
            let message = format!(
                "the marker `{name}` ({time}) is past the end of `{}`",
                sound.name
            );
            let label = format!("its audio lasts {seconds:.3} seconds");
            diagnostics.push(Diagnostic::warning(name.span(), message).with_label(label));
        }
    }
}
