use clangor_testkit::{Signal, assert_near, decibels};

use super::*;
use crate::resample::twin::{every_path, noise};

fn render(chorus: &mut Chorus, input: &Signal) -> [Signal; 2] {
    let mut sides = [(); 2].map(|()| Signal::from_fn(input.rate, 0, |_| 0.0));
    for block in input.as_chunks().0 {
        let (mut left, mut right) = (Block::SILENT, Block::SILENT);
        chorus.process(&Block(*block), [&mut left, &mut right]);
        sides[0].samples.extend(left.0);
        sides[1].samples.extend(right.0);
    }
    sides
}

fn chorus_of(input: &Signal) -> [Signal; 2] {
    render(&mut Chorus::new(Kernels::best(), input.rate), input)
}

fn hiss(rate: u32, blocks: usize) -> Signal {
    Signal::from_fn(rate, blocks * BLOCK, |frame| noise(frame as i64).into())
}

/// One frame of one tap, added to `sum`. This defines the output.
fn twin(drift: &Drift, frame: usize, mut sum: f32) -> f32 {
    let ([first, slope, bend], offset) = (drift.terms, frame % BLOCK);
    let (shift, progress) = (drift.shift(offset / TILE * TILE), PROGRESS[offset]);
    let fraction = (progress.mul_add(bend, slope)).mul_add(progress, first - shift);
    for (point, scale) in SCALES.into_iter().enumerate() {
        let distance = |other| fraction - place(other);
        let before: f32 = (0..point).map(distance).product();
        let after: f32 = (point + 1..POINTS).rev().map(distance).product();
        let source = frame as i64 - drift.whole as i64 - (shift + place(point)) as i64;
        let sample = if source < 0 { 0.0 } else { noise(source) };
        sum = (sample * GAIN).mul_add(before * after * scale, sum);
    }
    sum
}

#[test]
fn every_path_adds_what_the_scalar_twin_does() {
    for kernels in every_path() {
        let mut chorus = Chorus::new(kernels, 44_100);
        for (index, block) in hiss(44_100, 100).as_chunks().0.iter().enumerate() {
            let drifts = TAPS.each_ref().map(|tap| chorus.drift(tap));
            let [mut left, mut right] = [Block([0.25; BLOCK]), Block([0.25; BLOCK])];
            chorus.process(&Block(*block), [&mut left, &mut right]);
            for (side, output) in [left, right].iter().enumerate() {
                let expected = std::array::from_fn(|offset| {
                    let frame = index * BLOCK + offset;
                    twin(&drifts[side + 2], frame, twin(&drifts[side], frame, 0.25))
                });
                assert_eq!(output.0, expected);
            }
        }
    }
}

#[test]
fn a_tone_comes_out_as_from_ideal_drifting_delays() {
    for (hertz, limit) in [(220.0, -120.0), (1000.0, -110.0), (5000.0, -65.0)] {
        let sides = chorus_of(&Signal::tone(48_000, hertz, 1.0, 4.0));
        for (side, output) in sides.iter().enumerate() {
            let ideal = Signal::from_fn(48_000, output.len(), |frame| {
                let (now, clock) = (frame as f64 / 48e3, (frame + 1) as f64 / 48e3);
                let heard = |tap: &Tap| {
                    let swing = (TAU * (tap.hertz * clock + tap.phase)).sin();
                    0.5 * (TAU * hertz * (now - tap.delay - tap.depth * swing)).sin()
                };
                heard(&TAPS[side]) + heard(&TAPS[side + 2])
            });
            let error = (output.during(0.1..4.0)).distance_from(&ideal.during(0.1..4.0));
            assert!(decibels(error) < limit, "{hertz}: {}", decibels(error));
        }
    }
}

#[test]
fn the_sides_differ_and_share_the_power_of_the_input() {
    let input = hiss(48_000, 800);
    let [left, right] = chorus_of(&input);
    assert_near!(
        decibels(left.rms().hypot(right.rms()) / input.rms()),
        0.0,
        1.0
    );
    assert_near!(decibels(left.rms() / right.rms()), 0.0, 0.1);
    let shared: f32 = left.iter().zip(right.iter()).map(|(a, b)| a * b).sum();
    assert_near!(f64::from(shared) / left.len() as f64, 0.0, 0.002);
}

#[test]
fn a_click_returns_after_8_to_25_milliseconds_at_any_rate() {
    for rate in [8000, 22_050, 48_000, 192_000] {
        let click = Signal::from_fn(rate, 30 * BLOCK, |frame| f64::from(frame == 255));
        for side in chorus_of(&click) {
            let ms = |frame: usize| (frame - 255) as f64 * 1000.0 / f64::from(rate);
            assert!(ms(side.sounding().start) > 8.0 && ms(side.sounding().end) < 25.0);
            assert_near!(side.iter().sum::<f32>().into(), 1.0, 0.01);
        }
    }
    for rate in [0, 1000, 768_000] {
        assert!(chorus_of(&hiss(rate, 300))[0].peak() < 2.0);
    }
}

#[test]
fn it_forgets_everything_once_it_is_silent() {
    let mut chorus = Chorus::new(Kernels::best(), 48_000);
    let first = render(&mut chorus, &hiss(48_000, 37));
    let rest = Signal::from_fn(48_000, BLOCK, |_| 0.0);
    for _ in 0..5 {
        assert!(!chorus.is_silent());
        render(&mut chorus, &rest);
    }
    assert!(chorus.is_silent());
    assert!(render(&mut chorus, &hiss(48_000, 37)) == first);
}

#[test]
fn bad_and_tiny_input_is_silence() {
    let bad = [f64::NAN, f64::INFINITY, -3e38, 1e-40];
    let input = Signal::from_fn(48_000, 10 * BLOCK, |frame| bad[frame % 4]);
    let mut chorus = Chorus::new(Kernels::best(), 48_000);
    assert_eq!(render(&mut chorus, &input)[0].peak(), 0.0);
    assert!(chorus.is_silent());
}
