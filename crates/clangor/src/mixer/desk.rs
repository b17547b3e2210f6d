//! What voices share while they render. A voice with a filter leaves each channel in a row of the filter bank,
//! and the rows are filtered and mixed together when it is full.

use clangor_dsp::{Block, FilterBank, FilterState, Kernels, Resampler, Tone};

use super::steering::Spread;
use super::{Strips, Voices};

/// Where one channel of one voice goes.
#[derive(Clone, Copy, Default)]
pub(super) struct Line {
    pub voice: usize,
    pub channel: usize,
    pub bus: usize,
    /// At the start of the block, and at its end.
    pub spreads: [Spread; 2],
}

impl Line {
    #[inline]
    pub fn mix(&self, kernels: Kernels, direct: &Block, sent: &Block, strips: &mut Strips) {
        let [from, to] = &self.spreads;
        let outlet = strips.outlet(self.bus);
        let (speakers, send) = outlet.split_at_mut(outlet.len() - 1);
        kernels.spread(direct, &from.speakers, &to.speakers, speakers);
        if from.send != 0.0 || to.send != 0.0 {
            kernels.spread(sent, &[from.send], &[to.send], send);
        }
    }
}

pub(super) struct Desk {
    pub kernels: Kernels,
    pub resampler: Resampler,
    /// One channel of one voice that has no filter, before its gains.
    pub dry: Block,
    pub rows: Rows,
}

pub(super) struct Rows {
    pub filters: FilterBank,
    lines: [Line; FilterBank::ROWS],
}

impl Desk {
    pub fn new(kernels: Kernels) -> Self {
        Self {
            kernels,
            resampler: Resampler::new(kernels),
            dry: Block::SILENT,
            rows: Rows {
                filters: FilterBank::new(kernels),
                lines: Default::default(),
            },
        }
    }

    pub fn free_rows(&self) -> usize {
        FilterBank::ROWS - self.rows.filters.len()
    }

    /// Filters and mixes the rows that are taken, and gives each voice its new state.
    pub fn flush(&mut self, voices: &mut Voices, strips: &mut Strips) {
        let Rows { filters, lines } = &mut self.rows;
        filters.run();
        for (row, line) in lines[..filters.len()].iter().enumerate() {
            let (direct, sent, state) = filters.output(row);
            line.mix(self.kernels, direct, sent, strips);
            if let Some(voice) = voices.at(line.voice) {
                voice.filters[line.channel] = state;
            }
        }
        filters.clear();
    }
}

impl Rows {
    /// Takes a row, and returns it to be filled.
    #[inline]
    pub fn add(&mut self, line: &Line, tones: [&Tone; 2], state: &FilterState) -> &mut Block {
        self.lines[self.filters.len()] = *line;
        self.filters.add(tones[0], tones[1], state)
    }
}
