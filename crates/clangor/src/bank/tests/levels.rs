//! `.req` files, and the lists that stand in for one another.

use clangor_formats::Samples;
use clangor_script::Platform;
use clangor_testkit::{Signal, assert_near, float_wav, pcm_wav};

use super::{
    Bank, Clip, ClipData, Folder, assert_reports, clip, file, rate, sound, sound_names, stream,
    streamed, wav_at,
};

/// A `.req` of sections, each a type and then names, with spaces between.
fn req(sections: &[&str]) -> String {
    let section = |words: &&str| format!("REQN {{ \"{}\" }}\n", words.replace(' ', "\"\n\""));
    format!(
        "ucft {{\n{}}}",
        sections.iter().map(section).collect::<String>()
    )
}

fn resident(clip: &Clip) -> Signal {
    let samples = match &clip.data {
        ClipData::I16(samples) => Samples::I16(samples.to_vec()).to_f32(),
        ClipData::F32(samples) => samples.to_vec(),
        ClipData::File(_) => panic!("the clip is streamed"),
    };
    Signal::split(clip.rate, 1, &samples).remove(0)
}

fn game() -> Folder {
    Folder::new()
        .with("Sound/worlds/sea/sea.req", req(&["lvl SEACW"]))
        .with(
            "Sound/worlds/sea/seacw.req",
            req(&["bnk align=2048 sea", "config z_shared Sea units"]),
        )
        .with("Sound/worlds/sea/sea.snd", sound("wave", &["splash"]))
        .with(
            "Sound/worlds/sea/SEA.sfx",
            "..\\..\\Global\\effects\\x.wav splash",
        )
        .with("Sound/worlds/sea/sea.asfx", "effects\\shot.wav")
        .with("Sound/worlds/sea/effects/shot.wav", wav_at(9000))
        .with("Sound/worlds/sea/units.snd", sound("own_unit", &["shot"]))
        .with("Sound/cw/units.snd", sound("stock_unit", &["shot"]))
        .with("Sound/Global/z_shared.snd", sound("shared", &["splash"]))
        .with("Sound/Global/effects/x.wav", wav_at(8000))
}

#[test]
fn a_req_loads_the_nearest_files_of_its_names_in_its_order() {
    let bank = game().bank(&["Sound/worlds/sea/sea.req"]);
    assert_eq!(bank.profile(), "battlefront");
    let resolved = bank.resolve("battlefront");
    assert_reports(&resolved.diagnostics, &[]);
    assert_eq!(sound_names(&resolved), ["shared", "wave", "own_unit"]);
    assert_eq!(
        ["splash", "shot"].map(|name| rate(&resolved, name)),
        [8000, 9000]
    );
}

#[test]
fn a_folder_loads_in_req_order_and_warns_of_what_is_in_no_req() {
    let folder = game().with("Sides/rep.req", req(&["texture hull", "config sparks"]));
    let bank = folder.bank(&[""]);
    assert_eq!(bank.profile(), "modern");
    let resolved = bank.resolve("battlefront");
    assert_eq!(
        sound_names(&resolved),
        ["shared", "wave", "own_unit", "stock_unit"]
    );
    assert_reports(
        &resolved.diagnostics,
        &[&["this config is in no `.req`", "units.snd"]],
    );
}

#[test]
fn a_req_says_what_is_missing_what_is_circular_and_what_comes_too_late() {
    let resolved = Folder::new()
        .with("a.req", req(&["config heir template tempalte", "lvl b"]))
        .with("b.req", req(&["lvl a"]))
        .with(
            "heir.snd",
            r#"Sound() { Name("heir"); Inherit("template"); }"#,
        )
        .with("template.snd", r#"Sound() { Name("template"); }"#)
        .bank(&["a.req"])
        .resolve("battlefront");
    assert_reports(
        &resolved.diagnostics,
        &[
            &[
                "no config named `tempalte`",
                "did you mean `template`?",
                "a.req:5",
            ],
            &["the level `a` contains itself", "b.req:3"],
            &["`template` is not loaded yet", "heir.snd:1"],
        ],
    );
}

#[test]
fn a_sample_that_no_req_brings_into_a_bank_is_a_warning_under_the_games_rules() {
    let folder = game()
        .with("Sound/worlds/sea/effects/unlisted.wav", wav_at(7000))
        .with(
            "Sound/worlds/sea/units.snd",
            sound("unit", &["shot", "unlisted"]),
        );
    let bank = folder.bank(&["Sound/worlds/sea/seacw.req"]);
    let resolved = bank.resolve("battlefront");
    assert_reports(
        &resolved.diagnostics,
        &[&["`unlisted` exists, but is in no loaded bank"]],
    );
    assert_eq!(rate(&resolved, "unlisted"), 7000);
    assert_reports(&bank.resolve("modern").diagnostics, &[]);
}

#[test]
fn an_alias_follows_its_own_lists_chain() {
    let resolved = Bank::loader()
        .platform(Platform::Ps2)
        .file("one.sfx", "a.wav -alias ps2 b\nb.wav")
        .file("two.sfx", "c.wav -alias ps2 b\nb.wav -alias ps2 a\na.wav")
        .file("a.wav", wav_at(1000))
        .file("b.wav", wav_at(2000))
        .file("a.snd", sound("s", &["c", "b", "a"]))
        .load()
        .unwrap()
        .resolve("battlefront");
    assert_reports(&resolved.diagnostics, &[]);
    assert_eq!(
        ["a", "b", "c"].map(|name| rate(&resolved, name)),
        [2000, 2000, 1000]
    );
}

#[test]
fn resample_keeps_what_the_new_rate_can_hold_and_removes_the_rest() {
    for (hertz, kept, lost) in [(22_050, 5000.0, 18_000.0), (320, 50.0, 1000.0)] {
        let tones = [kept, lost].map(|hertz| Signal::tone(44_100, hertz, 0.4, 4.0));
        let both = Signal::from_fn(44_100, tones[0].len(), |at| {
            (tones[0][at] + tones[1][at]).into()
        });
        let list = format!("a.wav -resample xbox 8000 pc {hertz}");
        let bank = Bank::loader()
            .file("a.wav", pcm_wav(&[&both]))
            .file("a.sfx", list.clone())
            .file("vo.stm", list)
            .file("a.snd", sound("s", &["a"]) + &stream("t", "vo", &["a"]))
            .load()
            .unwrap();
        assert_eq!(clip(&bank.resolve("modern"), "s", "a").rate, 44_100);
        let resolved = bank.resolve("battlefront");
        assert_reports(&resolved.diagnostics, &[]);
        let heard = resident(clip(&resolved, "s", "a"));
        let ideal = Signal::tone(hertz, kept, 0.4, 4.0);
        assert_eq!((heard.rate, heard.len()), (hertz, ideal.len()));
        assert_near!(
            heard
                .during(0.5..3.5)
                .distance_from(&ideal.during(0.5..3.5)),
            0.0,
            0.002
        );

        let segment = clip(&resolved, "t", "a");
        assert!(streamed(segment).to_f32() == *heard);
        let (mut decoder, mut out) = (file(segment).open().unwrap(), Samples::F32(Vec::new()));
        for frame in [1001, 17] {
            decoder.seek(frame);
            decoder.read(100, &mut out).unwrap();
        }
        assert!(out.to_f32() == [&heard[1001..1101], &heard[17..117]].concat());
    }
}

fn streams() -> Folder {
    let tone = |hertz| Signal::tone(8000, hertz, 0.5, 0.5);
    Folder::new()
        .with("a.snd", stream("s", "sea", &["wind"]))
        .with("sea.stm", "flat.wav wind")
        .with("sea.st4", "front.wav wind\nrear.wav")
        .with("sea.stm_French", "vent.wav wind")
        .with("flat.wav", wav_at(1000))
        .with("vent.wav", wav_at(2000))
        .with("front.wav", float_wav(&[&tone(100.0), &tone(200.0)]))
        .with("rear.wav", float_wav(&[&tone(300.0), &tone(400.0)]))
}

#[test]
fn a_quad_list_replaces_its_stream_list_except_on_ps2() {
    let folder = streams();
    let load = |platform| {
        Bank::loader()
            .platform(platform)
            .path(folder.path(""))
            .load()
            .unwrap()
    };
    assert_eq!(
        rate(&load(Platform::Ps2).resolve("battlefront"), "wind"),
        1000
    );
    for platform in [Platform::Pc, Platform::Xbox] {
        let resolved = load(platform).resolve("battlefront");
        assert_reports(&resolved.diagnostics, &[]);
        let quad = clip(&resolved, "s", "wind");
        assert_eq!(quad.channel_mask, 0x33);
        let speakers = Signal::split(quad.rate, 4, &streamed(quad).to_f32());
        for (speaker, hertz) in speakers.iter().zip([100.0, 200.0, 300.0, 400.0]) {
            assert_eq!(*speaker, Signal::tone(8000, hertz, 0.5, 0.5));
        }
    }
    std::fs::remove_file(folder.path("rear.wav")).unwrap();
    assert_reports(
        &folder.resolve().diagnostics,
        &[&["no audio for segment `wind`", "sea.st4:2:1"]],
    );
}

#[test]
fn a_language_replaces_the_stream_lists_that_it_has() {
    let folder = streams();
    let load = |language| {
        Bank::loader()
            .language(language)
            .path(folder.path(""))
            .load()
    };
    let french = load("FRENCH").unwrap();
    assert!(french.languages().eq(["english", "french"]));
    assert_eq!(french.language(), Some("french"));
    assert_eq!(rate(&french.resolve("modern"), "wind"), 2000);
    assert_eq!(
        rate(&load("english").unwrap().resolve("modern"), "wind"),
        8000
    );
    assert!(
        load("frensh")
            .unwrap_err()
            .to_string()
            .contains("did you mean `french`?")
    );
}

#[test]
fn thousands_of_missing_files_make_one_error_and_a_single_slip_keeps_its_own() {
    let names: Vec<_> = (0..3000).map(|number| format!("n{number}")).collect();
    let line = |(index, name)| format!("stock{}\\{name}.wav\n", index % 3);
    let list: String = names.iter().enumerate().map(line).collect();
    let sounds: String = names.iter().map(|name| sound(name, &[name])).collect();
    let resolved = Folder::new()
        .with("a.sfx", list + "own\\here.wav\nown\\gone.wav")
        .with("own/here.wav", wav_at(8000))
        .with("a.snd", sounds + &sound("mine", &["here", "gone"]))
        .resolve();
    assert_reports(
        &resolved.diagnostics,
        &[
            &["3000 audio files", "1000 in `stock2`"],
            &["no audio for sample `gone`"],
        ],
    );
    assert_reports(
        &resolved.definitions.errors_touching("sound", "n77"),
        &[&["no audio for sample `n77`"]],
    );
}
