//! A sound table picks one of its rows, and then rolls for whether that row plays.

/// The highest roll.
const TOP: u16 = 0x7fff;

/// The row for a `draw` from 0 up to 1, unless there are no rows.
///
/// In the shipped client `can_be_last` is false, so the last of several rows never plays.
pub fn row(rows: usize, draw: f32, can_be_last: bool) -> Option<usize> {
    let last = rows.checked_sub(1)?;
    let choices = if can_be_last { rows } else { last.max(1) };
    Some(((choices as f64 * f64::from(draw)) as usize).min(choices - 1))
}

/// Whether a row plays, given a [roll](Random::roll). No other row is tried if it does not.
pub fn passes(roll: u16, probability: f32) -> bool {
    // In single precision the highest roll would come to 1, and fail a probability of 1.
    f64::from(roll) * f64::from(f32::from(TOP).recip()) < f64::from(probability)
}

/// The generator of Microsoft's C library.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Random {
    state: u32,
}

impl Random {
    /// The generator from this seed. The client takes its own from the clock.
    pub fn new(seed: u32) -> Self {
        Self { state: seed }
    }

    /// The next number from 0 to 32,767.
    pub fn roll(&mut self) -> u16 {
        self.state = self.state.wrapping_mul(214_013).wrapping_add(2_531_011);
        (self.state >> 16) as u16 & TOP
    }

    /// From 0 up to but not including 1.
    pub(super) fn unit(&mut self) -> f32 {
        f32::from(self.roll()) / (f32::from(TOP) + 1.0)
    }
}
