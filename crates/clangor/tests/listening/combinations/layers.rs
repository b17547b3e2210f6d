use super::*;

#[test]
fn a_waiting_layered_sound_outlasts_banks_in_which_a_switch_takes_its_name() {
    let before = sound("a", "a", "") + &layered("it", r#"Layer("x", "a"); Layer("y", "a");"#);
    let after = before.clone() + r#"Switch() { Name("it"); Value("v"); Default("a"); }"#;
    let mut rig = Rig::new(&before);
    // A panic allocates, and would otherwise abort every test.
    rig.decodes = true;
    let it = rig.audio.at(0.2).play("it");
    rig.run(0.1).audio.set_bank(bank(&after)).unwrap();
    rig.run(0.2).audio.set_bank(bank(&after)).unwrap();
    assert_eq!(rig.run(1.2).audio.status(it), Status::Ended);
}

#[test]
fn stems_stay_on_the_same_frame_when_the_pitch_changes_on_a_beat() {
    let stem = |name, pan| {
        sound(
            name,
            "slope",
            &format!("Looping(1); Tempo(120); Bias(0); Pan({pan});"),
        )
    };
    let text = stem("l", -1)
        + &stem("r", 1)
        + &sound("rival", "flat", "Gain(0); Priority(0.5); Bias(1);")
        + &layered("song", r#"Layer("l", "l"); Layer("r", "r");"#)
        + &profile("Voices(2);");
    let mut rig = Rig::new(&text);
    let song = rig.audio.play("song");
    let right = Target::from(song).layer("r");
    rig.audio.at(0.1).set_gain(right, 0.1);
    rig.audio.at(0.2).play("rival");
    rig.audio
        .at(0.3)
        .at_next(Boundary::Beat)
        .set_pitch(song, 1.5);
    rig.audio.at(0.6).set_gain(right, 1.0);
    let Mix { left, right } = rig.run(0.8).mix();
    let frames_apart = (right.at(0.75) - left.at(0.75)) / LEVEL * 48_000.0;
    assert_near!(frames_apart, 0.0, 0.1);
}

#[test]
fn a_stop_with_a_fade_cancels_the_layers_to_come() {
    let text = sound("a", "a", "")
        + &sound("b", "b", "")
        + &layered(
            "it",
            r#"FadeOutTime(1); Layer("a", "a"); Layer("b", "b", 0.3);"#,
        );
    let mut rig = Rig::new(&text);
    let it = rig.audio.play("it");
    rig.run(0.1).audio.stop(it);
    assert!(starts(&rig.run(1.2).events(), "b").is_empty());
}

#[test]
fn starting_late_allows_for_a_layers_own_pitch() {
    let text = sound("low", "slope", "Pitch(0.5);") + &layered("it", r#"Layer("x", "low");"#);
    let level = |from: f64| {
        let mut rig = Rig::new(&text);
        rig.audio.play(Play::new("it").from_time(from));
        rig.run(1.0).mix().gains_at(0.8 - from)[0]
    };
    assert_near!(level(0.6), level(0.0), 1e-3);
}
