//! Finds where A lies in B, and at what pitch.
//!
//! The spectra suggest a few pitches. Each may have come with a change of speed, as when a file is
//! played at the wrong rate, or without, as when a game plays its sounds on time but out of tune.
//! The onsets choose among these guesses, and the waveforms then make the best one exact if they can.

use super::lock::{self, Lock};
use super::numbers::{frequency_ratio, greatest, weighted_median};
use super::onsets::{self, Onsets, Placing};
use super::pitch::{Fit, Shift, detail};
use super::probe::Sighting;
use super::recording::Recording;
use super::resampling::Mapping;

const PITCHES_TRIED: usize = 4;
const LOCKS_TRIED: usize = 4;
/// A lock with this much support needs no other evidence.
const FIRM_SUPPORT: f64 = 0.75;
/// One with this much, and no change of pitch, stands if the attacks say nothing.
const LONE_SUPPORT: f64 = 0.5;
/// A change of speed of fewer cents than this may be only the drift of a clock.
const IN_TUNE: f64 = 5.0;
/// Without a lock, the spectra and the attacks must be this alike.
const LEAST_SPECTRAL_LIKENESS: f64 = 0.6;
const LEAST_ATTACK_LIKENESS: f64 = 0.4;
/// With nothing else in common, the spectra must be this alike.
const SAME_SOUNDS: f64 = 0.75;
/// Some speed can always be found that fits a few attacks, so another speed must fit this much better.
const PLAIN_SPEED_BONUS: f64 = 1.3;
/// A block that is this like what was found is the same sound.
const SURE_SIGHTING: f64 = 0.8;

/// The most that two recordings have in common.
#[derive(Clone, Copy, PartialEq)]
pub enum Basis {
    /// The mapping is exact.
    Waveforms,
    /// The same sounds start at the same times, so the mapping is good to some milliseconds.
    Attacks,
    /// The same sounds come at other times, so the mapping only puts the starts together.
    Spectra,
}

pub struct Alignment {
    pub mapping: Mapping,
    /// How much higher B is.
    pub cents: f64,
    pub basis: Basis,
    /// Times in A at which a sound was surely found in B, and how many seconds after its expected place.
    pub lags: Vec<(f64, f64)>,
}

#[derive(Clone, Copy)]
struct Guess {
    shift: Shift,
    placing: Placing,
}

impl Guess {
    fn score(&self) -> f64 {
        self.placing.likeness * (0.5 + self.shift.likeness)
    }
}

impl Alignment {
    pub const EXACT: Self = Self {
        mapping: Mapping {
            offset: 0.0,
            stretch: 1.0,
        },
        cents: 0.0,
        basis: Basis::Waveforms,
        lags: Vec::new(),
    };

    /// `None` if the two have nothing in common.
    pub fn find(a: &Recording, b: &Recording) -> Option<Self> {
        let step = onsets::step_for(a.seconds(), b.seconds());
        // Enough for the onsets' own error, for drift, and for a game's frame or two.
        let reach = 0.04 + 4.0 * step;
        let [of_a, of_b] = [a, b].map(|it| detail(it, 0.0..it.seconds()));
        let fit = Fit::of(&of_a, &of_b);
        let shifts: Vec<_> = fit.best(PITCHES_TRIED).chain([fit.unshifted()]).collect();
        let levels = [a, b].map(|it| Onsets::levels(it, step));

        let changes = levels.each_ref().map(Onsets::changes);
        let mut copies = guesses(&changes, shifts.iter().map(resampled));
        let best = *copies.first()?;
        // A click fits at any pitch, so where no change fits as well, that is tried first.
        let is_plain = |it: &Guess| {
            it.shift.cents == 0.0 && it.placing.likeness > 0.99 * best.placing.likeness
        };
        copies.retain(|it| is_plain(it) || it.score() > 0.6 * best.score());
        copies.sort_by_key(|it| !is_plain(it));
        let mut locks = Vec::new();
        for guess in copies.iter().take(LOCKS_TRIED) {
            // A steady tone is a copy of any other at some speed, but its ends may fit better without.
            let is_best_speed = || {
                let on_time = guesses(&changes, [(guess.shift, 1.0)].into_iter());
                guess.shift.cents.abs() < IN_TUNE
                    || on_time.iter().all(|it| it.score() < 1.1 * guess.score())
            };
            match lock::attempt(a, b, guess.placing.mapping, reach) {
                Some(lock) if lock.support >= FIRM_SUPPORT && is_best_speed() => {
                    return Some(Self::locked(&lock));
                }
                lock => locks.extend(lock),
            }
        }

        // A weaker lock may be on one sound of many, so it must not go against the rest.
        let loose = Self::loose(a, b, &levels.each_ref().map(Onsets::attacks), &shifts);
        let agrees = |lock: &&Lock| match &loose {
            Some(loose) => loose.agrees_with(lock, a.seconds(), b.seconds(), reach),
            None if cents_of(lock.mapping).abs() < IN_TUNE => lock.support >= LONE_SUPPORT,
            None => lock.support >= FIRM_SUPPORT,
        };
        if let Some(lock) = greatest(locks.iter().filter(agrees), |it| it.support) {
            return Some(Self::locked(lock));
        }
        let untimed = (shifts[0].likeness >= SAME_SOUNDS).then(|| Self {
            cents: shifts[0].cents,
            basis: Basis::Spectra,
            ..Self::EXACT
        });
        loose.map(|loose| loose.centred(a, b, reach)).or(untimed)
    }

    fn locked(lock: &Lock) -> Self {
        Self {
            mapping: lock.mapping,
            cents: cents_of(lock.mapping),
            basis: Basis::Waveforms,
            lags: sure(&lock.sightings).map(|it| (it.time, it.lag)).collect(),
        }
    }

    /// By the attacks and the spectra alone.
    fn loose(
        a: &Recording,
        b: &Recording,
        attacks: &[Onsets; 2],
        shifts: &[Shift],
    ) -> Option<Self> {
        let on_time = shifts.iter().map(|&shift| (shift, 1.0));
        let retimed = (shifts[0], attacks[0].tempo(&attacks[1]));
        let guesses = guesses(
            attacks,
            on_time.chain(shifts.iter().map(resampled)).chain([retimed]),
        );
        let favoured = |it: &Guess| match it.placing.mapping.stretch {
            1.0 => it.score() * PLAIN_SPEED_BONUS,
            _ => it.score(),
        };
        let Guess { shift, placing } = greatest(guesses, favoured)?;
        let mapping = placing.mapping;
        let overlap = mapping.overlap(a.seconds(), b.seconds());
        let in_b = mapping.in_b(overlap.start)..mapping.in_b(overlap.end);
        let shift = Fit::of(&detail(a, overlap), &detail(b, in_b)).near(shift.cents)?;
        let is_alike =
            shift.likeness >= LEAST_SPECTRAL_LIKENESS && placing.likeness >= LEAST_ATTACK_LIKENESS;
        is_alike.then(|| Self {
            mapping,
            cents: shift.cents,
            basis: Basis::Attacks,
            lags: Vec::new(),
        })
    }

    /// Takes the lengths of the files.
    fn agrees_with(&self, lock: &Lock, a: f64, b: f64, reach: f64) -> bool {
        let overlap = self.mapping.overlap(a, b);
        let is_near =
            |time: f64| (self.mapping.in_b(time) - lock.mapping.in_b(time)).abs() < 2.0 * reach;
        is_near(overlap.start)
            && is_near(overlap.end)
            && (self.cents - cents_of(lock.mapping)).abs() < 1.5
    }

    /// Where the same sounds are each a little early or late, the offset is that of the middle one.
    fn centred(mut self, a: &Recording, b: &Recording, reach: f64) -> Self {
        let sightings = lock::survey(a, b, self.mapping, reach);
        let middle = weighted_median(sure(&sightings).map(|it| (it.lag, it.weight)));
        if let Some(middle) = middle.filter(|_| 2 * sure(&sightings).count() > sightings.len()) {
            self.mapping = self.mapping.corrected(middle, 0.0);
            self.lags = sure(&sightings)
                .map(|it| (it.time, it.lag - middle))
                .collect();
        }
        self
    }

    /// The ratio of B's frequencies to A's that is left once B is on A's clock.
    pub fn shift_after_resampling(&self) -> f64 {
        match self.basis {
            Basis::Waveforms => 1.0,
            _ => frequency_ratio(self.cents) * self.mapping.stretch,
        }
    }
}

/// A pitch, and the stretch that playing at another rate would bring with it.
fn resampled(&shift: &Shift) -> (Shift, f64) {
    (shift, frequency_ratio(-shift.cents))
}

fn cents_of(resampling: Mapping) -> f64 {
    -1200.0 * libm::log2(resampling.stretch)
}

/// Places A in B for each pitch and stretch. The best is first.
fn guesses([a, b]: &[Onsets; 2], changes: impl Iterator<Item = (Shift, f64)>) -> Vec<Guess> {
    let mut guesses = Vec::new();
    for (shift, stretch) in changes {
        let placings = a.placings(b, shift.cents, stretch).into_iter();
        guesses.extend(placings.map(|placing| Guess { shift, placing }));
    }
    guesses.sort_by(|a, b| b.score().total_cmp(&a.score()));
    guesses
}

fn sure(sightings: &[Sighting]) -> impl Iterator<Item = &Sighting> {
    (sightings.iter()).filter(|it| it.likeness.abs() > SURE_SIGHTING)
}
