//! The Vorbis I codec.
//!
//! Symphonia's decoder holds 1.7 MiB of tables for an ordinary file, which is more than a whole
//! stream may. This one keeps only the codebook entries that are in use.
//!
//! | Module | Job |
//! |---|---|
//! | `setup` | The setup header |
//! | `codebook` | Huffman codes, and the vectors that they stand for |
//! | `floor` | The outline of a channel's spectrum |
//! | `residue` | Its detail |
//! | `mdct` | Spectra to samples |

mod codebook;
mod floor;
mod mdct;
mod residue;
mod setup;

pub(crate) use setup::{Fault, Setup};

use crate::Samples;
use crate::bits::Bits;
use crate::packets::PacketCodec;
use mdct::Mdct;

/// The width of a field that holds up to `largest`.
fn bits_for(largest: usize) -> u32 {
    usize::BITS - largest.leading_zeros()
}

/// A field that must be less than `count`.
fn read_index(bits: &mut Bits, width: u32, count: usize) -> Option<usize> {
    Some(bits.read(width) as usize).filter(|index| *index < count)
}

/// A list whose length, less one, comes first in `width` bits.
fn read_list<T>(
    bits: &mut Bits,
    width: u32,
    mut item: impl FnMut(&mut Bits) -> Option<T>,
) -> Option<Vec<T>> {
    (0..=bits.read(width)).map(|_| item(bits)).collect()
}

#[derive(Clone, Default)]
struct Channel {
    /// The heights of the floor's points; empty if the channel is silent.
    floor: Vec<i32>,
    has_residue: bool,
    spectrum: Vec<f32>,
    /// The second half of the last block, with no window; empty if there was none.
    tail: Vec<f32>,
}

pub(crate) struct Vorbis {
    setup: Setup,
    /// For short blocks and for long.
    transforms: [Mdct; 2],
    channels: Vec<Channel>,
    /// The channel for each place in an output frame.
    order: Vec<usize>,
    scratch: Vec<f32>,
}

impl Vorbis {
    pub(crate) fn new(setup: Setup, order: Vec<usize>) -> Self {
        Self {
            transforms: setup.modes.block_sizes.map(Mdct::new),
            setup,
            channels: vec![Channel::default(); order.len()],
            order,
            scratch: Vec::new(),
        }
    }

    /// A packet may end early, and what is missing is then zero.
    fn read_spectra(&mut self, bits: &mut Bits, mapping: usize, length: usize) {
        let Setup {
            books,
            floors,
            residues,
            mappings,
            ..
        } = &self.setup;
        let (mapping, channels) = (&mappings[mapping], &mut self.channels);
        let floor_of = |channel: usize| &floors[mapping.submaps[mapping.submap_of[channel]].floor];
        for (number, channel) in channels.iter_mut().enumerate() {
            if floor_of(number)
                .read(bits, books, &mut channel.floor)
                .is_none()
            {
                channel.floor.clear();
            }
            channel.has_residue = !channel.floor.is_empty();
            channel.spectrum.clear();
            channel.spectrum.resize(length, 0.0);
        }
        for &[magnitude, angle] in &mapping.couplings {
            let either = channels[magnitude].has_residue || channels[angle].has_residue;
            (channels[magnitude].has_residue, channels[angle].has_residue) = (either, either);
        }
        for (number, submap) in mapping.submaps.iter().enumerate() {
            let members = channels.iter_mut().zip(&mapping.submap_of);
            let members = members.filter_map(|(channel, of)| (*of == number).then_some(channel));
            residues[submap.residue].read(bits, books, members.collect(), &mut self.scratch);
        }
        for pair in mapping.couplings.iter().rev() {
            let [magnitudes, angles] = channels.get_disjoint_mut(*pair).expect("checked in setup");
            for (magnitude, angle) in magnitudes.spectrum.iter_mut().zip(&mut angles.spectrum) {
                let signed = if *magnitude > 0.0 { *angle } else { -*angle };
                (*magnitude, *angle) = match *angle > 0.0 {
                    true => (*magnitude, *magnitude - signed),
                    false => (*magnitude + signed, *magnitude),
                };
            }
        }
        for (number, channel) in channels.iter_mut().enumerate() {
            floor_of(number).apply(&mut channel.floor, &mut channel.spectrum);
        }
    }
}

impl PacketCodec for Vorbis {
    /// A packet overlaps only the one before it.
    fn pre_roll(&self) -> u64 {
        self.setup.modes.block_sizes[1] as u64 / 2
    }

    fn reset(&mut self) {
        self.channels
            .iter_mut()
            .for_each(|channel| channel.tail.clear());
    }

    fn decode(&mut self, bytes: &[u8], out: &mut Samples) -> Option<usize> {
        let bits = &mut Bits::new(bytes);
        let mode = self.setup.modes.read(bits)?;
        let half = self.setup.modes.size(mode) / 2;
        self.read_spectra(bits, mode.mapping, half);

        let (out, count) = (out.floats(), self.order.len());
        for (place, channel) in self.order.iter().enumerate() {
            let Channel { spectrum, tail, .. } = &mut self.channels[*channel];
            self.transforms[usize::from(mode.long)].invert(spectrum, &mut self.scratch);
            let (head, next_tail) = self.scratch.split_at(half);
            if !tail.is_empty() {
                out.resize((tail.len() + half) / 2 * count, 0.0);
                let shorter = &self.transforms[usize::from(mode.long && tail.len() == half)];
                shorter.overlap(tail, head, out[place..].iter_mut().step_by(count));
            }
            next_tail.clone_into(tail);
        }
        Some(bytes.len())
    }
}
