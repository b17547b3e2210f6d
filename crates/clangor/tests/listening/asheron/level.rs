//! Level and pan, in rendered audio.

use clangor::Axes;

use super::{amplitude, port, under};
use crate::rig::*;
use crate::trials::project_on;

const BUSES: &str = r#"Bus() { Name("effects"); } Bus() { Name("ambient"); }"#;

#[test]
fn an_ordinary_sound_is_heard_by_the_law_and_keeps_its_gains_when_things_move() {
    let mut rig = port("");
    let emitter = rig.audio.emitter([10.0, 0.0, -10.0]);
    rig.audio.play_on(emitter, "it");
    let mix = rig
        .game(0.5, |audio, time| {
            audio.move_to(emitter, [10.0 - 300.0 * time as f32, 0.0, -10.0])
        })
        .mix();
    assert_gains(mix.gains_at(0.0), [0.0398, 0.1259]);
    assert_eq!(mix.left.largest_step(), 0.0);
}

#[test]
fn the_listeners_heading_counts_and_the_bus_is_the_slider_that_follows_the_cap() {
    let mut rig = port("Gain(100);");
    rig.audio
        .listen_along([0.0; 3], [1.0, -0.5, 0.0], [0.0, 1.0, 0.0]);
    rig.audio.play_at([10.0, 0.0, -10.0], "it");
    rig.audio.set_bus_gain("root", 0.5);
    assert_gains(rig.run(0.02).mix().gains_at(0.0), [0.501187, 0.158489]);
}

#[test]
fn a_sound_under_the_floor_is_refused_even_if_it_loops() {
    let mut rig = port("Looping(1);");
    let it = rig.audio.play_at([0.0, 0.0, -95.0], "it");
    assert_eq!(
        outcomes(&rig.run(0.02).events(), it),
        [Outcome::Refused(Reason::OutOfRange)]
    );
}

#[test]
fn a_playing_sound_changes_law_with_the_profile() {
    let mut rig = port("");
    rig.audio.play_at([50.5, 0.0, 0.0], "it");
    rig.run(0.1).audio.set_profile("modern").unwrap();
    rig.run(0.1).audio.set_profile("test").unwrap();
    let mix = rig.run(0.1).mix();
    assert_gains(mix.gains_at(0.05), [0.001778, 0.01]);
    assert_gains(mix.gains_at(0.19), [0.0, 0.5]);
    assert_gains(mix.gains_at(0.29), [0.001778, 0.01]);
}

#[test]
fn the_built_in_profile_and_its_remaster_have_the_same_levels() {
    for name in ["asheron", "asheron-remastered"] {
        for (place, level) in [
            ([10.0, 0.0, -10.0], [-28, -18]),
            ([-20.0, 0.0, 10.0], [-26, -39]),
            ([4.9, 0.0, 0.0], [0, 0]),
            ([0.0, 30.0, 0.0], [-31, -31]),
            ([94.0, 0.0, -1.0], [-64, -50]),
        ] {
            let mut rig = Rig::with(
                bank(&sound("it", "flat", "")),
                Settings::default().profile(name),
            );
            rig.audio.play_at(place, "it");
            let heard = rig.run(0.02).mix().gains_at(0.0).map(decibels);
            assert_gains(heard, level.map(f64::from));
        }
    }
}

#[test]
fn a_camera_that_looks_straight_down_keeps_its_heading() {
    let mut rig = port("");
    // It faced east before it tipped forwards.
    rig.audio
        .listen_along([0.0; 3], [0.0, -1.0, 0.0], [1.0, 0.0, 0.0]);
    rig.audio.play_at([10.0, 0.0, -10.0], "it");
    assert_gains(rig.run(0.02).mix().gains_at(0.0), [0.1259, 0.0398]);
}

#[test]
fn each_slider_and_the_master_volume_move_the_audible_radius() {
    let sounds = sound("effects", "flat", r#"Bus("effects");"#)
        + &sound("ambient", "flat", r#"Bus("ambient");"#);
    let is_heard = |sound: &str, bus: &str, gain, distance: f32| {
        let mut rig = under("", &(sounds.clone() + BUSES));
        rig.audio.set_bus_gain(bus, gain);
        rig.audio.play_at([0.0, 0.0, -distance], sound);
        rig.run(0.02).mix().left.peak() > 0.0
    };
    for (sound, bus, gain, radius) in [
        ("effects", "effects", 0.5, 66.6),
        ("effects", "ambient", 0.5, 94.2),
        ("ambient", "ambient", 0.1, 29.8),
        ("ambient", "effects", 0.1, 94.2),
        ("effects", "root", 0.1, 29.8),
        ("ambient", "root", 0.5, 66.6),
    ] {
        let heard = [-0.1, 0.1].map(|past| is_heard(sound, bus, gain, radius + past));
        assert_eq!(heard, [true, false], "{sound} under {bus}");
    }
}

#[test]
fn a_slider_changes_only_the_sounds_that_start_after_it() {
    let mut rig = port("");
    rig.audio.play("it");
    rig.run(0.1).audio.set_bus_gain("root", 0.5);
    rig.run(0.1).audio.play("it");
    let mix = rig.run(0.1).mix();
    assert_gains(mix.gains_at(0.19), [1.0; 2]);
    assert_gains(mix.gains_at(0.29), [1.0 + amplitude(-6); 2]);
}

#[test]
fn the_slider_counts_twice_only_where_a_profile_or_a_sound_says_so() {
    let (twice, once) = (
        r#"Constant("SliderTwice", 1);"#,
        r#"Constant("SliderTwice", 0);"#,
    );
    let level = |of_profile, of_sound, master, play: Play| {
        let it = sound("it", "flat", &format!(r#"Bus("ambient"); {of_sound}"#));
        let mut rig = under(of_profile, &(it + BUSES));
        rig.audio.set_bus_gain("ambient", 0.5);
        rig.audio.set_bus_gain("root", master);
        rig.audio.play(play);
        decibels(rig.run(0.02).mix().gains_at(0.0)[0])
    };
    let (centred, placed) = (
        || Play::new("it"),
        Play::new("it").at([0.0, 0.0, -10.0]).gain(0.8),
    );
    assert_near!(level("", "", 1.0, centred()), -6.0, 1e-4);
    assert_near!(level(twice, "", 1.0, centred()), -12.0, 1e-4);
    assert_near!(level("", twice, 1.0, centred()), -12.0, 1e-4);
    assert_near!(level(twice, once, 1.0, centred()), -6.0, 1e-4);
    assert_near!(level("", twice, 1.0, placed), -26.0, 1e-4);
    assert_near!(level("", twice, 0.5, centred()), -18.0, 1e-4);
    assert_near!(level("", twice, 1.0, centred().gain(10.0)), -6.0, 1e-4);
}

#[test]
fn the_mono_preference_keeps_the_level_and_drops_the_pan() {
    let mut rig = under(r#"Constant("Mono", 1);"#, &sound("it", "flat", ""));
    rig.audio.play_at([10.0, 0.0, -10.0], "it");
    assert_gains(rig.run(0.02).mix().gains_at(0.0), [0.1259; 2]);
}

#[test]
fn an_inactive_window_refuses_new_sounds_unless_the_preference_allows_them() {
    for (preference, outcome, sounding) in [
        ("", Outcome::Refused(Reason::Unfocused), [true, false, true]),
        ("Background(1);", Outcome::Started, [true; 3]),
    ] {
        let mut rig = under(
            preference,
            &["a", "b", "c"].map(|tone| sound(tone, tone, "")).concat(),
        );
        rig.audio.play("a");
        rig.run(0.05).audio.set_focus(false);
        let unseen = rig.audio.play("b");
        rig.run(0.05).audio.set_focus(true);
        rig.audio.play("c");
        assert_eq!(outcomes(&rig.run(0.3).events(), unseen), [outcome]);
        assert_eq!(tones(rig.mix().left.during(0.15..0.35)), sounding);
    }
}

#[test]
fn a_scene_can_take_the_focus_away() {
    let scene = r#"Scene() { Name("scene"); Duration(0.3);
        At(0) { Focus(0); Play("it"); } At(0.1) { Focus(1); } At(0.2) { Play("it"); } }"#;
    let bank = bank(&(sound("it", "flat", "") + scene));
    let scene = clangor::tools::inspect(&bank).0.scenes.remove(0);
    let mut take =
        clangor::tools::Take::new(bank, Settings::default().profile("asheron"), scene).unwrap();
    let mut audio = Vec::new();
    while let Some(more) = clangor::tools::Performance::next_audio(&mut take).unwrap() {
        audio.extend(more);
    }
    assert_eq!(Mix::new(RATE, &audio).left.sounding(), 9600..14_400);
}

#[test]
fn the_project_on_the_page_plays_in_the_games_axes() {
    let page = include_str!("../../../../../docs/asheron.md");
    let settings = Settings::default()
        .profile("as_shipped")
        .axes(Axes::Z_UP_RIGHT_HANDED);
    let mut rig = project_on(page, &["swing_1", "swing_2", "wind", "owl"], settings);
    rig.audio.play_at([10.0, 10.0, 0.0], "swing");
    assert_gains(rig.run(0.02).mix().gains_at(0.0), [0.0398, 0.1259]);
}
