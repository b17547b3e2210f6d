//! A shuffle by many swaps, with the generator that goes with it.

/// Draws, each a pair of entries to exchange, however short the list.
const SWAPS: usize = 2000;

/// A generator with three words of state, whose multiplier and increment change as it runs.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Random {
    state: i32,
    multiplier: i32,
    increment: i32,
}

impl Random {
    /// The generator from this seed.
    pub fn new(seed: i32) -> Self {
        Self {
            state: seed,
            multiplier: 314_159_265,
            increment: 178_453_311,
        }
    }

    /// The generator as the game starts it, but for a seed of the engine's other than 0.
    pub(crate) fn offset_by(seed: u64) -> Self {
        Self::new(107_482_099 ^ (seed ^ seed >> 32) as i32)
    }

    /// The next number from 0 up to but not including `bound`.
    pub fn below(&mut self, bound: u32) -> u32 {
        self.state = self
            .state
            .wrapping_mul(self.multiplier)
            .wrapping_add(self.increment);
        self.multiplier = (self.multiplier ^ self.state).wrapping_add(self.state >> 4);
        self.increment = self
            .increment
            .wrapping_add(self.state >> 3)
            .wrapping_sub(0x1010_1010);
        ((u64::from(self.state as u16) * u64::from(bound)) >> 16) as u32
    }

    /// Shuffles tracks that are in ascending order, so that the first is not `last`, the end of the previous order.
    pub fn shuffle(&mut self, tracks: &mut [u32], last: u32) {
        let count = tracks.len() as u32;
        for _ in 0..if count > 0 { SWAPS } else { 0 } {
            let (a, b) = (self.below(count), self.below(count));
            tracks.swap(a as usize, b as usize);
        }
        if count > 1 && tracks[0] == last {
            tracks.swap(0, 1 + self.below(count - 1) as usize);
        }
    }
}

impl Default for Random {
    /// From the seed that the game starts with.
    fn default() -> Self {
        Self::offset_by(0)
    }
}
