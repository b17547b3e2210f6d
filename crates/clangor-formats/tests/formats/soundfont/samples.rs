use std::io::{self, Read, Seek, SeekFrom};

use clangor_formats::soundfont::{LoopMode, Side};
use clangor_formats::{Decoder, Samples};
use clangor_testkit::soundfont::{BankFile, range, zone};

use super::*;

#[test]
fn offsets_move_all_four_addresses() {
    let offsets = [
        (0, 5),
        (4, 1),
        (1, -7),
        (12, -1),
        (2, 1),
        (45, 1),
        (3, -2),
        (50, 1),
        (LOOP_MODE, 3),
    ];
    let mut file = BankFile::of_one_zone(2, zone(&[]), zone(&offsets));
    file.words.resize(100_000, 0);
    file.samples[0].addresses[1] = 90_000;
    let it = only_zone(&file).addresses;
    assert_eq!(
        (it.start, it.end, it.loop_region),
        (32_773, 57_225, Some(32_969..33_566))
    );
    assert_eq!(it.loop_mode, LoopMode::UntilRelease);
}

#[test]
fn a_blank_loop_with_offsets_is_a_real_loop() {
    for (start, offsets, expected) in [
        (0, [100, 300], 100..300),
        (500, [600, 700], 600..700),
        (500, [100, 300], 600..800),
    ] {
        let generators = [(2, offsets[0]), (3, offsets[1]), (LOOP_MODE, 1)];
        let mut file = BankFile::of_one_zone(2, zone(&[]), zone(&generators));
        file.samples[0].addresses = [start, 1000, 0, 0];
        let it = only_zone(&file).addresses;
        assert_eq!(
            (it.loop_region, it.loop_mode),
            (Some(expected), LoopMode::Continuous)
        );
    }
}

#[test]
fn a_zone_may_start_inside_its_loop() {
    let it = combined(2, &[], &[(0, 500), (LOOP_MODE, 1)]).addresses;
    assert_eq!((it.start, it.loop_region), (500, Some(200..800)));
}

#[test]
fn an_impossible_loop_is_clamped_or_dropped_with_a_warning() {
    for (offset, expected, phrase) in [
        (9000, Some(200..1000), "loop clamped"),
        (-600, None, "plays once"),
    ] {
        let bank = read(&BankFile::of_one_zone(
            2,
            zone(&[]),
            zone(&[(3, offset), (LOOP_MODE, 1)]),
        ));
        assert_eq!(bank.presets()[0].zones[0].addresses.loop_region, expected);
        assert_warns(&bank, phrase);
    }
}

#[test]
fn the_halves_of_a_stereo_pair_find_each_other_key_by_key() {
    let mut file = BankFile::of_one_zone(2, zone(&[]), zone(&[]));
    for (kind, link) in [(4, 2), (2, 1), (4, 2)] {
        let sample = file.add_sample("half", &[1; 50], [0, 0]);
        (sample.kind, sample.link) = (kind, link);
    }
    let split = |(key, sample)| zone(&[(KEYS, range(key, key)), (SAMPLE, sample)]);
    file.instruments[0] = [(1, 1), (2, 1), (2, 2), (1, 2), (1, 3)].map(split).into();
    let bank = read(&file);
    let partners: Vec<_> = bank.presets()[0]
        .zones
        .iter()
        .map(|zone| zone.partner)
        .collect();
    assert_eq!(partners, [Some(3), Some(2), Some(1), Some(0), None]);
    assert_eq!(
        (bank.samples()[1].side, bank.samples()[2].side),
        (Side::Left, Side::Right)
    );
}

#[test]
fn audio_has_24_bits_only_with_a_fitting_sm24() {
    let data = |minor, low_bytes: Option<&[u8]>| {
        let file = BankFile {
            version: (2, minor),
            words: vec![1, -1, i16::MIN],
            low_bytes: low_bytes.map(Vec::from),
            ..BankFile::default()
        };
        let bank = read(&file);
        let audio = bank.read_data(&mut Cursor::new(file.bytes())).unwrap();
        (Samples::clone(&audio), bank.warnings.len())
    };
    let narrow = Samples::I16(vec![1, -1, i16::MIN]);
    let wide = Samples::F32(vec![384.0 / 8_388_608.0, -1.0 / 8_388_608.0, -1.0]);
    assert_eq!(data(4, None), (narrow.clone(), 0));
    assert_eq!(data(4, Some(&[128, 255, 0])), (wide.clone(), 0));
    assert_eq!(data(4, Some(&[128, 255, 0, 0])), (wide, 0));
    assert_eq!(data(4, Some(&[128])), (narrow.clone(), 1));
    assert_eq!(data(1, Some(&[128, 255, 0])), (narrow, 1));
}

/// A file that counts the bytes that are read from it.
struct Metered(Cursor<Vec<u8>>, usize);

impl Read for Metered {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer).inspect(|count| self.1 += count)
    }
}

impl Seek for Metered {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.0.seek(to)
    }
}

#[test]
fn the_audio_of_a_large_bank_is_read_once_and_held_once() {
    let mut file = BankFile::of_one_zone(2, zone(&[]), zone(&[]));
    file.words = (0..2_000_000)
        .map(|frame| (frame % 30_011) as i16)
        .collect();
    let mut source = Metered(Cursor::new(file.bytes()), 0);
    let bank = Bank::read(&mut source).unwrap();
    assert!(source.1 < 60_000, "{}", source.1);
    let used = allocation_counter::measure(|| {
        assert!(
            matches!(&*bank.read_data(&mut source).unwrap(), Samples::I16(words) if *words == file.words)
        );
    });
    assert!(
        source.1 < 4_100_000 && used.bytes_max < 4_200_000,
        "{} {used:?}",
        source.1
    );
}

#[test]
fn a_sample_decodes_by_itself_with_the_loop_that_is_played() {
    let mut file = BankFile::of_one_zone(2, zone(&[]), zone(&[]));
    let long: Vec<_> = (0..70_000).map(|frame| (frame % 999) as i16).collect();
    file.add_sample("looped", &long, [10, 20]);
    file.add_sample("unused", &[7; 50], [30, 40]);
    file.add_sample("rom", &[0; 50], [0, 0]).kind = 0x8001;
    file.instruments[0].push(zone(&[(3, 5), (LOOP_MODE, 1), (SAMPLE, 1)]));
    let excerpts = read(&file).excerpts();
    let audio = |index: usize| {
        let decoder =
            Decoder::soundfont(Cursor::new(file.bytes()), excerpts[index].as_ref().unwrap());
        decoder.unwrap().read_all().unwrap()
    };
    assert_eq!(
        [0, 1, 2].map(|index| audio(index).loop_region),
        [None, Some(10..25), Some(30..40)]
    );
    assert_eq!(
        (audio(1).rate, audio(1).samples),
        (22_050, Samples::I16(long))
    );
    assert!(excerpts[3].is_none());
}
