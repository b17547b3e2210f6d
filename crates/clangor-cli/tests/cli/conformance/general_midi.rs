//! Every program of a real bank, against FluidSynth.

use std::fs;

use clangor_testkit::midi::{Track, file};
use clangor_testkit::{Alignment, Signal, Spectrum, assert_near};

use super::players::Piece;
use super::{assert_within, every, ratio};

const BANK: &str = "/usr/share/sounds/sf2/TimGM6mb.sf2";
const KEYS: [u8; 5] = [36, 48, 60, 72, 84];
const VELOCITIES: [u8; 2] = [50, 120];
const MOST_CENTS: f64 = 3.0;
const MOST_DECIBELS: f64 = 1.0;
/// Below this, two spectra are not of the same note, and the cents between them mean nothing.
const LEAST_LIKENESS: f64 = 0.9;

const ENVELOPE_TO_PITCH: u8 = 7;
const VOLUME_DELAY: u8 = 33;
const SCALE_TUNING: u8 = 56;
/// The programs that may have notes out of bounds, and the generator on which the players differ. Such a note must
/// come within bounds once the bank has lost that generator. `docs/conformance.md` explains each.
const TRACED: [(u8, u8); 5] = [
    (50, VOLUME_DELAY),
    (83, ENVELOPE_TO_PITCH),
    (120, SCALE_TUNING),
    (125, SCALE_TUNING),
    (127, VOLUME_DELAY),
];

#[derive(Clone, Copy, Debug)]
struct Note {
    program: u8,
    key: u8,
    velocity: u8,
}

impl Note {
    /// The bird sings at 11 kHz on key 60. An octave up, FluidSynth's filter takes it away, and above that it aliases.
    fn is_ultrasonic(&self) -> bool {
        self.program == 123 && self.key > 60
    }
}

/// How far a note is above FluidSynth's.
#[derive(Clone, Copy, Debug)]
struct Difference {
    note: Note,
    decibels: f64,
    pitch: Alignment,
}

impl Difference {
    fn is_within_bounds(&self, gain: f64) -> bool {
        (self.decibels - gain).abs() <= MOST_DECIBELS
            && self.pitch.cents.abs() <= MOST_CENTS
            && self.pitch.likeness >= LEAST_LIKENESS
    }
}

/// Plays each note for 0.56 s and cuts it off. One that neither player sounds is left out.
fn compare(bank: &[u8], notes: &[Note]) -> Vec<Difference> {
    // A tick is a millisecond.
    let mut track = Track::default();
    for (tick, note) in (0..).step_by(600).zip(notes) {
        track = track
            .at(tick, &[0xC0, note.program])
            .note(tick..tick + 560, 0, note.key, note.velocity)
            .at(tick + 560, &[0xB0, 120, 0]);
    }
    let piece = Piece::new(&file(0, 500, &[track.end(600 * notes.len() as u32)]), bank);
    let takes = [piece.dry(), piece.by_fluidsynth()];
    let difference = |(start, &note): (f64, &Note)| {
        let [own, theirs] = takes.each_ref().map(|it| it.level(start..start + 0.55));
        (own.max(theirs) > -140.0).then(|| {
            let spectra = takes.each_ref().map(|it| it.spectrum(start..start + 0.55));
            Difference {
                note,
                decibels: own - theirs,
                pitch: spectra[0].against(&spectra[1]),
            }
        })
    };
    every(0.6, 0.0, notes).filter_map(difference).collect()
}

/// The bank, with a generator turned into an unused one in every instrument.
fn without(generator: u8, bank: &[u8]) -> Vec<u8> {
    const UNUSED: u8 = 14;
    let place = |id: &[u8]| bank.windows(4).rposition(|it| it == id).unwrap();
    let mut changed = bank.to_vec();
    let numbers = changed[place(b"igen") + 8..place(b"shdr")]
        .iter_mut()
        .step_by(4);
    numbers
        .filter(|it| **it == generator)
        .for_each(|it| *it = UNUSED);
    changed
}

fn notes_of(program: u8) -> impl Iterator<Item = Note> {
    let strokes = KEYS
        .into_iter()
        .flat_map(|key| VELOCITIES.map(|it| (key, it)));
    strokes.map(move |(key, velocity)| Note {
        program,
        key,
        velocity,
    })
}

#[test]
fn every_program_is_within_3_cents_and_1_db_of_fluidsynth() {
    let bank = fs::read(BANK).unwrap();
    let notes: Vec<_> = (0..128)
        .flat_map(notes_of)
        .filter(|it| !it.is_ultrasonic())
        .collect();
    // In parts, to keep the files small.
    let mut all: Vec<_> = notes
        .chunks(160)
        .flat_map(|part| compare(&bank, part))
        .collect();
    // Two programs have no zone for the highest key.
    assert_eq!(all.len(), notes.len() - 2 * VELOCITIES.len());
    all.sort_by(|a, b| a.decibels.total_cmp(&b.decibels));
    let gain = all[all.len() / 2].decibels;

    let (within, outliers): (Vec<&Difference>, Vec<_>) =
        all.iter().partition(|it| it.is_within_bounds(gain));
    println!(
        "{} of {} notes agree after {gain:.2} dB",
        within.len(),
        all.len()
    );
    let levels = within.iter().map(|it| it.decibels - gain);
    assert_within("those notes, dB", MOST_DECIBELS, levels);
    assert_within(
        "those notes, cents",
        MOST_CENTS,
        within.iter().map(|it| it.pitch.cents),
    );

    for outlier in &outliers {
        let is_traced = TRACED.iter().any(|it| it.0 == outlier.note.program);
        assert!(is_traced, "{outlier:?} has no known cause");
    }
    let describe = |it: &Difference| {
        format!(
            "{:.2} dB and {:.2} cents",
            it.decibels - gain,
            it.pitch.cents
        )
    };
    for (program, generator) in TRACED {
        let own = || outliers.iter().filter(|it| it.note.program == program);
        let notes: Vec<_> = own().map(|it| it.note).collect();
        let retried = compare(&without(generator, &bank), &notes);
        assert_eq!(retried.len(), notes.len());
        for (before, after) in own().zip(&retried) {
            let [was, is] = [*before, after].map(describe);
            println!(
                "{:?}: {was}; without generator {generator}, {is}",
                after.note
            );
            assert!(after.is_within_bounds(gain), "{after:?}");
        }
    }

    // Taken over all its notes, no pitched program needs an excuse. The last eight are sound effects.
    let means = |measure: &dyn Fn(&Difference) -> f64| {
        let mean = |program| {
            let own = || all.iter().filter(move |it| it.note.program == program);
            own().map(measure).sum::<f64>() / own().count() as f64
        };
        (0..120).map(mean).collect::<Vec<_>>()
    };
    assert_within(
        "programs, dB",
        MOST_DECIBELS,
        means(&|it| it.decibels - gain),
    );
    assert_within("programs, cents", MOST_CENTS, means(&|it| it.pitch.cents));
}

#[test]
fn alignment_finds_a_small_shift_and_rejects_another_note() {
    let chord = |root: f64| {
        let partial = |frame: usize, (factor, amplitude): (f64, f64)| {
            amplitude * (std::f64::consts::TAU * root * factor * frame as f64 / 48_000.0).sin()
        };
        let partials = [(1.0, 1.0), (1.004, 0.5), (2.0, 0.6), (3.0, 0.3), (4.2, 0.2)];
        let at = |frame| partials.map(|it| partial(frame, it)).iter().sum();
        Spectrum::of(&[Signal::from_fn(48_000, 26_400, at)])
    };
    for root in [65.4, 261.6, 1046.5] {
        let shifted = |cents: f64| chord(root * ratio(cents)).against(&chord(root));
        for cents in [-20.0, -3.0, 0.0, 3.0, 20.0] {
            assert_near!(shifted(cents).cents, cents, 0.5, "at {root} Hz");
        }
        assert!(shifted(1200.0).likeness < LEAST_LIKENESS);
        let semitone = shifted(100.0);
        assert!(semitone.likeness < LEAST_LIKENESS || semitone.cents > 50.0);
    }
}
