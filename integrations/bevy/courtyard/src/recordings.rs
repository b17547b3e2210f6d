//! The game's samples. A real game would keep files beside its config.

use std::f32::consts::TAU;

use bevy_clangor::clangor::{Bank, Loader, Sample};

const RATE: u32 = 24_000;

/// A loader that has them all.
pub fn loader() -> Loader {
    let sine = |hertz: f32, time: f32| (TAU * hertz * time).sin();
    let bell = |time: f32| (0.6 * sine(880.0, time) + 0.3 * sine(2_370.0, time)) * fall(time, 0.4);
    let knock = |time: f32| sine(180.0, time) * fall(time, 0.03);
    let motor =
        |time: f32| 0.5 * sine(110.0, time) + 0.3 * sine(220.0, time) + 0.2 * sine(550.0, time);
    let (mut hiss, mut rush) = (noise(0.7), noise(0.2));
    Bank::loader()
        .sample("bell", record(2.5, bell))
        .sample("knock", record(0.2, knock))
        .sample("motor", record(1.0, motor))
        .sample("crunch", record(0.2, |time| hiss() * fall(time, 0.03)))
        .sample("water", record(2.0, |_| rush()))
}

fn record(seconds: f32, mut at: impl FnMut(f32) -> f32) -> Sample {
    let frames = 0..(seconds * RATE as f32) as u32;
    let samples: Vec<_> = frames.map(|frame| at(frame as f32 / RATE as f32)).collect();
    Sample::from_f32(&samples, RATE, 1)
}

/// An envelope that falls by a factor of e in `lifetime`.
fn fall(time: f32, lifetime: f32) -> f32 {
    (-time / lifetime).exp()
}

/// Noise through a low-pass, which is wide open at a `brightness` of 1.
fn noise(brightness: f32) -> impl FnMut() -> f32 {
    let (mut state, mut level) = (1_u32, 0.0);
    move || {
        state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        level += brightness * (state.cast_signed() as f32 / i32::MAX as f32 - level);
        level
    }
}
