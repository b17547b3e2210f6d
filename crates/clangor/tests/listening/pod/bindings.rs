//! The cockpit's sounds follow the game's values, and the audit says when a value is dead.

use clangor::Gap;

use super::mech::{Mech, direct, onsets};
use super::rig::*;

#[test]
fn f05_a_step_sounds_each_time_the_contact_level_rises() {
    let mut mech = Mech::blipping(r#"Match("foot_step", 1) { Play("blip"); }"#, "");
    // The root dips twice in one clip, stays down as the mech stands, and never dips in the next.
    let heights = [0.3, -0.1, 0.1, 0.0, -0.2, -0.2, -0.2, 0.3, 0.1, 0.3];
    mech.sweep("foot_step", &heights.map(|height| height <= 0.0));
    assert_eq!(mech.heard(), [0, 1, 0, 1, 0, 0, 0, 0, 0, 0]);
    mech.assert_covered();
}

#[test]
fn f06_any_of_nineteen_subsystems_can_sound_the_leak_warning() {
    let watchers = r#"Match("report_leak", 1) { Play("warning"); } Match("report_leak", 0) { Stop("warning"); }"#;
    let sounds = direct("klaxon")
        + r#"Sequence() { Name("warning"); Sound("klaxon"); Tempo(160); Looping(1);
        At(0) { Note(16, 0.9); } At(1) { Note(19, 0.9); } At(2) { Note(23, 0.9); } }"#;
    let zones = vec![
        split(sine(400), [16, 17]),
        split(sine(700), [19, 21]),
        split(sine(1300), [23, 24]),
    ];
    let mut mech = Mech::new(watchers, &sounds, zones);
    let audio = &mut mech.rig.audio;
    let others = [(); 18].map(|()| audio.emitter([0.0; 3]));
    for other in others {
        audio.play_on(other, "set");
        audio.set(other, "report_leak", 0);
    }
    audio.at(0.5).set(others[11], "report_leak", 1);
    // That another has no leak does not stop the warning.
    audio.at(0.6).set(others[3], "report_leak", 0);
    audio.at(2.7).set(others[11], "report_leak", 0);
    let left = mech.rig.run(3.5).mix().left;
    for (beat, hertz) in [400.0, 700.0, 1300.0].repeat(2).into_iter().enumerate() {
        let start = 0.5 + 0.375 * beat as f64;
        assert_near!(onsets(&left)[beat], start, 1e-3);
        assert_near!(
            left.during(start + 0.02..start + 0.3).level_of(hertz),
            LEVEL,
            1e-3
        );
    }
    assert_eq!(left.during(2.75..3.4).peak(), 0.0);
    mech.assert_finds(Gap::NeverPublished, "report_leak", "only 18 of its 19");
}

#[test]
fn f07_the_lock_beeper_quickens_as_the_missile_closes() {
    let watchers = r#"Match("incoming_lock", 1) { Play("beeper"); } Match("incoming_lock", 0) { Stop("beeper"); }
        Scale("missile_distance", 100, 800) { Drive("beeper", "Tempo", 600, 10); }"#;
    let sounds = direct("beep")
        + r#"Sequence() { Name("beeper"); Sound("beep"); Looping(1); At(0) { Note(58, 0.1); } }"#;
    let mut mech = Mech::new(watchers, &sounds, vec![split(FLAT, [58, 58])]);
    mech.set("incoming_lock", 1);
    for (distance, seconds) in [(900, 7.0), (450, 1.0), (50, 1.0)] {
        mech.set("missile_distance", distance).rig.run(seconds);
    }
    let beeps = onsets(&mech.set("incoming_lock", 0).rig.run(1.0).mix().left);
    for (from, tempo) in [(0.0, 10.0), (7.0, 305.0), (8.0, 600.0)] {
        let first = beeps.partition_point(|&beep| beep < from);
        assert_near!(60.0 / (beeps[first + 1] - beeps[first]), tempo, 0.2);
    }
    assert_near!(beeps[beeps.len() - 1], 8.95, 0.05);
    mech.assert_covered();
}

#[test]
fn f08_the_audit_counts_dead_watchers_and_tells_missing_values_from_stuck_ones() {
    let names = ["live", "also_live", "missing", "stuck"];
    let watchers = names.map(|name| format!(r#"Match("{name}", 1) {{ Play("{name}"); }}"#));
    let mut mech = Mech::new(
        &watchers.concat(),
        &names.map(direct).concat(),
        vec![once(FLAT, &[])],
    );
    mech.sweep("live", &[0, 1])
        .sweep("also_live", &[0, 1])
        .sweep("stuck", &[0, 0]);
    assert_eq!(mech.heard(), [0, 1, 0, 1, 0, 0]);
    mech.assert_finds(Gap::NeverPublished, "missing", "");
    mech.assert_finds(Gap::NeverChanged, "stuck", "from 0");
    assert_eq!(mech.found(Gap::NeverPlayed).len(), 2);
    assert_eq!(mech.rig.audio.audit().coverage(), 0.5);

    mech.sweep("missing", &[0, 1]).sweep("stuck", &[1]);
    assert_eq!(mech.heard()[6..], [0, 1, 1]);
    mech.assert_covered();
}

#[test]
fn f15_the_configure_ticker_runs_while_held_and_a_misnamed_value_is_found() {
    let watchers = r#"Trigger("configure_press", -1) { Rise() { Play("ticker"); } Fall() { Stop("ticker"); } }"#;
    let ticker = r#"Sequence() { Name("ticker"); Sound("blip"); Tempo(240); Looping(1); At(0) { Note(60); } }"#;
    let press = [-1, 0, 0, 0, -1, -1];
    let mut mech = Mech::blipping(watchers, ticker);
    assert_eq!(
        mech.sweep("configure_press", &press).heard(),
        [0, 1, 1, 1, 0, 0]
    );
    mech.assert_covered();

    let mut mech = Mech::blipping(watchers, ticker);
    assert_eq!(mech.sweep("vital_subsystem", &press).heard(), [0; 6]);
    mech.assert_finds(Gap::NeverPublished, "configure_press", "");
    mech.assert_finds(Gap::NeverRead, "vital_subsystem", "");
}

#[test]
fn f16_the_torso_servo_starts_bends_with_speed_and_stops_with_a_clunk() {
    let watchers = r#"Trigger("torso_speed", 0.25) { Rise() { Play("whir"); } Fall() { Stop("whir"); } }
        Scale("torso_speed", 0.5, 0.9) { Drive("whir", "Cents", -200, 200); }
        Match("torso_motion", 2) { Play("clunk"); }"#;
    let sounds = direct("whir") + &patch("clunk", 0, "Mode3D(0); Note(36); NoteLength(0.1);");
    let mut mech = Mech::new(
        watchers,
        &sounds,
        vec![split(sine(1000), [60, 60]), split(sine(400), [36, 36])],
    );
    mech.set("torso_motion", 1)
        .sweep("torso_speed", &[0.25, 0.3, 0.8, 1.0, 0.2]);
    assert_eq!(mech.sweep("torso_motion", &[2]).heard(), [0, 1, 1, 1, 0, 1]);
    let quarters = mech.quarters();
    for (quarter, cents) in [(1, -200.0), (2, 100.0), (3, 200.0)] {
        assert_near!(cents_above(1000.0, &quarters[quarter]), cents, 0.1);
    }
    assert_near!(quarters[5].frequency(), 400.0, 0.1);
    mech.assert_covered();
}

#[test]
fn f17_instability_and_impact_speed_scale_their_sounds_and_a_shared_zero_is_found() {
    let alarm = || {
        let watchers = r#"Trigger("unstable", 0.01) { Rise() { Play("alarm"); } Fall() { Stop("alarm"); } }
            Scale("unstable", 0, 1) { Drive("alarm", "Gain", 0, 1); } Match("reduce", 1) { Play("alarm"); }"#;
        Mech::new(watchers, &direct("alarm"), vec![looped(FLAT, &[])])
    };
    let levels = alarm()
        .sweep("unstable", &[0.0, 0.1, 0.5, 1.0, 0.0])
        .quarters();
    for (quarter, volume) in levels.iter().zip([0, 13, 64, 127, 0]) {
        assert_near!(quarter.rms() / LEVEL, midi_gain(volume), 1e-4);
    }
    let mut mech = alarm();
    assert_eq!(
        mech.set("reduce", 0).sweep("unstable", &[0, 0]).heard(),
        [0, 0]
    );
    mech.assert_finds(Gap::NeverChanged, "unstable", "from 0");
    mech.assert_finds(Gap::NeverChanged, "reduce", "from 0");

    let watchers = r#"Match("collision", 1) { PlayAt("impact", "contact"); }
        Scale("collision_speed", 0, 25) { Drive("impact", "Velocity", 0.9, 1); Drive("impact", "Brightness", 0.7, 1); }"#;
    let zones = || vec![once(CLICK, &[])];
    let plain = Pod::new(direct("it"))
        .program(0, zones())
        .hear(Source::Direct, it(), 0.1)
        .remove(0);
    for (speed, velocity, step) in [(0.0, 114, 89.0), (12.5, 121, 108.0), (40.0, 127, 127.0)] {
        let mut mech = Mech::new(watchers, &patch("impact", 0, ""), zones());
        mech.set("contact", [5.0, 0.0, 0.0])
            .set("collision_speed", speed);
        let Mix { left, right } = mech.sweep("collision", &[1]).rig.mix();
        assert_eq!(left.peak(), 0.0);
        assert_near!(response(&right, &plain, 0.0), midi_gain(velocity), 2e-3);
        assert_near!(cutoff(&right, &plain), 100.0 + step * 7900.0 / 127.0, 2.0);
    }
}

#[test]
fn f18_each_ammunition_bin_warns_for_as_long_as_its_countdown_runs() {
    let watchers =
        r#"Match("countdown", 1) { Play("warning"); } Match("countdown", 0) { Stop("warning"); }"#;
    let bin = || Mech::new(watchers, &direct("warning"), vec![looped(sine(1000), &[])]);
    let mut mech = bin();
    let other = mech.rig.audio.emitter([0.0; 3]);
    mech.rig.audio.play_on(other, "set");
    for (seconds, is_armed) in [(0.0, false), (0.5, true), (1.0, false)] {
        mech.rig.audio.at(seconds).set(other, "countdown", is_armed);
    }
    assert_eq!(
        mech.sweep("countdown", &[0, 1, 1, 0, 0]).heard(),
        [0, 1, 1, 1, 0]
    );
    mech.assert_covered();

    let mut mech = bin();
    assert_eq!(mech.sweep("cook_off_armed", &[0, 1]).heard(), [0, 0]);
    mech.assert_finds(Gap::NeverPublished, "countdown", "");
    mech.assert_finds(Gap::NeverPlayed, "warning", "waits on `Match");
}

#[test]
fn f19_motion_feeds_the_steps_through_mixers_and_a_second_writer_is_found() {
    let watchers = r#"Match("foot_step", 1) { Play("blip"); }
        MotionScale("local_acceleration", "length", 0, 10) { Drive("feet", "100", 0, 1); }
        MotionScale("local_velocity", "z", 0, 0.6) { Drive("feet", "101", 0, 0.4); }
        Splitter("feet") { To("volume"); To("tone"); }
        Mixer("volume") { Input("100"); Input("101"); To("blip", "Gain"); }
        Mixer("tone") { Input("100"); Input("101"); To("blip", "Brightness"); }"#;
    let step = |acceleration: f32, velocity: [f32; 3]| {
        let mut mech = Mech::new(watchers, &direct("blip"), vec![once(CLICK, &[])]);
        mech.set("local_acceleration", [0.0, acceleration, 0.0])
            .set("local_velocity", velocity);
        mech.sweep("foot_step", &[0, 1]);
        mech
    };
    let plain = Pod::new(direct("it"))
        .program(0, vec![once(CLICK, &[])])
        .hear(Source::Direct, it(), 0.1)
        .remove(0);
    for (acceleration, speed, control) in [(0.0, 30.7, 51), (4.0, 0.3, 76), (10.0, 0.6, 127)] {
        let left = step(acceleration, ahead(-speed)).rig.mix().left;
        assert_near!(response(&left, &plain, 0.0), midi_gain(control), 1e-3);
        assert_near!(
            cutoff(&left, &plain),
            100.0 + f64::from(control) * 7900.0 / 127.0,
            2.0
        );
    }

    // With the speed in the wrong component, the step is culled.
    let mut mech = step(0.0, [30.7, 0.0, 0.0]);
    assert_eq!(mech.heard(), [0, 0]);
    mech.assert_finds(Gap::NeverPlayed, "blip", "faint");

    let mut mech = step(4.0, ahead(-0.3));
    mech.set("foot_step", 0).rig.run(0.25);
    mech.set("foot_step", 1)
        .rig
        .run(0.02)
        .audio
        .set_gain("blip", 0.55);
    mech.rig.run(0.1);
    mech.assert_finds(
        Gap::Conflict,
        "blip",
        "the game and a watcher both set the `Gain`",
    );
}

#[test]
fn f20_each_step_of_the_zoom_blips() {
    let watchers = r#"Delta("range_exponent") { Play("blip"); }"#;
    let mut mech = Mech::blipping(watchers, "");
    assert_eq!(
        mech.sweep("range_exponent", &[2, 3, 3, 4, 3]).heard(),
        [0, 1, 0, 1, 1]
    );
    mech.assert_covered();

    let mut mech = Mech::blipping(watchers, "");
    assert_eq!(mech.sweep("range_exponnet", &[2, 3]).heard(), [0, 0]);
    mech.assert_finds(
        Gap::NeverRead,
        "range_exponnet",
        "did you mean `range_exponent`",
    );
}

#[test]
fn f23_states_sound_by_their_numbers_and_those_that_the_game_never_enters_are_found() {
    let states = [
        1, 2, 5, 8, 9, 10, 11, 14, 15, 16, 17, 20, 21, 22, 23, 26, 27,
    ];
    let entries = states.map(|state| format!(r#"Enter({state}) {{ Play("blip"); }}"#));
    let watchers = format!(r#"State("animation") {{ {} }}"#, entries.concat());
    let all: Vec<_> = (0..28).collect();
    let mut mech = Mech::blipping(&watchers, "");
    let expected: Vec<_> = all
        .iter()
        .map(|state| u8::from(states.contains(state)))
        .collect();
    assert_eq!(mech.sweep("animation", &all).heard(), expected);
    mech.assert_covered();

    let mut mech = Mech::blipping(&watchers, "");
    assert_eq!(mech.sweep("animation", &[0, 3, 4, 6]).heard(), [0; 4]);
    assert_eq!(mech.found(Gap::NeverFired).len(), 17);
    mech.assert_finds(Gap::NeverFired, "animation", "went from 0 to 6");

    // A collision has four states, of which this game gives two.
    let watchers = r#"State("collision") { Enter(1) { Play("blip"); } Enter(2) { Play("blip"); } Enter(3) { Play("blip"); } }"#;
    let mut mech = Mech::blipping(watchers, "");
    assert_eq!(mech.sweep("collision", &[0, 1, 0]).heard(), [0, 1, 0]);
    assert_eq!(mech.found(Gap::NeverFired).len(), 2);
}
