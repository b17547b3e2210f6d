//! All that is remembered for the audit, by name.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use clangor_script::{Sound, SoundKind, hash};

use super::tallies::{SoundTally, Tallies, WatchTally};
use crate::channel::{News, Report};
use crate::{Name, Outcome, Reason};

/// The most names of values, and pairs of a sound and a reason, that are kept. A game may make names up without end.
const MOST: usize = 1 << 16;

/// It can be handed from one engine to the next, so that an audit covers several runs.
#[derive(Default)]
pub struct Ledger {
    sounds: HashMap<(u32, SoundKind), Arc<SoundTally>>,
    /// By the hashes of the set's name and of the watcher's label.
    watchers: HashMap<(u32, u32), Arc<WatchTally>>,
    /// How often each sound has been refused or made virtual, for each reason.
    pub(super) silences: BTreeMap<(u32, Reason), u64>,
    /// The names of the values that the game has set.
    pub(super) published: BTreeMap<u32, String>,
}

impl Ledger {
    /// The tallies for a plan. What has the name that it had goes on counting.
    pub(crate) fn tallies(&mut self, sounds: &[Sound]) -> Tallies {
        let tallies = |sound: &Sound| {
            let watchers = sound.watchers.iter().flat_map(|set| &set.watchers);
            let keys = watchers.map(|watcher| (sound.name.hash(), hash(&watcher.label)));
            (
                self.sounds
                    .entry((sound.name.hash(), sound.kind))
                    .or_default()
                    .clone(),
                keys.map(|key| self.watchers.entry(key).or_default().clone())
                    .collect(),
            )
        };
        Tallies(sounds.iter().map(tallies).collect())
    }

    pub(crate) fn note_value(&mut self, name: Name) {
        if self.published.len() < MOST {
            self.published
                .entry(name.key.hash)
                .or_insert_with(|| name.to_string());
        }
    }

    pub(crate) fn note_report(&mut self, report: &Report) {
        if let News::Outcome {
            outcome: Outcome::Refused(reason) | Outcome::Virtual(reason),
            ..
        } = report.news
            && self.silences.len() < MOST
        {
            *self.silences.entry((report.sound, reason)).or_default() += 1;
        }
    }
}
