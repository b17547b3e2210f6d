//! Envelope, tremolo, attenuation, velocity and exclusive classes.

use clangor_testkit::decibels;

use super::players::SPEC;
use super::{SINE, VELOCITIES, assert_within, every, lfo, ratio};

/// A sample at full scale, with a synthesizer's headroom of a half, in the centre.
const FULL: f64 = 0.5 * std::f64::consts::FRAC_1_SQRT_2;
/// The seconds of most zones' attack.
const ATTACK: f64 = 0.006;

/// The sine's decibels at a moment, against full level.
fn level_at(time: f64) -> f64 {
    decibels(SPEC.left(time - 0.006..time + 0.006).level_of(SINE) / FULL)
}

/// The errors of a row of tones, half a second apart.
fn tones(first: f64, expected: impl IntoIterator<Item = f64>) -> impl Iterator<Item = f64> {
    every(0.5, first, expected).map(|(start, expected)| level_at(start + 0.2) - expected)
}

#[test]
#[ignore = "needs CLANGOR_TEST_DATA"]
fn test_01_the_volume_envelope_has_six_stages() {
    assert!(SPEC.left(1.5..1.51).peak() > 0.1, "the click is missing");
    assert_eq!(SPEC.left(1.6..2.499).peak(), 0.0);
    let expected = |age: f64| match age {
        ..2.0 => decibels(age - 1.0),
        ..3.0 => 0.0,
        ..5.0 => (-96.0 * (age - 3.0)).max(-12.0),
        _ => -12.0 - 96.0 * (age - 5.0),
    };
    let ages = every(0.05, 1.06, 0..96).map(|(age, _)| age);
    let errors = ages.map(|age| level_at(1.5 + age) - expected(age));
    assert_within("1, dB", 0.05, errors);
    assert_eq!(SPEC.left(7.4..8.0).peak(), 0.0);
}

/// The keys of tests 3 and 4, as the factor that 101 timecents a key give a time.
fn stretches() -> [f64; 5] {
    [84.0, 72.0, 60.0, 48.0, 36.0].map(|key| ratio(101.0 * (60.0 - key)))
}

#[test]
#[ignore = "needs CLANGOR_TEST_DATA"]
fn test_03_lower_keys_decay_for_longer() {
    let notes = [17.5, 18.5, 19.5, 21.0, 24.0].into_iter().zip(stretches());
    let errors = notes.map(|(start, stretch)| {
        let seconds = 96.0 * 0.2 / (level_at(start + 0.1) - level_at(start + 0.3));
        100.0 * (seconds / (2.0 * stretch) - 1.0)
    });
    assert_within("3, per cent", 0.2, errors);
}

#[test]
#[ignore = "needs CLANGOR_TEST_DATA"]
fn test_04_lower_keys_hold_for_longer() {
    let notes = [31.5, 32.5, 33.5, 34.5, 36.5].into_iter().zip(stretches());
    let errors = notes.map(|(start, stretch)| {
        // The decay takes 50 ms for 96 dB, so a level in its middle says when it began.
        let time = ATTACK + 0.5 * stretch + 0.02;
        let fall = -level_at(start + time) - 96.0 * 0.02 / 0.05;
        1000.0 * 0.05 * fall / 96.0
    });
    assert_within("4, ms", 1.0, errors);
}

#[test]
#[ignore = "needs CLANGOR_TEST_DATA"]
fn test_05_tremolo_goes_6_db_each_way() {
    for (name, start, velocity) in [("5A", 42.0, 127.0), ("5B", 46.5, 90.0)] {
        let centre = 2.0 * decibels(velocity / 127.0);
        let ages = every(1.0 / 32.0, 1.0 / 32.0, 0..90).map(|(age, _)| age);
        let errors = ages.map(|age| level_at(start + age) - centre - 6.0 * lfo(age));
        // The window rounds the triangle's corners.
        assert_within(&format!("{name}, dB"), 0.2, errors);
    }
}

#[test]
#[ignore = "needs CLANGOR_TEST_DATA"]
fn test_11_five_decibels_of_attenuation_give_two() {
    let expected = (0..7).map(|step| -2.0 * f64::from(step));
    assert_within("11, dB", 0.02, tones(85.5, expected));
}

#[test]
#[ignore = "needs CLANGOR_TEST_DATA"]
fn test_12_negative_attenuation_stops_at_full_level() {
    assert_within("12, dB", 0.02, tones(91.0, [0.0; 7]));
}

#[test]
#[ignore = "needs CLANGOR_TEST_DATA"]
fn test_13_velocity_follows_the_banks_curve() {
    let concave = |depth: f64| VELOCITIES.map(|it| depth / 48.0 * decibels(it / 127.0));
    let linear = VELOCITIES.map(|it| -96.0 * (127.0 - it) / 128.0);
    let curves = [
        concave(96.0),
        concave(144.0),
        concave(48.0),
        linear,
        [0.0; 8],
    ];
    for (first, (letter, curve)) in every(6.0, 97.5, ('A'..).zip(curves)) {
        assert_within(&format!("13{letter}, dB"), 0.02, tones(first, curve));
    }
    let step = level_at(97.7) - level_at(98.2);
    assert_within("13A, dB from 2.34", 0.01, [step - 2.34]);
}

#[test]
#[ignore = "needs CLANGOR_TEST_DATA"]
fn test_21_a_note_ends_another_of_its_class() {
    // The first key is down from 262 s to 264 s, and the second from 262.125 s to 262.186 s.
    let change = SPEC.level(262.14..262.185) - SPEC.level(262.01..262.12);
    assert_within("21, dB between the two notes", 0.5, [change]);
    assert_eq!(SPEC.left(262.25..263.99).peak(), 0.0);
}
