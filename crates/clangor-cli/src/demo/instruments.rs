//! Recipes for the tuned samples. Each file of one note is a D, and the configs make others with `Pitch`.

use super::synth::{Filter, Random, Track, air, mode, rise, sine, swell};

const D3: f64 = 146.832_384;
const D5: f64 = 4.0 * D3;

/// A mode of something struck: its ratio to the note, its level, and its seconds to fall by 60 dB.
type Mode = (f64, f64, f64);

/// A tuned metal bar under a soft mallet. Its uneven modes die at once, and leave a sweet note.
pub fn chime() -> Track {
    const MODES: [Mode; 7] = [
        (1.0, 1.0, 3.6),
        (2.0, 0.22, 2.4),
        (3.0, 0.07, 1.4),
        (4.0, 0.2, 1.1),
        (5.43, 0.05, 0.3),
        (6.8, 0.04, 0.2),
        (9.9, 0.025, 0.12),
    ];
    strike(4.0, D5, &MODES, 0.002).fade(0.001, 1.0)
}

/// A large bell. It has no minor third, as most have, so it can stand under a major chord.
pub fn bell() -> Track {
    const MODES: [Mode; 8] = [
        (1.0, 1.0, 5.0),
        (2.0, 0.7, 4.2),
        (3.0, 0.35, 3.0),
        (4.0, 0.25, 2.4),
        (5.04, 0.07, 1.0),
        (6.0, 0.1, 1.4),
        (8.1, 0.06, 0.7),
        (10.7, 0.03, 0.35),
    ];
    strike(5.0, D3, &MODES, 0.005).fade(0.001, 1.5)
}

/// Two phrases for a music box, heard across water. The first lasts half a bar and has all but
/// died away by then. They keep to the five notes that suit the tune's first chord.
pub fn music_box() -> [Track; 2] {
    const STEP: f64 = 0.2;
    const TOOTH: [Mode; 3] = [(1.0, 1.0, 1.3), (2.0, 0.08, 0.6), (6.27, 0.03, 0.1)];
    /// Each one's length, and its notes in semitones above D5.
    const PHRASES: [(f64, [f64; 4]); 2] = [
        (1.2, [12.0, 16.0, 19.0, 16.0]),
        (2.4, [14.0, 12.0, 9.0, 7.0]),
    ];
    PHRASES.map(|(length, notes)| {
        let mut track = Track::silence(length);
        for (step, semitones) in notes.into_iter().enumerate() {
            let note = strike(length, above(D5, semitones), &TOOTH, 0.002);
            track.add(step as f64 * STEP, 1.0, &note);
        }
        track.fade(0.001, 0.25)
    })
}

fn above(hertz: f64, semitones: f64) -> f64 {
    hertz * libm::exp2(semitones / 12.0)
}

fn strike(length: f64, note: f64, modes: &[Mode], contact: f64) -> Track {
    let mut track = Track::silence(length);
    for &(ratio, level, ring) in modes {
        // Nothing cast is quite even, so each mode has a twin that beats slowly against it.
        let (hertz, beat) = (note * ratio, 0.7 + 0.4 * ratio);
        track.add(0.0, level, &mode(length, hertz, ring));
        track.add(0.0, level * 0.2, &mode(length, hertz + beat, ring));
    }
    track.map(|time, sample| sample * rise(time, contact))
}

/// A gut string, plucked with a fingertip, this many semitones above D3.
pub fn pluck(semitones: f64) -> Track {
    const MODES: [Mode; 6] = [
        (1.0, 1.0, 2.6),
        (2.0, 0.55, 1.7),
        (3.0, 0.3, 1.1),
        (4.0, 0.12, 0.7),
        (6.0, 0.06, 0.35),
        (8.0, 0.03, 0.2),
    ];
    strike(2.2, above(D3, semitones), &MODES, 0.004).fade(0.001, 0.6)
}

/// A gust that makes the rigging sing, this many semitones above D3. With only octaves and fifths,
/// it suits major and minor.
pub fn wires(semitones: f64) -> [Track; 2] {
    const LENGTH: f64 = 4.0;
    const ATTACK: f64 = 0.9;
    const HARMONICS: [(f64, f64); 6] = [
        (1.0, 0.7),
        (1.5, 0.6),
        (2.0, 0.8),
        (3.0, 0.5),
        (4.0, 0.25),
        (6.0, 0.1),
    ];
    // The sides are tuned a little apart, so the sound drifts slowly between the ears.
    [(1, -1.0), (2, 1.0)].map(|(seed, side)| {
        let mut random = Random::new(seed);
        let mut track = Track::silence(LENGTH);
        for (ratio, level) in HARMONICS {
            let hertz = above(D3, semitones) * ratio;
            let detuned = hertz + side * random.between(0.3, 0.9);
            track.add(0.0, level, &mode(LENGTH, hertz, f64::INFINITY));
            track.add(0.0, level * 0.5, &mode(LENGTH, detuned, f64::INFINITY));
            let mut whistle = Filter::resonant(2.0 * hertz, 70.0);
            let breath = Track::new(LENGTH, |_| whistle.band(random.noise()));
            track.add(0.0, level * 8.0, &breath);
        }
        track.map(|time, sample| sample * swell(time, ATTACK, LENGTH - ATTACK))
    })
}

/// A ship's horn on an open fifth, dulled by distance, with its echoes from the headland.
pub fn horn() -> Track {
    const BLAST: f64 = 2.0;
    let mut distance = Filter::new(520.0);
    let blast = Track::new(BLAST, |time| {
        // It starts a little flat, while the pressure builds.
        let turns = D3 / 2.0 * (time - 0.004 * rise(time, 0.3));
        let reed = |turns: f64| -> f64 {
            let harmonic = |number: f64| sine(turns * number) / number.max(2.0);
            (1..=12).map(f64::from).map(harmonic).sum()
        };
        distance.low(reed(turns) + 0.6 * reed(turns * 1.5))
    });
    let blast = blast.fade(0.35, 0.6);
    let mut track = Track::silence(6.0);
    for (delay, gain) in [(0.0, 1.0), (1.3, 0.25), (2.4, 0.1)] {
        track.add(delay, gain, &blast);
    }
    air(track, 0.5, 4.0).fade(0.001, 1.5)
}
