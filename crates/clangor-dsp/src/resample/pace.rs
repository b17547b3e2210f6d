//! The rate of a reading, as it changes through one block.

use std::array;
use std::ops::Range;

use crate::{BLOCK, Position, Step, TICK};

const TICKS: usize = BLOCK / TICK;
/// A change of less than one part in this many, a fifth of a cent, is taken in one leg.
const SLIGHT: u64 = 8192;

/// The last so many frames of a block, in one leg of constant rate or in a leg for each [`TICK`].
#[derive(Clone, Copy, Debug)]
pub struct Pace {
    steps: [Step; TICKS],
    is_steady: bool,
    /// The frames of the block that come before it.
    skipped: usize,
}

impl Pace {
    /// From frame `first` of a block in which the rate goes in a straight line. Each leg has the rate of its middle.
    #[inline(always)]
    pub fn line([from, to]: [Step; 2], first: usize) -> Self {
        let change = to.0 as i64 - from.0 as i64;
        let middle = |start: usize, end: usize| {
            Step(
                from.0
                    .wrapping_add_signed(change * (start + end) as i64 / (2 * BLOCK as i64)),
            )
        };
        if change.unsigned_abs() * SLIGHT < from.0 {
            Self {
                steps: [middle(first, BLOCK); TICKS],
                is_steady: true,
                skipped: first,
            }
        } else {
            Self::ticks(
                array::from_fn(|tick| middle(tick * TICK, (tick + 1) * TICK)),
                first,
            )
        }
    }

    /// From frame `first` of a block that has a rate for each tick.
    #[inline(always)]
    pub fn ticks(steps: [Step; TICKS], first: usize) -> Self {
        Self {
            steps,
            is_steady: false,
            skipped: first,
        }
    }

    /// The same with each rate changed.
    #[inline(always)]
    pub fn map(self, change: impl Fn(Step) -> Step) -> Self {
        Self {
            steps: array::from_fn(|tick| change(self.steps[tick])),
            ..self
        }
    }

    /// How many frames of output it covers.
    #[inline(always)]
    pub fn frames(&self) -> usize {
        BLOCK - self.skipped
    }

    /// Its highest rate.
    #[inline(always)]
    pub fn top(&self) -> Step {
        let [a, b, c, d] = self.steps;
        if self.is_steady {
            a
        } else {
            a.max(b).max(c.max(d))
        }
    }

    /// Where it leaves a playhead.
    #[inline(always)]
    pub fn carry(&self, start: Position) -> Position {
        let way = if self.is_steady {
            self.steps[0].0 * self.frames() as u64
        } else {
            self.way()
        };
        Position(start.0 + i128::from(way))
    }

    /// Out of line, or the compiler works it out whether it is wanted or not.
    #[inline(never)]
    fn way(&self) -> u64 {
        self.legs()
            .map(|(step, frames)| step.0 * frames.len() as u64)
            .sum()
    }

    #[inline(always)]
    pub(super) fn is_unity(&self) -> bool {
        self.is_steady && self.steps[0] == Step::UNITY
    }

    /// Each leg's rate, and its frames counted from the first.
    #[inline(always)]
    pub(super) fn legs(&self) -> Legs<'_> {
        Legs {
            pace: self,
            frame: self.skipped,
        }
    }
}

pub(super) struct Legs<'a> {
    pace: &'a Pace,
    frame: usize,
}

impl Iterator for Legs<'_> {
    type Item = (Step, Range<usize>);

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        let (start, pace) = (self.frame, self.pace);
        let step = *pace.steps.get(start / TICK)?;
        self.frame = if pace.is_steady {
            BLOCK
        } else {
            (start / TICK + 1) * TICK
        };
        Some((step, start - pace.skipped..self.frame - pace.skipped))
    }
}
