//! Shares a volume between channels.

use std::f32::consts::FRAC_PI_2;

use crate::geometry::Vec3;

/// Each speaker's bearing, and how far its sound reaches anticlockwise and clockwise, in degrees.
const SPEAKERS: [(f32, [f32; 2]); 5] = [
    (-30.0, [89.99, 29.99]),
    (30.0, [29.99, 89.99]),
    (0.0, [29.99, 29.99]),
    (-120.0, [119.99, 89.99]),
    (120.0, [89.99, 119.99]),
];

/// The left and right volumes of a sound at an offset. In the middle, each has three quarters of `volume`.
pub fn two_channels(offset: [f32; 3], volume: f32) -> [f32; 2] {
    let Vec3([side, ..]) = Vec3(offset).direction().unwrap_or_default();
    [1.0 + side, 1.0 - side].map(|away| volume * (1.0 - away * away / 4.0).max(0.0))
}

/// Five channels from two: the centre has their mean, and each rear has half of its side.
pub fn spread([left, right]: [f32; 2]) -> [f32; 5] {
    [left, right, (left + right) / 2.0, left / 2.0, right / 2.0]
}

/// The Xbox's five volumes for a sound at an offset, whose powers add up to that of `volume`. Height does not count.
pub fn five_speakers([right, _, behind]: [f32; 3], volume: f32) -> [f32; 5] {
    // Negating would make -0 of 0, and put a sound that has no bearing behind.
    let bearing = libm::atan2f(right, 0.0 - behind).to_degrees();
    let gains = SPEAKERS.map(|(speaker, [anticlockwise, clockwise])| {
        let turn = libm::remainderf(bearing - speaker, 360.0);
        let reach = if turn < 0.0 { anticlockwise } else { clockwise };
        libm::sinf((1.0 - turn.abs() / reach).max(0.0) * FRAC_PI_2)
    });
    let total = gains.iter().map(|gain| gain * gain).sum::<f32>().sqrt();
    gains.map(|gain| volume * (gain / total.max(f32::MIN_POSITIVE)))
}
