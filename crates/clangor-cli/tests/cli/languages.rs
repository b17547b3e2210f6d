use std::fs;

use clangor_testkit::{Signal, float_wav};

use crate::desk::Desk;

const DIALOGUE: &str = r#"
Language() { Name("english"); Folder("en"); }
Language() { Name("french"); Folder("fr"); }
Sound() { Name("hello"); SampleList() { Sample("hello"); } }
SoundStream() { Name("bye"); SegmentList() { Segment("bye"); } }
"#;

/// Each take is told by its level.
pub fn desk() -> Desk {
    let desk = Desk::with(DIALOGUE);
    for (folder, line, level) in [
        ("en", "hello", 0.125),
        ("en", "bye", 0.25),
        ("fr", "hello", 0.5),
    ] {
        fs::create_dir_all(desk.path(&format!("p/{folder}"))).unwrap();
        let take = Signal::from_fn(48_000, 480, |_| level);
        desk.write(&format!("p/{folder}/{line}.wav"), float_wav(&[&take]));
    }
    desk
}

#[test]
fn the_language_chooses_the_take_and_the_first_fills_its_gaps() {
    let desk = desk();
    let level = |options| desk.render(options)[0].peak();
    assert_eq!(level("--sound hello"), 0.125);
    assert_eq!(level("--sound hello --language French"), 0.5);
    assert_eq!(level("--sound bye --language french"), 0.25);
}

#[test]
fn check_counts_the_gaps_once_whichever_language_is_chosen() {
    for words in ["check p", "check p --language french"] {
        let said = desk().run(words, 0);
        said.mentions(&["`french` lacks 1 of 2 lines: `bye`"]);
        assert_eq!(said.text(), "Checked 7 definitions: 1 warning.\n");
    }
}

#[test]
fn an_unknown_language_lists_the_known_ones() {
    let said = desk().run("list p --language german", 1);
    said.mentions(&["no language named `german`", "`english`, `french`"]);
}
