use clangor_formats::Decoder;
use clangor_formats::soundfont::{Controllers, Generator, MAX_BANK_ZONES, MAX_PRESET_ZONES};
use clangor_testkit::Random;
use clangor_testkit::soundfont::{BankFile, zone};

use super::*;

/// Five presets, each with an instrument and a sample of its own.
fn five(major: u16) -> BankFile {
    let mut file = BankFile::new(major);
    for index in 0..5 {
        file.add_sample("tone", &[index; 20], [4, 12]);
        let mut split = zone(&[(0, 1), (3, 2), (36, 100), (LOOP_MODE, 1), (SAMPLE, index)]);
        if major > 1 {
            split.modulators.push((0x0502, 8, 100, 0x81, 0));
        }
        file.instruments.push(vec![zone(&[(17, 10)]), split]);
        file.presets.push((
            0,
            index as u16,
            vec![zone(&[(48, 100), (INSTRUMENT, index)])],
        ));
    }
    file
}

/// Where the body of a chunk begins.
fn body(bytes: &[u8], name: &str) -> usize {
    bytes
        .windows(4)
        .position(|id| id == name.as_bytes())
        .unwrap()
        + 8
}

/// The programs that have zones, all of which must be as they were before the damage.
#[track_caller]
fn survivors(bank: &Bank, file: &BankFile) -> Vec<u16> {
    let whole = read(file);
    let playing = bank
        .presets()
        .iter()
        .filter(|preset| !preset.zones.is_empty());
    let playing =
        playing.inspect(|preset| assert_eq!(Some(*preset), whole.preset(0, preset.program)));
    playing.map(|preset| preset.program).collect()
}

#[test]
fn a_damaged_record_is_named_and_costs_only_the_presets_that_use_it() {
    // The chunk, the record and the field within it; what is written there; what is left.
    for (chunk, record, field, value, left) in [
        ("phdr", 2 * 38 + 24, 0, 999, &[0, 3, 4][..]),
        ("phdr", 38 + 24, 0, 4, &[2, 3, 4]),
        ("pbag", 3 * 4, 0, 0, &[0, 1, 4]),
        ("pgen", 2 * 4, 6, 77, &[0, 2, 3, 4]),
        ("inst", 22 + 20, 0, 999, &[2, 3, 4]),
        ("ibag", 5 * 4, 0, 999, &[0, 1, 3, 4]),
        ("ibag", 5 * 4 + 2, 0, 999, &[0, 1, 3, 4]),
        ("igen", 4, 18, 77, &[1, 2, 3, 4]),
        ("shdr", 4 * 46, 26, 1, &[0, 1, 2, 3]),
    ] {
        let mut bytes = five(2).bytes();
        let at = body(&bytes, chunk) + record;
        bytes[at + field..][..2].copy_from_slice(&u16::to_le_bytes(value));
        let bank = Bank::read(&mut Cursor::new(bytes)).unwrap();
        assert_warns(&bank, &format!("(in `{chunk}`, at byte {at})"));
        assert_eq!(survivors(&bank, &five(2)), left, "{chunk}");
    }
}

#[test]
fn a_cut_off_bank_gives_what_it_has_or_says_where_it_ends() {
    let bytes = five(2).bytes();
    let bank = Bank::read(&mut Cursor::new(&bytes[..body(&bytes, "shdr") + 100])).unwrap();
    assert_eq!(survivors(&bank, &five(2)), [0, 1]);
    assert_warns(&bank, "`shdr` claims 276 bytes but has 100");

    let at = body(&bytes, "smpl");
    let error = Bank::read(&mut Cursor::new(&bytes[..at + 10]))
        .unwrap_err()
        .to_string();
    assert!(
        error.starts_with("`sdta` claims") && error.ends_with(&format!("(at byte {})", at - 20)),
        "{error}"
    );
}

#[test]
fn other_files_and_versions_are_refused() {
    let error = |bytes: &[u8]| Bank::read(&mut Cursor::new(bytes)).unwrap_err().to_string();
    assert!(error(b"RIFF\0\0\0\0WAVE").contains("not a SoundFont"));
    assert!(error(&five(3).bytes()).contains("SoundFont 3"));
    assert!(error(&five(9).bytes()).contains("version 9"));
}

#[test]
fn zones_that_multiply_stop_at_the_caps() {
    let mut file = BankFile::of_one_zone(2, zone(&[]), zone(&[]));
    file.instruments[0] = vec![zone(&[(SAMPLE, 0)]); 1000];
    file.presets = (0..20)
        .map(|program| (0, program, vec![zone(&[(INSTRUMENT, 0)]); 1000]))
        .collect();
    let bank = read(&file);
    let counts = bank.presets().iter().map(|preset| preset.zones.len());
    assert_eq!(
        (counts.clone().max(), counts.sum()),
        (Some(MAX_PRESET_ZONES), MAX_BANK_ZONES)
    );
    assert_warns(&bank, "keeps only 8192 zones");
}

/// Reads all of a bank, and checks what a player relies on.
fn use_fully(bytes: &[u8]) -> bool {
    let mut source = Cursor::new(bytes);
    let Ok(bank) = Bank::read(&mut source) else {
        return false;
    };
    let frames = bank.read_data(&mut source).unwrap().len();
    for zone in bank.presets().iter().flat_map(|preset| &preset.zones) {
        let it = &zone.addresses;
        assert!(it.start < it.end && (zone.needs_rom || it.end as usize <= frames));
        if let Some(region) = &it.loop_region {
            assert!(!region.is_empty() && it.start < region.end && region.end <= it.end);
        }
        assert!(bank.samples()[zone.sample].rate > 0);
        let values = zone.modulated(&Controllers::for_note(0, 0)).clamped();
        assert!(
            Generator::ALL
                .iter()
                .all(|generator| values[*generator].is_finite())
        );
        assert!(values.seconds(Generator::VolumeDecay, 0).is_finite());
    }
    for excerpt in bank.excerpts().iter().flatten() {
        let audio = Decoder::soundfont(&mut source, excerpt)
            .unwrap()
            .read_all()
            .unwrap();
        assert!(
            audio
                .loop_region
                .as_ref()
                .is_none_or(|region| region.end <= audio.frames())
        );
    }
    true
}

#[test]
fn mutated_banks_never_panic_or_take_much_memory() {
    let mut random = Random(6);
    let wide = BankFile {
        low_bytes: Some(vec![1; 330]),
        ..five(2)
    };
    for whole in [five(1), five(2), wide].map(|file| file.bytes()) {
        let mut loaded = 0;
        for _ in 0..5000 {
            let mut bytes = whole.clone();
            for _ in 0..=random.below(6) {
                let at = random.below(bytes.len() - 4);
                match random.below(4) {
                    0 => bytes[at..][..4].fill([0, 0x7F, 0xFF][random.below(3)]),
                    1 => bytes[at] = random.below(8) as u8,
                    _ => bytes[at] = random.below(256) as u8,
                }
            }
            if random.below(10) == 0 {
                bytes.truncate(random.below(bytes.len()));
            }
            let used = allocation_counter::measure(|| loaded += usize::from(use_fully(&bytes)));
            assert!(used.bytes_max < 100_000, "{used:?}");
        }
        assert!(loaded > 2500, "{loaded}");
    }
}
