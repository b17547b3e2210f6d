//! Holds events until the game reads them.

use std::collections::{BTreeMap, HashMap, VecDeque};
use std::hash::{BuildHasherDefault, Hasher};
use std::sync::Arc;

use crate::channel::{News, Report};
use crate::event::Spelling;
use crate::plan::Plan;
use crate::{BeatEvent, Event, MarkerEvent, Name, Outcome, Reason, SoundEvent};

/// Unread events beyond this many push out the oldest.
const MAX_EVENTS: usize = 1 << 16;
/// Spellings of files' names and unknown names that are remembered, so that events can quote them.
const MAX_STRANGERS: usize = 16_384;

#[derive(Clone)]
enum Entry {
    /// Kept small, and spelt out only if the game reads it.
    Sound(Report),
    Other(Box<Event>),
}

/// The keys are hashes already, and only need spreading over 64 bits.
#[derive(Default)]
struct Spread(u64);

impl Hasher for Spread {
    fn write(&mut self, bytes: &[u8]) {
        self.0 = (bytes.iter()).fold(self.0, |key, &byte| key << 8 | u64::from(byte));
    }

    fn finish(&self) -> u64 {
        self.0.wrapping_mul(0x9e37_79b9_7f4a_7c15)
    }
}

#[derive(Default)]
pub(super) struct Inbox {
    entries: VecDeque<Entry>,
    endings: BTreeMap<Reason, u64>,
    spellings: HashMap<u32, Arc<str>, BuildHasherDefault<Spread>>,
    strangers: usize,
    #[cfg(feature = "studio")]
    copies: Option<Copies>,
}

/// The latest entries again, so that the studio takes none from the game.
#[cfg(feature = "studio")]
#[derive(Default)]
struct Copies {
    entries: VecDeque<Entry>,
    /// How many have been pushed out since they were last taken.
    lost: u64,
}

#[cfg(feature = "studio")]
impl Copies {
    fn add(&mut self, entry: &Entry) {
        // Beats would bury everything else.
        if let Entry::Sound(report) = entry
            && matches!(report.news, News::Beat { .. })
        {
            return;
        }
        if self.entries.len() == crate::studio::LOG_LINES {
            self.entries.pop_front();
            self.lost += 1;
        }
        self.entries.push_back(entry.clone());
    }
}

#[cfg(feature = "studio")]
impl Inbox {
    pub fn start_copying(&mut self) {
        self.copies.get_or_insert_default();
    }

    /// How many copies have been lost since the last call.
    pub fn take_lost_copies(&mut self) -> u64 {
        (self.copies.as_mut()).map_or(0, |copies| std::mem::take(&mut copies.lost))
    }

    pub fn take_copy(&mut self, rate: f64) -> Option<Event> {
        let entry = self.copies.as_mut()?.entries.pop_front()?;
        Some(self.spell_out(entry, rate))
    }
}

impl Inbox {
    pub fn learn_names(&mut self, plan: &Plan) {
        let of_sounds = plan.sounds.iter().flat_map(|sound| {
            let samples = sound.samples.iter().map(|entry| &entry.name);
            samples
                .chain(sound.markers.iter().map(|marker| &marker.name))
                .chain([&sound.name])
        });
        // These may name sounds that do not exist, and events must still be able to say which.
        let foley = plan
            .foley
            .iter()
            .flat_map(|surface| &surface.members)
            .flat_map(|member| &member.events);
        let regions = plan
            .regions
            .iter()
            .flat_map(|region| &region.stages)
            .flat_map(|stage| &stage.sounds);
        let symbols = of_sounds.chain(foley.chain(regions).map(|(_, sound)| sound));
        let instruments = plan
            .instruments
            .names()
            .map(|text| (clangor_script::hash(text), text));
        for (hash, text) in symbols
            .map(|name| (name.hash(), name.text()))
            .chain(instruments)
        {
            self.spellings.entry(hash).or_insert_with(|| text.into());
        }
    }

    pub fn learn_stranger(&mut self, name: Name) {
        if self.strangers < MAX_STRANGERS && !self.spellings.contains_key(&name.key.hash) {
            self.spellings.insert(name.key.hash, name.text.into());
            self.strangers += 1;
        }
    }

    pub fn add_report(&mut self, report: Report) {
        if let Some(reason) = report.ending().and_then(Outcome::reason) {
            *self.endings.entry(reason).or_default() += 1;
        }
        self.add_entry(Entry::Sound(report));
    }

    pub fn add(&mut self, event: Event) {
        self.add_entry(Entry::Other(Box::new(event)));
    }

    fn add_entry(&mut self, entry: Entry) {
        #[cfg(feature = "studio")]
        if let Some(copies) = &mut self.copies {
            copies.add(&entry);
        }
        if self.entries.len() == MAX_EVENTS {
            self.entries.pop_front();
        }
        self.entries.push_back(entry);
    }

    pub fn endings(&self, reason: Reason) -> u64 {
        self.endings.get(&reason).copied().unwrap_or(0)
    }

    pub fn spell(&self, hash: u32) -> Spelling {
        Spelling {
            hash,
            text: self.spellings.get(&hash).cloned(),
        }
    }

    pub fn take(&mut self, rate: f64) -> Option<Event> {
        let entry = self.entries.pop_front()?;
        Some(self.spell_out(entry, rate))
    }

    fn spell_out(&self, entry: Entry, rate: f64) -> Event {
        let report = match entry {
            Entry::Sound(report) => report,
            Entry::Other(event) => return *event,
        };
        let spell = |hash| self.spell(hash);
        let spell_any = |hash| (hash != 0).then(|| spell(hash));
        let (time, instance, sound) = (
            report.frame as f64 / rate,
            report.instance,
            spell(report.sound),
        );
        match report.news {
            News::Outcome {
                outcome,
                sample,
                rival,
            } => Event::Sound(SoundEvent {
                time,
                instance,
                parent: report.parent,
                outcome,
                sound,
                sample: spell_any(sample),
                rival: spell_any(rival),
            }),
            News::Beat { bar, beat } => Event::Beat(BeatEvent {
                time,
                instance,
                sound,
                bar,
                beat,
            }),
            News::Marker(name) => Event::Marker(MarkerEvent {
                time,
                instance,
                sound,
                name: spell(name),
            }),
        }
    }
}
