//! Layered and parameterized sounds, switches and graphs.

use clangor_script::{Graph, Limit, Output, Sound, SoundKind, Steal, Value};

use crate::{Loaded, load, summaries};

const PLAIN: &str = r#"Sound() { Name("a"); } Sound() { Name("b"); }"#;

fn load_with_plain(text: &str) -> Loaded {
    load(format!("{PLAIN}{text}"))
}

impl Loaded {
    fn of_kind(&self, kind: SoundKind, name: &str) -> &Sound {
        let mut sounds = self.definitions.sounds.iter();
        sounds
            .find(|sound| sound.kind == kind && sound.name.text() == name)
            .unwrap()
    }

    /// Each part's sound, as `kind:name`.
    fn parts(&self, sound: &Sound) -> Vec<String> {
        let sounds = sound
            .parts
            .iter()
            .map(|part| &self.definitions.sounds[part.sound]);
        sounds
            .map(|sound| format!("{}:{}", sound.kind.word(), sound.name))
            .collect()
    }

    fn graph(&self) -> &Graph {
        self.sound("s").distance_curve.as_ref().unwrap()
    }
}

fn load_graph(points: &str) -> Loaded {
    load(format!(
        r#"ParameterGraph() {{ Name("g"); {points} }} Sound() {{ Name("s"); DistanceCurve("g"); }}"#
    ))
}

/// Layered sounds `0` to `last`, each of which has the next as `width` of its layers.
fn chain(last: usize, width: usize) -> String {
    let link = |index| {
        let next = if index == last {
            "a".to_owned()
        } else {
            format!("{}", index + 1)
        };
        let layers = format!(r#"Layer("l", "{next}");"#).repeat(width);
        format!("SoundLayered() {{ Name(\"{index}\"); {layers} }}\n")
    };
    (0..=last).map(link).collect()
}

#[test]
fn a_graph_is_straight_between_its_points_and_flat_beyond_them() {
    let loaded = load_graph(
        "ControlPoint(0, 0); ControlPoint(1, 2); ControlPoint(1, 5); ControlPoint(3, 4);",
    )
    .clean();
    let at = [f32::NEG_INFINITY, 0.0, 0.5, 1.0, 2.0, 9.0, f32::NAN].map(|x| loaded.graph().at(x));
    assert_eq!(at, [0.0, 0.0, 1.0, 5.0, 4.5, 4.0, 0.0]);
}

#[test]
fn points_out_of_order_are_sorted_and_a_graph_with_none_is_left_out() {
    let loaded = load_graph("ControlPoint(2, 1); ControlPoint(0, 0);")
        .reports(&["warning: the points of `g` are not in order of input"]);
    assert_eq!(loaded.graph().at(1.0), 0.5);
    let loaded = load_graph("").reports(&["error: graph `g` has no points"]);
    assert!(loaded.sound("s").distance_curve.is_none());
}

#[test]
fn every_output_is_read_by_its_name_and_trigger_is_left_out() {
    let words = Output::ALL.map(|output| format!("{output:?}").to_lowercase());
    let line = |word: &str| format!(r#"ParameterGraph("x", "g", "{word}");"#);
    let lines: String = words
        .iter()
        .map(String::as_str)
        .chain(["Trigger"])
        .map(line)
        .collect();
    let loaded = load(format!(
        r#"ParameterGraph() {{ Name("g"); ControlPoint(0, 1); }}
        Sound() {{ Name("s"); Pan(1); RollOff(1); ReverbGain(1); RollIn(1); RollInDistance(1); {lines} }}"#
    ))
    .reports(&["warning: the output `Trigger` has no effect"]);
    let outputs = loaded
        .sound("s")
        .mappings
        .iter()
        .map(|mapping| mapping.output);
    assert!(outputs.eq(Output::ALL));
}

#[test]
fn a_layer_has_its_times_and_the_whole_is_neutral() {
    let loaded = load_with_plain(
        r#"SoundLayered() { Name("l"); Layer("x", "a"); Layer("y", "b", 1, 2, 3, 4); }"#,
    )
    .clean();
    let sound = loaded.sound("l");
    let parts = sound.parts.iter();
    let parts: Vec<_> = parts
        .map(|one| {
            (
                one.name.as_ref().unwrap().text(),
                one.sound,
                one.delay,
                one.delay_dev,
                one.time,
                one.time_dev,
            )
        })
        .collect();
    assert_eq!(
        parts,
        [("x", 0, 0., 0., None, 0.), ("y", 1, 1., 2., Some(3.), 4.)]
    );
    assert_eq!(
        (
            sound.gain,
            sound.pitch,
            sound.play_probability,
            sound.looping
        ),
        (1., 1., 1., false)
    );
}

#[test]
fn a_layer_prefers_a_plain_sound_and_a_case_the_usual_order() {
    let loaded = load_with_plain(
        r#"SoundLayered() { Name("a"); Layer("x", "a"); }
        Switch() { Name("a"); Value("v"); Default("a"); }
        SoundLayered() { Name("l"); Layer("x", "a"); Layer("y", "layered:a"); }
        Switch() { Name("s"); Value("v"); Case(0, "a"); Case(1, "Sound:a"); }"#,
    )
    .clean();
    assert_eq!(
        loaded.parts(loaded.of_kind(SoundKind::Switch, "a")),
        ["layered:a"]
    );
    assert_eq!(loaded.parts(loaded.sound("l")), ["sound:a", "layered:a"]);
    assert_eq!(loaded.parts(loaded.sound("s")), ["switch:a", "sound:a"]);
}

#[test]
fn a_switch_keeps_its_first_case_for_each_value_and_its_default_last() {
    let loaded = load_with_plain(
        r#"Switch() { Name("s"); Default("b"); Value("surface");
        Case("grass", "a"); Case(2.5, "b"); Case("GRASS", "b"); Case(2.50, "a"); }"#,
    )
    .reports(&[
        "warning: `s` already has a case for `GRASS`",
        "warning: `s` already has a case for 2.5",
    ]);
    let sound = loaded.sound("s");
    assert_eq!(sound.selector.as_ref().unwrap().text(), "surface");
    assert_eq!(loaded.parts(sound), ["sound:a", "sound:b", "sound:b"]);
    let cases: Vec<_> = sound.parts.iter().map(|part| &part.case).collect();
    assert!(matches!(
        cases[..],
        [Some(Value::Word(_)), Some(Value::Number(2.5)), None]
    ));
}

#[test]
fn a_parameterized_sound_adds_graphs_to_its_layered_sound_and_takes_its_defaults() {
    let loaded = load_with_plain(
        r#"ParameterGraph() { Name("g"); ControlPoint(0, 1); }
        SoundParameterized() { Name("p"); SoundLayered("l"); Steal("oldest"); FadeInTime(1);
            Layer() { Name("y"); ParameterGraph("speed", "g", "Gain"); }
            Layer() { Name("Y"); ParameterGraph("speed", "g", "Pitch"); } }
        SoundLayered() { Name("l"); MaxInstances(2); FadeInTime(3); FadeOutTime(4); Layer("x", "a"); Layer("y", "b", 5); }"#,
    )
    .clean();
    let sound = loaded.sound("p");
    let counts = |sound: &Sound| [0, 1].map(|index| sound.parts[index].mappings.len());
    assert_eq!((counts(sound), counts(loaded.sound("l"))), ([0, 2], [0, 0]));
    assert_eq!(
        (sound.fade_in, sound.fade_out, sound.parts[1].delay),
        (1., 4., 5.)
    );
    assert_eq!(
        sound.limit,
        Some(Limit {
            instances: 2,
            steal: Steal::Oldest
        })
    );
}

#[test]
fn a_whole_knows_the_bus_the_streams_and_the_loops_of_its_parts() {
    let loaded = load(
        r#"Bus() { Name("fx"); } Bus() { Name("near"); Parent("fx"); } Bus() { Name("far"); Parent("fx"); }
        SoundLayered() { Name("timed"); Layer("x", "p", 0, 0, 2); Layer("y", "tick"); }
        Switch() { Name("open"); Value("v"); Default("p"); }
        SoundParameterized() { Name("p"); SoundLayered("inner"); }
        SoundLayered() { Name("inner"); Layer("x", "wind"); }
        SoundStream() { Name("wind"); Bus("far"); Looping(1); } Sound() { Name("tick"); Bus("near"); }"#,
    )
    .clean();
    let facts = |name| {
        let sound = loaded.sound(name);
        (
            loaded.definitions.buses[sound.bus].name.text(),
            sound.has_streams,
            sound.is_endless,
        )
    };
    assert_eq!(facts("timed"), ("fx", true, false));
    assert_eq!(facts("open"), ("far", true, true));
    assert_eq!(facts("p"), ("far", true, true));
    assert_eq!(facts("tick"), ("near", false, false));
}

#[test]
fn the_common_bus_is_found_between_any_two_of_a_deep_tree() {
    const COUNT: usize = 40;
    let parent = |bus: usize| bus - if bus.is_multiple_of(7) { 5 } else { 1 };
    let mut text = r#"Bus() { Name("0"); } Sound() { Name("0"); Bus("0"); }"#.to_owned();
    for bus in 1..COUNT {
        text += &format!(
            r#"Bus() {{ Name("{bus}"); Parent("{}"); }} Sound() {{ Name("{bus}"); Bus("{bus}"); }}"#,
            parent(bus)
        );
    }
    let pairs = (0..COUNT).flat_map(|a| (0..COUNT).map(move |b| (a, b)));
    for (a, b) in pairs.clone() {
        text += &format!(
            r#"SoundLayered() {{ Name("{a} {b}"); Layer("a", "{a}"); Layer("b", "{b}"); }}"#
        );
    }
    let loaded = load(text).clean();
    for (mut a, mut b) in pairs {
        let found = &loaded.definitions.buses[loaded.sound(&format!("{a} {b}")).bus];
        while a != b {
            (a, b) = (parent(a.max(b)), a.min(b));
        }
        assert_eq!(found.name.text(), a.to_string());
    }
}

#[test]
fn a_cycle_of_parts_is_an_error_and_loses_one_part() {
    let loaded = load_with_plain(
        r#"SoundLayered() { Name("l"); Layer("x", "s"); }
        Switch() { Name("s"); Value("v"); Case(0, "p"); Default("a"); }
        SoundParameterized() { Name("p"); SoundLayered("l"); }
        SoundLayered() { Name("own"); Layer("x", "own"); Layer("y", "a"); }"#,
    )
    .reports(&[
        "error: a sound is a part of itself: `l` to `s` to `l`",
        "error: a sound is a part of itself: `own` to `own`",
    ]);
    assert_eq!(loaded.parts(loaded.sound("s")), ["sound:a"]);
    assert_eq!(loaded.parts(loaded.sound("own")), ["sound:a"]);
    assert_eq!(
        loaded
            .definitions
            .errors_touching("parameterized", "p")
            .len(),
        1
    );
}

#[test]
fn sounds_nest_eight_deep_and_no_deeper() {
    load_with_plain(&chain(7, 1)).clean();
    let loaded =
        load_with_plain(&chain(8, 1)).reports(&["error: `0` nests sounds more than 8 deep"]);
    assert!(loaded.sound("0").parts.is_empty());
    assert!(!load_with_plain(&chain(20_000, 1)).diagnostics.is_empty());
}

#[test]
fn a_sound_has_1024_parts_in_all_and_no_more() {
    load_with_plain(&chain(0, 1024)).clean();
    let loaded =
        load_with_plain(&chain(0, 1030)).reports(&["error: `0` has more than 1024 parts in all"]);
    assert_eq!(loaded.sound("0").parts.len(), 1024);
    // Each layer of the outer sound brings 32 more with it.
    let loaded =
        load_with_plain(&chain(1, 32)).reports(&["error: `0` has more than 1024 parts in all"]);
    assert_eq!(loaded.sound("0").parts.len(), 31);
}

#[test]
fn a_sound_missing_from_layers_cases_and_scenes_is_one_error() {
    let loaded = load(
        r#"Sound() { Name("boom"); }
        SoundLayered() { Name("l"); Layer("x", "bom"); Layer("y", "boom"); }
        Switch() { Name("s"); Value("v"); Default("bom"); } Scene() { Name("c"); At(0) { Play("bom"); } }"#,
    )
    .reports(&["error: no sound named `bom` -> boom"]);
    assert!(
        loaded.diagnostics[0]
            .to_string()
            .contains("first of 3 uses")
    );
    assert_eq!(loaded.parts(loaded.sound("l")), ["sound:boom"]);
}

#[test]
fn what_a_whole_cannot_do_without_is_reported() {
    load_with_plain(
        r#"SoundLayered() { Name("empty"); } Switch() { Name("s"); Default("a"); }
        SoundParameterized() { Name("p"); } SoundParameterized() { Name("q"); SoundLayered("emty"); }
        SoundLayered() { Name("l"); Layer("engine", "a"); }
        SoundParameterized() { Name("r"); SoundLayered("l"); Layer() { Name("engin"); } Layer() { } }"#,
    )
    .reports(&[
        "warning: `empty` has no layers",
        "error: `s` has no `Value`",
        "error: `p` has no `SoundLayered`",
        "error: no layered sound named `emty` -> empty",
        "warning: `l` has no layer named `engin` -> engine",
        "error: this `Layer` has no `Name`, and is left out",
    ]);
}

#[test]
fn errors_reach_a_sound_through_its_parts_and_their_graphs() {
    let loaded = load(
        r#"ParameterGraph() { Name("g"); } Sound() { Name("a"); DistanceCurve("g"); } Sound() { Name("b"); }
        SoundLayered() { Name("l"); Layer("x", "a"); } Switch() { Name("s"); Value("v"); Default("l"); }"#,
    );
    let touching = |kind, name| summaries(&loaded.definitions.errors_touching(kind, name));
    assert_eq!(touching("switch", "s"), ["error: graph `g` has no points"]);
    assert_eq!(touching("sound", "b"), [""; 0]);
}
