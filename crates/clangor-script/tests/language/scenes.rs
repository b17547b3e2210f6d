//! Scenes, from text to cues.

use clangor_script::{Action, BusControl, Target};

use crate::{Loaded, load};

fn load_scene(body: &str) -> Loaded {
    load(format!(
        r#"Sound() {{ Name("roar"); Group("engines"); }} Scene() {{ Name("s"); {body} }}"#
    ))
}

fn actions(loaded: &Loaded) -> Vec<Action> {
    let cues = loaded.definitions.scenes[0].cues.iter();
    cues.map(|cue| cue.action.clone()).collect()
}

#[test]
fn every_action_takes_its_arguments_in_order() {
    let loaded = load_scene(
        r#"At(0) { Listener(1, 2, 3); MoveListener(4, 5, 6, 7); Face(90); Place("jet", 1, 2, 3);
        Move("car", 4, 5, 6, 7); Play("roar"); Play("roar", "car"); PlayAt("roar", 4, 0, -9);
        Stop("jet", 0.5); Pause("roar"); Resume("engines", 2); Seek("jet", 1.5); Gain("jet", 0.5, 2);
        Pitch("jet", 2); Pan("jet", -1, 3); FadeBus("Root", 0, 1); Remove("car"); }"#,
    )
    .clean();
    let Loaded { definitions, .. } = &loaded;
    let sound = || definitions.sounds[0].name.clone();
    let group = definitions.groups[0].name.clone();
    let jet = || Target::Emitter(0);
    assert_eq!(
        actions(&loaded),
        [
            Action::Listener {
                position: [1., 2., 3.]
            },
            Action::MoveListener {
                to: [4., 5., 6.],
                seconds: 7.
            },
            Action::Face {
                degrees: 90.,
                seconds: None
            },
            Action::Place {
                emitter: 0,
                position: [1., 2., 3.]
            },
            Action::Move {
                emitter: 1,
                to: [4., 5., 6.],
                seconds: 7.
            },
            Action::Play {
                note: None,
                is_queued: false,
                sound: sound(),
                emitter: None
            },
            Action::Play {
                note: None,
                is_queued: false,
                sound: sound(),
                emitter: Some(1)
            },
            Action::PlayAt {
                sound: sound(),
                position: [4., 0., -9.]
            },
            Action::Stop {
                target: jet(),
                seconds: Some(0.5)
            },
            Action::Pause {
                target: Target::Sound(sound()),
                seconds: None
            },
            Action::Resume {
                target: Target::Group(group),
                seconds: Some(2.)
            },
            Action::Seek {
                target: jet(),
                position: 1.5
            },
            Action::Gain {
                target: jet(),
                value: 0.5,
                seconds: Some(2.)
            },
            Action::Pitch {
                target: jet(),
                value: 2.,
                seconds: None
            },
            Action::Pan {
                target: jet(),
                value: -1.,
                seconds: Some(3.)
            },
            Action::SetBus {
                bus: definitions.buses[0].name.clone(),
                control: BusControl::Gain,
                value: 0.,
                seconds: Some(1.)
            },
            Action::Remove { emitter: 1 },
        ]
    );
}

#[test]
fn cues_are_in_order_of_time_and_name_an_exact_frame_an_hour_in() {
    let loaded =
        load_scene("At(3600.0000625) { Face(3); } At(1) { Face(1); } At(1) { Face(2); }").clean();
    assert_eq!(
        actions(&loaded),
        [1., 2., 3.].map(|degrees| Action::Face {
            degrees,
            seconds: None
        })
    );
    let last = &loaded.definitions.scenes[0].cues[2];
    assert_eq!((last.time * 48_000.0).round(), 172_800_003.0);
}

#[test]
fn an_emitter_hides_a_sound_of_the_same_name() {
    let loaded = load_scene(r#"At(0) { Place("roar", 0, 0, 0); Stop("roar"); }"#).clean();
    assert_eq!(
        actions(&loaded)[1],
        Action::Stop {
            target: Target::Emitter(0),
            seconds: None
        }
    );
}

#[test]
fn unknown_names_are_errors_and_only_plays_remain() {
    let loaded = load_scene(r#"At(0) { Play("raor"); Stop("engine"); FadeBus("rot", 0); }"#)
        .reports(&[
            "error: no sound named `raor` -> roar",
            "error: no emitter, sound, group or bus named `engine` -> engines",
            "error: no bus named `rot` -> Root",
        ]);
    assert!(matches!(actions(&loaded)[..], [Action::Play { .. }]));
    assert_eq!(loaded.definitions.errors_touching("scene", "s").len(), 3);
}

#[test]
fn an_emitter_needs_a_place_when_it_is_used() {
    let loaded = load_scene(
        r#"At(1) { Place("jet", 1, 0, 0); Remove("jet"); Play("roar", "jet"); }
        At(0) { Play("roar", "jet"); Play("roar", "jte"); }"#,
    )
    .reports(&[
        "warning: emitter `jet` is used after it is removed",
        "warning: emitter `jet` is used before it is placed",
        "error: no emitter named `jte` -> jet",
    ]);
    assert_eq!(loaded.definitions.scenes[0].emitters.len(), 2);
}

#[test]
fn times_outside_the_scene_warn() {
    let loaded = load_scene(r#"Duration(2); At(-1) { Face(1); } At(3) { }"#).reports(&[
        "warning: the time of `At` must be from 0 to 86400",
        "warning: `At(3)` comes after the scene's `Duration` (2)",
    ]);
    let scene = &loaded.definitions.scenes[0];
    assert_eq!(
        (scene.duration, scene.cues.len(), scene.cues[0].time),
        (Some(2.0), 1, 0.0)
    );
}

#[test]
fn an_unclosed_at_does_not_swallow_the_next() {
    let loaded = load_scene("At(0) { Face(1); At(1) { Face(2); }")
        .reports(&["error: this `At` has no closing `}`"]);
    assert_eq!(loaded.definitions.scenes[0].cues[1].time, 1.0);
}
