//! Sequences: their steps, their times and their parts.

use clangor_script::{Control, ControlValues, Sequence, Step};

use crate::{Loaded, load, load_as_game};

const SOUNDS: &str = r#"Bus() { Name("fx"); }
    Sound() { Name("horn"); Bus("fx"); Patch("f", 0, 0); }
    Sound() { Name("clunk"); Bus("fx"); SampleList() { Sample("s"); } }
    SoundStream() { Name("wind"); Looping(1); }"#;

/// Loads a sequence named `q` that strikes `horn`, at a beat a second unless `body` changes that.
fn load_notes(body: &str) -> Loaded {
    load_sequence(&format!(r#"Sound("horn"); Tempo(60); {body}"#))
}

fn load_sequence(body: &str) -> Loaded {
    load(format!(r#"{SOUNDS} Sequence() {{ Name("q"); {body} }}"#))
}

fn sequence(loaded: &Loaded) -> &Sequence {
    loaded.sound("q").sequence.as_ref().unwrap()
}

fn spell(controls: &ControlValues) -> String {
    let value = |control: Control| Some(format!(" {control:?}={}", controls[control as usize]?));
    Control::ALL.into_iter().filter_map(value).collect()
}

/// Each step in words, and then the end.
fn steps(loaded: &Loaded) -> Vec<String> {
    let name = |part: usize| &loaded.definitions.sounds[loaded.sound("q").parts[part].sound].name;
    let step = |(time, step): &(f64, Step)| match step {
        Step::Strike { part, controls } => format!("{time:.3} {}{}", name(*part), spell(controls)),
        Step::Release { part, note } => format!("{time:.3} off {} {note:?}", name(*part)),
        Step::Set(control, value) => format!("{time:.3} {control:?}={value}"),
    };
    let end = format!("{:.3} end", sequence(loaded).length);
    sequence(loaded)
        .steps
        .iter()
        .map(step)
        .chain([end])
        .collect()
}

#[test]
fn releases_come_before_settings_and_settings_before_strikes() {
    let loaded = load_notes(
        r#"At(1) { Note(19, 0.5, 0.8); Play("clunk", 1); Set("brightness", 0.5); Set("Note", 30.6); }
        At(0) { Note(16, 1); }
        At(2.5) { Note(23); }"#,
    )
    .clean();
    assert_eq!(
        steps(&loaded),
        [
            "0.000 horn Note=16",
            "1.000 off horn Some(16)",
            "1.000 Brightness=0.5",
            "1.000 Note=30.6",
            "1.000 horn Note=19 Velocity=0.8 Brightness=0.5",
            "1.000 clunk Note=30.6 Brightness=0.5",
            "1.500 off horn Some(19)",
            "2.000 off clunk Some(31)",
            "2.500 horn Note=23 Brightness=0.5",
            "3.000 end",
        ]
    );
    assert_eq!(
        spell(&sequence(&loaded).carried),
        " Note=30.6 Brightness=0.5"
    );
    let sound = loaded.sound("q");
    assert_eq!((sound.parts.len(), sound.bus, sound.tempo), (2, 1, None));
}

#[test]
fn changes_of_tempo_are_baked_into_the_times() {
    let loaded =
        load_sequence(r#"At(0) { Play("clunk", 3); } At(2) { Set("Tempo", 30); } Length(4);"#)
            .clean();
    assert_eq!(
        steps(&loaded),
        ["0.000 clunk", "3.000 off clunk None", "5.000 end"]
    );
    assert_eq!(sequence(&loaded).tempo, 120.0);
    assert_eq!(spell(&sequence(&loaded).carried), "");

    let loaded = load_notes(r#"At(0) { Note(1); Set("Tempo", 0); }"#)
        .reports(&["warning: `Tempo` must be from 1 to 10000"]);
    assert_eq!(
        (sequence(&loaded).tempo, sequence(&loaded).length),
        (1.0, 60.0)
    );
}

#[test]
fn a_release_past_the_end_lengthens_a_sequence_and_folds_in_a_loop() {
    let body = "Length(2); At(1.5) { Note(1, 1); }";
    assert_eq!(
        steps(&load_notes(body).clean()),
        ["1.500 horn Note=1", "2.500 off horn Some(1)", "2.500 end"]
    );
    assert_eq!(
        steps(&load_notes(&format!("Looping(1); {body}")).clean()),
        ["0.500 off horn Some(1)", "1.500 horn Note=1", "2.000 end"]
    );
    // As plain floats, 0.1 and 0.2 come to more than 0.3.
    assert_eq!(
        steps(&load_notes("Looping(1); Length(0.3); At(0.1) { Note(1, 0.2); }").clean()),
        ["0.100 horn Note=1", "0.300 off horn Some(1)", "0.300 end"]
    );
}

#[test]
fn a_note_is_held_from_a_millisecond_to_a_lap() {
    assert_eq!(
        steps(&load_notes("At(0) { Note(1, 0); }").clean()),
        ["0.000 horn Note=1", "0.001 off horn Some(1)", "1.000 end"]
    );
    let loaded = load_notes("Looping(1); Length(3); At(0.7) { Note(1, 9); }")
        .reports(&["warning: this is held for longer than the loop (3)"]);
    assert_eq!(
        steps(&loaded),
        ["0.700 off horn Some(1)", "0.700 horn Note=1", "3.000 end"]
    );
}

#[test]
fn what_is_at_or_past_the_length_is_left_out() {
    let loaded = load_notes("Length(2); At(0) { Note(1); } At(2) { Note(2); }")
        .reports(&["warning: `At(2)` is not before the sequence's `Length` (2)"]);
    assert_eq!(steps(&loaded), ["0.000 horn Note=1", "2.000 end"]);
}

#[test]
fn what_cannot_be_heard_is_reported() {
    load_sequence("At(0) { Note(1); Note(2); }")
        .reports(&["error: `q` has no `Sound` for `Note` to strike"]);
    load_notes("").reports(&["warning: `q` plays nothing"]);
    load_notes(r#"At(0) { Play("clunk"); }"#)
        .reports(&["warning: `Sound` has no effect without a `Note`"]);
    load_sequence(r#"At(0) { Play("clunk"); Set("Velocity", 1); Set("Pan", 3); Set("Gian", 1); }"#)
        .reports(&[
            "warning: `Velocity` has no effect on `q`, which plays no `Patch`",
            "warning: `Pan` must be from -2 to 2",
            "error: the control of `Set` cannot be `Gian` -> Gain",
        ]);
}

#[test]
fn steps_go_with_a_missing_or_circular_part_and_the_rest_keep_theirs() {
    let loaded = load_sequence(
        r#"Tempo(60); At(0) { Play("clonk", 1); Play("q", 1); Play("clunk"); Play("sound:clunk"); }"#,
    )
    .reports(&[
        "error: no sound named `clonk` -> clunk",
        "error: a sound is a part of itself: `q` to `q`",
    ]);
    assert_eq!(steps(&loaded), ["0.000 clunk", "0.000 clunk", "1.000 end"]);
    assert_eq!(loaded.sound("q").parts.len(), 1);
    assert_eq!(loaded.definitions.errors_touching("sequence", "q").len(), 2);
}

#[test]
fn a_sequence_is_endless_if_it_loops_or_never_releases_what_does() {
    for (body, is_endless, has_streams) in [
        (r#"At(0) { Play("clunk"); }"#, false, false),
        (r#"At(0) { Play("clunk"); } Looping(1);"#, true, false),
        (r#"At(0) { Play("wind", 4); }"#, false, true),
        (r#"At(0) { Play("wind"); }"#, true, true),
    ] {
        let loaded = load_sequence(body).clean();
        let sound = loaded.sound("q");
        assert_eq!(
            (sound.is_endless, sound.has_streams),
            (is_endless, has_streams),
            "{body}"
        );
    }
}

#[test]
fn sequences_and_midi_can_be_parts_under_either_rules() {
    let text = format!(
        r#"{SOUNDS} SoundLayered() {{ Name("both"); Layer("one", "q"); Layer("two", "m"); }}
        Switch() {{ Name("either"); Value("v"); Case(0, "q"); Default("midi:m"); }}
        Sequence() {{ Name("q"); Looping(1); At(0) {{ Play("m", 1); }} }}
        Midi() {{ Name("m"); SoundFont("f"); Song("s"); Bus("fx"); }}"#
    );
    for loaded in [load(&text).clean(), load_as_game(&text).clean()] {
        for sound in [loaded.sound("both"), loaded.sound("either")] {
            assert_eq!(
                (sound.parts.len(), sound.bus, sound.is_endless),
                (2, 1, true)
            );
        }
    }
}
