use super::*;

#[test]
fn pausing_the_buses_of_all_its_layers_holds_a_layered_sounds_delays_and_play_times() {
    let text = sound("hiss", "a", r#"Bus("effects"); Looping(1);"#)
        + &sound("shout", "b", r#"Bus("voice");"#)
        + &layered(
            "it",
            r#"Layer("hiss", "hiss", 0, 0, 0.8); Layer("shout", "shout", 0.6);"#,
        )
        + BUSES;
    let mut rig = Rig::new(&text);
    rig.audio.play("it");
    for bus in ["effects", "voice"] {
        rig.audio.at(0.1).pause_bus(bus);
        rig.audio.at(1.1).resume_bus(bus);
    }
    let heard = tones(rig.run(1.6).mix().left.during(1.2..1.5));
    assert_eq!(heard, [true, false, false]);
}

#[test]
fn resuming_everything_also_resumes_a_layer_that_was_paused_by_its_group() {
    let text = sound("hum", "flat", r#"Looping(1); Group("world");"#)
        + r#"Switch() { Name("it"); Value("v"); Default("hum"); }"#;
    for name in ["hum", "it"] {
        let mut rig = Rig::new(&text);
        rig.audio.play(name);
        rig.run(0.1).audio.pause(Target::group("world"));
        rig.run(0.1).audio.resume(Target::ALL);
        assert_near!(rig.run(0.1).mix().gains_at(0.25)[0], 1.0, 1e-4, "{name}");
    }
}

#[test]
fn a_sound_that_starts_on_a_paused_bus_fades_in_when_the_bus_resumes() {
    let mut rig = Rig::new(&(sound("it", "flat", r#"Bus("effects"); FadeInTime(0.4);"#) + BUSES));
    rig.audio.pause_bus("effects");
    rig.audio.play("it");
    rig.audio.at(0.5).resume_bus("effects");
    assert_near!(rig.run(0.8).mix().gains_at(0.7)[0], 0.5, 0.02);
}

#[test]
fn the_layers_of_a_sound_that_is_played_paused_fade_in_when_it_resumes() {
    let text = sound("pad", "flat", "FadeInTime(0.4);") + &layered("it", r#"Layer("x", "pad");"#);
    let mut rig = Rig::new(&text);
    let it = rig.audio.play(Play::new("it").paused());
    rig.audio.at(0.5).resume(it);
    assert_near!(rig.run(0.8).mix().gains_at(0.7)[0], 0.5, 0.02);
}

#[test]
fn a_sound_that_is_fading_to_a_pause_ends_when_its_emitter_is_removed() {
    let mut rig = Rig::new(&sound("it", "flat", ""));
    let emitter = rig.audio.emitter([0.0; 3]);
    let it = rig.audio.play_on(emitter, "it");
    rig.run(0.1).audio.over(0.2).pause(emitter);
    rig.run(0.1).audio.remove_emitter(emitter);
    assert_eq!(rig.run(1.5).audio.status(it), Status::Ended);
}

#[test]
fn a_pause_does_not_make_older_music_the_latest() {
    let text = sound("old", "a", "Looping(1); Tempo(120);")
        + &sound("new", "b", "Looping(1); Tempo(120);");
    let mut rig = Rig::new(&text);
    let old = rig.audio.play("old");
    rig.audio.at(0.1).pause(old);
    rig.audio.at(0.2).play("new");
    rig.audio.at(0.6).resume(old);
    rig.run(0.65).events();
    rig.run(0.5).audio.update();
    let beat = std::iter::from_fn(|| rig.audio.next_event()).find_map(|event| match event {
        Event::Beat(beat) => Some(beat.sound().to_string()),
        _ => None,
    });
    assert_eq!(beat.as_deref(), Some("new"));
}

#[test]
fn a_scene_ends_when_the_sound_that_a_switch_chose_is_left_paused() {
    let sounds = sound("a", "a", "") + r#"Switch() { Name("it"); Value("v"); Default("a"); }"#;
    let scene = r#"At(0) { Play("it"); } At(0.1) { Pause("a"); }"#;
    assert!(scene_ends(&sounds, scene));
}

#[test]
fn a_scene_ends_when_a_stinger_is_left_waiting_for_paused_music() {
    let sounds =
        sound("theme", "a", "Looping(1); Tempo(120);") + &sound("hit", "b", r#"StartOn("bar");"#);
    let scene = r#"At(0) { Play("theme"); } At(0.1) { Play("hit"); Pause("theme"); }"#;
    assert!(scene_ends(&sounds, scene));
}
