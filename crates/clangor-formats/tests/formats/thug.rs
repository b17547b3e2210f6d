//! Tony Hawk's Underground's checksums and archives.

use std::io::{Cursor, Read, Seek, SeekFrom};

use clangor_formats::thug::{Index, checksum, parse_checksum, track_key};
use clangor_formats::{Decoder, Section, decode};
use clangor_testkit::bink::bik;

fn dat(count: u32, records: &[[u32; 3]]) -> Vec<u8> {
    [count]
        .iter()
        .chain(records.as_flattened())
        .flat_map(|word| word.to_le_bytes())
        .collect()
}

#[test]
fn checksums_are_the_games() {
    for (name, expected) in [
        ("standard", 0xEF08_2878),
        ("linear", 0xF221_474C),
        ("exponential", 0x9706_104B),
        ("inv_exponential", 0x0CA6_4C41),
        ("MusicVolume", 0xABD4_A575),
        ("MusicStreamVolume", 0x73F8_E03B),
        ("DebugSoundFx", 0xD7BB_618D),
        ("a", 0x1748_41BC),
        ("123456789", 0x340B_C6D9),
        ("music/Song", 0xDF83_6F15),
        ("MUSIC\\SONG", 0xDF83_6F15),
        ("song", 0xCC12_115E),
        ("", 0xFFFF_FFFF),
    ] {
        assert_eq!(checksum(name), expected, "{name}");
    }
    assert_eq!(
        ["song", "music/Song", "a/b\\SONG"].map(track_key),
        [0xCC12_115E; 3]
    );
}

#[test]
fn only_eight_hexadecimal_digits_spell_a_checksum() {
    assert_eq!(parse_checksum("cC12115e"), Some(0xCC12_115E));
    assert_eq!(
        ["c12115e", "+c12115e", "0cc12115e", "cc12115g"].map(parse_checksum),
        [None; 4]
    );
}

#[test]
fn an_index_gives_each_entrys_bytes() {
    let index = Index::read(b"\x01\0\0\0\x5E\x11\x12\xCC\0\x08\0\0\x34\x12\0\0", 6708).unwrap();
    assert_eq!(index.find(track_key("song")).unwrap().bytes(), 2048..6708);
    assert_eq!((index.find(1), index.warnings.len()), (None, 0));
    assert!(Index::read(&[1, 0], 10).is_err());
}

#[test]
fn entries_that_do_not_fit_are_cut_or_left_out() {
    let records = [
        [9, 0, 10],
        [2, 90, u32::MAX],
        [3, 100, 1],
        [9, 5, 5],
        [4, 0, 0],
    ];
    let index = Index::read(&dat(u32::MAX, &records), 100).unwrap();
    let found: Vec<_> = index
        .entries
        .iter()
        .map(|entry| (entry.checksum, entry.bytes()))
        .collect();
    assert_eq!(found, [(2, 90..100), (9, 0..10)]);
    let expected = [
        "index is cut off",
        "00000002 is cut off",
        "00000003 begins",
        "00000009 is listed again",
        "00000004 is empty",
    ];
    assert_eq!(index.warnings.len(), expected.len());
    assert!(
        index
            .warnings
            .iter()
            .zip(expected)
            .all(|(warning, words)| warning.contains(words))
    );
}

#[test]
fn an_entry_is_decoded_in_place() {
    let file = bik(b'i', 22_050, &[3, 1]);
    let wad = [&[1; 2048][..], &file, &[2; 99]].concat();
    let mut section = Section::new(Cursor::new(wad), 2048..2048 + file.len() as u64).unwrap();
    let mut end = Vec::new();
    section.seek(SeekFrom::End(-20)).unwrap();
    section.read_to_end(&mut end).unwrap();
    assert_eq!(end, file[file.len() - 20..]);
    assert_eq!(
        Decoder::new(section).unwrap().read_all().unwrap(),
        decode(&file).unwrap()
    );
}
