//! Renders a reverb, and measures it as an acoustician would a room.

use std::f64::consts::{PI, TAU};

use clangor_testkit::Signal;

use super::{Reverb, Room};
use crate::{BLOCK, Block, Kernels};

pub fn tuned(room: &Room, rate: u32) -> Reverb {
    let mut reverb = Reverb::new(Kernels::best(), rate);
    reverb.tune(room);
    reverb
}

/// Each output, for whole blocks that cover `seconds`.
pub fn render(
    reverb: &mut Reverb,
    outputs: usize,
    seconds: f32,
    input: impl Fn(usize) -> f32,
) -> Vec<Signal> {
    let mut signals = vec![Signal::from_fn(reverb.rate as u32, 0, |_| 0.0); outputs];
    for start in (0..(seconds * reverb.rate) as usize).step_by(BLOCK) {
        let input = Block(std::array::from_fn(|frame| input(start + frame)));
        let mut blocks = vec![Block::SILENT; outputs];
        reverb.process(&input, [1.0; 2], &mut blocks);
        for (signal, block) in signals.iter_mut().zip(blocks) {
            signal.samples.extend(block.0);
        }
    }
    signals
}

pub fn impulse(frame: usize) -> f32 {
    f32::from(frame == 0)
}

/// The stereo impulse response at 48 kHz.
pub fn response(room: &Room, seconds: f32) -> Vec<Signal> {
    render(&mut tuned(room, 48_000), 2, seconds, impulse)
}

pub fn energy(signals: &[Signal]) -> f64 {
    let one = |signal: &Signal| signal.rms().powi(2) * signal.len() as f64;
    signals.iter().map(one).sum()
}

pub fn correlation(a: &[f32], b: &[f32]) -> f64 {
    let dot = |a: &[f32], b: &[f32]| a.iter().zip(b).map(|(a, b)| f64::from(a * b)).sum::<f64>();
    dot(a, b) / (dot(a, a) * dot(b, b)).sqrt()
}

/// Each signal after three band-pass resonators.
pub fn band(signals: &[Signal], [low, high]: [f64; 2]) -> Vec<Signal> {
    let mut signals = signals.to_vec();
    for signal in &mut signals {
        let [low, high] = [low, high].map(|hertz| (PI * hertz / f64::from(signal.rate)).tan());
        let (width, centre) = (high - low, low * high);
        for _ in 0..3 {
            let [mut x1, mut x2, mut y1, mut y2] = [0.0; 4];
            for sample in &mut signal.samples {
                // The offset keeps silence clear of subnormals, and does not pass.
                let x = f64::from(*sample) + 1e-20;
                let back = 2.0 * (centre - 1.0) * y1 + (1.0 - width + centre) * y2;
                let y = (width * (x - x2) - back + 1e-20) * (1.0 + width + centre).recip();
                (x1, x2, y1, y2, *sample) = (x, x1, y, y1, y as f32);
            }
        }
    }
    signals
}

/// The time to fall by 60 dB, from a line fitted to Schroeder's integral between -5 and -35 dB.
pub fn decay_time(signals: &[Signal]) -> f64 {
    let (total, mut points) = (energy(signals), Vec::new());
    let mut left = 1.0f64;
    for frame in 0..signals[0].len() {
        if (10f64.powf(-3.5)..10f64.powf(-0.5)).contains(&left) {
            points.push(10.0 * left.log10());
        }
        left -= (signals
            .iter()
            .map(|signal| f64::from(signal[frame]).powi(2)))
        .sum::<f64>()
            / total;
    }
    let count = points.len() as f64;
    let moment = |(frame, level): (usize, &f64)| (frame as f64 - (count - 1.0) / 2.0) * level;
    let slope = points.iter().enumerate().map(moment).sum::<f64>() * 12.0 / (count.powi(3) - count);
    -60.0 / slope / f64::from(signals[0].rate)
}

/// Abel and Huang's normalised echo density: about 1 for Gaussian noise, and 0 for lone echoes.
pub fn echo_density(signal: &Signal) -> f64 {
    let rms = signal.rms() as f32;
    let outliers = signal.iter().filter(|sample| sample.abs() > rms).count();
    outliers as f64 / signal.len() as f64 / 0.3173
}

/// The signal with a decay of 60 dB in `seconds` undone.
pub fn levelled(signal: &Signal, seconds: f32) -> Signal {
    let frames = f64::from(seconds) * f64::from(signal.rate);
    Signal::from_fn(signal.rate, signal.len(), |frame| {
        f64::from(signal[frame]) * 1000f64.powf(frame as f64 / frames)
    })
}

/// The power in 600 bins from 300 Hz up, over their mean. Each is independent of the next.
pub fn fine_spectrum(signal: &Signal) -> Vec<f64> {
    let len = signal.len() as f64;
    let first = 300.0 / f64::from(signal.rate);
    let steps: Vec<f64> = (0..600)
        .map(|bin| 2.0 * (TAU * (first + f64::from(bin) / len)).cos())
        .collect();
    // Goertzel's recursion, for all the bins at once.
    let (mut newer, mut older) = (vec![0.0; 600], vec![0.0; 600]);
    for &sample in signal.iter() {
        for ((newer, older), step) in newer.iter_mut().zip(&mut older).zip(&steps) {
            (*newer, *older) = (f64::from(sample) + step * *newer - *older, *newer);
        }
    }
    let bins = newer.iter().zip(older).zip(steps);
    let powers: Vec<f64> = bins
        .map(|((a, b), step)| a * a + b * b - step * a * b)
        .collect();
    let mean = powers.iter().sum::<f64>() / 600.0;
    powers.iter().map(|power| power / mean).collect()
}

/// The greatest correlation of the envelope with itself, from 4 to 250 ms later.
pub fn flutter(signal: &Signal) -> f64 {
    let power = signal.rms().powi(2) as f32;
    let excess = |part: &[f32]| {
        part.iter()
            .map(|sample| sample * sample / power - 1.0)
            .sum()
    };
    let millisecond = signal.rate as usize / 1000;
    let envelope: Vec<f32> = signal.chunks_exact(millisecond).map(excess).collect();
    let lags = (4..250).map(|lag| correlation(&envelope[..envelope.len() - lag], &envelope[lag..]));
    lags.fold(0.0, f64::max)
}
