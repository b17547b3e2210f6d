//! The `battlefront` loader rules within one file, and the traps that they set.

use clangor_script::{Config, Cycle, Platform, Rules, SoundKind, rules_of};

use crate::{Loaded, load, load_as_game, load_with};

const LIST: &str = r#"SampleList() { Sample("s"); }"#;

fn game_sound(properties: &str) -> Loaded {
    load_as_game(format!("Sound() {{ Name(\"a\");\n{properties}\n}}"))
}

#[test]
fn a_profile_chooses_the_rules_through_any_ancestor() {
    let text = br#"Profile() { Name("port"); Inherit("base"); }
        Profile() { Name("base"); Inherit("battlefront"); }
        Profile() { Name("mix_only"); Inherit("battlefront"); Loader("modern"); }
        Sound() { Name("a"); }"#;
    let config = Config::read("a.snd", text, Platform::Pc, &mut Vec::new());
    for (profile, rules, reach) in [
        ("PORT", Rules::Battlefront, 1.0),
        ("mix_only", Rules::Modern, 100.0),
        ("unknown", Rules::Modern, 100.0),
    ] {
        assert_eq!(rules_of([&config], profile), rules);
        let loaded = load_with(Platform::Pc, profile, &[text], &[]).clean();
        assert_eq!(loaded.sound("a").falloff.max_distance, reach);
    }
}

#[test]
fn a_sound_is_2d_and_reaches_one_unit_by_default() {
    let loaded = game_sound("").clean();
    let (sound, falloff) = (loaded.sound("a"), loaded.sound("a").falloff);
    assert_eq!(sound.mode_3d, Some(false));
    assert_eq!(
        [
            falloff.min_distance,
            falloff.max_distance,
            falloff.mute_distance
        ],
        [0.0, 1.0, 1.0]
    );
}

#[test]
fn defaults_that_defeat_a_written_distance_are_pointed_out() {
    let loaded = game_sound(&format!(
        "Mode3D(1); MinDistance(5); MaxDistance(50); {LIST}"
    ))
    .reports(&["warning: this 3D sound is silent beyond 1, the game's default `MuteDistance`"]);
    assert_eq!(loaded.sound("a").falloff.mute_distance, 1.0);
    game_sound(&format!("MaxDistance(50); MuteDistance(50); {LIST}")).reports(&[
        "warning: `MaxDistance` has no effect, since a sound with no `Mode3D` is 2D in the game",
    ]);
    game_sound(&format!(
        r#"Inherit("stock"); Mode3D(1); MinDistance(5); {LIST}"#
    ))
    .reports(&["error: no sound named `stock`"]);
}

#[test]
fn values_are_limited_with_one_warning_each() {
    let text = r#"Bus() { Name("b"); Gain(2); }
        Sound() { Name("a"); Gain(6000); GainDev(1.5); RandomPlayPos(2);
            SampleList() { Sample("three", 1, 2); Sample("four", 1, 2, 0); } }"#;
    let loaded = load_as_game(text).reports(&[
        "warning: the game limits `Gain` to 1",
        "warning: the game limits `Gain` to 1",
        "warning: the game limits `GainDev` to 1",
        "warning: the game turns `RandomPlayPos` on only if it is exactly 1",
        "warning: the game ignores the interval of a `Sample` that has no intervalDev",
    ]);
    let values = |loaded: &Loaded| {
        let sound = loaded.sound("a");
        let intervals = [0, 1].map(|index| sound.samples[index].interval);
        let gains = [loaded.definitions.buses[1].gain, sound.gain, sound.gain_dev];
        (gains, sound.random_play_pos, intervals)
    };
    assert_eq!(values(&loaded), ([1.0; 3], false, [0.0, 2.0]));
    let modern = load(text).reports(&[
        "warning: `Gain` must be from 0 to 1000",
        "warning: `RandomPlayPos` must be 0 or 1",
    ]);
    assert_eq!(values(&modern), ([2.0, 1000.0, 1.5], true, [2.0, 2.0]));
    game_sound("Gain(-1);").reports(&["warning: `Gain` must be from 0 to 1000"]);
}

#[test]
fn inherit_overwrites_what_is_above_it_even_with_a_default() {
    let loaded = load_as_game(
        r#"Sound() { Name("base"); Gain(0.5); Pan(1); }
        Sound() { Name("a"); Gain(0.9); Pitch(2); Pan(1); Group("g"); LowPass(500);
            Inherit("base"); Priority(0.25); }"#,
    )
    .reports(&[
        "error: `Gain` is lost under a later `Inherit`",
        "error: `Pitch` is lost under a later `Inherit`",
    ])
    .shows(0, &["the game uses 0.5", "move `Inherit` up"]);
    let sound = loaded.sound("a");
    assert_eq!(
        [
            sound.gain,
            sound.pitch,
            sound.pan,
            sound.low_pass,
            sound.priority
        ],
        [0.5, 1.0, 1.0, 500.0, 0.25]
    );
    assert!(sound.group.is_some());
}

#[test]
fn a_missing_parent_overwrites_nothing_but_the_risk_is_named() {
    let loaded = game_sound(r#"Pitch(2); Inherit("stock");"#).reports(&[
        "warning: `Pitch` will be lost under a later `Inherit`",
        "error: no sound named `stock`",
    ]);
    assert_eq!(loaded.sound("a").pitch, 2.0);
}

#[test]
fn an_ignored_line_leaves_the_earlier_value() {
    let loaded = load_as_game(
        r#"Bus() { Name("b"); } Sound() { Name("base"); Bus("b"); Gain(0.5); }
        Sound() { Name("a"); Inherit("base"); Inherit("none"); Bus("nowhere"); }"#,
    );
    assert_eq!((loaded.sound("a").gain, loaded.sound("a").bus), (0.5, 1));
}

#[test]
fn inherit_skips_the_group_the_space_distance_and_the_cycle() {
    let loaded = load_as_game(format!(
        r#"Sound() {{ Name("base"); Group("g"); SpaceDistance(3); CyclePlayback(2); MaxInstances(2); }}
        Sound() {{ Name("a"); Inherit("base"); {LIST} }}"#
    ))
    .clean();
    let sound = loaded.sound("a");
    assert_eq!(
        (sound.group, sound.space_distance, sound.cycle),
        (None, 0.0, Cycle::Random)
    );
    assert!(sound.limit.is_some());
}

#[test]
fn a_list_is_handed_down_once_with_its_cycle() {
    let loaded = load_as_game(format!(
        r#"Sound() {{ Name("base"); CyclePlayback(2); {LIST} }}
        Sound() {{ Name("child"); Inherit("base"); CyclePlayback(3); }}
        Sound() {{ Name("grandchild"); Inherit("child"); }}
        Sound() {{ Name("own"); SampleList() {{ Sample("t"); }} Inherit("base"); }}"#
    ))
    .reports(&[
        "warning: `CyclePlayback` has no effect on a list that is inherited",
        "error: `child` has no `SampleList` of its own to pass on",
    ]);
    let child = loaded.sound("child");
    assert_eq!((child.samples.len(), child.cycle), (1, Cycle::InOrder));
    assert!(loaded.sound("grandchild").samples.is_empty());
    assert_eq!(loaded.sound("own").samples[0].name.text(), "t");
}

#[test]
fn inheriting_from_its_own_name_changes_nothing() {
    let loaded =
        game_sound(r#"Gain(0.5); Inherit("a");"#).reports(&["warning: `a` inherits from itself"]);
    assert_eq!(loaded.sound("a").gain, 0.5);
}

#[test]
fn an_unknown_kind_stops_the_sounds_of_its_file() {
    let text = r#"Sound() { Name("a"); } Suond() { Name("b"); } Sound() { Name("c"); }
        Scene() { Name("s"); At(0) { Play("c"); } }"#;
    let loaded = load_as_game(text)
        .reports(&[
            "error: no kind of object named `Suond` -> Sound",
            "error: the game stops reading this file at `Suond`",
            "error: no sound named `c`",
        ])
        .shows(1, &["that leaves out `c`"])
        .shows(2, &["stops reading its file here"]);
    assert_eq!(
        (
            loaded.definitions.sounds.len(),
            loaded.definitions.scenes.len()
        ),
        (1, 1)
    );
    assert_eq!(load(text).definitions.sounds.len(), 2);
}

#[test]
fn a_missing_quote_misnames_an_object_and_its_uses_say_so() {
    let text = "Sound() {\nName(\"step);\nGain(0.5); }\nSoundLayered() { Name(\"walk\"); Layer(\"a\", \"step\"); }";
    let loaded = load_as_game(text)
        .reports(&[
            "error: this name has no closing quote",
            "error: no sound named `step`",
        ])
        .shows(1, &["Name(\"step);", "no closing quote here"]);
    assert_eq!(loaded.sound("step);").gain, 0.5);
    assert!(loaded.sound("walk").parts.is_empty());
    assert_eq!(load(text).sound("walk").parts.len(), 1);
}

#[test]
fn a_plain_sound_wins_a_shared_name() {
    let text = r#"Sound() { Name("a"); } SoundLayered() { Name("a"); Layer("l", "a"); }
        SoundParameterized() { Name("a"); SoundLayered("a"); }
        Switch() { Name("pick"); Value("v"); Case(0, "a"); Case(1, "parameterized:a"); }"#;
    let kinds = |loaded: Loaded| {
        let parts = &loaded.sound("pick").parts;
        [0, 1].map(|case| loaded.definitions.sounds[parts[case].sound].kind)
    };
    assert_eq!(
        kinds(load_as_game(text).clean()),
        [SoundKind::Sound, SoundKind::Parameterized]
    );
    assert_eq!(kinds(load(text).clean()), [SoundKind::Parameterized; 2]);
    let mut all = Rules::Battlefront.precedence().to_vec();
    all.sort();
    assert_eq!(all, SoundKind::ALL);
}

#[test]
fn only_driven_layers_are_steady() {
    let text = r#"Sound() { Name("a"); } SoundLayered() { Name("b"); Layer("l", "a"); }
        SoundParameterized() { Name("c"); SoundLayered("b"); }"#;
    let steady = |loaded: Loaded| ["b", "c"].map(|name| loaded.sound(name).parts[0].is_steady);
    assert_eq!(steady(load_as_game(text)), [false, true]);
    assert_eq!(steady(load(text)), [false, false]);
}

#[test]
fn a_layer_is_a_plain_sound_unless_a_prefix_says_otherwise() {
    let loaded = load_as_game(
        r#"SoundStream() { Name("s"); }
        SoundLayered() { Name("a"); Layer("one", "s"); Layer("two", "stream:s"); }"#,
    )
    .reports(&["error: no sound named `s`"])
    .shows(0, &["`s` is a `SoundStream`, which cannot be used here"]);
    assert_eq!(loaded.sound("a").parts.len(), 1);
}

#[test]
fn clangors_own_kinds_and_properties_keep_the_modern_rules() {
    let loaded = load_as_game(
        r#"Playlist() { Name("a"); Gain(2); Inherit("later"); }
        Playlist() { Name("later"); Gain(0.5); Group("g"); }
        Sound() { Name("b"); ParameterGraph("x", "graph", "Gain"); }
        ParameterGraph() { Name("graph"); ControlPoint(0, 1); }"#,
    )
    .clean();
    let playlist = loaded.sound("a");
    assert_eq!(
        (playlist.gain, playlist.mode_3d, playlist.group),
        (2.0, None, Some(0))
    );
    assert_eq!(loaded.sound("b").mappings.len(), 1);
}
