//! SoundFonts, the PS2's banks, songs, munged files and archives. Each is loaded into a project and played.

use std::io::Cursor;

use clangor::Loader;
use clangor_formats::munged::{Contents, Part};
use clangor_formats::{Decoder, Section, soundfont, thug};
use clangor_testkit::midi::{self, Track};
use clangor_testkit::munged::{self, Entry};
use clangor_testkit::sony::{self, Program, wave};
use clangor_testkit::soundfont::BankFile;
use clangor_testkit::{Signal, pcm_wav};

use super::audio::decode;
use super::hearing::hear;
use super::{joined, parted};
use crate::projects::{font, profiles, song, tight};

const INSTRUMENTS: &str = r#"
    Sound() { Name("note"); Patch("font", 0, 0); }
    Midi() { Name("song"); SoundFont("font"); Song("song"); Looping(1); }"#;

fn hear_instruments(loader: Loader, profile: &str) {
    hear(
        &loader
            .file("it.snd", INSTRUMENTS)
            .load()
            .expect("it is in memory"),
        profile,
    );
}

pub fn soundfont(bytes: &[u8]) {
    let Ok(bank) = soundfont::Bank::read(&mut Cursor::new(bytes)) else {
        return;
    };
    for excerpt in bank.excerpts().iter().flatten().take(4) {
        Decoder::soundfont(Cursor::new(bytes), excerpt)
            .into_iter()
            .for_each(decode);
    }
    let profile = ["tight-modern", "tight-battletech"][bytes.len() / 2 % 2];
    hear_instruments(
        profiles().file("font.sf2", bytes).file("song.mid", song()),
        profile,
    );
}

pub fn soundfonts() -> Vec<Vec<u8>> {
    let mut modulated = BankFile {
        low_bytes: Some(vec![1; font(2).words.len()]),
        ..font(2)
    };
    modulated.instruments[0][0].modulators =
        vec![(0x0502, 8, -2400, 0x0081, 0), (0x020E, 51, 12, 0, 2)];
    [font(1), font(2), modulated]
        .map(|font| font.bytes())
        .into()
}

pub fn ps2_bank(bytes: &[u8]) {
    let [hd, bd] = parted(bytes);
    if soundfont::sony::Pair::read(hd, bd).is_ok() {
        let loader = profiles()
            .file("font.hd", hd)
            .file("font.bd", bd)
            .file("song.mid", song());
        hear_instruments(loader, ["tight-dothack", "tight-modern"][bytes.len() % 2]);
    }
}

pub fn ps2_banks() -> Vec<Vec<u8>> {
    let programs = [
        (0, Program::of_wave(0)),
        (2, Program::of_wave(1).envelope([0x80FF, 0x5FC8])),
    ];
    let [hd, bd] = sony::bank(
        &programs,
        &[
            (22_050, wave(&[3; 112], Some(1))),
            (8000, wave(&[-5; 56], None)),
        ],
    );
    vec![joined(&[&hd, &bd])]
}

pub fn midi(bytes: &[u8]) {
    if clangor_formats::midi::Song::read(bytes).is_ok() {
        let [hd, bd] = sony::bank(
            &[(0, Program::of_wave(0))],
            &[(22_050, wave(&[3; 112], Some(1)))],
        );
        let (loader, profile) = match bytes.len() % 3 {
            0 => (
                profiles().file("font.hd", hd).file("font.bd", bd),
                "tight-dothack",
            ),
            _ => (profiles().file("font.sf2", font(2).bytes()), "tight-modern"),
        };
        hear_instruments(loader.file("song.mid", bytes), profile);
    }
}

pub fn songs() -> Vec<Vec<u8>> {
    let conductor = Track::default()
        .tempo(0, 3000.0)
        .meter(0, 6, 8)
        .marker(2, "loopStart")
        .marker(90, "loopEnd");
    let player = Track::default()
        .exclusive(0, &[0x7E, 0x7F, 0x09, 0x01])
        .at(0, &[0xB0, 101, 0])
        .at(0, &[100, 0])
        .at(0, &[6, 12])
        .at(1, &[0xC0, 0])
        .at(2, &[0xE0, 0, 96])
        .at(3, &[0xB0, 64, 127])
        .note(4..50, 0, 60, 99)
        .note(50..60, 9, 36, 99);
    let tracks = [conductor.end(96), player.end(96)];
    let plain = midi::file(1, 96, &tracks);
    let sizes = [plain.len() as u32 + 12, plain.len() as u32].map(u32::to_le_bytes);
    let wrapped = [b"RIFF", &sizes[0], b"RMID", b"data", &sizes[1], &plain[..]].concat();
    vec![song(), plain, wrapped, midi::file(2, 0xE728, &tracks)]
}

pub fn munged(bytes: &[u8]) {
    let Ok(contents) = Contents::read(Cursor::new(bytes)) else {
        return;
    };
    let entries = contents.parts.iter().flat_map(|(_, part)| match part {
        Part::Bank(bank) => &bank.entries[..],
        Part::Config(_) => &[],
    });
    for entry in entries.take(8) {
        let section =
            Section::new(Cursor::new(bytes), entry.bytes.clone()).expect("it is in memory");
        Decoder::munged(section, &entry.coding)
            .into_iter()
            .for_each(decode);
    }
    if let Ok(bank) = profiles().file("it.lvl", bytes).load() {
        hear(&bank, "tight-battlefront");
    }
}

pub fn munged_files() -> Vec<Vec<u8>> {
    let coded = |name, length| Entry {
        name,
        rate: 8000,
        bytes: vec![0x12; length],
        frames: 64,
        alias: None,
    };
    let text = r#"
        SoundProperties() { Name("shot"); Pitch(1.5); SampleList() { Sample("a", 1); Sample("b", 1); } }
        SoundStreamProperties() { Name("wind"); Stream("air"); SegmentList() { Segment("s", 1); } }"#;
    let level = |format| {
        let bank = munged::bank("fx", format, &[coded("a", 144), Entry::alias("b", "a")]);
        munged::level(
            "cw",
            &[
                bank,
                munged::template("stock", &["x", "y"]),
                munged::config("cw", text),
            ],
        )
    };
    let stream = |format| {
        let tags = [
            ("Format", format),
            ("NumChannels", 2),
            ("ChannelInterleave", 32),
            ("NumSubstreams", 2),
            ("SubStreamInterleave", 144),
        ];
        munged::stream("air", &tags, &[coded("s", 2048)])
    };
    let mut files = [1, 2, 5]
        .map(|format| munged::file(&[level(format), stream(format)]))
        .to_vec();
    files.push(munged::file(&[level(4)]));
    files
}

pub fn archive(bytes: &[u8]) {
    let [dat, wad] = parted(bytes);
    let Ok(index) = thug::Index::read(dat, wad.len() as u64) else {
        return;
    };
    assert!(
        index
            .entries
            .iter()
            .all(|entry| entry.bytes().end <= wad.len() as u64)
    );
    let text = r#"Sound() { Name("shot"); SampleList() { Sample("a"); } } SoundStream() { Name("any"); SegmentList() { Segment("b"); } }"#;
    let loader = profiles()
        .file("pcm.dat", dat)
        .file("pcm.wad", wad)
        .file("it.snd", text)
        .files_as("any");
    if let Ok(bank) = loader.load() {
        hear(&bank, &tight(bytes.len()));
    }
}

pub fn archives() -> Vec<Vec<u8>> {
    let wav = pcm_wav(&[&Signal::tone(8000, 400.0, 0.5, 0.005)]);
    let length = wav.len() as u32;
    let words = [
        2,
        thug::checksum("a"),
        0,
        length,
        thug::checksum("b"),
        length,
        length,
    ];
    vec![joined(&[
        words.map(u32::to_le_bytes).as_flattened(),
        &wav.repeat(2),
    ])]
}
