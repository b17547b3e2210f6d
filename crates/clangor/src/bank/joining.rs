//! Several banks as one.
//!
//! Definitions share one set of names, in which the first wins. Audio does not: a list means the audio of the bank in
//! which it was written, and another's only if that has none.

use std::collections::{BTreeMap, HashSet};

use clangor_script::{Config, Definitions, Diagnostic, SampleKey, Sound, Symbol, Tally};

use super::samples::Selection;
use super::shortage::MOST_APART;
use super::{Clip, names_in_brief};

/// The configs of each bank in turn. No bank's `.req` files order another's configs.
pub(super) fn chain<'a>(banks: impl IntoIterator<Item = &'a [Config]>) -> Vec<Config> {
    let mut all = Vec::<Config>::new();
    for configs in banks {
        let used = all
            .iter()
            .flat_map(Config::places)
            .map(|(sequence, _)| sequence.saturating_add(1));
        let first = used.max().unwrap_or(0);
        all.extend(
            configs
                .iter()
                .map(|config| config.with_sequences_from(first)),
        );
    }
    all
}

/// The audio of every name in the sounds' lists, and an error for each that has none.
pub(super) fn choose_audio(
    definitions: &mut Definitions,
    banks: &[&Selection],
    diagnostics: &mut Vec<Diagnostic>,
) -> BTreeMap<SampleKey, Clip> {
    let (mut clips, mut lacks, mut lists) = (BTreeMap::new(), BTreeMap::new(), HashSet::new());
    let is_new = |sound: &&Sound| lists.insert((sound.samples.as_ptr(), SampleKey::of(sound, 0)));
    for sound in definitions.sounds.iter().filter(is_new) {
        for name in sound.samples.iter().map(|choice| &choice.name) {
            let key = SampleKey::of(sound, name.hash());
            if let Some(clip) = find(key, banks) {
                clips.entry(key).or_insert_with(|| clip.clone());
            } else {
                let message =
                    || format!("no bank has audio for {} `{name}`", sound.kind.entry_word());
                lacks.entry(key).or_insert_with(|| {
                    let explained = banks
                        .get(key.bank as usize)
                        .and_then(|bank| bank.explain(key));
                    let error = explained
                        .cloned()
                        .unwrap_or_else(|| Diagnostic::error(name.span(), message()));
                    (name.clone(), error)
                });
            }
        }
    }

    // A bank's own report is the more readable, and stands unless another bank has made up for something in it.
    let is_made_up = |(key, _): (&SampleKey, _), bank| find(key.in_bank(bank), banks).is_some();
    let stands: Vec<_> = (0..)
        .zip(banks)
        .map(|(at, bank)| !bank.errors.iter().any(|error| is_made_up(error, at)))
        .collect();
    for (bank, _) in banks.iter().zip(&stands).filter(|(_, stands)| **stands) {
        diagnostics.extend_from_slice(&bank.shortages);
    }
    let (mut said, mut unreported) = (HashSet::new(), Tally::default());
    for (key, (name, error)) in lacks {
        let at = key.bank as usize;
        let is_reported = stands[at] && banks[at].explain(key).is_some();
        if !is_reported
            && said.insert((
                error.path().to_owned(),
                error.line(),
                error.message().to_owned(),
            ))
        {
            unreported.add(at, (name, error.clone()));
        }
        definitions.blame_sample(key, error);
    }
    unreported
        .groups()
        .for_each(|lacks| report(lacks, diagnostics));
    clips
}

/// Gives one bank's errors, or one for them all if they are too many to read.
fn report(lacks: &[(Symbol, Diagnostic)], diagnostics: &mut Vec<Diagnostic>) {
    if lacks.len() <= MOST_APART {
        return diagnostics.extend(lacks.iter().map(|(_, error)| error.clone()));
    }
    let (count, names) = (lacks.len(), lacks.iter().map(|(name, _)| name));
    let message = format!(
        "no bank has audio for {count} names: {}",
        names_in_brief(names, count)
    );
    diagnostics.push(Diagnostic::error(lacks[0].0.span(), message).with_label("this is the first"));
}

fn find<'a>(key: SampleKey, banks: &[&'a Selection]) -> Option<&'a Clip> {
    let own = banks.get(key.bank as usize);
    let in_bank = |bank: &&'a Selection| {
        // A bank that has an error for one spelling knew that spelling.
        let known = spellings(key)
            .into_iter()
            .find(|key| bank.clips.contains_key(key) || bank.errors.contains_key(key));
        bank.clips.get(&known?)
    };
    own.and_then(in_bank).or_else(|| {
        banks
            .iter()
            .find_map(in_bank)
            .filter(|_| !is_spoilt(key, own))
    })
}

/// Whether a bank has audio of its own for the name, which could not be loaded.
fn is_spoilt(key: SampleKey, bank: Option<&&Selection>) -> bool {
    bank.is_some_and(|bank| spellings(key).iter().any(|key| bank.spoilt.contains(key)))
}

/// What a bank may know a name as. One that was loaded alone knew no `Stream` that it inherits from another.
fn spellings(key: SampleKey) -> [SampleKey; 2] {
    [key, SampleKey { stream: 0, ..key }].map(|key| key.in_bank(0))
}

impl Selection {
    fn explain(&self, key: SampleKey) -> Option<&Diagnostic> {
        spellings(key).iter().find_map(|key| self.errors.get(key))
    }
}
