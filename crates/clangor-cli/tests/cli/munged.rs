//! Battlefront's munged files, through every command.

use std::fs;

use clangor_formats::decode;
use clangor_testkit::munged::{
    Entry, bank, chunk, config, empty_file, file, hash, level, stream, template, weave,
};
use clangor_testkit::{Signal, assert_near, pcm_wav};
use serde_json::Value;

use crate::desk::Desk;

const RATE: u32 = 48_000;
const CLONES: &str = r#"
SoundProperties() { Name("rifle_template"); Gain(0.3); Pitch(1); Group(""); }
SoundProperties() { Name("rifle"); Inherit("rifle_template"); SampleList() { Sample("shot", 1); } }
SoundProperties() { Name("stock"); SampleList() { Sample("old_shot", 0.25); } }
SoundLayered() { Name("rifle"); Layer("one", "stock", 0); }
SoundStreamProperties() { Name("wind"); Stream("sea"); SegmentList() { Segment("gust", 1); } }
Music() { Name("theme"); SoundStream("wind"); FadeInTime(0); }
"#;
const REBELS: &str = r#"SoundProperties() { Name("rifle"); SampleList() { Sample("bang", 1); } }"#;

fn tone(hertz: f64) -> Signal {
    Signal::tone(RATE, hertz, 0.5, 0.25)
}

/// `sea.lvl` has a quad stream and the levels `seacw` and `seagcw`. `sea` has the sources of `seacw`.
pub fn desk() -> Desk {
    let desk = Desk::new();
    let pair = |tones: [f64; 2]| weave(&tones.map(|hertz| Entry::pcm("", &tone(hertz)).bytes), 2);
    let gust = Entry {
        bytes: weave(&[pair([200.0, 400.0]), pair([600.0, 800.0])], 4096),
        ..Entry::pcm("gust", &tone(0.0))
    };
    let tags = [
        ("Format", 2),
        ("NumChannels", 2),
        ("NumSubstreams", 2),
        ("SubStreamInterleave", 4096),
    ];
    let shot = Entry::pcm("shot", &tone(1000.0));
    let clones = [
        bank("seacw", 2, std::slice::from_ref(&shot)),
        template("stock", &["unused", "old_shot"]),
        config("seacw", CLONES),
    ];
    let rebels = [
        bank("seagcw", 2, &[shot, Entry::pcm("bang", &tone(3000.0))]),
        config("seagcw", REBELS),
    ];
    let chunks = [
        chunk("tex_", &[9; 77]),
        stream("sea", &tags, &[gust]),
        level("seacw", &clones),
        level("seagcw", &rebels),
    ];
    desk.write("sea.lvl", file(&chunks));
    fs::create_dir(desk.path("sea")).unwrap();
    desk.write(
        "sea/seacw.req",
        r#"ucft { REQN { "bnk" "seacw" } REQN { "config" "seacw" } }"#,
    );
    desk.write("sea/seacw.snd", CLONES);
    desk.write("sea/seacw.sfx", "shot.wav\n..\\cw\\old_shot.wav");
    desk.write("sea/shot.wav", pcm_wav(&[&tone(1000.0)]));
    desk
}

fn common_bank() -> Vec<u8> {
    file(&[bank(
        "common",
        2,
        &[
            Entry::pcm("old_shot", &tone(2000.0)),
            Entry::pcm("spare", &tone(500.0)),
        ],
    )])
}

fn level_of(desk: &Desk, words: &str, hertz: f64) -> f64 {
    desk.run(&format!("render {words} -o out.wav"), 0);
    desk.audio("out.wav")[0].during(0.02..0.2).level_of(hertz)
}

#[test]
fn a_level_renders_the_same_bytes_as_its_sources() {
    let desk = desk();
    desk.run("render sea/seacw.req --sound rifle -o text.wav", 0)
        .mentions(&["using the `battlefront` profile"]);
    for name in ["RIFLE".to_owned(), format!("sound:{:#010x}", hash("rifle"))] {
        assert_near!(
            level_of(&desk, &format!("sea.lvl;seacw --sound {name}"), 1000.0),
            0.15,
            0.001
        );
        assert!(desk.read("out.wav") == desk.read("text.wav"));
    }
    assert_near!(
        level_of(&desk, "sea.lvl;seagcw --sound rifle", 3000.0),
        0.5,
        0.001
    );
    desk.run("check sea.lvl;seaw --names sea", 1).mentions(&[
        "sea.lvl;seaw",
        "no level named `seaw`",
        "did you mean `seacw`?",
    ]);
}

#[test]
fn a_munged_config_lists_as_its_text_does_once_its_names_are_given() {
    let desk = desk();
    desk.write("a.bin", file(&[config("seacw", CLONES)]));
    let listing = |words| {
        let objects = desk.run(words, 0).json();
        let essence =
            |object: &Value| ["kind", "name", "properties"].map(|key| object[key].clone());
        objects
            .as_array()
            .unwrap()
            .iter()
            .map(essence)
            .collect::<Vec<_>>()
    };
    assert_eq!(
        listing("list a.bin --json --names sea/seacw.snd"),
        listing("list sea/seacw.req --json")
    );
    assert_eq!(
        listing("list a.bin --json")[1][1],
        format!("{:#010x}", hash("rifle"))
    );

    desk.write("names.txt", "effects\\shot.wav\r\n");
    desk.run(
        "render sea.lvl --names names.txt --sound rifle -o out.wav --trace t",
        0,
    );
    assert_eq!(
        [&desk.trace("t")[0]["sound"], &desk.trace("t")[0]["sample"]],
        ["rifle", "shot"]
    );
}

#[test]
fn a_template_bank_takes_its_audio_from_the_common_bank_beside_it() {
    let desk = desk();
    desk.run("render sea.lvl --sound stock -o out.wav", 1)
        .mentions(&[
            "only in a template bank",
            "`common.bnk`, which is not loaded",
        ]);
    desk.write("Common.BNK", common_bank());
    assert_near!(level_of(&desk, "sea.lvl --sound stock", 2000.0), 0.5, 0.001);
    assert_near!(
        level_of(&desk, "sea/seacw.req Common.BNK --sound stock", 2000.0),
        0.5,
        0.001
    );

    desk.write(
        "mod.snd",
        r#"Sound() { Name("new"); SampleList() { Sample("spare"); } }"#,
    );
    desk.run("check sea.lvl;seacw mod.snd", 0)
        .mentions(&["`spare` exists, but is in no loaded bank"]);
}

#[test]
fn the_profile_decides_which_kind_a_shared_name_means() {
    let desk = desk();
    desk.write("common.bnk", common_bank());
    assert_near!(
        level_of(&desk, "sea.lvl;seacw --sound rifle", 2000.0),
        0.0,
        0.001
    );
    assert_near!(
        level_of(
            &desk,
            "sea.lvl;seacw --sound rifle --profile modern",
            2000.0
        ),
        0.5,
        0.001
    );
}

#[test]
fn two_substreams_play_as_front_and_rear() {
    let desk = desk();
    for name in ["wind", "music:theme"] {
        desk.run(
            &format!("render sea.lvl --sound {name} --layout quad --seconds 0.25 -o out.wav"),
            0,
        );
        let audio = decode(&desk.read("out.wav")).unwrap();
        let speakers = Signal::split(RATE, 4, &audio.samples.to_f32());
        for (speaker, hertz) in speakers.iter().zip([200.0, 400.0, 600.0, 800.0]) {
            assert_near!(
                speaker
                    .during(0.05..0.2)
                    .distance_from(&tone(hertz).during(0.05..0.2)),
                0.0,
                1e-4
            );
        }
    }
}

#[test]
fn in_a_folder_sources_beat_their_munged_copies() {
    let desk = desk();
    fs::copy(desk.path("sea.lvl"), desk.path("sea/built.lvl")).unwrap();
    desk.write("sea/empty.bnk", empty_file());
    desk.write("sea/editor.config", "<settings/>");
    desk.write("sea/common.bnk", common_bank());
    desk.write("sea/seacw.snd", CLONES.replace("0.3", "0.8"));
    desk.write("sea/shot.wav", pcm_wav(&[&tone(1500.0)]));
    assert_near!(
        level_of(&desk, "sea --sound sound:rifle", 1500.0),
        0.4,
        0.001
    );
    desk.run("check sea", 0)
        .mentions(&["add `--profile battlefront`"]);
}

#[test]
fn a_damaged_level_names_the_chunk_and_plays_what_is_whole() {
    let desk = desk();
    let bytes = desk.read("sea.lvl");
    desk.write("sea.lvl", &bytes[..bytes.len() - 5000]);
    desk.run("check sea.lvl", 1).mentions(&[
        "sea.lvl",
        "the `Data` chunk is cut short",
        "(at byte ",
    ]);
    assert_near!(
        level_of(&desk, "sea.lvl --sound rifle", 1000.0),
        0.15,
        0.001
    );
    desk.run("extract sea.lvl -o out", 1)
        .mentions(&["the `Data` chunk", "Wrote 3 files"]);
}

#[test]
fn extract_writes_each_sample_once_under_its_name_or_its_hash() {
    let desk = desk();
    desk.run("extract sea.lvl --names sea -o out", 0)
        .mentions(&["2 samples whose audio is in `common.bnk`"]);
    let bang = format!("{:#010x}.wav", hash("bang"));
    assert_eq!(desk.names_in("out"), [&bang, "gust.wav", "shot.wav"]);
    assert_eq!(
        decode(&desk.read("out/shot.wav")).unwrap(),
        decode(&desk.read("sea/shot.wav")).unwrap()
    );
    assert_eq!(
        decode(&desk.read("out/gust.wav")).unwrap().channel_mask,
        0x33
    );

    desk.write("out/a.snd", REBELS);
    assert_near!(level_of(&desk, "out --sound rifle", 3000.0), 0.5, 0.001);

    desk.write("common.bnk", common_bank());
    desk.run("extract sea.lvl;seacw --names sea -o one", 0);
    assert_eq!(
        desk.names_in("one"),
        ["gust.wav", "old_shot.wav", "shot.wav"]
    );
}
