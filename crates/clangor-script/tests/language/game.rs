//! Music, foley, trigger regions, and the scene actions and profile that go with them.

use clangor_script::{Action, Piece, Profile, Rules, SoundKind, hash};

use crate::load;

const FOLEY: &str = r#"Sound() { Name("thud"); } Sound() { Name("crunch"); }
    FoleyFXSoldier() { Name("boots"); Class("scout"); Land("crunch"); Jump(""); }
    FoleyFXGroup() { Name("snow"); FoleyFX("boots"); }"#;
const REGION: &str = r#"SoundStream() { Name("retreat"); }
    Group() { Name("losing"); Reinforcements(0.25); Alliance("retreat"); Empire(""); }
    Region() { Name("hangar"); Group("losing"); }"#;

#[test]
fn music_plays_its_stream_on_that_streams_bus() {
    let loaded = load(
        r#"Music() { Name("a"); SoundStream("s"); Priority(49); FadeOutTime(3);
            MinPlaybackTime(20); MaxPlaybackTime(10); MinInactiveTime(5); }
        Bus() { Name("b"); } SoundStream() { Name("s"); Bus("b"); }"#,
    )
    .clean();
    let music = loaded.sound("a");
    let piece = Piece {
        priority: 49.0,
        min_time: 10.0,
        max_time: Some(10.0),
        rest: 5.0,
    };
    assert_eq!(
        (music.kind, music.piece, music.priority),
        (SoundKind::Music, Some(piece), 1.0)
    );
    assert_eq!((music.parts[0].sound, music.bus), (1, 1));
    assert_eq!((music.fade_in, music.fade_out), (1.0, 3.0));
    assert!(music.has_streams && music.is_endless && loaded.sound("s").piece.is_none());
}

#[test]
fn music_that_cannot_play_is_reported() {
    let loaded = load(
        r#"Music() { Name("a"); } Music() { Name("b"); SoundStream("absent"); MaxPlaybackTime(0); }"#,
    )
    .reports(&[
        "error: `a` has no `SoundStream`",
        "error: no stream named `absent`",
        "warning: this music stops as soon as it starts",
    ]);
    assert!(loaded.sound("b").parts.is_empty());
}

#[test]
fn music_is_never_a_layer_or_a_case() {
    let loaded = load(
        r#"SoundStream() { Name("s"); } Music() { Name("tune"); SoundStream("s"); }
        SoundLayered() { Name("a"); Layer("l", "music:tune"); }
        Switch() { Name("b"); Value("v"); Default("tune"); }"#,
    )
    .reports(&["error: no sound named `tune`"])
    .shows(0, &["`tune` is a `Music`, which cannot be used here"]);
    assert!(loaded.sound("a").parts.is_empty() && loaded.sound("b").parts.is_empty());
}

#[test]
fn the_last_foley_of_a_name_is_used() {
    let later = r#"FoleyFXSoldier() { Name("boots"); Class("scout"); Land("thud"); }"#;
    let loaded = load(format!("{FOLEY}{later}"))
        .reports(&["warning: a later `FoleyFXSoldier` is also named `boots`"]);
    let [(event, sound)] = &loaded.definitions.foley[0].members[0].events[..] else {
        panic!("one event has a sound");
    };
    assert_eq!((*event, sound.text()), (hash("Land"), "thud"));
}

#[test]
fn a_region_holds_its_groups_and_their_sounds() {
    let loaded = load(REGION).clean();
    let stage = &loaded.definitions.regions[0].stages[0];
    assert_eq!((stage.name.text(), stage.reinforcements), ("losing", 0.25));
    assert_eq!(
        (stage.sounds.len(), stage.sounds[0].0),
        (1, hash("Alliance"))
    );
}

#[test]
fn the_names_in_foley_and_regions_are_checked() {
    load(
        r#"FoleyFXSoldier() { Name("f"); Roll("one"); } FoleyFXGroup() { Name("s"); FoleyFX("two"); }
        Group() { Name("g"); CIS("three"); } Region() { Name("r"); Group("four"); }"#,
    )
    .reports(&[
        "warning: `f` has no `Class`, so no soldier uses it",
        "error: no sound named `one`",
        "error: no foley named `two`",
        "error: no sound named `three`",
        "error: no trigger group named `four`",
    ]);
}

fn scene(actions: &str) -> String {
    format!(r#"{FOLEY}{REGION} Scene() {{ Name("s"); At(0) {{ {actions} }} }}"#)
}

#[test]
fn a_scene_drives_foley_regions_and_queued_plays() {
    let loaded = load(scene(
        r#"Place("e", 0, 0, 0); Foley("snow", "scout", "land", "e"); PlayQueued("retreat");
        Region("hangar", "alliance", 0.5, 1, 2, 3, 4); EnableGroup("losing", 0);"#,
    ))
    .clean();
    let cues = &loaded.definitions.scenes[0].cues;
    let actions: Vec<_> = cues.iter().map(|cue| &cue.action).collect();
    assert!(matches!(
        actions[1..],
        [
            Action::Foley {
                emitter: Some(0),
                ..
            },
            Action::Play {
                is_queued: true,
                ..
            },
            Action::Region {
                reinforcements: 0.5,
                centre: [1.0, 2.0, 3.0],
                seconds: 4.0,
                ..
            },
            Action::EnableGroup { is_on: false, .. },
        ]
    ));
}

#[test]
fn the_names_in_those_actions_are_checked() {
    load(scene(
        r#"Foley("snwo", "scout", "Land"); Foley("snow", "scuot", "Land"); Foley("snow", "scout", "Lnad");
        Foley("snow", "scout", "Jump"); Region("hanger", "CIS", 0, 0, 0, 0, 1);
        Region("hangar", "Empyre", 0, 0, 0, 0, 1); EnableGroup("loosing");"#,
    ))
    .reports(&[
        "error: no foley group named `snwo` -> snow",
        "error: no class of `snow` named `scuot` -> scout",
        "error: the event of `Foley` cannot be `Lnad` -> Land",
        "warning: `boots` has no sound for `Jump`",
        "error: no region named `hanger` -> hangar",
        "error: the side of `Region` cannot be `Empyre` -> Empire",
        "error: no trigger group named `loosing` -> losing",
    ]);
}

#[test]
fn the_built_in_profiles_differ_in_how_they_mix() {
    let loaded =
        load(r#"Profile() { Name("p"); Inherit("battlefront"); OneShots(0); MinRate(8); }"#)
            .reports(&["warning: `MinRate` (8) is more than `MaxRate` (4)"]);
    let [modern, game, .., own] = &loaded.definitions.profiles[..] else {
        panic!("profiles are built in");
    };
    let flags = |one: &Profile| {
        let as_modern = [
            one.filters_occlusion,
            one.smooths_graphs,
            one.times_one_shot_layers,
        ];
        (
            one.rules,
            as_modern,
            [
                one.claims_by_bus,
                (one.ducking == clangor_script::DuckingRule::Playing),
            ],
        )
    };
    assert_eq!(flags(modern), (Rules::Modern, [true; 3], [false; 2]));
    assert_eq!(flags(game), (Rules::Battlefront, [false; 3], [true; 2]));
    let numbers = |one: &Profile| {
        let rates = [one.min_rate, one.max_rate];
        (
            one.one_shots,
            one.segments_at_once,
            rates,
            one.roll_off_factor,
        )
    };
    assert_eq!(numbers(modern), (None, None, [1.0 / 1024.0, 64.0], 1.0));
    assert_eq!(numbers(game), (Some(64), Some(1), [0.01, 4.0], 10.0));
    assert_eq!(numbers(own), (None, Some(1), [4.0, 4.0], 10.0));
}
