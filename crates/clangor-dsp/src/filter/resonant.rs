//! The SoundFont low-pass, whose resonance is a setting. Lanes hold rows.
//!
//! It is the filter of [`stage`](super::stage), but each step is worked out as a change to the state.
//! At 96 dB of resonance a step loses less than one rounding of a coefficient near 1 would add.

use fearless_simd::{f32x16, mask32x16, prelude::*};

use super::response::progress;
use super::stage::{CUTOFFS, FLUSH, TINY, flushed, sine, within};
use crate::transpose::{TILE, WideTile, read_wide, write_wide};
use crate::{BLOCK, Block};

/// Frames from one of a [`Resonance`]'s cutoffs to the next.
pub const TICK: usize = 64;
const TICKS: usize = BLOCK / TICK;

/// The range of dampings.
pub const DAMPINGS: [f32; 2] = [1e-5, 4.0];
/// The least damping, over the cutoff's tangent. Next to Nyquist, any less could be rounded to a gain.
pub const MARGIN: f32 = 2e-6;

/// Where the dampings, the switches and the state are in a row's [`Fields`], after the cutoffs.
const DAMPING_AT: usize = TICKS + 1;
const ON_AT: usize = DAMPING_AT + 2;
const STATE_AT: usize = ON_AT + 2;

/// A two-pole low-pass over one block, with unit gain at DC and the bilinear transform's response.
///
/// Settings are brought into range. A row whose audio is not finite is silent for that block.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Resonance {
    /// Fractions of the rate, at the start of the block and after each [`TICK`].
    pub cutoffs: [f32; BLOCK / TICK + 1],
    /// The reciprocal of Q, at the start of the block and at its end. From about 2e-5 to 2.
    pub damping: [f32; 2],
    /// Whether it is in use at the start and at the end. It fades between, as the other stages do.
    pub is_on: [bool; 2],
}

/// One row's settings and state. All zeros is a row that does not use the filter.
pub type Fields = [f32; TILE];

/// Lays out a row.
#[inline(always)]
pub fn pack(resonance: &Resonance, state: &[f32; 3], fields: &mut Fields) {
    fields[..DAMPING_AT].copy_from_slice(&resonance.cutoffs);
    fields[DAMPING_AT..ON_AT].copy_from_slice(&resonance.damping);
    fields[ON_AT..STATE_AT].copy_from_slice(&resonance.is_on.map(f32::from));
    fields[STATE_AT..][..3].copy_from_slice(state);
}

/// A row's state.
#[inline(always)]
pub fn state_of(fields: &Fields) -> [f32; 3] {
    [fields[STATE_AT], fields[STATE_AT + 1], fields[STATE_AT + 2]]
}

/// Filters all the rows, and leaves their new states in `fields`.
#[inline(always)]
pub fn run<S: Simd>(simd: S, fields: &mut [Fields], rows: &mut [Block]) {
    let zero = f32x16::splat(simd, 0.0);
    let mut lanes = read_wide(simd, fields, 0);
    let (wet, is_on) = (lanes[ON_AT], lanes[ON_AT + 1].simd_gt(0.0));
    let was_on = wet.simd_gt(0.0);
    let mut filter = Filter::<S> {
        used: was_on | is_on,
        fading: was_on ^ is_on,
        wet: [wet, lanes[ON_AT + 1] - wet],
        coefficients: [[zero; 3]; TICKS + 1],
        state: [lanes[STATE_AT], lanes[STATE_AT + 1], lanes[STATE_AT + 2]],
    };

    let from = within(lanes[DAMPING_AT], DAMPINGS);
    let to = within(lanes[DAMPING_AT + 1], DAMPINGS);
    let mut moving = from.simd_ne(to);
    for (tick, entry) in filter.coefficients.iter_mut().enumerate() {
        let damping = (to - from).mul_add_precise(tick as f32 / TICKS as f32, from);
        *entry = coefficients::<S>(within(lanes[tick], CUTOFFS), damping);
        moving |= lanes[tick].simd_ne(lanes[0]);
    }
    if filter.fading.any_true() {
        filter.block::<true, true>(simd, rows);
    } else if (moving & filter.used).any_true() {
        filter.block::<true, false>(simd, rows);
    } else {
        filter.block::<false, false>(simd, rows);
    }

    let [last, band, low] = filter.state;
    let size = last.abs() + band.abs() + low.abs();
    let kept = is_on & size.simd_ge(TINY) & size.is_finite();
    for (lane, value) in lanes[STATE_AT..].iter_mut().zip(filter.state) {
        *lane = kept.select(value, zero);
    }
    write_wide(simd, &lanes, fields, 0);
    // What is not finite never leaves the state, so one look at the end finds it.
    if !size.is_finite().all_true() {
        let sizes = filter.used.select(size, zero);
        for (row, size) in rows.iter_mut().zip(sizes.as_slice()) {
            if !size.is_finite() {
                *row = Block::SILENT;
            }
        }
    }
}

/// The filter on its way through one block.
struct Filter<S: Simd> {
    used: mask32x16<S>,
    fading: mask32x16<S>,
    /// The filtered part of the output before the block, and its change across the block.
    wet: [f32x16<S>; 2],
    /// At the start of the block, and after each tick.
    coefficients: [[f32x16<S>; 3]; TICKS + 1],
    /// The last input, band-pass output and low-pass output.
    state: [f32x16<S>; 3],
}

impl<S: Simd> Filter<S> {
    #[inline(always)]
    fn block<const GLIDES: bool, const FADES: bool>(&mut self, simd: S, rows: &mut [Block]) {
        for start in (0..BLOCK).step_by(TILE) {
            let mut tile = read_wide(simd, rows, start);
            self.tile::<GLIDES, FADES>(simd, &mut tile, start);
            write_wide(simd, &tile, rows, start);
        }
    }

    /// The coefficients move in straight lines from tick to tick. No step can add energy to the
    /// state, and nor can a blend of two. Each blend is made afresh, so that roundings do not add up.
    #[inline(always)]
    fn tile<const GLIDES: bool, const FADES: bool>(
        &mut self,
        simd: S,
        tile: &mut WideTile<S>,
        start: usize,
    ) {
        let tick = start / TICK;
        let (from, to) = (self.coefficients[tick], self.coefficients[tick + 1]);
        let change = [to[0] - from[0], to[1] - from[1], to[2] - from[2]];
        let alongs = &ALONG[start % TICK..][..TILE];
        let [mut last, mut band, mut low] = self.state;
        for (offset, (sample, &along)) in tile.iter_mut().zip(alongs).enumerate() {
            let [mut leak, mut turn, mut follow] = from;
            if GLIDES {
                leak = change[0].mul_add_precise(along, leak);
                turn = change[1].mul_add_precise(along, turn);
                follow = change[2].mul_add_precise(along, follow);
            }
            let input = *sample;
            let gap = (input + last).mul_sub_precise(0.5, low);
            (band, low) = (
                band + turn.mul_add_precise(gap, leak * band),
                low + follow.mul_add_precise(gap, turn * band),
            );
            last = input;
            let mut output = low;
            if FADES {
                let wet = self.wet[1].mul_add_precise(progress(start + offset), self.wet[0]);
                let faded = (low - input).mul_add_precise(wet, input);
                output = self.fading.select(faded, low);
            }
            *sample = self.used.select(output, input);
        }
        if (start + TILE).is_multiple_of(FLUSH) {
            [band, low] = flushed(simd, band, low);
        }
        self.state = [last, band, low];
    }
}

/// How far a tick has gone in the middle of each frame's step.
static ALONG: [f32; TICK] = {
    let (mut along, mut frame) = ([0.0; TICK], 0);
    while frame < TICK {
        along[frame] = (frame as f32 + 0.5) / TICK as f32;
        frame += 1;
    }
    along
};

/// How the band-pass state changes by itself, how much each state turns into the other, and how
/// closely the low-pass follows the input.
#[inline(always)]
fn coefficients<S: Simd>(cutoff: f32x16<S>, damping: f32x16<S>) -> [f32x16<S>; 3] {
    let (sin, cos) = (sine(cutoff), sine(-cutoff + 0.5));
    let (cross, square) = (sin * cos, sin * sin);
    let loss = (cross * damping).max(square * MARGIN);
    // The squares are summed, and not taken for 1, so that the sine's error cannot become a gain.
    let scale = ((cos.mul_add_precise(cos, square) + loss) * 0.5).recip();
    [-(square + loss) * scale, cross * scale, square * scale]
}
