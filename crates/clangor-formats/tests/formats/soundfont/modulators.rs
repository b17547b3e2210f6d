use clangor_formats::soundfont::Generator::*;
use clangor_formats::soundfont::{Controllers, MAX_MODULATORS};
use clangor_testkit::soundfont::{BankFile, ZoneRecord, zone};

use super::*;

type Record = (u16, u16, i16, u16, u16);

fn with(modulators: &[Record]) -> ZoneRecord {
    ZoneRecord {
        modulators: modulators.to_vec(),
        ..ZoneRecord::default()
    }
}

fn modulated(preset: &[Record], instrument: &[Record]) -> Zone {
    only_zone(&BankFile::of_one_zone(2, with(preset), with(instrument)))
}

fn controller(number: usize, value: u8) -> Controllers {
    let mut note = Controllers::for_note(60, 127);
    note.midi[number] = value;
    note
}

#[test]
fn a_full_note_on_a_channel_at_rest_is_unchanged() {
    let zone = modulated(&[], &[]);
    assert_eq!(zone.modulators.len(), 9);
    assert_eq!(
        zone.modulated(&Controllers::for_note(60, 127)),
        zone.generators
    );
}

#[test]
fn amplitude_is_the_square_of_velocity_volume_and_expression() {
    let zone = modulated(&[], &[]);
    for (value, centibels) in [(111, 23.39), (64, 119.05), (1, 841.52), (0, 960.0)] {
        for note in [
            Controllers::for_note(60, value),
            controller(7, value),
            controller(11, value),
        ] {
            assert_near(zone.modulated(&note)[Attenuation], centibels, 0.01);
        }
    }
    let fixed = combined(2, &[], &[(47, 111)]);
    assert_near(
        fixed.modulated(&Controllers::for_note(60, 5))[Attenuation],
        23.39,
        0.01,
    );
}

#[test]
fn the_wheel_bends_by_its_range_and_pan_spans_the_field() {
    let zone = modulated(&[], &[]);
    for (pitch_wheel, bend_range, cents) in [(0, 2.0, -200.0), (12_288, 12.0, 600.0)] {
        let note = Controllers {
            pitch_wheel,
            bend_range,
            ..Controllers::for_note(60, 127)
        };
        assert_near(
            zone.cents(&zone.modulated(&note).clamped(), 60),
            cents,
            0.001,
        );
    }
    assert_eq!(
        [0, 16, 96].map(|pan| zone.modulated(&controller(10, pan))[Pan]),
        [-500.0, -375.0, 250.0]
    );
}

#[test]
fn every_curve_has_its_shape_in_each_direction_and_polarity() {
    // At 0, 32 and 96. Concave is -(5/12) log10(1 - x), where x is out of 127 if it is unipolar.
    for (code, expected) in [
        (0x0000, [0.0, 250.0, 750.0]),
        (0x0100, [992.2, 742.2, 242.2]),
        (0x0200, [-1000.0, -500.0, 500.0]),
        (0x0300, [1000.0, 500.0, -500.0]),
        (0x0400, [0.0, 52.5, 255.2]),
        (0x0500, [1000.0, 249.4, 50.6]),
        (0x0600, [-1000.0, -125.4, 125.4]),
        (0x0700, [1000.0, 125.4, -125.4]),
        (0x0800, [0.0, 750.6, 949.4]),
        (0x0900, [1000.0, 947.5, 744.8]),
        (0x0A00, [-1000.0, -874.6, 874.6]),
        (0x0B00, [1000.0, 874.6, -874.6]),
        (0x0C00, [0.0, 0.0, 1000.0]),
        (0x0D00, [1000.0, 1000.0, 0.0]),
        (0x0E00, [-1000.0, -1000.0, 1000.0]),
        (0x0F00, [1000.0, 1000.0, -1000.0]),
    ] {
        let zone = modulated(&[], &[(code | 0x82, 5, 1000, 0, 0)]);
        for (value, expected) in [0, 32, 96].into_iter().zip(expected) {
            assert_near(
                zone.modulated(&controller(2, value))[ModLfoToPitch],
                expected,
                0.1,
            );
        }
    }
}

#[test]
fn a_second_source_scales_and_the_transform_drops_the_sign_without_allocating() {
    let zone = modulated(&[], &[(0x0282, 5, 1280, 3, 2), (0x0282, 7, 1280, 3, 0)]);
    let used = allocation_counter::measure(|| {
        let values = zone.modulated(&controller(2, 32));
        assert_eq!(
            (values[ModLfoToPitch], values[ModEnvelopeToPitch]),
            (300.0, -300.0)
        );
    });
    assert_eq!(used.count_total, 0);
}

#[test]
fn an_instrument_replaces_a_default_and_a_preset_adds_to_it() {
    let wheel = |amount| [(0x81, 6, amount, 0, 0)];
    let depth = |zone: Zone| zone.modulated(&controller(1, 64))[VibratoLfoToPitch];
    assert_eq!(depth(modulated(&[], &wheel(0))), 0.0);
    assert_eq!(depth(modulated(&wheel(10), &[])), 30.0);
    assert_eq!(depth(modulated(&wheel(10), &wheel(200))), 105.0);

    let mut file = BankFile::of_one_zone(2, with(&wheel(10)), with(&wheel(200)));
    file.presets[0].2.insert(0, with(&wheel(1000)));
    file.instruments[0].insert(0, with(&[wheel(3000)[0], (0, 6, 1, 0, 0)]));
    assert_eq!(depth(only_zone(&file)), 106.0);
}

#[test]
fn velocity_moves_the_cutoff_only_if_the_bank_says_so_in_either_form() {
    let cutoff =
        |records| modulated(&[], records).modulated(&Controllers::for_note(60, 63))[Cutoff];
    assert_eq!(cutoff(&[]), 13_500.0);
    assert_eq!(cutoff(&[(0x0102, 8, -2400, 0, 0)]), 12_300.0);
    assert_eq!(cutoff(&[(0x0102, 8, -1200, 0x0D02, 0)]), 12_900.0);
}

#[test]
fn a_modulator_that_cannot_be_used_is_reported() {
    for (record, phrase) in [
        ((0x86, 8, 1, 0, 0), "cannot be a source"),
        ((0x05, 8, 1, 0, 0), "source is unknown"),
        ((0x1002, 8, 1, 0, 0), "curve is unknown"),
        ((2, 53, 1, 0, 0), "destination"),
        ((2, 8, 1, 0, 1), "transform"),
        ((2, 0x8000, 1, 0, 0), "links"),
    ] {
        let bank = read(&BankFile::of_one_zone(2, zone(&[]), with(&[record])));
        assert_warns(&bank, phrase);
        assert_eq!(bank.presets()[0].zones[0].modulators.len(), 9);
    }
    let many: Vec<_> = (0..70)
        .map(|index| (0xC0 + index / 3, 5 + index % 3, 1, 2, 0))
        .collect();
    let bank = read(&BankFile::of_one_zone(2, zone(&[]), with(&many)));
    assert_eq!(
        bank.presets()[0].zones[0].modulators.len(),
        9 + MAX_MODULATORS
    );
    assert_warns(&bank, "only 64");
}
