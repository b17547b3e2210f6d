//! The buses, as the mixer has them. Only `Root`, and a bus with an effect or a meter, is mixed in a buffer
//! of its own. The voices of any other go straight to the nearest such bus above.
//!
//! Gains are already in the voices. The send is one more channel, so it has the same effects as the speakers.

use clangor_dsp::{BLOCK, Block, Compression, Compressor, FilterBank, FilterState, Tone};

use super::binaural::Feeds;
use super::steering::tone_towards;
use crate::hrtf::Head;
use crate::layout::MAX_CHANNELS;
use crate::{Layout, Meter};

/// The time constant of a meter's RMS, in seconds.
const AVERAGING: f32 = 0.1;
/// A level or a gain under this is 0.
const NOTHING: f32 = 1e-9;

#[derive(Clone, Copy)]
struct Strip {
    parent: Option<usize>,
    /// The bus whose buffer takes its audio in this block.
    outlet: usize,
    /// At the start of the block, and at its end.
    tones: [Tone; 2],
    filters: [FilterState; MAX_CHANNELS + 1],
    compression: Option<Compression>,
    compressor: Compressor,
    /// The gain that its voices have from this bus and those above, which the compressor must not hear.
    gain: f32,
    last_gain: f32,
    meter: Option<Meter>,
}

impl Strip {
    fn is_filtered(&self) -> bool {
        !self.tones.iter().all(Tone::is_flat)
    }
}

pub(crate) struct Strips {
    /// Parents come before their children.
    strips: Box<[Strip]>,
    /// For each bus, the speakers and then the send.
    blocks: Box<[Block]>,
    width: usize,
    /// For each bus, if the output is binaural.
    pub(super) feeds: Box<[Feeds]>,
}

impl Strips {
    pub fn new(
        parents: impl Iterator<Item = Option<usize>>,
        layout: Layout,
        head: Option<&Head>,
    ) -> Self {
        let strip = |parent| Strip {
            parent,
            outlet: 0,
            tones: [Tone::FLAT; 2],
            filters: Default::default(),
            compression: None,
            compressor: Compressor::default(),
            gain: 0.0,
            last_gain: 0.0,
            meter: None,
        };
        let (strips, width): (Box<[Strip]>, _) =
            (parents.map(strip).collect(), layout.mixed_speakers() + 1);
        Self {
            blocks: vec![Block::SILENT; strips.len() * width].into(),
            feeds: strips.iter().map_while(|_| head.map(Feeds::new)).collect(),
            strips,
            width,
        }
    }

    /// Takes over the state of one bus from the previous plan's strips.
    pub fn inherit(&mut self, bus: usize, old: &Self, old_bus: usize) {
        self.strips[bus] = Strip {
            parent: self.strips[bus].parent,
            ..old.strips[old_bus]
        };
        if let Some(feeds) = self.feeds.get_mut(bus) {
            feeds.inherit(&old.feeds[old_bus]);
        }
    }

    pub fn start_meter(&mut self, bus: usize) {
        self.strips[bus].meter.get_or_insert_default();
    }

    pub fn meters(&self) -> impl Iterator<Item = (usize, Meter)> {
        (self.strips.iter().enumerate()).filter_map(|(bus, strip)| Some((bus, strip.meter?)))
    }

    /// Sets a bus up for this block, after its parent. Its tone goes `part` of the way to `tone`.
    pub fn set(
        &mut self,
        bus: usize,
        tone: &Tone,
        part: f32,
        compression: Option<Compression>,
        gain: f32,
    ) {
        let above = self.strips[bus]
            .parent
            .map(|parent| self.strips[parent].outlet);
        let strip = &mut self.strips[bus];
        strip.tones = [strip.tones[1], tone_towards(&strip.tones[1], tone, part)];
        // What was mixed at the old gain is still there in this block's ramp, and in the filters after it.
        (strip.compression, strip.gain) =
            (compression, gain.max(strip.last_gain).max(strip.gain * 0.5));
        strip.last_gain = gain;
        if strip.gain < NOTHING {
            strip.gain = 0.0;
        }
        let has_effect = strip.is_filtered() || compression.is_some() || strip.meter.is_some();
        strip.outlet = above.filter(|_| !has_effect).unwrap_or(bus);
        if strip.outlet == bus {
            self.outlet(bus).fill(Block::SILENT);
        }
    }

    /// Makes the next block begin on the tones that it was to end on.
    pub fn settle(&mut self) {
        self.strips
            .iter_mut()
            .for_each(|strip| strip.tones[0] = strip.tones[1]);
    }

    /// Where the voices on a bus are added: the speakers, and then the send.
    #[inline]
    pub(super) fn outlet(&mut self, bus: usize) -> &mut [Block] {
        &mut self.blocks[self.strips[bus].outlet * self.width..][..self.width]
    }

    /// Where the placed voices on a bus are added, if the output is binaural.
    pub(super) fn feeds_of_outlet(&mut self, bus: usize) -> &mut Feeds {
        &mut self.feeds[self.strips[bus].outlet]
    }

    /// A bus's own feeds, and where its filters put them. They may ring on after it has lost its buffer.
    pub(super) fn feeds_and_outlet(&mut self, bus: usize) -> (&mut Feeds, &mut [Block]) {
        let first = self.strips[bus].outlet * self.width;
        (
            &mut self.feeds[bus],
            &mut self.blocks[first..][..self.width],
        )
    }

    /// Passes each buffer but that of `Root` through its effects, and adds it to the one above.
    pub(super) fn gather(&mut self, filters: &mut FilterBank, rate: f32) {
        for bus in (1..self.strips.len()).rev() {
            if self.strips[bus].outlet == bus {
                self.process(bus, filters, rate);
                let outlet = self.strips[bus]
                    .parent
                    .map_or(0, |parent| self.strips[parent].outlet);
                let (earlier, own) = self.blocks.split_at_mut(bus * self.width);
                for (sum, block) in earlier[outlet * self.width..][..self.width]
                    .iter_mut()
                    .zip(&*own)
                {
                    sum.iter_mut()
                        .zip(block.iter())
                        .for_each(|(sum, sample)| *sum += sample);
                }
            }
        }
    }

    pub(super) fn process(&mut self, bus: usize, filters: &mut FilterBank, rate: f32) {
        let (strip, speakers) = (&mut self.strips[bus], self.width - 1);
        let blocks = &mut self.blocks[bus * self.width..][..self.width];
        if strip.is_filtered() {
            for (block, state) in blocks.iter().zip(&strip.filters) {
                filters
                    .add(&strip.tones[0], &strip.tones[1], state)
                    .clone_from(block);
            }
            filters.run();
            for (row, (block, state)) in blocks.iter_mut().zip(&mut strip.filters).enumerate() {
                let (filtered, _, new_state) = filters.output(row);
                block.clone_from(filtered);
                *state = if strip.tones[1].is_flat() {
                    FilterState::default()
                } else {
                    new_state
                };
            }
            filters.clear();
        }
        if let Some(compression) = &strip.compression {
            strip.compressor.process(
                compression,
                if strip.gain > 0.0 {
                    strip.gain.recip()
                } else {
                    0.0
                },
                speakers,
                blocks,
            );
        }
        if let Some(meter) = &mut strip.meter {
            *meter = measure(*meter, &blocks[..speakers], BLOCK as f32 / rate);
        }
    }
}

fn measure(before: Meter, speakers: &[Block], seconds: f32) -> Meter {
    let (mut peaks, mut squares) = ([0.0f32; 16], [0.0f32; 16]);
    for chunk in speakers.iter().flat_map(|block| block.as_chunks::<16>().0) {
        for ((peak, square), sample) in peaks.iter_mut().zip(&mut squares).zip(chunk) {
            (*peak, *square) = (peak.max(sample.abs()), *square + sample * sample);
        }
    }
    let power = squares.iter().sum::<f32>() / (BLOCK * speakers.len()) as f32;
    let kept = libm::expf(-seconds / AVERAGING);
    let flush = |level: f32| if level < NOTHING { 0.0 } else { level };
    Meter {
        peak: flush(
            peaks
                .into_iter()
                .fold(before.peak * libm::exp10f(-seconds), f32::max),
        ),
        rms: flush((power + (before.rms * before.rms - power) * kept).sqrt()),
    }
}
