//! Steps a playhead through a window of frames. Lanes hold consecutive *output* frames.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::Window;
use super::curve::Curve;
use super::pace::Pace;
use super::pick::{ANYWHERE, pick};
use super::sink::Take;
use crate::phase::FRACTION_BITS;
use crate::simd::{MAX_LANES, load};
use crate::{BLOCK, Step};

/// Spans for rates so near 1 that each lane takes its own frame, or else the one before or
/// the one after. A blend then does the work of a permute, and neighbouring taps share their loads.
const JUST_SLOWER: usize = usize::MAX - 1;
const JUST_FASTER: usize = usize::MAX;

/// Reads the window from `phase`, which is in fixed point and at least 1.
#[inline(always)]
pub fn interpolate<S: Simd, C: Curve<TAPS>, const TAPS: usize>(
    simd: S,
    curve: &C,
    window: &Window,
    mut phase: u64,
    pace: &Pace,
    out: &mut (impl Take + ?Sized),
) {
    let (one, lanes) = (Step::UNITY.0, S::f32s::LEN as u64);
    // Taps that share their loads need room for the last of them.
    let taps = if S::f32s::LEN == MAX_LANES {
        TAPS as u64
    } else {
        1
    };
    for (Step(step), frames) in pace.legs() {
        let leg = (Playheads::new(simd, phase, step), frames.clone());
        // With 16 lanes few rates are near enough, and a permute is as cheap as a blend.
        match lanes <= 8 && step.abs_diff(one) * (lanes - 1) < one {
            true if step < one => sweep::<S, C, TAPS, JUST_SLOWER>(curve, window, leg, out),
            true => sweep::<S, C, TAPS, JUST_FASTER>(curve, window, leg, out),
            _ if step <= one => sweep::<S, C, TAPS, 1>(curve, window, leg, out),
            _ if step <= 2 * one => sweep::<S, C, TAPS, 2>(curve, window, leg, out),
            _ if step * (lanes - 1) <= (4 * lanes - taps) * one => {
                sweep::<S, C, TAPS, 4>(curve, window, leg, out)
            }
            _ => sweep::<S, C, TAPS, ANYWHERE>(curve, window, leg, out),
        }
        phase += step * frames.len() as u64;
    }
}

/// One vector of output takes each tap from within `SPAN` vectors of the window.
#[inline(always)]
fn sweep<S: Simd, C: Curve<TAPS>, const TAPS: usize, const SPAN: usize>(
    curve: &C,
    window: &Window,
    (mut playheads, frames): (Playheads<S>, Range<usize>),
    out: &mut (impl Take + ?Sized),
) {
    // The compiler spreads a copy's numbers into vectors once, and the original's each time that it needs them.
    // The first is quicker unless the vectors are wide, and so slow to load.
    let (simd, copy) = (playheads.simd, *curve);
    let curve = if S::f32s::LEN < MAX_LANES {
        &copy
    } else {
        curve
    };
    out.take(
        simd,
        frames,
        #[inline(always)]
        || {
            let value = curve.at(
                simd,
                playheads.taps::<TAPS, SPAN>(window),
                playheads.fractions,
            );
            playheads.phase += playheads.stride;
            playheads.fractions += playheads.stride as i32;
            value
        },
    );
}

/// The exact playheads of one vector of output frames, with 32 bits in each lane.
///
/// Fractions are held less a half, as signed numbers. That is how the curves take them, and it lets a
/// signed comparison find the lanes whose fraction has carried into the next frame.
struct Playheads<S: Simd> {
    simd: S,
    /// The first lane's playhead.
    phase: u64,
    stride: u64,
    fractions: S::i32s,
    /// The whole frames and the fraction by which each lane leads the first.
    lead_frames: S::i32s,
    lead_fractions: S::i32s,
    /// One frame more.
    carried_frames: S::i32s,
}

impl<S: Simd> Playheads<S> {
    #[inline(always)]
    fn new(simd: S, phase: u64, step: u64) -> Self {
        let lane = S::i32s::from_fn(simd, |lane| lane as i32);
        // Long multiplication in 16-bit digits, since the leads need more than 32 bits.
        let low = lane * (step & 0xffff) as i32;
        let high = lane * (step >> 16) as i32 + (low >> 16);
        let lead_fractions = (lane * step as i32) ^ i32::MIN;
        Self {
            simd,
            phase,
            stride: step * S::i32s::LEN as u64,
            fractions: lead_fractions + phase as i32,
            lead_frames: high >> 16,
            lead_fractions,
            carried_frames: (high + 0x1_0000) >> 16,
        }
    }

    /// The frames around each lane's playhead.
    #[inline(always)]
    fn taps<const TAPS: usize, const SPAN: usize>(&self, window: &Window) -> [S::f32s; TAPS] {
        let (simd, lanes) = (self.simd, S::f32s::LEN);
        let mut first = (self.phase >> FRACTION_BITS) as usize - usize::from(SPAN == JUST_SLOWER);
        if SPAN != ANYWHERE {
            // This changes nothing at such rates. It shows the compiler that no load is out of bounds.
            first %= 8 * BLOCK;
        }
        let near = &window.0[first..];
        let has_carried = self.fractions.simd_lt(self.lead_fractions);
        let mut taps = [S::f32s::splat(simd, 0.0); TAPS];
        if SPAN >= JUST_SLOWER {
            // When slower, a lane that has not carried has fallen a frame behind. Taking 1 from the
            // leads wraps the first lane's round, so that it never has.
            let is_behind = self.fractions.simd_gt(self.lead_fractions - 1);
            for (tap, value) in taps.iter_mut().enumerate() {
                let (earlier, later) = (load(simd, &near[tap..]), load(simd, &near[tap + 1..]));
                *value = match SPAN {
                    JUST_SLOWER => is_behind.select(earlier, later),
                    _ => has_carried.select(later, earlier),
                };
            }
            return taps;
        }
        let frames = match lanes {
            MAX_LANES => has_carried.select(self.carried_frames, self.lead_frames),
            // A true mask is -1.
            _ => self.lead_frames - has_carried.to_vector(),
        };
        for (tap, value) in taps.iter_mut().enumerate() {
            // A wide load that crosses a cache line takes twice as long, so taps share those where there are many.
            *value = match SPAN {
                1 if lanes == MAX_LANES && tap >= 4 => {
                    pick::<S, 2>(simd, near, frames + tap as i32)
                }
                2 if lanes == MAX_LANES => {
                    pick::<S, 2>(simd, &near[tap & !1..], frames + (tap & 1) as i32)
                }
                4 if lanes == MAX_LANES => pick::<S, SPAN>(simd, near, frames + tap as i32),
                _ => pick::<S, SPAN>(simd, &near[tap..], frames),
            };
        }
        taps
    }
}
