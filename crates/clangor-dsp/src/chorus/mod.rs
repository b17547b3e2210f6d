//! A stereo chorus: four taps of one delay line, whose delays drift. Lanes hold consecutive frames.
//!
//! A delay moves by a small part of a frame in one tile. So a tile reads from one whole delay, with
//! plain loads, and only the fraction differs from lane to lane.

use std::f64::consts::TAU;

use fearless_simd::{dispatch, prelude::*};

use crate::mix::PROGRESS;
use crate::reverb::line::Line;
use crate::simd::{load, store};
use crate::transpose::TILE;
use crate::{BLOCK, Block, Kernels};

struct Tap {
    /// The mean delay, and how far it swings each way, in seconds.
    delay: f64,
    depth: f64,
    hertz: f64,
    /// In turns, when the input begins.
    phase: f64,
}

impl Tap {
    const fn new(delay_ms: f64, depth_ms: f64, hertz: f64, phase: f64) -> Self {
        Self {
            delay: delay_ms / 1000.0,
            depth: depth_ms / 1000.0,
            hertz,
            phase,
        }
    }
}

/// Left and right in turn. Each detunes by up to about 9 cents, and no two rates are in a simple ratio.
const TAPS: [Tap; 4] = [
    Tap::new(10.1, 1.3, 0.61, 0.0),
    Tap::new(13.7, 1.6, 0.53, 0.5),
    Tap::new(18.3, 2.1, 0.37, 0.3),
    Tap::new(21.9, 2.6, 0.29, 0.8),
];
/// The seconds that no delay reaches.
const LONGEST: f64 = 0.025;
/// The taps' powers add up to 1.
const GAIN: f32 = 0.5;
/// Below this rate, the shortest delay would have no room for the interpolator.
const LOWEST_RATE: u32 = 1000;
/// Input outside these sizes is taken for 0, so that no output is subnormal or infinite.
const SIZES: std::ops::Range<f32> = 1e-20..1e20;

/// The frames that Lagrange's polynomial goes through, and how many of them have less than the whole delay.
const POINTS: usize = 6;
const NEWER: usize = 2;
/// For each point, the reciprocal of the product of its distances from the others.
const SCALES: [f32; POINTS] = [
    -1.0 / 120.0,
    1.0 / 24.0,
    -1.0 / 12.0,
    1.0 / 12.0,
    -1.0 / 24.0,
    1.0 / 120.0,
];

/// A wholly wet chorus, from one channel to two. Its output depends only on its input since it was
/// last [silent](Self::is_silent).
///
/// ```
/// use clangor_dsp::{Block, Chorus, Kernels};
///
/// let mut chorus = Chorus::new(Kernels::best(), 48_000);
/// let (mut left, mut right) = (Block::SILENT, Block::SILENT);
/// chorus.process(&Block([0.5; 256]), [&mut left, &mut right]);
/// assert!(left[255] == 0.0 && !chorus.is_silent());
/// ```
pub struct Chorus {
    kernels: Kernels,
    rate: f64,
    line: Line,
    /// The blocks for which an input can still be heard after its own.
    tail: usize,
    /// The blocks until it is silent, and since it last was.
    blocks_left: usize,
    age: u64,
}

/// One tap's delay across a block, in frames: whole ones, plus a parabola in the block's progress.
struct Drift {
    whole: usize,
    terms: [f32; 3],
}

impl Chorus {
    /// A silent chorus, for so many frames a second.
    pub fn new(kernels: Kernels, rate: u32) -> Self {
        let rate = f64::from(rate.max(LOWEST_RATE));
        let longest = (LONGEST * rate) as usize + POINTS;
        Self {
            kernels,
            rate,
            line: Line::new(longest),
            tail: longest.div_ceil(BLOCK),
            blocks_left: 0,
            age: 0,
        }
    }

    /// Adds the chorus of `input` to the left and the right. Together they get about its power.
    pub fn process(&mut self, input: &Block, outputs: [&mut Block; 2]) {
        dispatch!(self.kernels.level, simd => self.run(simd, input, outputs));
    }

    /// Whether it would add nothing for a silent input.
    #[inline]
    pub fn is_silent(&self) -> bool {
        self.blocks_left == 0
    }

    #[inline(always)]
    fn run<S: Simd>(&mut self, simd: S, input: &Block, outputs: [&mut Block; 2]) {
        let mut has_input = false;
        for (kept, &sample) in self.line.advance().iter_mut().zip(input.iter()) {
            let counts = (sample.abs() >= SIZES.start) & (sample.abs() < SIZES.end);
            *kept = if counts { sample * GAIN } else { 0.0 };
            has_input |= counts;
        }
        if !has_input && self.is_silent() {
            return;
        }
        for (index, tap) in TAPS.iter().enumerate() {
            add_tap(simd, &self.line, &self.drift(tap), outputs[index % 2]);
        }
        self.blocks_left = if has_input {
            self.tail
        } else {
            self.blocks_left - 1
        };
        self.age = if self.is_silent() { 0 } else { self.age + 1 };
    }

    fn drift(&self, tap: &Tap) -> Drift {
        let [start, middle, end] = [0.0, 0.5, 1.0].map(|progress| {
            let seconds = (self.age as f64 + progress) * BLOCK as f64 / self.rate;
            let turns = (tap.hertz * seconds + tap.phase).fract();
            (tap.delay + tap.depth * libm::sin(TAU * turns)) * self.rate
        });
        let bend = 2.0 * (start + end) - 4.0 * middle;
        Drift {
            whole: start as usize,
            terms: [start.fract(), end - start - bend, bend].map(|term| term as f32),
        }
    }
}

impl Drift {
    /// The whole frames beyond `whole` from which the tile that begins at `start` reads.
    #[inline(always)]
    fn shift(&self, start: usize) -> f32 {
        let ([first, slope, bend], middle) = (self.terms, PROGRESS[start + TILE / 2]);
        (first + middle * (slope + middle * bend)).floor()
    }
}

#[inline(always)]
fn add_tap<S: Simd>(simd: S, line: &Line, drift: &Drift, output: &mut Block) {
    let [first, slope, bend] = drift.terms;
    for start in (0..BLOCK).step_by(TILE) {
        let shift = drift.shift(start);
        let newest = drift.whole.wrapping_add_signed(shift as isize) - NEWER;
        for frame in (start..start + TILE).step_by(S::f32s::LEN) {
            let progress = load(simd, &PROGRESS[frame..]);
            let fraction =
                (progress.mul_add_precise(bend, slope)).mul_add_precise(progress, first - shift);
            // A point's weight is the product of the distances to those before it and those after.
            let mut after = [S::f32s::splat(simd, 1.0); POINTS];
            for point in (1..POINTS).rev() {
                after[point - 1] = after[point] * (fraction - place(point));
            }
            let (mut before, mut sum) = (after[POINTS - 1], load(simd, &output[frame..]));
            for point in 0..POINTS {
                let samples = load(simd, &line.tap(newest + point)[frame..]);
                sum = samples.mul_add_precise(before * after[point] * SCALES[point], sum);
                before *= fraction - place(point);
            }
            store::<S>(sum, &mut output[frame..]);
        }
    }
}

/// A point's delay, less the whole delay.
#[inline(always)]
fn place(point: usize) -> f32 {
    point as f32 - NEWER as f32
}

#[cfg(test)]
mod tests;
