//! How cleanly an engine resamples.

use anyhow::Result;

use crate::contestant::Contestant;
use crate::scene::{CHANNELS, NEAR, RATE, Sample, Scene, Voice, blocks_in};
use crate::spectrum::{EVERYTHING, Spectrum, decibels};

/// Hertz on each side of a tone that count as the tone. Some engines round the pitch slightly.
const NOTCH: f64 = 20.0;

/// Levels in decibels. Lower is cleaner.
pub struct Quality {
    pub thd_n_1k: f64,
    pub thd_n_10k: f64,
    pub alias: f64,
}

impl Quality {
    /// Plays the three sines, and listens.
    pub fn of(contestant: &Contestant) -> Result<Self> {
        let low = listen(contestant, 1_000, 1.0)?;
        let high = listen(contestant, 10_000, 1.0)?;
        // This asks for 30 kHz, which the output cannot hold, so all that comes out is alias.
        let beyond = listen(contestant, 15_000, 2.0)?;
        Ok(Self {
            thd_n_1k: thd_n(&low, 1_000.0),
            thd_n_10k: thd_n(&high, 10_000.0),
            alias: decibels(beyond.power(EVERYTHING) / low.power(EVERYTHING)),
        })
    }
}

/// Two seconds of a sine straight ahead, after one in which fades and limiters settle.
fn listen(contestant: &Contestant, hertz: u32, pitch: f32) -> Result<Spectrum> {
    let audio = contestant.record(&Scene {
        samples: vec![Sample::sine(hertz, 0.0)],
        voices: vec![Voice {
            sample: 0,
            pitch,
            position: [0.0, 0.0, -NEAR],
        }],
        gain: 0.5,
        blocks: (0..blocks_in(3.0)).map(|_| Vec::new()).collect(),
        ..Scene::default()
    })?;
    let second = RATE as usize * CHANNELS;
    Ok(Spectrum::of(&audio[second..3 * second]))
}

fn thd_n(spectrum: &Spectrum, hertz: f64) -> f64 {
    let (below, above) = (hertz - NOTCH, hertz + NOTCH);
    let rest = spectrum.power(0.0..below) + spectrum.power(above..f64::INFINITY);
    decibels(rest / spectrum.power(below..above))
}

#[cfg(test)]
mod tests {
    use std::f64::consts::TAU;

    use super::*;

    #[test]
    fn a_stray_tone_of_a_millionth_reads_as_minus_120_decibels() {
        let frames = (0..2 * RATE).map(|frame| {
            let sine = |hertz: f64| (TAU * hertz * f64::from(frame) / f64::from(RATE)).sin();
            [(sine(1_000.3) + 1e-6 * sine(3_456.7)) as f32; CHANNELS]
        });
        let audio: Vec<f32> = frames.flatten().collect();
        let measured = thd_n(&Spectrum::of(&audio), 1_000.0);
        assert!((measured + 120.0).abs() < 0.1, "{measured}");
    }
}
