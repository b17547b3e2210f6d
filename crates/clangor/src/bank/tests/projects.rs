//! Folders, lists and resident samples.

use std::io::Cursor;

use clangor_formats::{SampleFormat, WavWriter};
use clangor_script::Platform;

use super::{Folder, assert_reports, clip, rate, sound, sound_names, wav, wav_at};
use crate::bank::{Bank, ClipData};

#[test]
fn a_folder_loads_in_sorted_order_without_hidden_files() {
    let folder = Folder::new()
        .with("b.SND", sound("second", &["Door"]))
        .with("a/z.mus", sound("first", &[]))
        .with("deep/er/DOOR.WAV", wav_at(8000))
        .with("._b.snd", [0, 5, 22, 7])
        .with(".git/door.wav", wav_at(9000))
        .with("notes.txt", "not a config");
    let bank = folder.bank(&[""]);
    drop(folder);
    let resolved = std::thread::spawn(move || bank.resolve("modern"))
        .join()
        .unwrap();
    assert_reports(&resolved.diagnostics, &[]);
    assert_eq!(sound_names(&resolved), ["first", "second"]);
    assert_eq!(rate(&resolved, "door"), 8000);
}

#[test]
fn a_lone_config_takes_samples_from_its_folder_but_no_other_configs() {
    let folder = Folder::new()
        .with("mine.txt", sound("mine", &["door", "listed"]))
        .with("other.snd", sound("other", &[]))
        .with("names.sfx", r"fx\door.wav listed")
        .with("fx/door.wav", wav_at(8000))
        .with("fx/broken.wav", "");
    let bank = folder.bank(&["mine.txt"]);
    let resolved = bank.resolve("modern");
    assert_reports(&resolved.diagnostics, &[]);
    assert_reports(&bank.check_unused_audio(), &[]);
    assert_eq!(
        (sound_names(&resolved), resolved.clips.len()),
        (vec!["mine"], 2)
    );
}

#[test]
fn a_file_reached_twice_is_no_duplicate_and_is_decoded_once() {
    let folder = Folder::new()
        .with("a.snd", sound("a", &["door", "again"]))
        .with("a.sfx", "fx/door.wav\nfx/../FX/door.wav again")
        .with("a.asfx", "fx/door.wav")
        .with("fx/door.wav", wav_at(8000));
    let resolved = folder
        .bank(&["a.snd", "", "fx/../a.snd", "fx"])
        .resolve("modern");
    assert_reports(&resolved.diagnostics, &[]);
    let [ClipData::I16(door), ClipData::I16(again)] =
        ["door", "again"].map(|name| &clip(&resolved, "a", name).data)
    else {
        panic!("16-bit audio stays 16-bit");
    };
    assert!(std::sync::Arc::ptr_eq(door, again));
}

#[cfg(unix)]
#[test]
fn a_loop_of_links_is_walked_once() {
    let folder = Folder::new()
        .with("in/a.snd", sound("a", &["door"]))
        .with("door.wav", wav_at(8000));
    std::os::unix::fs::symlink(folder.path(""), folder.path("in/round")).unwrap();
    std::os::unix::fs::symlink("nowhere", folder.path("lost.snd")).unwrap();
    let resolved = folder.resolve();
    assert_reports(
        &resolved.diagnostics,
        &[&["error: cannot read this file", "lost.snd"]],
    );
    assert_eq!(
        (sound_names(&resolved), rate(&resolved, "door")),
        (vec!["a"], 8000)
    );
}

#[test]
fn a_list_comes_before_stems_and_its_paths_are_read_as_on_windows() {
    let folder = Folder::new()
        .with("world/a.snd", sound("a", &["door", "moved", "gone"]))
        .with(
            "world/a.sfx",
            "..\\SHARED\\Big.WAV door\nold\\moved.wav\nold\\gone.wav\nold\\unused.wav",
        )
        .with("world/door.wav", wav_at(8000))
        .with("world/new/moved.wav", wav_at(9000))
        .with("shared/big.wav", wav_at(10_000));
    let resolved = folder.bank(&["world"]).resolve("modern");
    assert_eq!(
        (rate(&resolved, "door"), rate(&resolved, "moved")),
        (10_000, 9000)
    );
    assert_reports(
        &resolved.diagnostics,
        &[&["no audio for sample `gone`", "a.sfx:3:1", r"old\gone.wav"]],
    );
}

#[test]
fn aliases_apply_on_their_platform_through_chains() {
    let list = "fx/a.wav -alias ps2 b -resample pc 4000\nfx/b.wav -alias ps2 c xbox a -resample pc 9000\n\
                fx/c.wav -alias xbox nothing\nfx/c.wav d -alias xbox d";
    let loader = Bank::loader()
        .file("game/a.snd", sound("s", &["a", "b", "c", "d"]))
        .file("game/a.sfx", list)
        .file("game/fx/a.wav", wav_at(8000))
        .file("game/fx/b.wav", wav_at(9000))
        .file("Game/FX/C.wav", wav_at(10_000));
    let on = |platform| {
        loader
            .clone()
            .platform(platform)
            .load()
            .unwrap()
            .resolve("modern")
    };
    let (pc, ps2, xbox) = (on(Platform::Pc), on(Platform::Ps2), on(Platform::Xbox));
    assert_eq!(
        [&pc, &ps2, &xbox].map(|on| (rate(on, "a"), rate(on, "b"))),
        [(8000, 9000), (10_000, 10_000), (8000, 8000)]
    );
    assert_reports(
        &pc.diagnostics,
        &[&["`-resample` has no effect", "a.sfx:1:"]],
    );
    assert_reports(&ps2.diagnostics, &[]);
    assert_reports(
        &xbox.diagnostics,
        &[&["circle"], &["no audio for sample `c`", "alias"]],
    );
}

#[test]
fn a_missing_sample_is_one_error_that_touches_the_sounds_which_name_it() {
    let text = sound("a", &["exlposion_2", "fx/explosion_2.wav"])
        + &sound("b", &["exlposion_2"])
        + &sound("c", &["explosion_2"]);
    let resolved = Folder::new()
        .with("a.snd", text)
        .with("fx/explosion_2.wav", wav_at(8000))
        .resolve();
    let guess = "did you mean `explosion_2`?";
    assert_reports(
        &resolved.diagnostics,
        &[
            &["no sample named `exlposion_2`", guess, "2 uses"],
            &[guess],
        ],
    );
    let touching =
        ["a", "b", "c"].map(|name| resolved.definitions.errors_touching("sound", name).len());
    assert_eq!(touching, [2, 1, 0]);
}

#[test]
fn audio_that_cannot_be_played_is_named_with_the_cause() {
    let resolved = Folder::new()
        .with("a.snd", sound("a", &["empty", "song", "wide"]))
        .with("empty.wav", "")
        .with("song.aiff", "FORM\0\0\0\0AIFF")
        .with("wide.wav", wav(8000, 9, SampleFormat::S16, &[0.0; 9]))
        .resolve();
    assert!(resolved.clips.is_empty());
    assert_reports(
        &resolved.diagnostics,
        &[
            &["empty.wav", "is empty"],
            &["song.aiff", "AIFF is not supported"],
            &["wide.wav", "9 channels"],
        ],
    );
}

#[test]
fn of_two_files_with_one_name_the_first_readable_is_used_with_a_warning() {
    let resolved = Folder::new()
        .with("a.snd", sound("a", &["door", "listed"]))
        .with("a.sfx", "c/door.wav listed\nb/door.wav listed")
        .with("b/door.m4a", "")
        .with("b/door.wav", wav_at(8000))
        .with("c/door.wav", wav_at(9000))
        .resolve();
    assert_eq!(
        (rate(&resolved, "door"), rate(&resolved, "listed")),
        (8000, 9000)
    );
    let clash: &[&str] = &["two audio files are named `door`"];
    assert_reports(
        &resolved.diagnostics,
        &[&["two files are listed as `listed`"], clash, clash],
    );
}

#[test]
fn unused_audio_is_only_tried_on_request() {
    let folder = Folder::new()
        .with("a.snd", "")
        .with("bad.wav", "RIFF")
        .with("x/fine.wav", wav_at(8000))
        .with("y/fine.wav", wav_at(8000));
    let bank = folder.bank(&[""]);
    assert_reports(&bank.resolve("modern").diagnostics, &[]);
    assert_reports(
        &bank.check_unused_audio(),
        &[
            &["warning: no sound uses this file", "bad.wav"],
            &["warning: no sound uses this file", "fine.wav"],
            &["named `fine`"],
        ],
    );
}

#[test]
fn all_the_unused_audio_gets_one_warning() {
    let folder = Folder::new().with("a.snd", sound("a", &["a"]));
    let folder = ('a'..='m').fold(folder, |folder, name| {
        folder.with(&format!("{name}.wav"), wav_at(8000))
    });
    assert_reports(
        &folder.bank(&[""]).check_unused_audio(),
        &[&[
            "warning: no sound uses 12 audio files: `b.wav`, `c.wav`,",
            "`k.wav` and 2 more",
        ]],
    );
    assert_reports(&folder.bank(&["a.snd"]).check_unused_audio(), &[]);
}

#[test]
fn a_file_that_has_only_a_names_hash_is_pointed_out() {
    let folder = Folder::new()
        .with("a.snd", sound("a", &["liquid"]))
        .with("costarring.wav", wav_at(8000));
    assert_reports(
        &folder.resolve().diagnostics,
        &[&["`liquid` has the same hash as `costarring`, whose audio it plays"]],
    );
    assert_reports(
        &folder
            .with("liquid.wav", wav_at(9000))
            .resolve()
            .diagnostics,
        &[
            &["whose audio it plays"],
            &["`liquid` has the same hash as `costarring`, and this file is ignored"],
        ],
    );
}

#[test]
fn a_marker_that_no_sample_reaches_is_pointed_out() {
    let marked = |seconds| {
        let config = sound("a", &["tone"]).replace(
            "SampleList",
            &format!("Marker(\"end\", {seconds}); SampleList"),
        );
        let tone = wav(8000, 1, SampleFormat::S16, &[0.0; 4000]);
        Folder::new()
            .with("a.snd", config)
            .with("tone.wav", tone)
            .resolve()
            .diagnostics
    };
    assert_reports(&marked(0.5), &[]);
    assert_reports(
        &marked(0.6),
        &[&[
            "the marker `end` (0.6) is past the end of `a`",
            "0.500 seconds",
        ]],
    );
}

#[test]
fn clips_are_planar_and_safe_to_mix() {
    let file = wav(
        8000,
        2,
        SampleFormat::F32,
        &[0.25, -0.5, 1e-30, 1e30, -1e30, 1.5],
    );
    let bank = Bank::loader()
        .file("a", sound("a", &["s"]))
        .file("s", file)
        .load()
        .unwrap();
    let resolved = bank.resolve("modern");
    let clip = clip(&resolved, "a", "s");
    assert_eq!(
        (clip.channels, clip.frames, clip.loop_region.clone()),
        (2, 3, None)
    );
    assert!(clip.data == ClipData::F32([0.25, 0.0, -1024.0, -0.5, 1024.0, 1.5].into()));
}

#[test]
fn six_channels_keep_their_order_and_their_speakers() {
    const FRAMES: usize = 10_000;
    let value = |frame: usize, channel: usize| (frame + 1000 * channel) as i16;
    let interleaved = (0..6 * FRAMES).map(|at| f32::from(value(at / 6, at % 6)) / 32_768.0);
    let sink = Cursor::new(Vec::new());
    let mut writer = WavWriter::with_channel_mask(sink, 8000, 0x60F, SampleFormat::S16).unwrap();
    writer.write(&interleaved.collect::<Vec<_>>()).unwrap();
    let file = writer.finish().unwrap().into_inner();
    let resolved = Folder::new()
        .with("a.snd", sound("a", &["s"]))
        .with("s.wav", file)
        .resolve();
    let clip = clip(&resolved, "a", "s");
    assert_eq!((clip.channels, clip.channel_mask), (6, 0x60F));
    let planar = (0..6 * FRAMES).map(|at| value(at % FRAMES, at / FRAMES));
    assert!(clip.data == ClipData::I16(planar.collect()));
}

#[test]
fn the_content_decides_the_format() {
    let mut vag = [
        *b"VAGp",
        [0; 4],
        [0; 4],
        16_u32.to_be_bytes(),
        11_025_u32.to_be_bytes(),
    ]
    .concat();
    vag.resize(48, 0);
    vag.extend([0x0C, 1].into_iter().chain([0x11; 14]));
    let resolved = Folder::new()
        .with("a.snd", sound("a", &["right", "wrong", "wav", "bare"]))
        .with("right.vag", &vag)
        .with("wrong.wav", &vag)
        .with("wav.ogg", wav_at(8000))
        .with("bare", &vag)
        .bank(&["", "bare"])
        .resolve("modern");
    assert_reports(&resolved.diagnostics, &[]);
    let rates = ["right", "wrong", "wav", "bare"].map(|name| rate(&resolved, name));
    assert_eq!(rates, [11_025, 11_025, 8000, 11_025]);
}

#[test]
fn an_empty_folder_loads_with_a_warning() {
    assert_reports(
        &Folder::new().resolve().diagnostics,
        &[&["no config files"]],
    );
}

#[test]
fn only_a_path_that_cannot_be_read_fails_the_load() {
    let folder = Folder::new()
        .with("a.bnk", "BKHD")
        .with("a.lvl", "ucfb\0\0\0\0");
    for (path, cause) in [
        ("absent.snd", "os error"),
        ("a.bnk", "not a munged file"),
        ("a.lvl;cw", "no level named `cw`"),
    ] {
        let message = Bank::load(folder.path(path)).unwrap_err().to_string();
        assert!(
            message.contains(path) && message.contains(cause),
            "{message}"
        );
    }
    assert_reports(
        &folder.resolve().diagnostics,
        &[&["warning: this folder has no config files"]],
    );
}
