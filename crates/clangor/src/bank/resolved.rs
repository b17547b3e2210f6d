//! Banks with their names looked up, ready to be linked.

use std::collections::BTreeMap;
use std::sync::Arc;

use clangor_formats::midi::Song;
use clangor_script::{Config, Definitions, Diagnostic, Rules, SampleKey, rules_of};

use super::{Clip, Contents, Font};

pub(crate) struct Resolved {
    pub definitions: Definitions,
    /// Each sample, segment and track that a sound names and that loaded.
    pub clips: BTreeMap<SampleKey, Clip>,
    /// Each SoundFont and song that a sound names and that loaded, by the hash of the name as written.
    pub fonts: BTreeMap<u32, Arc<Font>>,
    pub songs: BTreeMap<u32, Arc<Song>>,
    /// What [`Loader::files_as`](super::Loader::files_as) asked for.
    pub bare: Option<Bare>,
    /// Every problem, by file and line.
    pub diagnostics: Vec<Diagnostic>,
}

/// The files that are played under their own names.
#[derive(Clone)]
pub(crate) struct Bare {
    /// The sound or stream that gives them their properties: an index into the definitions' sounds.
    pub template: usize,
    /// By the checksum that each one's name spells, or else by the checksum of its name.
    pub by_checksum: BTreeMap<u32, Clip>,
}

/// Definitions that have yet to meet their audio.
pub(super) struct Draft {
    pub rules: Rules,
    pub definitions: Definitions,
    diagnostics: Vec<Diagnostic>,
}

impl Draft {
    /// Looks up every name, by the loader rules of `profile`.
    pub fn of(configs: &[Config], profile: &str) -> Self {
        let mut diagnostics = Vec::new();
        Self {
            rules: rules_of(configs, profile),
            definitions: clangor_script::resolve(configs, profile, &mut diagnostics),
            diagnostics,
        }
    }

    /// This does no I/O.
    pub fn with_audio(self, contents: &Contents) -> Resolved {
        let Self {
            rules,
            mut definitions,
            diagnostics: found,
        } = self;
        let samples = contents.samples.under(rules);
        let mut diagnostics = [&contents.diagnostics[..], &found, &samples.diagnostics].concat();
        for (key, error) in &samples.errors {
            definitions.blame_sample(*key, error.clone());
        }
        let chosen = contents
            .instruments
            .choose(&definitions.sounds, &mut diagnostics);
        for (sound, error) in chosen.errors {
            definitions.blame_sound(sound, error);
        }
        Diagnostic::sort(&mut diagnostics);
        Resolved {
            definitions,
            clips: samples.clips.clone(),
            fonts: chosen.fonts,
            songs: chosen.songs,
            bare: samples.bare.clone(),
            diagnostics,
        }
    }
}
