use clangor::law::asheron::{gains, level, pan};

use crate::rig::*;

#[test]
fn levels_match_the_published_vectors() {
    let vectors = [
        (0.0, 1.0, 1.0, Some(0)),
        (5.0, 1.0, 1.0, Some(0)),
        (5.2, 1.0, 1.0, Some(0)),
        (5.3, 1.0, 1.0, Some(-1)),
        (10.0, 1.0, 1.0, Some(-12)),
        (20.0, 1.0, 1.0, Some(-24)),
        (30.0, 1.0, 1.0, Some(-31)),
        (94.0, 1.0, 1.0, Some(-50)),
        (95.0, 1.0, 1.0, None),
        (10.0, 1.0, 0.5, Some(-18)),
        (1.0, 10.0, 0.5, Some(-6)),
        (200.0, 10.0, 1.0, Some(-44)),
        (1.0, 0.0, 1.0, None),
        (f32::NAN, 1.0, 1.0, None),
    ];
    for (distance, volume, slider, decibels) in vectors {
        assert_eq!(level(distance, volume, slider), decibels, "at {distance}");
    }
}

#[test]
fn pans_match_the_published_vectors() {
    let vectors = [
        ([10.0, 0.0, 0.0], 0.0, 15),
        ([-10.0, 0.0, 0.0], 0.0, -15),
        ([0.0, 10.0, 0.0], 0.0, 0),
        ([0.0, -10.0, 0.0], 0.0, 0),
        ([10.0, 10.0, 0.0], 0.0, 10),
        ([10.0, -10.0, 0.0], 0.0, 10),
        ([-10.0, 10.0, 0.0], 0.0, -10),
        ([20.0, 10.0, 0.0], 0.0, 13),
        ([4.9, 0.0, 0.0], 0.0, 0),
        ([10.0, 0.0, 0.0], 90.0, 0),
        ([0.0, 0.0, 10.0], 0.0, 0),
        ([0.0, 0.0, 10.0], 45.0, 10),
    ];
    for (source, heading, decibels) in vectors {
        assert_eq!(
            pan(source, [0.0; 3], heading),
            decibels,
            "{source:?} heading {heading}"
        );
    }
}

#[test]
fn pan_lowers_only_the_far_side() {
    let vectors = [
        (0, 0, [1.0, 1.0]),
        (0, 15, [0.177828, 1.0]),
        (0, -14, [1.0, 0.199526]),
        (-18, 10, [0.039811, 0.125893]),
    ];
    for (level, pan, expected) in vectors {
        assert_gains(gains(level, pan).map(f64::from), expected);
    }
}

fn port(properties: &str) -> Rig {
    Rig::new(&(sound("it", "flat", properties) + &profile("Law(\"asheron\");")))
}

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
