//! Placed voices, for headphones. A voice is delayed for its farther ear, and then only panned: into a few filters for
//! each ear. Those are run once for each bus that has a buffer, however many voices there are.

use std::mem;
use std::sync::Arc;

use clangor_dsp::{BLOCK, Block, DELAY_SLEW, Kernels};

use super::Strips;
use crate::geometry::Vec3;
use crate::hrtf::{Head, Response};

/// Where the voice in one slot of the pool is, and what the ears remember of it. That outlasts the voice, since the
/// farther ear has yet to hear its end.
pub(super) struct Trail {
    /// How far it is to the right of its listener, above and behind. `None` for a 2D sound.
    pub place: Option<Vec3>,
    /// Whether the slot has a new voice, so that the rest of this is another's.
    pub is_new: bool,
    pub bus: usize,
    /// At the end of the last block, unless the history is silent.
    response: Option<Response>,
    triangle: u32,
    /// Whether it has been mixed in this block.
    is_mixed: bool,
    history: Box<[f32]>,
}

impl Trail {
    pub fn new(head: &Head) -> Self {
        Self {
            place: None,
            is_new: false,
            bus: 0,
            response: None,
            triangle: 0,
            is_mixed: false,
            history: vec![0.0; head.delay_history()].into(),
        }
    }
}

/// The inputs of one bus's filters.
pub(super) struct Feeds {
    /// For the left ear and for the right, one for each filter.
    blocks: [Box<[Block]>; 2],
    histories: Box<[f32]>,
    /// The frames until the filters have nothing left to give.
    ringing: usize,
}

impl Feeds {
    pub fn new(head: &Head) -> Self {
        Self {
            blocks: [(); 2].map(|()| vec![Block::SILENT; head.filters.len()].into()),
            histories: vec![0.0; 2 * head.filters.len() * head.filter_history()].into(),
            ringing: 0,
        }
    }

    pub fn inherit(&mut self, old: &Self) {
        self.histories.copy_from_slice(&old.histories);
        self.ringing = old.ringing;
    }
}

pub(super) struct Binaural {
    kernels: Kernels,
    head: Arc<Head>,
    /// Those of the pool, which lends them for the length of a mix.
    pub trails: Box<[Trail]>,
    /// The slot and the bus of the voice whose lines are being added to `sum`. A voice's lines come together.
    open: Option<(usize, usize)>,
    sum: Block,
    late: Block,
    /// Room for any history and a block.
    line: Box<[f32]>,
    is_ringing: bool,
}

impl Binaural {
    pub fn new(kernels: Kernels, head: Arc<Head>) -> Self {
        Self {
            kernels,
            trails: Box::default(),
            open: None,
            sum: Block::SILENT,
            late: Block::SILENT,
            line: vec![0.0; head.delay_history().max(head.filter_history()) + BLOCK].into(),
            is_ringing: false,
            head,
        }
    }

    pub fn is_ringing(&self) -> bool {
        self.is_ringing
    }

    #[inline]
    pub fn is_placed(&self, slot: usize) -> bool {
        self.trails[slot].place.is_some()
    }

    /// Takes one line of a placed voice, with its gain at the start of the block and at the end.
    #[inline(never)]
    pub fn add(
        &mut self,
        slot: usize,
        bus: usize,
        block: &Block,
        [from, to]: [f32; 2],
        strips: &mut Strips,
    ) {
        if self.open != Some((slot, bus)) {
            self.close(strips);
            if mem::take(&mut self.trails[slot].is_new) {
                self.ring_out(slot, strips);
                self.trails[slot].response = None;
            }
            self.open = Some((slot, bus));
        }
        (self.kernels).spread(block, &[from], &[to], std::slice::from_mut(&mut self.sum));
    }

    /// Adds all that has been placed to the buses. The slots from `used` on have never had a voice.
    pub fn finish(&mut self, used: usize, strips: &mut Strips) {
        self.close(strips);
        for slot in 0..used {
            if !mem::take(&mut self.trails[slot].is_mixed) {
                self.ring_out(slot, strips);
            }
        }
        self.is_ringing = false;
        let length = self.head.filter_history();
        for bus in 0..strips.feeds.len() {
            if strips.feeds[bus].ringing == 0 {
                continue;
            }
            let (feeds, speakers) = strips.feeds_and_outlet(bus);
            let ears = feeds
                .blocks
                .iter_mut()
                .zip(feeds.histories.chunks_mut(self.head.filters.len() * length));
            for ((blocks, histories), speaker) in ears.zip(speakers) {
                let inputs = blocks.iter_mut().zip(histories.chunks_mut(length));
                for ((block, history), taps) in inputs.zip(&self.head.filters) {
                    let line = advance(history, block, &mut self.line);
                    self.kernels.convolve(line, taps, speaker);
                    *block = Block::SILENT;
                }
            }
            feeds.ringing = feeds.ringing.saturating_sub(BLOCK);
            self.is_ringing |= feeds.ringing > 0;
        }
    }

    /// Mixes the voice whose lines have been summed.
    fn close(&mut self, strips: &mut Strips) {
        let Some((slot, bus)) = self.open.take() else {
            return;
        };
        let trail = &mut self.trails[slot];
        let place = trail.place.unwrap_or_default();
        let mut to = self.kernels.run(
            #[inline(always)]
            || self.head.response(place, &mut trail.triangle),
        );
        let from = trail.response.unwrap_or(to);
        to.lag = to.lag.max(from.lag - DELAY_SLEW).min(from.lag + DELAY_SLEW);
        (trail.response, trail.bus, trail.is_mixed) = (Some(to), bus, true);
        self.pan(slot, [&from, &to], strips);
        self.sum = Block::SILENT;
    }

    /// Lets the farther ear hear the last of a voice that has stopped. The sum must be silent.
    fn ring_out(&mut self, slot: usize, strips: &mut Strips) {
        if let Some(response) = self.trails[slot].response {
            self.pan(slot, [&response; 2], strips);
            let trail = &mut self.trails[slot];
            if trail.history.iter().all(|&sample| sample == 0.0) {
                trail.response = None;
            }
        }
    }

    fn pan(&mut self, slot: usize, [from, to]: [&Response; 2], strips: &mut Strips) {
        let trail = &mut self.trails[slot];
        let line = advance(&mut trail.history, &self.sum, &mut self.line);
        let feeds = strips.feeds_of_outlet(trail.bus);
        feeds.ringing = BLOCK + self.head.filter_history();
        for (ear, side) in [1.0, -1.0].into_iter().enumerate() {
            let delays = [from.lag, to.lag].map(|lag| (lag * side).max(0.0));
            let heard = if delays == [0.0; 2] {
                &self.sum
            } else {
                self.kernels.delay(line, delays, &mut self.late);
                &self.late
            };
            (self.kernels).spread(
                heard,
                &from.gains[ear],
                &to.gains[ear],
                &mut feeds.blocks[ear],
            );
        }
    }
}

/// Returns the history and then the block, as one line in `room`, and moves the history on.
#[inline]
fn advance<'a>(history: &mut [f32], block: &Block, room: &'a mut [f32]) -> &'a [f32] {
    let (line, length) = (&mut room[..history.len() + BLOCK], history.len());
    line[..length].copy_from_slice(history);
    line[length..].copy_from_slice(&block[..]);
    history.copy_from_slice(&line[BLOCK..]);
    line
}
