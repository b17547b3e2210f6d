use clangor_formats::thug::track_key;
use clangor_testkit::{Signal, pcm_wav};

use crate::bink;
use crate::desk::Desk;

/// A WAV file that can be told from the others by its length.
fn sound(frames: usize) -> Vec<u8> {
    pcm_wav(&[&Signal::from_fn(8000, frames, |frame| frame as f64 / 64.0)])
}

/// A desk with `pcm.dat` and `pcm.wad`.
fn archive(entries: impl IntoIterator<Item = (u32, Vec<u8>)>) -> Desk {
    let (mut words, mut wad) = (vec![0], Vec::new());
    for (checksum, bytes) in entries {
        words[0] += 1;
        words.extend([checksum, wad.len() as u32, bytes.len() as u32]);
        wad.extend(bytes);
    }
    let desk = Desk::new();
    desk.write(
        "pcm.dat",
        words
            .into_iter()
            .flat_map(u32::to_le_bytes)
            .collect::<Vec<_>>(),
    );
    desk.write("pcm.wad", wad);
    desk
}

/// The same with `list`, and with a sound for each name in it: of one frame, of two, and so on.
fn named(names: &[&str]) -> Desk {
    let desk = archive(
        names
            .iter()
            .zip(1..)
            .map(|(name, frames)| (track_key(name), sound(frames))),
    );
    desk.write("list", names.join("\n"));
    desk
}

/// Checks that `out` has only these files, which hold the sound of one frame, of two, and so on.
#[track_caller]
fn assert_extracted(desk: &Desk, names: &[&str]) {
    assert_eq!(
        desk.names_in("out").len(),
        names.len(),
        "{:?}",
        desk.names_in("out")
    );
    for (name, frames) in names.iter().zip(1..) {
        assert_eq!(
            desk.read(&format!("out/{name}.wav")),
            sound(frames),
            "{name}"
        );
    }
}

#[test]
fn either_half_gives_each_entry_under_its_checksum_and_a_repeat_loses_nothing() {
    let desk = archive([(0xCC12_115E, sound(1)), (0x2A, sound(2)), (0x2A, sound(3))]);
    std::fs::rename(desk.path("pcm.wad"), desk.path("PCM.WAD")).unwrap();
    for half in ["pcm.dat", "PCM.WAD"] {
        desk.run(&format!("extract {half} -o out"), 0)
            .mentions(&["3 files"]);
        assert_extracted(&desk, &["cc12115e", "0000002a", "0000002a-2"]);
    }
}

#[test]
fn a_list_gives_names_back_however_it_was_saved() {
    let text = "other\r\n\r\n  music\\vag/Song.wav \r\ncafé\r\n";
    let wide = "\u{feff}".encode_utf16().chain(text.encode_utf16());
    for list in [
        format!("\u{feff}{text}").into_bytes(),
        wide.flat_map(u16::to_le_bytes).collect(),
        text.chars().map(|letter| letter as u8).collect(),
    ] {
        let desk = archive([
            (0xCC12_115E, sound(1)),
            (track_key("café"), sound(2)),
            (7, sound(3)),
        ]);
        desk.write("list", list);
        desk.run("extract pcm.dat --names list -o out", 0)
            .mentions(&["2 of 3"]);
        assert_extracted(&desk, &["Song", "café", "00000007"]);
    }
}

#[test]
fn no_name_leaves_the_folder_or_takes_the_file_of_another() {
    let elsewhere = Desk::new();
    let (absolute, long) = (elsewhere.path("rooted"), "é".repeat(300));
    let cases = [
        ("../up", "up"),
        (r"..\back", "back"),
        (absolute.to_str().unwrap(), "rooted"),
        ("C:drive", "C_drive"),
        ("..", "_.."),
        ("nul", "_nul"),
        ("COM1.x", "_COM1.x"),
        ("a?", "a_"),
        ("A*", "A_-2"),
        ("a_-2", "a_-2-2"),
        ("É", "É"),
        ("é", "é-2"),
        (&long, &long[..200]),
    ];
    let desk = named(&cases.map(|(name, _)| name));
    desk.run("extract pcm.dat --names list -o out", 0);
    assert_extracted(&desk, &cases.map(|(_, file)| file));
    assert_eq!(desk.outputs(), ["list", "out", "pcm.dat", "pcm.wad"]);
    assert!(elsewhere.outputs().is_empty());
}

#[cfg(unix)]
#[test]
fn links_folders_and_inputs_in_the_way_are_left_alone() {
    use std::os::unix::fs::symlink;

    let names = ["linked", "dangling", "folder", "list", "data"];
    let desk = named(&names);
    std::fs::create_dir_all(desk.path("out/folder.wav")).unwrap();
    desk.write("precious", "mine");
    symlink("../precious", desk.path("out/linked.wav")).unwrap();
    symlink("../new", desk.path("out/dangling.wav")).unwrap();
    let inputs = [("list", "out/list.wav"), ("pcm.wad", "out/data.wav")];
    for (link, file) in inputs {
        std::fs::rename(desk.path(link), desk.path(file)).unwrap();
        symlink(file, desk.path(link)).unwrap();
    }
    let kept = || ["precious", "list", "pcm.wad"].map(|name| desk.read(name));
    let before = kept();

    desk.run("extract pcm.dat --names list -o out", 0);
    assert_eq!(kept(), before);
    assert!(!desk.path("new").exists());
    for (name, frames) in names.iter().zip(1..) {
        assert_eq!(desk.read(&format!("out/{name}-2.wav")), sound(frames));
    }
}

#[test]
fn bad_entries_are_reported_and_the_rest_are_written() {
    let entries = [
        b"no audio here".to_vec(),
        sound(1),
        Vec::new(),
        sound(2),
        sound(9),
        sound(9),
    ];
    let desk = archive((1..).zip(entries));
    let (dat, wad) = (desk.read("pcm.dat"), desk.read("pcm.wad"));
    desk.write("pcm.dat", &dat[..dat.len() - 1]);
    desk.write("pcm.wad", &wad[..wad.len() - 2 * sound(9).len()]);
    desk.run("extract pcm.dat -o out", 1).mentions(&[
        "`pcm.wad:00000001`",
        "00000003 is empty",
        "00000005 begins at",
        "5 of its 6 entries",
        "2 files",
        "4 errors",
    ]);
    assert_extracted(&desk, &["00000002", "00000004"]);
}

#[test]
fn a_bink_file_gives_each_track_by_itself_or_from_an_archive() {
    let desk = archive([(1, bink::three_tracks())]);
    desk.write("film.bik", bink::three_tracks());
    for (file, stem) in [("film.bik", "film"), ("pcm.dat", "00000001")] {
        desk.run(&format!("extract {file} -o out"), 0)
            .mentions(&["3 files"]);
        for track in 0..3 {
            bink::assert_track(
                &desk,
                &format!("out/{stem}_track{track}.wav"),
                "film.bik",
                track,
            );
        }
    }
}

#[test]
fn what_cannot_be_extracted_says_why_and_makes_no_folder() {
    let desk = Desk::new();
    let munged = ["a.bnk", "a.LVL", "a.str"].map(|name| (name, "not a munged file"));
    let fonts = ["a.sf2", "a.sbk"].map(|name| (name, "not a SoundFont"));
    let others = [
        ("a.dat", "no `a.wad`"),
        ("b.wad", "no `b.dat`"),
        ("a.txt", "no known kind"),
    ];
    for (name, phrase) in [&munged[..], &fonts, &others].concat() {
        desk.write(name, "some bytes or other");
        desk.run(&format!("extract {name} -o out"), 1)
            .mentions(&[name, phrase]);
    }
    assert!(!desk.path("out").exists());
}
