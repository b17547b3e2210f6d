//! The filters of voices and buses, sixteen channels at a time. Lanes hold rows of the bank.
//!
//! | Module | Job |
//! |---|---|
//! | `tone` | The settings |
//! | `stage` | The state-variable filter, and the glide of its cutoff |
//! | `response` | The low-pass, high-pass and shelf that are made from it |
//! | `resonant` | The SoundFont low-pass, which comes before those |

mod resonant;
#[cfg(test)]
mod resonant_tests;
mod response;
mod stage;
#[cfg(test)]
mod tests;
mod tone;
#[cfg(test)]
mod twin;

use fearless_simd::{dispatch, prelude::*};

use crate::simd::MAX_LANES;
use crate::transpose::{TILE, each_tile, read_tile, write_tile};
use crate::{Block, Kernels};
pub use resonant::{Resonance, TICK};
use response::{Pass, Shelf};
use stage::Stage;
pub use tone::Tone;

/// A state under this has nothing audible left to ring out.
const QUIET: f32 = 1e-6;

/// A [`FilterState`] has three values for each of a tone's stages, and then for the resonant one.
const STAGES: usize = 3;
const STATE: usize = 3 * STAGES;

/// What the filters remember of one channel from block to block.
#[derive(Clone, Copy, Debug, Default)]
pub struct FilterState([[f32; 3]; STAGES + 1]);

impl FilterState {
    /// Whether nothing above about -120 dB is left to ring out.
    #[inline]
    pub fn is_quiet(&self) -> bool {
        (self.0.as_flattened().iter()).all(|value| value.abs() < QUIET)
    }
}

/// Filters up to [`FilterBank::ROWS`] channels together. A row's output does not depend on its
/// place or on its neighbours, and a stage that it does not use passes it bit for bit.
///
/// ```
/// use clangor_dsp::{FilterBank, FilterState, Kernels, Tone};
///
/// let muffled = Tone { low_pass: 0.05, ..Tone::FLAT };
/// let mut bank = FilterBank::new(Kernels::best());
/// bank.add(&muffled, &muffled, &FilterState::default()).fill(1.0);
/// bank.run();
/// let (direct, _send, state) = bank.output(0);
/// assert!(direct[0] < 0.1 && direct[255] > 0.99 && !state.is_quiet());
/// bank.clear();
/// ```
pub struct FilterBank {
    kernels: Kernels,
    len: usize,
    /// A bit for each row that uses the resonant low-pass.
    resonant: u32,
    /// The same for those that have a tone.
    toned: u32,
    rows: Box<Rows>,
}

#[repr(C)]
struct Rows {
    /// The input, and then the direct signal.
    direct: [Block; MAX_LANES],
    send: [Block; MAX_LANES],
    /// The fields of each row's tone at the start of the block, and then at the end.
    tones: [[f32; TILE]; MAX_LANES],
    /// Each begins with the state of a tone's stages.
    states: [[f32; TILE]; MAX_LANES],
    resonances: [resonant::Fields; MAX_LANES],
    /// Whether each row has a block in `send`.
    is_split: [bool; MAX_LANES],
}

impl FilterBank {
    /// The most channels that are filtered together, on every path.
    pub const ROWS: usize = MAX_LANES;

    /// An empty bank.
    pub fn new(kernels: Kernels) -> Self {
        Self {
            kernels,
            len: 0,
            resonant: 0,
            toned: 0,
            rows: Box::new(Rows {
                direct: [Block::SILENT; MAX_LANES],
                send: [Block::SILENT; MAX_LANES],
                tones: Default::default(),
                states: Default::default(),
                resonances: Default::default(),
                is_split: Default::default(),
            }),
        }
    }

    /// The rows that are taken.
    #[inline]
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether no row is taken.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// The row that is next to be taken, to be filled first. The bank must not be full.
    #[inline]
    pub fn next_row(&mut self) -> &mut Block {
        &mut self.rows.direct[self.len]
    }

    /// Takes the next row, and returns it for the caller to fill. Its tone glides from `from` to
    /// `to` across the block. The bank must not be full.
    #[inline]
    pub fn add(&mut self, from: &Tone, to: &Tone, state: &FilterState) -> &mut Block {
        let row = self.len;
        self.rows.set(row, [from, to], state);
        self.toned |= 1 << row;
        self.len += 1;
        &mut self.rows.direct[row]
    }

    /// The same, for a row that goes through a resonant low-pass, and then through its tones if it has any.
    #[inline(always)]
    pub fn add_resonant(
        &mut self,
        tones: Option<[&Tone; 2]>,
        resonance: &Resonance,
        state: &FilterState,
    ) -> &mut Block {
        let row = self.len;
        if resonance.is_on != [false; 2] {
            resonant::pack(resonance, &state.0[STAGES], &mut self.rows.resonances[row]);
            self.resonant |= 1 << row;
        }
        match tones {
            Some([from, to]) => _ = self.add(from, to, state),
            None => self.len += 1,
        }
        &mut self.rows.direct[row]
    }

    /// Filters the rows that are taken.
    pub fn run(&mut self) {
        let rows = &mut *self.rows;
        if self.resonant != 0 {
            dispatch!(self.kernels.level, simd => rows.resonate(simd, self.resonant));
        }
        if self.toned != 0 {
            dispatch!(self.kernels.level, simd => rows.run(simd, self.toned));
        }
    }

    /// After [`run`](Self::run): a row's direct signal, its send signal and its new state.
    #[inline(always)]
    pub fn output(&self, row: usize) -> (&Block, &Block, FilterState) {
        let rows = &*self.rows;
        let (mut sends, mut state) = (&rows.direct, FilterState::default());
        if self.toned >> row & 1 == 1 {
            (state.0[..STAGES].as_flattened_mut()).copy_from_slice(&rows.states[row][..STATE]);
            if rows.is_split[row] {
                sends = &rows.send;
            }
        }
        if self.resonant >> row & 1 == 1 {
            state.0[STAGES] = resonant::state_of(&rows.resonances[row]);
        }
        (&rows.direct[row], &sends[row], state)
    }

    /// Frees every row.
    #[inline]
    pub fn clear(&mut self) {
        (self.len, self.resonant, self.toned) = (0, 0, 0);
    }
}

impl Rows {
    #[inline(always)]
    fn set(&mut self, row: usize, tones: [&Tone; 2], state: &FilterState) {
        self.tones[row][..TILE / 2].copy_from_slice(&tones[0].fields());
        self.tones[row][TILE / 2..].copy_from_slice(&tones[1].fields());
        self.states[row][..STATE].copy_from_slice(state.0[..STAGES].as_flattened());
    }

    /// Runs the resonant low-pass on each row that has a bit in `used`.
    #[inline(always)]
    fn resonate<S: Simd>(&mut self, simd: S, used: u32) {
        for row in (0..MAX_LANES).filter(|row| used >> row & 1 == 0) {
            self.resonances[row] = Default::default();
        }
        resonant::run(simd, &mut self.resonances, &mut self.direct);
    }

    /// Runs the tones on each vector of rows that has a bit in `used`.
    #[inline(always)]
    fn run<S: Simd>(&mut self, simd: S, used: u32) {
        let lanes = S::f32s::LEN;
        for first in (0..MAX_LANES).step_by(lanes) {
            if used >> first & ((1 << lanes) - 1) != 0 {
                for spare in (first..first + lanes).filter(|row| used >> row & 1 == 0) {
                    self.set(spare, [&Tone::FLAT; 2], &FilterState::default());
                }
                self.run_group(simd, first);
            }
        }
    }

    /// Filters one vector of rows.
    #[inline(always)]
    fn run_group<S: Simd>(&mut self, simd: S, first: usize) {
        let blank = [S::f32s::splat(simd, 0.0); TILE];
        let (mut tones, mut state_tile, mut sent) = (blank, blank, blank);
        read_tile(simd, &self.tones[first..], 0, &mut tones);
        read_tile(simd, &self.states[first..], 0, &mut state_tile);
        let (from, to) = (
            ToneLanes::<S>::of(&tones),
            ToneLanes::<S>::of(&tones[TILE / 2..]),
        );
        let states = state_tile.as_chunks_mut().0;

        let on = [from.low_pass.simd_lt(0.5), to.low_pass.simd_lt(0.5)];
        let (cutoffs, response) = (
            [from.low_pass, to.low_pass],
            Pass::<S, false>::new(simd, on),
        );
        let mut low_pass = Stage::new(simd, on, cutoffs, response, states[0]);

        let on = [from.high_pass.simd_gt(0.0), to.high_pass.simd_gt(0.0)];
        let (cutoffs, response) = (
            [from.high_pass, to.high_pass],
            Pass::<S, true>::new(simd, on),
        );
        let mut high_pass = Stage::new(simd, on, cutoffs, response, states[1]);

        let on = [from.has_shelf(), to.has_shelf()];
        let response = Shelf::new(
            simd,
            on,
            [[from.direct, to.direct], [from.send, to.send]],
            &mut sent,
        );
        let cutoffs = [from.crossover, to.crossover];
        let mut shelf = Stage::new(simd, on, cutoffs, response, states[2]);

        let is_split = shelf.response.is_split;
        let rows = &mut self.direct[first..];
        let is_plain = !(low_pass.glides() || shelf.glides() || is_split);
        // The commonest cases have loops of their own, in which the filter stays in registers.
        match [low_pass.is_used(), high_pass.is_used(), shelf.is_used()] {
            [false, false, false] => {}
            [true, false, false] if is_plain => each_tile(
                simd,
                rows,
                #[inline(always)]
                |tile, start| low_pass.filter::<false>(simd, tile, start),
            ),
            [false, false, true] if is_plain => each_tile(
                simd,
                rows,
                #[inline(always)]
                |tile, start| shelf.filter::<false>(simd, tile, start),
            ),
            _ => each_tile(
                simd,
                rows,
                #[inline(always)]
                |tile, start| {
                    low_pass.run(simd, tile, start);
                    high_pass.run(simd, tile, start);
                    shelf.run(simd, tile, start);
                    if is_split {
                        write_tile(simd, shelf.response.sent, &mut self.send[first..], start);
                    }
                },
            ),
        }
        states[0] = low_pass.finish(simd);
        states[1] = high_pass.finish(simd);
        states[2] = shelf.finish(simd);
        write_tile(simd, &state_tile, &mut self.states[first..], 0);
        self.is_split[first..first + S::f32s::LEN].fill(is_split);
    }
}

/// A [`Tone`] in each lane.
struct ToneLanes<S: Simd> {
    low_pass: S::f32s,
    high_pass: S::f32s,
    crossover: S::f32s,
    direct: [S::f32s; 2],
    send: [S::f32s; 2],
}

impl<S: Simd> ToneLanes<S> {
    #[inline(always)]
    fn of(fields: &[S::f32s]) -> Self {
        Self {
            low_pass: fields[0],
            high_pass: fields[1],
            crossover: fields[2],
            direct: [fields[3], fields[4]],
            send: [fields[5], fields[6]],
        }
    }

    #[inline(always)]
    fn has_shelf(&self) -> S::mask32s {
        let ([a, b], [c, d]) = (self.direct, self.send);
        a.simd_ne(1.0) | b.simd_ne(1.0) | c.simd_ne(1.0) | d.simd_ne(1.0)
    }
}
