//! Banks with their names looked up, ready to be linked.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::Arc;

use clangor_formats::midi::Song;
use clangor_script::{Config, Definitions, Diagnostic, Rules, SampleKey, rules_of};

use super::instruments::Instruments;
use super::joining::{chain, choose_audio};
use super::{Clip, Contents, Font};
use crate::name::Key;

pub(crate) struct Resolved {
    pub definitions: Definitions,
    /// Each sample, segment and track that a sound names and that loaded.
    pub clips: BTreeMap<SampleKey, Clip>,
    /// Each SoundFont and song that a sound names and that loaded, by the hash of the name as written.
    pub fonts: BTreeMap<u32, Arc<Font>>,
    pub songs: BTreeMap<u32, Arc<Song>>,
    /// What [`Loader::files_as`](super::Loader::files_as) asked for, in each bank.
    pub bare: Vec<Bare>,
    /// Every problem, by file and line.
    pub diagnostics: Vec<Diagnostic>,
}

/// The files that are played under their own names.
#[derive(Clone)]
pub(crate) struct Bare {
    /// The sound or stream that gives them their properties.
    pub template: Key,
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
    /// Looks up every name in the configs of some banks, by the loader rules of `profile`.
    pub fn of(banks: &[&[Config]], profile: &str, doubts: bool) -> Self {
        let is_several = banks.iter().skip(1).any(|configs| !configs.is_empty());
        let configs = match banks {
            [only, ..] if !is_several => Cow::from(*only),
            _ => chain(banks.iter().copied()).into(),
        };
        let configs = &*configs;
        let mut diagnostics = Vec::new();
        let mut definitions =
            clangor_script::resolve_with(configs, profile, doubts, &mut diagnostics);
        if is_several {
            definitions.assign_banks(banks.iter().copied());
        }
        Self {
            rules: rules_of(configs, profile),
            definitions,
            diagnostics,
        }
    }

    /// `banks` are those that it was made of. This does no I/O.
    pub fn with_audio(self, banks: &[Arc<Contents>]) -> Resolved {
        let Self {
            rules,
            mut definitions,
            diagnostics: mut found,
        } = self;
        let samples: Vec<_> = banks.iter().map(|bank| bank.samples.under(rules)).collect();
        let mut diagnostics: Vec<_> = banks
            .iter()
            .flat_map(|bank| bank.diagnostics.clone())
            .collect();
        diagnostics.append(&mut found);
        diagnostics.extend(samples.iter().flat_map(|bank| bank.diagnostics.clone()));
        let clips = choose_audio(&mut definitions, &samples, &mut diagnostics);
        let instruments =
            Instruments::joined(banks.iter().map(|bank| &bank.instruments), &mut diagnostics);
        let chosen = instruments.choose(&definitions.sounds, &mut diagnostics);
        for (sound, error) in chosen.errors {
            definitions.blame_sound(sound, error);
        }
        Diagnostic::sort(&mut diagnostics);
        Resolved {
            definitions,
            clips,
            fonts: chosen.fonts,
            songs: chosen.songs,
            bare: samples
                .iter()
                .filter_map(|bank| bank.bare.clone())
                .collect(),
            diagnostics,
        }
    }
}
