//! Binaural voices among the rest of the engine.

use clangor::Hrtf;

use super::cues::Cues;
use super::*;
use crate::fonts;

const RIGHT: [f32; 3] = [1.0, 0.0, 0.0];

fn hiss(seed: usize) -> Signal {
    noise(RATE, 2400, seed)
}

/// A project with some standard samples, and `hiss`, which is noise.
fn rig(text: &str, settings: Settings) -> Rig {
    let bank = loader(text).file("hiss.wav", float_wav(&[&hiss(0)]));
    Rig {
        decodes: text.contains("SoundStream()"),
        ..Rig::with(bank.load().unwrap(), settings)
    }
}

fn from_the_right(text: &str, settings: Settings) -> Mix {
    let mut rig = rig(text, settings);
    rig.audio.play_at(RIGHT, "it");
    rig.run(0.1).mix()
}

#[track_caller]
fn assert_alike(one: &Mix, other: &Mix) {
    assert!(one.left.rms() > 1e-3);
    let distances = [
        one.left.distance_from(&other.left),
        one.right.distance_from(&other.right),
    ];
    assert!(distances[0] < 1e-4 && distances[1] < 1e-4, "{distances:?}");
}

#[test]
fn a_2d_sound_has_the_same_bytes_as_in_stereo() {
    let output = |settings| {
        let mut rig = Rig::playing(float_wav(&[&hiss(0), &hiss(1)]), "Pan(0.3);", settings);
        rig.audio.play("it");
        assert!(rig.run(0.1).mix().left.rms() > 0.01);
        rig.output
    };
    assert!(output(binaural()) == output(Settings::default()));
}

#[test]
fn stereo_output_takes_no_notice_of_an_hrtf() {
    let mix = from_the_right(
        &sound("it", "flat", ""),
        Settings::default().hrtf(Hrtf::default()),
    );
    assert_gains(mix.gains_at(0.05), [0.0, 1.0]);
}

#[test]
fn a_stereo_sample_in_3d_is_heard_as_the_mean_of_its_channels() {
    let heard = |channels: &[&Signal], properties| {
        let mut rig = Rig::playing(float_wav(channels), properties, binaural());
        rig.audio.play_at(RIGHT, "it");
        rig.run(0.1).mix()
    };
    let (left, right) = (hiss(0), hiss(1));
    let mean = Signal::from_fn(RATE, 2400, |at| {
        f64::from(left.samples[at] + right.samples[at]) / 2.0
    });
    for properties in ["", "LowPass(3000);"] {
        assert_alike(
            &heard(&[&left, &right], properties),
            &heard(&[&mean], properties),
        );
    }
}

#[test]
fn a_stream_is_heard_as_a_sample_is() {
    let [streamed, resident] =
        [stream, sound].map(|kind| from_the_right(&kind("it", "hiss", "Mode3D(1);"), binaural()));
    assert_alike(&streamed, &resident);
}

#[test]
fn a_filter_does_the_same_on_the_voice_and_on_its_bus() {
    let on_voice = from_the_right(&sound("it", "hiss", "LowPass(800);"), binaural());
    let text = sound("it", "hiss", r#"Bus("b");"#) + r#"Bus() { Name("b"); LowPass(800); }"#;
    assert_alike(&on_voice, &from_the_right(&text, binaural()));
    assert!(
        on_voice.right.rms()
            < 0.2
                * from_the_right(&sound("it", "hiss", ""), binaural())
                    .right
                    .rms()
    );
}

#[test]
fn the_reverb_is_the_same_as_in_stereo() {
    let text = sound("it", "hiss", "ReverbGain(1);")
        + r#"I3DL2ReverbPreset() { Name("r"); RoomGain(1); ReverbGain(1); }
        Space() { Name("room"); I3DL2ReverbPreset("r"); RoomGain(1); Sphere(0, 0, 0, 4); }"#;
    let [ours, stereo] = [binaural(), Settings::default()].map(|settings| {
        let mix = from_the_right(&text, settings);
        Mix {
            left: mix.left.during(0.06..0.09),
            right: mix.right.during(0.06..0.09),
        }
    });
    assert_alike(&ours, &stereo);
}

#[test]
fn voices_that_follow_one_another_in_a_slot_each_keep_their_own_place_and_end() {
    let heard = |places: [Option<[f32; 3]>; 2]| {
        // It ends so near the end of a block that the farther ear hears the rest in the next.
        let mut rig = Rig::playing(float_wav(&[&noise(RATE, 490, 0)]), "", binaural());
        for place in places {
            place.map(|place| rig.audio.play_at(place, "it"));
            rig.run(512.0 / f64::from(RATE));
        }
        rig.run(0.02).output.clone()
    };
    let (first, second) = (Some(RIGHT), Some(towards(-120.0, 30.0)));
    let (both, alone) = (
        heard([first, second]),
        [heard([first, None]), heard([None, second])],
    );
    for (at, sample) in both.iter().enumerate() {
        assert_near!(
            f64::from(*sample),
            f64::from(alone[0][at] + alone[1][at]),
            1e-5
        );
    }
    assert!(both.ends_with(&[0.0; 512]));
}

#[test]
fn the_end_of_a_sound_is_the_same_wherever_it_falls_in_a_block() {
    let heard = |start: usize| {
        let mut rig = Rig::playing(float_wav(&[&noise(RATE, 490, 0)]), "", binaural());
        rig.audio
            .at(start as f64 / f64::from(RATE))
            .play(Play::new("it").at(RIGHT));
        Mix::new(RATE, &rig.run(0.03).output[2 * (DELAY + start)..][..2000])
    };
    assert_alike(&heard(0), &heard(100));
}

#[test]
fn a_new_plan_with_more_voices_and_buses_changes_nothing_that_is_playing() {
    let heard = |changes: bool| {
        let text = sound("it", "tone", r#"Bus("b");"#) + r#"Bus() { Name("b"); LowPass(5000); }"#;
        let mut rig = rig(
            &(text.clone() + &profile("Voices(2);")),
            binaural().profile("test"),
        );
        rig.audio.play_at(RIGHT, "it");
        rig.run(0.05);
        if changes {
            let more = r#"Bus() { Name("a"); }"#.to_owned() + &text + &profile("Voices(200);");
            rig.audio.set_bank(bank(&more)).unwrap();
        }
        rig.run(0.05).mix()
    };
    assert_alike(&heard(true), &heard(false));
}

#[test]
fn every_profile_gives_the_direction_to_the_hrtf_and_keeps_its_own_level() {
    let text = sound(
        "it",
        "click",
        "Mode3D(1); MinDistance(4); MuteDistance(50); MaxDistance(50);",
    );
    let click = Signal::from_fn(RATE, 64, |frame| f64::from(frame == 32) * LEVEL);
    let heard = |settings: Settings, is_tracked: bool| {
        let bank = Bank::loader()
            .file("it.snd", &*text)
            .file("click.wav", float_wav(&[&click]));
        let mut rig = Rig::with(bank.load().unwrap(), settings);
        let place = towards(120.0, 20.0).map(|part| 6.0 * part);
        let emitter = rig.audio.emitter(place);
        match is_tracked {
            true => rig.audio.play_on(emitter, "it"),
            false => rig.audio.play_at(place, "it"),
        };
        rig.run(0.01).mix()
    };
    let bass = |mix: &Mix| {
        let power = |ear| 10f64.powf(cues::band_level(ear, 300.0, 1.2) / 10.0);
        10.0 * (power(&mix.left) + power(&mix.right)).log10()
    };
    let usual = heard(binaural(), true);
    let (cues, gain) = (
        Cues::of(&usual),
        bass(&usual) - bass(&heard(Settings::default(), true)),
    );
    for profile in crate::laws::CLASSICS {
        for is_tracked in [false, true] {
            let [ours, stereo] =
                [binaural(), Settings::default()].map(|it| heard(it.profile(profile), is_tracked));
            println!("{profile}");
            assert_near!(Cues::of(&ours).delay, cues.delay, 15.0);
            assert_near!(Cues::of(&ours).levels[3], cues.levels[3], 0.3);
            assert_near!(bass(&ours) - bass(&stereo), gain, 0.2);
        }
    }
}

#[test]
fn a_law_that_fixes_a_sound_at_its_start_fixes_its_direction() {
    for (profile, stays) in [("modern", false), ("asheron", true), ("thug", true)] {
        let mut rig = rig(
            &sound("it", "c", "MaxDistance(50);"),
            binaural().profile(profile),
        );
        rig.audio.play_at(RIGHT, "it");
        rig.run(0.1)
            .audio
            .listen_along([0.0; 3], [0.0, 0.0, 1.0], [0.0, 1.0, 0.0]);
        let mix = rig.run(0.4).mix();
        let [left, right] = [mix.left, mix.right].map(|ear| ear.during(0.4..0.45).rms());
        assert_eq!(right > left, stays, "{profile}");
    }
}

#[test]
fn a_note_is_placed_as_a_sample_is() {
    let sides = |mix: Mix| [mix.left, mix.right].map(|ear| ear.during(0.03..0.09).level_of(1000.0));
    let wanted = sides(from_the_right(&sound("it", "tone", ""), binaural()));
    for generators in [&[][..], &[(fonts::CUTOFF, fonts::cents(9000.0))]] {
        let font = fonts::font(vec![(0, 0, vec![fonts::looped(fonts::TONE, generators)])]);
        let bank = loader(r#"Sound() { Name("it"); Patch("font", 0, 0); }"#)
            .file("font.sf2", font.bytes());
        let mut rig = Rig::with(bank.load().unwrap(), binaural());
        rig.audio.play_at(RIGHT, "it");
        let heard = sides(rig.run(0.1).mix());
        assert_near!(heard[0] / wanted[0], 1.0, 0.02);
        assert_near!(heard[1] / wanted[1], 1.0, 0.02);
    }
}
