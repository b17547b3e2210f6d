//! Checks that output is binaural, or in 7.1, when it should be.

use std::f64::consts::TAU;
use std::ops::Range;

use anyhow::{Result, ensure};
use realfft::num_complex::Complex;

use crate::contestant::Contestant;
use crate::scene::{CHANNELS, NEAR, Output, RATE, Scene};

/// Low enough that the delay between the ears is under half a cycle.
const PROBE_HERTZ: u32 = 400;
/// 45° to the right, where panning would leave some of it on the left.
const PROBE_PLACE: [f32; 3] = [2.0 * NEAR, 0.0, -2.0 * NEAR];
/// The microseconds by which a human head delays it at the far ear, with room for any HRTF.
const HEAD_DELAY: Range<f64> = 300.0..800.0;
/// The index of the low-frequency channel, which no 3D voice plays on.
const LFE: usize = 3;
/// Each other speaker has at least this share of the power. An even share would be a seventh.
const LEAST_SHARE: f32 = 0.03;

/// Fails unless a voice on the right reaches the left ear as late as it would round a head.
pub fn check_ears(contestant: &Contestant, output: Output) -> Result<()> {
    let solo = Scene::solo(PROBE_HERTZ, 1.0, PROBE_PLACE);
    let audio = contestant.record(&Scene { output, ..solo })?;
    let radians_a_second = TAU * f64::from(PROBE_HERTZ);
    let [left, right] = [0, 1].map(|ear| {
        let samples = audio[ear..].iter().step_by(CHANNELS);
        let second = samples.skip(RATE as usize).zip(0..RATE);
        let turned = second.map(|(&sample, frame)| {
            let time = f64::from(frame) / f64::from(RATE);
            Complex::from_polar(f64::from(sample), -radians_a_second * time)
        });
        turned.sum::<Complex<f64>>()
    });
    let delay = (right / left).arg() / radians_a_second * 1e6;
    ensure!(
        HEAD_DELAY.contains(&delay),
        "it is not binaural: the far ear is {delay:.0} microseconds late"
    );
    Ok(())
}

/// Sums 7.1 into two channels, for the census. Fails if a speaker is unused.
pub fn fold_surround(audio: &[f32]) -> Result<Vec<f32>> {
    let channels = Output::Surround71.channels();
    let power = |first: usize, step| {
        audio[first..]
            .iter()
            .step_by(step)
            .map(|x| x * x)
            .sum::<f32>()
    };
    let total = power(0, 1);
    for speaker in (0..channels).filter(|&speaker| speaker != LFE) {
        let share = power(speaker, channels) / total;
        ensure!(
            share > LEAST_SHARE,
            "channel {speaker} has only {share:.1e} of the power"
        );
    }
    let fold = |frame: &[f32]| [frame.iter().sum::<f32>(); CHANNELS];
    Ok(audio.chunks(channels).flat_map(fold).collect())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engines::clangor;

    #[test]
    fn panning_does_not_pass_for_binaural() {
        let contestant = &clangor::contestants(false)[0];
        check_ears(contestant, Output::Binaural).unwrap();
        assert!(check_ears(contestant, Output::Stereo).is_err());
    }

    #[test]
    fn a_silent_speaker_is_caught() {
        let mut frame = [0.5, 0.5, 0.5, 0.0, 0.5, 0.5, 0.5, 0.5];
        assert_eq!(fold_surround(&frame).unwrap(), [3.5, 3.5]);
        frame[6] = 0.0;
        assert!(fold_surround(&frame).is_err());
    }
}
