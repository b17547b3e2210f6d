//! Stands in for the game's audio files, which would lie beside its configs.

use std::f32::consts::TAU;

use clangor::{Loader, Sample};

const RATE: u32 = 24_000;

/// The drones under the two pieces of music, the ring of metal, and the truck at rest.
pub const SLOW_HERTZ: f32 = 220.0;
pub const FAST_HERTZ: f32 = 294.0;
pub const METAL_HERTZ: f32 = 1900.0;
pub const MOTOR_HERTZ: f32 = 50.0;

fn record(seconds: f32, mut at: impl FnMut(f32) -> f32) -> Sample {
    let times = (0..(seconds * RATE as f32) as u32).map(|frame| frame as f32 / RATE as f32);
    Sample::from_f32(&times.map(&mut at).collect::<Vec<_>>(), RATE, 1)
}

fn sine(hertz: f32, time: f32) -> f32 {
    (TAU * (hertz * time).fract()).sin()
}

fn burst(seconds: f32) -> Sample {
    let mut state = 1u32;
    record(seconds, |time| {
        state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        state as i32 as f32 / i32::MAX as f32 * (1.0 - time / seconds).powi(4)
    })
}

/// Two bars of plucked notes over a drone.
fn tune(drone: f32, notes_a_second: f32) -> Sample {
    record(4.0, |time| {
        let (note, age) = (
            (time * notes_a_second) as usize,
            (time * notes_a_second).fract(),
        );
        let pluck = (age * 50.0).min(1.0) * (1.0 - age).powi(2);
        0.25 * sine(drone, time) + 0.2 * pluck * sine(drone * [2.0, 3.0, 2.5, 4.0][note % 4], time)
    })
}

/// A radio's chatter.
fn chatter(seconds: f32, hertz: f32) -> Sample {
    record(seconds, |time| {
        0.4 * sine(2.0, time).powi(2) * sine(hertz, time + 0.002 * sine(5.0, time))
    })
}

pub fn of_common(loader: Loader) -> Loader {
    loader
        .sample(
            "click",
            record(0.03, |time| sine(2600.0, time) * (1.0 - time / 0.03)),
        )
        .sample("shot", burst(0.3))
        .sample("crunch", burst(0.12))
        .sample(
            "clang",
            record(0.2, |time| {
                sine(METAL_HERTZ, time) * (1.0 - time / 0.2).powi(2)
            }),
        )
}

pub fn of_level(loader: Loader) -> Loader {
    let motor = |time| {
        (1..=3)
            .map(|n| 0.5 / n as f32 * sine(n as f32 * MOTOR_HERTZ, time))
            .sum()
    };
    loader
        .sample("motor", record(1.0, motor))
        .sample("slow", tune(SLOW_HERTZ, 2.0))
        .sample("fast", tune(FAST_HERTZ, 8.0))
        .sample("hello", chatter(1.0, 1200.0))
        .sample("warning", chatter(1.0, 1450.0))
}
