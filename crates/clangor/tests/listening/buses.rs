use crate::rig::*;

fn tree() -> Rig {
    let buses = r#"
        Bus() { Name("guns"); Gain(0.5); Parent("effects"); }
        Bus() { Name("effects"); Gain(0.8); }
        Bus() { Name("music"); Gain(0.3); Parent("Root"); }"#;
    let shot = sound("shot", "flat", "Bus(\"guns\"); Pan(-1);");
    let mut rig = Rig::new(&(shot + &sound("theme", "flat", "Bus(\"music\"); Pan(1);") + buses));
    rig.audio.play("shot");
    rig.audio.play("theme");
    rig
}

#[test]
fn gains_multiply_down_the_tree() {
    assert_gains(tree().run(0.1).mix().gains_at(0.0), [0.4, 0.3]);
}

#[test]
fn a_fader_scales_its_bus_and_those_below_without_a_click() {
    let mut rig = tree();
    rig.game(0.1, |_, _| {}).audio.set_bus_gain("effects", 0.25);
    rig.game(0.1, |_, _| {}).audio.set_bus_gain("root", 2.0);
    let mix = rig.game(0.1, |_, _| {}).mix();
    assert_gains(mix.gains_at(0.19), [0.1, 0.3]);
    assert_gains(mix.gains_at(0.29), [0.2, 0.6]);
    assert!(mix.left.largest_step() < 0.3 * LEVEL / 480.0);
}

#[test]
fn a_bus_fades_in_a_straight_line() {
    let mut rig = tree();
    rig.audio.at(0.1).over(0.4).set_bus_gain("music", 0.0);
    let mix = rig.run(0.6).mix();
    assert_gains(mix.gains_at(0.2), [0.4, 0.225]);
    assert_gains(mix.gains_at(0.55), [0.4, 0.0]);
}
