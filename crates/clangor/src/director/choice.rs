use clangor_script::{Cycle, Profile, SampleChoice, Sound};

use super::playlists::Deck;
use super::random::{Dice, Draw};
use crate::Reason;
use crate::plan::Plan;

/// What one sound remembers from play to play. It belongs to the sound, whichever emitter plays it.
pub(super) struct Memory {
    /// The frame from which the sound may play again.
    ready: u64,
    /// For a piece of music, the frame on which its rest ends.
    pub rested: u64,
    pub entries: Box<[Entry]>,
    /// The entry that was played last.
    pub last: Option<usize>,
    pub deck: Deck,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Entry {
    ready: u64,
    /// Whether the game has switched this track on or off.
    pub switched: Option<bool>,
}

/// In the order of the plan's sounds.
pub(super) struct Choices(pub Box<[Memory]>);

impl Choices {
    pub fn new(plan: &Plan) -> Self {
        let memory = |sound: &Sound| Memory {
            ready: 0,
            rested: 0,
            entries: vec![Entry::default(); sound.samples.len()].into(),
            last: None,
            deck: Deck::for_tracks(if sound.shuffle {
                sound.samples.len()
            } else {
                0
            }),
        };
        Self(plan.sounds.iter().map(memory).collect())
    }
}

/// The time and the dice for one play.
#[derive(Clone, Copy)]
pub(super) struct Roll {
    pub frame: u64,
    pub rate: f64,
    pub dice: Dice,
}

impl Roll {
    fn after(self, draw: Draw, interval: f32, deviation: f32) -> u64 {
        let seconds = interval + deviation * self.dice.deviation(draw);
        self.frame
            .saturating_add((f64::from(seconds) * self.rate).round() as u64)
    }

    /// Applies the probability of an entry that has been picked.
    pub fn lets_through(self, entry: &SampleChoice) -> Result<(), Reason> {
        (self.dice.unit(Draw::Gate) < entry.probability.into())
            .then_some(())
            .ok_or(Reason::Probability)
    }

    fn weighted(self, entries: &[SampleChoice]) -> usize {
        let total: f64 = entries.iter().map(|entry| f64::from(entry.weight)).sum();
        let draw = self.dice.unit(Draw::Entry);
        let mut left = draw * total;
        let chosen = entries.iter().position(|entry| {
            left -= f64::from(entry.weight);
            left < 0.0
        });
        // With no weight anywhere, all entries are equal.
        chosen.unwrap_or((draw * entries.len() as f64) as usize)
    }
}

impl Memory {
    /// Applies the sound's interval and probability.
    pub fn admits(&self, sound: &Sound, roll: Roll) -> Result<(), Reason> {
        if roll.frame < self.ready {
            Err(Reason::Interval)
        } else if roll.dice.unit(Draw::Probability) >= sound.play_probability.into() {
            Err(Reason::Probability)
        } else {
            Ok(())
        }
    }

    /// Picks an entry of the sample list.
    pub fn picks(&self, sound: &Sound, roll: Roll, profile: &Profile) -> Result<usize, Reason> {
        let count =
            self.entries.len() - usize::from(self.entries.len() > 1 && !profile.picks_last_sample);
        if count == 0 {
            return Err(Reason::MissingSample);
        }
        let first = match (sound.cycle, self.last) {
            (Cycle::InOrder | Cycle::InOrderFromRandom, Some(last)) => last + 1,
            (Cycle::InOrder, None) => 0,
            (cycle, last) => {
                let drawn = roll.weighted(&sound.samples[..count]);
                drawn + usize::from(cycle == Cycle::NoRepeat && last == Some(drawn))
            }
        };
        let mut in_order = (first..first + count).map(|index| index % count);
        in_order
            .find(|&index| self.entries[index].ready <= roll.frame)
            .ok_or(Reason::SampleInterval)
    }

    /// A play that fails its roll for probability still uses up the interval.
    pub fn note_play(&mut self, sound: &Sound, roll: Roll) {
        if roll.frame >= self.ready {
            self.ready = roll.after(Draw::Interval, sound.play_interval, sound.play_interval_dev);
        }
    }

    pub fn note_pick(&mut self, sound: &Sound, roll: Roll, picked: usize) {
        let entry = &sound.samples[picked];
        self.entries[picked].ready =
            roll.after(Draw::EntryInterval, entry.interval, entry.interval_dev);
        self.last = Some(picked);
    }

    /// Takes over from the same sound in the previous plan, given each old entry's place in this one.
    pub fn inherit(&mut self, old: &Self, places: &[Option<usize>]) {
        (self.ready, self.rested) = (old.ready, old.rested);
        self.last = old.last.and_then(|last| places[last]);
        for (&entry, &place) in old.entries.iter().zip(places) {
            place.inspect(|&place| self.entries[place] = entry);
        }
    }
}
