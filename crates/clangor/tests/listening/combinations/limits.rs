use super::*;

#[test]
fn a_layered_sound_counts_once_on_a_bus_that_only_some_of_its_layers_use() {
    let text = bus_of_one("oldest")
        + &sound("a", "a", r#"Bus("one");"#)
        + &sound("b", "b", r#"Bus("one");"#)
        + &sound("c", "c", "")
        + &layered(
            "it",
            r#"Layer("a", "a"); Layer("b", "b"); Layer("c", "c");"#,
        );
    let mut rig = Rig::new(&text);
    rig.audio.play("it");
    assert_eq!(tones(rig.run(0.6).mix().left.during(0.1..0.5)), [true; 3]);
}

#[test]
fn a_layered_sound_counts_once_in_a_group_that_only_its_layers_name() {
    let text = sound("a", "a", r#"Group("g");"#)
        + &sound("b", "b", r#"Group("g");"#)
        + r#"SoundGroup() { Name("g"); MaxInstances(1); }"#
        + &layered("it", r#"Layer("a", "a"); Layer("b", "b");"#);
    let mut rig = Rig::new(&text);
    rig.audio.play("it");
    let heard = tones(rig.run(0.6).mix().left.during(0.1..0.5));
    assert_eq!(heard, [true, true, false]);
}

#[test]
fn the_layers_of_a_sound_that_is_fading_to_a_stop_no_longer_count() {
    let text = sound("hum", "flat", "Looping(1); MaxInstances(1);")
        + &layered("it", r#"FadeOutTime(0.3); Layer("x", "hum");"#);
    let mut rig = Rig::new(&text);
    let it = rig.audio.play("it");
    rig.run(0.1).audio.stop(it);
    rig.run(0.1).audio.play("it");
    assert_gains(rig.run(0.5).mix().gains_at(0.6), [1.0; 2]);
}

#[test]
fn a_playlist_can_replace_a_quieter_sound() {
    let text = bus_of_one("quietest")
        + &sound("murmur", "a", r#"Bus("one"); Looping(1); Gain(0.01);"#)
        + r#"Playlist() { Name("radio"); Bus("one"); TrackList() { Track("b"); } }"#;
    let mut rig = Rig::new(&text);
    rig.audio.play("murmur");
    let radio = rig.run(0.1).audio.play("radio");
    assert_eq!(outcomes(&rig.run(0.1).events(), radio), [Outcome::Started]);
}
