//! Curves of level against time, all between 0 and 1.

use std::f64::consts::LN_10;

/// An S-curve from 0 at time 0 to 1 at `length`, and level on either side.
pub fn rise(time: f64, length: f64) -> f64 {
    let x = (time / length).clamp(0.0, 1.0);
    x * x * (3.0 - 2.0 * x)
}

/// Rises for `attack` seconds, and then falls to nothing over `release` seconds.
pub fn swell(time: f64, attack: f64, release: f64) -> f64 {
    rise(time, attack) * rise(attack + release - time, release)
}

/// Falls by 60 dB in every `ring` seconds.
pub fn decay(time: f64, ring: f64) -> f64 {
    libm::exp(-3.0 * LN_10 * time / ring)
}
