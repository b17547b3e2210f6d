//! One state-variable filter with Butterworth poles. Lanes hold rows.
//!
//! It is the analogue circuit, integrated by the trapezoid rule and solved for the next state. The
//! state is the band-pass and low-pass outputs themselves, and the last input. So it keeps its
//! meaning when the cutoff moves, and stays as small as the signal even next to Nyquist, where the
//! usual integrator states grow to hundreds of times that and burst out in a sweep.

use fearless_simd::prelude::*;

use crate::BLOCK;
use crate::transpose::{TILE, Tile};

/// The reciprocal of Q.
pub const DAMPING: f32 = std::f32::consts::SQRT_2;
/// The range of cutoffs, as fractions of the rate. At 0 and 0.5 the filter would never settle.
pub const CUTOFFS: [f32; 2] = [1e-5, 0.4999];
/// Frames between looks for a tiny state. None falls from tiny to subnormal in so few.
pub const FLUSH: usize = 2 * TILE;
/// A state under this is cleared.
pub const TINY: f32 = 1e-10;
/// The band-pass state is cleared alone under this, since it dies away while a constant passes.
pub const TINY_BAND: f32 = 1e-14;
/// `sin(πx) / x` as a polynomial in `x²`, highest power first. It is good to 1e-7 up to a half.
pub const SINE: [f32; 6] = [
    -0.007_370_431,
    0.082_145_89,
    -0.599_264_5,
    2.550_164,
    -5.167_713,
    std::f32::consts::PI,
];

/// What a stage makes of each frame.
pub trait Response<S: Simd> {
    /// Whether it is the same all through the block.
    fn is_steady(&self) -> bool;

    /// The output at `frame` of the block, from the input and the band-pass and low-pass outputs.
    fn output<const GLIDES: bool>(&mut self, frame: usize, taps: [S::f32s; 3]) -> S::f32s;
}

/// A filter on its way through one block.
pub struct Stage<S: Simd, R> {
    pub response: R,
    /// The rows that use it at the start of the block, and at the end.
    on: [S::mask32s; 2],
    is_used: bool,
    glides: bool,
    cutoff: S::f32s,
    /// The factor by which the cutoff moves in each tile.
    stride: S::f32s,
    last_cutoff: S::f32s,
    coefficients: [S::f32s; 3],
    /// The last input, band-pass output and low-pass output.
    state: [S::f32s; 3],
}

impl<S: Simd, R: Response<S>> Stage<S, R> {
    /// The stage for one block, given its cutoffs at both ends.
    #[inline(always)]
    pub fn new(
        simd: S,
        on: [S::mask32s; 2],
        [from, to]: [S::f32s; 2],
        response: R,
        state: [S::f32s; 3],
    ) -> Self {
        let zero = S::f32s::splat(simd, 0.0);
        let used = on[0] | on[1];
        let mut stage = Self {
            response,
            on,
            is_used: used.any_true(),
            glides: false,
            cutoff: zero,
            stride: zero,
            last_cutoff: zero,
            coefficients: [zero; 3],
            state,
        };
        if stage.is_used {
            // A stage that is switched on or off fades, at the one cutoff that it has.
            let (from, to) = (within(from, CUTOFFS), within(to, CUTOFFS));
            let (from, to) = (on[0].select(from, to), on[1].select(to, from));
            stage.glides = (used & from.simd_ne(to)).any_true() || !stage.response.is_steady();
            (stage.cutoff, stage.last_cutoff) = (from, to);
            stage.coefficients = coefficients::<S>(from);
            if stage.glides {
                stage.stride = to / from;
                for _ in 0..(BLOCK / TILE).ilog2() {
                    stage.stride = stage.stride.sqrt();
                }
            }
        }
        stage
    }

    /// Whether any row uses it.
    #[inline(always)]
    pub fn is_used(&self) -> bool {
        self.is_used
    }

    /// Whether any row's cutoff or response moves during the block.
    #[inline(always)]
    pub fn glides(&self) -> bool {
        self.glides
    }

    /// Filters the tile that begins at `start`. Rows that do not use the stage are left alone.
    #[inline(always)]
    pub fn run(&mut self, simd: S, tile: &mut Tile<S>, start: usize) {
        if self.glides {
            self.filter::<true>(simd, tile, start);
        } else if self.is_used {
            self.filter::<false>(simd, tile, start);
        }
    }

    /// The cutoff glides in equal ratios from tile to tile, and the coefficients in straight lines
    /// between. No step can add energy to the state, and nor can a blend of two, so any sweep is
    /// stable. A steady row gets the same bits whether or not its neighbours glide.
    #[inline(always)]
    pub fn filter<const GLIDES: bool>(&mut self, simd: S, tile: &mut Tile<S>, start: usize) {
        let zero = S::f32s::splat(simd, 0.0);
        let [mut keep, mut turn, mut follow] = self.coefficients;
        let mut slopes = [zero; 3];
        if GLIDES {
            self.cutoff = if start + TILE == BLOCK {
                self.last_cutoff
            } else {
                self.cutoff * self.stride
            };
            let next = coefficients::<S>(self.cutoff);
            for (index, slope) in slopes.iter_mut().enumerate() {
                *slope = (next[index] - self.coefficients[index]) * (1.0 / TILE as f32);
            }
            self.coefficients = next;
        }
        let used = self.on[0] | self.on[1];
        let [mut last, mut band, mut low] = self.state;
        for (offset, sample) in tile.iter_mut().enumerate() {
            if GLIDES {
                (keep, turn, follow) = (keep + slopes[0], turn + slopes[1], follow + slopes[2]);
            }
            let input = *sample;
            // Each state is two steps from the last, which keeps the recursion short.
            let gap = (input + last).mul_sub_precise(0.5, low);
            (band, low) = (
                turn.mul_add_precise(gap, keep * band),
                follow.mul_add_precise(gap, turn.mul_add_precise(band, low)),
            );
            last = input;
            let taps = [input, band, low];
            *sample = used.select(self.response.output::<GLIDES>(start + offset, taps), input);
        }
        if (start + TILE).is_multiple_of(FLUSH) {
            [band, low] = flushed(simd, band, low);
        }
        self.state = [last, band, low];
    }

    /// The state of the rows that still use the stage, unless bad input has spoilt it.
    #[inline(always)]
    pub fn finish(&self, simd: S) -> [S::f32s; 3] {
        let [last, band, low] = self.state;
        let size = last.abs() + band.abs() + low.abs();
        let kept = self.on[1] & size.simd_ge(TINY) & size.is_finite();
        let zero = S::f32s::splat(simd, 0.0);
        [
            kept.select(last, zero),
            kept.select(band, zero),
            kept.select(low, zero),
        ]
    }
}

/// The band-pass and low-pass states, with what is tiny cleared.
#[inline(always)]
pub fn flushed<S: Simd, V: SimdFloat<S, Element = f32>>(simd: S, band: V, low: V) -> [V; 2] {
    let zero = V::splat(simd, 0.0);
    let tiny = (band.abs() + low.abs()).simd_lt(TINY);
    let band = (tiny | band.abs().simd_lt(TINY_BAND)).select(zero, band);
    [band, tiny.select(zero, low)]
}

/// Clamps, and takes NaN for the least.
#[inline(always)]
pub fn within<S: Simd, V: SimdFloat<S, Element = f32>>(value: V, [least, most]: [f32; 2]) -> V {
    value.max_precise(least).min(most)
}

/// How much of the band-pass state is kept, how much each state turns into the other, and how
/// closely the low-pass follows the input. The usual tangent is split, since it has no bound.
#[inline(always)]
fn coefficients<S: Simd>(cutoff: S::f32s) -> [S::f32s; 3] {
    let (sin, cos) = (sine::<S, _>(cutoff), sine::<S, _>(-cutoff + 0.5));
    let scale = (sin * cos).mul_add_precise(DAMPING / 2.0, 0.5).recip();
    let (turn, follow) = (sin * cos * scale, sin * sin * scale);
    [-turn.mul_add_precise(DAMPING, follow) + 1.0, turn, follow]
}

/// `sin(πx)`, for `x` from 0 to a half.
#[inline(always)]
pub fn sine<S: Simd, V: SimdFloat<S, Element = f32>>(x: V) -> V {
    let square = x * x;
    let mut sum = square.mul_add_precise(SINE[0], SINE[1]);
    for term in &SINE[2..] {
        sum = sum.mul_add_precise(square, *term);
    }
    sum * x
}
