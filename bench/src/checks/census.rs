//! Counts the voices in an engine's output.

use crate::scene::{CHANNELS, Output, Scene};
use crate::spectrum::Spectrum;

/// The fraction of its frequency by which a tone may be moved: by doppler, and by miniaudio, which rounds
/// the ratio of rates down to a thousandth.
const DRIFT: f64 = 0.0025;
/// The fraction by which a synthesizer may be out of tune: two cents.
const MISTUNING: f64 = 0.0012;
/// The bins to each side over which the window spreads nearly all of a tone.
const SPREAD: f64 = 2.0;
/// No other tone comes within this many times the reach in which a tone is looked for.
const CLEARING: f64 = 1.4;
/// A tone has at least this many times the power of the rest of its clearing, which noise has not.
const PROMINENCE: f64 = 10.0;
/// A tone has at least this share of the loudest one's power. Resamplers' images are far weaker.
const FAINTEST: f64 = 0.03;
/// The same through an HRTF, whose gain varies with frequency and direction.
const FAINTEST_BINAURAL: f64 = 0.003;

/// The voices whose tones are absent from either half of `audio`, which is in stereo.
pub fn missing(scene: &Scene, audio: &[f32]) -> Vec<usize> {
    let (first, second) = audio.split_at(audio.len() / CHANNELS / 2 * CHANNELS);
    let (first, second) = (heard(scene, first), heard(scene, second));
    (0..first.len())
        .filter(|&voice| !(first[voice] && second[voice]))
        .collect()
}

fn heard(scene: &Scene, audio: &[f32]) -> Vec<bool> {
    let spectrum = Spectrum::of(audio);
    let drift = if scene.chord.is_some() {
        MISTUNING
    } else {
        DRIFT
    };
    let faintest = if scene.output == Output::Binaural {
        FAINTEST_BINAURAL
    } else {
        FAINTEST
    };
    let near = |tone: f64, reaches: f64| {
        let reach = reaches * (tone * drift + SPREAD * spectrum.bin_hertz);
        spectrum.power(tone - reach..tone + reach)
    };
    let tones = scene.tones();
    let loudest = tones
        .iter()
        .map(|&tone| near(tone, 1.0))
        .fold(0.0, f64::max);
    let is_heard = |tone| {
        let power = near(tone, 1.0);
        power > faintest * loudest && power > PROMINENCE * (near(tone, CLEARING) - power)
    };
    tones.into_iter().map(is_heard).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engines::clangor;
    use crate::workloads::{off_path, w1, w3, w4};

    /// Linear resampling leaves the most stray tones that might pass for a voice.
    fn record(scene: &Scene) -> Vec<f32> {
        clangor::contestants(false)[0].record(scene).unwrap()
    }

    #[test]
    fn names_exactly_the_voices_that_were_left_out() {
        let left_out: Vec<usize> = (0..256).step_by(5).collect();
        for scene in [w1::moving(), w3::scene(), off_path::short_loops()] {
            let mut thinned = scene.clone();
            for &voice in left_out.iter().rev() {
                thinned.voices.remove(voice);
                for moves in &mut thinned.blocks {
                    moves.remove(voice);
                }
            }
            assert_eq!(missing(&scene, &record(&thinned)), left_out);
        }
    }

    #[test]
    fn no_harmonic_passes_for_a_note_that_was_left_out() {
        for first in 0..7 {
            let left_out: Vec<usize> = (first..w4::VOICES).step_by(7).collect();
            let thinned = w4::of((0..w4::VOICES).filter(|note| !left_out.contains(note)));
            assert_eq!(missing(&w4::scene(), &record(&thinned)), left_out);
        }
    }

    #[test]
    fn voices_that_stop_half_way_are_missing() {
        let scene = w1::still();
        let mut audio = record(&scene);
        assert_eq!(missing(&scene, &audio), []);
        let half = audio.len() / 2;
        audio[half..].fill(0.0);
        assert_eq!(missing(&scene, &audio).len(), 256);
    }

    #[test]
    fn a_flat_spectrum_holds_no_voices() {
        let mut clicks = vec![0.0; 960_000];
        (clicks[240_000], clicks[720_000]) = (1.0, 1.0);
        assert_eq!(missing(&w1::still(), &clicks).len(), 256);
    }
}
