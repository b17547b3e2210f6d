//! What voices share while they render. A voice with a filter leaves each line in a row of the filter bank,
//! and the rows are filtered and mixed together when it is full.

use clangor_dsp::{Block, FilterBank, FilterState, Kernels, Resampler, Resonance, Tone};

use super::articulation::Contour;
use super::binaural::Binaural;
use super::racks::RackId;
use super::steering::Spread;
use super::{Racks, Steering, Strips, Voices};
use crate::Layout;
use crate::layout::Gains;

/// Everywhere that a voice can go.
pub(super) struct Outlets<'a> {
    pub strips: &'a mut Strips,
    pub racks: &'a mut Racks,
    pub binaural: Option<&'a mut Binaural>,
}

impl Outlets<'_> {
    /// A bus's speakers, if there are two and voices are panned between them.
    #[inline(always)]
    pub fn pair(&mut self, bus: usize) -> Option<&mut [Block; 2]> {
        let (_, speakers) = self.strips.outlet(bus).split_last_mut()?;
        speakers.try_into().ok().filter(|_| self.binaural.is_none())
    }
}

/// Where one reading of one voice goes: a channel, or one ear's hearing of it.
#[derive(Clone, Copy, Default)]
pub(super) struct Line {
    pub voice: usize,
    /// Its place among the voice's lines.
    pub number: usize,
    pub bus: usize,
    /// At the start of the block, and at its end.
    pub spreads: [Spread; 2],
    pub finish: Option<Finish>,
}

/// What a note's line needs after its filters.
#[derive(Clone, Copy)]
pub(super) struct Finish {
    /// Whether it has a level for each frame.
    has_levels: bool,
    rack: Option<RackId>,
    /// What it sends there, at the start of the block and at its end.
    effects: [[f32; 2]; 2],
}

impl Finish {
    /// For one of a note's `lines`.
    #[inline(always)]
    pub fn of(contour: &Contour, steerings: [&Steering; 2], lines: usize) -> Self {
        let mut effects = [[0.0; 2]; 2];
        for (end, effects) in effects.iter_mut().enumerate() {
            // The bits of gains that are not negative order as they do.
            let loudest = (steerings[end].speakers.iter())
                .fold(0, |most, gain| gain.abs().to_bits().max(most));
            let level = f32::from_bits(loudest) * contour.level(end) / lines as f32;
            let [chorus, reverb] = contour.placings[end].effects;
            *effects = [chorus * level, reverb * level];
        }
        Self {
            has_levels: contour.levels.is_none(),
            rack: contour.placings[1].rack,
            effects,
        }
    }
}

impl Line {
    #[inline]
    pub fn has_levels(&self) -> bool {
        self.finish.is_some_and(|finish| finish.has_levels)
    }

    #[inline(always)]
    pub fn mix(&self, kernels: Kernels, direct: &Block, sent: &Block, outlets: &mut Outlets) {
        let [from, to] = &self.spreads;
        let binaural =
            (outlets.binaural.as_mut()).filter(|binaural| binaural.is_placed(self.voice));
        let is_placed = binaural.is_some();
        if let Some(binaural) = binaural {
            let gains = [from.speakers[0], to.speakers[0]];
            binaural.add(self.voice, self.bus, direct, gains, outlets.strips);
        }
        let outlet = outlets.strips.outlet(self.bus);
        let (speakers, send) = outlet.split_at_mut(outlet.len() - 1);
        if !is_placed {
            kernels.spread(direct, &from.speakers, &to.speakers, speakers);
        }
        if from.send != 0.0 || to.send != 0.0 {
            kernels.spread(sent, &[from.send], &[to.send], send);
        }
        if let Some(Finish {
            rack: Some(rack),
            effects,
            ..
        }) = &self.finish
        {
            outlets.racks.feed(kernels, *rack, direct, effects);
        }
    }
}

pub(super) struct Desk {
    pub kernels: Kernels,
    pub resampler: Resampler,
    /// One line of one voice that has no filter, before its gains.
    pub dry: Block,
    /// One note's level on each frame.
    pub levels: Block,
    /// Each speaker's share of the left ear, and of the right.
    pub sides: [Gains; 2],
    pub rows: Rows,
}

pub(super) struct Rows {
    pub filters: FilterBank,
    lines: [Line; FilterBank::ROWS],
    levels: [Block; FilterBank::ROWS],
}

impl Desk {
    pub fn new(kernels: Kernels, layout: Layout) -> Self {
        Self {
            kernels,
            resampler: Resampler::new(kernels),
            dry: Block::SILENT,
            levels: Block::SILENT,
            sides: [[1.0, 0.0], [0.0, 1.0]].map(|side| layout.by_side(side)),
            rows: Rows {
                filters: FilterBank::new(kernels),
                lines: Default::default(),
                levels: [Block::SILENT; _],
            },
        }
    }

    #[inline]
    pub fn free_rows(&self) -> usize {
        FilterBank::ROWS - self.rows.filters.len()
    }

    /// Filters and mixes the rows that are taken, and gives each voice its new state.
    pub fn flush(&mut self, voices: &mut Voices, outlets: &mut Outlets) {
        self.kernels.run(
            #[inline(always)]
            || self.mix_rows(voices, outlets),
        );
    }

    #[inline(always)]
    fn mix_rows(&mut self, voices: &mut Voices, outlets: &mut Outlets) {
        let Rows {
            filters,
            lines,
            levels,
        } = &mut self.rows;
        filters.run();
        for (row, (line, levels)) in lines[..filters.len()].iter().zip(levels).enumerate() {
            let (mut direct, mut sent, state) = filters.output(row);
            if line.has_levels() {
                self.dry.clone_from(levels);
                self.kernels.scale(&mut self.dry, direct);
                self.kernels.scale(levels, sent);
                (direct, sent) = (&self.dry, levels);
            }
            line.mix(self.kernels, direct, sent, outlets);
            if let Some(voice) = voices.at(line.voice) {
                voice.filters[line.number] = state;
            }
        }
        filters.clear();
    }
}

impl Rows {
    /// Takes the next row, which has been filled.
    #[inline(always)]
    pub fn add(
        &mut self,
        line: &Line,
        [from, to]: [&Tone; 2],
        has_tone: bool,
        resonance: Option<&Resonance>,
        levels: &Block,
        state: &FilterState,
    ) {
        let row = self.filters.len();
        self.lines[row] = *line;
        if line.has_levels() {
            self.levels[row].clone_from(levels);
        }
        match resonance {
            Some(resonance) => {
                self.filters
                    .add_resonant(has_tone.then_some([from, to]), resonance, state)
            }
            None => self.filters.add(from, to, state),
        };
    }
}
