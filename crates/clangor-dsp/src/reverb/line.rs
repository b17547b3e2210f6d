//! A delay line that is written a block at a time, and read a block at a time from anywhere.

use crate::BLOCK;
use crate::simd::MAX_LANES;

/// A block's frames, with no promise of alignment.
pub type Frames = [f32; BLOCK];

/// A ring of whole blocks. A copy of the last lies before the first, so that no read wraps.
pub struct Line {
    memory: Box<[f32]>,
    /// Where that copy begins in `memory`. It is aligned for the widest vectors.
    origin: usize,
    /// Frames in the part of the ring that is in use. The rest is always zero.
    len: usize,
    /// Frames at the end of the ring that a read may need from the copy.
    reach: usize,
    /// Where the newest block begins, from `origin`.
    newest: usize,
}

impl Line {
    /// A silent line with room for a delay of `longest` frames.
    pub fn new(longest: usize) -> Self {
        let len = ring_len(longest);
        // Filling it here maps its pages, which would otherwise fall to the audio thread.
        let mut memory = vec![1.0; MAX_LANES + BLOCK + len].into_boxed_slice();
        std::hint::black_box(&mut memory).fill(0.0);
        Self {
            origin: memory.as_ptr().addr().wrapping_neg() / size_of::<f32>() % MAX_LANES,
            memory,
            len,
            reach: longest.min(BLOCK),
            newest: 0,
        }
    }

    /// Makes a silent line use no more memory than a delay of `longest` frames needs.
    pub fn fit(&mut self, longest: usize) {
        (self.len, self.reach, self.newest) = (ring_len(longest), longest.min(BLOCK), 0);
    }

    /// Silences it.
    pub fn clear(&mut self) {
        self.memory[self.origin..][..BLOCK + self.len].fill(0.0);
        self.newest = 0;
    }

    /// Moves on by a block, and returns that block for the caller to fill.
    #[inline(always)]
    pub fn advance(&mut self) -> &mut Frames {
        let ring = &mut self.memory[self.origin..];
        if self.newest == self.len {
            let first = BLOCK - self.reach;
            ring.copy_within(self.len + first..self.len + BLOCK, first);
            self.newest = 0;
        }
        self.newest += BLOCK;
        &mut ring[self.newest..].as_chunks_mut().0[0]
    }

    /// The newest block, delayed by so many frames.
    #[inline(always)]
    pub fn tap(&self, delay: usize) -> &Frames {
        let lap = if delay > self.newest { self.len } else { 0 };
        &self.memory[self.origin + self.newest + lap - delay..]
            .as_chunks()
            .0[0]
    }
}

/// The taps for each of several lines and delays. Unlike `array::from_fn`, it is always inlined.
#[inline(always)]
pub fn tap_each<'a, const TAPS: usize>(
    at: impl Fn(usize) -> (&'a Line, usize),
) -> [&'a Frames; TAPS] {
    let mut taps = [&[0.0; BLOCK]; TAPS];
    for (index, tap) in taps.iter_mut().enumerate() {
        let (line, delay) = at(index);
        *tap = line.tap(delay);
    }
    taps
}

fn ring_len(longest: usize) -> usize {
    // A delay of a block or less reaches no further than the copy.
    if longest <= BLOCK {
        BLOCK
    } else {
        longest.next_multiple_of(BLOCK) + BLOCK
    }
}
