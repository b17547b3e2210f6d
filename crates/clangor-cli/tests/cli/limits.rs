//! Input that is past a limit is refused, within a gigabyte of memory and a minute of the processor's time.

use std::fs::File;

use clangor_testkit::soundfont::{BankFile, zone};

use crate::desk::{Desk, Said};

#[track_caller]
fn capped(desk: &Desk, words: &str, status: i32) -> Said {
    Said::by(desk.after("ulimit -d 1048576; ulimit -t 60", words), status)
}

#[track_caller]
fn assert_refused(text: &str, phrases: &[&str]) {
    capped(&Desk::with(text), "check p", 1)
        .mentions(&["more.snd"])
        .mentions(phrases);
}

/// Pads a file with zeros, which take no room on the disk.
fn stretch(desk: &Desk, name: &str, length: u64) {
    let file = File::options()
        .create(true)
        .append(true)
        .open(desk.path(name));
    file.unwrap().set_len(length).unwrap();
}

/// A text for each number from 1 to `count`.
fn repeated(count: usize, text: impl Fn(usize) -> String) -> String {
    (1..=count).map(text).collect()
}

#[test]
fn a_file_that_is_read_whole_has_16_megabytes() {
    for name in ["p/a.snd", "p/a.sfx", "p/a.req", "p/song.mid"] {
        let desk = Desk::with(r#"Midi() { Name("it"); Song("song"); }"#);
        stretch(&desk, name, 8 << 30);
        capped(&desk, "check p", 1).mentions(&[name, "larger than 16 MB"]);
    }
    let desk = Desk::with(&" ".repeat(16 << 20));
    capped(&desk, "check p", 0);
    capped(&desk, "check /dev/zero", 1).mentions(&["/dev/zero", "larger than 16 MB"]);
    stretch(&desk, "a.sofa", 8 << 30);
    capped(&desk, "demo -o out.wav --layout binaural --hrtf a.sofa", 1)
        .mentions(&["a.sofa", "larger than 1024 MB"]);
}

#[test]
fn a_file_of_nothing_but_mistakes_is_given_up_on() {
    for (name, piece) in [
        ("p/a.snd", "}"),
        ("p/a.snd", "\"\n"),
        ("p/a.snd", "a();"),
        ("p/a.sfx", "\"\n"),
        ("p/a.req", "}"),
    ] {
        let desk = Desk::new();
        desk.write(name, piece.repeat((4 << 20) / piece.len()));
        capped(&desk, "check p", 1).mentions(&[name, "100000 problems or more"]);
    }
}

#[test]
fn a_sample_in_memory_has_two_to_the_29_values() {
    let desk = Desk::new();
    let mut wav = desk.read("p/tone.wav");
    let data = wav.windows(4).position(|it| it == b"data").unwrap() + 8;
    let bytes = 4 * ((1 << 29) + 1_u32);
    wav[4..8].copy_from_slice(&(bytes + data as u32 - 8).to_le_bytes());
    wav[data - 4..data].copy_from_slice(&bytes.to_le_bytes());
    desk.write("p/tone.wav", wav);
    stretch(&desk, "p/tone.wav", u64::from(bytes) + data as u64);
    capped(&desk, "check p", 1).mentions(&["tone.wav", "536870912", "stream"]);
    desk.write(
        "p/sounds.snd",
        r#"SoundStream() { Name("it"); SegmentList() { Segment("tone"); } }"#,
    );
    capped(&desk, "render p --sound it --seconds 1 -o out.wav", 0);
}

#[test]
fn blocks_nest_16_deep() {
    assert_refused(&"a{".repeat(1_000_000), &["nested too deeply"]);
}

#[test]
fn an_object_has_64_ancestors() {
    for (kind, link) in [("Sound", "Inherit"), ("Bus", "Parent")] {
        let heir = |n| format!("{kind}() {{ Name(\"n{n}\"); {link}(\"n{}\"); }}\n", n - 1);
        let line = |count| format!("{kind}() {{ Name(\"n0\"); }}\n") + &repeated(count, heir);
        capped(&Desk::with(&line(64)), "check p", 0);
        for count in [65, 20_000] {
            assert_refused(&line(count), &["more.snd:66:", link, "more than 64 deep"]);
        }
    }
}

#[test]
fn a_project_inherits_two_million_entries() {
    let list = r#"Sample("tone");"#.repeat(20_000);
    let heirs = repeated(20_000, |n| {
        format!("Sound() {{ Name(\"n{n}\"); Inherit(\"long\"); }}\n")
    });
    let text = format!(r#"Sound() {{ Name("long"); SampleList() {{ {list} }} }} {heirs}"#);
    assert_refused(&text, &["more than 2000000 entries"]);
}

#[test]
fn layers_nest_8_deep_and_come_to_1024_parts() {
    let tree = |depth, width| {
        let layers = |n| repeated(width, |at| format!("Layer(\"l{at}\", \"n{}\");", n - 1));
        let levels = repeated(depth, |n| {
            format!("SoundLayered() {{ Name(\"n{n}\"); {} }}\n", layers(n))
        });
        levels + r#"Sound() { Name("n0"); Inherit("beep"); }"#
    };
    for (depth, width) in [(8, 1), (1, 1024)] {
        capped(&Desk::with(&tree(depth, width)), "check p", 0);
    }
    for (depth, width, limit) in [
        (9, 1, "8"),
        (10_000, 1, "8"),
        (1, 1025, "1024"),
        (8, 1000, "1024"),
    ] {
        assert_refused(&tree(depth, width), &[&format!("more than {limit}")]);
    }
}

#[test]
fn a_preset_has_8192_zones() {
    let desk = Desk::with(r#"Sound() { Name("it"); Patch("font", 0, 0); }"#);
    let mut font = BankFile::of_one_zone(2, zone(&[]), zone(&[]));
    font.instruments[0] = vec![zone(&[(53, 0)]); 30_000];
    font.presets[0].2 = vec![zone(&[(41, 0)]); 30_000];
    desk.write("p/font.sf2", font.bytes());
    capped(&desk, "check p", 0).mentions(&["warning", "font.sf2", "8192"]);
}

#[test]
fn a_scene_lasts_a_day() {
    for body in ["Duration(86401);", r#"At(1e9) { Play("beep"); }"#] {
        let desk = Desk::with(&format!(r#"Scene() {{ Name("long"); {body} }}"#));
        capped(&desk, "check p", 0).mentions(&["more.snd", "86400 is used"]);
        capped(&desk, "render p --scene long -o out.wav", 1).mentions(&["out.wav", "4 GiB"]);
    }
    let desk = Desk::new();
    capped(&desk, "render p --sound hum --seconds 86401 -o out.wav", 2).mentions(&["86400"]);
    capped(&desk, "render p --sound hum --seconds 86400 -o out.wav", 1)
        .mentions(&["out.wav", "4 GiB"]);
}
