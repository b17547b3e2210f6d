use clangor::{Property, Scope};

use crate::rig::*;

/// The gain of a second-order Butterworth low-pass, as the bilinear transform gives it.
pub fn low_pass(hertz: f64, cutoff: f64) -> f64 {
    let warped = |hertz: f64| (std::f64::consts::PI * hertz / 48_000.0).tan();
    (1.0 + (warped(hertz) / warped(cutoff)).powi(4))
        .sqrt()
        .recip()
}

/// The gain of `tone`, at 1 kHz, on the left.
fn gain(rig: &mut Rig) -> f64 {
    let mix = rig.run(0.3).mix().left;
    let end = mix.len() as f64 / 48_000.0;
    mix.during(end - 0.15..end).level_of(1000.0) / LEVEL
}

fn playing(text: &str) -> Rig {
    let mut rig = Rig::new(text);
    rig.audio.play("it");
    rig
}

fn on_bus(properties: &str, more: &str) -> Rig {
    let it = sound("it", "tone", r#"Looping(1); Bus("inner");"#);
    playing(&format!(
        r#"{it} Bus() {{ Name("inner"); Parent("b"); }} Bus() {{ Name("b"); {properties} }} {more}"#
    ))
}

const HERTZ: &str = r#"ParameterGraph() { Name("g"); ControlPoint(0, 0); ControlPoint(1, 2000); }"#;

#[test]
fn sounds_and_buses_have_butterworth_low_and_high_passes() {
    for (properties, expected) in [
        ("LowPass(1000);", CENTRE),
        ("LowPass(250);", low_pass(1000.0, 250.0)),
        ("HighPass(4000);", low_pass(4000.0, 1000.0)),
        (
            "LowPass(2000); HighPass(500);",
            low_pass(1000.0, 2000.0) * low_pass(500.0, 1000.0),
        ),
    ] {
        assert_near!(
            gain(&mut playing(&sound("it", "tone", properties))),
            expected,
            1e-3,
            "{properties}"
        );
        assert_near!(
            gain(&mut on_bus(properties, "")),
            expected,
            1e-3,
            "a bus with {properties}"
        );
    }
}

#[test]
fn graphs_give_cutoffs_in_hertz() {
    for (output, expected) in [
        ("LowPass", low_pass(1000.0, 500.0)),
        ("HighPass", low_pass(500.0, 1000.0)),
    ] {
        let graph = format!(r#"ParameterGraph("x", "g", "{output}");"#);
        for mut rig in [
            playing(&(sound("it", "tone", &graph) + HERTZ)),
            on_bus(&graph, HERTZ),
        ] {
            assert_near!(gain(&mut rig), 1.0, 1e-4);
            rig.audio.set(Scope::GLOBAL, "x", 0.25);
            assert_near!(gain(&mut rig), expected, 1e-3, "{output}");
        }
    }
}

#[test]
fn the_game_filters_a_bus_or_a_group_and_opens_it_again_with_no_click() {
    let mut rig = on_bus("", "");
    rig.run(0.1).audio.set_bus_low_pass("b", 500.0);
    assert_near!(gain(&mut rig), low_pass(1000.0, 500.0), 1e-3);
    rig.audio.set_bus_low_pass("b", f32::INFINITY);
    rig.audio.over(0.05).set_bus_high_pass("root", 2000.0);
    assert_near!(gain(&mut rig), low_pass(2000.0, 1000.0), 1e-3);
    rig.audio.set_bus_high_pass("root", 0.0);
    assert_near!(gain(&mut rig), 1.0, 1e-5);
    let steepest = LEVEL * std::f64::consts::TAU / 48.0;
    assert!(rig.mix().left.largest_step() < 1.15 * steepest);

    let mut rig = playing(&sound("it", "tone", r#"Group("g"); LowPass(2000);"#));
    rig.audio.scale_group("g", Property::LowPass, 0.25);
    assert_near!(gain(&mut rig), low_pass(1000.0, 500.0), 1e-3);
}

#[test]
fn more_filtered_channels_than_lanes_each_keep_their_own_filter() {
    let text: String = (1..=37)
        .map(|n| {
            sound(
                &format!("s{n}"),
                "it",
                &format!(
                    "Gain(0.05); Pitch({}); LowPass({});",
                    1.0 + f64::from(n) / 8.0,
                    200 * n
                ),
            )
        })
        .collect();
    let (low, high) = (
        Signal::tone(RATE, 1000.0, LEVEL, 3.0),
        Signal::tone(RATE, 2000.0, LEVEL, 3.0),
    );
    let bank = Bank::loader()
        .file("it.snd", text)
        .file("it.wav", float_wav(&[&low, &high]));
    let mut rig = Rig::with(bank.load().unwrap(), Settings::default());
    (1..=37).for_each(|n| _ = rig.audio.play(&format!("s{n}")));
    let Mix { left, right } = rig.run(0.45).mix();
    for n in (1..=37).map(f64::from) {
        for (side, hertz) in [(&left, 1000.0 + 125.0 * n), (&right, 2000.0 + 250.0 * n)] {
            assert_near!(
                side.during(0.1..0.4).level_of(hertz) / (0.05 * LEVEL),
                low_pass(hertz, 200.0 * n),
                1e-3
            );
        }
    }
}

#[test]
fn a_filter_rings_out_after_its_sample_has_ended() {
    let mut rig = playing(&sound("it", "flat", "LowPass(30);"));
    let mix = rig.run(1.5).mix().left;
    assert!(mix.largest_step() < 0.003 * LEVEL);
    assert!((48_000 + 2400..48_000 + 9600).contains(&mix.sounding().end));
}

/// The gains at 400 Hz and at 13 kHz of a sound with a cone, turned this far from the listener.
fn cone(properties: &str, degrees: Option<f32>) -> [f64; 2] {
    let text = sound("low", "a", properties)
        + &sound("high", "c", &format!("Pitch(10); Looping(1); {properties}"));
    let mut rig = Rig::new(&text);
    let emitter = rig.audio.emitter([0.0, 0.0, 1.0]);
    rig.audio.play_on(emitter, "low");
    rig.audio.play_on(emitter, "high");
    if let Some((sine, cosine)) = degrees.map(|degrees| (degrees.to_radians() / 2.0).sin_cos()) {
        rig.audio.turn(emitter, [0.0, sine, 0.0, cosine]);
    }
    let mix = rig.run(0.2).mix().left.during(0.05..0.15);
    [400.0, 13_000.0].map(|hertz| mix.level_of(hertz) / (LEVEL * CENTRE))
}

#[test]
fn a_cone_falls_in_a_straight_line_between_its_angles() {
    let properties =
        "ConeInnerAngle(60); ConeOuterAngle(180); ConeOuterGain(0.4); ConeOuterHFGain(0.5);";
    for (degrees, low, high) in [
        (None, 1.0, 1.0),
        (Some(29.0), 1.0, 1.0),
        (Some(-60.0), 0.7, 0.7 * 0.75),
        (Some(170.0), 0.4, 0.2),
    ] {
        let gains = cone(properties, degrees);
        assert_near!(gains[0], low, 0.004, "at {degrees:?}");
        assert_near!(gains[1], high, 0.004, "at {degrees:?}");
    }
}
