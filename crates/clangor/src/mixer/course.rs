//! The way that a playhead takes through one block, and the way that each ear follows it.

use clangor_dsp::{BLOCK, Position, Step, TICK};

use super::articulation::{KNOTS, is_straight, part};

/// The most that an ear's rate differs from the playhead's, as its delay changes: a third of a semitone.
const SLIP: f64 = 0.02;

/// Where a reading starts, and how fast it goes.
#[derive(Clone, Copy)]
pub(super) struct Course {
    pub start: Position,
    /// At the start of the block, and at its end.
    pub steps: [Step; 2],
    /// The rate through each tick, where no straight line will do.
    ticks: Option<[Step; KNOTS - 1]>,
}

impl Course {
    #[inline(always)]
    pub fn new(start: Position, steps: [Step; 2], bends: Option<&[f32; KNOTS]>) -> Self {
        let bent = |step: Step, bend: f32| Step::from_ratio(step.ratio() * f64::from(bend));
        let Some(bends) = bends else {
            return Self {
                start,
                steps,
                ticks: None,
            };
        };
        let tick = |tick: usize| {
            let middle = steps[0].towards(steps[1], (part(tick) + part(tick + 1)) / 2.0);
            bent(middle, (bends[tick] + bends[tick + 1]) / 2.0)
        };
        Self {
            start,
            steps: [bent(steps[0], bends[0]), bent(steps[1], bends[KNOTS - 1])],
            ticks: (!is_straight(bends)).then(|| std::array::from_fn(tick)),
        }
    }

    /// The course that is so many source frames behind this one at first, and so many after `frames` of output.
    pub fn behind(self, [first, last]: [f64; 2], frames: usize) -> Self {
        if [first, last] == [0.0; 2] {
            return self;
        }
        let adjusted =
            |step: Step| Step::from_ratio(step.ratio() + (first - last) / frames.max(1) as f64);
        Self {
            start: Position::near(self.start.to_f64() - first),
            steps: self.steps.map(adjusted),
            ticks: self.ticks.map(|ticks| ticks.map(adjusted)),
        }
    }

    /// Goes through the block from frame `first`. `go` is given each stretch, and says where it ends.
    #[inline(always)]
    pub fn follow(
        &self,
        first: usize,
        mut go: impl FnMut(Position, [Step; 2], std::ops::Range<usize>) -> Position,
    ) -> Position {
        let Some(ticks) = &self.ticks else {
            return go(self.start, self.steps, first..BLOCK);
        };
        let stretches = ticks.iter().enumerate().skip(first / TICK);
        stretches.fold(self.start, |at, (tick, &step)| {
            go(at, [step; 2], first.max(tick * TICK)..(tick + 1) * TICK)
        })
    }
}

/// A voice that reaches one ear later than the other. It is read once for each, so the delay has the resampler's
/// quality and needs no memory.
#[derive(Clone, Copy, Default)]
pub(super) struct Ears {
    /// The frames of output by which the left ear should be late, or if negative the right.
    pub lag: f32,
    /// The frames of the source by which each is behind, once it has been heard.
    behind: Option<[f64; 2]>,
}

impl Ears {
    /// For each ear, how far behind it is at the start of this block and at the end.
    pub fn next_block(&mut self, step: Step) -> [[f64; 2]; 2] {
        let goals = [self.lag, -self.lag].map(|lag| f64::from(lag.max(0.0)) * step.ratio());
        let (from, most) = (
            self.behind.unwrap_or(goals),
            SLIP * BLOCK as f64 * step.ratio(),
        );
        let to = [0, 1].map(|ear| goals[ear].clamp(from[ear] - most, from[ear] + most));
        self.behind = Some(to);
        [0, 1].map(|ear| [from[ear], to[ear]])
    }
}
