use super::*;

#[test]
fn muting_a_bus_does_not_set_its_compressor_off() {
    let text = sound("it", "flat", r#"Looping(1); Bus("b");"#)
        + r#"Bus() { Name("b"); Compressor(1, 4, 0.005, 0.5); }"#;
    let mut rig = Rig::new(&text);
    rig.audio.play("it");
    rig.run(0.2).audio.mute_bus("b", true);
    rig.run(0.2).audio.mute_bus("b", false);
    assert_gains(rig.run(0.4).mix().gains_at(0.6), [1.0; 2]);
}

#[test]
fn muting_a_bus_silences_what_is_playing_under_the_asheron_law() {
    let mut rig = Rig::new(&(sound("it", "flat", "Looping(1);") + &profile(r#"Law("asheron");"#)));
    rig.audio.play("it");
    rig.run(0.1).audio.mute_bus("root", true);
    assert_gains(rig.run(0.2).mix().gains_at(0.25), [0.0; 2]);
}

#[test]
fn a_slow_change_of_mute_does_not_slow_other_changes_on_the_bus() {
    let mut rig = Rig::new(&(sound("it", "flat", r#"Looping(1); Bus("effects");"#) + BUSES));
    let it = rig.audio.play("it");
    rig.run(0.1).audio.over(5.0).mute_bus("effects", false);
    rig.audio.set_gain(it, 0.0);
    assert_gains(rig.run(0.3).mix().gains_at(0.3), [0.0; 2]);
}
