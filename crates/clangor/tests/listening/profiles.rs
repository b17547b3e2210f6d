//! Each of a profile's choices acts by itself, whatever the law.

use crate::rig::*;

/// The gain on the right at a time, under `modern` and then with one property of it changed.
fn without_and_with(property: &str, text: &str, time: f64, calls: impl Fn(&mut Rig)) -> [f64; 2] {
    ["", property].map(|property| {
        let mut rig = Rig::new(&(text.to_owned() + &profile(property)));
        calls(&mut rig);
        rig.run(time + 0.01).mix().gains_at(time)[1]
    })
}

fn play(rig: &mut Rig) {
    rig.audio.play_at([1.0, 0.0, 0.0], "it");
}

#[test]
fn the_rates_bound_how_fast_a_sample_is_read() {
    let it = sound("it", "slope", "");
    assert_gains(without_and_with("MinRate(2);", &it, 0.2, play), [0.2, 0.4]);
    assert_gains(
        without_and_with("MaxRate(0.5);", &it, 0.2, play),
        [0.2, 0.1],
    );
}

#[test]
fn the_loader_decides_whether_gain_is_clamped() {
    let it = sound("it", "flat", "Gain(2);");
    assert_gains(
        without_and_with(r#"Loader("battlefront");"#, &it, 0.1, play),
        [2.0, 1.0],
    );
}

#[test]
fn occlusion_as_a_gain_lowers_low_frequencies_as_much_as_high_ones() {
    let text = sound("it", "flat", "")
        + r#"Space() { Name("room"); Sphere(0, 0, 0, 0.5); OcclusionHFGain(0.2); OcclusionLFRatio(0); }"#;
    assert_gains(
        without_and_with(r#"Occlusion("gain");"#, &text, 0.1, play),
        [1.0, 0.6],
    );
}

#[test]
fn a_change_of_space_follows_its_half_life() {
    let text = sound("it", "flat", "") + r#"Space() { Name("room"); DirectGain(0); }"#;
    let [straight, halved] = without_and_with("SpaceHalfLife(0.1);", &text, 0.3, |rig| {
        play(rig);
        let listener = rig.audio.listener();
        rig.audio.at(0.1).enter(listener, "room");
    });
    assert_near!(straight, 0.6, 0.015);
    assert_near!(halved, 0.25, 0.015);
}

#[test]
fn ducking_can_follow_what_is_playing_and_not_what_is_heard() {
    let text = sound("it", "flat", r#"Bus("main");"#)
        + &sound("far", "flat", r#"Bus("vo"); Looping(1);"#)
        + r#"Bus() { Name("main"); } Bus() { Name("vo"); AttenuateBus("main"); Attenuation(0.5); AttenuationLeadIn(0); }"#;
    let gains = without_and_with(r#"Ducking("playing");"#, &text, 0.1, |rig| {
        play(rig);
        rig.audio.play_at([500.0, 0.0, 0.0], "far");
    });
    assert_gains(gains, [1.0, 0.5]);
}

#[test]
fn with_no_graph_smoothing_a_value_is_followed_within_a_block() {
    let text = sound("it", "flat", r#"ParameterGraph("v", "g", "Gain");"#)
        + r#"ParameterGraph() { Name("g"); ControlPoint(0, 0); ControlPoint(1, 1); }"#;
    // The value comes at the start of a block, 32 ms after the update before, and is read two blocks later.
    let gains = without_and_with("GraphSmoothing(0);", &text, 2047.0 / 48_000.0, |rig| {
        play(rig);
        rig.run(0.032).audio.set(clangor::Scope::GLOBAL, "v", 0.0);
    });
    assert_gains(gains, [2.0 / 3.0, 0.0]);
}

#[test]
fn a_one_shots_layers_can_ignore_their_play_times() {
    let text = sound("x", "flat", "") + &layered("it", r#"Layer("x", "x", 0, 0, 0.1);"#);
    assert_gains(
        without_and_with("OneShotLayerTimes(0);", &text, 0.2, play),
        [0.0, 1.0],
    );
}

#[test]
fn a_stream_plays_only_its_segments_at_once() {
    let text = stream("it", "flat", r#"Stream("vo");"#);
    let gains = without_and_with("SegmentsAtOnce(2);", &text, 0.1, |rig| {
        (0..3).for_each(|_| play(rig))
    });
    assert_gains(gains, [3.0, 2.0]);
}
