//! Reverb, chorus and pan.

use std::f64::consts::FRAC_PI_2;

use clangor_testkit::{Signal, decibels};

use super::players::{Piece, SPEC};
use super::{SINE, assert_within, every};

/// Checks what an effect adds to three rows of four words, which the zone, the controller, and then both send to it.
/// The standard leaves the effect itself open, so each is measured against the word that is sent whole.
fn assert_sends(number: u32, first: f64, options: &str) {
    let wet = Piece::outside("sf_spec_test").with(&format!("--seconds 229 {options}"));
    let added = |start: f64| {
        let [wet, dry] = [&wet, &SPEC].map(|take| take.sides(start..start + 1.8));
        let [left, right] = [0, 1].map(|side| {
            let (wet, dry) = (&wet[side], &dry[side]);
            Signal::from_fn(wet.rate, wet.len(), |at| (wet[at] - dry[at]).into()).rms()
        });
        left.hypot(right)
    };
    let whole = added(first + 6.0);
    let share_of_dry = decibels(whole) - SPEC.level(first..first + 1.8);
    println!("{number}: a whole send adds {share_of_dry:.1} dB of the dry word");
    assert!(share_of_dry.abs() < 6.0);

    let by_zone = [0.0, 0.333, 0.666, 1.0];
    // The default modulator reaches a fifth.
    let by_controller = [0.0, 42.0, 85.0, 127.0].map(|value| 0.2 * value / 128.0);
    let by_both = [0, 1, 2, 3].map(|word| f64::min(by_zone[word] + by_controller[word], 1.0));
    for (first, (letter, sends)) in
        every(9.5, first, ('A'..).zip([by_zone, by_controller, by_both]))
    {
        assert!(added(first) < 1e-4 * whole);
        let words = every(2.0, first, sends).skip(1);
        let errors = words.map(|(start, send)| decibels(added(start) / whole / send));
        // Both effects drift, so no two words meet quite the same one.
        assert_within(&format!("{number}{letter}, dB"), 0.6, errors);
    }
}

#[test]
#[ignore = "needs CLANGOR_TEST_DATA"]
fn test_17_the_zone_and_the_controller_send_to_the_reverb() {
    assert_sends(17, 171.5, "--chorus 0");
}

#[test]
#[ignore = "needs CLANGOR_TEST_DATA"]
fn test_18_the_zone_and_the_controller_send_to_the_chorus() {
    assert_sends(18, 201.0, "--reverb 0");
}

#[test]
#[ignore = "needs CLANGOR_TEST_DATA"]
fn test_22_pans_add_up_and_keep_their_power() {
    // Each tone's frequency, and its own place from -1 at the left to 1 at the right.
    let (mono, stereo) = (&[(SINE, 0.0)][..], &[(SINE, -1.0), (750.0, 1.0)][..]);
    let by_zone = [-4, -3, -2, -1, 0, 1, 2, 3, 4].map(|step| f64::from(step) / 4.0);
    let by_controller = by_zone.map(|place| place.min(63.0 / 64.0));
    let rows = [(mono, 1.0), (stereo, 1.0), (stereo, 2.0)]
        .into_iter()
        .flat_map(|(tones, reach)| {
            [by_zone, by_controller].map(|row| (tones, row.map(|it| it * reach)))
        });
    for (first, (letter, (tones, places))) in every(6.0, 266.0, ('A'..).zip(rows)) {
        let mut errors = Vec::new();
        for &(hertz, own_place) in tones {
            let sides = |at: f64| {
                SPEC.sides(at + 0.1..at + 0.4)
                    .map(|side| side.level_of(hertz))
            };
            let [left, right] = sides(first);
            let whole = left.hypot(right);
            for (start, place) in every(0.5, first, places) {
                let angle = FRAC_PI_2 * (f64::clamp(own_place + place, -1.0, 1.0) + 1.0) / 2.0;
                let [left, right] = sides(start);
                errors.extend([left / whole - angle.cos(), right / whole - angle.sin()]);
            }
        }
        assert_within(&format!("22{letter}, gain"), 0.001, errors);
    }
}
