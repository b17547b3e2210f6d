use clangor_formats::soundfont::Generator::*;
use clangor_testkit::soundfont::{BankFile, range, zone};

use super::*;

#[test]
fn presets_are_found_by_number_and_the_first_of_a_number_wins() {
    let mut file = BankFile::of_one_zone(2, zone(&[]), zone(&[]));
    let preset = |(bank, program, pan)| (bank, program, vec![zone(&[(17, pan), (INSTRUMENT, 0)])]);
    file.presets = [(128, 0, 1), (0, 40, 2), (0, 3, 3), (0, 40, 4)]
        .map(preset)
        .into();
    let bank = read(&file);
    let pan = |number, program| Some(bank.preset(number, program)?.zones[0].generators[Pan]);
    assert_eq!(
        [pan(128, 0), pan(0, 40), pan(0, 3), pan(0, 0)],
        [Some(1.0), Some(2.0), Some(3.0), None]
    );
    assert_warns(&bank, "preset 0:40 `preset 40` is left out");
}

#[test]
fn a_zone_replaces_its_global_zone_and_a_preset_adds_to_an_instrument() {
    let mut file = BankFile::of_one_zone(2, zone(&[(8, -100)]), zone(&[(8, 9000)]));
    file.presets[0]
        .2
        .insert(0, zone(&[(8, -7), (9, 5), (34, 1200)]));
    file.instruments[0].insert(0, zone(&[(8, 3000), (9, 60), (LOOP_MODE, 1)]));
    let zone = only_zone(&file);
    assert_eq!(
        [Cutoff, Resonance, VolumeAttack].map(|it| zone.generators[it]),
        [8900.0, 65.0, -10_800.0]
    );
    assert!(zone.addresses.loop_region.is_some());
}

#[test]
fn a_note_plays_the_zones_that_both_levels_give_it() {
    let mut file = BankFile::of_one_zone(2, zone(&[(KEYS, range(50, 70))]), zone(&[]));
    file.presets[0]
        .2
        .insert(0, zone(&[(VELOCITIES, range(10, 100))]));
    let split = |(low, high)| {
        zone(&[
            (KEYS, range(low, high)),
            (VELOCITIES, range(64, 127)),
            (SAMPLE, 0),
        ])
    };
    file.instruments[0] = [(0, 49), (40, 60), (60, 127)].map(split).into();
    let bank = read(&file);
    let preset = bank.preset(0, 0).unwrap();
    let ranges: Vec<_> = preset
        .zones
        .iter()
        .map(|it| (it.keys.clone(), it.velocities.clone()))
        .collect();
    assert_eq!(ranges, [(50..=60, 64..=100), (60..=70, 64..=100)]);
    let notes = [(49, 80), (50, 80), (60, 80), (60, 101)];
    assert_eq!(
        notes.map(|(key, velocity)| preset.zones_for(key, velocity).count()),
        [0, 1, 2, 0]
    );
}

#[test]
fn a_preset_cannot_set_what_belongs_to_instruments() {
    let own = [
        (0, 10),
        (46, 30),
        (47, 90),
        (LOOP_MODE, 1),
        (57, 4),
        (58, 72),
    ];
    assert_eq!(combined(2, &own, &[]), combined(2, &[], &[]));
    let zone = combined(2, &[], &own);
    assert_eq!((zone.fixed_key, zone.fixed_velocity), (Some(30), Some(90)));
    assert_eq!((zone.exclusive_class, zone.root_key), (4, 72));
    assert_eq!(zone.cents(&zone.generators, 100), -4200.0);
}

#[test]
fn generators_that_are_unknown_or_follow_the_sample_are_ignored() {
    let mut file = BankFile::of_one_zone(2, zone(&[]), zone(&[(14, 5), (999, 5)]));
    file.instruments[0][0].generators.push((17, 500));
    assert_eq!(only_zone(&file), combined(2, &[], &[]));
}

#[test]
fn ten_decibels_of_attenuation_give_four_and_never_a_boost() {
    assert_near(
        combined(2, &[(48, 30)], &[(48, 70)]).generators[Attenuation],
        40.0,
        1e-4,
    );
    let boosted = combined(2, &[(48, -120)], &[]).generators;
    assert_near(boosted[Attenuation], -48.0, 1e-4);
    assert_eq!(boosted.clamped()[Attenuation], 0.0);
}

#[test]
fn scale_tuning_turns_about_the_root_and_spares_the_tuning() {
    let mut file = BankFile::of_one_zone(2, zone(&[(51, 1)]), zone(&[(52, 20), (56, 50)]));
    (file.samples[0].key, file.samples[0].correction) = (64, -7);
    let zone = only_zone(&file);
    assert_eq!(zone.cents(&zone.generators, 76), 600.0 + 100.0 + 20.0 - 7.0);
}

#[test]
fn a_hundred_timecents_a_key_halve_the_decay_in_an_octave() {
    let values = combined(2, &[], &[(36, 1200), (40, 100)]).generators;
    assert_eq!(
        [48, 60, 72].map(|key| values.seconds(VolumeDecay, key)),
        [4.0, 2.0, 1.0]
    );
}
