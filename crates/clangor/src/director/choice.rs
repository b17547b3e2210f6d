use clangor_script::{Cycle, SampleChoice, Sound};

use super::random::Random;
use crate::Reason;
use crate::plan::Plan;

/// What one sound remembers from play to play. It belongs to the sound, whichever emitter plays it.
pub(super) struct Memory {
    /// The frame from which the sound may play again.
    ready: u64,
    /// The same, for each entry of its list.
    entries_ready: Box<[u64]>,
    last: Option<usize>,
}

/// In the order of the plan's sounds.
pub(super) struct Choices(pub Box<[Memory]>);

impl Choices {
    pub fn new(plan: &Plan) -> Self {
        let memory = |sound: &Sound| Memory {
            ready: 0,
            entries_ready: vec![0; sound.samples.len()].into(),
            last: None,
        };
        Self(plan.sounds.iter().map(memory).collect())
    }
}

/// The time and the dice for one trigger.
pub(super) struct Roll<'a> {
    pub frame: u64,
    pub rate: f64,
    pub random: &'a mut Random,
}

impl Roll<'_> {
    fn after(&mut self, interval: f32, deviation: f32) -> u64 {
        let seconds = interval + deviation * self.random.deviation();
        self.frame
            .saturating_add((f64::from(seconds) * self.rate).round() as u64)
    }

    fn weighted(&mut self, entries: &[SampleChoice]) -> usize {
        let total: f64 = entries.iter().map(|entry| f64::from(entry.weight)).sum();
        let draw = self.random.unit();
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
    /// Applies the sound's interval and probability. A failed roll still uses up the interval.
    pub fn admit(&mut self, sound: &Sound, roll: &mut Roll) -> Result<(), Reason> {
        if roll.frame < self.ready {
            return Err(Reason::Interval);
        }
        self.ready = roll.after(sound.play_interval, sound.play_interval_dev);
        if roll.random.unit() < sound.play_probability.into() {
            Ok(())
        } else {
            Err(Reason::Probability)
        }
    }

    /// Picks an entry of the sample list, and returns the hash of its name.
    pub fn choose(&mut self, sound: &Sound, roll: &mut Roll) -> Result<u32, Reason> {
        let entries = &sound.samples[..];
        if entries.is_empty() {
            return Err(Reason::MissingSample);
        }
        let first = match (sound.cycle, self.last) {
            (Cycle::InOrder | Cycle::InOrderFromRandom, Some(last)) => last + 1,
            (Cycle::InOrder, None) => 0,
            (cycle, last) => {
                let drawn = roll.weighted(entries);
                drawn + usize::from(cycle == Cycle::NoRepeat && last == Some(drawn))
            }
        };
        let mut in_order = (first..first + entries.len()).map(|index| index % entries.len());
        let index = in_order
            .find(|&index| self.entries_ready[index] <= roll.frame)
            .ok_or(Reason::SampleInterval)?;
        self.entries_ready[index] =
            roll.after(entries[index].interval, entries[index].interval_dev);
        self.last = Some(index);
        Ok(entries[index].name.hash())
    }

    /// Takes over from the same sound in the previous plan.
    pub fn inherit(&mut self, old: &Self) {
        (self.ready, self.last) = (old.ready, old.last);
        for (ready, &old) in self.entries_ready.iter_mut().zip(&old.entries_ready) {
            *ready = old;
        }
    }
}
