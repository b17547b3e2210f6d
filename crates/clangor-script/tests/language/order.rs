//! Under the `battlefront` rules, a name must be loaded before it is used.

use crate::{load, load_as_game, load_in_order};

const BASE: &str = r#"Sound() { Name("base"); Gain(0.5); }"#;
const HEIR: &str = r#"Sound() { Name("heir"); Inherit("base"); }"#;
const TOO_LATE: &str = "error: the sound `base` is not loaded yet";

#[test]
fn an_object_later_in_the_file_is_not_loaded() {
    let loaded = load_as_game(format!("{HEIR}\n{BASE}"))
        .reports(&[TOO_LATE])
        .shows(0, &["it is defined later, here", "move it above `heir`"]);
    assert_eq!(loaded.sound("heir").gain, 1.0);
    assert_eq!(loaded.definitions.errors_touching("sound", "heir").len(), 1);
}

#[test]
fn a_file_later_in_any_shared_sequence_is_not_loaded() {
    for sequences in [&[&[0, 1][..]][..], &[&[1, 0], &[0, 1]]] {
        let loaded = load_in_order(&[HEIR, BASE], sequences)
            .reports(&[TOO_LATE])
            .shows(0, &["1.snd:1:16", r#"put "1" before "0""#]);
        assert_eq!(loaded.sound("heir").gain, 1.0);
    }
}

#[test]
fn an_earlier_file_will_do_and_so_will_any_that_shares_no_sequence() {
    for sequences in [&[][..], &[&[1, 0][..]], &[&[0], &[1]], &[&[1, 0, 1]]] {
        let loaded = load_in_order(&[HEIR, BASE], sequences).clean();
        assert_eq!(loaded.sound("heir").gain, 0.5);
    }
}

#[test]
fn a_copy_that_is_loaded_in_time_will_do() {
    let loaded = load_in_order(&[BASE, HEIR, BASE], &[&[2, 1, 0]]);
    assert_eq!(loaded.sound("heir").gain, 0.5);
}

#[test]
fn every_kind_of_reference_needs_the_order_and_one_error_names_them_all() {
    let users = r#"Bus() { Name("child"); Parent("bus"); }
        Bus() { Name("voice"); AttenuateBus("bus"); Attenuation(1); }
        SoundLayered() { Name("stack"); Layer("l", "sound"); }
        SoundParameterized() { Name("driven"); SoundLayered("layered");
            Layer() { Name("l"); ParameterGraph("x", "graph", "gain"); } }
        Space() { Name("room"); I3DL2ReverbPreset("preset"); RoomGain(1); ConnectedList() { Space("space", 1); } }
        Music() { Name("piece"); SoundStream("stream"); }
        Region() { Name("region"); Group("group"); }
        Group() { Name("stage"); CIS("sound"); }
        FoleyFXGroup() { Name("surface"); FoleyFX("foley"); }
        FoleyFXSoldier() { Name("boots"); Class("c"); Jump("sound"); }"#;
    let used = r#"Bus() { Name("bus"); } Sound() { Name("sound"); } SoundStream() { Name("stream"); }
        SoundLayered() { Name("layered"); Layer("l", "sound"); }
        ParameterGraph() { Name("graph"); ControlPoint(0, 1); }
        I3DL2ReverbPreset() { Name("preset"); RoomGain(0); } Space() { Name("space"); }
        Group() { Name("group"); } FoleyFXSoldier() { Name("foley"); Class("c"); }"#;
    load(format!("{users}{used}")).clean();
    load_in_order(&[users, used], &[&[1, 0]]).clean();

    let loaded = load_in_order(&[users, used], &[&[0, 1]])
        .reports(&["error: the bus `bus` is not loaded yet"])
        .shows(0, &["`layered`, `graph`, `preset`, `space`, `stream`, `group`, `foley` and `sound`, in 12 uses"]);
    let definitions = &loaded.definitions;
    assert_eq!(
        (definitions.buses[1].parent, definitions.buses[2].ducking),
        (Some(0), None)
    );
    for name in ["stack", "driven", "piece"] {
        assert!(loaded.sound(name).parts.is_empty(), "{name}");
    }
    assert!(definitions.spaces[1].preset.is_none() && definitions.spaces[1].connections.is_empty());
    assert!(definitions.regions[0].stages.is_empty() && definitions.foley[0].members.is_empty());
}

#[test]
fn a_duplicate_is_checked_since_another_level_may_load_it_alone() {
    let other = r#"Sound() { Name("base"); Bus("nowhere"); }"#;
    load_in_order(&[BASE, other], &[&[0], &[1]]).reports(&[
        "warning: there is already a `Sound` named `base`",
        "error: no bus named `nowhere`",
    ]);
}
