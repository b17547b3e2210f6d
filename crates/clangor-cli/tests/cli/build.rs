use std::fs;

use clangor_testkit::midi::Track;

use crate::desk::Desk;
use crate::{languages, midi, munged};

/// Builds `sources`, and renders each subject from them and from the bank.
#[track_caller]
fn assert_alike(desk: &Desk, sources: &str, subjects: &[&str]) {
    desk.run(&format!("build {sources} -o it.bank --allow-errors"), 0);
    for subject in subjects {
        let [built, plain] = ["it.bank", sources]
            .map(|path| desk.run(&format!("render {path} {subject} -o -"), 0).out);
        assert!(
            built == plain && built[200..].iter().any(|&byte| byte != 0),
            "{subject}"
        );
    }
}

#[test]
fn the_demo_builds_to_the_same_bytes_from_anywhere_and_renders_as_its_sources_do() {
    let desk = Desk::new();
    desk.run("init one", 0);
    assert_alike(
        &desk,
        "one",
        &[
            "--scene harbour",
            "--scene harbour --profile thug --layout 5.1 --seconds 3",
        ],
    );
    desk.run("init elsewhere/two", 0);
    let mut command = desk.command("build . -o ../../again.bank");
    assert!(
        command
            .current_dir(desk.path("elsewhere/two"))
            .output()
            .unwrap()
            .status
            .success()
    );
    assert!(desk.read("again.bank") == desk.read("it.bank"));
    assert!(desk.run("check it.bank", 0).text().contains("no problems"));
}

#[test]
fn compressed_audio_is_left_as_it_is_and_stored_once() {
    let formats = ["ogg", "opus", "flac", "mp3"];
    let text = formats.map(|it| {
        format!(
            "Sound() {{ Name(short_{it}); SampleList() {{ Sample({it}); }} }}
             SoundStream() {{ Name(long_{it}); Looping(1); SegmentList() {{ Segment({it}); }} }}"
        )
    });
    let desk = Desk::with(&text.concat());
    for format in formats {
        desk.tool(
            "ffmpeg",
            &format!("-f lavfi -i anoisesrc=d=4:a=0.2 p/{format}.{format}"),
        );
    }
    let subjects = formats.map(|it| {
        [
            format!("--sound short_{it}"),
            format!("--sound long_{it} --seconds 5"),
        ]
    });
    assert_alike(
        &desk,
        "p",
        &subjects
            .as_flattened()
            .iter()
            .map(String::as_str)
            .collect::<Vec<_>>(),
    );
    let sources: usize = desk
        .names_in("p")
        .iter()
        .map(|name| desk.read(&format!("p/{name}")).len())
        .sum();
    assert!((sources..sources + 2000).contains(&desk.read("it.bank").len()));
}

#[test]
fn munged_files_soundfonts_and_songs_are_packed_too() {
    let subjects = [
        "--sound sound:rifle",
        "--sound wind --layout quad",
        "--sound sound:rifle --profile modern",
    ];
    assert_alike(&munged::desk(), "sea.lvl;seacw", &subjects);

    let desk = midi::desk(Track::default());
    fs::rename(desk.path("tune.dat"), desk.path("tune.mid")).unwrap();
    desk.write(
        "tune.snd",
        r#"Midi() { Name("it"); Song("tune"); SoundFont("low"); }"#,
    );
    assert_alike(&desk, "tune.snd", &["--sound it"]);
}

#[test]
fn a_bank_holds_every_language_unless_one_is_chosen() {
    let desk = languages::desk();
    assert_alike(
        &desk,
        "p",
        &[
            "--sound hello",
            "--sound hello --language french",
            "--sound bye --language french",
        ],
    );
    desk.run("build p -o fr.bank --language french", 0)
        .mentions(&["in french"]);
    desk.run("render fr.bank --sound hello -o out.wav", 0);
    assert_eq!(desk.audio("out.wav")[0].peak(), 0.5);
    desk.run("list fr.bank --language english", 1)
        .mentions(&["fr.bank", "no language named `english`"]);
    desk.run("list fr.bank --platform xbox", 1)
        .mentions(&["built for `pc`"]);
}

#[test]
fn a_level_is_built_on_a_base_that_it_does_not_hold() {
    let desk = Desk::new();
    fs::create_dir(desk.path("level")).unwrap();
    desk.write(
        "level/it.snd",
        r#"Sound() { Name("soft"); Inherit("beep"); Gain(0.25); }"#,
    );
    desk.run("build level -o level.bank", 1).mentions(&[
        "named `beep`",
        "no bank was written",
        "--base",
    ]);
    assert!(!desk.path("level.bank").exists());

    desk.run("build p -o common.bank", 0);
    desk.run("build level --base common.bank -o level.bank", 0)
        .mentions(&["Wrote 1 definition "]);
    assert!(desk.read("level.bank").len() < 300);
    desk.run("build common.bank level.bank -o both.bank", 0);
    for paths in [
        "common.bank level.bank",
        "level common.bank",
        "p level.bank",
        "both.bank",
    ] {
        desk.run(&format!("render {paths} --sound soft -o out.wav"), 0);
        assert_eq!(desk.audio("out.wav")[0].peak(), 0.125, "{paths}");
    }
    desk.run("check level.bank", 1)
        .mentions(&["level.bank/it.snd:1", "named `beep`"]);
}

#[test]
fn a_bank_beside_its_sources_is_no_part_of_them_and_never_replaces_one() {
    let desk = Desk::new();
    for _ in 0..2 {
        desk.run("build p -o p/it.bank", 0)
            .mentions(&["Wrote 3 definitions"]);
    }
    assert!(desk.run("check p", 0).text().contains("no problems"));
    desk.run("build p -o p/tone.wav", 2)
        .mentions(&["both an input and an output"]);
    desk.write("text.bank", "Bus() { Name(a); }");
    desk.run("check text.bank", 1)
        .mentions(&["text.bank", "it is not a bank"]);
}

#[test]
fn a_bank_that_was_built_with_errors_still_reports_them() {
    let desk = Desk::with(r#"Sound() { Name("lost"); SampleList() { Sample("gone"); } }"#);
    desk.run("build p -o it.bank --allow-errors", 0)
        .mentions(&["1 error"]);
    desk.run("render it.bank --sound beep -o out.wav", 0);
    desk.run("render it.bank --sound lost -o out.wav", 1)
        .mentions(&["no bank has audio for sample `gone`"]);
}

#[test]
fn a_flood_of_missing_audio_in_a_bank_is_one_error() {
    let lost = (0..30)
        .map(|n| format!(r#"Sound() {{ Name("s{n}"); SampleList() {{ Sample("gone{n}"); }} }}"#));
    let desk = Desk::with(&lost.collect::<String>());
    desk.run("build p -o it.bank --allow-errors", 0);
    let said = desk.run("check it.bank", 1);
    assert!(
        said.mentions(&["no bank has audio for 30 names"])
            .text()
            .contains(": 1 error.")
    );
    desk.run("render it.bank --sound s7 -o out.wav", 1)
        .mentions(&["sample `gone7`"]);
}
