//! Tony Hawk's Underground's lookup, and files that play under their own names.

use clangor_formats::Samples;

use super::{Folder, assert_reports, clip, file, rate, sound, stream, streamed, wav_at};
use crate::bank::{Bank, ClipData, Resolved};

/// The game's checksums of `song`, `a` and `standard`.
const SONG: u32 = 0xCC12_115E;
const A: u32 = 0x1748_41BC;
const STANDARD: u32 = 0xEF08_2878;

fn index(count: u32, entries: &[[u32; 3]]) -> Vec<u8> {
    let words = [count].into_iter().chain(entries.concat());
    words.flat_map(u32::to_le_bytes).collect()
}

/// A `.dat` and a `.wad` that hold these files, with gaps between them.
fn archive(files: &[(u32, Vec<u8>)]) -> (Vec<u8>, Vec<u8>) {
    let (mut entries, mut wad) = (Vec::new(), Vec::new());
    for (checksum, bytes) in files {
        wad.extend([0xEE; 7]);
        entries.push([*checksum, wad.len() as u32, bytes.len() as u32]);
        wad.extend(bytes);
    }
    (index(entries.len() as u32, &entries), wad)
}

#[test]
fn a_file_named_by_checksum_answers_to_the_name_and_to_the_number() {
    let names = [
        "song",
        r"MUSIC\Song",
        "music/song",
        "cc12115e",
        "0xCC12115E",
        "0x174841bc",
    ];
    let resolved = Folder::new()
        .with("a.snd", sound("a", &names) + &stream("b", "music", &names))
        .with("music/CC12115E.wav", wav_at(8000))
        .with("a.wav", wav_at(9000))
        .resolve();
    assert_reports(&resolved.diagnostics, &[]);
    for owner in ["a", "b"] {
        let rates = names.map(|name| clip(&resolved, owner, name).rate);
        assert_eq!(rates, [8000, 8000, 8000, 8000, 8000, 9000]);
    }
}

#[test]
fn an_archives_entries_are_decoded_or_streamed_in_place() {
    let (dat, wad) = archive(&[(SONG, wav_at(8000)), (A, wav_at(9000))]);
    let text = sound("resident", &["a"]) + &stream("streamed", "pcm", &["song", "0x174841BC"]);
    let folder = Folder::new()
        .with("x/PCM.DAT", &dat)
        .with("x/pcm.wad", &wad);
    let with_text = || Bank::loader().file("a.snd", text.clone());
    for loader in [
        with_text().path(folder.path("")),
        with_text().path(folder.path("x/PCM.DAT")),
        with_text()
            .path(folder.path("x/pcm.wad"))
            .path(folder.path("x")),
        with_text()
            .file("pcm.dat", dat.clone())
            .file("pcm.wad", wad.clone()),
    ] {
        let resolved = loader.load().unwrap().resolve("modern");
        assert_reports(&resolved.diagnostics, &[]);
        assert_eq!(
            (rate(&resolved, "song"), rate(&resolved, "0x174841BC")),
            (8000, 9000)
        );
        assert!(clip(&resolved, "resident", "a").data == ClipData::I16([16_384].into()));
        let song = clip(&resolved, "streamed", "song");
        assert_eq!(streamed(song), Samples::I16(vec![16_384]));
        assert!(file(song).path().ends_with("pcm.wad:cc12115e"));
    }
}

#[test]
fn a_stream_chooses_between_archives() {
    let (speech, music) = (
        archive(&[(SONG, wav_at(8000))]),
        archive(&[(SONG, wav_at(9000))]),
    );
    let resolved = Folder::new()
        .with(
            "a.snd",
            stream("a", "pcm", &["song"]) + &stream("b", "music_pcm", &["song"]),
        )
        .with("pcm.dat", speech.0)
        .with("pcm.wad", speech.1)
        .with("music_pcm.dat", music.0)
        .with("music_pcm.wad", music.1)
        .resolve();
    assert_reports(&resolved.diagnostics, &[]);
    assert_eq!(
        ["a", "b"].map(|owner| clip(&resolved, owner, "song").rate),
        [8000, 9000]
    );
}

#[test]
fn a_damaged_archive_gives_what_it_has() {
    let wad = wav_at(8000);
    let length = wad.len() as u32;
    let entries = [
        [SONG, 0, length],
        [A, 4, 20],
        [STANDARD, u32::MAX, u32::MAX],
    ];
    let resolved = Folder::new()
        .with("a.snd", stream("s", "pcm", &["song", "a", "standard"]))
        .with("pcm.dat", index(u32::MAX, &entries))
        .with("pcm.wad", wad)
        .with("music_pcm.dat", [1, 0])
        .with("music_pcm.wad", "")
        .resolve();
    assert_eq!(rate(&resolved, "song"), 8000);
    assert_reports(
        &resolved.diagnostics,
        &[
            &["cannot load", "pcm.wad:174841bc"],
            &["no segment named `standard`"],
            &["error: cannot read this archive", "music_pcm.dat"],
            &["pcm.dat", "3 of its 4294967295 entries"],
            &["pcm.dat", "ef082878"],
        ],
    );
}

#[test]
fn other_dat_files_are_passed_over_unless_they_are_given() {
    let folder = Folder::new()
        .with("a.snd", "")
        .with("save.dat", index(0, &[]))
        .with("level.dat", [0xAB; 4000])
        .with("level.wad", "IWAD");
    assert_reports(&folder.resolve().diagnostics, &[]);
    let given = |path| folder.bank(&[path]).resolve("modern").diagnostics;
    assert_reports(&given("save.dat"), &[&["no `save.wad` beside"]]);
    let faults = given("level.dat");
    assert_eq!(faults.len(), 11);
    assert_reports(&faults[10..], &[&["324 more problems"]]);
}

fn files_as(template: &str) -> Resolved {
    let (dat, wad) = archive(&[(A, wav_at(9000))]);
    let folder = Folder::new()
        .with(
            "a.snd",
            r#"SoundStream() { Name("voice"); } Sound() { Name("voice"); }"#,
        )
        .with("music/cc12115e.wav", wav_at(8000))
        .with("pcm.dat", dat)
        .with("pcm.wad", wad)
        .with("Standard.wav", wav_at(10_000))
        .with("torn.wav", "RIFF");
    let loader = Bank::loader().path(folder.path("a.snd")).files_as(template);
    loader.load().unwrap().resolve("modern")
}

#[test]
fn a_template_makes_every_file_playable_by_its_checksum() {
    for (template, kind, is_streamed) in [
        ("Voice", clangor_script::SoundKind::Sound, false),
        ("stream:voice", clangor_script::SoundKind::Stream, true),
    ] {
        let resolved = files_as(template);
        assert_reports(
            &resolved.diagnostics,
            &[&["warning: this cannot be played", "torn.wav"]],
        );
        let bare = resolved.bare[0].clone();
        assert_eq!(bare.template.kind, Some(kind));
        let found = bare.by_checksum.iter().map(|(checksum, clip)| {
            assert_eq!(matches!(clip.data, ClipData::File(_)), is_streamed);
            (*checksum, clip.rate)
        });
        assert_eq!(
            Vec::from_iter(found),
            [(A, 9000), (SONG, 8000), (STANDARD, 10_000)]
        );
    }
}

#[test]
fn an_unknown_template_is_an_error() {
    let resolved = files_as("vioce");
    assert!(resolved.bare.is_empty());
    assert_reports(
        &resolved.diagnostics,
        &[&[
            "error: no sound or stream named `vioce`",
            "did you mean `voice`?",
        ]],
    );
}
