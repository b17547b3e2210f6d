//! `battlefront-ps2` as a whole.

use clangor::Simd;

use super::*;

/// Sounds at several pitches, while the listener goes from a hall to an echo.
fn game(settings: Settings, callback: usize) -> Vec<u32> {
    let rooms = room("hall", "DecayTime(5);", "")
        + &room(
            "canyon",
            "Diffusion(60); ERGain(0.5); ReverbDelay(0.07);",
            "",
        );
    let mut rig = project(&rooms, settings.profile("battlefront-ps2"));
    rig.callback = callback;
    let listener = rig.audio.listener();
    rig.audio.enter(listener, "hall");
    rig.audio.at(0.15).enter(listener, "canyon");
    for pitch in [0.3, 0.97, 1.0, 1.04, 1.7, 3.3] {
        let sound = rig.audio.play(Play::new("noise").pitch(pitch));
        rig.audio.at(0.2).set_pitch(sound, 1.1 * pitch);
    }
    assert!(rig.run(0.4).mix().right.rms() > 0.02);
    rig.output.iter().map(|sample| sample.to_bits()).collect()
}

#[test]
fn every_instruction_set_and_callback_size_gives_the_same_bytes() {
    for rate in [48_000, 44_100] {
        let settings = || Settings::default().rate(rate);
        let usual = game(settings().simd(Simd::Portable), 512);
        for simd in [Simd::Avx2, Simd::Avx512]
            .into_iter()
            .filter(|simd| simd.is_available())
        {
            assert!(
                game(settings().simd(simd), 512) == usual,
                "on {simd:?} at {rate}"
            );
        }
        for callback in [1, 441, 4096] {
            assert!(
                game(settings(), callback) == usual,
                "with {callback} frames at {rate}"
            );
        }
    }
}

#[test]
fn thirty_nine_are_heard_of_seventy_eight_one_shots() {
    let text = sound("it", "flat", "Gain(0.01); Bias(1); Priority(0.5);");
    let mut rig = Rig::with(bank(&text), undulled("battlefront-ps2"));
    let shots = [0; 79].map(|_| rig.audio.play("it"));
    assert_gains(rig.run(0.1).mix().gains_at(0.05), [0.39; 2]);
    assert_eq!(
        outcomes(&rig.events(), shots[78]),
        [Outcome::Refused(Reason::InstanceLimit)]
    );
    assert_eq!(rig.audio.instances(), 78);
}

#[test]
fn the_remastered_form_keeps_the_levels_of_the_sound_and_its_reverb() {
    let text = room("Default", "DecayTime(5); RoomGain(0.4);", "")
        + &sound(
            "it",
            "tone",
            "Mode3D(1); Looping(1); ReverbGain(0.5); MinDistance(2); MaxDistance(90); MuteDistance(90);",
        );
    for place in [[0.0, 0.0, -1.0], [2.0, 0.0, -2.0], [-6.0, 0.0, 3.0]] {
        let [classic, remastered] =
            ["battlefront-ps2", "battlefront-ps2-remastered"].map(|profile| {
                let mut rig = project(&text, Settings::default().profile(profile));
                let it = rig.audio.play_at(place, "it");
                rig.audio.at(0.5).stop(it);
                let Mix { left, right } = rig.run(0.8).mix();
                // Before the first echo, and after the sound has stopped.
                [0.01..0.03, 0.55..0.75]
                    .map(|time| [&left, &right].map(|side| side.during(time.clone()).rms()))
            });
        for (classic, remastered) in classic.as_flattened().iter().zip(remastered.as_flattened()) {
            // The Gaussian loses 0.056 dB of a 1 kHz tone.
            assert_near!(decibels(remastered / classic), 0.056, 0.04, "at {place:?}");
        }
    }
}
