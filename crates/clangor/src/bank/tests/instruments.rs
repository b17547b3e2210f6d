//! SoundFonts and songs.

use std::sync::Arc;

use clangor_testkit::midi::{self, Track};
use clangor_testkit::soundfont::{BankFile, range, zone};

use super::*;

const KEYS: u16 = 43;
const VELOCITIES: u16 = 44;

/// A bank with these presets, each of which answers keys 36 to 48 at velocities from 64.
fn font(major: u16, presets: &[(u16, u16)]) -> BankFile {
    let limits = zone(&[(KEYS, range(36, 48)), (VELOCITIES, range(64, 127))]);
    let mut file = BankFile::of_one_zone(major, zone(&[]), limits);
    let zones = file.presets.remove(0).2;
    let preset = |&(bank, program)| (bank, program, zones.clone());
    file.presets = presets.iter().map(preset).collect();
    file
}

fn plain_font(major: u16) -> Vec<u8> {
    font(major, &[(0, 0)]).bytes()
}

/// A song of two seconds.
fn song(track: Track) -> Vec<u8> {
    midi::file(0, 50, &[track.note(100..200, 0, 40, 100).end(200)])
}

fn patch(name: &str, font: &str, rest: &str) -> String {
    format!("Sound() {{ Name(\"{name}\"); Patch(\"{font}\", {rest} }}\n")
}

fn from_memory(config: &str, files: &[(&str, Vec<u8>)]) -> Resolved {
    let mut loader = Bank::loader().file("a.snd", config);
    for (path, bytes) in files {
        loader = loader.file(path, bytes.clone());
    }
    loader.load().unwrap().resolve("modern")
}

const THEME: &str = r#"Midi() { Name("m"); Song("theme"); SoundFont("theme"); }"#;

#[test]
fn they_are_found_as_audio_is_and_may_share_a_stem() {
    let (font, song) = (plain_font(2), song(Track::default()));
    let folder = Folder::new()
        .with("a/a.snd", THEME)
        .with("a/deep/THEME.SF2", &font)
        .with("a/Theme.kar", &song)
        .with("b/b.snd", THEME)
        .with("c/theme.bin", &font)
        .with("c/theme", &song);
    for resolved in [
        folder.bank(&["a"]).resolve("modern"),
        folder.bank(&["a/a.snd", "a"]).resolve("modern"),
        folder.bank(&["a/a.snd"]).resolve("battlefront"),
        folder
            .bank(&["b", "c/theme.bin", "c/theme"])
            .resolve("modern"),
        from_memory(THEME, &[("x/theme.sf2", font), ("theme.rmi", song)]),
    ] {
        assert_reports(&resolved.diagnostics, &[]);
        assert_eq!(resolved.songs[&hash("theme")].length, 2.0);
        let ramp = (0..1000).chain([0; 46]).collect();
        assert!(resolved.fonts[&hash("theme")].data == ClipData::I16(ramp));
    }
}

#[test]
fn they_come_through_a_games_file_system() {
    struct Pack([(&'static str, Vec<u8>); 3]);

    impl crate::FileSystem for Pack {
        type File = Cursor<Vec<u8>>;

        fn open(&self, path: &std::path::Path) -> std::io::Result<Self::File> {
            let file = self.0.iter().find(|(name, _)| path.as_os_str() == *name);
            Ok(Cursor::new(
                file.ok_or(std::io::ErrorKind::NotFound)?.1.clone(),
            ))
        }

        fn list(&self, _: &std::path::Path) -> std::io::Result<Vec<(std::ffi::OsString, bool)>> {
            Ok(self
                .0
                .iter()
                .map(|(name, _)| (name.into(), false))
                .collect())
        }
    }

    let pack = Pack([
        ("a.snd", THEME.into()),
        ("theme.sbk", plain_font(1)),
        ("theme.midi", song(Track::default())),
    ]);
    let bank = Bank::loader().file_system(pack).path(".").load().unwrap();
    let resolved = bank.resolve("modern");
    assert_eq!((resolved.fonts.len(), resolved.songs.len()), (1, 1));
}

#[test]
fn a_bank_of_24_bits_is_held_as_floats() {
    let mut file = font(2, &[(0, 0)]);
    file.words = (0..100_000).map(|frame| (frame % 1000) as i16).collect();
    file.low_bytes = Some(vec![128; 100_000]);
    let resolved = from_memory(&patch("a", "gm", "0, 0);"), &[("gm.sf2", file.bytes())]);
    let expected = (0..100_000).map(|frame| ((frame % 1000) as f32 + 0.5) / 32_768.0);
    assert!(resolved.fonts[&hash("gm")].data == ClipData::F32(expected.collect()));
}

#[test]
fn twins_get_a_warning_unless_the_extension_is_written_and_each_loads_once() {
    let twins = [("gm.sbk", plain_font(1)), ("gm.sf2", plain_font(2))];
    let exact = patch("a", "GM.sbk", "0, 0);") + &patch("b", "gm.sf2", "0, 0);");
    assert_reports(&from_memory(&exact, &twins).diagnostics, &[]);

    let resolved = from_memory(&(exact + &patch("c", "gm", "0, 0);")), &twins);
    assert_reports(
        &resolved.diagnostics,
        &[&[
            "two SoundFonts are named `gm`",
            "`gm.sf2` is used",
            "as in `gm.sbk`",
        ]],
    );
    let font = |name| &resolved.fonts[&hash(name)];
    assert_eq!(font("gm.sbk").bank.version.major, 1);
    assert!(Arc::ptr_eq(font("gm"), font("gm.sf2")));
}

#[test]
fn what_nothing_names_is_not_read_and_only_a_check_mentions_it() {
    let folder = Folder::new()
        .with("a.snd", patch("a", "gm", "0, 0);"))
        .with("gm.sf2", plain_font(2))
        .with("spare.sbk", "junk")
        .with("x.mid", "junk")
        .with("y.mid", "junk");
    assert_reports(&folder.resolve().diagnostics, &[]);
    assert_reports(
        &folder.bank(&[""]).check_unused_audio(),
        &[
            &["no sound uses this SoundFont", "spare.sbk"],
            &["no sound uses 2 songs: `x.mid`, `y.mid`"],
        ],
    );
    assert_reports(&folder.bank(&["a.snd"]).check_unused_audio(), &[]);
}

#[test]
fn a_file_that_is_missing_or_unreadable_is_one_error() {
    let config = [
        patch("a", "pinao", "0, 0);"),
        patch("b", "pinao", "0, 0);"),
        patch("c", "junk", "0, 0);"),
        patch("d", "piano", "0, 0);"),
        r#"Midi() { Name("e"); Song("piano"); SoundFont("piano"); }"#.to_owned(),
        r#"Midi() { Name("f"); Song("junk"); SoundFont("piano"); }"#.to_owned(),
    ];
    let files = [
        ("piano.sf2", plain_font(2)),
        ("junk.sf2", b"junk".into()),
        ("junk.mid", b"junk".into()),
    ];
    let resolved = from_memory(&config.concat(), &files);
    assert_reports(
        &resolved.diagnostics,
        &[
            &["error: no SoundFont named `pinao`", "did you mean `piano`"],
            &["error: cannot load `junk.sf2`: this is not a SoundFont"],
            &["error: no song named `piano`", "`.mid`"],
            &["error: cannot load `junk.mid`: this is not a MIDI file"],
        ],
    );
    assert_eq!((resolved.fonts.len(), resolved.songs.len()), (1, 0));
}

#[test]
fn a_missing_preset_names_its_neighbours_and_the_one_at_that_place() {
    let file = font(2, &[(0, 90), (0, 40), (0, 5), (0, 6), (0, 7), (128, 0)]);
    let config = patch("a", "gm", "0, 1);") + &patch("b", "gm", "0, 80);");
    let diagnostics = from_memory(&config, &[("gm.sf2", file.bytes())]).diagnostics;
    assert_reports(
        &diagnostics,
        &[
            &[
                "error: `gm.sf2` has no preset 0:1",
                "are 0:5 `preset 5`, 0:6",
                "1 is the place in the file of 0:40",
            ],
            &["no preset 0:80", "0:40 `preset 40`, 0:90 `preset 90`"],
        ],
    );
    assert!(!diagnostics[1].to_string().contains("place"));
}

#[test]
fn damage_is_reported_with_its_offset_and_the_rest_loads() {
    let mut file = font(2, &[(0, 0), (0, 1)]);
    file.presets[1].2 = vec![zone(&[(41, 99)])];
    let mut cut = song(Track::default());
    cut.pop();
    let config = patch("a", "theme", "0, 1);") + THEME;
    let resolved = from_memory(&config, &[("theme.sf2", file.bytes()), ("theme.mid", cut)]);
    assert_reports(
        &resolved.diagnostics,
        &[
            &["warning: preset 0:1", "has no zones"],
            &["warning", "theme.mid", "cut short", "at byte 30"],
            &["warning", "theme.sf2", "(in `p", "at byte"],
        ],
    );
    assert_eq!(
        resolved.fonts[&hash("theme")].bank.presets()[0].zones.len(),
        1
    );
}

#[test]
fn the_rom_is_mentioned_once_for_the_bank_and_for_each_patch_that_needs_it() {
    let mut file = font(1, &[(0, 0), (0, 1), (0, 2)]);
    file.samples[0].addresses[0] = 100;
    file.words.clear();
    let config = patch("a", "awe", "0, 1); Note(40);") + r#"Sound() { Name("b"); Inherit("a"); }"#;
    let resolved = from_memory(&config, &[("awe.sbk", file.bytes())]);
    assert_reports(
        &resolved.diagnostics,
        &[
            &["preset 0:1", "`awe.sbk`", "ROM for 1 of its 1 zones"],
            &["in 3 of this SoundFont's 3 presets: `0:0`, `0:1`"],
        ],
    );
    assert!(resolved.fonts[&hash("awe")].data == ClipData::I16(Arc::new([])));
}

#[test]
fn notes_that_no_zone_answers_get_a_warning() {
    let config = [
        patch("a", "gm", "0, 0);"),
        patch("b", "gm", "0, 0); Note(48);"),
        patch("c", "gm", "0, 0); Note(49);"),
        patch("d", "gm", "0, 0); Note(48); Velocity(0.25);"),
        r#"Sequence() { Name("s"); Sound("a");
            At(0) { Note(36); Note(35); Note(37, 1, 0.1); } At(1) { Note(35); Play("b"); } }"#
            .to_owned(),
    ];
    assert_reports(
        &from_memory(&config.concat(), &[("gm.sf2", plain_font(2))]).diagnostics,
        &[
            &[
                "warning: no zone of preset 0:0",
                "`gm.sf2` answers note 49",
                "notes 36 to 48",
            ],
            &["note 48 at velocity 0.25", "velocities of 64 to 127"],
            &["`s` strikes notes on `a`", "answers: `35`, `37`\n"],
        ],
    );
}

#[test]
fn a_song_gets_one_warning_for_the_programs_that_nothing_stands_in_for() {
    let play = |track: Track, (channel, bank, program): (u8, u8, u8)| {
        let track = track
            .at(0, &[0xB0 | channel, 0, bank])
            .at(0, &[0xC0 | channel, program]);
        track.note(0..0, channel, 40, 100)
    };
    // Bank 8 falls back on bank 0, kit 16 on kit 0, and program 99 is chosen but never played.
    let uses = [(1, 8, 0), (1, 1, 5), (2, 0, 5), (3, 2, 7), (9, 0, 16)];
    let track = uses
        .into_iter()
        .fold(Track::default(), play)
        .at(0, &[0xC4, 99]);
    let files = [
        ("theme.mid", song(track)),
        ("gm.sf2", plain_font(2)),
        ("extra.sf2", font(2, &[(0, 5), (128, 0)]).bytes()),
    ];
    let report = |fonts: &str| {
        let config = format!(r#"Midi() {{ Name("m"); Song("theme"); SoundFont("gm"); {fonts} }}"#);
        from_memory(&config, &files).diagnostics
    };
    assert_reports(
        &report(""),
        &[&["`theme.mid` plays", "has: `0:5`, `1:5`, `2:7`, `128:16`\n"]],
    );
    assert_reports(
        &report(r#"SoundFont("extra", 1);"#),
        &[&["has: `0:5`, `2:7`\n"]],
    );
    assert_reports(&report(r#"SoundFont("lost");"#), &[&["no SoundFont named"]]);
}

#[test]
fn an_error_touches_only_the_sounds_that_need_what_is_missing() {
    let config = [
        patch("fine", "gm", "0, 0);"),
        patch("no_font", "lost", "0, 0);"),
        patch("no_preset", "gm", "0, 1);"),
        r#"Sequence() { Name("s"); Sound("no_preset"); At(0) { Note(40); } }"#.to_owned(),
        THEME.to_owned(),
    ];
    let resolved = from_memory(&config.concat(), &[("gm.sf2", plain_font(2))]);
    let touching = |kind, name| resolved.definitions.errors_touching(kind, name).len();
    let sounds = ["fine", "no_font", "no_preset"].map(|name| touching("sound", name));
    assert_eq!(sounds, [0, 1, 1]);
    assert_eq!((touching("sequence", "s"), touching("midi", "m")), (1, 2));
}
