use clangor_formats::soundfont::Generator::*;
use clangor_formats::soundfont::{Controllers, Storage};
use clangor_testkit::soundfont::{BankFile, zone};

use super::*;

#[test]
fn amounts_come_out_in_the_units_of_version_2() {
    for (number, amount, generator, expected) in [
        (5, -32, ModLfoToPitch, -300.0),
        (8, 57, Cutoff, 7729.0),
        (8, 127, Cutoff, 14_400.0),
        (9, 80, Resonance, 120.0),
        (10, 124, ModLfoToCutoff, -225.0),
        (11, 8, ModEnvelopeToCutoff, 900.0),
        (13, 112, ModLfoToVolume, -30.0),
        (13, -16, ModLfoToVolume, -30.0),
        (15, 51, ChorusSend, 200.0),
        (17, 0, Pan, -500.0),
        (17, 127, Pan, 500.0),
        (24, 32, VibratoLfoRate, -1925.0),
        (34, 0, VolumeAttack, -12_000.0),
        (38, 250, VolumeRelease, -2400.0),
        (37, 40, VolumeSustain, 580.0),
        (29, 96, ModSustain, 0.0),
    ] {
        assert_near(
            combined(1, &[], &[(number, amount)]).generators[generator],
            expected,
            0.01,
        );
    }
}

#[test]
fn a_bare_zone_has_the_defaults_of_the_card() {
    let values = combined(1, &[], &[]).generators;
    for (generator, expected) in [
        (ReverbSend, 109.0),
        (Pan, 0.0),
        (VolumeAttack, -8800.0),
        (ModLfoRate, -725.0),
        (VibratoLfoRate, -15_600.0),
        (VolumeSustain, 1000.0),
        (Attenuation, 0.0),
    ] {
        assert_near(values[generator], expected, 1.0);
    }
}

#[test]
fn a_preset_only_fills_gaps_except_that_attenuation_adds_in_real_decibels() {
    let zone = combined(1, &[(9, 10), (15, 255), (48, 111)], &[(9, 20), (48, 95)]);
    assert_eq!(
        [Resonance, ChorusSend, Attenuation].map(|it| zone.generators[it]),
        [30.0, 1000.0, 150.0]
    );
}

#[test]
fn the_root_key_shifts_the_pitch_of_the_sample() {
    let zone = combined(1, &[], &[(55, 6555), (58, 48)]);
    assert_eq!((zone.root_key, zone.generators[FineTune]), (54, 45.0));
    for (generators, at_middle_c) in [
        (&[(55, 7200)][..], -1200.0),
        (&[(51, -60)], 0.0),
        (&[(58, 40), (51, -70)], 1000.0),
        (&[(55, 6555), (51, 2), (52, 15), (56, 1)], -170.0),
    ] {
        let zone = combined(1, &[], generators);
        assert_eq!(zone.cents(&zone.generators.clamped(), 60), at_middle_c);
    }
}

#[test]
fn the_key_adds_milliseconds_to_a_decay() {
    let values = combined(1, &[], &[(36, 500), (40, 20)]).generators;
    for (key, seconds) in [(48, 0.74), (60, 0.5), (72, 0.26), (100, 0.024)] {
        assert_near(values.seconds(VolumeDecay, key), seconds, 1e-5);
    }
}

#[test]
fn no_decay_or_release_is_quicker_than_24_milliseconds() {
    let values = combined(1, &[], &[(28, 10), (38, 23)]).generators;
    for time in [ModDecay, ModRelease, VolumeDecay, VolumeRelease] {
        assert_near(values.seconds(time, 60), 0.024, 1e-6);
    }
    let keyed = combined(1, &[], &[(36, 10), (40, 5)]).generators;
    assert_near(keyed.seconds(VolumeDecay, 50), 0.06, 1e-6);
    assert_near(keyed.seconds(VolumeDecay, 59), 0.024, 1e-6);
    assert!(combined(2, &[], &[]).generators.seconds(VolumeRelease, 60) < 0.001);
}

#[test]
fn velocity_darkens_a_slow_attack_except_in_the_drums() {
    for (bank, attack, code, velocity, cents) in [
        (0, 8, 100, 127, 10_266.0),
        (0, 8, 100, 100, 9011.7),
        (0, 8, 100, 70, 7618.0),
        (0, 8, 100, 1, 7618.0),
        (0, 8, 127, 127, 14_400.0),
        (0, 8, 127, 100, 10_266.0),
        (0, 7, 100, 70, 10_266.0),
        (128, 8, 100, 70, 10_266.0),
    ] {
        let mut file = BankFile::of_one_zone(1, zone(&[]), zone(&[(34, attack), (8, code)]));
        file.presets[0].0 = bank;
        let values = only_zone(&file).modulated(&Controllers::for_note(60, velocity));
        assert_near(values[Cutoff], cents, 0.1);
    }
    assert!(!combined(2, &[], &[(34, 0)]).is_darkened);
}

#[test]
fn a_loop_moves_on_by_one_and_two_and_may_pass_the_end() {
    let mut file = BankFile::of_one_zone(1, zone(&[]), zone(&[(LOOP_MODE, 1)]));
    assert_eq!(only_zone(&file).addresses.loop_region, Some(201..802));
    file.samples[0].addresses = [0, 1000, 0, 1000];
    let addresses = only_zone(&file).addresses;
    assert_eq!(
        (addresses.loop_region, addresses.end),
        (Some(1..1002), 1002)
    );
}

#[test]
fn samples_before_the_first_at_zero_are_in_the_rom() {
    let mut file = BankFile::of_one_zone(1, zone(&[]), zone(&[]));
    file.samples.insert(0, file.samples[0].clone());
    file.samples[0].addresses = [100, 900, 200, 800];
    file.instruments[0].push(zone(&[(SAMPLE, 1)]));
    let bank = read(&file);
    let samples: Vec<_> = bank
        .samples()
        .iter()
        .map(|it| (&*it.name, it.storage, it.rate))
        .collect();
    assert_eq!(
        samples,
        [
            ("ramp", Storage::Rom, 44_100),
            ("ramp", Storage::File, 44_100)
        ]
    );
    let preset = &bank.presets()[0];
    assert!(preset.zones[0].needs_rom);
    assert_eq!(
        preset
            .zones_for(60, 60)
            .map(|zone| zone.sample)
            .collect::<Vec<_>>(),
        [1]
    );
    assert_warns(&bank, "ROM for 1 of its 2 zones");
}

#[test]
fn the_modulation_wheel_drives_the_modulation_lfo() {
    let mut note = Controllers::for_note(60, 127);
    note.midi[1] = 64;
    let values = combined(1, &[], &[]).modulated(&note);
    assert_eq!(
        (values[ModLfoToPitch], values[VibratoLfoToPitch]),
        (25.0, 0.0)
    );
}
