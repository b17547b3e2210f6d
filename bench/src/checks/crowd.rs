//! Checks that an engine played the whole of a crowd. The census finds the nearest loops.

use anyhow::{Result, ensure};

use crate::contestant::Tally;
use crate::scene::Crowd;
use crate::spectrum::{EVERYTHING, Spectrum};

/// The farther loops are below this many hertz, and nothing else is.
const FAR_TONES: f64 = 800.0;
/// Hertz on each side of the one-shot's tone that count as the tone.
const NOTCH: f64 = 100.0;
/// The farther loops and the one-shots each have at least this share of the output's power: about
/// that of one voice.
const LEAST_SHARE: f64 = 0.003;

/// Fails unless the engine's `tally` and its `audio` are those of `loops` loops and all the one-shots.
pub fn check(crowd: &Crowd, loops: usize, tally: &Tally, audio: &[f32]) -> Result<()> {
    let audible = crowd.audible;
    let alive = tally.loops_alive;
    ensure!(alive == loops, "{alive} of the {loops} loops are alive");
    let (started, shots) = (tally.shots_started, crowd.shots.iter().flatten().count());
    ensure!(
        started == shots,
        "{started} of the {shots} one-shots started"
    );
    let promotions = tally.promotions;
    ensure!(
        promotions > audible,
        "virtual sounds were given a voice only {promotions} times"
    );

    let (spectrum, shot) = (Spectrum::of(audio), f64::from(crowd.one_shot.hertz));
    for (name, band) in [
        ("farther loops", 0.0..FAR_TONES),
        ("one-shots", shot - NOTCH..shot + NOTCH),
    ] {
        let share = spectrum.power(band) / spectrum.power(EVERYTHING);
        ensure!(
            share > LEAST_SHARE,
            "the {name} have only {share:.1e} of the output's power"
        );
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engines::clangor;
    use crate::scene::{FAR, Scene};
    use crate::take::Take;
    use crate::workloads::w5;

    /// Plays W5 with a change, and judges it as W5 itself.
    fn complaint(change: impl Fn(&mut Scene)) -> Option<String> {
        let mut scene = w5::scene(w5::EMITTERS);
        let (crowd, loops) = (scene.crowd.clone().unwrap(), scene.voices.len());
        change(&mut scene);
        let mut player = (clangor::contestants(false)[0].start)(&scene).unwrap();
        let audio = Take::of(player.as_mut(), &scene).audio;
        let outcome = check(&crowd, loops, &player.tally().unwrap(), &audio);
        outcome.err().map(|error| error.to_string())
    }

    #[test]
    fn one_lost_loop_or_one_refused_shot_is_caught() {
        assert_eq!(complaint(|_| {}), None);
        let short = complaint(|scene| scene.voices.truncate(9_999));
        assert_eq!(short.unwrap(), "9999 of the 10000 loops are alive");
        let refused = complaint(|scene| scene.crowd.as_mut().unwrap().shots[7][0] = [FAR; 3]);
        assert_eq!(refused.unwrap(), "9999 of the 10000 one-shots started");
    }
}
