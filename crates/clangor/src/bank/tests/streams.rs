//! Segments and tracks: where they are found, and what is said when they are not.

use std::time::{Duration, SystemTime};

use clangor_formats::{SampleFormat, Samples};
use clangor_script::Platform;

use super::{Folder, assert_reports, clip, file, rate, sound, stream, streamed, wav, wav_at};
use crate::bank::{Bank, ClipData};

#[test]
fn a_segment_is_looked_for_in_its_stream_and_then_as_a_sample() {
    let text = stream("listed", "Voices", &["hello", "door", "named"])
        + &stream("english", "EN", &["hello"])
        + &stream("french", "speech/fr", &["hello"])
        + &stream("loose", "no_such_list", &["door"]);
    let resolved = Folder::new()
        .with("a.snd", text)
        .with("lists/voices.stm", r"..\takes\3.WAV hello")
        .with("a.sfx", "takes/3.wav named")
        .with("takes/3.wav", wav_at(8000))
        .with("speech/en/act1/hello.wav", wav_at(9000))
        .with("speech/fr/hello.wav", wav_at(10_000))
        .with("door.wav", wav_at(11_000))
        .resolve();
    assert_reports(&resolved.diagnostics, &[]);
    let hello = ["listed", "english", "french"].map(|owner| clip(&resolved, owner, "hello").rate);
    assert_eq!(hello, [8000, 9000, 10_000]);
    let elsewhere = [("listed", "door"), ("listed", "named"), ("loose", "door")];
    assert_eq!(
        elsewhere.map(|(owner, name)| clip(&resolved, owner, name).rate),
        [11_000, 8000, 11_000]
    );
}

#[test]
fn namesakes_clash_only_where_no_stream_tells_them_apart() {
    let folder = Folder::new()
        .with("en/hello.wav", wav_at(8000))
        .with("fr/hello.wav", wav_at(9000))
        .with("a.snd", stream("a", "fr", &["hello"]));
    let bank = folder.bank(&[""]);
    assert_reports(&bank.resolve("modern").diagnostics, &[]);
    assert_reports(&bank.check_unused_audio(), &[&["no sound uses this file"]]);
    let resolved = folder.with("b.snd", stream("b", "", &["hello"])).resolve();
    assert_reports(
        &resolved.diagnostics,
        &[&["two audio files are named `hello`"]],
    );
    assert_eq!(rate(&resolved, "hello"), 8000);
}

#[test]
fn an_inherited_list_of_tracks_is_found_in_the_heirs_stream() {
    let text = r#"Playlist() { Name("day"); Stream("day"); TrackList() { Track("song"); } }
        Playlist() { Name("night"); Inherit("day"); Stream("night"); }"#;
    let resolved = Folder::new()
        .with("radio.snd", text)
        .with("day/song.wav", wav_at(8000))
        .with("night/song.wav", wav_at(9000))
        .bank(&["radio.snd"])
        .resolve("modern");
    assert_reports(&resolved.diagnostics, &[]);
    let songs = ["day", "night"].map(|owner| clip(&resolved, owner, "song"));
    assert_eq!(songs.map(|song| song.rate), [8000, 9000]);
    assert!(file(songs[1]).path().ends_with("night/song.wav"));
}

#[test]
fn a_stream_lists_names_and_aliases_are_its_own() {
    let text =
        sound("effect", &["b"]) + &stream("one", "one", &["a"]) + &stream("two", "two", &["a"]);
    let resolved = Bank::loader()
        .platform(Platform::Ps2)
        .file("a.snd", text)
        .file("one.stm", "1.wav a -alias ps2 b\n2.wav b")
        .file("two.stm", "1.wav a -alias ps2 b\n3.wav b")
        .file("1.wav", wav_at(8000))
        .file("2.wav", wav_at(9000))
        .file("3.wav", wav_at(10_000))
        .load()
        .unwrap()
        .resolve("modern");
    assert_reports(&resolved.diagnostics, &[&["no sample named `b`"]]);
    let rates = ["one", "two"].map(|owner| clip(&resolved, owner, "a").rate);
    assert_eq!(rates, [9000, 10_000]);
}

#[test]
fn a_stream_that_is_missing_as_a_whole_is_one_error() {
    let text = stream("a", "vioces", &["x", "y"])
        + &stream("b", "vioces", &["z"])
        + &stream("c", "voices", &["x", "y"])
        + &stream("d", "wind", &["gust"]);
    let resolved = Folder::new()
        .with("a.snd", text)
        .with("voices.stm", "x.wav\ny.wav")
        .with("wind.st4", "")
        .resolve();
    assert_reports(
        &resolved.diagnostics,
        &[
            &["named `vioces`", "did you mean `voices`?", "3 uses"],
            &[
                "no audio for any segment of `voices`",
                "voices.stm:1:1",
                "2 uses",
            ],
            &["no segment named `gust`"],
        ],
    );
    let touching = |name| resolved.definitions.errors_touching("stream", name).len();
    assert_eq!(["a", "b", "c", "d"].map(touching), [1; 4]);
}

#[test]
fn one_bad_segment_is_named_and_touches_only_its_users() {
    let text = stream("a", "music", &["theme", "thme", "gone", "empty"])
        + r#"Playlist() { Name("a"); TrackList() { Track("theme"); Track("lost"); } }"#
        + &sound("a", &["theme"]);
    let resolved = Folder::new()
        .with("a.snd", text)
        .with("music.stm", "theme.wav\ngone.wav")
        .with("theme.wav", wav_at(8000))
        .with("empty.wav", "")
        .resolve();
    assert_reports(
        &resolved.diagnostics,
        &[
            &["no segment named `thme`", "did you mean `theme`?"],
            &["no audio for segment `gone`", "music.stm:2:1"],
            &["empty.wav", "is empty"],
            &["no track named `lost`"],
        ],
    );
    let touching = |kind| resolved.definitions.errors_touching(kind, "a").len();
    assert_eq!(["stream", "playlist", "sound"].map(touching), [3, 1, 0]);
}

#[test]
fn one_file_can_be_a_sample_and_a_segment_and_is_warned_of_once() {
    let mut cut = wav(8000, 1, SampleFormat::S16, &[0.5, -0.25, 0.125]);
    cut.truncate(cut.len() - 2);
    let resolved = Bank::loader()
        .file("a.snd", sound("a", &["s"]) + &stream("b", "", &["s"]))
        .file("s.wav", cut)
        .load()
        .unwrap()
        .resolve("modern");
    assert_reports(&resolved.diagnostics, &[&["warning", "s.wav"]]);
    assert!(clip(&resolved, "a", "s").data == ClipData::I16([16_384, -8192].into()));
    assert_eq!(
        streamed(clip(&resolved, "b", "s")),
        Samples::I16(vec![16_384, -8192])
    );
}

#[test]
fn loop_points_past_the_end_get_a_warning() {
    let looped = |name: &str, points: &str| {
        sound(name, &["s"]).replace("Name", &format!("Looping(1); {points} Name"))
    };
    let text = looped("fits", "LoopStart(3); LoopEnd(4);")
        + &looped("late", "LoopStart(4);")
        + &looped("long", "LoopEnd(5);");
    let resolved = Folder::new()
        .with("a.snd", text)
        .with("s.wav", wav(8000, 1, SampleFormat::S16, &[0.0; 4]))
        .resolve();
    assert_reports(
        &resolved.diagnostics,
        &[
            &["warning: the `LoopStart` of `late` (4)", "4 frames"],
            &["warning: the `LoopEnd` of `long` (5)"],
        ],
    );
}

#[test]
fn a_stream_is_the_same_until_its_file_changes() {
    let folder = Folder::new()
        .with("a.snd", stream("a", "", &["s"]))
        .with("s.wav", wav_at(8000));
    let load = || file(clip(&folder.resolve(), "a", "s")).clone();
    let first = load();
    assert!(first == load());

    let path = folder.path("s.wav");
    let touched = std::fs::File::options().write(true).open(&path).unwrap();
    touched
        .set_modified(SystemTime::UNIX_EPOCH + Duration::from_secs(1 << 30))
        .unwrap();
    drop(touched);
    assert!(first != load() && first.open().is_ok());

    let failure = || first.open().map(drop).unwrap_err();
    std::fs::write(&path, wav_at(9000)).unwrap();
    assert!(
        failure().contains("s.wav`: it has changed"),
        "{}",
        failure()
    );
    std::fs::remove_file(&path).unwrap();
    assert!(failure().contains("s.wav") && failure().contains("os error"));
}
