//! Counts the voices in an engine's output.

use crate::scene::{CHANNELS, Scene};
use crate::spectrum::Spectrum;

/// A tone is looked for within this fraction of its frequency, which allows for doppler.
const REACH: f64 = 0.0025;
/// No other tone comes within this fraction of its frequency.
const CLEARING: f64 = 0.004;
/// A tone has at least this many times the power of the rest of its clearing, which noise has not.
const PROMINENCE: f64 = 10.0;
/// A tone has at least this share of the loudest one's power. Resamplers' images are far weaker.
const FAINTEST: f64 = 0.03;

/// The voices whose tones are absent from either half of `audio`.
pub fn missing(scene: &Scene, audio: &[f32]) -> Vec<usize> {
    let (first, second) = audio.split_at(audio.len() / CHANNELS / 2 * CHANNELS);
    let (first, second) = (heard(scene, first), heard(scene, second));
    (0..first.len())
        .filter(|&voice| !(first[voice] && second[voice]))
        .collect()
}

fn heard(scene: &Scene, audio: &[f32]) -> Vec<bool> {
    let spectrum = Spectrum::of(audio);
    let near = |tone: f64, reach: f64| spectrum.power(tone * (1.0 - reach)..tone * (1.0 + reach));
    let powers = scene.tones().map(|tone| near(tone, REACH));
    let loudest = powers.fold(0.0, f64::max);
    let is_heard = |tone| {
        let power = near(tone, REACH);
        power > FAINTEST * loudest && power > PROMINENCE * (near(tone, CLEARING) - power)
    };
    scene.tones().map(is_heard).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engines::clangor;
    use crate::workloads::w1;

    /// Linear resampling leaves the most stray tones that might pass for a voice.
    fn record(scene: &Scene) -> Vec<f32> {
        clangor::contestants(false)[0].record(scene).unwrap()
    }

    #[test]
    fn names_exactly_the_voices_that_were_left_out() {
        let left_out: Vec<usize> = (0..256).step_by(5).collect();
        let mut thinned = w1::moving().scene;
        for &voice in left_out.iter().rev() {
            thinned.voices.remove(voice);
            for moves in &mut thinned.blocks {
                moves.remove(voice);
            }
        }
        assert_eq!(missing(&w1::moving().scene, &record(&thinned)), left_out);
    }

    #[test]
    fn voices_that_stop_half_way_are_missing() {
        let scene = w1::still().scene;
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
        assert_eq!(missing(&w1::still().scene, &clicks).len(), 256);
    }
}
