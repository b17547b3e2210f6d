use serde_json::json;

use crate::desk::Desk;

/// Four kinds named `beep`, with the plain one, that can be told apart by their levels.
const NAMESAKES: &str = r#"
SoundGroup() { Name("quiet"); Gain(0.25); }
Sound() { Name("faint"); Inherit("beep"); Group("quiet"); }
SoundLayered() { Name("beep"); Layer("a", "beep"); Layer("b", "beep"); }
ParameterGraph() { Name("half"); ControlPoint(0, 0.5); }
SoundParameterized() { Name("beep"); SoundLayered("beep"); Layer() { Name("b"); ParameterGraph("time", "half", "Gain"); } }
Switch() { Name("beep"); Value("mood"); Case("loud", "layered:beep"); Default("faint"); }
"#;

#[test]
fn a_shared_name_means_the_switch_and_a_prefix_reaches_each_of_the_others() {
    let desk = Desk::with(NAMESAKES);
    for (name, peak) in [
        ("beep", 0.0625),
        ("parameterized:beep", 0.375),
        ("Layered:beep", 0.5),
        ("sound:beep", 0.25),
    ] {
        let found = desk.render(&format!("--sound {name}"))[0].peak();
        assert!((found - peak).abs() < 1e-4, "{name} peaks at {found}");
    }
}

#[test]
fn a_layered_sound_lasts_until_its_last_layer_ends() {
    let desk = Desk::with(
        r#"SoundLayered() { Name("echo"); Layer("a", "beep"); Layer("b", "beep", 0.5); }"#,
    );
    let [left, _] = desk.render("--sound echo");
    assert_eq!((left[0], left[23_999], left[24_000]), (0.25, 0.0, 0.25));
    assert!((28_800..29_400).contains(&left.len()), "{}", left.len());
}

#[test]
fn an_error_in_a_part_stops_the_whole() {
    let desk = Desk::with(
        r#"Sound() { Name("lost"); SampleList() { Sample("absent"); } }
        SoundLayered() { Name("both"); Layer("a", "beep"); Layer("b", "lost"); }
        Switch() { Name("loop"); Value("v"); Case(1, "beep"); Default("loop"); }"#,
    );
    desk.run("render p --sound both -o out.wav", 1).mentions(&[
        "no sample named `absent`",
        "layered sound `both` cannot be played",
    ]);
    desk.run("render p --sound loop -o out.wav", 1)
        .mentions(&["a sound is a part of itself"]);
    assert!(desk.outputs().is_empty());
}

#[test]
fn every_kind_is_listed_under_its_word() {
    let others = r#"Snapshot() { Name("s"); Bus() { Name("Root"); Gain(0.5); } }
        I3DL2ReverbPreset() { Name("r"); RoomGain(0); } Space() { Name("hall"); } Language() { Name("en"); }"#;
    let listed = Desk::with(&[NAMESAKES, others].concat())
        .run("list p --json", 0)
        .json();
    let kinds: Vec<_> = (0..10).map(|index| &listed[index]["kind"]).collect();
    assert_eq!(
        json!(kinds),
        json!([
            "sound_group",
            "sound",
            "layered",
            "graph",
            "parameterized",
            "switch",
            "snapshot",
            "reverb",
            "space",
            "language"
        ])
    );
    let switch = json!({ "Value": "mood", "Case": [{ "value": "loud", "sound": "layered:beep" }], "Default": "faint" });
    assert_eq!(listed[5]["properties"], switch);
    assert_eq!(
        listed[6]["properties"],
        json!({ "Bus": [{ "Name": "Root", "Gain": 0.5 }] })
    );
}
