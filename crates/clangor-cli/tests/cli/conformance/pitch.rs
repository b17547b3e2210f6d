//! Envelope, vibrato, scale and bend.

use std::ops::Range;

use super::players::{SPEC, SPEC_BY_FLUIDSYNTH, Take};
use super::{SINE, assert_within, cents, every, lfo};

/// The cents above the sine, over some seconds.
fn pitch(take: &Take, seconds: Range<f64>) -> f64 {
    cents(take.left(seconds).frequency() / SINE)
}

/// The error of each cycle of a note, between two of its ages.
fn strays(start: f64, ages: Range<f64>, expected: impl Fn(f64) -> f64) -> Vec<f64> {
    let cycles = SPEC.left(start + ages.start..start + ages.end).cycles();
    let error = |(time, hertz): (f64, f64)| cents(hertz / SINE) - expected(ages.start + time);
    cycles.into_iter().map(error).collect()
}

#[test]
#[ignore = "needs CLANGOR_TEST_DATA"]
fn test_02_the_modulation_envelope_has_six_stages() {
    let expected = |age: f64| {
        1200.0
            * match age {
                ..1.0 => 0.0,
                ..2.0 => 1.0 + 40.0 / 96.0 * (age - 1.0).log10(),
                ..3.0 => 1.0,
                ..5.0 => (4.0 - age).max(0.5),
                _ => (5.5 - age).max(0.0),
            }
    };
    // The foot of the attack is too steep for a cycle to have one pitch.
    let errors = [0.1..0.99, 1.02..5.7].map(|ages| strays(9.5, ages, expected));
    assert_within("2, cents", 2.0, errors.concat());

    let attack = every(0.1, 10.7, 0..8).map(|(time, _)| time..time + 0.05);
    let errors = attack.map(|span| pitch(&SPEC, span.clone()) - pitch(&SPEC_BY_FLUIDSYNTH, span));
    assert_within("2, cents from FluidSynth's attack", 5.0, errors);
}

#[test]
#[ignore = "needs CLANGOR_TEST_DATA"]
fn test_06_vibrato_is_a_triangle_at_4_hz() {
    // It moves 10 cents in a millisecond, so the corners are rounded within a cycle.
    let errors = strays(51.5, 0.02..2.98, |age| 600.0 * lfo(age));
    assert_within("6, cents", 15.0, errors);
}

#[test]
#[ignore = "needs CLANGOR_TEST_DATA"]
fn test_07_the_wheel_adds_50_cents_to_the_vibrato_lfo() {
    let errors = strays(56.5, 0.02..2.98, |age| 1200.0 + 50.0 * lfo(age));
    assert_within("7, cents", 1.5, errors);
}

#[test]
#[ignore = "needs CLANGOR_TEST_DATA"]
fn test_08_a_scale_of_nothing_ignores_key_and_root() {
    let errors = [61.0, 62.0, 63.0].map(|start| pitch(&SPEC, start + 0.1..start + 0.4));
    assert_within("8, cents", 0.05, errors);
}

#[test]
#[ignore = "needs CLANGOR_TEST_DATA"]
fn test_20_the_bend_can_be_removed_or_inverted() {
    for (start, (letter, range)) in every(7.5, 240.0, ('A'..).zip([200.0, 0.0, -200.0])) {
        // The wheel rests for a while in each second, and the zone is tuned up a tritone.
        let rests = every(1.0, start + 0.3, [0.0, -1.0, 0.0, 1.0, 0.0]);
        let errors = rests.map(|(at, wheel)| pitch(&SPEC, at..at + 0.15) - 600.0 - wheel * range);
        assert_within(&format!("20{letter}, cents"), 2.0, errors);
    }
}
