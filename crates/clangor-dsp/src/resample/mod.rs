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
//! | `halve` | Brings a fast source down to a rate of 2 or less |
//! | `farrow` | Turns the window into a polynomial between each pair of frames |
//! | `interpolate` | Steps through the window, and evaluates a curve at each output frame |
//! | `curve` | The line, the spline and the polynomial |
//! | `gaussian` | The PS2's curve, from its table |
//! | `pick` | Gets each lane's source frame without a gather |

mod curve;
mod design;
mod farrow;
mod gaussian;
mod halve;
mod interpolate;
mod pick;
#[cfg(test)]
pub(crate) mod twin;

use std::array;

use fearless_simd::dispatch;

use self::curve::{Cubic, Curve, Linear, Polynomial};
use self::design::{Filters, HALF_BAND_REACH, MAX_PAIRS, TERMS};
pub use self::gaussian::GAUSSIAN_TABLE;
use self::gaussian::Gaussian;
use self::interpolate::interpolate;
use crate::phase::FRACTION_BITS;
use crate::simd::MAX_LANES;
use crate::{BLOCK, Kernels, Position, Step};

/// While the rate changes, it is held for this many frames at a time.
const LEG: usize = 64;
/// A change of less than one part in this many, a fifth of a cent, is taken in one leg.
const SLIGHT: u64 = 8192;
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

#[repr(align(64))]
struct Row([f32; SLOW_WINDOW.next_multiple_of(MAX_LANES)]);

/// Filters and scratch space for resampling. Only [`Resampler::new`] allocates.
pub struct Resampler {
    kernels: Kernels,
    filters: Filters,
    window: Vec<f32>,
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
            window: vec![0.0; FAST_WINDOW],
            parted: vec![0.0; FAST_WINDOW + 2 * SLACK],
            terms: Box::new(array::from_fn(|_| Row([0.0; _]))),
        }
    }

    /// An upper limit on how many source frames either side of the playhead affect the output.
    #[inline]
    pub fn reach(step: Step) -> u64 {
        ((MAX_PAIRS + HALF_BAND_REACH) as u64) << halvings(step)
    }

    /// Where [`Resampler::read`] would leave the playhead after `frames` frames.
    #[inline]
    pub fn skip(start: Position, steps: [Step; 2], frames: usize) -> Position {
        legs(steps, frames).fold(start, |at, (step, frames)| at.after(step, frames as u64))
    }

    /// Fills `out`, of at most [`BLOCK`] frames, with one channel read from `start` at a rate that
    /// moves from the first of `steps` to the second. Returns the playhead after it.
    ///
    /// `fetch` is called once, to fill a slice with the source's frames from a given frame on. That
    /// frame may be negative, and the slice may run past the source's end.
    pub fn read(
        &mut self,
        interpolation: Interpolation,
        start: Position,
        steps: [Step; 2],
        out: &mut [f32],
        fetch: &mut dyn FnMut(i64, &mut [f32]),
    ) -> Position {
        let end = Self::skip(start, steps, out.len());
        let first = start.frame();
        let is_on_frames = steps == [Step::UNITY; 2] && start.with_frame(0) == Position::at(0);
        if is_on_frames && interpolation != Interpolation::Gaussian {
            fetch(first, out);
            return end;
        }
        let frames = (end.frame() - start.frame()) as usize + 1;
        match interpolation {
            Interpolation::Linear => self.read_taps::<Linear, 2>(start, steps, frames, out, fetch),
            Interpolation::Cubic => self.read_taps::<Cubic, 4>(start, steps, frames, out, fetch),
            Interpolation::Gaussian => {
                self.read_taps::<Gaussian, 4>(start, steps, frames, out, fetch)
            }
            Interpolation::Sinc => self.read_sinc(start, end, steps, out, fetch),
        }
        end
    }

    /// Evaluates a curve through the `TAPS` frames around the playhead.
    fn read_taps<C: Curve<TAPS>, const TAPS: usize>(
        &mut self,
        start: Position,
        steps: [Step; 2],
        frames: usize,
        out: &mut [f32],
        fetch: &mut dyn FnMut(i64, &mut [f32]),
    ) {
        let before = TAPS as i64 / 2 - 1;
        fetch(
            start.frame() - before,
            &mut self.window[MARGIN..][..frames + TAPS - 1],
        );
        let rows = array::from_fn(|tap| &self.window[tap..][..FAST_WINDOW - TAPS]);
        walk::<C, TAPS>(self.kernels, rows, start, steps, out);
    }

    fn read_sinc(
        &mut self,
        start: Position,
        end: Position,
        steps: [Step; 2],
        out: &mut [f32],
        fetch: &mut dyn FnMut(i64, &mut [f32]),
    ) {
        // Halved frames fall on multiples of a power of two of the source's frames, wherever the
        // window starts, so that consecutive windows join exactly.
        let halvings = halvings(steps[0].max(steps[1]));
        let (start, end) = (Position(start.0 >> halvings), Position(end.0 >> halvings));
        let steps = steps.map(|step| Step(step.0 >> halvings));
        let pairs = self.filters.sinc(steps[0].max(steps[1]));
        let frames = (end.frame() - start.frame()) as usize + 1;

        let mut first = start.frame() + 1 - pairs.len() as i64;
        let mut len = frames + 2 * pairs.len() - 1;
        for _ in 0..halvings {
            first = 2 * first - HALF_BAND_REACH as i64;
            len = 2 * (len + HALF_BAND_REACH) - 1;
        }
        fetch(first, &mut self.window[..len]);

        let (window, parted) = (&mut self.window[..], &mut self.parted[..]);
        for _ in 0..halvings {
            len = len.div_ceil(2) - HALF_BAND_REACH;
            let taps = &self.filters.half_band;
            dispatch!(self.kernels.level, simd => halve::halve(simd, taps, window, len, parted));
        }
        let terms = self.terms.each_mut().map(|row| &mut row.0[MARGIN..]);
        dispatch!(self.kernels.level, simd => farrow::terms(simd, pairs, window, frames, terms));
        let rows = self.terms.each_ref().map(|row| &row.0[..]);
        walk::<Polynomial, TERMS>(self.kernels, rows, start, steps, out);
    }
}

/// Interpolates leg by leg. Entry [`MARGIN`] of each row belongs to `start`'s whole frame.
#[inline(always)]
fn walk<C: Curve<ROWS>, const ROWS: usize>(
    kernels: Kernels,
    rows: [&[f32]; ROWS],
    start: Position,
    steps: [Step; 2],
    mut out: &mut [f32],
) {
    let mut phase = start.with_frame(MARGIN as u64).0 as u64;
    for (step, frames) in legs(steps, out.len()) {
        let (leg, rest) = out.split_at_mut(frames);
        dispatch!(kernels.level, simd => interpolate::<_, C, ROWS>(simd, rows, phase, step, leg));
        phase += step.0 * frames as u64;
        out = rest;
    }
}

/// Splits a run into stretches of constant rate, each at the rate that a straight line between
/// `from` and `to` has in its middle.
#[inline(always)]
fn legs([from, to]: [Step; 2], frames: usize) -> impl Iterator<Item = (Step, usize)> {
    let change = to.0 as i64 - from.0 as i64;
    let length = if change.unsigned_abs() * SLIGHT < from.0 {
        BLOCK
    } else {
        LEG
    };
    let mut done = 0;
    std::iter::from_fn(move || {
        let leg = length.min(frames - done);
        // A short run is the end of a whole block's line.
        let twice_middle = 2 * (BLOCK - frames + done) + leg;
        done += leg;
        let step = from.0 as i64 + change * twice_middle as i64 / (2 * BLOCK as i64);
        (leg > 0).then_some((Step(step as u64), leg))
    })
}

/// How many times a source must be halved to be read at a rate of 2 or less.
#[inline]
fn halvings(step: Step) -> u32 {
    ((step.0 - 1) >> FRACTION_BITS).checked_ilog2().unwrap_or(0)
}
