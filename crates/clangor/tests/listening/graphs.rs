use clangor::{Property, Scope};

use crate::rig::*;

/// The graph `g` is the manual's: it doubles its input, from 0 to 1.
const DOUBLE: &str =
    r#"ParameterGraph() { Name("g"); ControlPoint(0.0, 0.0); ControlPoint(1.0, 2.0); }"#;

/// A parameterized sound `it` of one layer, in which `g` of the value `x` drives an output.
fn driven(sample: &str, properties: &str, output: &str) -> Rig {
    let layer = sound("it", sample, &format!("Looping(1); {properties}"));
    Rig::new(&format!(
        r#"{layer} {DOUBLE}
        SoundLayered() {{ Name("it"); Layer("main", "it", 0); }}
        SoundParameterized() {{ Name("it"); SoundLayered("it"); Layer() {{ Name("main"); ParameterGraph("x", "g", "{output}"); }} }}"#
    ))
}

/// The level on the right, at a distance to the right, with an output scaled by `factor`.
fn level(properties: &str, output: &str, factor: f32, distance: f32) -> f64 {
    let mut rig = driven("flat", properties, output);
    rig.audio.play(
        Play::new("it")
            .at([distance, 0.0, 0.0])
            .with("x", factor / 2.0),
    );
    rig.run(0.02).mix().gains_at(0.01)[1]
}

#[test]
fn a_graph_is_straight_between_its_points_and_flat_beyond_them() {
    for (input, output) in [(-3.0, 0.0), (0.25, 0.5), (0.5, 1.0), (9.0, 2.0)] {
        assert_near!(
            level("Gain(0.4);", "Gain", 2.0 * input, 1.0),
            0.4 * output,
            1e-5
        );
    }
}

#[test]
fn a_graph_scales_each_distance_property() {
    let range = "MinDistance(10); MaxDistance(50);";
    assert_near!(level(range, "MinDistance", 2.0, 30.0), 20.0 / 30.0, 1e-5);
    assert_near!(level(range, "MaxDistance", 2.0, 70.0), 30.0 / 90.0, 1e-5);
    assert_near!(level(range, "MuteDistance", 0.5, 24.0), 26.0 / 40.0, 1e-5);
    assert_eq!(level(range, "MuteDistance", 0.5, 26.0), 0.0);
    assert_near!(
        level(&format!("{range} RollOff(2);"), "RollOff", 1.5, 30.0),
        20.0 / 100.0,
        1e-5
    );
    assert_near!(
        level(
            &format!("{range} RollInDistance(4);"),
            "RollInDistance",
            2.0,
            2.0
        ),
        0.25,
        1e-5
    );
    assert_near!(
        level(
            &format!("{range} RollInDistance(4); RollIn(1);"),
            "RollIn",
            2.0,
            2.0
        ),
        0.25,
        1e-5
    );
}

#[test]
fn a_graph_scales_pan() {
    let mut rig = driven("flat", "Pan(-0.4);", "Pan");
    rig.audio.play(Play::new("it").with("x", 1.0));
    assert_gains(rig.run(0.02).mix().gains_at(0.01), [1.0, 0.2]);
}

#[test]
fn pitch_follows_the_value_in_place_of_its_deviation_and_stays_above_a_tenth() {
    let mut rig = driven("tone", "Pitch(1.5); PitchDev(0.4);", "Pitch");
    let car = rig.audio.emitter([0.0; 3]);
    rig.audio.set(car, "x", 0.25);
    rig.audio.play_on(car, "it");
    rig.run(0.2).audio.set(car, "x", 1.0);
    rig.run(0.2).audio.set(car, "x", 0.0);
    let mix = rig.run(0.4).mix().left;
    for (time, hertz) in [
        (0.01..0.19, 750.0),
        (0.26..0.39, 3000.0),
        (0.46..0.79, 100.0),
    ] {
        assert_near!(mix.during(time).frequency(), hertz, 0.05);
    }
}

#[test]
fn graphs_of_one_output_multiply_and_one_whose_value_is_unset_is_left_out() {
    let graphs =
        r#"Looping(1); ParameterGraph("x", "g", "Gain"); ParameterGraph("y", "g", "Gain");"#;
    let mut rig = Rig::new(&(sound("it", "flat", graphs) + DOUBLE));
    rig.audio.play("it");
    rig.audio.at(0.1).set(Scope::GLOBAL, "x", 0.25);
    rig.audio.at(0.2).set(Scope::GLOBAL, "y", 0.1);
    rig.audio.at(0.3).unset(Scope::GLOBAL, "x");
    rig.audio.at(0.4).over(0.2).set(Scope::GLOBAL, "y", 0.5);
    let mix = rig.run(0.7).mix();
    for (time, gain) in [
        (0.05, 1.0),
        (0.15, 0.5),
        (0.25, 0.1),
        (0.35, 0.2),
        (0.5, 0.6),
        (0.65, 1.0),
    ] {
        assert_near!(mix.gains_at(time)[0], gain, 1e-3, "at {time}");
    }
}

#[test]
fn a_value_that_is_set_on_every_frame_moves_the_gain_with_no_steps() {
    let mut rig = driven("flat", "", "Gain");
    let it = rig.audio.play(Play::new("it").with("x", 0.0));
    let mix = rig
        .game(1.0, |audio, time| audio.set(it, "x", time / 2.0))
        .mix()
        .left;
    // The straight line rises by a 48,000th of the level in each frame.
    assert!(mix.during(0.1..0.9).largest_step() < 1.5 * LEVEL / 48_000.0);
    assert_near!(mix.at(0.5), 0.49 * LEVEL, 0.02 * LEVEL);
}

#[test]
fn the_engine_gives_time_and_distance_and_time_stands_still_in_a_pause() {
    let text = sound(
        "timed",
        "flat",
        r#"Looping(1); ParameterGraph("time", "g", "Gain");"#,
    ) + &sound(
        "ranged",
        "flat",
        r#"MinDistance(5); ParameterGraph("distance", "g", "Gain");"#,
    ) + DOUBLE;
    let mut rig = Rig::new(&text);
    let it = rig.audio.at(0.1).play("timed");
    rig.audio.at(0.3).pause(it);
    rig.audio.at(0.5).resume(it);
    let mix = rig.run(0.7).mix();
    assert_near!(mix.gains_at(0.2)[0], 0.2, 1e-3);
    assert_near!(mix.gains_at(0.6)[0], 0.6, 1e-3);

    let mut rig = Rig::new(&text);
    rig.audio.play_at([0.3, 0.0, 0.0], "ranged");
    assert_gains(rig.run(0.02).mix().gains_at(0.01), [0.0, 0.6]);
}

#[test]
fn a_one_shot_keeps_its_values_when_its_emitter_is_removed() {
    let mut rig = Rig::new(&(sound("it", "flat", r#"ParameterGraph("x", "g", "Gain");"#) + DOUBLE));
    let emitter = rig.audio.emitter([1.0, 0.0, 0.0]);
    rig.audio.set(emitter, "x", 0.1);
    rig.audio.play_on(emitter, "it");
    rig.audio.remove_emitter(emitter);
    rig.run(0.1).audio.emitter([0.0; 3]);
    assert_gains(rig.run(0.2).mix().gains_at(0.25), [0.0, 0.2]);
}

#[test]
fn a_distance_curve_replaces_the_distance_properties() {
    let curve = r#"ParameterGraph() { Name("c"); ControlPoint(10, 1); ControlPoint(20, 0.2); ControlPoint(400, 0); }"#;
    for (distance, level) in [(5.0, 1.0), (15.0, 0.6), (210.0, 0.1), (401.0, 0.0)] {
        let mut rig = Rig::new(&(sound("it", "flat", r#"DistanceCurve("c");"#) + curve));
        let it = rig.audio.play_at([distance, 0.0, 0.0], "it");
        assert_gains(rig.run(0.02).mix().gains_at(0.01), [0.0, level]);
        assert_eq!(
            outcomes(&rig.events(), it)[0] == Outcome::Refused(Reason::OutOfRange),
            level == 0.0
        );
    }
}

#[test]
fn a_group_has_a_gain_and_a_pitch_that_count_once_in_a_layered_sound() {
    let text = sound("a", "a", r#"Group("g");"#)
        + r#"SoundLayered() { Name("it"); Group("g"); Layer("x", "a"); } SoundGroup() { Name("g"); Gain(0.5); Pitch(2); }"#;
    for name in ["a", "it"] {
        let mut rig = Rig::new(&text);
        rig.audio.play(name);
        assert_near!(
            rig.run(0.3).mix().left.during(0.05..0.25).level_of(800.0),
            LEVEL / 2.0,
            1e-4
        );
    }
}

#[test]
fn the_game_scales_a_groups_properties_for_sounds_now_and_later() {
    let text = sound(
        "member",
        "flat",
        r#"Group("ships"); MinDistance(10); MaxDistance(50);"#,
    ) + &sound("other", "flat", "MinDistance(10); MaxDistance(50);");
    let mut rig = Rig::new(&text);
    rig.audio.play_at([30.0, 0.0, 0.0], "member");
    rig.audio.play_at([-30.0, 0.0, 0.0], "other");
    rig.run(0.1)
        .audio
        .scale_group("ships", Property::MaxDistance, 2.2);
    rig.run(0.1).audio.scale_group("ships", Property::Gain, 0.5);
    rig.run(0.1).audio.set_bank(bank(&text)).unwrap();
    rig.audio.play_at([60.0, 0.0, 0.0], "member");
    let mix = rig.run(0.1).mix();
    for (time, right) in [(0.05, 0.5), (0.19, 0.8), (0.29, 0.4), (0.39, 0.65)] {
        assert_gains(mix.gains_at(time), [0.5, right]);
    }
}

#[test]
fn a_graph_scales_the_reverb_send() {
    let text = sound(
        "it",
        "tone",
        r#"Pan(-1); ReverbGain(1); ParameterGraph("wet", "line", "ReverbGain");"#,
    ) + r#"ParameterGraph() { Name("line"); ControlPoint(0, 0); ControlPoint(1, 1); }
        I3DL2ReverbPreset() { Name("hall"); RoomGain(0.3); RoomHFGain(1); ReverbGain(1); }
        Space() { Name("Default"); I3DL2ReverbPreset("hall"); RoomGain(1); RoomHFGain(1); }"#;
    let wet = |amount: f32| {
        let mut rig = Rig::new(&text);
        rig.audio.play(Play::new("it").with("wet", amount));
        rig.run(0.5).mix().right.rms()
    };
    assert_near!(wet(0.25) / wet(1.0), 0.25, 1e-3);
}
