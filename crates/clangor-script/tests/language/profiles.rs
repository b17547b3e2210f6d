//! A profile's cutoff curve, reverb and constants.

use clangor_script::{CutoffCurve, Data, DuckingRule, Profile};

use crate::{Loaded, load};

fn profile<'a>(loaded: &'a Loaded, name: &str) -> &'a Profile {
    let mut profiles = loaded.definitions.profiles.iter();
    profiles.find(|one| one.name.text() == name).unwrap()
}

#[test]
fn battletech_has_a_hall_that_an_heir_can_take_away() {
    let loaded = load(r#"Profile() { Name("dry"); Inherit("battletech"); Reverb(""); }"#).clean();
    let facts = |name| {
        let one = profile(&loaded, name);
        (one.cutoff_curve, one.ducking, one.reverb.is_some())
    };
    assert_eq!(
        facts("modern"),
        (CutoffCurve::Exponential, DuckingRule::Heard, false)
    );
    assert_eq!(
        facts("battletech"),
        (CutoffCurve::Linear, DuckingRule::Loudness, true)
    );
    assert_eq!(
        facts("dry"),
        (CutoffCurve::Linear, DuckingRule::Loudness, false)
    );

    let hall = profile(&loaded, "battletech").reverb.unwrap();
    let wet = hall.room_gain * hall.er_gain.hypot(hall.reverb_gain);
    assert!((wet - 1.0).abs() < 0.05 && hall.decay_time == 1.8);
}

#[test]
fn a_project_can_redefine_the_hall() {
    let loaded = load(
        r#"I3DL2ReverbPreset() { Name("BuiltInHall"); RoomGain(1); ERGain(1); DecayTime(4); }"#,
    )
    .clean();
    assert_eq!(
        profile(&loaded, "battletech").reverb.unwrap().decay_time,
        4.0
    );
    load(r#"Profile() { Name("p"); Reverb("cave"); }"#)
        .reports(&["error: no reverb preset named `cave`"]);
}

#[test]
fn constants_are_merged_by_name_down_the_whole_chain() {
    let loaded = load(
        r#"Profile() { Name("c"); Inherit("b"); Constant("Y", 5); Constant("Y", 6); }
        Profile() { Name("b"); Inherit("a"); Constant("z", 3); }
        Profile() { Name("a"); Constant("x", 1); Constant("y", 2); }"#,
    )
    .reports(&["warning: the constant `Y` is set twice"]);
    let constants = profile(&loaded, "c").constants.iter();
    let merged = Vec::from_iter(constants.map(|one| match one.value {
        clangor_script::Value::Number(value) => (one.name.text(), value, one.is_inherited),
        clangor_script::Value::Word(_) => panic!("`{}` is a word", one.name),
    }));
    assert_eq!(
        merged,
        [("Y", 6.0, false), ("z", 3.0, true), ("x", 1.0, true)]
    );

    let listed = merged.iter().map(|&(name, value, _)| {
        Data::Map(vec![
            ("name", Data::Text(name.to_owned())),
            ("value", Data::Number(value.into())),
        ])
    });
    let properties = loaded.definitions.objects().next().unwrap().properties();
    assert!(properties.contains(&("Constant", Data::List(listed.collect()))));
}
