//! Decodes PS-ADPCM. A seek resumes from a remembered history, since no block stands alone.

use std::io;

use super::Layout;
use crate::Samples;
use crate::codec::ps_adpcm::{self, BLOCK_FRAMES, History};
use crate::input::Input;
use crate::seek_index::SeekIndex;
use crate::stream::{Run, Stream};

pub(super) struct Blocks {
    layout: Layout,
    /// The frame that `histories` lead up to.
    next: u64,
    histories: Vec<History>,
    index: SeekIndex<Vec<History>>,
}

impl Blocks {
    pub(super) fn new(layout: Layout) -> Self {
        let histories = vec![History::default(); layout.channels.into()];
        Self {
            layout,
            next: 0,
            index: SeekIndex::new(histories.clone()),
            histories,
        }
    }

    fn decode_next(&mut self, input: &mut Input, out: &mut Vec<i16>) -> io::Result<Run> {
        let mut run = Run {
            first: self.next,
            damage: None,
        };
        let mut histories = self.histories.clone();
        let channels = histories.len();
        out.clear();
        for (channel, history) in histories.iter_mut().enumerate() {
            let blocks = self
                .layout
                .read(input, channel, self.next / BLOCK_FRAMES as u64)?;
            out.resize(blocks.len() * BLOCK_FRAMES * channels, 0);
            for (block, frames) in blocks.iter().zip(out.chunks_mut(BLOCK_FRAMES * channels)) {
                let Some(samples) = ps_adpcm::decode(block, history) else {
                    run.damage = Some("damaged ADPCM blocks");
                    continue;
                };
                for (frame, sample) in frames.chunks_mut(channels).zip(samples) {
                    frame[channel] = sample;
                }
            }
        }
        self.next += (out.len() / channels) as u64;
        self.index.note(self.next, &histories);
        self.histories = histories;
        Ok(run)
    }
}

impl Stream for Blocks {
    fn load(&mut self, input: &mut Input, frame: u64, out: &mut Samples) -> io::Result<Run> {
        let Samples::I16(out) = out else {
            unreachable!("PS-ADPCM fits 16 bits");
        };
        let place = self.index.before(frame + 1);
        if !(place.0..=frame).contains(&self.next) {
            (self.next, self.histories) = place.clone();
        }
        loop {
            let run = self.decode_next(input, out)?;
            if self.next > frame {
                return Ok(run);
            }
        }
    }
}
