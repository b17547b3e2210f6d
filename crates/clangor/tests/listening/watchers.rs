//! Sounds that follow an emitter's values.

use clangor::{EmitterId, Scope, Value};

use crate::fonts::*;
use crate::rig::*;

/// `it` is a click, `level` a constant, and `hum` a loop of 400 Hz. All are 2D.
fn sounds() -> String {
    sound("level", "flat", "Looping(1); Mode3D(0);")
        + &sound("hum", "a", "Looping(1); Mode3D(0);")
        + &sound("thud", "flat", "")
}

fn set_of(body: &str) -> String {
    format!(r#"Watchers() {{ Name("set"); {body} }}"#) + &sounds()
}

fn watching(body: &str) -> (Rig, EmitterId) {
    let mut rig = patch_with(vec![once(CLICK, &[])], "Mode3D(0);", &set_of(body));
    let emitter = rig.audio.emitter([0.0; 3]);
    rig.audio.play_on(emitter, "set");
    (rig, emitter)
}

/// Gives `v` each value in turn, 1,000 frames apart, and returns the places of those on which a click is heard.
fn firings<T: Into<Value> + Copy>(body: &str, values: &[T]) -> Vec<usize> {
    let (mut rig, emitter) = watching(body);
    for (place, &value) in values.iter().enumerate() {
        rig.audio.at(place as f64 / 48.0).set(emitter, "v", value);
    }
    let heard = clicks(&rig.run(0.5).mix().left);
    assert!(heard.iter().all(|frame| frame % 1000 == 0), "{heard:?}");
    heard.iter().map(|frame| frame / 1000).collect()
}

#[test]
fn a_match_fires_on_the_first_poll_and_on_each_return() {
    assert_eq!(
        firings(r#"Match("v", 1) { Play("it"); }"#, &[1, 1, 0, 1, 2]),
        [0, 3]
    );
    assert_eq!(
        firings(r#"Match("v", "up") { Play("it"); }"#, &["down", "Up"]),
        [1]
    );
    // A value that was never set is not 0.
    assert!(firings::<i32>(r#"Match("v", 0) { Play("it"); }"#, &[]).is_empty());
}

#[test]
fn a_state_fires_on_entering_and_on_leaving() {
    let states = ["idle", "run", "run", "idle", "fall"];
    assert_eq!(
        firings(
            r#"State("v") { Enter("idle") { Play("it"); } Enter("fall") { Play("it"); } }"#,
            &states
        ),
        [3, 4]
    );
    assert_eq!(
        firings(r#"State("v") { Leave("idle") { Play("it"); } }"#, &states),
        [1, 4]
    );
}

#[test]
fn a_trigger_rises_strictly_above_and_falls_back() {
    let values = [0.25, 0.3, 0.4, 0.2, 0.3, 0.1, 0.3];
    assert_eq!(
        firings(r#"Trigger("v", 0.25) { Rise() { Play("it"); } }"#, &values),
        [1, 4, 6]
    );
    assert_eq!(
        firings(r#"Trigger("v", 0.25) { Fall() { Play("it"); } }"#, &values),
        [3, 5]
    );
    assert_eq!(
        firings(
            r#"Trigger("v", 0.25) { Hysteresis(0.1); Rise() { Play("it"); } }"#,
            &values
        ),
        [1, 6]
    );
}

#[test]
fn a_delta_fires_for_each_step() {
    assert_eq!(
        firings(r#"Delta("v") { Play("it"); }"#, &[3, 3, 4, 2]),
        [2, 3]
    );
    assert_eq!(
        firings(
            r#"Delta("v", 1) { Play("it"); }"#,
            &[0.0, 0.6, 1.2, 1.8, 2.4]
        ),
        [2, 4]
    );
}

const ALWAYS: &str = r#"Trigger("time", -1) { Rise() { Play("level"); } }"#;

/// The gain of `level` after the game has done something.
fn gain_after(body: &str, act: impl FnOnce(&mut Engine, EmitterId)) -> f64 {
    let (mut rig, emitter) = watching(&format!("{ALWAYS} {body}"));
    act(&mut rig.audio, emitter);
    rig.run(0.2).mix().left.at(0.15) / LEVEL
}

#[test]
fn a_scale_maps_a_range_either_way_and_holds_its_ends() {
    for (value, expected) in [(450, 0.55), (50, 1.0), (900, 0.1)] {
        let gain = gain_after(
            r#"Scale("v", 100, 800) { Drive("level", "Gain", 1, 0.1); }"#,
            |audio, emitter| audio.set(emitter, "v", value),
        );
        assert_near!(gain, expected, 1e-6);
    }
}

#[test]
fn a_sound_starts_with_the_controls_of_its_own_moment_and_follows_a_glide() {
    let (mut rig, emitter) = watching(
        r#"Match("on", 1) { Play("level"); } Scale("v", 0, 1) { Drive("level", "Gain", 0, 1); }"#,
    );
    rig.audio.at(0.1).set(emitter, "on", true);
    rig.audio.at(0.1).set(Scope::GLOBAL, "v", 0.25);
    rig.audio.at(0.2).over(1.0).set(Scope::GLOBAL, "v", 0.75);
    let left = rig.run(1.5).mix().left;
    assert_eq!((left.sounding().start, left.at(0.1) / LEVEL), (4800, 0.25));
    assert_near!(left.at(0.7) / LEVEL, 0.5, 0.01);
    assert_near!(left.at(1.4) / LEVEL, 0.75, 1e-6);
}

#[test]
fn smoothing_is_a_running_average() {
    let (mut rig, emitter) = watching(&format!(
        r#"{ALWAYS} Scale("v", 0, 1) {{ Smoothing(1); Drive("level", "Gain", 0, 1); }}"#
    ));
    rig.audio.set(emitter, "v", 0.2);
    rig.audio.at(2.0).set(emitter, "v", 1.0);
    let left = rig.run(3.5).mix().left;
    for (seconds, expected) in [(1.9, 0.2), (2.25, 0.4), (2.75, 0.8), (3.4, 1.0)] {
        assert_near!(left.at(seconds) / LEVEL, expected, 0.01);
    }
}

#[test]
fn a_motion_scale_reads_a_vector_of_the_games_or_the_emitters_own_motion() {
    let body = |vector, part| {
        format!(r#"MotionScale("{vector}", "{part}", -10, 10) {{ Drive("level", "Gain", 0, 1); }}"#)
    };
    let wind = |audio: &mut Engine, emitter| audio.set(emitter, "wind", [3.0, -4.0, 0.0]);
    assert_near!(gain_after(&body("wind", "y"), wind), 0.3, 1e-6);
    assert_near!(gain_after(&body("wind", "length"), wind), 0.75, 1e-6);
    let sideways = |audio: &mut Engine, emitter| {
        audio.set_velocity(emitter, [6.0, 0.0, 0.0]);
        audio.turn_along(emitter, [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]);
    };
    assert_near!(gain_after(&body("velocity", "z"), sideways), 0.2, 1e-6);

    let (mut rig, emitter) = watching(&(body("acceleration", "x") + ALWAYS));
    rig.game(1.0, |audio, time| {
        audio.move_to(emitter, [(2.0 * time * time) as f32, 0.0, 0.0])
    });
    let late = rig.mix().left.during(0.5..0.9);
    assert_near!(late.rms() / LEVEL, 0.7, 1e-3);
    assert!(late.largest_step() < 1e-5);
}

#[test]
fn a_splitter_feeds_mixers_which_combine_their_inputs() {
    for (combine, expected) in [
        ("sum", 0.7),
        ("product", 0.1),
        ("min", 0.2),
        ("max", 0.5),
        ("average", 0.35),
    ] {
        let body = format!(
            r#"Scale("v", 0, 1) {{ Drive("both", "a", 0, 1); }} Splitter("both") {{ To("gain"); To("pan"); }}
            Mixer("gain") {{ Input("a"); Input("b"); Combine("{combine}"); To("level", "Gain"); }}
            Mixer("pan") {{ Input("a"); To("level", "Pan"); }} Match("v", 0.5) {{ Set("gain", "b", 0.2); }}"#
        );
        // A pan of a half leaves half on the left.
        assert_near!(
            gain_after(&body, |audio, emitter| audio.set(emitter, "v", 0.5)),
            expected / 2.0,
            1e-6
        );
    }
}

const HUM: &str = r#"Match("v", 1) { Play("hum"); } Match("v", 2) { Play("hum"); } Match("v", 0) { Stop("hum", 0.1); }"#;

#[test]
fn each_attachment_has_its_own_state_and_a_loop_is_not_doubled() {
    let (mut rig, first) = watching(HUM);
    let second = rig.audio.emitter([0.0; 3]);
    rig.audio.play_on(second, "set");
    rig.audio.set(first, "v", 1);
    rig.audio.at(0.1).set(first, "v", 2);
    rig.audio.at(0.3).set(second, "v", 1);
    rig.audio.at(0.6).set(first, "v", 0);
    let left = rig.run(1.0).mix().left;
    for (start, loops) in [(0.1, 1.0), (0.35, 2.0), (0.75, 1.0)] {
        assert_near!(
            left.during(start..start + 0.2).level_of(400.0) / LEVEL,
            loops,
            1e-3
        );
    }
    assert_near!(left.during(0.645..0.655).peak() / LEVEL, 1.5, 0.06);
}

#[test]
fn a_collision_places_a_sound_that_stays_there() {
    let (mut rig, emitter) = watching(
        r#"Match("hit", 1) { PlayAt("thud", "point"); } Match("hit", 2) { PlayAt("thud"); }"#,
    );
    rig.audio.set(emitter, "point", [1.0, 0.0, 0.0]);
    rig.audio.set(emitter, "hit", 1);
    rig.run(1.1).audio.teleport(emitter, [-1.0, 0.0, 0.0]);
    rig.audio.set(emitter, "hit", 2);
    rig.run(0.1).audio.teleport(emitter, [50.0, 0.0, 0.0]);
    let mix = rig.run(0.3).mix();
    assert_gains(mix.gains_at(0.5), [0.0, 1.0]);
    assert_gains(mix.gains_at(1.4), [1.0, 0.0]);
}

#[test]
fn stopping_an_emitters_sounds_leaves_its_watchers_and_removing_it_ends_them() {
    let (mut rig, emitter) = watching(&format!(r#"{HUM} Match("v", 2) {{ Play("thud"); }}"#));
    rig.audio.set(emitter, "v", 1);
    rig.run(0.1).audio.stop(emitter);
    rig.run(0.1).audio.set(emitter, "v", 2);
    rig.run(0.2).audio.remove_emitter(emitter);
    let left = rig.run(1.0).mix().left;
    assert_eq!(left.during(0.12..0.2).peak(), 0.0);
    assert_near!(left.during(0.21..0.39).level_of(400.0), LEVEL, 1e-3);
    assert_near!(left.at(0.9), LEVEL * CENTRE, 1e-6);
    assert_eq!(rig.run(0.01).audio.instances(), 0);
}

#[test]
fn each_sound_that_watchers_play_counts_against_a_bus_limit() {
    let text = r#"Bus() { Name("Root"); MaxInstances(2); } Watchers() { Name("set"); Match("v", 1) { Play("thud"); Play("thud"); Play("thud"); } }"#;
    let mut rig = Rig::new(&(sounds() + text));
    rig.audio.play(Play::new("set").with("v", 1));
    assert_gains(rig.run(0.1).mix().gains_at(0.05), [2.0; 2]);
}

#[test]
fn a_new_bank_keeps_what_watchers_know_and_applies_its_scales() {
    let body = |top| {
        format!(
            r#"Match("v", 1) {{ Play("thud"); Play("level"); }} Scale("v", 0, 1) {{ Drive("level", "Gain", 0, {top}); }}"#
        )
    };
    let mut rig = Rig::new(&set_of(&body(1.0)));
    rig.audio.play(Play::new("set").with("v", 1));
    rig.run(1.1)
        .audio
        .set_bank(bank(&set_of(
            &(r#"Delta("w") { Play("hum"); }"#.to_owned() + &body(0.5)),
        )))
        .unwrap();
    assert_gains(rig.run(0.3).mix().gains_at(1.3), [0.5; 2]);
}

#[test]
fn a_set_goes_on_as_itself_when_its_name_comes_to_mean_another_sound() {
    let text = set_of(r#"Match("v", 1) { Play("level"); } Delta("w") { Play("hum"); }"#);
    let mut rig = Rig::new(&set_of(""));
    let set = rig.audio.play("set");
    rig.run(0.1)
        .audio
        .set_bank(bank(&(text + &sound("set", "flat", ""))))
        .unwrap();
    rig.run(0.1).audio.set(set, "v", 1);
    assert_gains(rig.run(0.2).mix().gains_at(0.35), [1.0; 2]);
}

#[test]
fn a_cycle_of_controls_is_an_error_and_the_rest_plays() {
    let body = r#"Match("v", 1) { Set("a", "in", 0.5); Play("level"); }
        Mixer("a") { Input("in"); To("b", "in"); To("level", "Gain"); } Mixer("b") { Input("in"); To("a", "in"); }"#;
    let mut rig = Rig::with(bank(&set_of(body)), Settings::default());
    let error = rig
        .audio
        .diagnostics()
        .iter()
        .find(|it| it.severity() == clangor::Severity::Error)
        .unwrap();
    assert!(
        error.message().contains("`a`") && error.message().contains("`b`"),
        "{error}"
    );
    rig.audio.play(Play::new("set").with("v", 1));
    assert_gains(rig.run(0.1).mix().gains_at(0.08), [0.5; 2]);
}

#[test]
fn a_sound_with_a_speaker_is_2d_and_a_mixers_input_can_be_a_constant() {
    let text = r#"Watchers() { Name("set"); Match("v", 1) { Play("it"); } Mixer("m") { Input("floor", 0.5); To("it", "Gain"); } }"#;
    let mut rig = Rig::new(&(sound("it", "flat", r#"Speaker("front_right");"#) + text));
    assert!(rig.audio.diagnostics().is_empty());
    rig.audio
        .play_at([-50.0, 0.0, 0.0], Play::new("set").with("v", 1));
    assert_gains(rig.run(0.1).mix().gains_at(0.05), [0.0, 0.5]);
}
