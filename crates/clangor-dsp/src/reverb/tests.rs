use clangor_testkit::{Signal, assert_near, decibels};

use super::measure::*;
use super::*;
use crate::resample::twin::{every_path, noise};

/// A tail alone, with no loss of high frequencies.
const PLAIN: Room = Room {
    gain: 1.0,
    hf_gain: 1.0,
    roll_off: 0.0,
    decay_time: 1.0,
    decay_hf_ratio: 1.0,
    early_gain: 0.0,
    early_delay: 0.0,
    late_gain: 1.0,
    late_delay: 0.0,
    diffusion: 100.0,
    density: 100.0,
    hf_reference: 5000.0,
};
const EARLY: Room = Room {
    early_gain: 1.0,
    late_gain: 0.0,
    ..PLAIN
};
/// Every part is in use.
const HALL: Room = Room {
    hf_gain: 0.5,
    roll_off: 1.0,
    decay_hf_ratio: 0.5,
    early_gain: 0.5,
    early_delay: 0.02,
    late_delay: 0.03,
    diffusion: 80.0,
    ..PLAIN
};
const LOW_BAND: [f64; 2] = [250.0, 1000.0];

fn hiss(frame: usize) -> f32 {
    noise(frame as i64)
}

fn power_decibels(ratio: f64) -> f64 {
    decibels(ratio) / 2.0
}

/// The level of one room against another in a narrow band, in decibels.
fn level_against(room: &Room, other: &Room, hertz: f64) -> f64 {
    let level = |room| energy(&band(&response(room, 0.5), [hertz * 0.98, hertz * 1.02]));
    power_decibels(level(room) / level(other))
}

#[test]
fn every_path_gives_the_same_bits() {
    let expected = render(&mut tuned(&HALL, 44_100), 3, 0.4, hiss);
    for kernels in every_path() {
        let mut reverb = Reverb::new(kernels, 44_100);
        reverb.tune(&HALL);
        assert!(render(&mut reverb, 3, 0.4, hiss) == expected);
    }
}

#[test]
fn noise_comes_out_at_the_level_that_the_gains_say() {
    for (gain, early_gain, late_gain) in [(3.16, 1.0, 0.0), (0.5, 0.0, 10.0), (0.2, 0.6, 0.8)] {
        let room = Room {
            gain,
            early_gain,
            late_gain,
            ..PLAIN
        };
        let expected = f64::from(gain * early_gain.hypot(late_gain)) / 3f64.sqrt();
        for side in render(&mut tuned(&room, 48_000), 2, 2.0, hiss) {
            assert_near!(decibels(side.during(1.0..2.0).rms() / expected), 0.0, 0.3);
        }
    }
}

#[test]
fn the_level_holds_for_any_decay_texture_rate_and_number_of_outputs() {
    let short = [0.01, 0.1, 1.0];
    let decays: [&[f32]; 3] = [&[0.01, 0.1, 1.0, 20.0], &short, &short[..2]];
    for (rate, decays) in [8_000, 44_100, 384_000].into_iter().zip(decays) {
        let mut reverb = Reverb::new(Kernels::best(), rate);
        for &decay_time in decays {
            for (diffusion, density) in [(0.0, 0.0), (0.0, 100.0), (100.0, 0.0), (100.0, 100.0)] {
                for outputs in [1, 2, 7] {
                    let room = Room {
                        decay_time,
                        diffusion,
                        density,
                        early_gain: 0.5,
                        ..PLAIN
                    };
                    reverb.tune(&room);
                    let response = render(&mut reverb, outputs, decay_time * 0.4 + 0.05, impulse);
                    let error = power_decibels(energy(&response) / 2.5);
                    assert_near!(error, 0.0, 0.6, "{room:?} at {rate} in {outputs}");
                }
            }
        }
    }
}

#[test]
fn the_low_band_keeps_its_level_at_any_decay_ratio() {
    let alone = energy(&band(
        &[Signal::from_fn(48_000, 4800, |at| impulse(at).into())],
        LOW_BAND,
    ));
    for decay_hf_ratio in [0.1, 0.5, 2.0] {
        let response = response(
            &Room {
                decay_hf_ratio,
                ..PLAIN
            },
            0.6,
        );
        let level = power_decibels(energy(&band(&response, LOW_BAND)) / alone / 2.0);
        assert_near!(level, 0.0, 0.7, "{decay_hf_ratio}");
    }
}

#[test]
fn the_tail_falls_by_60_decibels_in_the_decay_time() {
    for (rate, seconds, tolerance) in [
        (48_000, 0.01, 1.0),
        (48_000, 0.05, 0.2),
        (96_000, 0.3, 0.05),
        (48_000, 1.5, 0.05),
        (22_050, 10.0, 0.05),
        (8_000, 20.0, 0.05),
    ] {
        let mut reverb = tuned(
            &Room {
                decay_time: seconds,
                ..PLAIN
            },
            rate,
        );
        let response = render(&mut reverb, 2, seconds + 0.05, impulse);
        let measured = decay_time(&band(&response, LOW_BAND));
        assert_near!(measured / f64::from(seconds), 1.0, tolerance, "{seconds}");
    }
}

#[test]
fn the_reference_frequency_decays_as_the_ratio_says_and_the_low_band_does_not() {
    for (ratio, reference) in [(0.1, 5000.0), (0.5, 5000.0), (0.5, 12_000.0), (2.0, 5000.0)] {
        let room = Room {
            decay_hf_ratio: ratio,
            hf_reference: reference,
            ..PLAIN
        };
        let response = response(&room, ratio.max(1.0));
        let high = band(
            &response,
            [0.93, 1.07].map(|edge| edge * f64::from(reference)),
        );
        assert_near!(decay_time(&high) / f64::from(ratio), 1.0, 0.12, "{ratio}");
        assert_near!(decay_time(&band(&response, LOW_BAND)), 1.0, 0.07, "{ratio}");
    }
}

#[test]
fn the_high_gain_applies_at_the_reference_and_zero_is_dark() {
    for (hf_gain, hf_reference, level) in [
        (0.5, 5000.0, -6.0),
        (0.1, 2000.0, -20.0),
        (0.0, 5000.0, -30.0),
    ] {
        let room = Room {
            hf_gain,
            hf_reference,
            ..PLAIN
        };
        assert_near!(
            level_against(&room, &PLAIN, hf_reference.into()),
            level,
            0.2
        );
        assert_near!(level_against(&room, &PLAIN, 150.0), 0.0, 0.1);
    }
}

#[test]
fn roll_off_lowers_a_gentle_cutoff_from_10_kilohertz() {
    for (roll_off, hertz, level) in [
        (1.0, 10_000.0, -3.0),
        (10.0, 1000.0, -3.0),
        (10.0, 4000.0, -12.3),
    ] {
        assert_near!(
            level_against(&Room { roll_off, ..PLAIN }, &PLAIN, hertz),
            level,
            0.4
        );
    }
}

#[test]
fn reflections_and_tail_begin_after_their_delays() {
    for (early_delay, late_delay) in [(0.0, 0.0), (0.013, 0.04), (0.3, 0.1)] {
        for (room, seconds) in [(EARLY, early_delay), (PLAIN, early_delay + late_delay)] {
            let response = response(
                &Room {
                    early_delay,
                    late_delay,
                    ..room
                },
                0.45,
            );
            let first = response[0].iter().position(|sample| sample.abs() > 1e-3);
            assert_near!(first.unwrap() as f64, f64::from(seconds) * 48_000.0, 1.01);
        }
    }
}

#[test]
fn seven_outputs_are_uncorrelated_and_equally_loud() {
    for room in [EARLY, PLAIN] {
        let sides = render(&mut tuned(&room, 48_000), 7, 0.6, impulse);
        let low = band(&sides, LOW_BAND);
        for a in 0..7 {
            assert_near!(power_decibels(energy(&sides[a..=a]) * 3.5), 0.0, 0.3);
            for b in 0..a {
                assert_near!(correlation(&sides[a], &sides[b]), 0.0, 0.05);
                assert_near!(correlation(&low[a], &low[b]), 0.0, 0.3);
            }
        }
    }
}

#[test]
fn diffusion_thickens_the_echoes_and_widens_the_image() {
    let measure = |diffusion| {
        let sides = response(&Room { diffusion, ..PLAIN }, 0.5);
        (
            echo_density(&sides[0].during(0.03..0.07)),
            correlation(&sides[0], &sides[1]),
        )
    };
    let (none, some, full) = (measure(0.0), measure(30.0), measure(100.0));
    assert!(
        none.0 < 0.15 && none.0 < some.0 && some.0 < 0.8 && full.0 > 0.85,
        "{none:?} {some:?} {full:?}"
    );
    assert!(none.1 > 0.6 && (0.2..0.5).contains(&some.1) && full.1.abs() < 0.05);
}

#[test]
fn at_low_density_single_reflections_stand_out() {
    // The loudest millisecond, over the mean.
    let prominence = |density| {
        let side = levelled(&response(&Room { density, ..PLAIN }, 0.3)[0], 1.0).during(0.03..0.3);
        let power = |part: &[f32]| {
            part.iter()
                .map(|&sample| f64::from(sample).powi(2))
                .sum::<f64>()
        };
        power_decibels(side.chunks(48).map(power).fold(0.0, f64::max) / 48.0 / side.rms().powi(2))
    };
    let levels = [0.0, 40.0, 100.0].map(prominence);
    assert!(
        levels[0] > 13.0 && levels[0] > levels[1] && levels[1] > levels[2] && levels[2] < 4.0,
        "{levels:?}"
    );
}

#[test]
fn the_tail_neither_rings_nor_flutters() {
    for decay_time in [1.0, 3.0, 10.0] {
        let mut reverb = tuned(
            &Room {
                decay_time,
                ..PLAIN
            },
            24_000,
        );
        let side = levelled(&render(&mut reverb, 1, decay_time, impulse)[0], decay_time);
        let end = f64::from(decay_time);
        // In noise, the mean square of a bin's power is 2 and the greatest of 600 is about 7.
        // Modes that stand apart raise both.
        let spectrum = fine_spectrum(&side.during(0.4 * end..0.9 * end));
        let peakiness = spectrum.iter().map(|power| power * power).sum::<f64>() / 600.0;
        let greatest = spectrum.into_iter().fold(0.0, f64::max);
        assert!(
            peakiness < 2.7 && greatest < 13.0,
            "{peakiness} and {greatest} at {end}"
        );
        // In noise, this is about 2.8 over the root of the length in milliseconds.
        let flutter = flutter(&side.during(0.05..end)) * (end * 1000.0).sqrt();
        assert!(flutter < 4.5, "{flutter} at {end}");
    }
}

#[test]
fn the_output_is_added_with_a_ramp() {
    let input = Block(std::array::from_fn(hiss));
    let wet = render(&mut tuned(&EARLY, 48_000), 1, 0.001, hiss);
    let mut outputs = [Block([1.0; BLOCK])];
    tuned(&EARLY, 48_000).process(&input, [0.0, 2.0], &mut outputs);
    for frame in 0..BLOCK {
        let expected = 1.0 + wet[0][frame] * (frame + 1) as f32 / 128.0;
        assert_near!(outputs[0][frame].into(), expected.into(), 1e-5);
    }
}

#[test]
fn it_rings_out_to_exact_silence_without_subnormals() {
    for (decay_time, early_delay) in [(0.01, 0.3), (0.5, 0.0), (0.5, 0.3)] {
        let mut reverb = tuned(
            &Room {
                decay_time,
                early_delay,
                ..HALL
            },
            48_000,
        );
        assert!(reverb.is_silent() && reverb.level() == 0.0);
        let mut side = render(&mut reverb, 1, 0.1, impulse).remove(0);
        assert!(!reverb.is_silent() && reverb.level() > 0.01);
        side.samples
            .extend(&*render(&mut reverb, 1, 2.5, |_| 0.0)[0]);
        assert!(reverb.is_silent() && reverb.level() == 0.0);
        assert!(side.peak() > 0.01 && !side.iter().any(|sample| sample.is_subnormal()));
        assert!(
            side[..side.sounding().end]
                .iter()
                .rev()
                .take(1000)
                .all(|last| last.abs() < 1e-6)
        );
        assert!(render(&mut reverb, 1, 0.1, impulse)[0][..] == side[..19 * BLOCK]);
    }
}

#[test]
fn tuning_leaves_nothing_of_the_last_room() {
    let large = Room {
        decay_time: 20.0,
        early_delay: 0.3,
        ..HALL
    };
    let mut reverb = tuned(&large, 48_000);
    for room in [
        large,
        HALL,
        Room {
            decay_time: 0.1,
            ..HALL
        },
        large,
    ] {
        reverb.tune(&room);
        assert!(reverb.is_silent());
        assert!(
            render(&mut reverb, 2, 0.6, hiss) == render(&mut tuned(&room, 48_000), 2, 0.6, hiss)
        );
    }
}

#[test]
fn bad_settings_and_samples_give_bounded_output() {
    let bad = [
        f32::NAN,
        f32::INFINITY,
        f32::NEG_INFINITY,
        f32::MAX,
        -1.0,
        0.0,
        1e-40,
        0.999_99,
        50.0,
    ];
    for rate in [0, 11_025, 44_100, u32::MAX] {
        let mut reverb = Reverb::new(Kernels::best(), rate);
        assert_eq!(render(&mut reverb, 2, 0.01, hiss)[0].peak(), 0.0);
        for trial in 0..60 {
            let pick = |field: usize| bad[(hiss(trial * 12 + field).abs() * 8.99) as usize];
            reverb.tune(&Room {
                gain: pick(0).abs().max(0.1),
                hf_gain: pick(1),
                roll_off: pick(2),
                decay_time: pick(3),
                decay_hf_ratio: pick(4),
                early_gain: pick(5),
                early_delay: pick(6),
                late_gain: pick(7),
                late_delay: pick(8),
                diffusion: pick(9),
                density: pick(10),
                hf_reference: pick(11),
            });
            let input = |frame: usize| if frame < 7 { bad[frame] } else { hiss(frame) };
            let seconds = 20_000.0 / reverb.rate;
            let sides = render(&mut reverb, trial % 9, seconds, input);
            assert!(
                sides.iter().all(|side| side.peak() < 500.0),
                "{trial} at {rate}"
            );
            let mut outputs = [Block::SILENT];
            reverb.process(&Block::SILENT, [pick(0), pick(1)], &mut outputs);
            assert!(outputs[0].iter().all(|sample| sample.is_finite()));
        }
    }
}
