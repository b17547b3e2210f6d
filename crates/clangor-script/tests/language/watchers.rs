//! Watchers: their rules, their splitters and mixers, and what is reported of them.

use clangor_script::{Combine, Control, Rivalry, Rule, Sink, Watchers, Writer};

use crate::{Loaded, load};

const SOUNDS: &str = r#"Bus() { Name("fx"); }
    Sound() { Name("horn"); Bus("fx"); Patch("f", 0, 0); }
    Sound() { Name("hum"); Bus("fx"); SampleList() { Sample("s"); } }
    Sequence() { Name("beeper"); Sound("horn"); At(0) { Note(58); } }"#;

/// Makes `hum` part 0, and plays it.
const PLAYS_HUM: &str = r#"Match("on", 1) { Play("hum"); }"#;

fn load_watchers(body: &str) -> Loaded {
    load(format!(r#"{SOUNDS} Watchers() {{ Name("w"); {body} }}"#))
}

fn watchers(loaded: &Loaded) -> &Watchers {
    loaded.sound("w").watchers.as_ref().unwrap()
}

fn rules(loaded: &Loaded) -> Vec<String> {
    let all = watchers(loaded).watchers.iter();
    all.map(|watcher| format!("{:?}", watcher.rule)).collect()
}

fn deed_count(loaded: &Loaded) -> usize {
    let all = watchers(loaded).watchers.iter();
    all.map(|watcher| match &watcher.rule {
        Rule::Match(_, deeds) => deeds.len(),
        _ => 0,
    })
    .sum()
}

#[test]
fn each_kind_of_watcher_takes_its_arguments_in_order() {
    let loaded = load_watchers(
        r#"Match("lock", 1) { Play("beeper"); PlayAt("hum", "spot"); PlayAt("hum"); }
        State("gun") { Enter("ready") { Stop("beeper", 0.5); } Leave(3) { Set("hum", "gain", 0.5); } }
        Trigger("speed", 0.25) { Hysteresis(0.02); Smoothing(2); Fall() { Stop("hum"); } }
        Delta("zoom") { Play("hum"); Smoothing(3); }
        Scale("range", 800, 100) { Drive("beeper", "Tempo", 10, 600); }
        MotionScale("velocity", "Z", 0, 0.6) { Smoothing(4); Drive("beeper", "Velocity", 0, 0.4); }
        Match("lock",1.0) { Play("hum"); }"#,
    )
    .clean();
    assert_eq!(
        rules(&loaded),
        [
            r#"Match(Number(1.0), [Play(0), PlayAt(1, Some("spot")), PlayAt(1, None)])"#,
            r#"Enter(Word("ready"), [Stop(0, Some(0.5))])"#,
            "Leave(Number(3.0), [Set(Control(1, Gain), 0.5)])",
            "Trigger { threshold: 0.25, hysteresis: 0.02, rise: [], fall: [Stop(1, None)] }",
            "Delta(0.0, [Play(1)])",
            "Scale { component: None, range: [800.0, 100.0], drives: [(Control(0, Tempo), [10.0, 600.0])] }",
            "Scale { component: Some(Axis(2)), range: [0.0, 0.6], drives: [(Control(0, Velocity), [0.0, 0.4])] }",
            "Match(Number(1.0), [Play(1)])",
        ]
    );
    let all = watchers(&loaded).watchers.iter();
    assert_eq!(
        Vec::from_iter(all.map(|one| (&*one.label, one.value.text(), one.smoothing))),
        [
            (r#"Match("lock", 1)"#, "lock", 0.0),
            (r#"State("gun") Enter("ready")"#, "gun", 0.0),
            (r#"State("gun") Leave(3)"#, "gun", 0.0),
            (r#"Trigger("speed", 0.25)"#, "speed", 2.0),
            (r#"Delta("zoom")"#, "zoom", 3.0),
            (r#"Scale("range", 800, 100)"#, "range", 0.0),
            (r#"MotionScale("velocity", "Z", 0, 0.6)"#, "velocity", 4.0),
            (r#"Match("lock", 1) #2"#, "lock", 0.0),
        ]
    );
    let sound = loaded.sound("w");
    assert_eq!(
        (sound.parts.len(), sound.bus, sound.is_endless),
        (2, 1, true)
    );
}

#[test]
fn a_splitter_passes_everything_on_and_hides_a_sound_of_its_name() {
    let loaded = load_watchers(
        r#"Splitter("hum") { To("sound:hum"); To("inner"); } Splitter("inner") { To("horn"); }
        Match("a", 1) { Play("hum"); Stop("hum"); Set("hum", "Pan", 1); }"#,
    )
    .clean();
    assert_eq!(
        rules(&loaded),
        [
            "Match(Number(1.0), [Play(0), Play(1), Stop(0, None), Stop(1, None), \
          Set(Control(0, Pan), 1.0), Set(Control(1, Pan), 1.0)])"
        ]
    );
}

#[test]
fn mixers_come_before_those_that_they_feed() {
    let loaded = load_watchers(&format!(
        r#"{PLAYS_HUM}
        Mixer("last") {{ Input("x", 1); Input("y"); Combine("Product"); To("hum", "Gain"); }}
        Mixer("first") {{ Input("x"); To("via", "y"); }}
        Splitter("via") {{ To("last"); }}
        Splitter("both") {{ To("first"); To("last"); }}
        Scale("v", 0, 1) {{ Drive("both", "x", -5, 5); }}"#
    ))
    .clean();
    let [first, last] = &watchers(&loaded).mixers[..] else {
        panic!("there are two mixers");
    };
    assert_eq!(
        (first.combine, last.combine),
        (Combine::Sum, Combine::Product)
    );
    assert_eq!(format!("{:?}", last.inputs), r#"[("x", 1.0), ("y", 0.0)]"#);
    assert_eq!(first.outputs, [Sink::Input(1, 1)]);
    assert_eq!(last.outputs, [Sink::Control(0, Control::Gain)]);
    assert!(rules(&loaded)[1].contains("[(Input(0, 0), [-5.0, 5.0]), (Input(1, 0), [-5.0, 5.0])]"));
}

#[test]
fn a_cycle_is_spelt_and_loses_its_closing_link() {
    let loaded = load_watchers(
        r#"Splitter("a") { To("m"); } Mixer("m") { Input("Gain"); To("b", "Gain"); }
        Splitter("b") { To("a"); To("hum"); }
        Match("v", 1) { Play("hum"); Set("a", "Gain", 1); }"#,
    )
    .reports(&["error: `To` goes round in a circle: `a` to `m` to `b` to `a`"]);
    assert_eq!(
        watchers(&loaded).mixers[0].outputs,
        [Sink::Control(0, Control::Gain)]
    );
    assert_eq!(loaded.definitions.errors_touching("watchers", "w").len(), 1);
}

#[test]
fn a_long_chain_costs_neither_stack_nor_time() {
    const LINKS: usize = 20_000;
    let link = |n: usize| format!("Splitter(\"s{n}\") {{ To(\"s{}\"); }}\n", n + 1);
    let chain: String = (0..LINKS).map(link).collect();
    let uses = "Play(\"s0\");\n".repeat(LINKS);
    let loaded = load_watchers(&format!(
        r#"{chain} Splitter("s{LINKS}") {{ To("hum"); To("s0"); }} Match("v", 1) {{ {uses} }}"#
    ))
    .reports(&[
        "error: `To` goes round in a circle: `s0` to `s1` to `s2` to `s3` to `s4` to `s5` to ... to `s0`",
    ]);
    assert_eq!(deed_count(&loaded), LINKS);
}

#[test]
fn splitters_that_multiply_are_bounded() {
    let doubling = |levels: usize, uses: usize| {
        let link = |n: usize| format!(r#"Splitter("s{n}") {{ To("s{0}"); To("s{0}"); }}"#, n + 1);
        let chain: String = (0..levels).map(link).collect();
        let uses = r#"Play("s0");"#.repeat(uses);
        load_watchers(&format!(
            r#"{chain} Splitter("s{levels}") {{ To("hum"); }} Match("v", 1) {{ {uses} }}"#
        ))
    };
    assert_eq!(deed_count(&doubling(10, 1).clean()), 1024);
    doubling(11, 1).reports(&["error: `s0` has more than 1024 targets in all"]);
    assert_eq!(deed_count(&doubling(100, 1)), 1024);
    let loaded = doubling(10, 70).reports(&["error: `w` reaches more than 65536 targets in all"]);
    assert_eq!(deed_count(&loaded), 65_536);
}

#[test]
fn deeds_go_with_a_missing_sound_and_the_rest_keep_theirs() {
    let loaded = load_watchers(r#"Match("v", 1) { Play("hurn"); Play("hum"); Stop("hurn"); }"#)
        .reports(&["error: no sound named `hurn` -> horn"]);
    assert_eq!(rules(&loaded), ["Match(Number(1.0), [Play(0)])"]);
}

#[test]
fn a_value_is_kept_within_its_control() {
    let loaded = load_watchers(&format!(
        r#"{PLAYS_HUM} Delta("v") {{ Set("hum", "Pan", -3); }}
        Scale("v", 0, 1) {{ Drive("hum", "Brightness", 0.5, 2); }}"#
    ))
    .reports(&[
        "warning: `Pan` must be from -2 to 2",
        "warning: `Brightness` must be from 0 to 1",
    ]);
    assert!(rules(&loaded)[1].contains("-2.0") && rules(&loaded)[2].contains("[0.5, 1.0]"));
}

#[test]
fn each_slip_gets_one_diagnostic() {
    const MIXER: &str = r#"Mixer("level") { Input("push"); To("hum", "Gain"); } Delta("p") { Set("level", "push", 1); }"#;
    #[rustfmt::skip]
    let slips = [
        (r#"Delta("v") { Set("hum", "Pich", 1); }"#, "error: a sound has no control named `Pich` -> Pitch"),
        (r#"Delta("v") { Set("level", "posh", 1); }"#, "error: `level` has no input named `posh` -> push"),
        (r#"Delta("v") { Set("levle", "push", 1); }"#, "error: no splitter, mixer or sound named `levle` -> level"),
        (r#"Delta("v") { Play("level"); }"#, "error: `Play` needs a sound, and `level` is a mixer"),
        (r#"Delta("v") { Set("hum", "Note", 1); }"#, "warning: `Note` has no effect on `hum`, which plays no `Patch`"),
        (r#"Delta("v") { Set("hum", "Tempo", 1); }"#, "warning: `Tempo` has no effect on `hum`, which plays no sequence or song"),
        (r#"Delta("v") { Stop("horn"); Stop("horn"); }"#, "warning: none of these watchers plays `horn`"),
        (r#"Scale("v", 0, 1) { Drive("horn", "Note", 0, 9); }"#, "warning: none of these watchers plays `horn`"),
        (r#"Scale("v", 2, 2) { Drive("hum", "Pan", 0, 1); }"#, "error: both ends of this `Scale` are 2"),
        (r#"Match("v", 1) { Smoothing(1); Play("hum"); }"#, "error: `Match` has no property named `Smoothing`"),
        (r#"Match("v", 1) { }"#, "warning: this `Match` does nothing"),
        (r#"State("v") { }"#, "warning: this `State` does nothing"),
        (r#"State("v") { Leave(1) { } }"#, "warning: this `Leave` does nothing"),
        (r#"Trigger("v", 1) { Hysteresis(1); Rise() { } }"#, "warning: this `Trigger` does nothing"),
        (r#"Scale("v", 0, 1) { Smoothing(1); }"#, "warning: this `Scale` does nothing"),
        (r#"Splitter("s") { }"#, "warning: `s` has no `To`"),
        (r#"Splitter("Level") { To("hum"); }"#, "warning: there is already a `Mixer` named `Level`"),
        (r#"Mixer("m") { To("hum", "Pan"); } Delta("v") { Set("m", "x", 1); }"#, "error: `m` has no `Input`"),
        (r#"Mixer("m") { Input("x"); To("hum", "Pan"); }"#, "warning: nothing writes the input `x` of `m`"),
        (r#"Mixer("m") { Input("x"); } Delta("v") { Set("m", "x", 1); }"#, "warning: `m` has no `To`"),
        (r#"Mixer("m") { Input("x"); Input("x"); To("hum", "Pan"); } Delta("v") { Set("m", "x", 1); }"#, "warning: `m` already has an input named `x`"),
        ("MaxInstances(1);", "error: `Watchers` has no property named `MaxInstances`"),
    ];
    for (slip, expected) in slips {
        load_watchers(&format!("{PLAYS_HUM} {MIXER} {slip}")).reports(&[expected]);
    }
    load_watchers("").reports(&["warning: `w` watches nothing"]);
}

#[test]
fn a_scale_or_a_mixer_is_the_rival_of_any_other_writer() {
    let loaded = load_watchers(
        r#"Match("a", 1) { Play("hum"); Set("hum", "Gain", 1); Set("m", "x", 1); }
        Match("a", 0) { Set("hum", "Gain", 0); Set("m", "x", 0); }
        Scale("b", 0, 1) { Drive("hum", "Pan", 0, 1); Drive("hum", "Gain", 0, 1); }
        Mixer("m") { Input("x"); To("hum", "Pan"); }"#,
    )
    .reports(&[
        r#"warning: `Match("a", 1)` and `Scale("b", 0, 1)` both write the `Gain` of `hum`"#,
        r#"warning: `Match("a", 0)` and `Scale("b", 0, 1)` both write the `Gain` of `hum`"#,
        r#"warning: `Scale("b", 0, 1)` and `Mixer("m")` both write the `Pan` of `hum`"#,
    ])
    .shows(0, &[r#"Set("hum", "Gain", 1)"#, "this is the other"]);
    let rivalry = |control, first, second| Rivalry {
        sink: Sink::Control(0, control),
        writers: [Writer::Watcher(first), second],
    };
    assert_eq!(
        watchers(&loaded).rivals,
        [
            rivalry(Control::Gain, 0, Writer::Watcher(2)),
            rivalry(Control::Gain, 1, Writer::Watcher(2)),
            rivalry(Control::Pan, 2, Writer::Mixer(0)),
        ]
    );
    let crowd = r#"Scale("b", 0, 1) { Drive("hum", "Pan", 0, 1); }"#.repeat(100);
    assert_eq!(watchers(&load_watchers(&crowd)).rivals.len(), 1024);
}

#[test]
fn only_a_game_or_a_scene_can_play_watchers() {
    for user in [
        r#"SoundLayered() { Name("u"); Layer("l", "w"); }"#,
        r#"Switch() { Name("u"); Value("v"); Default("watchers:w"); }"#,
        r#"Sequence() { Name("u"); At(0) { Play("w"); } }"#,
        r#"Watchers() { Name("u"); Delta("v") { Play("w"); } }"#,
    ] {
        let loaded = load(format!(
            r#"{SOUNDS} Watchers() {{ Name("w"); {PLAYS_HUM} }} {user}"#
        ))
        .reports(&["error: `w` is a `Watchers`, which only a game or a scene can play"]);
        assert!(loaded.sound("u").parts.is_empty());
    }
}

#[test]
fn a_scene_knows_which_values_watchers_read() {
    load(format!(
        r#"{SOUNDS} Watchers() {{ Name("w"); Match("gun", "ready") {{ Play("hum"); }}
            Trigger("speed", 1) {{ Rise() {{ Play("hum"); }} }} }}
        Scene() {{ Name("s"); At(0) {{ Place("e", 0, 0, 0); Play("w", "e");
            Set("e", "gun", "empty"); SetGlobal("speed", 2); Set("e", "sped", 2); }} }}"#
    ))
    .reports(&["warning: nothing reads the value `sped` -> speed"]);
}
