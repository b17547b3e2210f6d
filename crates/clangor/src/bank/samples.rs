//! The decoded samples of a bank, and the reason why any is missing.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use clangor_script::{
    Definitions, Diagnostic, ListEntry, Suggester, Symbol, Tally, unplayed_resampling,
};

use super::catalogue::{AudioFile, Catalogue, Lookup, Origin, stem};
use super::{Clip, disk};

pub(super) struct Samples {
    /// Where each name that a sound uses leads, by its hash.
    lookups: HashMap<u32, Lookup>,
    /// The files that those lead to, by index: decoded, or with the reason why not.
    decoded: HashMap<usize, Result<Clip, String>>,
    catalogue: Catalogue,
}

impl Samples {
    /// Finds and decodes the samples with these names, each file once.
    pub fn load<'a>(
        mut catalogue: Catalogue,
        names: impl Iterator<Item = &'a Symbol>,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Self {
        let mut lookups = HashMap::new();
        let mut decoded = HashMap::new();
        let mut resampled = Vec::new();
        for name in names {
            if lookups.contains_key(&name.hash()) {
                continue;
            }
            let lookup = catalogue.look_up(name, diagnostics);
            if let Lookup::Found(index, entry) = &lookup {
                let clip = decoded.entry(*index).or_insert_with(|| {
                    let file = &mut catalogue.files[*index];
                    let clip = decode(file, diagnostics);
                    file.bytes = None;
                    clip
                });
                if let (
                    Ok(clip),
                    Some(ListEntry {
                        resample: Some((rate, span)),
                        ..
                    }),
                ) = (clip, entry)
                    && *rate != clip.rate
                {
                    resampled.push(span.clone());
                }
            }
            lookups.insert(name.hash(), lookup);
        }
        diagnostics.extend(unplayed_resampling(&resampled));
        Self {
            lookups,
            decoded,
            catalogue,
        }
    }

    /// The clips that the sounds name, with one error for each name that has none.
    pub fn clips(
        &self,
        definitions: &mut Definitions,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> BTreeMap<u32, Clip> {
        let mut clips = BTreeMap::new();
        let mut missing = Tally::default();
        let mut seen = HashSet::new();
        let lists = definitions.sounds.iter().map(|sound| &sound.samples);
        for choice in lists
            .filter(|list| seen.insert(Arc::as_ptr(list)))
            .flat_map(|list| list.iter())
        {
            let name = choice.name.hash();
            match self.clip(name) {
                Some(clip) => {
                    clips.insert(name, clip.clone());
                }
                None => missing.add(name, choice.name.clone()),
            }
        }
        let mut suggester = None;
        for uses in missing.groups() {
            let known = || Suggester::new(self.catalogue.names.iter().map(String::as_str));
            let error = self
                .why_missing(&uses[0], suggester.get_or_insert_with(known))
                .with_count(uses.len());
            definitions.blame_sample(uses[0].hash(), error.clone());
            diagnostics.push(error);
        }
        clips
    }

    fn clip(&self, name: u32) -> Option<&Clip> {
        match self.lookups.get(&name)? {
            Lookup::Found(file, _) => self.decoded.get(file)?.as_ref().ok(),
            Lookup::Absent(_) | Lookup::Unknown => None,
        }
    }

    fn why_missing(&self, name: &Symbol, suggester: &mut Suggester) -> Diagnostic {
        let error = |message| Diagnostic::error(name.span(), message);
        match self.lookups.get(&name.hash()) {
            Some(Lookup::Found(file, _)) => {
                let path = self.catalogue.files[*file].path.display();
                let cause = self.decoded[file].as_ref().err().map_or("", String::as_str);
                error(format!("cannot load `{path}`: {cause}"))
            }
            Some(Lookup::Absent(entry)) => {
                let (target, label) = match &entry.alias {
                    Some(alias) => (
                        alias,
                        "its list makes it an alias of this, which has no audio",
                    ),
                    None => (
                        &entry.path,
                        "its list points to this file, which is not there",
                    ),
                };
                error(format!("no audio for sample `{name}`")).with_related(target.span(), label)
            }
            Some(Lookup::Unknown) | None => {
                // A sample's name has no folder or extension, though people often write them.
                let suggestion = suggester.nearest(stem(name.text()));
                error(format!("no sample named `{name}`")).with_suggestion(suggestion)
            }
        }
    }

    /// Warnings about the given audio files that no sound names.
    pub fn check_unused(&self) -> Vec<Diagnostic> {
        let is_used = |file| self.decoded.contains_key(&file);
        let mut warnings = self.catalogue.unused_clashes(is_used);
        for (index, file) in self.catalogue.files.iter().enumerate() {
            let is_idle =
                file.origin == Origin::Given && !is_used(index) && !file.has_unreadable_format();
            if is_idle && let Err(cause) = decode(file, &mut warnings) {
                let message = format!("no sound uses this file, and it would not load: {cause}");
                warnings.push(Diagnostic::file_warning(&file.path, message));
            }
        }
        Diagnostic::sort(&mut warnings);
        warnings
    }
}

/// Decodes a file by its content. Its extension only helps to explain a failure.
fn decode(file: &AudioFile, diagnostics: &mut Vec<Diagnostic>) -> Result<Clip, String> {
    let decoded = match &file.bytes {
        Some(bytes) => clangor_formats::decode(bytes),
        None => {
            clangor_formats::decode(&disk::read(&file.path).map_err(|error| error.to_string())?)
        }
    };
    let audio = decoded.map_err(|error| match file.has_unreadable_format() {
        true => "this version reads only WAV files".to_owned(),
        false => error.to_string(),
    })?;
    let warn = |warning: &String| Diagnostic::file_warning(&file.path, warning);
    diagnostics.extend(audio.warnings.iter().map(warn));
    Clip::new(&audio)
}
