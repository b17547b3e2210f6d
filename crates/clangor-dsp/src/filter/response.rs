//! The low-pass, the high-pass and the shelf, as mixtures of one filter's taps. Lanes hold rows.

use fearless_simd::prelude::*;

use super::stage::{DAMPING, Response, within};
use crate::BLOCK;
use crate::transpose::{TILE, Tile};

/// The range of a shelf's gains.
pub const GAINS: [f32; 2] = [0.0, 1e4];

/// How far a glide has gone at a frame. The last frame is on the target.
#[inline(always)]
pub fn progress(frame: usize) -> f32 {
    f32::from(frame as u16 + 1) / BLOCK as f32
}

/// A low-pass, or a high-pass if `HIGH`. It fades in when switched on, and out when switched off.
pub struct Pass<S: Simd, const HIGH: bool> {
    fading: S::mask32s,
    /// The filtered part of the output before the block, and its change across the block.
    wet: [S::f32s; 2],
}

impl<S: Simd, const HIGH: bool> Pass<S, HIGH> {
    #[inline(always)]
    pub fn new(simd: S, on: [S::mask32s; 2]) -> Self {
        let (zero, one) = (S::f32s::splat(simd, 0.0), S::f32s::splat(simd, 1.0));
        let (from, to) = (on[0].select(one, zero), on[1].select(one, zero));
        Self {
            fading: on[0] ^ on[1],
            wet: [from, to - from],
        }
    }
}

impl<S: Simd, const HIGH: bool> Response<S> for Pass<S, HIGH> {
    #[inline(always)]
    fn is_steady(&self) -> bool {
        self.fading.all_false()
    }

    #[inline(always)]
    fn output<const GLIDES: bool>(&mut self, frame: usize, taps: [S::f32s; 3]) -> S::f32s {
        let [input, band, low] = taps;
        let filtered = if HIGH {
            band.mul_add_precise(-DAMPING, input - low)
        } else {
            low
        };
        if !GLIDES {
            return filtered;
        }
        let wet = self.wet[1].mul_add_precise(progress(frame), self.wet[0]);
        let faded = (filtered - input).mul_add_precise(wet, input);
        self.fading.select(faded, filtered)
    }
}

/// The weights of the taps in one of a shelf's outputs.
struct Weights<S: Simd> {
    from: [S::f32s; 3],
    change: [S::f32s; 3],
    moving: S::mask32s,
}

impl<S: Simd> Weights<S> {
    #[inline(always)]
    fn new([from, to]: [[S::f32s; 2]; 2]) -> Self {
        let (from, to) = (Self::of(from), Self::of(to));
        Self {
            from,
            change: [to[0] - from[0], to[1] - from[1], to[2] - from[2]],
            moving: from[0].simd_ne(to[0]) | from[2].simd_ne(to[2]),
        }
    }

    /// `low·lp + √(low·high)·k·bp + high·hp`, where `hp` is `input - k·bp - lp`.
    #[inline(always)]
    fn of([low, high]: [S::f32s; 2]) -> [S::f32s; 3] {
        let (low, high) = (within(low, GAINS), within(high, GAINS));
        [high, ((low * high).sqrt() - high) * DAMPING, low - high]
    }

    #[inline(always)]
    fn mix<const GLIDES: bool>(&self, frame: usize, [input, band, low]: [S::f32s; 3]) -> S::f32s {
        let mut weights = self.from;
        if GLIDES {
            for (weight, change) in weights.iter_mut().zip(self.change) {
                let moved = change.mul_add_precise(progress(frame), *weight);
                *weight = self.moving.select(moved, *weight);
            }
        }
        let sum = band.mul_add_precise(weights[1], input * weights[0]);
        low.mul_add_precise(weights[2], sum)
    }
}

/// The shelf. Its output is the direct signal, and it leaves the send in a tile of its own.
pub struct Shelf<'a, S: Simd> {
    direct: Weights<S>,
    send: Weights<S>,
    used: S::mask32s,
    /// Whether any row's send differs from its direct signal.
    pub is_split: bool,
    pub sent: &'a mut Tile<S>,
}

impl<'a, S: Simd> Shelf<'a, S> {
    /// Each path has gains below and above the crossover, at both ends of the block.
    #[inline(always)]
    pub fn new(
        simd: S,
        on: [S::mask32s; 2],
        [direct, send]: [[[S::f32s; 2]; 2]; 2],
        sent: &'a mut Tile<S>,
    ) -> Self {
        let mut differs = S::mask32s::splat(simd, false);
        for (direct, send) in direct.as_flattened().iter().zip(send.as_flattened()) {
            differs |= direct.simd_ne(*send);
        }
        Self {
            direct: Weights::new(direct),
            send: Weights::new(send),
            used: on[0] | on[1],
            is_split: differs.any_true(),
            sent,
        }
    }
}

impl<S: Simd> Response<S> for Shelf<'_, S> {
    #[inline(always)]
    fn is_steady(&self) -> bool {
        (self.direct.moving | self.send.moving).all_false()
    }

    #[inline(always)]
    fn output<const GLIDES: bool>(&mut self, frame: usize, taps: [S::f32s; 3]) -> S::f32s {
        if self.is_split {
            let send = self.send.mix::<GLIDES>(frame, taps);
            self.sent[frame % TILE] = self.used.select(send, taps[0]);
        }
        self.direct.mix::<GLIDES>(frame, taps)
    }
}
