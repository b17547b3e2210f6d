//! The delay of one ear, and the convolution that colours it. Lanes hold consecutive frames.
//!
//! Both read a *line*: some frames of history, and then the block.

use fearless_simd::{dispatch, prelude::*};

use crate::mix::PROGRESS;
use crate::simd::{MAX_LANES, load, store};
use crate::{BLOCK, Block, Kernels};

/// The frames of history that a delay needs, beyond its own length rounded down.
pub const DELAY_REACH: usize = 3;
/// The most frames by which a delay may change in one block. That bends the pitch by half a semitone.
pub const DELAY_SLEW: f32 = BLOCK as f32 / 32.0;
/// A convolution's taps come in groups of this many.
pub const TAP_GROUP: usize = SHARERS * MAX_LANES;

/// Frames that are interpolated from the same four taps, on every path.
const RUN: usize = MAX_LANES;
/// Vectors of output that a convolution keeps in registers: enough to hide the latency of multiply-add.
const SUMS: usize = 8;
/// Taps that are a widest vector apart read the same vectors of the line, so this many share each load.
const SHARERS: usize = 3;

impl Kernels {
    /// Reads the block of `line` late, by a number of frames that moves in a straight line between the two `delays`.
    /// A delay of 0 gives the block itself.
    #[inline]
    pub fn delay(self, line: &[f32], delays: [f32; 2], out: &mut Block) {
        dispatch!(self.level, simd => delay(simd, line, delays, out));
    }

    /// Filters the block of `line`, and adds it to `out`. The `taps` are whole groups, and the first is for the oldest
    /// frame. The history is one frame shorter than they are.
    pub fn convolve(self, line: &[f32], taps: &[f32], out: &mut Block) {
        dispatch!(self.level, simd => convolve(simd, line, taps, out));
    }
}

/// Lagrange's cubic through four frames. The place is between the middle two, unless the newest has yet to come.
#[inline(always)]
fn delay<S: Simd>(simd: S, line: &[f32], [from, to]: [f32; 2], out: &mut Block) {
    let history = line.len() - BLOCK;
    for start in (0..BLOCK).step_by(RUN) {
        let middle = from + (to - from) * PROGRESS[start + RUN / 2];
        let whole = (middle as i32).max(1);
        let window = &line[history + start - whole as usize - 2..][..RUN + 3];
        for lane in (0..RUN).step_by(S::f32s::LEN) {
            let progress = load(simd, &PROGRESS[start + lane..]);
            let part = progress.mul_add_precise(to - from, from - whole as f32);
            let (oldest, older) = (load(simd, &window[lane..]), load(simd, &window[lane + 1..]));
            let (own, newer) = (
                load(simd, &window[lane + 2..]),
                load(simd, &window[lane + 3..]),
            );
            let square = (newer + older).mul_add_precise(0.5, -own);
            let cube = (own - older).mul_add_precise(0.5, (oldest - newer) * (1.0 / 6.0));
            let slope = (older - own) - (square + cube);
            let value = cube
                .mul_add_precise(part, square)
                .mul_add_precise(part, slope)
                .mul_add_precise(part, own);
            store::<S>(value, &mut out[start + lane..]);
        }
    }
}

#[inline(always)]
fn convolve<S: Simd>(simd: S, line: &[f32], taps: &[f32], out: &mut Block) {
    let lanes = S::f32s::LEN;
    for start in (0..BLOCK).step_by(SUMS * lanes) {
        let mut sums = [S::f32s::splat(simd, 0.0); SUMS];
        for (at, sum) in sums.iter_mut().enumerate() {
            *sum = load(simd, &out[start + at * lanes..]);
        }
        let apart = MAX_LANES / lanes;
        let loads = SUMS + (SHARERS - 1) * apart;
        for (group, taps) in taps.as_chunks::<TAP_GROUP>().0.iter().enumerate() {
            for first in 0..MAX_LANES {
                let window = &line[start + group * TAP_GROUP + first..][..loads * lanes];
                let taps: [f32; SHARERS] = std::array::from_fn(|at| taps[first + at * MAX_LANES]);
                for (sharer, tap) in taps.into_iter().enumerate() {
                    for (at, sum) in sums.iter_mut().enumerate() {
                        let frames = load(simd, &window[(at + sharer * apart) * lanes..]);
                        *sum = frames.mul_add_precise(tap, *sum);
                    }
                }
            }
        }
        for (at, sum) in sums.into_iter().enumerate() {
            store::<S>(sum, &mut out[start + at * lanes..]);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::resample::twin::{every_path, noise};

    const HISTORY: usize = 2 * TAP_GROUP - 1;
    const DELAYS: [[f32; 2]; 5] = [
        [0.0, 0.7],
        [6.5, 0.0],
        [3.25, 3.25],
        [29.9, 37.9],
        [12.0, 11.2],
    ];

    fn line() -> Vec<f32> {
        (0..(HISTORY + BLOCK) as i64).map(noise).collect()
    }

    fn delayed(line: &[f32], [from, to]: [f32; 2], frame: usize) -> f32 {
        let progress = |frame: usize| (frame + 1) as f32 / BLOCK as f32;
        let middle = from + (to - from) * progress(frame / RUN * RUN + RUN / 2);
        let whole = middle.floor().max(1.0);
        let part = progress(frame).mul_add(to - from, from - whole);
        let [newer, own, older, oldest] =
            [0, 1, 2, 3].map(|age| line[HISTORY + frame + 1 - whole as usize - age]);
        let square = (newer + older).mul_add(0.5, -own);
        let cube = (own - older).mul_add(0.5, (oldest - newer) * (1.0 / 6.0));
        let slope = (older - own) - (square + cube);
        (cube.mul_add(part, square).mul_add(part, slope)).mul_add(part, own)
    }

    #[test]
    fn every_path_delays_as_the_scalar_twin_does() {
        let (line, mut out) = (line(), Block::SILENT);
        for kernels in every_path() {
            for delays in DELAYS {
                kernels.delay(&line, delays, &mut out);
                let twin = std::array::from_fn(|frame| delayed(&line, delays, frame));
                assert_eq!(out.0, twin, "{delays:?} on {:?}", kernels.path());
            }
        }
    }

    #[test]
    fn a_tone_is_late_by_the_delay_of_each_frame() {
        let tone = |frame: f32| libm::sinf(frame * 0.13);
        let line: Vec<f32> = (0..HISTORY + BLOCK).map(|at| tone(at as f32)).collect();
        let mut out = Block::SILENT;
        for [from, to] in DELAYS {
            Kernels::best().delay(&line, [from, to], &mut out);
            for (frame, sample) in out.iter().enumerate() {
                let delay = from + (to - from) * (frame + 1) as f32 / BLOCK as f32;
                let error = sample - tone((HISTORY + frame) as f32 - delay);
                assert!(error.abs() < 5e-5, "{error} on the way from {from} to {to}");
            }
        }
    }

    #[test]
    fn every_path_convolves_as_the_scalar_twin_does() {
        let taps: Vec<f32> = (1000..=1000 + HISTORY as i64).map(noise).collect();
        let line = line();
        let twin: [f32; BLOCK] = std::array::from_fn(|frame| {
            let mut order: Vec<usize> = (0..taps.len()).collect();
            order.sort_by_key(|tap| (tap / TAP_GROUP, tap % MAX_LANES));
            (order.iter()).fold(0.5, |sum, &tap| line[frame + tap].mul_add(taps[tap], sum))
        });
        for kernels in every_path() {
            let mut out = Block([0.5; BLOCK]);
            kernels.convolve(&line, &taps, &mut out);
            assert_eq!(out.0, twin, "{:?}", kernels.path());
        }
    }
}
