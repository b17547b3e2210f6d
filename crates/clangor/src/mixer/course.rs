//! The way that a playhead takes through one block, and the way that each ear follows it.

use clangor_dsp::{BLOCK, Factors, KNOTS, Pace, Position, Step};

/// The most that an ear's rate differs from the playhead's, as its delay changes: a third of a semitone.
const SLIP: f64 = 0.02;

/// The pace from frame `first` of a block, for a rate that goes in a line and is multiplied by `bends` at the knots.
#[inline(always)]
pub(super) fn pace(steps: [Step; 2], bends: Option<&Factors>, first: usize) -> Pace {
    let bent = |ratio: f64, bend: f32| Step::from_ratio(ratio * f64::from(bend));
    match bends {
        None => Pace::line(steps, first),
        Some(bends) if bends.is_straight => {
            let [from, to] = bends.ends();
            Pace::line(
                [bent(steps[0].ratio(), from), bent(steps[1].ratio(), to)],
                first,
            )
        }
        Some(bends) => {
            let (from, to, mut ticks) = (steps[0].ratio(), steps[1].ratio(), [steps[0]; KNOTS - 1]);
            for (tick, step) in ticks.iter_mut().enumerate() {
                let middle = from + (to - from) * ((tick as f64 + 0.5) / (KNOTS - 1) as f64);
                *step = bent(middle, (bends.at[tick] + bends.at[tick + 1]) / 2.0);
            }
            Pace::ticks(ticks, first)
        }
    }
}

/// The reading that is so many source frames behind another at first, and so many at its end.
pub(super) fn behind(start: Position, pace: &Pace, [first, last]: [f64; 2]) -> (Position, Pace) {
    if [first, last] == [0.0; 2] {
        return (start, *pace);
    }
    let haste = (first - last) / pace.frames().max(1) as f64;
    (
        Position::near(start.to_f64() - first),
        pace.map(|step| Step::from_ratio(step.ratio() + haste)),
    )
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
