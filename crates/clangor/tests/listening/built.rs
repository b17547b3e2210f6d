//! Bank files, as a game opens them.

use std::fs;

use clangor::tools::Build;
use clangor_testkit::pcm_wav;
use tempfile::TempDir;

use crate::rig::*;

fn build(loader: &Loader) -> Vec<u8> {
    let mut bytes = Vec::new();
    Build::new(loader).unwrap().write(&mut bytes).unwrap();
    bytes
}

fn open(bytes: &[u8]) -> Result<Bank, String> {
    let loader = Bank::loader().file("it.bank", bytes);
    loader.load().map_err(|error| error.to_string())
}

fn small() -> Loader {
    let text = sound("click", "short", "") + &stream("song", "long", "");
    let wav = |frames| pcm_wav(&[&noise(RATE, frames, 1)]);
    Bank::loader()
        .file("it.snd", text)
        .file("short.wav", wav(50))
        .file("long.wav", wav(200))
}

fn playing(bank: Bank, name: &str) -> Rig {
    let mut rig = Rig {
        decodes: true,
        ..Rig::with(bank, Settings::default())
    };
    rig.audio.play(name);
    rig
}

#[test]
fn a_bank_in_memory_plays_as_its_sources_do() {
    let built = open(&build(&small())).unwrap();
    for name in ["click", "song"] {
        let [from_file, from_sources] = [built.clone(), small().load().unwrap()]
            .map(|bank| playing(bank, name).run(0.02).mix().left);
        assert!(from_file.peak() > 0.2 && from_file.distance_from(&from_sources) == 0.0);
    }
}

#[test]
fn a_change_to_any_byte_and_a_cut_anywhere_are_refused_with_their_cause() {
    let whole = build(&small());
    for at in 0..whole.len() {
        let mut bytes = whole.clone();
        bytes[at] ^= 0x10;
        let cause = match at {
            ..8 => "it is not a bank",
            8 => "it is from a newer version of Clangor: it is a bank of format 17",
            _ => "it is damaged",
        };
        let error = open(&bytes).unwrap_err();
        assert!(
            error.starts_with(&format!("cannot read `it.bank`: {cause}")),
            "byte {at}: {error}"
        );

        let error = open(&whole[..at]).unwrap_err();
        assert!(
            at < 12 || error.contains("it is damaged: it is cut short"),
            "{at} bytes: {error}"
        );
    }
}

#[test]
fn a_long_banks_streams_are_read_in_place_and_damage_there_is_never_heard() {
    let folder = TempDir::new().unwrap();
    let flat = pcm_wav(&[&Signal::from_fn(RATE, 17 << 20, |_| LEVEL)]);
    let mut bytes = build(
        &Bank::loader()
            .file("it.snd", stream("song", "long", ""))
            .file("long.wav", flat),
    );
    // Two seconds in.
    bytes[192_000..192_400].fill(0x7F);
    let path = folder.path().join("it.bank");
    fs::write(&path, bytes).unwrap();

    let mut rig = playing(Bank::load(&path).unwrap(), "song");
    let left = rig.run(3.0).mix().left;
    assert_eq!([left.at(1.0), left.at(2.5)], [LEVEL, 0.0]);
    assert!(left.peak() < 1.2 * LEVEL);
    rig.audio.update();
    let problem = std::iter::from_fn(|| rig.audio.next_event()).find_map(|event| match event {
        Event::StreamProblem(problem) => Some(problem),
        _ => None,
    });
    assert!(
        problem.as_ref().unwrap().contains("it.bank/long.wav")
            && problem.unwrap().contains("damaged")
    );
    let checked = clangor::tools::thorough_loader().path(&path).load();
    assert!(
        checked
            .unwrap_err()
            .to_string()
            .contains("it is damaged at byte")
    );
}

#[test]
fn a_stream_plays_straight_on_when_its_bank_is_opened_again() {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("it.bank");
    fs::write(&path, build(&loader(&stream("song", "slope", "")))).unwrap();
    let [mut swapped, mut left_alone] =
        [(); 2].map(|()| playing(Bank::load(&path).unwrap(), "song"));
    swapped
        .run(0.3)
        .audio
        .set_bank(Bank::load(&path).unwrap())
        .unwrap();
    assert!(swapped.run(0.3).output == left_alone.run(0.3).run(0.3).output);
    assert_near!(swapped.mix().left.at(0.5), 0.5 * LEVEL, 1e-6);
}

#[cfg(feature = "watch")]
#[test]
fn a_watched_bank_file_reloads_when_it_is_built_again() {
    use crate::reloading::{Folder, levels, reload};

    let folder = Folder::new("");
    let rebuild = |sample| {
        folder.save(
            "it.bank",
            build(&loader(&stream("song", sample, "Looping(1);"))),
        )
    };
    rebuild("a");
    let mut rig = playing(
        Bank::loader()
            .path(folder.path("it.bank"))
            .watch(true)
            .load()
            .unwrap(),
        "song",
    );
    assert_eq!(levels(&mut rig), [1.0, 0.0, 0.0]);
    rebuild("c");
    assert!(reload(&mut rig).errors().is_empty());
    assert_eq!(levels(&mut rig), [0.0, 0.0, 1.0]);
}
