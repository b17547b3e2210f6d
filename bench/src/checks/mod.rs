//! Checks that an engine did all of the work that it was timed on.
//!
//! | Module | Listens for |
//! |---|---|
//! | `census` | Each voice's own tone |
//! | `effects` | The filter and the reverb, or their absence |
//! | `outputs` | The delay between the ears, and each speaker of 7.1 |
//! | `crowd` | Virtual loops and one-shots |

mod census;
mod crowd;
mod effects;
mod outputs;

use anyhow::{Context, Result, ensure};

pub use self::effects::Effects;
use crate::contestant::{Contestant, Player};
use crate::scene::{Output, Scene};
use crate::take::Take;

/// Fails unless `take`, which `player` has just made, is all of `scene`. Gives what was heard of the
/// effects, if the scene has them.
pub fn verify(
    contestant: &Contestant,
    scene: &Scene,
    mut player: Box<dyn Player>,
    take: Take,
) -> Result<Option<Effects>> {
    check_count(scene, &take.voices)?;
    let audio = match scene.output {
        Output::Surround71 => outputs::fold_surround(&take.audio)?,
        Output::Stereo | Output::Binaural => take.audio,
    };
    check_tones(scene, &audio)?;
    if let Some(crowd) = &scene.crowd {
        let tally = player.tally().context("it gives no account of a crowd")?;
        crowd::check(crowd, scene.voices.len(), &tally, &audio)?;
    }
    if scene.chord.is_some() {
        effects::check_dry(player.as_mut(), &audio)?;
    }
    if scene.send.is_some() {
        let heard = Effects::of(contestant, scene, player, &audio)?;
        heard.check()?;
        return Ok(Some(heard));
    }
    // OpenAL's devices are used one at a time.
    drop(player);
    if scene.output == Output::Binaural {
        outputs::check_ears(contestant, scene.output)?;
    }
    Ok(None)
}

fn check_count(scene: &Scene, voices: &[usize]) -> Result<()> {
    let audible = scene.audible();
    let Some(block) = voices.iter().position(|&voices| voices != audible) else {
        return Ok(());
    };
    let errors = voices.iter().map(|voices| voices.abs_diff(audible));
    let error = errors.sum::<usize>() as f64 / voices.len() as f64;
    ensure!(
        error <= scene.idle_voices,
        "it had {} voices after block {block}, not {audible}, and was {error:.2} out on average",
        voices[block]
    );
    Ok(())
}

fn check_tones(scene: &Scene, audio: &[f32]) -> Result<()> {
    let (missing, tones) = (census::missing(scene, audio), scene.tones().len());
    if scene.pitches.is_empty() {
        let count = missing.len();
        ensure!(
            count == 0,
            "{count} of the {tones} voices are not in its output: {missing:?}"
        );
    } else {
        // A voice whose pitch sweeps has no tone to find, unless the engine ignored the changes.
        let steady = tones - missing.len();
        ensure!(
            steady == 0,
            "{steady} of the {tones} voices kept their pitch"
        );
        ensure!(audio.iter().any(|&sample| sample != 0.0), "it is silent");
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engines::clangor;
    use crate::workloads::{off_path, scaling};

    /// Plays a scene with a change, and judges it as the scene itself.
    fn complaint(scene: &Scene, change: impl Fn(&mut Scene)) -> Option<String> {
        let (contestant, mut changed) = (&clangor::contestants(false)[0], scene.clone());
        change(&mut changed);
        let mut player = (contestant.start)(&changed).unwrap();
        let take = Take::of(player.as_mut(), &changed);
        let outcome = verify(contestant, scene, player, take);
        outcome.err().map(|error| error.to_string())
    }

    #[test]
    fn a_lost_voice_that_has_no_tone_of_its_own_is_caught() {
        let short = complaint(&scaling::voices(300), |it| it.voices.truncate(299));
        assert_eq!(
            short.unwrap(),
            "it had 299 voices after block 0, not 300, and was 1.00 out on average"
        );
    }

    #[test]
    fn ignoring_changes_of_pitch_is_caught() {
        let scene = off_path::sweeping();
        assert_eq!(complaint(&scene, |_| {}), None);
        let steady = complaint(&scene, |it| it.pitches.clear());
        assert_eq!(steady.unwrap(), "256 of the 256 voices kept their pitch");
    }
}
