//! Reads a source at any rate.
//!
//! The resampler keeps no history. For each run of output it asks for the window of source frames
//! that it needs, so loops, formats and streams stay out of the kernels, and one resampler serves
//! every voice.
//!
//! ```text
//! fetch ──▶ window ──────────────────────────────▶ interpolate (linear, cubic, Gaussian)
//!              └──▶ halve, above rate 2 ──▶ farrow ──▶ interpolate (sinc)
//! ```
//!
//! | Module | Job |
//! |---|---|
//! | `design` | The filters' coefficients |
//! | `pace` | The rate, as it changes through a block |
//! | `halve` | Brings a fast source down to a rate of 2 or less |
//! | `farrow` | Turns the window into a polynomial between each pair of frames |
//! | `interpolate` | Steps through the window, and evaluates a curve at each output frame |
//! | `curve` | The line, the spline and the polynomial |
//! | `gaussian` | The PS2's curve, from its table |
//! | `rows` | The values that a curve is drawn through |
//! | `pick` | Gets each lane's source frame without a gather |
//! | `sink` | Stores the output, or pans it at once |

mod curve;
mod design;
mod farrow;
mod gaussian;
mod halve;
mod interpolate;
mod pace;
mod pick;
mod rows;
mod sink;
#[cfg(test)]
pub(crate) mod twin;

use std::array;

use fearless_simd::dispatch;

use self::curve::{Cubic, Curve, Linear, Polynomial};
use self::design::{Filters, HALF_BAND_REACH, MAX_PAIRS, TERMS};
pub use self::gaussian::GAUSSIAN_TABLE;
use self::gaussian::Gaussian;
use self::interpolate::interpolate;
pub use self::pace::Pace;
use self::rows::{Aligned, Row, Window};
pub use self::sink::{Pair, Sink};
use crate::phase::FRACTION_BITS;
use crate::simd::MAX_LANES;
use crate::{BLOCK, Kernels, Position, Step};

/// Entries of a row before the playhead's. Kernels may load them, but never use them.
const MARGIN: usize = MAX_LANES;
/// Room for the whole vectors that kernels read and write past what they need.
const SLACK: usize = 8 * MAX_LANES;
/// Frames in a window once its rate is 2 or less.
const SLOW_WINDOW: usize = MARGIN + 2 * BLOCK + 2 * MAX_PAIRS + SLACK;
const MAX_HALVINGS: u32 = (Step::MAX.0 >> FRACTION_BITS).ilog2() - 1;
const FAST_WINDOW: usize = (SLOW_WINDOW + 2 * HALF_BAND_REACH) << MAX_HALVINGS;

/// How to find the signal between source frames.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Interpolation {
    /// Band-limited: a windowed sinc of 16 to 28 taps.
    Sinc,
    /// A Catmull-Rom spline through four frames.
    Cubic,
    /// A straight line between two frames.
    Linear,
    /// The PS2's bell over four frames. It does not pass through them, so it dulls even at a rate of 1.
    Gaussian,
}

/// Filters and scratch space for resampling. Only [`Resampler::new`] allocates.
pub struct Resampler {
    kernels: Kernels,
    filters: Filters,
    window: Box<Window>,
    /// The window's even and odd frames, while it is halved.
    parted: Vec<f32>,
    terms: Box<[Row; TERMS]>,
}

impl Resampler {
    /// A resampler that runs on `kernels`.
    pub fn new(kernels: Kernels) -> Self {
        Self {
            kernels,
            filters: Filters::design(),
            window: Box::new(Aligned([0.0; _])),
            parted: vec![0.0; FAST_WINDOW + 2 * SLACK],
            terms: Box::new(array::from_fn(|_| Aligned([0.0; _]))),
        }
    }

    /// An upper limit on how many source frames either side of the playhead affect the output.
    #[inline]
    pub fn reach(step: Step) -> u64 {
        ((MAX_PAIRS + HALF_BAND_REACH) as u64) << halvings(step)
    }

    /// Reads one channel from `start`, and returns the playhead after it. `sink` must be as long as `pace`.
    ///
    /// `fetch` fills a slice with the source's frames from a given frame on. That frame may be negative,
    /// and the slice may run past the source's end.
    #[inline(always)]
    pub fn read(
        &mut self,
        mut interpolation: Interpolation,
        start: Position,
        pace: &Pace,
        mut sink: Sink,
        fetch: impl FnOnce(i64, &mut [f32]),
    ) -> Position {
        debug_assert_eq!(sink.len(), pace.frames());
        let end = pace.carry(start);
        let is_copy = pace.is_unity() && start.0 as u32 == 0 && interpolation != Interpolation::Gaussian;
        if is_copy {
            // A line passes through the frames exactly.
            interpolation = Interpolation::Linear;
        }
        let mut frames = (end.frame() - start.frame()) as usize + 1;
        let (first, window) = match (interpolation, &mut sink) {
            (_, Sink::Frames(out)) if is_copy => (start.frame(), &mut **out),
            (Interpolation::Linear, _) => (start.frame(), &mut self.window.0[MARGIN..][..frames + 1]),
            (Interpolation::Cubic | Interpolation::Gaussian, _) => {
                (start.frame() - 1, &mut self.window.0[MARGIN..][..frames + 3])
            }
            (Interpolation::Sinc, _) => {
                let (first, len);
                (first, len, frames) = self.sinc_window([start.frame(), end.frame()], pace);
                (first, &mut self.window.0[..len])
            }
        };
        let fetched = window.len();
        fetch(first, window);
        match interpolation {
            _ if is_copy && matches!(sink, Sink::Frames(_)) => {}
            Interpolation::Sinc => self.draw_sinc(start, pace, [fetched, frames], &mut sink),
            _ => self.draw_taps(interpolation, start.0 as u32, pace, &mut sink),
        }
        end
    }

    /// The first frame and the length of the window for a playhead that goes from one frame to another, and how
    /// many frames it passes once they are halved.
    #[inline(never)]
    fn sinc_window(&self, [start, end]: [i64; 2], pace: &Pace) -> (i64, usize, usize) {
        // Halved frames fall on multiples of a power of two of the source's frames, wherever the
        // window starts, so that consecutive windows join exactly.
        let halvings = halvings(pace.top());
        let pairs = self.filters.sinc(Step(pace.top().0 >> halvings)).len();
        let frames = ((end >> halvings) - (start >> halvings)) as usize + 1;
        let (mut first, mut len) = ((start >> halvings) + 1 - pairs as i64, frames + 2 * pairs - 1);
        for _ in 0..halvings {
            first = 2 * first - HALF_BAND_REACH as i64;
            len = 2 * (len + HALF_BAND_REACH) - 1;
        }
        (first, len, frames)
    }

    #[inline(never)]
    fn draw_taps(&self, interpolation: Interpolation, fraction: u32, pace: &Pace, sink: &mut Sink) {
        let (kernels, window) = (self.kernels, &*self.window);
        match interpolation {
            Interpolation::Linear => draw::<Linear, 2>(kernels, window, fraction, pace, sink),
            Interpolation::Gaussian => draw::<Gaussian, 4>(kernels, window, fraction, pace, sink),
            _ => draw::<Cubic, 4>(kernels, window, fraction, pace, sink),
        }
    }

    /// The window has `len` frames, and the playhead passes `frames` once it is halved.
    fn draw_sinc(&mut self, start: Position, pace: &Pace, [mut len, frames]: [usize; 2], sink: &mut Sink) {
        let halvings = halvings(pace.top());
        let pace = pace.map(|step| Step(step.0 >> halvings));
        let (window, parted) = (&mut self.window.0[..], &mut self.parted[..]);
        for _ in 0..halvings {
            len = len.div_ceil(2) - HALF_BAND_REACH;
            let taps = &self.filters.half_band;
            dispatch!(self.kernels.level, simd => halve::halve(simd, taps, window, len, parted));
        }
        let (pairs, terms) = (self.filters.sinc(pace.top()), &mut *self.terms);
        dispatch!(self.kernels.level, simd => farrow::terms(simd, pairs, window, frames, terms));
        draw::<Polynomial, TERMS>(self.kernels, terms, (start.0 >> halvings) as u32, &pace, sink);
    }
}

/// Entry [`MARGIN`] of each row belongs to the frame that the playhead starts `fraction` after.
#[inline(always)]
fn draw<C: Curve<ROWS>, const ROWS: usize>(
    kernels: Kernels,
    rows: &C::Rows,
    fraction: u32,
    pace: &Pace,
    sink: &mut Sink,
) {
    let phase = (MARGIN as u64) << FRACTION_BITS | u64::from(fraction);
    match sink {
        Sink::Frames(out) => {
            dispatch!(kernels.level, simd => interpolate::<_, C, ROWS>(simd, rows, phase, pace, *out))
        }
        Sink::Pair(pair) => {
            dispatch!(kernels.level, simd => interpolate::<_, C, ROWS>(simd, rows, phase, pace, pair))
        }
    }
}

/// How many times a source must be halved to be read at a rate of 2 or less.
#[inline]
fn halvings(step: Step) -> u32 {
    ((step.0 - 1) >> FRACTION_BITS).checked_ilog2().unwrap_or(0)
}
