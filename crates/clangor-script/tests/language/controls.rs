//! A scene's actions on buses, values, spaces and layers, and those that wait for the music.

use crate::{Loaded, load};

fn load_scene(body: &str) -> Loaded {
    load(format!(
        r#"Bus() {{ Name("fx"); }} Snapshot() {{ Name("dazed"); }} Space() {{ Name("hall"); }}
        Sound() {{ Name("hum"); Group("all"); Tempo(90); }} Sound() {{ Name("this/that"); }}
        SoundLayered() {{ Name("jet"); Layer("low", "hum"); }} SoundLayered() {{ Name("car"); Layer("tyres", "hum"); }}
        Switch() {{ Name("any"); Value("v"); Default("jet"); }}
        Scene() {{ Name("s"); At(0) {{ Place("e", 0, 0, 0); }} {body} }}"#
    ))
}

#[test]
fn each_action_takes_its_arguments_in_order() {
    #[rustfmt::skip]
    let expected = [
        (r#"Set("e", "v", 2, 3)"#, r#"Set { emitter: Some(0), name: "v", value: Number(2.0), seconds: Some(3.0) }"#),
        (r#"SetGlobal("v", "wet")"#, r#"Set { emitter: None, name: "v", value: Word("wet"), seconds: None }"#),
        (r#"Unset("e", "v")"#, r#"Unset { emitter: Some(0), name: "v" }"#),
        (r#"UnsetGlobal("v")"#, r#"Unset { emitter: None, name: "v" }"#),
        (r#"Aim("e", 90, 2)"#, "Aim { emitter: 0, degrees: 90.0, seconds: Some(2.0) }"),
        (r#"Listen("e")"#, "Listen { emitter: 0, is_on: true }"),
        (r#"Enter("hall", "e")"#, r#"Enter { space: Some("hall"), emitter: Some(0) }"#),
        ("Leave()", "Enter { space: None, emitter: None }"),
        (r#"Occlude("e", 0.5)"#, "Occlude { emitter: 0, amount: 0.5, seconds: None }"),
        (r#"Obstruct("e", 1, 2)"#, "Obstruct { emitter: 0, amount: 1.0, seconds: Some(2.0) }"),
        (r#"Snapshot("dazed")"#, r#"Snapshot { snapshot: "dazed", weight: 1.0, seconds: None }"#),
        (r#"ScaleGroup("all", "pitch", 2, 3)"#, r#"ScaleGroup { group: "all", output: Pitch, factor: 2.0, seconds: Some(3.0) }"#),
        (r#"PitchBus("fx", 2, 3)"#, r#"SetBus { bus: "fx", control: Pitch, value: 2.0, seconds: Some(3.0) }"#),
        (r#"LowPassBus("fx", 20000)"#, r#"SetBus { bus: "fx", control: LowPass, value: inf, seconds: None }"#),
        (r#"HighPassBus("fx", 90)"#, r#"SetBus { bus: "fx", control: HighPass, value: 90.0, seconds: None }"#),
        (r#"MuteBus("fx")"#, r#"SetBus { bus: "fx", control: Mute, value: 1.0, seconds: None }"#),
        (r#"SoloBus("fx", 0)"#, r#"SetBus { bus: "fx", control: Solo, value: 0.0, seconds: None }"#),
        (r#"PauseBus("fx")"#, r#"SetBus { bus: "fx", control: Pause, value: 1.0, seconds: None }"#),
        (r#"ResumeBus("fx")"#, r#"SetBus { bus: "fx", control: Pause, value: 0.0, seconds: None }"#),
        (r#"Stop("fx")"#, r#"Stop { target: Bus("fx"), seconds: None }"#),
        (r#"Stop("e/tyres")"#, r#"Stop { target: Layer(Emitter(0), "tyres"), seconds: None }"#),
        (r#"Stop("switch:any/low")"#, r#"Stop { target: Layer(Sound("switch:any"), "low"), seconds: None }"#),
        (r#"Stop("this/that")"#, r#"Stop { target: Sound("this/that"), seconds: None }"#),
    ];
    for (written, action) in expected {
        let loaded = load_scene(&format!("At(1) {{ {written}; }}")).clean();
        assert_eq!(
            format!("{:?}", loaded.definitions.scenes[0].cues[1].action),
            action
        );
    }
}

#[test]
fn an_action_on_something_unknown_is_an_error_and_is_left_out() {
    let loaded = load_scene(
        r#"At(1) { Snapshot("dazd"); Enter("hal"); ScaleGroup("al", "Gain", 1); MuteBus("fz");
        Stop("jet/tyres"); Stop("e/lwo"); Stop("jte/low"); }"#,
    )
    .reports(&[
        "error: no snapshot named `dazd` -> dazed",
        "error: no space named `hal` -> hall",
        "error: no group named `al` -> all",
        "error: no bus named `fz` -> fx",
        "error: no layer of `jet` named `tyres`",
        "error: no layer named `lwo` -> low",
        "error: no emitter, sound, group or bus named `jte` -> jet",
    ]);
    assert_eq!(loaded.definitions.scenes[0].cues.len(), 1);
    assert_eq!(loaded.definitions.errors_touching("scene", "s").len(), 7);
}

#[test]
fn actions_wait_for_a_boundary_unless_they_are_movements() {
    let loaded = load_scene(r#"At(1, "Bar") { Play("hum"); Face(90); }"#)
        .reports(&["warning: `Face` does not wait for the bar"]);
    let boundaries = loaded.definitions.scenes[0].cues.iter().map(|cue| cue.on);
    assert!(boundaries.eq([None, Some(clangor_script::Boundary::Bar), None]));
}
