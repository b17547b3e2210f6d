//! The late reverberation: two diffusers, and a feedback delay network of sixteen lines.
//!
//! The diffusers have no feedback, so they cannot ring. The loop's mix turns slowly, which smears
//! its modes. Unlike moving a delay, that loses no energy and needs no interpolation.

use std::array::from_fn;
use std::f32::consts::TAU;

use super::SIDES;
use super::layout::{LENGTHS, Layout, SPANS, feeder, largest};
use super::line::{Line, tap_each};
use super::scatter::{LINES, Turns, add_taps};
use crate::{BLOCK, Block, FilterBank, FilterState, Kernels};

/// How fast each pair of lines turns, in hertz.
const TURNING: [f32; LINES / 2] = [0.47, -0.19, 0.71, -0.37, 0.29, -0.79, 0.59, -0.41];

/// The sign of each line in each side. Walsh functions make the sides orthogonal. The bent function
/// on top keeps any of them from undoing the mix and hearing one line alone.
const SIGNS: [[f32; LINES]; SIDES] = {
    let mut signs = [[1.0; LINES]; SIDES];
    let mut index = 0;
    while index < SIDES * LINES {
        let (side, line) = (index / LINES, index % LINES);
        if (line & (side ^ line >> 2)).count_ones() % 2 == 1 {
            signs[side][line] = -1.0;
        }
        index += 1;
    }
    signs
};

pub struct Tail {
    kernels: Kernels,
    layout: Layout,
    diffusers: [[Line; LINES]; 2],
    lines: [Line; LINES],
    damping: FilterBank,
    damping_states: [FilterState; LINES],
    /// The cosine and sine of each pair's angle, and of its step in each block.
    angles: [[f32; 2]; LINES / 2],
    steps: [[f32; 2]; LINES / 2],
}

impl Tail {
    /// A silent tail with room for any layout at `rate`.
    pub fn new(kernels: Kernels, rate: f32, layout: Layout) -> Self {
        let line = |sizes: f32| Line::new((sizes * largest(rate)) as usize + 1);
        let step = |hertz: f32| TAU * hertz * BLOCK as f32 / rate;
        Self {
            kernels,
            layout,
            diffusers: SPANS.map(|span| from_fn(|_| line(span))),
            lines: LENGTHS.map(line),
            damping: FilterBank::new(kernels),
            damping_states: Default::default(),
            angles: [[1.0, 0.0]; LINES / 2],
            steps: TURNING.map(|hertz| [libm::cosf(step(hertz)), libm::sinf(step(hertz))]),
        }
    }

    /// Gives a silent tail another layout.
    pub fn fit(&mut self, layout: Layout) {
        for (lines, (_, delays)) in self.diffusers.iter_mut().zip(&layout.diffusers) {
            lines
                .iter_mut()
                .zip(delays)
                .for_each(|(line, &delay)| line.fit(delay));
        }
        for (line, length) in self.lines.iter_mut().zip(layout.lengths) {
            line.fit(length);
        }
        self.layout = layout;
    }

    pub fn clear(&mut self) {
        self.diffusers
            .as_flattened_mut()
            .iter_mut()
            .for_each(Line::clear);
        self.lines.iter_mut().for_each(Line::clear);
        self.damping_states = Default::default();
        self.angles = [[1.0, 0.0]; LINES / 2];
    }

    /// Moves on by the block that is newest in `input`.
    pub fn advance(&mut self, input: &Line) {
        let turns = self.turn();
        let layout = &self.layout;
        let mut fresh = tap_each(|line| (input, layout.taps[line]));
        for (lines, (scatter, delays)) in self.diffusers.iter_mut().zip(&layout.diffusers) {
            scatter.run(self.kernels, fresh, lines.each_mut().map(Line::advance));
            let lines = &*lines;
            fresh = tap_each(|line| (&lines[line], delays[line]));
        }

        self.damping.clear();
        for (index, line) in self.lines.iter().enumerate() {
            let tone = &layout.damping[index];
            let row = self.damping.add(tone, tone, &self.damping_states[index]);
            // The line has not moved on yet, so it is a block behind already.
            row.0 = *line.tap(layout.lengths[index] - BLOCK);
        }
        self.damping.run();
        self.damping_states = from_fn(|line| self.damping.output(line).2);

        let returns = from_fn(|input| &self.damping.output(feeder(input)).0.0);
        let outputs = self.lines.each_mut().map(Line::advance);
        (layout.feedback).run_loop(self.kernels, [returns, fresh], &turns, outputs);
    }

    /// Adds one side's share of what has just entered the lines to `output`.
    pub fn add_side(&self, side: usize, output: &mut Block) {
        let weights: [_; LINES] = from_fn(|line| SIGNS[side][line] * self.layout.weight);
        // An echo that is in one line alone reaches each side at a different time.
        let strides = |line: usize| (side * (2 * line + 3) + line / 2) % SIDES;
        let taps: [_; LINES] =
            tap_each(|line| (&self.lines[line], strides(line) * self.layout.stride));
        add_taps(self.kernels, &taps, &weights, output);
    }

    fn turn(&mut self) -> Turns {
        from_fn(|pair| {
            let ([cos, sin], [step_cos, step_sin]) = (self.angles[pair], self.steps[pair]);
            let next = [
                cos * step_cos - sin * step_sin,
                sin * step_cos + cos * step_sin,
            ];
            // One Newton step keeps rounding from changing the length.
            let scale = 1.5 - 0.5 * (next[0] * next[0] + next[1] * next[1]);
            self.angles[pair] = next.map(|part| part * scale);
            [[cos, sin], self.angles[pair]]
        })
    }
}
