//! SoundFont banks. Generators are written by their numbers in the specification.
//!
//! | Module | Job |
//! |---|---|
//! | `zones` | Presets, and how version 2 combines zones |
//! | `version1` | The units and rules of version 1 |
//! | `samples` | Addresses, loops, stereo pairs and audio |
//! | `modulators` | Their curves, and which apply |
//! | `damage` | Broken and oversized banks |
//! | `sf2text` | Comparison with another reader |

mod damage;
mod modulators;
mod samples;
mod sf2text;
mod version1;
mod zones;

use std::io::Cursor;

use clangor_formats::soundfont::{Bank, Zone};
use clangor_testkit::soundfont::{BankFile, zone};

const INSTRUMENT: u16 = 41;
const KEYS: u16 = 43;
const VELOCITIES: u16 = 44;
const SAMPLE: u16 = 53;
const LOOP_MODE: u16 = 54;

fn read(file: &BankFile) -> Bank {
    Bank::read(&mut Cursor::new(file.bytes())).unwrap()
}

/// The only zone of a bank that has no faults.
#[track_caller]
fn only_zone(file: &BankFile) -> Zone {
    let bank = read(file);
    assert_eq!(bank.warnings, []);
    let [zone] = &bank.presets()[0].zones[..] else {
        panic!("{bank:?}")
    };
    zone.clone()
}

#[track_caller]
fn combined(major: u16, preset: &[(u16, i16)], instrument: &[(u16, i16)]) -> Zone {
    only_zone(&BankFile::of_one_zone(
        major,
        zone(preset),
        zone(instrument),
    ))
}

#[track_caller]
fn assert_near(value: f32, expected: f32, tolerance: f32) {
    assert!(
        (value - expected).abs() <= tolerance,
        "{value} is not {expected}"
    );
}

#[track_caller]
fn assert_warns(bank: &Bank, phrase: &str) {
    let says = bank
        .warnings
        .iter()
        .any(|warning| warning.to_string().contains(phrase));
    assert!(says, "no `{phrase}` in {:#?}", bank.warnings);
}
