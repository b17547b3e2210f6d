use clangor::Scope;

use crate::filters::low_pass;
use crate::rig::*;

/// `a` is on the bus `world`, `b` on `steps` under that, and `c` on `menu`.
fn text(world: &str, steps: &str) -> String {
    let sounds = [("a", "world"), ("b", "steps"), ("c", "menu")]
        .map(|(tone, bus)| sound(tone, tone, &format!("Looping(1); Bus(\"{bus}\");")));
    sounds.concat()
        + &format!(
            r#"Bus() {{ Name("world"); {world} }} Bus() {{ Name("steps"); Parent("world"); {steps} }} Bus() {{ Name("menu"); }}"#
        )
}

fn playing(text: &str) -> Rig {
    let mut rig = Rig::new(text);
    ["a", "b", "c"]
        .into_iter()
        .for_each(|name| _ = rig.audio.play(name));
    rig
}

/// The last 0.1 s of a further 0.2.
fn next(rig: &mut Rig) -> Signal {
    let mix = rig.run(0.2).mix().left;
    let end = mix.len() as f64 / 48_000.0;
    mix.during(end - 0.1..end)
}

#[test]
fn mute_silences_a_bus_and_those_under_it() {
    let mut rig = playing(&text("Mute();", ""));
    assert_eq!(tones(next(&mut rig)), [false, false, true]);
    rig.audio.mute_bus("world", false);
    rig.audio.mute_bus("steps", true);
    assert_eq!(tones(next(&mut rig)), [true, false, true]);
}

#[test]
fn solo_leaves_only_that_bus_and_those_under_it() {
    let mut rig = playing(&text("Gain(0.5);", "Solo();"));
    let mix = next(&mut rig);
    assert_near!(mix.level_of(700.0), LEVEL / 2.0, 1e-4);
    assert_eq!(tones(mix), [false, true, false]);
    rig.audio.solo_bus("steps", false);
    assert_eq!(tones(next(&mut rig)), [true; 3]);
    rig.audio.solo_bus("world", true);
    assert_eq!(tones(next(&mut rig)), [true, true, false]);
}

#[test]
fn the_pitches_of_buses_multiply() {
    let mut rig = playing(&text("Pitch(0.5);", ""));
    rig.audio.set_bus_pitch("steps", 3.0);
    let mix = next(&mut rig);
    [200.0, 1050.0, 1300.0]
        .into_iter()
        .for_each(|hertz| assert_near!(mix.level_of(hertz), LEVEL, 1e-4));
}

#[test]
fn a_graph_of_a_global_value_drives_a_buses_gain_and_pitch() {
    let graphs = r#"ParameterGraph("x", "g", "Gain"); ParameterGraph("x", "g", "Pitch");"#;
    let mut rig = playing(
        &(text(graphs, "")
            + r#"ParameterGraph() { Name("g"); ControlPoint(0, 1); ControlPoint(1, 0); }"#),
    );
    rig.audio.set(Scope::GLOBAL, "x", 0.5);
    assert_near!(next(&mut rig).level_of(200.0), LEVEL / 2.0, 1e-4);
}

#[test]
fn a_paused_bus_holds_its_sounds_and_new_ones_and_gives_back_only_what_it_took() {
    let slopes = ["first", "second", "third"]
        .into_iter()
        .zip(["-1", "1", "0"]);
    let text: String = slopes
        .map(|(name, pan)| sound(name, "slope", &format!(r#"Bus("steps"); Pan({pan});"#)))
        .collect::<String>()
        + &text("", "");
    let mut rig = Rig::new(&text);
    let [first, third] = ["first", "third"].map(|name| rig.audio.play(name));
    rig.audio.pause(third);
    rig.audio.at(0.1).pause_bus("world");
    rig.audio.at(0.2).play("second");
    rig.audio.at(0.25).resume(first);
    rig.audio.at(0.4).resume_bus("world");
    assert_eq!(rig.run(0.3).audio.status(first), Status::Paused);
    let mix = rig.run(0.4).mix();
    assert_eq!(
        mix.left.during(0.11..0.4).peak() + mix.right.during(0.11..0.4).peak(),
        0.0
    );
    assert_gains(mix.gains_at(0.6), [0.3, 0.2]);
}

#[test]
fn a_bus_is_a_target() {
    let mut rig = playing(&text("", ""));
    rig.audio.stop(Target::bus("world"));
    assert_eq!(tones(next(&mut rig)), [false, false, true]);
}

#[test]
fn a_meter_reads_what_its_bus_adds_to_the_output() {
    let mut rig = playing(&text("Gain(0.5);", "Gain(0.4);"));
    assert_eq!(
        ["world", "steps", "root"].map(|bus| rig.audio.meter(bus).peak),
        [0.0; 3]
    );
    let sine = LEVEL * CENTRE;
    rig.run(1.0);
    assert_near!(rig.audio.meter("steps").peak.into(), 0.2 * LEVEL, 1e-3);
    assert_near!(rig.audio.meter("steps").rms.into(), 0.2 * sine, 1e-3);
    assert_near!(
        rig.audio.meter("world").rms.into(),
        0.29f64.sqrt() * sine,
        1e-3
    );
    assert_near!(
        rig.audio.meter("root").rms.into(),
        1.29f64.sqrt() * sine,
        2e-3
    );
    assert_near!(next(&mut rig).level_of(700.0), 0.2 * LEVEL, 1e-4);
    rig.audio.stop("b");
    assert_near!(
        decibels(f64::from(rig.run(0.5).audio.meter("steps").peak) / (0.2 * LEVEL)),
        -10.0,
        0.3
    );
}

#[test]
fn a_compressor_follows_its_ratio_whatever_the_faders_say() {
    for (ratio, fader) in [(4.0, 1.0), (2.0, 1.0), (4.0, 0.1)] {
        let mut rig = Rig::new(&text(&format!("Compressor(0.025, {ratio});"), ""));
        rig.audio.set_bus_gain("root", fader);
        rig.audio.play("b");
        rig.run(0.3);
        let above_threshold = decibels(next(&mut rig).level_of(700.0) / (0.025 * f64::from(fader)));
        assert_near!(above_threshold, 20.0 / ratio, 0.3);
    }
}

#[test]
fn a_compressors_attack_and_release_take_their_times() {
    let reduction = |times: &str, time: f64| {
        let flat = sound("quiet", "flat", r#"Gain(0.01); Bus("world");"#)
            + &sound("loud", "flat", r#"Gain(0.99); Bus("world");"#);
        let mut rig = Rig::new(&(flat + &text(&format!("Compressor(0.025, 2, {times});"), "")));
        rig.audio.play("quiet");
        rig.audio.play("loud");
        rig.audio.at(0.5).stop("loud");
        -decibels(rig.run(0.9).mix().gains_at(time)[0] / if time < 0.5 { 1.0 } else { 0.01 })
    };
    assert_near!(reduction("0.05, 0.1", 0.05), 6.3, 0.5);
    assert_near!(reduction("0.005, 0.1", 0.05), 10.0, 0.1);
    assert_near!(reduction("0.005, 0.2", 0.73), 3.7, 0.7);
    assert_near!(reduction("0.005, 0.02", 0.73), 0.0, 0.1);
}

const SNAPSHOTS: &str = r#"
    Snapshot() { Name("dive"); FadeInTime(0.4); FadeOutTime(0.8); Bus() { Name("world"); Gain(0.2); } }
    Snapshot() { Name("dazed"); Bus() { Name("steps"); Gain(0.5); Pitch(0.25); } Bus() { Name("menu"); LowPass(200); } }
    Snapshot() { Name("radio"); Bus() { Name("menu"); HighPass(2600); } }"#;

#[test]
fn a_snapshot_fades_in_and_out_in_its_own_times() {
    let mut rig = Rig::new(
        &(sound("it", "flat", r#"Looping(1); Bus("steps");"#) + &text("", "") + SNAPSHOTS),
    );
    rig.audio.play("it");
    let mix = rig
        .game(1.5, |audio, time| {
            audio.set_snapshot("dive", f32::from(time < 0.59))
        })
        .mix();
    for (time, gain) in [(0.2, 0.6), (0.5, 0.2), (1.0, 0.6), (1.45, 1.0)] {
        assert_near!(mix.gains_at(time)[0], gain, 0.01, "at {time}");
    }
}

#[test]
fn snapshots_blend_by_weight_stack_and_outlast_a_change_of_bank() {
    let text = text("", "") + SNAPSHOTS;
    let mut rig = playing(&text);
    rig.audio.over(0.0).set_snapshot("dive", 1.0);
    rig.audio.over(0.0).set_snapshot("dazed", 0.5);
    rig.run(0.1).audio.set_bank(bank(&text)).unwrap();
    let mix = next(&mut rig);
    assert_near!(mix.level_of(350.0), 0.2 * 0.75 * LEVEL, 1e-4);
    // Half way from 20 kHz to 200 Hz, in octaves.
    assert_near!(mix.level_of(1300.0), low_pass(1300.0, 2000.0) * LEVEL, 1e-3);
    rig.audio.over(0.0).set_snapshot("dazed", 0.0);
    rig.audio.over(0.0).set_snapshot("radio", 1.0);
    assert_near!(
        next(&mut rig).level_of(1300.0),
        low_pass(2600.0, 1300.0) * LEVEL,
        1e-3
    );
}

#[test]
fn unknown_names_and_bad_numbers_are_reported_and_change_nothing() {
    let mut rig = playing(&(text("", "") + SNAPSHOTS));
    let listener = rig.audio.listener();
    rig.audio.set_snapshot("div", 1.0);
    rig.audio.set_snapshot("dive", 2.0);
    rig.audio.set_bus_pitch("world", f32::NAN);
    rig.audio.pause_bus("wold");
    rig.audio.scale_group("none", clangor::Property::Gain, 0.0);
    rig.audio.set(listener, "x", f32::INFINITY);
    rig.audio.enter(listener, "nowhere");
    rig.audio
        .set_shapes("default", [clangor::Shape::sphere([0.0; 3], f32::NAN)]);
    rig.audio.set_occlusion(listener, -1.0);
    rig.audio.turn(listener, [0.0; 4]);
    assert_near!(next(&mut rig).level_of(400.0), LEVEL, 1e-4);
    let events = std::iter::from_fn(|| rig.audio.next_event());
    assert_eq!(
        events
            .filter(|event| matches!(event, Event::Ignored(_)))
            .count(),
        10
    );
}

#[test]
fn a_bus_can_fade_into_a_pause_and_out_of_it() {
    let mut rig = Rig::new(
        &(sound("it", "flat", r#"Bus("world"); Looping(1);"#) + r#"Bus() { Name("world"); }"#),
    );
    let it = rig.audio.play("it");
    rig.run(0.096);
    // A pause menu may well ask on every frame.
    for _ in 0..25 {
        rig.audio.over(0.2).pause_bus("world");
        rig.run(0.016);
    }
    assert_eq!(rig.audio.status(it), Status::Paused);
    assert_near!(rig.audio.playhead(it).unwrap(), 0.296, 0.006);
    rig.audio.over(0.1).resume_bus("world");
    let left = rig.run(0.2).mix().left;
    for (time, gain) in [
        (0.09, 1.0),
        (0.146, 0.75),
        (0.246, 0.25),
        (0.4, 0.0),
        (0.546, 0.5),
        (0.65, 1.0),
    ] {
        assert_near!(left.at(time) / LEVEL, gain, 0.02, "at {time} s");
    }
    assert!(left.during(0.01..0.69).largest_step() < 1e-3);
}
