use clangor::{Axes, EmitterId, Shape};

use crate::rig::*;

/// The manual's example, less its reverbs.
const HALL_AND_CORRIDOR: &str = r#"
    Space() { Name("corridor") DirectGain(1.0) DirectHFGain(1.0)
        ObstructionHFGain(0.2) ObstructionLFRatio(1.0) OcclusionHFGain(0.2) OcclusionLFRatio(1.0) }
    Space() { Name("hall") DirectGain(1.0) DirectHFGain(1.0)
        ObstructionHFGain(0.3) ObstructionLFRatio(1.0) OcclusionHFGain(0.3) OcclusionLFRatio(1.0)
        ConnectedList() { Space("corridor", 0.7) } }"#;

/// Tones of 100 Hz and 13 kHz on one emitter to the right, at full level anywhere.
fn rig(spaces: &str, properties: &str, settings: Settings) -> (Rig, EmitterId) {
    let tone = |name, sample, pitch| {
        sound(
            name,
            sample,
            &format!("Looping(1); MinDistance(99); ModeDoppler(0); Pitch({pitch}); {properties}"),
        )
    };
    let mut rig = Rig::with(
        bank(&(tone("low", "a", 0.25) + &tone("high", "c", 10.0) + spaces)),
        settings,
    );
    assert!(
        rig.audio
            .diagnostics()
            .iter()
            .all(|it| it.severity() != clangor::Severity::Error)
    );
    let emitter = rig.audio.emitter([10.0, 0.0, 0.0]);
    rig.audio.play_on(emitter, "low");
    rig.audio.play_on(emitter, "high");
    (rig, emitter)
}

fn plain(spaces: &str) -> (Rig, EmitterId) {
    rig(spaces, "", Settings::default())
}

/// The gains of the two tones at the end of so many more seconds.
#[track_caller]
fn assert_bands(rig: &mut Rig, seconds: f64, expected: [f64; 2]) {
    let mix = rig.run(seconds).mix().right;
    let end = mix.len() as f64 / 48_000.0;
    for (hertz, expected) in [100.0, 13_000.0].into_iter().zip(expected) {
        assert_near!(
            mix.during(end - 0.1..end).level_of(hertz) / LEVEL,
            expected,
            0.002,
            "at {hertz} Hz"
        );
    }
}

#[test]
fn from_the_manuals_hall_a_sound_in_the_corridor_has_an_hf_gain_of_0_51() {
    for (listeners, sources, high, ratio) in [
        ("hall", "corridor", 0.51, 0.7),
        ("corridor", "hall", 0.44, 0.7),
        ("hall", "hall", 1.0, 0.0),
        ("hall", "default", 0.3, 1.0),
    ] {
        let (mut rig, emitter) = plain(HALL_AND_CORRIDOR);
        rig.audio.enter(rig.audio.listener(), listeners);
        rig.audio.enter(emitter, sources);
        assert_bands(&mut rig, 0.15, [f64::powf(high, ratio), high]);
    }
}

#[test]
fn each_gain_and_ratio_of_the_listeners_space_shapes_the_direct_sound() {
    for (properties, expected) in [
        ("DirectGain(0.5);", [0.5, 0.5]),
        ("DirectHFGain(0.25);", [1.0, 0.25]),
        ("ObstructionHFGain(0.04);", [0.52, 0.52]),
        (
            "ObstructionHFGain(0.04); ObstructionLFRatio(0.5);",
            [0.6, 0.52],
        ),
        ("OcclusionHFGain(0.2); OcclusionLFRatio(0);", [1.0, 0.6]),
    ] {
        let (mut rig, _) = plain(&format!(
            r#"Space() {{ Name("room"); Sphere(0, 0, 0, 5); {properties} }}"#
        ));
        assert_bands(&mut rig, 0.15, expected);
    }
}

#[test]
fn a_2d_sound_has_nothing_in_its_way() {
    let room =
        r#"Space() { Name("room"); Sphere(0, 0, 0, 5); DirectGain(0.5); OcclusionHFGain(0); }"#;
    let (mut rig, emitter) = rig(room, "Mode3D(0);", Settings::default());
    rig.audio.set_occlusion(emitter, 1.0);
    assert_bands(&mut rig, 0.15, [1.0, 1.0]);
}

const SHUT: &str = "ObstructionHFGain(0.2); OcclusionHFGain(0.2);";

#[test]
fn walking_into_a_room_takes_half_a_second_and_makes_no_step() {
    let text = sound("it", "flat", "Looping(1); MinDistance(99);")
        + &format!(r#"Space() {{ Name("room"); Box(5, 5, 5, -5, -5, -5); {SHUT} }}"#);
    let mut rig = Rig::new(&text);
    let emitter = rig.audio.emitter([6.0, 0.0, 0.0]);
    rig.audio.play_on(emitter, "it");
    rig.run(0.2).audio.teleport(emitter, [4.0, 0.0, 0.0]);
    let mix = rig.run(0.8).mix();
    assert_gains([mix.gains_at(0.19)[1], mix.gains_at(0.76)[1]], [0.2, 1.0]);
    assert!((0.65..0.9).contains(&mix.gains_at(0.47)[1]));
    assert!(mix.right.during(0.01..0.9).largest_step() < 4.0 * LEVEL / 24_000.0);
}

#[test]
fn where_spaces_overlap_the_highest_priority_applies() {
    for (priority, gain) in [(2, 0.25), (-2, 0.5)] {
        let (mut rig, _) = plain(&format!(
            r#"Space() {{ Name("hall"); Box(-20, -20, -20, 20, 20, 20); DirectGain(0.5); }}
            Space() {{ Name("booth"); Sphere(0, 0, 0, 1); DirectGain(0.25); Priority({priority}); }}"#
        ));
        assert_bands(&mut rig, 0.15, [gain; 2]);
    }
}

#[test]
fn a_sound_is_still_inside_a_space_within_its_space_distance() {
    for (distance, gain) in [(4.9, 0.2), (5.1, 1.0)] {
        let room = format!(r#"Space() {{ Name("room"); Box(-5, -5, -5, 5, 5, 5); {SHUT} }}"#);
        let (mut rig, _) = rig(
            &room,
            &format!("SpaceDistance({distance});"),
            Settings::default(),
        );
        assert_bands(&mut rig, 0.15, [gain; 2]);
    }
}

#[test]
fn a_named_space_overrides_the_shapes_until_the_emitter_leaves_it() {
    let (mut rig, emitter) = plain(&format!(
        r#"Space() {{ Name("room"); Sphere(0, 0, 0, 5); {SHUT} }}"#
    ));
    rig.audio.enter(emitter, "room");
    assert_bands(&mut rig, 0.15, [1.0; 2]);
    rig.audio.leave(emitter);
    assert_bands(&mut rig, 0.7, [0.2; 2]);
}

#[test]
fn a_sound_with_no_space_shares_that_of_a_listener_whose_space_has_no_shape() {
    let (mut rig, _) = plain(HALL_AND_CORRIDOR);
    rig.audio.enter(rig.audio.listener(), "hall");
    assert_bands(&mut rig, 0.15, [1.0; 2]);
}

#[test]
fn the_game_gives_shapes_in_its_own_axes_and_unit() {
    let room = format!(r#"Space() {{ Name("room"); {SHUT} }}"#);
    let (mut rig, _) = rig(
        &room,
        "",
        Settings::default().axes(Axes::Z_UP_RIGHT_HANDED).unit(0.5),
    );
    let along_y = Shape::cuboid([-1.0, -11.0, -1.0], [1.0, 11.0, 1.0]);
    rig.audio.set_shapes("room", [along_y]);
    assert_bands(&mut rig, 0.15, [0.2; 2]);
    rig.audio
        .set_shapes("room", [along_y.turned([0.0, 0.0, 1.0, 1.0])]);
    assert_bands(&mut rig, 0.7, [1.0; 2]);
    rig.audio.set_shapes("room", [Shape::sphere([0.0; 3], 9.0)]);
    rig.audio.set_profile("modern").unwrap();
    assert_bands(&mut rig, 0.7, [0.2; 2]);
}

#[test]
fn the_games_own_occlusion_and_obstruction_are_straight_lines_in_decibels() {
    let gains = |decibels: [f64; 2]| decibels.map(|loss| 10f64.powf(-loss / 20.0));
    let (mut rig, emitter) = plain("");
    rig.audio.set_occlusion(emitter, 0.5);
    assert_bands(&mut rig, 0.15, gains([5.0, 20.0]));
    rig.audio.set_occlusion(emitter, 0.0);
    rig.audio.over(0.1).set_obstruction(emitter, 0.5);
    assert_bands(&mut rig, 0.25, gains([1.5, 15.0]));
}

#[test]
fn a_muffled_sound_ranks_lower() {
    let text = ["a", "b"]
        .map(|tone| sound(tone, tone, "Looping(1);"))
        .concat()
        + &profile("Voices(1);");
    let mut rig = Rig::new(&text);
    let near = rig.audio.emitter([1.0, 0.0, 0.0]);
    rig.audio.play_on(near, "a");
    rig.audio.play_at([50.0, 0.0, 0.0], "b");
    rig.run(0.2).audio.set_occlusion(near, 1.0);
    let mix = rig.run(0.3).mix().right;
    assert_eq!(
        [0.0..0.2, 0.25..0.45].map(|time| tones(mix.during(time))),
        [[true, false, false], [false, true, false]]
    );
}

#[test]
fn the_hf_reference_places_the_shelf_of_the_direct_sound() {
    let level = |reference: f32| {
        let text = sound("it", "tone", "")
            + &format!(r#"I3DL2ReverbPreset() {{ Name("r"); HFReference({reference}); }}"#)
            + r#"Space() { Name("Default"); I3DL2ReverbPreset("r"); DirectHFGain(0.5); }"#;
        let mut rig = Rig::new(&text);
        rig.audio.play_at([0.0, 0.0, -1.0], "it");
        rig.run(0.5).mix().left.during(0.2..0.4).level_of(1000.0) / LEVEL / CENTRE
    };
    assert_near!(level(500.0), 0.5, 0.01);
    assert_near!(level(20_000.0), 1.0, 0.01);
}
