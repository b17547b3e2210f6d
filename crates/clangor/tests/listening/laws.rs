//! Laws from outside the library, profiles that mix their choices freely, and switching between profiles.

use clangor::law::{Emission, Fixing, Heard, Law, Listener, Placement};

use crate::rig::*;

pub const CLASSICS: [&str; 7] = [
    "battlefront",
    "battlefront-ps2",
    "battletech",
    "asheron",
    "dothack",
    "thug",
    "thug-xbox",
];

struct Own<F>(F, Fixing);

impl<F: Fn(&Emission, &Listener) -> Option<Heard> + Send + Sync> Law for Own<F> {
    fn hear(&self, emission: &Emission, listener: &Listener) -> Option<Heard> {
        self.0(emission, listener)
    }

    fn fixes(&self, _: Placement) -> Fixing {
        self.1
    }
}

fn under(law: fn(&Emission, &Listener) -> Option<Heard>, fixing: Fixing, text: &str) -> Rig {
    let settings = Settings::default().law("own", move |_| Own(law, fixing));
    Rig::with(
        bank(&(profile(r#"Law("own");"#) + text)),
        settings.profile("test"),
    )
}

#[test]
fn a_law_is_told_the_three_gains_apart() {
    let law = |it: &Emission, ears: &Listener| {
        Some(Heard::sides(
            ears,
            [it.sound_gain() - it.play_gain(), it.bus_gain()],
        ))
    };
    let text =
        sound("it", "flat", r#"Gain(0.9); Bus("fx");"#) + r#"Bus() { Name("fx"); Gain(0.3); }"#;
    let mut rig = under(law, Fixing::Nothing, &text);
    rig.audio.play(Play::new("it").gain(0.2));
    assert_gains(rig.run(0.05).mix().gains_at(0.03), [0.7, 0.3]);
}

#[test]
fn what_a_law_fixes_does_not_follow_the_game() {
    let law = |it: &Emission, ears: &Listener| {
        Some(Heard::sides(
            ears,
            [ears.locate(it)?[0] / 10.0, it.bus_gain()],
        ))
    };
    for (fixing, expected) in [
        (Fixing::Nothing, [0.8, 0.5]),
        (Fixing::Place, [0.2, 0.5]),
        (Fixing::Answer, [0.2, 1.0]),
    ] {
        let mut rig = under(law, fixing, &sound("it", "flat", ""));
        let emitter = rig.audio.emitter([2.0, 0.0, 0.0]);
        rig.audio.play_on(emitter, "it");
        rig.run(0.05).audio.move_to(emitter, [8.0, 0.0, 0.0]);
        rig.audio.set_bus_gain("Root", 0.5);
        assert_gains(rig.run(0.3).mix().gains_at(0.3), expected);
    }
}

#[test]
fn a_laws_pitch_brightness_and_ear_delay_are_heard() {
    let heard = |law| {
        let mut rig = under(law, Fixing::Nothing, &sound("it", "tone", ""));
        rig.audio.play("it");
        let Mix { left, right } = rig.run(0.4).mix();
        [left.during(0.1..0.3), right.during(0.1..0.3)]
    };
    let [higher, _] = heard(|_, ears| Some(Heard::sides(ears, [1.0; 2]).pitch(1.5)));
    assert_near!(higher.level_of(1500.0), LEVEL, 1e-3);
    // No brightness is a two-pole cutoff at 102 Hz.
    let [dull, _] = heard(|_, ears| Some(Heard::sides(ears, [1.0; 2]).brightness(0.0)));
    assert_near!(
        decibels(dull.level_of(1000.0) / LEVEL),
        40.0 * 0.102_f64.log10(),
        0.2
    );
    // Half a cycle.
    let [left, right] = heard(|_, ears| Some(Heard::sides(ears, [1.0; 2]).ear_delay(0.0005)));
    assert_near!(left.level_of(1000.0), LEVEL, 1e-3);
    assert_near!(left.at(0.05025), -right.at(0.05025), 1e-3);
    assert_near!(right.at(0.05025).abs(), LEVEL, 1e-3);
}

#[test]
fn a_law_that_answers_nonsense_harms_no_other_sound() {
    fn law(it: &Emission, ears: &Listener) -> Option<Heard> {
        let Some(at) = ears.locate(it) else {
            return Some(Heard::sides(ears, [1.0; 2]));
        };
        let wild = [f32::NAN, f32::INFINITY, f32::NEG_INFINITY, -1.0, f32::MAX][at[0] as usize];
        let heard = Heard::speakers([[f32::NAN, f32::INFINITY]; 9].as_flattened());
        Some(
            heard
                .pitch(wild)
                .audibility(wild)
                .brightness(wild)
                .ear_delay(wild)
                .send(if wild.is_finite() { 0.0 } else { wild }),
        )
    }
    let text = sound("it", "flat", "ReverbGain(1);");
    let mut rig = under(law, Fixing::Nothing, &text);
    rig.audio.play("it");
    (0..5).for_each(|wild| _ = rig.audio.play_at([wild as f32, 0.0, 0.0], "it"));
    assert_gains(rig.run(0.2).mix().gains_at(0.15), [1.0; 2]);
}

#[test]
fn any_law_goes_with_any_policy_interpolation_and_reverb() {
    let text = sound("it", "tone", "Looping(1); ReverbGain(1);");
    let play = |choices: String| {
        let mut rig = Rig::new(&(profile(&format!("Voices(3); Limiter(0); {choices}")) + &text));
        (0..5).for_each(|_| _ = rig.audio.play_at([1.0, 0.0, -1.0], "it"));
        rig.run(0.5).audio.stop(Target::ALL);
        let right = rig.run(0.2).mix().right;
        (
            right.during(0.005..0.015).level_of(1000.0),
            right.during(0.6..0.69).rms(),
        )
    };
    let mut turn = 0;
    for law in [
        "modern",
        "battlefront",
        "battletech",
        "asheron",
        "dothack",
        "thug",
        "thug-xbox",
    ] {
        let (alone, _) = play(format!(r#"Law("{law}"); Voices(1);"#));
        assert!(alone > 0.01, "{law}");
        for policy in ["importance", "ring", "first_free", "released_first"] {
            turn += 1;
            let (interpolation, reverb) = (
                ["sinc", "cubic", "linear", "gaussian"][(turn + turn / 4) % 4],
                ["i3dl2", "spu"][turn / 3 % 2],
            );
            let choices = format!(
                r#"Law("{law}"); VoicePolicy("{policy}"); Interpolation("{interpolation}"); ReverbKind("{reverb}"); Reverb("BuiltInHall");"#
            );
            let (level, tail) = play(choices.clone());
            assert!(
                (level / alone - 3.0).abs() < 0.05 && tail > 1e-4,
                "{choices}: {level} against {alone}, then {tail}"
            );
        }
    }
}

#[test]
fn a_remastered_profile_keeps_the_level_and_the_place_of_a_playing_sound() {
    let text = sound(
        "it",
        "slope",
        "Mode3D(1); MinDistance(2); MaxDistance(2000); MuteDistance(2000);",
    );
    for classic in CLASSICS {
        let render = |switches: bool| {
            let mut rig = Rig::with(bank(&text), Settings::default().profile(classic));
            let emitter = rig.audio.emitter([6.0, 0.0, -6.0]);
            rig.audio.play_on(emitter, "it");
            for next in [format!("{classic}-remastered"), classic.to_owned()] {
                rig.run(0.3);
                if switches {
                    rig.audio.set_profile(&next).unwrap();
                }
            }
            rig.run(0.3).mix()
        };
        let (plain, switched) = (render(false), render(true));
        assert!(plain.right.at(0.5) > 1e-3, "{classic}");
        for time in (20..88).map(|step| f64::from(step) / 100.0) {
            for (heard, usual) in [
                (switched.left.at(time), plain.left.at(time)),
                (switched.right.at(time), plain.right.at(time)),
            ] {
                // The Gaussian's taps come to 0.996.
                assert_near!(heard, usual, 0.005 * usual.abs(), "{classic} at {time}");
            }
        }
    }
}

#[test]
fn a_remastered_profile_has_more_voices_and_gives_them_back() {
    let mut rig = Rig::with(
        bank(&sound("it", "flat", "Looping(1); Gain(0.01);")),
        Settings::default().profile("asheron"),
    );
    let crowd = |rig: &mut Rig| (0..20).for_each(|_| _ = rig.audio.play("it"));
    crowd(&mut rig);
    rig.run(0.1)
        .audio
        .set_profile("asheron-remastered")
        .unwrap();
    crowd(&mut rig);
    rig.run(0.1).audio.set_profile("asheron").unwrap();
    rig.run(0.1)
        .audio
        .set_profile("asheron-remastered")
        .unwrap();
    let mix = rig.run(0.1).mix();
    for (time, voices) in [(0.08, 16.0), (0.18, 36.0), (0.28, 16.0), (0.38, 36.0)] {
        assert_gains(mix.gains_at(time), [voices * 0.01; 2]);
    }
}

#[test]
fn a_scene_can_switch_profile() {
    let scene = r#"At(0) { Place("e", 10, 0, -10); Play("it", "e"); } At(0.2) { SwitchProfile("asheron"); }"#;
    let mix = crate::scenes::render(&sound("it", "flat", ""), scene);
    assert_gains(mix.gains_at(0.4), [0.0398, 0.1259]);
    assert!(mix.gains_at(0.1)[1] > 0.2);
}

#[test]
fn no_game_is_named_in_the_mixer_the_director_or_the_kernels() {
    let root = std::path::Path::new(env!("CARGO_MANIFEST_DIR"));
    let mut paths =
        Vec::from(["src/mixer", "src/director", "../clangor-dsp/src"].map(|it| root.join(it)));
    while let Some(path) = paths.pop() {
        if path.is_dir() {
            paths.extend(path.read_dir().unwrap().map(|entry| entry.unwrap().path()));
            continue;
        }
        let text = std::fs::read_to_string(&path).unwrap().to_lowercase();
        for game in [
            "asheron",
            "battlefront",
            "battletech",
            "dothack",
            "thug",
            "tony hawk",
        ] {
            assert!(!text.contains(game), "{} names {game}", path.display());
        }
    }
}
