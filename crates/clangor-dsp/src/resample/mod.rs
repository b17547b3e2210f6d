//! Reads a source at any rate.
//!
//! The resampler keeps no history. For each run of output it asks for the window of source frames
//! that it needs, so loops, formats and streams stay out of the kernels, and one resampler serves
//! every voice.
//!
//! ```text
//! fetch ──▶ window ────────────────────────────────▶ interpolate (linear, cubic, Gaussian)
//!              └──▶ halve, above rate 2 ──▶ emphasis ──▶ interpolate (the sinc's bell)
//! ```
//!
//! | Module | Job |
//! |---|---|
//! | `design` | The filters' coefficients |
//! | `pace` | The rate, as it changes through a block |
//! | `halve` | Brings a fast source down to a rate of 2 or less |
//! | `emphasis` | The fixed half of the sinc |
//! | `interpolate` | Steps through the window, and evaluates a curve at each output frame |
//! | `curve` | The line, the spline, and the other half of the sinc |
//! | `gaussian` | The PS2's curve, from its table |
//! | `pick` | Gets each lane's source frame without a gather |
//! | `sink` | Stores the output, or pans it at once |

mod curve;
mod design;
mod emphasis;
mod gaussian;
mod halve;
mod interpolate;
mod pace;
mod pick;
mod sink;
#[cfg(test)]
pub(crate) mod twin;

use fearless_simd::dispatch;

use self::curve::{Cubic, Curve, Linear};
use self::design::{BELL_PAIRS, FILTERS, Filters, HALF_BAND_REACH, MAX_EMPHASIS};
pub use self::gaussian::GAUSSIAN_TABLE;
use self::gaussian::Gaussian;
use self::interpolate::interpolate;
pub use self::pace::Pace;
pub use self::sink::{Pair, Sink};
use crate::phase::FRACTION_BITS;
use crate::simd::MAX_LANES;
use crate::{BLOCK, Kernels, Position, Step};

/// The frames that the longest sinc sees on each side.
const MAX_PAIRS: usize = BELL_PAIRS + MAX_EMPHASIS;
/// Entries of the window before the playhead's. Kernels may load them, but never use them.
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
    /// Band-limited: a sinc of 23 to 33 taps.
    Sinc,
    /// A Catmull-Rom spline through four frames.
    Cubic,
    /// A straight line between two frames.
    Linear,
    /// The PS2's bell over four frames. It does not pass through them, so it dulls even at a rate of 1.
    Gaussian,
}

/// Source frames, from the start of a cache line.
#[repr(align(64))]
struct Window([f32; FAST_WINDOW]);

/// Filters and scratch space for resampling. Only [`Resampler::new`] allocates.
pub struct Resampler {
    kernels: Kernels,
    filters: &'static Filters,
    window: Box<Window>,
    /// The window's even and odd frames, while it is halved.
    parted: Box<Window>,
}

impl Resampler {
    /// A resampler that runs on `kernels`.
    pub fn new(kernels: Kernels) -> Self {
        Self {
            kernels,
            filters: &FILTERS,
            window: Box::new(Window([0.0; _])),
            parted: Box::new(Window([0.0; _])),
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
        let is_copy =
            pace.is_unity() && start.0 as u32 == 0 && interpolation != Interpolation::Gaussian;
        if is_copy {
            // A line passes through the frames exactly.
            interpolation = Interpolation::Linear;
        }
        let frames = (end.frame() - start.frame()) as usize + 1;
        let (first, len) = match interpolation {
            Interpolation::Linear => (start.frame(), frames + 1),
            Interpolation::Cubic | Interpolation::Gaussian => (start.frame() - 1, frames + 3),
            Interpolation::Sinc => self.sinc_window([start.frame(), end.frame()], pace),
        };
        let (window, is_done) = match &mut sink {
            Sink::Frames(out) if is_copy => (&mut **out, true),
            _ => (&mut self.window.0[MARGIN..][..len], false),
        };
        fetch(first, window);
        let fraction = start.0 as u32;
        match interpolation {
            _ if is_done => {}
            Interpolation::Linear => self.draw_line(fraction, pace, &mut sink),
            Interpolation::Cubic => self.draw_spline(fraction, pace, &mut sink),
            Interpolation::Gaussian => self.draw_gaussian(fraction, pace, &mut sink),
            Interpolation::Sinc => self.draw_sinc(start, pace, len, &mut sink),
        }
        end
    }

    /// The first frame and the length of the window, for a playhead that goes from one frame to another.
    #[inline(never)]
    fn sinc_window(&self, [start, end]: [i64; 2], pace: &Pace) -> (i64, usize) {
        // Halved frames fall on multiples of a power of two of the source's frames, wherever the
        // window starts, so that consecutive windows join exactly.
        let halvings = halvings(pace.top());
        let pairs = BELL_PAIRS
            + self
                .filters
                .sinc(Step(pace.top().0 >> halvings))
                .emphasis
                .len()
            - 1;
        let (start, end) = (start >> halvings, end >> halvings);
        let (mut first, mut len) = (start + 1 - pairs as i64, (end - start) as usize + 2 * pairs);
        for _ in 0..halvings {
            first = 2 * first - HALF_BAND_REACH as i64;
            len = 2 * (len + HALF_BAND_REACH) - 1;
        }
        (first, len)
    }

    // These are not generic, so that the kernels are compiled once, in this crate.
    #[inline(never)]
    fn draw_line(&self, fraction: u32, pace: &Pace, sink: &mut Sink) {
        self.draw(&Linear, fraction, pace, sink);
    }

    #[inline(never)]
    fn draw_spline(&self, fraction: u32, pace: &Pace, sink: &mut Sink) {
        self.draw(&Cubic, fraction, pace, sink);
    }

    #[inline(never)]
    fn draw_gaussian(&self, fraction: u32, pace: &Pace, sink: &mut Sink) {
        self.draw(&Gaussian, fraction, pace, sink);
    }

    /// The window has `len` frames.
    #[inline(never)]
    fn draw_sinc(&mut self, start: Position, pace: &Pace, mut len: usize, sink: &mut Sink) {
        let halvings = halvings(pace.top());
        let pace = pace.map(|step| Step(step.0 >> halvings));
        let (window, parted) = (&mut self.window.0[MARGIN..], &mut self.parted.0[..]);
        for _ in 0..halvings {
            len = len.div_ceil(2) - HALF_BAND_REACH;
            let taps = self.filters.half_band;
            dispatch!(self.kernels.level, simd => halve::halve(simd, taps, window, len, parted));
        }
        let sinc = self.filters.sinc(pace.top());
        len -= 2 * (sinc.emphasis.len() - 1);
        dispatch!(self.kernels.level, simd => emphasis::emphasise(simd, &sinc.emphasis, window, len));
        self.draw(&sinc.bell, (start.0 >> halvings) as u32, &pace, sink);
    }

    /// The window has the first tap at [`MARGIN`], for a playhead that starts `fraction` after a frame.
    #[inline(always)]
    fn draw<C: Curve<TAPS>, const TAPS: usize>(
        &self,
        curve: &C,
        fraction: u32,
        pace: &Pace,
        sink: &mut Sink,
    ) {
        let (phase, window) = (
            (MARGIN as u64) << FRACTION_BITS | u64::from(fraction),
            &*self.window,
        );
        match sink {
            Sink::Frames(out) => {
                dispatch!(self.kernels.level, simd => interpolate(simd, curve, window, phase, pace, *out))
            }
            Sink::Pair(pair) => {
                dispatch!(self.kernels.level, simd => interpolate(simd, curve, window, phase, pace, pair))
            }
        }
    }
}

/// How many times a source must be halved to be read at a rate of 2 or less.
#[inline]
fn halvings(step: Step) -> u32 {
    ((step.0 - 1) >> FRACTION_BITS).checked_ilog2().unwrap_or(0)
}
