//! Warnings for what loads and still cannot be heard.

use crate::{load, load_sound};

const GRAPH: &str = r#"ParameterGraph() { Name("g"); ControlPoint(0, 1); }"#;

#[track_caller]
fn warns(text: &str, message: &str) {
    load(format!("{GRAPH}{text}")).reports(&[&format!("warning: {message}")]);
}

#[test]
fn a_sounds_properties_that_need_or_defeat_one_another_warn() {
    for (properties, message) in [
        (
            r#"Steal("oldest");"#,
            "`Steal` has no effect without `MaxInstances`",
        ),
        (
            "LowPass(100); HighPass(200);",
            "`HighPass` (200) is above `LowPass` (100), so little is left",
        ),
        (
            "ConeOuterGain(0.5);",
            "`ConeOuterGain` has no effect without a cone",
        ),
        (
            "ConeInnerAngle(90); ConeOuterAngle(45);",
            "`ConeInnerAngle` (90) is wider than `ConeOuterAngle` (45)",
        ),
        (
            "ConeInnerAngle(90); Mode3D(0);",
            "`ConeInnerAngle` has no effect on a 2D sound",
        ),
        (
            "BeatsPerBar(3);",
            "`BeatsPerBar` has no effect without a `Tempo`",
        ),
        (
            r#"DistanceCurve("g"); MinDistance(500);"#,
            "`MinDistance` has no effect beside a `DistanceCurve`",
        ),
        (
            r#"ParameterGraph("x", "g", "Pan");"#,
            "this scales `Pan`, which is 0 or unused in `a`",
        ),
        (
            r#"DistanceCurve("g"); ParameterGraph("x", "g", "MaxDistance");"#,
            "this scales `MaxDistance`, which is 0 or unused in `a`",
        ),
        (
            r#"StartOn("bar");"#,
            "there is no bar to wait for, since no sound has a `Tempo`",
        ),
        (
            r#"StartOn("marker"); Tempo(90);"#,
            "there is no marker to wait for, since no sound has a `Marker`",
        ),
    ] {
        warns(
            &format!(r#"Sound() {{ Name("a"); {properties} }}"#),
            message,
        );
    }
}

#[test]
fn a_buss_properties_that_need_or_defeat_one_another_warn() {
    for (properties, message) in [
        (
            "Attenuation(0.5);",
            "`Attenuation` has no effect without `AttenuateBus`",
        ),
        (
            r#"AttenuateBus("b");"#,
            "`AttenuateBus` has no effect without `Attenuation`",
        ),
        (
            r#"AttenuateBus("a"); Attenuation(1);"#,
            "`a` turns itself down",
        ),
        (
            r#"AttenuateBus("Root"); Attenuation(1);"#,
            "`a` turns itself down, since it feeds `Root`",
        ),
        ("Mute(0);", "`Mute(0)` does the same as `Mute(1)`"),
        (
            "Compressor(0.5, 1);",
            "`Compressor` has no effect at a ratio of 1",
        ),
        (
            r#"Steal("quietest");"#,
            "`Steal` has no effect without `MaxInstances`",
        ),
    ] {
        warns(
            &format!(r#"Bus() {{ Name("a"); {properties} }} Bus() {{ Name("b"); }}"#),
            message,
        );
    }
}

#[test]
fn other_objects_that_cannot_be_heard_warn() {
    for (text, message) in [
        (
            r#"SoundGroup() { Name("a"); }"#,
            "no sound is in the group `a`",
        ),
        (
            r#"I3DL2ReverbPreset() { Name("p"); RoomGain(1); }"#,
            "the reverb `p` is silent",
        ),
        (
            r#"I3DL2ReverbPreset() { Name("p"); RoomGain(0); } Space() { Name("s"); I3DL2ReverbPreset("p"); }"#,
            "the reverb is silent in `s`",
        ),
        (
            r#"Space() { Name("s"); Box(0, 0, 0, 5, 0, 5); }"#,
            "this `Box` has no volume",
        ),
        (
            r#"Sound() { Name("a"); } SoundLayered() { Name("l"); Layer("x", "a", 0, 0, 0); }"#,
            "this layer plays for 0 seconds",
        ),
        (
            r#"Sound() { Name("a"); } SoundLayered() { Name("l"); Layer("x", "a"); } SoundParameterized()
            { Name("p"); SoundLayered("l"); Layer() { Name("x"); ParameterGraph("v", "g", "RollOff"); } }"#,
            "this scales `RollOff`, which is 0 or unused in `a`",
        ),
    ] {
        warns(text, message);
    }
}

#[test]
fn a_scene_that_sets_what_nothing_reads_warns_once() {
    for (actions, message) in [
        (
            r#"Set("e", "sped", 1); SetGlobal("sped", 2);"#,
            "nothing reads the value `sped` -> speed",
        ),
        (
            r#"Set("e", "time", 1);"#,
            "the engine gives `time` its value itself",
        ),
        (
            r#"Set("e", "depth", 1);"#,
            "only a bus reads `depth`, and a bus has no emitter",
        ),
        (
            r#"Set("e", "surface", 1);"#,
            "nothing reads `surface` as a number",
        ),
        (
            r#"Set("e", "surface", "gras");"#,
            "no switch on `surface` has a case for `gras` -> grass",
        ),
        (
            r#"Set("e", "surface", "grass", 2);"#,
            "only a number can change over time",
        ),
        (
            r#"ScaleGroup("all", "Pan", 2);"#,
            "this scales `Pan`, which is 0 or unused in every sound of `all`",
        ),
    ] {
        let text = format!(
            r#"Sound() {{ Name("a"); Group("all"); ParameterGraph("speed", "g", "Pitch"); }}
            Bus() {{ Name("b"); ParameterGraph("depth", "g", "Gain"); }}
            Switch() {{ Name("step"); Value("surface"); Case("grass", "a"); }}
            Scene() {{ Name("s"); At(0) {{ Place("e", 0, 0, 0); {actions} }} }}"#
        );
        warns(&text, message);
    }
}

#[test]
fn a_template_is_judged_by_its_heirs_and_warned_of_once() {
    let template = r#"Sound() { Name("t"); Steal("oldest"); ParameterGraph("x", "g", "Pan"); MaxDistance(9); }"#;
    let heir = |name, own| format!(r#"Sound() {{ Name("{name}"); Inherit("t"); {own} }}"#);
    let whole = r#"MaxInstances(1); Pan(1); DistanceCurve("g");"#;
    load([GRAPH, template, &heir("a", whole)].concat()).clean();
    warns(
        &[template, &heir("a", "Pan(1);"), &heir("b", "Pan(1);")].concat(),
        "`Steal` has no effect without `MaxInstances`",
    );
}

#[test]
fn what_an_spu_preset_defeats_warns() {
    let project = |reverb: &str, space: &str| {
        format!(
            r#"I3DL2ReverbPreset() {{ Name("p"); SpuPreset("hall"); RoomGain(1); {reverb} }}
            Space() {{ Name("s"); I3DL2ReverbPreset("p"); RoomGain(1); {space} }}"#
        )
    };
    for property in ["DecayTime", "ERDelay", "ReverbGain", "RoomHFGain"] {
        warns(
            &project(&format!("{property}(0.1);"), ""),
            &format!("`{property}` has no effect beside `SpuPreset`"),
        );
    }
    warns(
        &project("", "RoomHFGain(1);"),
        "`RoomHFGain` has no effect on `p`, which has an `SpuPreset`",
    );
    load(project("HFReference(3000);", "OcclusionHFGain(0.5);")).clean();
}

#[test]
fn writing_a_default_out_is_no_fault() {
    load_sound(r#"Steal("none"); ReverbGain(1); SpaceDistance(2); Group(""); DistanceCurve("");"#)
        .clean();
    load(r#"Bus() { Name("a"); AttenuateBus(""); Attenuation(0); AttenuationLeadIn(1); }"#).clean();
}

#[test]
fn names_with_one_hash_warn_only_where_they_could_be_mistaken() {
    for text in [
        r#"Sound() { Name("costarring"); } SoundStream() { Name("liquid"); }"#,
        r#"Bus() { Name("costarring"); } Sound() { Name("a"); Bus("liquid"); } Sound() { Name("b"); Bus("Liquid"); }"#,
        r#"Sound() { Name("a"); Group("costarring"); } Sound() { Name("b"); Group("liquid"); }"#,
        r#"Sound() { Name("a"); SampleList() { Sample("costarring"); Sample("liquid"); } }"#,
        r#"Sound() { Name("a"); ParameterGraph("costarring", "g", "Gain"); ParameterGraph("liquid", "g", "Gain"); }"#,
    ] {
        warns(
            text,
            "`liquid` has the same hash as `costarring`, so they are one name",
        );
    }
    load(r#"Sound() { Name("costarring"); } Bus() { Name("liquid"); }"#).clean();
}
