//! How cleanly an engine resamples.

use anyhow::{Result, bail};
use clangor_testkit::soundfont::{BankFile, zone};

use crate::contestant::Contestant;
use crate::report::{level, table};
use crate::sample::{Pcm, SAMPLE_RATE};
use crate::scene::{CHANNELS, Chord, Demand, NEAR, RATE, Scene};
use crate::spectrum::{EVERYTHING, Spectrum, decibels};

/// Hertz on each side of a tone that count as the tone. Some engines round the pitch slightly.
const NOTCH: f64 = 20.0;

/// Levels in decibels. Lower is cleaner.
pub struct Quality {
    thd_n_1k: f64,
    thd_n_10k: f64,
    alias: f64,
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

    /// THD+N at 1 kHz and at 10 kHz, and the alias.
    pub fn levels(&self) -> [f64; 3] {
        [self.thd_n_1k, self.thd_n_10k, self.alias]
    }
}

/// A row for each contestant. Clangor's paths share one if they measure the same.
pub fn write(contestants: &[Contestant], qualities: &[Quality]) -> String {
    let row = |(it, quality): (&Contestant, &Quality)| {
        let name = it.name();
        let name = name
            .trim_end_matches(it.path().unwrap_or_default())
            .trim_end();
        let levels = quality.levels().map(|decibels| level(decibels, 1));
        [name.to_owned()].into_iter().chain(levels).collect()
    };
    let mut rows: Vec<Vec<String>> = contestants.iter().zip(qualities).map(row).collect();
    rows.dedup();
    table(
        "THD+N is of a sine taken from 44.1 to 48 kHz. The alias is that of a 15 kHz sine played at pitch 2. All are\n\
         in decibels.",
        &["Engine and mode", "THD+N at 1 kHz", "At 10 kHz", "Alias"],
        1,
        rows,
    )
}

/// Two seconds of a sine straight ahead, after one in which fades and limiters settle.
fn listen(contestant: &Contestant, hertz: u32, pitch: f32) -> Result<Spectrum> {
    let scene = Scene::solo(hertz, pitch, [0.0, 0.0, -NEAR]);
    let audio = if contestant.meets.contains(&Demand::Loops) {
        contestant.record(&scene)?
    } else {
        record_as_note(contestant, scene)?
    };
    let second = RATE as usize * CHANNELS;
    Ok(Spectrum::of(&audio[second..3 * second]))
}

/// Puts a solo's sample in a SoundFont, and plays the key that has its pitch.
fn record_as_note(synthesizer: &Contestant, mut solo: Scene) -> Result<Vec<f32>> {
    const LOOPS: (u16, i16) = (54, 1);
    const FIRST_INSTRUMENT: (u16, i16) = (41, 0);
    const FIRST_SAMPLE: (u16, i16) = (53, 0);
    const DRUM_BANK: u16 = 128;
    const NOTE_ON: u8 = 0x90;
    let (sample, voice) = (solo.samples.remove(0), solo.voices.remove(0));
    let tones = vec![f64::from(sample.hertz) * f64::from(voice.pitch)];
    // The loop is the middle second of three, since the standard wants frames on both sides of it.
    let Pcm::I16(words) = sample.excerpt(0, 3 * SAMPLE_RATE as usize).in_16_bits().pcm else {
        bail!("a SoundFont needs 16-bit samples");
    };
    let mut bank = BankFile::new(2);
    // FluidSynth refuses a chunk of odd size.
    bank.name = "Sines\0".into();
    let header = bank.add_sample("sine", &words, [SAMPLE_RATE, 2 * SAMPLE_RATE]);
    header.rate = SAMPLE_RATE;
    let key = (f32::from(header.key) + 12.0 * voice.pitch.log2()).round() as u8;
    bank.instruments.push(vec![zone(&[LOOPS, FIRST_SAMPLE])]);
    // FluidSynth warns of a font with no drums.
    bank.presets
        .extend([0, DRUM_BANK].map(|number| (number, 0, vec![zone(&[FIRST_INSTRUMENT])])));
    let file = tempfile::NamedTempFile::new()?;
    std::fs::write(&file, bank.bytes())?;
    solo.chord = Some(Chord {
        sound_font: file.path().into(),
        messages: vec![vec![NOTE_ON, key, 127]],
        tones,
    });
    synthesizer.record(&solo)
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
