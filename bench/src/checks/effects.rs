//! Listens for an engine's filter and reverb.

use std::ops::Range;

use anyhow::{Result, ensure};

use crate::contestant::{Contestant, Player};
use crate::scene::{CHANNELS, CUTOFF, DECAY, RATE, Scene, blocks_in};
use crate::spectrum::{EVERYTHING, Spectrum, decibels};
use crate::take::Take;

/// The seconds of a scene that are compared with and without the filter.
const OPENING: Range<f64> = 0.0..2.0;
/// Hertz that the filter should leave alone.
const PASS_BAND: Range<f64> = 900.0..1_500.0;
/// Hertz on each side of the cutoff that count as the cutoff.
const MARGIN: f64 = 300.0;
/// Seconds after the voices are stopped. Any fade of theirs is over by the first.
const EARLY: Range<f64> = 0.1..0.3;
const LATE: Range<f64> = 0.7..0.9;
/// Decibels. With no reverb an engine is silent, or leaves only rounding.
const FAINTEST_TAIL: f64 = -40.0;
/// Decibels that such rounding stays under.
const LOUDEST_REMAINS: f64 = -90.0;

/// What the filter and the reverb did.
#[derive(Debug)]
pub struct Effects {
    /// Decibels by which the filter changed the tones well under its cutoff.
    pub in_pass_band: f64,
    /// Decibels by which it changed those round its cutoff.
    pub at_cutoff: f64,
    /// Decibels of the tail, against the mix before it.
    pub tail: f64,
    /// Seconds in which the tail would fall by 60 dB.
    pub decay: f64,
}

impl Effects {
    /// Measures them, given a player that has just played all of `scene` as `audio`.
    pub fn of(
        contestant: &Contestant,
        scene: &Scene,
        mut player: Box<dyn Player>,
        audio: &[f32],
    ) -> Result<Self> {
        let after = Take::after_stopping(player.as_mut(), LATE.end);
        // OpenAL's devices are used one at a time.
        drop(player);
        let mut unfiltered = scene.clone();
        unfiltered.is_filtered = false;
        unfiltered.blocks.truncate(blocks_in(OPENING.end));
        let without = during(&contestant.record(&unfiltered)?, OPENING);
        let with = during(audio, OPENING);

        let change = |band: Range<f64>| decibels(with.power(band.clone()) / without.power(band));
        let level =
            |time| decibels(during(&after, time).power(EVERYTHING) / with.power(EVERYTHING));
        let (cutoff, tail) = (f64::from(CUTOFF), level(EARLY));
        Ok(Self {
            in_pass_band: change(PASS_BAND),
            at_cutoff: change(cutoff - MARGIN..cutoff + MARGIN),
            tail,
            decay: 60.0 * (LATE.start - EARLY.start) / (tail - level(LATE)),
        })
    }

    /// Fails unless both are as the scene asks.
    pub fn check(&self) -> Result<()> {
        ensure!(
            self.in_pass_band.abs() < 0.5 && (self.at_cutoff + 3.0).abs() < 1.0,
            "the filter is not a low-pass at {CUTOFF} Hz: {self:.1?}"
        );
        ensure!(
            self.tail > FAINTEST_TAIL && (self.decay / f64::from(DECAY) - 1.0).abs() < 0.25,
            "there is no reverb of {DECAY} s: {self:.1?}"
        );
        Ok(())
    }
}

/// Fails if anything rings on once the notes that made `audio` are stopped.
pub fn check_dry(player: &mut dyn Player, audio: &[f32]) -> Result<()> {
    let after = during(&Take::after_stopping(player, EARLY.end), EARLY);
    let tail = decibels(after.power(EVERYTHING) / during(audio, OPENING).power(EVERYTHING));
    ensure!(
        tail < LOUDEST_REMAINS,
        "an effect is on: its tail is at {tail:.0} dB"
    );
    Ok(())
}

fn during(audio: &[f32], seconds: Range<f64>) -> Spectrum {
    let index = |time: f64| (time * f64::from(RATE)) as usize * CHANNELS;
    Spectrum::of(&audio[index(seconds.start)..index(seconds.end)])
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engines::clangor;
    use crate::workloads::w2;

    fn complaint(change: impl Fn(&mut Scene)) -> Option<String> {
        let (contestant, mut scene) = (&clangor::contestants(false)[0], w2::scene());
        scene.blocks.truncate(blocks_in(OPENING.end));
        change(&mut scene);
        let mut player = (contestant.start)(&scene).unwrap();
        let audio = Take::of(player.as_mut(), &scene).audio;
        let effects = Effects::of(contestant, &scene, player, &audio).unwrap();
        effects.check().err().map(|error| error.to_string())
    }

    #[test]
    fn an_engine_that_skips_either_effect_is_caught() {
        assert_eq!(complaint(|_| {}), None);
        let (unfiltered, dry) = (
            complaint(|it| it.is_filtered = false),
            complaint(|it| it.send = None),
        );
        assert!(unfiltered.unwrap().contains("not a low-pass"));
        assert!(dry.unwrap().contains("no reverb"));
    }

    #[test]
    fn a_reverb_is_not_taken_for_dry() {
        let scene = w2::scene();
        let mut player = (clangor::contestants(false)[0].start)(&scene).unwrap();
        let audio = Take::of(player.as_mut(), &scene).audio;
        assert!(check_dry(player.as_mut(), &audio).is_err());
    }
}
