//! Cutoff and resonance, and the AWE32's NRPNs for them.
//!
//! The noise that goes in is known, so each octave of what comes out is compared with what an ideal filter would
//! leave of that very noise.

use std::f64::consts::PI;
use std::io::Cursor;
use std::ops::Range;
use std::sync::LazyLock;

use clangor_formats::soundfont::Bank;
use clangor_testkit::midi::{Track, file};
use clangor_testkit::soundfont::{BankFile, zone};
use clangor_testkit::{Signal, Spectrum, assert_near, decibels};

use super::players::{Piece, SPEC, SPEC_BY_FLUIDSYNTH, Take, outside_file};
use super::{VELOCITIES, assert_within, cents, every, hertz};

const RATE: u32 = 48_000;

/// The gain of power of a two-pole low-pass under the bilinear transform. Its resonance, in decibels, lifts the cutoff
/// from -3 dB, and lowers everything by half as much.
fn low_pass(cutoff: f64, resonance: f64) -> impl Fn(f64) -> f64 {
    let warp = |hertz: f64| (PI * hertz / f64::from(RATE)).tan();
    let lift = 10f64.powf(resonance / 10.0);
    move |hertz| {
        let square = (warp(hertz) / warp(cutoff)).powi(2);
        1.0 / ((1.0 - square).powi(2) + 2.0 * square / lift) / lift.sqrt()
    }
}

/// The decibels between two spectra in each octave from 150 Hz to 19.2 kHz.
fn octaves(heard: &Spectrum, expected: &Spectrum) -> [f64; 7] {
    [150.0, 300.0, 600.0, 1200.0, 2400.0, 4800.0, 9600.0]
        .map(|low| decibels(heard.power(low..2.0 * low) / expected.power(low..2.0 * low)) / 2.0)
}

/// A burst of noise in the main song.
fn burst(start: f64) -> Spectrum {
    SPEC.spectrum(start + 0.03..start + 0.41)
}

/// The one burst that has no filter.
fn open() -> Spectrum {
    burst(75.0)
}

fn burst_errors(start: f64, cutoff: f64, resonance: f64) -> [f64; 7] {
    let expected = open().through(low_pass(cutoff, resonance));
    octaves(&burst(start), &expected)
}

#[test]
#[ignore = "needs CLANGOR_TEST_DATA"]
fn test_09_the_filter_has_two_poles_at_each_cutoff() {
    let cutoffs = [
        20, 50, 100, 200, 500, 1000, 1500, 2000, 3000, 4000, 5000, 6000, 7000, 8000, 9000, 10_000,
        12_000, 15_000, 17_500,
    ];
    let errors = every(0.5, 65.5, cutoffs)
        .flat_map(|(start, cutoff)| burst_errors(start, cutoff.into(), 0.0));
    assert_within("9, dB", 0.05, errors);

    // At 20 kHz it is open, and leaves the sample as it is.
    let noise = noise("sf_spec_test.sf2", 0.5, 0.03..0.41);
    assert_within("9, dB when open", 0.05, octaves(&open(), &noise));
}

#[test]
#[ignore = "needs CLANGOR_TEST_DATA"]
fn test_10_resonance_lifts_the_cutoff_and_lowers_the_rest() {
    let resonances = [0, 5, 10, 15, 20, 25, 30, 35, 40, 50, 70, 96].map(f64::from);
    let errors = every(0.5, 77.5, resonances).flat_map(|(start, resonance)| {
        let mut errors = burst_errors(start, 4000.0, resonance).to_vec();
        if resonance > 40.0 {
            // So sharp a peak is still building up when the burst ends.
            errors.remove(4);
        }
        errors
    });
    assert_within("10, dB", 0.1, errors);

    let level = |take: &Take, at: f64| take.level(at..at + 0.41);
    // Each player's bursts are taken against its first, which has no resonance.
    let excess = |at: f64| level(&SPEC, at) - level(&SPEC_BY_FLUIDSYNTH, at);
    let errors = every(0.5, 77.5, resonances).map(|(start, _)| excess(start) - excess(77.5));
    assert_within("10, dB from FluidSynth", 1.0, errors);
}

#[test]
#[ignore = "needs CLANGOR_TEST_DATA"]
fn test_14_velocity_moves_the_cutoff_only_where_the_bank_says() {
    for (first, (letter, depth)) in every(6.0, 128.5, ('A'..).zip([0.0, -7200.0, 0.0, 0.0, 0.0])) {
        let errors = every(0.5, first, VELOCITIES).flat_map(|(start, velocity)| {
            burst_errors(
                start,
                hertz(10_721.0 + depth * (127.0 - velocity) / 128.0),
                10.0,
            )
        });
        assert_within(&format!("14{letter}, dB"), 0.1, errors);
    }
}

#[test]
#[ignore = "needs CLANGOR_TEST_DATA"]
fn test_15_the_wheel_opens_the_filter_and_gives_no_vibrato() {
    let moments = || every(0.25, 159.1, 0..15).map(|(time, _)| time..time + 0.2);
    let brightness = |take: &Take, span| take.spectrum(span).outside(0.0..2000.0);
    let errors = moments()
        .map(|span| brightness(&SPEC, span.clone()) - brightness(&SPEC_BY_FLUIDSYNTH, span));
    assert_within("15, dB from FluidSynth", 0.5, errors);
    let [closed, open] = [159.1, 160.9].map(|time| brightness(&SPEC, time..time + 0.2));
    assert!(open > closed + 20.0, "{closed} and {open}");

    // Vibrato would smear the harmonics.
    let [own, theirs] = [&SPEC, &SPEC_BY_FLUIDSYNTH].map(|take| take.spectrum(160.5..161.5));
    assert_within(
        "15, unlikeness",
        0.01,
        [1.0 - own.against(&theirs).likeness],
    );
}

/// The looped white noise of a bank between two ages, with a gain, in the centre.
fn noise(bank: &str, gain: f64, ages: Range<f64>) -> Spectrum {
    let mut file = Cursor::new(outside_file(bank));
    let bank = Bank::read(&mut file).unwrap();
    let data = bank.read_data(&mut file).unwrap().to_f32();
    let mut samples = bank.samples().iter();
    let sample = samples.find(|it| it.name.contains("Noise")).unwrap();
    let lap = sample.loop_points.start as usize..sample.loop_points.end as usize;
    let at = |frame: usize| {
        let place = sample.frames.start as usize + frame;
        let folded = place
            .checked_sub(lap.start)
            .map(|past| lap.start + past % lap.len());
        gain * f64::from(data[folded.unwrap_or(place)])
    };
    let frames = (ages.end * f64::from(RATE)) as usize + 1;
    Spectrum::of(&[Signal::from_fn(RATE, frames, at).during(ages)])
}

static NRPN: LazyLock<Take> = LazyLock::new(|| Piece::outside("filter_NRPN_test").dry());
/// The values through which that song steps.
const STEPS: [f64; 11] = [
    0.0, 13.0, 25.0, 38.0, 51.0, 64.0, 76.0, 89.0, 102.0, 114.0, 127.0,
];

fn cutoff_by_nrpn(value: f64) -> f64 {
    hertz(if value < 127.0 {
        4366.0 + 59.0 * value
    } else {
        13_500.0
    })
}

fn cutoff_by_wheel(value: f64) -> f64 {
    hertz(4335.0 + 7646.0 * value / 128.0)
}

fn nrpn_errors(start: f64, ages: Range<f64>, cutoff: f64, resonance: f64) -> [f64; 7] {
    // Headroom, the channel's volume of 100, and the zone's 2 dB.
    let gain = 0.5 * (100.0f64 / 127.0).powi(2) * 10f64.powf(-2.0 / 20.0);
    let heard = NRPN.spectrum(start + ages.start..start + ages.end);
    let expected = noise("filter_NRPN_test.sf2", gain, ages).through(low_pass(cutoff, resonance));
    octaves(&heard, &expected)
}

#[test]
#[ignore = "needs CLANGOR_TEST_DATA"]
fn nrpn_tests_1_and_2_sweep_the_cutoff_up_and_down() {
    let curves: [fn(f64) -> f64; 2] = [cutoff_by_nrpn, cutoff_by_wheel];
    for (start, (number, curve)) in every(6.0, 0.5, (1..).zip(curves)) {
        // It rises for 2 s, rests for a quarter, and falls for 2 s.
        let errors = [0.75, 1.0, 1.25, 1.5, 1.75].into_iter().flat_map(|rise| {
            [start + rise, start + 4.25 - rise].map(|time| {
                let peak = NRPN.spectrum(time - 0.05..time + 0.05).median();
                cents(peak / curve(127.0 * rise / 2.0))
            })
        });
        assert_within(&format!("NRPN {number}, cents"), 150.0, errors);
    }
}

#[test]
#[ignore = "needs CLANGOR_TEST_DATA"]
fn nrpn_tests_3_and_4_step_the_cutoff_of_a_held_note() {
    let curves: [fn(f64) -> f64; 2] = [cutoff_by_nrpn, cutoff_by_wheel];
    for (start, (number, curve)) in every(17.0, 12.25, (3..).zip(curves)) {
        let errors = every(1.5, 0.0, STEPS)
            .flat_map(|(age, value)| nrpn_errors(start, age + 0.1..age + 1.45, curve(value), 24.0));
        assert_within(&format!("NRPN {number}, dB"), 0.2, errors);
    }
}

#[test]
#[ignore = "needs CLANGOR_TEST_DATA"]
fn nrpn_tests_5_and_6_step_the_resonance_alike() {
    for (number, first) in [(5, 46.25), (6, 80.25)] {
        // Each sweep ends with a quarter of a second at 8 kHz.
        let errors = every(3.0, first, STEPS).flat_map(|(start, value)| {
            nrpn_errors(start, 2.27..2.49, 8000.0, 20.0 * value / 128.0)
        });
        assert_within(&format!("NRPN {number}, dB"), 0.2, errors);
    }
    let [by_nrpn, by_modulator] = [46.25, 80.25].map(|first| NRPN.left(first..first + 32.5));
    let distance = by_nrpn.distance_from(&by_modulator) / by_nrpn.peak();
    assert_within("NRPN 5 from 6, of the peak", 0.001, [distance]);
}

#[test]
fn a_resonance_nrpn_needs_no_high_byte() {
    let mut bank = BankFile::of_one_zone(2, zone(&[]), zone(&[(54, 1)]));
    bank.words.fill(10_000);
    let mut track = Track::default().note(0..400, 0, 60, 127);
    for (controller, value) in [(99, 127), (98, 22), (38, 64)] {
        track = track.at(500, &[0xB0, controller, value]);
    }
    let song = file(0, 500, &[track.note(500..900, 0, 60, 127).end(1000)]);
    let take = Piece::new(&song, &bank.bytes()).dry();
    // 64 is 10 dB, of which a constant loses half.
    assert_near!(take.level(0.7..0.8) - take.level(0.2..0.3), -5.0, 0.01);
}
