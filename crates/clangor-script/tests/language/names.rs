//! Hashes, references, duplicates, inheritance and buses.

use clangor_script::{Cycle, Platform, hash};

use crate::{load, load_for, summaries};

#[test]
fn hashes_equal_those_in_munged_files() {
    assert_eq!(hash("Name"), 0x8D39_BDE6);
    assert_eq!(hash("ROOT"), 0x20FD_0E45);
    assert_eq!(hash("hot_amb_wind"), 0x7A84_9CDE);
    assert_eq!(hash(""), 0);
}

#[test]
fn inherit_gives_defaults_wherever_it_stands_and_from_any_file() {
    let children = br#"Sound() { Name("a"); Gain(0.5); MaxDistance(30); Inherit("MIDDLE"); }
        Sound() { Name("b"); Inherit("middle"); Group(""); SampleList() { Sample("own"); } }"#;
    let parents = br#"Sound() { Name("middle"); Inherit("base"); Pitch(2); }
        Sound() { Name("base"); Gain(0.1); Pitch(3); Group("g"); CyclePlayback(2); SampleList() { Sample("s"); } }"#;
    let loaded = load_for(Platform::Pc, &[children, parents]).clean();
    let (a, b) = (loaded.sound("a"), loaded.sound("b"));
    assert_eq!(
        (a.gain, a.pitch, a.cycle, a.falloff.mute_distance),
        (0.5, 2.0, Cycle::InOrder, 30.0)
    );
    assert_eq!(
        (
            loaded.definitions.groups[a.group.unwrap()].name.text(),
            a.samples[0].name.text()
        ),
        ("g", "s")
    );
    assert_eq!(
        (&b.group, b.samples.len(), b.samples[0].name.text()),
        (&None, 1, "own")
    );
}

#[test]
fn the_longest_chain_resolves() {
    let link = |index| {
        format!(
            "Sound() {{ Name(\"{index}\"); Inherit(\"{}\"); }}\n",
            index + 1
        )
    };
    let chain: String = (0..64).map(link).collect();
    let loaded = load(chain + r#"Sound() { Name("64"); Gain(0.5); }"#).clean();
    assert_eq!(loaded.sound("0").gain, 0.5);
}

#[test]
fn a_cycle_of_inheritance_is_one_error() {
    let loaded = load(
        r#"Sound() { Name("a"); Inherit("b"); } Sound() { Name("b"); Inherit("a"); Gain(0.5); }
        Sound() { Name("c"); Inherit("c"); }"#,
    )
    .reports(&[
        "error: `Inherit` goes round in a circle: `a` to `b` to `a`",
        "warning: `c` inherits from itself",
    ]);
    assert_eq!(loaded.sound("a").gain, 0.5);
}

#[test]
fn the_first_duplicate_wins_and_each_kind_has_its_own_names() {
    let first = br#"Sound() { Name("a"); Gain(0.5); } Bus() { Name("a"); }"#;
    let second = br#"Sound() { Name("A"); Inherit("a"); Gain(0.25); }"#;
    let loaded = load_for(Platform::Pc, &[first, second])
        .reports(&["warning: there is already a `Sound` named `A`"]);
    assert_eq!(
        (loaded.definitions.sounds.len(), loaded.sound("a").gain),
        (1, 0.5)
    );
    let shown = loaded.diagnostics[0].to_string();
    assert!(
        shown.contains("1.snd:1:16") && shown.contains("0.snd:1:16"),
        "{shown}"
    );
}

#[test]
fn different_names_with_one_hash_are_told_apart_from_duplicates() {
    load(r#"Sound() { Name("costarring"); } Sound() { Name("liquid"); }"#)
        .reports(&["warning: `liquid` has the same hash as the `Sound` named `costarring`"]);
}

#[test]
fn one_missing_name_is_one_error_that_touches_every_user() {
    let loaded = load(
        r#"Sound() { Name("template"); }
        Sound() { Name("a"); Inherit("tempalte"); } Sound() { Name("b"); Inherit("tempalte"); }
        Sound() { Name("heir"); Inherit("b"); Gain(x); } Sound() { Name("early"); } Pitch(2);"#,
    );
    let missing = "error: no sound named `tempalte` -> template";
    let own = "error: `Gain` must be a number, not `x`";
    let stray = "error: `Pitch` is outside any object";
    let loaded = loaded.reports(&[missing, own, stray]);
    assert!(
        loaded.diagnostics[0]
            .to_string()
            .contains("first of 2 uses")
    );
    let touching = |name| summaries(&loaded.definitions.errors_touching("sound", name));
    assert_eq!(touching("a"), [missing]);
    assert_eq!(touching("HEIR"), [own, missing]);
    assert_eq!(touching("early"), [stray]);
    assert_eq!(touching("template"), [""; 0]);
}

fn tree(loaded: &crate::Loaded) -> Vec<(&str, Option<usize>, f32)> {
    let buses = loaded.definitions.buses.iter();
    buses
        .map(|bus| (bus.name.text(), bus.parent, bus.gain))
        .collect()
}

#[test]
fn buses_follow_their_parents_and_a_project_may_set_the_root() {
    let loaded = load(
        r#"Sound() { Name("a"); Bus("steps"); }
        Bus() { Name("steps"); Parent("effects"); Gain(0.25); }
        Bus() { Name("effects"); Parent("ROOT"); }
        Bus() { Name("root"); Gain(0.5); }"#,
    )
    .clean();
    assert_eq!(
        tree(&loaded),
        [
            ("root", None, 0.5),
            ("effects", Some(0), 1.0),
            ("steps", Some(1), 0.25)
        ]
    );
    assert_eq!(loaded.sound("a").bus, 2);
}

#[test]
fn a_bus_with_no_way_to_the_root_is_joined_to_it() {
    let loaded = load(
        r#"Bus() { Name("a"); Parent("b"); } Bus() { Name("b"); Parent("a"); }
        Bus() { Name("c"); Parent("Rot"); } Bus() { Name("Root"); Parent("c"); }"#,
    )
    .reports(&[
        "error: `Parent` goes round in a circle: `a` to `b` to `a`",
        "error: no bus named `Rot` -> Root",
        "error: `Root` cannot have a parent",
    ]);
    assert_eq!(
        tree(&loaded),
        [
            ("Root", None, 1.0),
            ("b", Some(0), 1.0),
            ("a", Some(1), 1.0),
            ("c", Some(0), 1.0)
        ]
    );
}
