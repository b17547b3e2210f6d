//! Properties against their tables, and how problems are shown.

use clangor_script::{Cycle, Data, Interpolation, Sound};

use crate::{load, load_sound};

fn numbers(sound: &Sound) -> [f32; 16] {
    [
        sound.pitch,
        sound.pitch_dev,
        sound.gain,
        sound.gain_dev,
        sound.pan,
        sound.falloff.roll_in,
        sound.falloff.roll_in_distance,
        sound.falloff.min_distance,
        sound.falloff.mute_distance,
        sound.falloff.max_distance,
        sound.falloff.roll_off,
        sound.bias,
        sound.priority,
        sound.play_probability,
        sound.play_interval,
        sound.play_interval_dev,
    ]
}

fn modes(sound: &Sound) -> (bool, bool, bool, Option<bool>, Cycle) {
    (
        sound.looping,
        sound.mode_doppler,
        sound.random_play_pos,
        sound.mode_3d,
        sound.cycle,
    )
}

#[test]
fn a_bare_sound_has_the_documented_defaults() {
    let loaded = load_sound("").clean();
    let sound = loaded.sound("a");
    assert_eq!(
        numbers(sound),
        [
            1., 0., 1., 0., 0., 0., 0., 1., 100., 100., 0., 0.5, 1., 1., 0., 0.
        ]
    );
    assert_eq!(modes(sound), (false, true, false, None, Cycle::Random));
    assert_eq!((sound.bus, sound.samples.len()), (0, 0));
}

#[test]
fn every_property_reaches_its_own_field() {
    let loaded = load_sound(
        r#"Pitch(2); PitchDev(0.1); Gain(3); GainDev(0.2); Pan(-0.3); RollIn(4); RollInDistance(5);
        MinDistance(6); MuteDistance(7); MaxDistance(8); RollOff(9); Bias(0.4); Priority(0.6);
        PlayProbability(0.7); PlayInterval(10); PlayIntervalDev(11); Looping(1); ModeDoppler(0.0);
        RandomPlayPos(1); Mode3D(0); CyclePlayback(3.0);
        SampleList() { Sample("x"); Sample("y", 0.5, 8); Sample("z", 2, 9, 3); }"#,
    )
    .clean();
    let sound = loaded.sound("a");
    assert_eq!(
        numbers(sound),
        [
            2., 0.1, 3., 0.2, -0.3, 4., 5., 6., 7., 8., 9., 0.4, 0.6, 0.7, 10., 11.
        ]
    );
    assert_eq!(
        modes(sound),
        (true, false, true, Some(false), Cycle::NoRepeat)
    );
    let samples = sound.samples.iter();
    let samples: Vec<_> = samples
        .map(|one| (one.name.text(), one.weight, one.interval, one.interval_dev))
        .collect();
    assert_eq!(
        samples,
        [("x", 1., 0., 0.), ("y", 0.5, 8., 0.), ("z", 2., 9., 3.)]
    );
}

#[test]
fn an_unusable_value_is_an_error_and_leaves_the_default() {
    for (gain, report) in [
        (
            "Gain(0,5);",
            "error: a decimal number needs a point, not a comma -> 0.5",
        ),
        ("Gain(0.5, 2);", "error: `Gain` has too many arguments"),
        ("Gain();", "error: `Gain` has too few arguments"),
        ("Gain(1e39);", "error: this number is too large"),
        ("Gain(NaN);", "error: `Gain` must be a number, not `NaN`"),
        ("Gain(-inf);", "error: `Gain` must be a number, not `-inf`"),
        ("Gain(-6dB);", "error: `Gain` must be a number, not `-6dB`"),
        (
            "Gain(\"0.5\");",
            "error: `Gain` must be a number, not `\"0.5\"` -> 0.5",
        ),
        (
            "Gian(0.5);",
            "error: `Sound` has no property named `Gian` -> Gain",
        ),
        (
            "MazDistance(5);",
            "error: `Sound` has no property named `MazDistance` -> MaxDistance",
        ),
    ] {
        assert_eq!(load_sound(gain).reports(&[report]).sound("a").gain, 1.0);
    }
}

#[test]
fn a_comma_that_could_be_decimal_is_queried() {
    load_sound(r#"SampleList() { Sample("s", 1.0, 2,5); Sample("t",0.5,2); Sample("u", 1, 2); }"#)
        .reports(&["warning: `2,5` is read as two numbers"]);
    load(r#"Scene() { Name("s"); At(0) { Listener(1,2,3); } }"#).clean();
}

#[test]
fn a_value_out_of_range_is_clamped_with_a_warning() {
    let loaded = load_sound("Pan(2); CyclePlayback(1.5); Looping(2);").reports(&[
        "warning: `Pan` must be from -1 to 1",
        "warning: `CyclePlayback` must be a whole number from 0 to 3",
        "warning: `Looping` must be 0 or 1",
    ]);
    let sound = loaded.sound("a");
    assert_eq!(
        (sound.pan, sound.cycle, sound.looping),
        (1.0, Cycle::InOrderFromRandom, true)
    );
}

#[test]
fn the_last_of_two_values_wins_with_a_warning() {
    let loaded = load_sound("Gain(0.5); Gain(0.25);").reports(&["warning: `Gain` is set twice"]);
    assert_eq!(loaded.sound("a").gain, 0.25);
}

#[test]
fn impossible_distances_warn_once_where_they_are_written() {
    let loaded = load(
        r#"Sound() { Name("a"); MinDistance(200); }
        Sound() { Name("heir"); Inherit("a"); }
        Sound() { Name("b"); MuteDistance(150); RollInDistance(2); }"#,
    )
    .reports(&[
        "warning: `MinDistance` (200) is beyond `MaxDistance` (100)",
        "warning: `MuteDistance` (150) is beyond `MaxDistance` (100)",
        "warning: `RollInDistance` (2) is beyond `MinDistance` (1)",
    ]);
    assert_eq!(loaded.sound("b").falloff.mute_distance, 100.0);
}

#[test]
fn an_unknown_or_nameless_object_is_left_out_and_the_rest_loads() {
    let loaded = load(r#"Sonud() { Name("x") } Sound() { Gain(1) } Sound() { Name("a") }"#)
        .reports(&[
            "error: no kind of object named `Sonud` -> Sound",
            "error: this `Sound` has no `Name`, and is left out",
        ]);
    assert_eq!(loaded.definitions.objects().count(), 1);
}

#[test]
fn a_diagnostic_shows_the_line_and_what_to_do() {
    let loaded = load("Bus() { Name(\"music\"); }\nSound() { Name(\"é\"); Bus(\"muisc\"); }");
    let error = &loaded.diagnostics[0];
    assert_eq!((error.line(), error.column()), (Some(2), Some(26)));
    let expected = r#"error: no bus named `muisc`
 --> 0.snd:2:26
  |
2 | Sound() { Name("é"); Bus("muisc"); }
  |                          ^^^^^^^ did you mean `music`?"#;
    assert_eq!(error.to_string(), expected);
    assert!(error.coloured().contains("\x1b["));
}

#[test]
fn profiles_start_from_modern() {
    let loaded = load(
        r#"Profile() { Name("small"); Inherit("plain"); Instances(8); }
        Profile() { Name("plain"); Interpolation("Linear"); Limiter(0); SpeedOfSound(1125); }"#,
    )
    .clean();
    let profiles: Vec<_> = (loaded.definitions.profiles.iter())
        .filter(|one| matches!(one.name.text(), "modern" | "small" | "plain"))
        .map(|one| {
            (
                one.name.text(),
                one.law.text(),
                one.voices,
                one.instances,
                one.interpolation,
                one.limiter,
                one.smoothing,
                one.speed_of_sound,
            )
        })
        .collect();
    assert_eq!(
        profiles,
        [
            (
                "modern",
                "modern",
                256,
                16_384,
                Interpolation::Sinc,
                true,
                true,
                343.0
            ),
            (
                "small",
                "modern",
                8,
                8,
                Interpolation::Linear,
                false,
                true,
                1125.0
            ),
            (
                "plain",
                "modern",
                256,
                16_384,
                Interpolation::Linear,
                false,
                true,
                1125.0
            ),
        ]
    );
    load(r#"Profile() { Name("p"); Voices(9); Instances(8); Interpolation("cubik"); }"#).reports(
        &[
            "warning: `Voices` (9) is more than `Instances` (8)",
            "error: `Interpolation` cannot be `cubik` -> cubic",
        ],
    );
}

#[test]
fn a_listing_has_inherited_properties_under_their_proper_names() {
    let loaded = load(
        r#"Sound() { Name("t"); gain(0.8); SampleList() { Sample("s", 2); } }
        SoundProperties() { Name("a"); inherit("t"); }
        Scene() { Name("s"); At(1) { Face(90); } }"#,
    )
    .clean();
    let objects: Vec<_> = loaded.definitions.objects().collect();
    let heads: Vec<_> = objects
        .iter()
        .map(|one| (one.kind(), one.name().text(), one.span().line()))
        .collect();
    assert_eq!(
        heads,
        [("sound", "t", 1), ("sound", "a", 2), ("scene", "s", 3)]
    );

    use Data::{List, Map, Number, Text};
    let sample = Map(vec![
        ("name", Text("s".into())),
        ("weight", Number(2.0)),
        ("interval", Number(0.0)),
        ("intervalDev", Number(0.0)),
    ]);
    assert_eq!(
        objects[1].properties(),
        [
            ("Inherit", Text("t".into())),
            ("Gain", Number(0.8)),
            ("SampleList", List(vec![sample]))
        ]
    );
    let face = Map(vec![("Face", Map(vec![("degrees", Number(90.0))]))]);
    let at = Map(vec![("time", Number(1.0)), ("actions", List(vec![face]))]);
    assert_eq!(objects[2].properties(), [("At", List(vec![at]))]);
}
