use clangor::Interpolation;
use clangor_dsp::GAUSSIAN_TABLE;
use clangor_testkit::{Random, pcm_wav};

use super::LSB;
use crate::rig::*;

fn played(source: &Signal, interpolation: Interpolation, pitch: f32) -> Signal {
    let settings = Settings::default()
        .profile("battlefront-ps2")
        .interpolation(interpolation);
    let mut rig = Rig::playing(pcm_wav(&[source]), "Mode3D(0);", settings);
    rig.audio.play(Play::new("it").pitch(pitch));
    rig.run(0.25).mix().left
}

/// The chip's sum for a counter with 12 bits of fraction.
fn on_chip(samples: &[i32], counter: usize) -> i32 {
    let (i, newest) = (counter >> 4 & 255, (counter >> 12) + 2);
    let x = |age: usize| newest.checked_sub(age).map_or(0, |frame| samples[frame]);
    let g = |entry: usize| i32::from(GAUSSIAN_TABLE[entry]);
    ((g(255 - i) * x(3)) >> 15)
        + ((g(511 - i) * x(2)) >> 15)
        + ((g(256 + i) * x(1)) >> 15)
        + ((g(i) * x(0)) >> 15)
}

#[test]
fn it_is_within_the_four_roundings_of_the_chips_integers_at_any_pitch() {
    let mut random = Random(7);
    let samples: Vec<i32> = (0..50_000)
        .map(|_| random.below(65_536) as i32 - 32_768)
        .collect();
    let source = Signal::from_fn(RATE, samples.len(), |frame| f64::from(samples[frame]) * LSB);
    for pitch in [0x0123, 0x075a, 0x0fff, 0x1000, 0x1001, 0x1d37, 0x3fff] {
        let mix = played(&source, Interpolation::Gaussian, pitch as f32 / 4096.0);
        let excess = |frame: usize| {
            f64::from(mix[frame]) / LSB - f64::from(on_chip(&samples, frame * pitch))
        };
        let excesses: Vec<_> = (0..mix.len()).map(excess).collect();
        let mean = excesses.iter().sum::<f64>() / excesses.len() as f64;
        let most = excesses.iter().copied().fold(0.0, f64::max);
        println!(
            "at {pitch:#06x} it is above the integers by {mean:.2} LSB on average, and {most:.2} at most"
        );
        assert!(excesses.iter().all(|excess| (-0.01..4.0).contains(excess)));
    }
}

#[test]
fn it_dulls_even_at_a_rate_of_1() {
    for hertz in [1000.0, 12_000.0, 20_000.0] {
        let tone = Signal::tone(RATE, hertz, LEVEL, 1.0);
        let level = played(&tone, Interpolation::Gaussian, 1.0)
            .during(0.1..0.2)
            .level_of(hertz)
            / LEVEL;
        println!("{hertz} Hz is at {:.2} dB", decibels(level));
        let cosine = (std::f64::consts::TAU * hertz / 48_000.0).cos();
        assert_near!(level, (22_963.0 + (4807.0 + 4871.0) * cosine) * LSB, 1e-3);
    }
}

#[test]
fn it_keeps_time_with_the_other_interpolations() {
    // A frame early or late would differ by 0.013.
    let tone = Signal::tone(RATE, 400.0, LEVEL, 1.0);
    for pitch in [0.37, 1.0, 2.9] {
        let [gaussian, sinc] = [Interpolation::Gaussian, Interpolation::Sinc]
            .map(|interpolation| played(&tone, interpolation, pitch).during(0.01..0.2));
        assert_near!(gaussian.distance_from(&sinc), 0.0, 0.0013);
    }
}
