//! The reverb's kernels. Lanes hold consecutive frames of one line.

use fearless_simd::{dispatch, prelude::*};

use super::line::Frames;
use crate::mix::PROGRESS;
use crate::simd::{load, store};
use crate::{BLOCK, Block, Kernels};

/// Delay lines side by side.
pub const LINES: usize = 16;
/// What goes round the loop is cleared under this.
const TINY: f32 = 1e-15;

/// A gain for each line, and then a lossless mix of all the lines: four rounds, in each of which
/// every line is rotated with another by one angle. At 45° each line goes equally to all.
#[derive(Clone, Copy, Default)]
pub struct Scatter {
    /// These include the cosines of the four rotations.
    gains: [f32; LINES],
    tangent: f32,
}

/// The cosine and sine by which each pair of lines is turned, before the block and at its end.
pub type Turns = [[[f32; 2]; 2]; LINES / 2];

impl Scatter {
    /// The angle's `tangent` runs from 0, for no mixing, to 1.
    pub fn new(gains: [f32; LINES], tangent: f32) -> Self {
        let secant_squared = 1.0 + tangent * tangent;
        Self {
            gains: gains.map(|gain| gain / (secant_squared * secant_squared)),
            tangent,
        }
    }

    /// The powers that come out, when uncorrelated signals with these powers go in.
    pub fn powers(&self, powers: [f32; LINES]) -> [f32; LINES] {
        let mut powers =
            std::array::from_fn(|line| powers[line] * self.gains[line] * self.gains[line]);
        for bit in [1, 2, 4, 8] {
            let crossing = self.tangent * self.tangent;
            powers = std::array::from_fn(|line| powers[line] + crossing * powers[line ^ bit]);
        }
        powers
    }

    /// Scatters a block.
    pub fn run(
        &self,
        kernels: Kernels,
        inputs: [&Frames; LINES],
        mut outputs: [&mut Frames; LINES],
    ) {
        dispatch!(kernels.level, simd => self.forward(simd, &inputs, &mut outputs));
    }

    /// Scatters a block of `returns`, turning each line with its opposite on the way, and adds
    /// `fresh` to it.
    pub fn run_loop(
        &self,
        kernels: Kernels,
        [returns, fresh]: [[&Frames; LINES]; 2],
        turns: &Turns,
        mut outputs: [&mut Frames; LINES],
    ) {
        dispatch!(kernels.level, simd => self.back(simd, [&returns, &fresh], turns, &mut outputs));
    }

    #[inline(always)]
    fn forward<S: Simd>(
        self,
        simd: S,
        inputs: &[&Frames; LINES],
        outputs: &mut [&mut Frames; LINES],
    ) {
        for vector in 0..BLOCK / S::f32s::LEN {
            let frame = vector * S::f32s::LEN;
            let mut lines = self.read(simd, inputs, frame);
            self.mix::<S>(&mut lines);
            for (line, output) in lines.iter().zip(outputs.iter_mut()) {
                store::<S>(*line, &mut output[frame..]);
            }
        }
    }

    #[inline(always)]
    fn back<S: Simd>(
        self,
        simd: S,
        [returns, fresh]: [&[&Frames; LINES]; 2],
        turns: &Turns,
        outputs: &mut [&mut Frames; LINES],
    ) {
        let zero = S::f32s::splat(simd, 0.0);
        for vector in 0..BLOCK / S::f32s::LEN {
            let frame = vector * S::f32s::LEN;
            let mut lines = self.read(simd, returns, frame);
            let progress = load(simd, &PROGRESS[frame..]);
            for (line, [from, to]) in turns.iter().enumerate() {
                let cos = progress.mul_add_precise(to[0] - from[0], from[0]);
                let sin = progress.mul_add_precise(to[1] - from[1], from[1]);
                let (a, b) = (lines[line], lines[LINES - 1 - line]);
                lines[line] = b.mul_add_precise(sin, a * cos);
                lines[LINES - 1 - line] = (-a).mul_add_precise(sin, b * cos);
            }
            self.mix::<S>(&mut lines);
            for line in 0..LINES {
                let sum = lines[line] + load(simd, &fresh[line][frame..]);
                let sum = sum.abs().simd_lt(TINY).select(zero, sum);
                store::<S>(sum, &mut outputs[line][frame..]);
            }
        }
    }

    #[inline(always)]
    fn read<S: Simd>(&self, simd: S, inputs: &[&Frames; LINES], frame: usize) -> [S::f32s; LINES] {
        let mut lines = [S::f32s::splat(simd, 0.0); LINES];
        for line in 0..LINES {
            lines[line] = load(simd, &inputs[line][frame..]) * self.gains[line];
        }
        lines
    }

    #[inline(always)]
    fn mix<S: Simd>(&self, lines: &mut [S::f32s; LINES]) {
        self.round::<S, 1>(lines);
        self.round::<S, 2>(lines);
        self.round::<S, 4>(lines);
        self.round::<S, 8>(lines);
    }

    /// Rotates each pair of lines whose numbers differ in one bit.
    #[inline(always)]
    fn round<S: Simd, const BIT: usize>(&self, lines: &mut [S::f32s; LINES]) {
        for pair in 0..LINES / 2 {
            let line = pair / BIT * 2 * BIT + pair % BIT;
            let (a, b) = (lines[line], lines[line + BIT]);
            lines[line] = b.mul_add_precise(self.tangent, a);
            lines[line + BIT] = (-a).mul_add_precise(self.tangent, b);
        }
    }
}

/// Adds each of `taps` to `output` in order, times its weight.
pub fn add_taps(kernels: Kernels, taps: &[&Frames], weights: &[f32], output: &mut Block) {
    dispatch!(kernels.level, simd => add_weighted(simd, taps, weights, output));
}

#[inline(always)]
fn add_weighted<S: Simd>(simd: S, taps: &[&Frames], weights: &[f32], output: &mut Block) {
    /// Sums that are kept in registers.
    const SUMS: usize = 8;
    let lanes = S::f32s::LEN;
    for part in 0..BLOCK / (SUMS * lanes) {
        let frame = |index: usize| (part * SUMS + index) * lanes;
        let mut sums = [S::f32s::splat(simd, 0.0); SUMS];
        for (index, sum) in sums.iter_mut().enumerate() {
            *sum = load(simd, &output[frame(index)..]);
        }
        for (tap, &weight) in taps.iter().zip(weights) {
            for (index, sum) in sums.iter_mut().enumerate() {
                *sum = load(simd, &tap[frame(index)..]).mul_add_precise(weight, *sum);
            }
        }
        for (index, sum) in sums.iter().enumerate() {
            store::<S>(*sum, &mut output[frame(index)..]);
        }
    }
}

#[cfg(test)]
mod tests {
    use std::array::from_fn;

    use super::*;
    use crate::resample::twin::{every_path, noise};

    fn signals(seed: usize) -> [Frames; LINES] {
        from_fn(|line| from_fn(|frame| noise(((seed * LINES + line) * BLOCK + frame) as i64)))
    }

    fn mixed(lines: [f32; LINES], tangent: f32) -> [f32; LINES] {
        [1, 2, 4, 8].iter().fold(lines, |lines, bit| {
            let sign = |line: usize| if line & bit == 0 { 1.0 } else { -1.0 };
            from_fn(|line| lines[line ^ bit].mul_add(sign(line) * tangent, lines[line]))
        })
    }

    #[test]
    fn every_path_scatters_and_sums_as_the_scalar_twins_do() {
        let (inputs, fresh) = (signals(1), signals(2));
        let scatter = Scatter::new(from_fn(|line| noise(line as i64)), 0.7);
        let turns: Turns = from_fn(|pair| [[0.6, 0.8], [0.5, noise(pair as i64)]]);
        for kernels in every_path() {
            let (mut forward, mut back, mut sum) = (signals(3), signals(3), Block(fresh[0]));
            scatter.run(kernels, inputs.each_ref(), forward.each_mut());
            let sources = [inputs.each_ref(), fresh.each_ref()];
            scatter.run_loop(kernels, sources, &turns, back.each_mut());
            add_taps(kernels, &inputs.each_ref(), &scatter.gains, &mut sum);
            for frame in 0..BLOCK {
                let lines = from_fn(|line| inputs[line][frame] * scatter.gains[line]);
                assert_eq!(forward.map(|line| line[frame]), mixed(lines, 0.7));

                let turned = from_fn(|line| {
                    let opposite = LINES - 1 - line;
                    let [from, to] = turns[line.min(opposite)];
                    let [cos, sin] =
                        from_fn(|at| PROGRESS[frame].mul_add(to[at] - from[at], from[at]));
                    let sin = if line < opposite { sin } else { -sin };
                    lines[opposite].mul_add(sin, lines[line] * cos)
                });
                let twin = from_fn(|line| mixed(turned, 0.7)[line] + fresh[line][frame]);
                assert_eq!(back.map(|line| line[frame]), twin);

                let taps = inputs.iter().zip(scatter.gains);
                let twin = taps.fold(fresh[0][frame], |sum, (tap, gain)| {
                    tap[frame].mul_add(gain, sum)
                });
                assert_eq!(sum[frame], twin);
            }
        }
    }
}
