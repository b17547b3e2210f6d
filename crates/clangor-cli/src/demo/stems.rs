//! The score of the accompaniment: five bars of six-eight time, as two stereo loops of one length.

use super::instruments::{pluck, wires};
use super::synth::{Random, Track};

/// Seconds in a beat, which is a quaver. `music.snd` gives the same as a `Tempo`.
const BEAT: f64 = 0.4;
const BAR: f64 = 6.0 * BEAT;
const LOOP: f64 = 5.0 * BAR;
/// Seconds left for the last bar to ring.
const OVERHANG: f64 = 2.0;
/// The harp's note on each beat, in semitones above D3. Each bar starts on the root of its chord.
const BARS: [[f64; 6]; 5] = [
    [0.0, 7.0, 12.0, 16.0, 12.0, 7.0],  // D major
    [-3.0, 4.0, 9.0, 12.0, 9.0, 4.0],   // B minor
    [-7.0, 0.0, 5.0, 9.0, 12.0, 9.0],   // G major
    [-5.0, 2.0, 7.0, 11.0, 14.0, 11.0], // A major
    [-5.0, 2.0, 7.0, 12.0, 11.0, 7.0],  // A, with a passing fourth
];

/// A gust in the rigging for each bar.
pub fn wind() -> [Track; 2] {
    let mut sides = silence();
    for (bar, [root, ..]) in BARS.into_iter().enumerate() {
        for (side, gust) in sides.iter_mut().zip(wires(root)) {
            side.add(bar as f64 * BAR, 1.0, &gust);
        }
    }
    sides.map(|side| side.wrapped(LOOP))
}

/// Broken chords, with the low strings to the left.
pub fn harp() -> [Track; 2] {
    const ACCENTS: [f64; 6] = [1.0, 0.6, 0.65, 0.8, 0.6, 0.55];
    let ([mut left, mut right], mut random) = (silence(), Random::new(8));
    for (beat, &semitones) in BARS.as_flattened().iter().enumerate() {
        let (note, pan) = (pluck(semitones), (semitones - 5.0) / 30.0);
        let level = ACCENTS[beat % ACCENTS.len()] * random.between(0.9, 1.0);
        left.add(beat as f64 * BEAT, level * (1.0 - pan), &note);
        right.add(beat as f64 * BEAT, level * (1.0 + pan), &note);
    }
    [left, right].map(|side| side.wrapped(LOOP))
}

fn silence() -> [Track; 2] {
    [(); 2].map(|()| Track::silence(LOOP + OVERHANG))
}
