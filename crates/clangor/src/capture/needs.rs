//! Which resident audio a capture must hold.
//!
//! It is all that a sound which has been asked for could play, and not only what it did, so that a replay under another
//! profile or seed lacks nothing. Streams are too large for that, and are taken as they are opened.

use std::collections::HashSet;
use std::sync::Arc;

use clangor_script::{SampleKey, Tally};

use crate::bank::Image;
use crate::name::Key;
use crate::plan::Plan;

/// A name that has been played, and the file that it means if no sound has it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Ask {
    pub sound: Key,
    pub checksum: Option<u32>,
}

/// For one plan.
pub(super) struct Needs {
    plan: Arc<Plan>,
    /// Every bank's audio of each name, since a sound may be given another bank's.
    samples: Tally<SampleKey, u32>,
    files: Tally<u32, u32>,
    instruments: Tally<u32, u32>,
    /// The sounds whose assets have been given.
    done: HashSet<usize>,
}

impl Needs {
    pub fn new<'a>(plan: Arc<Plan>, images: impl Iterator<Item = &'a Image>) -> Self {
        let (mut samples, mut files, mut instruments) =
            (Tally::default(), Tally::default(), Tally::default());
        for image in images {
            image
                .resident_by_key()
                .for_each(|(key, asset)| samples.add(key, asset));
            image
                .resident_by_checksum()
                .for_each(|(checksum, asset)| files.add(checksum, asset));
            image
                .instruments_by_name()
                .for_each(|(name, asset)| instruments.add(name, asset));
        }
        Self {
            plan,
            samples,
            files,
            instruments,
            done: HashSet::new(),
        }
    }

    pub fn assets(&mut self, ask: Ask) -> Vec<u32> {
        let mut assets: Vec<u32> = ask
            .checksum
            .iter()
            .flat_map(|checksum| self.files.get(checksum))
            .copied()
            .collect();
        // What is playing keeps its kind, though a new plan may give its name to another.
        let kinds = clangor_script::SoundKind::ALL.map(|kind| Key {
            kind: Some(kind),
            ..ask.sound
        });
        let mut waiting: Vec<_> = kinds
            .into_iter()
            .filter_map(|key| self.plan.sound_index(key))
            .collect();
        while let Some(index) = waiting.pop() {
            if !self.done.insert(index) {
                continue;
            }
            let sound = &self.plan.sounds[index];
            waiting.extend(sound.parts.iter().map(|part| part.sound));
            let samples = sound
                .samples
                .iter()
                .map(|entry| SampleKey::of(sound, entry.name.hash()).in_bank(0));
            assets.extend(samples.flat_map(|key| self.samples.get(&key)));
            let of_midi = sound
                .midi
                .iter()
                .flat_map(|midi| midi.fonts.iter().map(|(font, _)| font).chain(&midi.song));
            let names = sound.patch.iter().map(|patch| &patch.font).chain(of_midi);
            assets.extend(names.flat_map(|name| self.instruments.get(&name.hash())));
        }
        assets
    }

    /// The names of the sounds whose assets have been given. They may still be playing under the next plan.
    pub fn sounds(&self) -> impl Iterator<Item = Ask> {
        self.done.iter().map(|&sound| Ask {
            sound: self.plan.key(sound),
            checksum: None,
        })
    }
}
