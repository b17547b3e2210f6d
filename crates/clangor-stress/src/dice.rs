//! Choices, from a fuzzer's bytes or from a seed.

use clangor_testkit::Random;

/// Where choices come from.
pub enum Dice<'a> {
    /// One or two bytes for each, and then zeros.
    Bytes(&'a [u8]),
    /// So many more of them.
    Seeded(Random, u64),
}

impl Dice<'_> {
    /// A number from 0 up to but not including `limit`.
    pub fn below(&mut self, limit: usize) -> usize {
        match self {
            Self::Seeded(random, left) => {
                *left = left.saturating_sub(1);
                random.below(limit)
            }
            Self::Bytes(bytes) => {
                let mut next = || usize::from(bytes.split_off_first().copied().unwrap_or(0));
                (if limit > 256 {
                    next() << 8 | next()
                } else {
                    next()
                }) % limit
            }
        }
    }

    /// One of `choices`.
    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    /// True for one throw in `throws`, and never for a zero byte.
    pub fn one_in(&mut self, throws: usize) -> bool {
        self.below(throws) == throws - 1
    }

    /// Whether they have run out.
    pub fn are_spent(&self) -> bool {
        matches!(self, Self::Bytes([]) | Self::Seeded(_, 0))
    }
}
