//! Loads the audio that a project's sounds name, each file once.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::Path;
use std::sync::Arc;

use clangor_script::{
    Definitions, Diagnostic, ListEntry, Marker, Rules, SampleKey, Sound, SoundKind, Span, Symbol,
    hash, nearest, split_kind, unplayed_resampling,
};

use super::audio_file::AudioFile;
use super::catalogue::{Catalogue, Scope};
use super::lookup::Lookup;
use super::missing::{Cause, Missing};
use super::shortage::unbanked;
use super::spare::Spare;
use super::store::Shelf;
use super::{Bare, Clip};
use crate::name::Key;

/// A bank's audio. The two sets of rules share every clip that they agree on.
pub(super) struct Samples {
    pub modern: Selection,
    pub battlefront: Selection,
    pub spare: Spare,
}

/// The audio that the sounds name under one set of rules.
#[derive(Default)]
pub(super) struct Selection {
    pub clips: BTreeMap<SampleKey, Clip>,
    pub bare: Option<Bare>,
    /// Why each name that has no clip has none.
    pub errors: BTreeMap<SampleKey, Diagnostic>,
    /// The same errors, with a flood of them gathered into a few.
    pub shortages: Vec<Diagnostic>,
    /// The names whose audio is there, and cannot be played.
    pub spoilt: HashSet<SampleKey>,
    pub diagnostics: Vec<Diagnostic>,
}

/// What makes one clip differ from another.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Form {
    /// Indices into the catalogue's files.
    file: usize,
    rear: Option<usize>,
    resample: Option<u32>,
    is_streamed: bool,
}

/// A load in progress.
struct Loading<'a, 's> {
    shelf: &'a mut Shelf<'s>,
    catalogue: Catalogue,
    loaded: HashMap<Form, Result<Clip, String>>,
    warned: HashSet<(usize, String)>,
    /// What is wrong under any rules.
    diagnostics: &'a mut Vec<Diagnostic>,
}

impl Samples {
    /// `template` is what [`Loader::files_as`](super::Loader::files_as) was given, and the path
    /// that messages about it name.
    pub fn load(
        catalogue: Catalogue,
        wanted: &[(Rules, &Definitions)],
        template: Option<(&str, &Path)>,
        shelf: &mut Shelf,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Self {
        let mut loading = Loading {
            shelf,
            catalogue,
            loaded: HashMap::new(),
            warned: HashSet::new(),
            diagnostics,
        };
        let [modern, battlefront] = [Rules::Modern, Rules::Battlefront].map(|rules| {
            let wanted = wanted.iter().find(|(its, _)| *its == rules);
            wanted.map_or_else(Selection::default, |(_, definitions)| {
                loading.select(&definitions.sounds, rules, template)
            })
        });
        let Loading {
            catalogue, loaded, ..
        } = loading;
        diagnostics.extend(catalogue.languages.gaps_of_chosen());

        let files = loaded.keys().flat_map(|form| [Some(form.file), form.rear]);
        let files: HashSet<_> = files.flatten().collect();
        Self {
            modern,
            battlefront,
            spare: Spare::gather(catalogue, |file| files.contains(&file), diagnostics),
        }
    }

    pub fn under(&self, rules: Rules) -> &Selection {
        match rules {
            Rules::Modern => &self.modern,
            Rules::Battlefront => &self.battlefront,
        }
    }
}

impl Loading<'_, '_> {
    fn select(
        &mut self,
        sounds: &[Sound],
        rules: Rules,
        template: Option<(&str, &Path)>,
    ) -> Selection {
        let mut missing = Missing::default();
        let mut selection = self.named(sounds, rules, &mut missing);
        let diagnostics = &mut selection.diagnostics;
        selection.bare = template.and_then(|(name, path)| {
            let template = find_template(sounds, name, path);
            let template = template.map_err(|error| diagnostics.push(error));
            Some(self.bare(sounds, template.ok()?, diagnostics))
        });
        check_loop_points(sounds, &selection.clips, diagnostics);
        check_markers(sounds, &selection.clips, diagnostics);
        selection.errors = missing
            .explain(&self.catalogue, &mut selection.shortages)
            .into_iter()
            .collect();
        selection.spoilt = missing.spoilt().collect();
        selection
    }

    /// The clip of every sample, segment and track that has one.
    fn named(&mut self, sounds: &[Sound], rules: Rules, missing: &mut Missing) -> Selection {
        let follows_munger = rules == Rules::Battlefront;
        let mut selection = Selection::default();
        let (mut not_resampled, mut not_banked) = (Vec::new(), Vec::new());
        let mut lists = HashSet::new();
        let is_new = |sound: &&Sound| lists.insert(list_identity(sound));
        for sound in sounds.iter().filter(is_new) {
            let scope = Scope::of(sound.stream.as_ref());
            for name in sound.samples.iter().map(|choice| &choice.name) {
                let key = SampleKey::of(sound, name.hash());
                if selection.clips.contains_key(&key) {
                    continue;
                }
                let resamples = (!follows_munger).then_some(&mut not_resampled);
                match self.find(sound, name, resamples) {
                    Ok((clip, entry)) => {
                        missing.note_found(scope, entry.as_ref());
                        selection.clips.insert(key, clip);
                        let is_banked = sound.kind.is_streamed()
                            || self.catalogue.banked.contains(&name.hash());
                        not_banked.extend((!is_banked).then_some(name));
                    }
                    Err(cause) => missing.add(sound, name, *cause),
                }
            }
        }
        selection
            .diagnostics
            .extend(unplayed_resampling(&not_resampled));
        if follows_munger && self.catalogue.has_banks {
            selection.diagnostics.extend(unbanked(&not_banked));
        }
        selection
    }

    /// A name's clip, and the list entry that led to it. With `not_resampled`, a `-resample` that
    /// would change the clip is only noted there.
    fn find(
        &mut self,
        sound: &Sound,
        name: &Symbol,
        not_resampled: Option<&mut Vec<Span>>,
    ) -> Result<(Clip, Option<ListEntry>), Box<Cause>> {
        let scope = Scope::of(sound.stream.as_ref());
        let (file, entry) = match self.catalogue.look_up(scope, name, self.diagnostics) {
            Lookup::Found(file, entry) => (file, entry),
            Lookup::Absent(entry) => return Err(Cause::Absent(entry).into()),
            Lookup::Foreign(file) => return Err(Cause::Foreign(file).into()),
            Lookup::Unknown => return Err(Cause::Unknown.into()),
        };
        let mut form = Form {
            file,
            is_streamed: sound.kind.is_streamed(),
            ..Form::default()
        };
        if let Some(
            entry @ ListEntry {
                rear: Some(path), ..
            },
        ) = &entry
        {
            let absent = || {
                Cause::Absent(ListEntry {
                    path: path.clone(),
                    ..entry.clone()
                })
            };
            form.rear = Some(self.catalogue.rear_file(file, entry).ok_or_else(absent)?);
        }
        let unplayable = |cause| Cause::Unplayable(file, cause);
        let mut clip = self.clip(form).map_err(unplayable)?;
        let asked = entry.as_ref().and_then(|entry| entry.resample.clone());
        match (asked.filter(|(rate, _)| *rate != clip.rate), not_resampled) {
            (Some((_, span)), Some(spans)) => spans.push(span),
            (Some((rate, _)), None) => {
                form.resample = Some(rate);
                clip = self.clip(form).map_err(unplayable)?;
            }
            (None, _) => {}
        }
        Ok((clip, entry))
    }

    /// The clip of every file. Where two have one checksum, the template's `Stream` can choose.
    fn bare(
        &mut self,
        sounds: &[Sound],
        template: usize,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Bare {
        let Sound {
            name, kind, stream, ..
        } = &sounds[template];
        let scope = Scope::of(stream.as_ref());
        let mut by_checksum = BTreeMap::new();
        for checksum in self.catalogue.checksums.clone() {
            let Some(file) = self
                .catalogue
                .by_checksum(scope, checksum, self.diagnostics)
            else {
                continue;
            };
            match self.clip(Form {
                file,
                is_streamed: kind.is_streamed(),
                ..Form::default()
            }) {
                Ok(clip) => {
                    by_checksum.insert(checksum, clip);
                }
                Err(cause) => {
                    let path = &self.catalogue.files[file].file.path;
                    let message = format!("this cannot be played: {cause}");
                    diagnostics.push(Diagnostic::file_warning(path, message));
                }
            }
        }
        Bare {
            template: Key {
                hash: name.hash(),
                kind: Some(*kind),
            },
            by_checksum,
        }
    }

    fn clip(&mut self, form: Form) -> Result<Clip, String> {
        let files = &self.catalogue.files;
        let file = &files[form.file].file;
        let mut warnings = Vec::new();
        let clip = self.loaded.entry(form).or_insert_with(|| {
            let file = AudioFile {
                rear: form.rear.map(|rear| Box::new(files[rear].file.clone())),
                resample: form.resample,
                ..file.clone()
            };
            self.shelf.clip(&file, form.is_streamed, &mut warnings)
        });
        // A file is read once for each form that it takes.
        warnings.retain(|warning| self.warned.insert((form.file, warning.clone())));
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
