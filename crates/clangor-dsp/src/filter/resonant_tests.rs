use std::f64::consts::TAU;

use clangor_testkit::{Signal, assert_near, decibels};

use super::*;
use crate::BLOCK;
use crate::resample::twin::{every_path, noise};

const RATE: u32 = 48_000;

fn steady(cutoff: f32, damping: f32) -> Resonance {
    Resonance {
        cutoffs: [cutoff; 5],
        damping: [damping; 2],
        is_on: [true; 2],
    }
}

/// A cutoff for each tick.
fn swept(block: usize, damping: f32, cutoff: impl Fn(usize) -> f32) -> Resonance {
    Resonance {
        cutoffs: std::array::from_fn(|tick| cutoff(4 * block + tick)),
        ..steady(0.0, damping)
    }
}

fn signal(blocks: usize, at: impl Fn(usize) -> f64) -> Signal {
    Signal::from_fn(RATE, blocks * BLOCK, at)
}

fn render(input: &Signal, resonance: impl Fn(usize) -> Resonance) -> (Signal, FilterState) {
    let (mut bank, mut state) = (FilterBank::new(Kernels::best()), FilterState::default());
    let mut output = signal(0, |_| 0.0);
    for (block, frames) in input.as_chunks().0.iter().enumerate() {
        *bank.add_resonant(None, &resonance(block), &state) = Block(*frames);
        bank.run();
        output.samples.extend(bank.output(0).0.0);
        state = bank.output(0).2;
        bank.clear();
    }
    (output, state)
}

#[test]
fn every_path_filters_each_row_as_the_scalar_twin_does_alone() {
    // Whole banks hold still, glide and fade in turn, and some rows go without.
    let resonance = |row: usize, block: usize| {
        let random = |field: usize| noise((row * 100_000 + field) as i64).abs();
        let moves = block % 24 >= 8 && row % 3 != 1;
        let is_on = |block: usize| row % 5 != 4 && (block / 8 % 3 < 2 || random(block) < 0.6);
        let at = |time: usize| random(if moves { time } else { 0 });
        Resonance {
            cutoffs: std::array::from_fn(|tick| at(4 * block + tick).powi(3) / 2.0),
            damping: [block, block + 1].map(|block| 2.0 * at(block + 999).powi(8)),
            is_on: [is_on(block), is_on(block + 1)],
        }
    };
    for kernels in every_path() {
        let mut bank = FilterBank::new(kernels);
        let mut states = [FilterState::default(); FilterBank::ROWS];
        for block in 0..150 {
            let mut expected = Vec::new();
            for (row, state) in states.iter_mut().enumerate().take(16 - block % 7 * 2) {
                let mut input = Block(std::array::from_fn(|frame| match (block + row) % 5 {
                    0 => -0.0,
                    _ => noise(((block * 16 + row) * BLOCK + frame) as i64),
                }));
                let tone = Tone {
                    low_pass: if (row + block / 30) % 4 == 0 {
                        0.1
                    } else {
                        0.5
                    },
                    ..Tone::FLAT
                };
                let mut resonance = resonance(row, block);
                if (row + block) % 11 == 0 {
                    resonance.is_on = [false; 2];
                    *bank.add(&tone, &tone, state) = input.clone();
                } else {
                    if (row + block) % 31 == 0 && resonance.is_on[0] {
                        input[7] = f32::NAN;
                    }
                    *bank.add_resonant(
                        (!tone.is_flat()).then_some([&tone; 2]),
                        &resonance,
                        state,
                    ) = input.clone();
                }
                let input = twin::resonate(&resonance, state, &input);
                expected.push(twin::filter([tone; 2], state, &input));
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
fn it_matches_the_bilinear_biquad_in_double_precision() {
    let input = signal(40, |frame| 0.5 + f64::from(noise(frame as i64)));
    for cutoff in [0.0001, 0.003, 0.05, 0.25, 0.45] {
        for damping in [2.0, 1.0, 0.1, 0.01] {
            let (sin, cos) = (TAU * f64::from(cutoff)).sin_cos();
            let alpha = sin * f64::from(damping) / 2.0;
            let (mut x, mut y, mut expected) = ([0.0; 3], [0.0; 2], input.clone());
            for sample in &mut expected.samples {
                x = [f64::from(*sample), x[0], x[1]];
                let fed = (1.0 - cos) / 2.0 * (x[0] + 2.0 * x[1] + x[2]);
                let next = (fed + 2.0 * cos * y[0] - (1.0 - alpha) * y[1]) / (1.0 + alpha);
                (y, *sample) = ([next, y[0]], next as f32);
            }
            let output = render(&input, |_| steady(cutoff, damping)).0;
            let error = decibels(output.distance_from(&expected) / expected.peak());
            assert!(error < -85.0, "{cutoff}, {damping}: {error}");
        }
    }
}

#[test]
fn at_96_decibels_it_rings_down_at_the_rate_of_its_poles() {
    let click = signal(4000, |frame| f64::from(frame == 0));
    for cutoff in [0.0001, 0.0004, 0.01, 0.1, 0.25, 0.4] {
        let output = render(&click, |_| steady(cutoff, 1.6e-5)).0;
        let alpha = (TAU * f64::from(cutoff)).sin() * 0.8e-5;
        let expected = decibels((-alpha * 10.0 * f64::from(RATE)).exp());
        let fall = output.during(10.0..20.0).rms() / output.during(0.0..10.0).rms();
        assert_near!(decibels(fall) / expected, 1.0, 0.05, "{cutoff}");
    }
}

#[test]
fn no_sweep_adds_energy_to_a_ring() {
    let random = |tick: usize| noise(tick as i64).abs();
    let sweeps: [&dyn Fn(usize) -> f32; 6] = [
        &|tick| random(tick) / 2.0,
        &|tick| [0.0, 0.5][tick % 2],
        &|tick| 0.49 + 0.01 * random(tick / 50),
        &|tick| 0.4995 + tick as f32 * 2e-8,
        &|tick| 0.125 + 0.001 * (tick % 2) as f32,
        &|tick| 1e-5 + 1e-7 * random(tick),
    ];
    for (index, sweep) in sweeps.into_iter().enumerate() {
        // A step leaves a ring of size 1.
        let (output, _) = render(&signal(4000, |_| 1.0), |block| swept(block, 0.0, sweep));
        assert!(output.peak() < 2.001, "{index}: {}", output.peak());
    }
}

#[test]
fn a_sweep_makes_no_zipper_noise() {
    let input = Signal::tone(RATE, 1000.0, 1.0, 0.16);
    let cutoff = |tick| 0.1 * 0.975f32.powi(tick as i32);
    let output = render(&input, |block| swept(block, 0.7, cutoff)).0;
    // Steps at each tick would put side bands at multiples of 750 Hz.
    for hertz in [1750.0, 2500.0, 3250.0, 4000.0] {
        assert!(decibels(output.level_of(hertz)) < -90.0, "{hertz}");
    }
}

#[test]
fn it_fades_in_and_out_and_leaves_the_signal_alone_between() {
    let input = Signal::tone(RATE, 230.0, 1.0, 0.5);
    for cutoff in [0.0005, 0.01, 0.2] {
        let (output, _) = render(&input, |block| Resonance {
            is_on: [block, block + 1].map(|block| block % 7 >= 3),
            ..steady(cutoff, 1.0)
        });
        assert!(output.largest_step() < 0.04, "{cutoff}");
        assert_eq!(output[7 * BLOCK..9 * BLOCK], input[7 * BLOCK..9 * BLOCK]);
    }
}

#[test]
fn ringing_ends_at_exactly_zero() {
    let burst = |blocks| signal(blocks, |frame| f64::from(frame < 2 * BLOCK));
    for (cutoff, damping) in [(0.0004, 2.0), (0.01, 0.05), (0.25, 1.0), (0.49, 0.5)] {
        assert!(!render(&burst(2), |_| steady(cutoff, damping)).1.is_quiet());
        let (output, state) = render(&burst(200), |_| steady(cutoff, damping));
        assert!(!output.iter().any(|sample| sample.is_subnormal()));
        assert_eq!(state.0, FilterState::default().0);
    }
}

#[test]
fn bad_settings_and_bad_input_give_finite_output() {
    let tone = Signal::tone(RATE, 1000.0, 1.0, 0.05);
    for bad in [f32::NAN, f32::INFINITY, f32::MIN, f32::MAX, -1.0, 0.0] {
        let settings = [steady(bad, 1.0), steady(0.1, bad), steady(bad, bad)];
        assert!(render(&tone, |block| settings[block % 3]).0.peak() < 10.0);
        let mut input = tone.clone();
        input.samples[100..120].fill(bad);
        let output = render(&input, |_| steady(0.1, 1.0)).0;
        assert!(output.peak().is_finite(), "{bad}");
        assert_near!(output.during(0.02..0.04).level_of(1000.0), 1.02, 0.01);
    }
}
