//! Encodings, slips of typing and platform blocks.

use clangor_script::Platform;

use crate::{load, load_for, load_sound};

const STRAY: &str = "warning: this text is not a statement, and is ignored";

#[test]
fn every_way_of_saving_a_file_gives_the_same_sound() {
    for line_end in ["\n", "\r\n", "\r"] {
        let text = "// é\nSound()\n{\nName(\"café\"); // x\nGain(0.5);\n}".replace('\n', line_end);
        let marked = format!("\u{feff}{text}");
        let utf16 =
            |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect();
        let files: [Vec<u8>; 8] = [
            text.clone().into(),
            marked.clone().into(),
            format!("{text}\x1a").into(),
            text.chars().map(|latin| latin as u8).collect(),
            utf16(&text, u16::to_le_bytes),
            utf16(&text, u16::to_be_bytes),
            utf16(&marked, u16::to_le_bytes),
            utf16(&marked, u16::to_be_bytes),
        ];
        for file in files {
            let loaded = load(file).clean();
            let sound = loaded.sound("café");
            assert_eq!(
                (
                    sound.gain,
                    sound.name.span().line(),
                    sound.name.span().column()
                ),
                (0.5, 4, 6)
            );
        }
    }
}

#[test]
fn a_binary_file_is_one_error() {
    load(b"\x7fELF\x02\x01\0\0\0\0\0\0\x03\xff\x3e\x91(((")
        .reports(&["error: this file is not text"]);
}

#[test]
fn harmless_quirks_are_read_in_silence() {
    for pan in [
        "Pan(-0.5)",
        "Pan(-0.5);;;",
        "pAN ( -.5 ) ;",
        "Pan(-0.5f);",
        "Pan(-5e-1);",
        "Pan(−0.5);",
        "Pan(\u{a0}–0.5\u{200b});",
        "/* Pan(1);\n */ Pan(/**/-0.5/* left */); // Pan(1);",
        "Pan(-0.5); Pan(-0.50);",
    ] {
        assert_eq!(load_sound(pan).clean().sound("a").pan, -0.5, "{pan}");
    }
    for text in [
        "SoundProperties { Name(“a-b // c”) }",
        "sound(); { name('a-b // c') };",
    ] {
        assert_eq!(
            load(text).clean().definitions.sounds[0].name.text(),
            "a-b // c"
        );
    }
}

#[test]
fn a_slip_is_reported_and_costs_neither_its_statement_nor_the_next() {
    for (slip, report) in [
        ("Gain(0.5;", "warning: `Gain` has no closing `)`"),
        ("Gain(0.5", "warning: `Gain` has no closing `)`"),
        ("Gain((0.5);", "warning: this `(` is one too many"),
        ("Gain(0.5););", "warning: this `)` closes nothing"),
        ("Gain(0.5); it's half, or so - 50%", STRAY),
        ("Gain(0.5); /one slash", STRAY),
        ("Gain(0.5); # Gain(1);", STRAY),
        (
            "Gain(0.5); Group(\"g);",
            "error: this name has no closing quote",
        ),
        (
            "Gain(0.5); Group(g);",
            "warning: a name should be in quotes -> \"g\"",
        ),
    ] {
        let loaded = load_sound(&format!("{slip}\nPitch(2);")).reports(&[report]);
        let sound = loaded.sound("a");
        assert_eq!((sound.gain, sound.pitch), (0.5, 2.0), "{slip}");
        assert!(
            loaded
                .definitions
                .groups
                .iter()
                .all(|group| group.name.text() == "g")
        );
    }
}

#[test]
fn a_space_stands_for_a_missing_comma() {
    let loaded = load_sound(r#"SampleList() { Sample("s", 0.5 3); }"#)
        .reports(&["warning: a comma is missing before this argument"]);
    assert_eq!(loaded.sound("a").samples[0].interval, 3.0);
}

#[test]
fn a_missing_quote_does_not_take_the_next_name() {
    load(r#"Sound() { Name("a") } Scene() { Name("s"); At(0) { Place("e", 0, 0, 0); Play("a, "e"); } }"#)
        .reports(&["error: this name has no closing quote"]);
}

#[test]
fn a_brace_too_few_or_too_many_loses_no_object() {
    for (first, report) in [
        (
            r#"Sound() { Name("a");"#,
            "error: this `Sound` has no closing `}`",
        ),
        (
            r#"Sound() { Name("a"); SampleList() { }"#,
            "error: this `Sound` has no closing `}`",
        ),
        (
            r#"Sound() Name("a"); }"#,
            "error: a `{` is missing after `Sound`",
        ),
        (
            r#"Sound() { Name("a"); SampleList() Sample("s"); } }"#,
            "error: a `{` is missing after `SampleList`",
        ),
        (
            r#"Sound() { Name("a"); } }"#,
            "error: this `}` closes nothing",
        ),
        (r#"Sound() the first one { Name("a"); }"#, STRAY),
    ] {
        let loaded =
            load(format!("{first}\nSound() {{ Name(\"b\"); Gain(0.5); }}")).reports(&[report]);
        assert_eq!(
            (loaded.sound("a").gain, loaded.sound("b").gain),
            (1.0, 0.5),
            "{first}"
        );
    }
}

#[test]
fn an_unclosed_comment_is_an_error() {
    load("/* Sound() { }").reports(&["error: this comment has no closing `*/`"]);
}

#[test]
fn deep_nesting_is_cut_short() {
    for opener in ["A() {", "{", "SampleList() At(0)", "("] {
        let loaded = load(opener.repeat(20_000) + "\nSound() { Name(\"a\") }");
        assert_eq!(loaded.definitions.sounds.len(), 1, "{opener}");
        assert!((1..=101).contains(&loaded.diagnostics.len()));
    }
}

#[test]
fn platform_blocks_keep_one_branch() {
    let text = r#"Sound() { Name("a");
        #ifplatform pc XBOX // the big ones
            Gain(0.5);
            #ifplatform xbox
                Pitch(2);
            #endifplatform xbox
        #endifplatform xbox pc
        #ifplatform ps2
            Gain(0.25);
        #endifplatform ps2
        }"#;
    for (platform, expected) in [
        ("pc", (0.5, 1.0)),
        ("xbox", (0.5, 2.0)),
        ("PS2", (0.25, 1.0)),
    ] {
        let loaded = load_for(platform.parse().unwrap(), &[text.as_bytes()]).clean();
        assert_eq!((loaded.sound("a").gain, loaded.sound("a").pitch), expected);
    }
}

#[test]
fn an_unclosed_platform_block_ends_at_the_next_or_with_the_file() {
    let text = b"#ifplatform pc\nSound() { Name(\"a\") }\n#ifplatform ps2\nSound() { Name(\"b\") }";
    for (platform, name) in [(Platform::Pc, "a"), (Platform::Ps2, "b")] {
        let loaded = load_for(platform, &[text])
            .reports(&["warning: this platform block has no `#endifplatform`"; 2]);
        let names: Vec<_> = loaded
            .definitions
            .sounds
            .iter()
            .map(|sound| sound.name.text())
            .collect();
        assert_eq!(names, [name]);
    }
}

#[test]
fn wrong_directives_are_named() {
    load("#ifplatform xbx\n#endifplatform\n#endifplatform pc\n#ifplatfrom pc\n#ifplatform pc\n#endifplatform ps2").reports(&[
        "error: no platform named `xbx`; the platforms are pc, ps2, xbox -> xbox",
        "warning: this `#endifplatform` has no `#ifplatform`",
        "error: no directive named `#ifplatfrom` -> #ifplatform",
        "warning: this `#endifplatform` names other platforms than its block",
    ]);
}
