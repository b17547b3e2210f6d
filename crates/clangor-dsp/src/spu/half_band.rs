//! The 39-tap filter that takes one channel down to half the rate and back up. Each way delays by 19 frames.

use super::network::saturate;

const CENTRE: i32 = 16_384;
/// The taps at distances 1, 3, 5 and so on. Those at even distances are zero.
const ODD_TAPS: [i32; 10] = [10_246, -2960, 1332, -616, 266, -103, 35, -10, 2, -1];
const PAIRS: usize = ODD_TAPS.len();

/// Every other frame, oldest first.
#[derive(Clone, Copy, Default)]
struct History([i16; 2 * PAIRS]);

impl History {
    fn push(&mut self, sample: i16) {
        self.0.copy_within(1.., 0);
        self.0[2 * PAIRS - 1] = sample;
    }

    /// The frames as the odd taps weigh them. With the centre tap too, the sum is under 1.6 × 2³⁰.
    fn weighed(&self) -> i32 {
        let pair = |n: usize| i32::from(self.0[PAIRS - 1 - n]) + i32::from(self.0[PAIRS + n]);
        (0..PAIRS).map(|n| ODD_TAPS[n] * pair(n)).sum()
    }

    /// The frame that was pushed 19 frames ago, if the newest was pushed on the last frame.
    fn centre(&self) -> i16 {
        self.0[PAIRS]
    }
}

/// Frames take turns to be on a step of the network and between two.
#[derive(Clone, Copy, Default)]
pub(super) struct HalfBand {
    dry_on_steps: History,
    dry_between: History,
    wet: History,
}

impl HalfBand {
    /// Takes a frame that is on a step, and gives the network's input.
    pub fn down(&mut self, dry: i16) -> i16 {
        self.dry_on_steps.push(dry);
        let centre = CENTRE * i32::from(self.dry_between.centre());
        saturate((self.dry_on_steps.weighed() + centre) >> 15)
    }

    /// Takes the network's output, and gives that frame's. The gain of 2 makes up for the frames between.
    pub fn up(&mut self, wet: i16) -> i16 {
        self.wet.push(wet);
        saturate(self.wet.weighed() >> 14)
    }

    /// Takes a frame between steps and gives its output, which only the centre tap reaches.
    pub fn between(&mut self, dry: i16) -> i16 {
        self.dry_between.push(dry);
        self.wet.centre()
    }
}
