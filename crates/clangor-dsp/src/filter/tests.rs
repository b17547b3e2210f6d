use std::f64::consts::PI;

use clangor_testkit::{Signal, assert_near, decibels};

use super::*;
use crate::BLOCK;
use crate::resample::twin::{every_path, noise};

const RATE: u32 = 48_000;

fn low_pass(low_pass: f32) -> Tone {
    Tone {
        low_pass,
        ..Tone::FLAT
    }
}

fn high_pass(high_pass: f32) -> Tone {
    Tone {
        high_pass,
        ..Tone::FLAT
    }
}

fn shelf(crossover: f32, direct: [f32; 2], send: [f32; 2]) -> Tone {
    Tone {
        crossover,
        direct,
        send,
        ..Tone::FLAT
    }
}

/// The direct signal, the send and the last state, given the tone at the start of each block.
fn render(input: &Signal, tone: impl Fn(usize) -> Tone) -> (Signal, Signal, FilterState) {
    let (mut bank, mut state) = (FilterBank::new(Kernels::best()), FilterState::default());
    let (mut direct, mut send) = (input.clone(), input.clone());
    for (block, frames) in input.chunks(BLOCK).enumerate() {
        let row = bank.add(&tone(block), &tone(block + 1), &state);
        row[..frames.len()].copy_from_slice(frames);
        bank.run();
        let output = bank.output(0);
        for (signal, out) in [(&mut direct, output.0), (&mut send, output.1)] {
            signal.samples[block * BLOCK..][..frames.len()].copy_from_slice(&out[..frames.len()]);
        }
        state = output.2;
        bank.clear();
    }
    (direct, send, state)
}

/// A frequency over a cutoff, as the bilinear transform sees them.
fn warped(frequency: f64, cutoff: f32) -> f64 {
    (PI * frequency).tan() / (PI * f64::from(cutoff)).tan()
}

/// The greatest second difference, which a click raises far above that of a low tone.
fn sharpest_bend(signal: &[f32]) -> f32 {
    let bend = |three: &[f32]| (three[0] - 2.0 * three[1] + three[2]).abs();
    signal.windows(3).map(bend).fold(0.0, f32::max)
}

#[test]
fn every_path_filters_each_row_as_the_scalar_twin_does_alone() {
    // Stages come and go in the whole bank and in single rows, and tones often hold still.
    let tone = |row: usize, block: usize| {
        let era = (block + if block % 64 < 32 { 0 } else { row }) / 4;
        let random = |field: usize| noise((era * 1000 + row * 10 + field) as i64).abs();
        let pick = |stage: usize, on: f32, off: f32| {
            let is_on = era >> stage & 1 == 1 && random(stage) < 0.8;
            if is_on { on } else { off }
        };
        let direct = [pick(2, random(4), 1.0), pick(2, random(5) * 2.0, 1.0)];
        Tone {
            low_pass: pick(0, random(6).powi(4) / 2.0, 0.5),
            high_pass: pick(1, random(7).powi(4) / 2.0, 0.0),
            crossover: random(8) / 2.0,
            direct,
            send: [direct[0], pick(3, random(9), direct[1])],
        }
    };
    for kernels in every_path() {
        let mut bank = FilterBank::new(kernels);
        let mut states = [FilterState::default(); FilterBank::ROWS];
        for block in 0..200 {
            let mut expected = Vec::new();
            for (row, state) in states.iter_mut().enumerate().take(16 - block % 7 * 2) {
                let input = Block(std::array::from_fn(|frame| match (block + row) % 5 {
                    0 => -0.0,
                    _ => noise(((block * 16 + row) * BLOCK + frame) as i64),
                }));
                let tones = [tone(row, block), tone(row, block + 1)];
                *bank.add(&tones[0], &tones[1], state) = input.clone();
                expected.push(twin::filter(tones, state, &input));
            }
            bank.run();
            for (row, expected) in expected.iter().enumerate() {
                let (direct, send, state) = bank.output(row);
                for (block, expected) in [direct, send].into_iter().zip(expected) {
                    assert_eq!(block.map(f32::to_bits), expected.map(f32::to_bits));
                }
                assert_eq!(state.0, states[row].0);
            }
            bank.clear();
        }
    }
}

#[test]
fn the_passes_are_butterworth_from_10_hertz_at_192_kilohertz_to_nyquist() {
    for cutoff in [10.0 / 192_000.0, 0.001, 0.02, 0.25, 0.45, 0.499] {
        for ratio in [0.25, 1.0, 4.0] {
            let frequency = (ratio * (PI * f64::from(cutoff)).tan()).atan() / PI;
            let seconds = 6.0 / frequency.min(0.5 - frequency).min(0.01) / f64::from(RATE);
            let hertz = frequency * f64::from(RATE);
            let input = Signal::tone(RATE, hertz, 1.0, 2.0 * seconds);
            let low = 1.0 / (1.0 + ratio.powi(4)).sqrt();
            for (tone, gain) in [
                (low_pass(cutoff), low),
                (high_pass(cutoff), low * ratio * ratio),
            ] {
                let output = render(&input, |_| tone).0.during(seconds..1.9 * seconds);
                assert_near!(
                    decibels(output.level_of(hertz) / gain),
                    0.0,
                    0.05,
                    "{tone:?}"
                );
            }
        }
    }
}

#[test]
fn the_shelf_gives_each_path_its_own_gains() {
    let tone = shelf(0.05, [0.8, 0.1], [0.0, 2.0]);
    for hertz in [100.0, 1200.0, 2400.0, 5000.0, 20_000.0] {
        let (direct, send, _) = render(&Signal::tone(RATE, hertz, 1.0, 0.2), |_| tone);
        let w4 = warped(hertz / f64::from(RATE), tone.crossover).powi(4);
        for (signal, gains) in [(direct, tone.direct), (send, tone.send)] {
            let [low, high] = gains.map(f64::from);
            let gain = ((low * low + high * high * w4) / (1.0 + w4)).sqrt();
            assert_near!(signal.during(0.1..0.2).level_of(hertz), gain, 1e-4);
        }
    }
}

#[test]
fn a_send_that_matches_the_direct_path_is_the_same_block() {
    let (mut bank, tone) = (
        FilterBank::new(Kernels::best()),
        shelf(0.1, [1.0, 0.5], [1.0, 0.5]),
    );
    bank.add(&tone, &tone, &FilterState::default());
    bank.run();
    assert!(std::ptr::eq(bank.output(0).0, bank.output(0).1));
}

#[test]
fn switching_a_stage_on_or_off_does_not_click() {
    let input = Signal::tone(RATE, 230.0, 1.0, 0.5);
    let shelves = [
        shelf(0.1, [0.2, 0.0], [1.0, 0.1]),
        shelf(0.002, [1.0, 0.1], [0.0, 1.0]),
    ];
    let passes = [0.0005, 0.01, 0.2, 0.499].map(|cutoff| [low_pass(cutoff), high_pass(cutoff)]);
    for &tone in passes.as_flattened().iter().chain(&shelves) {
        let switched = |block| if block % 7 < 3 { Tone::FLAT } else { tone };
        let (direct, send, _) = render(&input, switched);
        // The corner of a one-block fade bends by 1/256. A hard switch would bend by up to 1.
        assert!(
            sharpest_bend(&direct).max(sharpest_bend(&send)) < 0.012,
            "{tone:?}"
        );
        assert_eq!(direct[7 * BLOCK..9 * BLOCK], input[7 * BLOCK..9 * BLOCK]);
    }
}

#[test]
fn a_sweep_makes_no_zipper_noise() {
    let input = Signal::tone(RATE, 1000.0, 1.0, 0.16);
    let output = render(&input, |block| low_pass(0.1 * 0.9f32.powi(block as i32))).0;
    // Steps at each block or tile would put side bands at multiples of 187.5 or 3,000 Hz.
    for hertz in [1750.0, 2000.0, 4000.0, 5000.0, 7000.0] {
        assert!(decibels(output.level_of(hertz)) < -100.0, "{hertz}");
    }
}

#[test]
fn the_wildest_sweeps_stay_near_the_level_of_the_input() {
    let hiss = Signal::from_fn(RATE, 200 * BLOCK, |frame| noise(frame as i64).into());
    let nyquist = Signal::from_fn(RATE, 200 * BLOCK, |frame| [1.0, -1.0][frame % 2]);
    for input in [hiss, nyquist] {
        for hold in [1, 20] {
            let cutoff = |block: usize| [0.49999, 0.00005, 0.499, 0.2][block / hold % 4];
            for pass in [low_pass, high_pass] {
                let peak = render(&input, |block| pass(cutoff(block))).0.peak();
                assert!(peak < 2.5, "{peak}");
            }
        }
    }
}

#[test]
fn ringing_ends_at_exactly_zero_without_subnormals() {
    for cutoff in [0.00005, 0.01, 0.25, 0.499] {
        let tone = Tone {
            low_pass: cutoff,
            high_pass: cutoff,
            ..shelf(cutoff, [1.0, 0.3], [0.5; 2])
        };
        let burst = |frames| Signal::from_fn(RATE, frames, |frame| f64::from(frame < 2 * BLOCK));
        assert!(!render(&burst(2 * BLOCK), |_| tone).2.is_quiet());
        let (direct, _, state) = render(&burst(800 * BLOCK), |_| tone);
        assert!(
            !direct.iter().any(|sample| sample.is_subnormal()),
            "{cutoff}"
        );
        assert!(state.is_quiet() && state.0 == [[0.0; 3]; 4], "{cutoff}");
    }
}

#[test]
fn bad_settings_give_finite_output_and_bad_input_spoils_one_block() {
    let mut input = Signal::tone(RATE, 1000.0, 1.0, 0.05);
    for bad in [
        f32::NAN,
        f32::INFINITY,
        f32::NEG_INFINITY,
        f32::MAX,
        -1.0,
        0.0,
    ] {
        let tone = Tone {
            low_pass: bad,
            high_pass: bad,
            ..shelf(bad, [bad, 1.0], [bad; 2])
        };
        let (direct, send, _) = render(&input, |block| [tone, tone, low_pass(0.1)][block % 3]);
        assert!(
            direct.peak().is_finite() && send.peak().is_finite(),
            "{bad}"
        );
    }
    input.samples[100] = f32::NAN;
    let output = render(&input, |_| low_pass(0.1)).0;
    assert!(output[BLOCK..].iter().all(|sample| sample.is_finite()));
}
