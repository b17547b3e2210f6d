//! Bank files and captures.

use std::fs;

use clangor::tools::{Build, Capture, Changes, Ledger, Replay};
use clangor::{Bank, Settings};
use clangor_testkit::{Random, Signal, pcm_wav};
use tempfile::NamedTempFile;

use super::hearing::{hear, perform};
use crate::Dice;
use crate::game::Game;
use crate::projects::{font, song};
use crate::seals::seal_records;
use crate::stage::Stage;

const STORED: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../clangor/tests/stored");

/// Small, so that most changes fall outside its audio.
fn project() -> clangor::Loader {
    let text = r#"
        Profile() { Name("small"); Voices(4); Instances(24); Streams(4); }
        Sound() { Name("shot"); SampleList() { Sample("a"); } }
        SoundStream() { Name("hum"); Looping(1); SegmentList() { Segment("a"); } }
        Playlist() { Name("radio"); TrackList() { Track("a"); } }"#;
    Bank::loader()
        .file("a.snd", text)
        .file("a.wav", pcm_wav(&[&Signal::tone(8000, 400.0, 0.5, 0.005)]))
        .profile("small")
}

fn sealed(bytes: &[u8]) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    seal_records(&mut bytes);
    bytes
}

fn stored(extension: &str) -> Vec<u8> {
    fs::read(format!("{STORED}/format-1.{extension}")).expect("it is in the repository")
}

pub fn bank(bytes: &[u8]) {
    if let Ok(bank) = Bank::loader().file("it.bank", sealed(bytes)).load() {
        hear(&bank, bank.profile());
    }
}

pub fn banks() -> Vec<Vec<u8>> {
    let instruments = project()
        .file(
            "b.snd",
            r#"Midi() { Name("song"); SoundFont("font"); Song("song"); }"#,
        )
        .file("font.sf2", font(2).bytes())
        .file("song.mid", song());
    let lists = project().file("fx.sfx", "a.wav b -resample pc 11025").file(
        "c.snd",
        r#"Sound() { Name("b"); SampleList() { Sample("b"); } }"#,
    );
    let build = |loader| {
        let mut bytes = Vec::new();
        Build::new(&loader)
            .expect("it is in memory")
            .write(&mut bytes)
            .expect("it is in memory");
        bytes
    };
    vec![
        build(project()),
        build(instruments),
        build(lists.profile("battlefront")),
        stored("bank"),
    ]
}

pub fn capture(bytes: &[u8]) {
    let file = NamedTempFile::new().expect("there is a temporary folder");
    fs::write(&file, sealed(bytes)).expect("there is room");
    let Ok(capture) = Capture::open(file.path()) else {
        return;
    };
    if let Ok(replay) = Replay::new(capture, Changes::default(), Ledger::default()) {
        perform(replay, 40);
    }
}

pub fn captures() -> Vec<Vec<u8>> {
    let record = |seed| {
        let file = NamedTempFile::new().expect("there is a temporary folder");
        let bank = project().load().expect("it is in memory");
        let stage = Stage::open(
            bank,
            Settings::default().capture(file.path()),
            seed % 2 == 0,
        )
        .expect("the settings are valid");
        let mut game = Game::new(stage, 0, false, Dice::Seeded(Random(seed), 0));
        (0..60).for_each(|_| game.call_within_bank());
        game.run(512);
        drop(game);
        fs::read(file.path()).expect("it has been written")
    };
    (0..6).map(record).chain([stored("capture")]).collect()
}
