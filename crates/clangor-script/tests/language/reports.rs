//! A report stays short, and quick to print, however often a project makes one slip.

use std::time::{Duration, Instant};

use crate::{load, load_as_game, load_in_order};

/// Sounds named `s0`, `s1` and so on, one to a line.
fn sounds(count: usize, properties: &str) -> String {
    let sound = |index| format!("Sound() {{ Name(\"s{index}\"); {properties} }}\n");
    (0..count).map(sound).collect()
}

#[test]
fn one_slip_many_times_in_a_file_is_one_diagnostic_with_the_lines() {
    load(sounds(3, "Gain(0.5;"))
        .reports(&["warning: `Gain` has no closing `)`"])
        .shows(0, &["3 of these, on lines 1, 2 and 3"]);
    load_as_game(sounds(50, "Gain(2);"))
        .reports(&["warning: the game limits `Gain` to 1"])
        .shows(0, &["50 of these", "19, 20 and 30 more"]);
}

#[test]
fn a_gathered_error_still_touches_every_object() {
    let loaded = load(sounds(5, "Colour(1);"));
    assert_eq!(loaded.diagnostics.len(), 1);
    assert_eq!(loaded.definitions.errors_touching("sound", "s4").len(), 1);
}

#[test]
fn duplicates_are_gathered_by_what_they_cost() {
    let (first, copy) = (sounds(4, "Gain(0.5);"), sounds(4, "gain(.50)"));
    let (rival, elsewhere) = (sounds(2, "Gain(0.1);"), sounds(3, "Gain(0.2);"));
    load_in_order(&[&first, &copy, &rival, &elsewhere], &[&[0, 1, 2], &[3]])
        .reports(&[
            "warning: 4 objects are exact copies of others",
            "warning: 2 objects give way to different ones of their names in `0.snd`",
            "warning: 3 objects differ from others of their names, in files that are never loaded together",
        ])
        .shows(0, &["`1.snd` (4)"])
        .shows(1, &["`s0` and `s1`"])
        .shows(2, &["`3.snd` (3)"]);
    load(first + &rival)
        .reports(&["warning: 2 objects give way to different ones of their names in this file"]);
}

#[test]
fn two_duplicates_that_meet_are_set_against_each_other() {
    let files = ["Gain(0.1);", "Gain(0.2);", "Gain(0.3);"].map(|gain| sounds(2, gain));
    let loaded = load_in_order(&[&files[0], &files[1], &files[2]], &[&[0], &[1, 2]]);
    loaded.shows(1, &["give way to different ones of their names in `1.snd`"]);
}

#[test]
fn an_unclosed_platform_block_says_what_is_lost() {
    load("#ifplatform pc\nSound() { Name(\"a\"); }\n#ifplatform pc\n").shows(
        0,
        &[
            "was `#endifplatform` meant?",
            "other platforms lose every line",
        ],
    );
}

#[test]
fn diagnostics_on_one_enormous_line_print_quickly_and_keep_their_columns() {
    let sound = |index| format!("Sound() {{ Name(\"é{index}\"); Bus(\"b{index}\"); }} ");
    let text: String = (0..20_000).map(sound).collect();
    let loaded = load(&text);
    let start = Instant::now();
    let shown: Vec<_> = loaded.diagnostics.iter().map(ToString::to_string).collect();
    assert!(start.elapsed() < Duration::from_secs(20));
    assert_eq!(shown.len(), 20_000);

    let column = text[..text.find("\"b19999").unwrap()].chars().count() + 1;
    assert_eq!(loaded.diagnostics[19_999].column(), Some(column));
    let last = &shown[19_999];
    assert!(last.contains(&format!("0.snd:1:{column}")), "{last}");
    assert!(
        last.contains("Bus(\"b19999\")") && last.len() < 1000,
        "{last}"
    );
}

#[test]
fn both_excerpts_of_a_long_line_keep_their_columns() {
    let gap = " ".repeat(1000);
    let loaded = load(format!(
        "{gap}Bus() {{ Name(\"a\"); }}{gap}Bus() {{ Name(\"a\"); }}"
    ));
    assert!(loaded.diagnostics[0].coloured().contains("0.snd:1:2034"));
    loaded.shows(0, &["--> 0.snd:1:2034\n", "::: 0.snd:1:1014\n"]);
}
