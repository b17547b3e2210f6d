//! The detail of a spectrum: equal partitions, each the sum of up to eight passes of vectors.

use std::ops::Range;

use super::codebook::Codebook;
use super::{Channel, read_index};
use crate::bits::Bits;

const PASSES: usize = 8;

#[derive(PartialEq)]
enum Kind {
    /// A vector's values are spread across its partition.
    Spread,
    /// They are side by side.
    Plain,
    /// As `Plain`, with the channels interleaved into one.
    Woven,
}

pub(super) struct Residue {
    kind: Kind,
    coded: Range<usize>,
    partition: usize,
    /// Codes the classes of several partitions at once.
    class_book: usize,
    /// Each class's book for each pass.
    classes: Vec<[Option<usize>; PASSES]>,
}

impl Residue {
    pub(super) fn new(bits: &mut Bits, books: &[Codebook]) -> Option<Self> {
        let kind = [Kind::Spread, Kind::Plain, Kind::Woven]
            .into_iter()
            .nth(bits.read(16) as usize)?;
        let [start, end, partition] = [24; 3].map(|width| bits.read(width) as usize);
        let count = bits.read(6) + 1;
        let class_book = read_index(bits, 8, books.len())?;
        let passes: Vec<_> = (0..count)
            .map(|_| bits.read(3) | if bits.flag() { bits.read(5) << 3 } else { 0 })
            .collect();
        let mut classes = vec![[None; PASSES]; passes.len()];
        for (class, passes) in classes.iter_mut().zip(passes) {
            for pass in (0..PASSES).filter(|pass| passes >> pass & 1 == 1) {
                class[pass] = Some(read_index(bits, 8, books.len())?);
            }
        }
        Some(Self {
            kind,
            coded: start..end,
            partition: partition + 1,
            class_book,
            classes,
        })
    }

    /// Fills the spectra of `channels`, which begin as zero, until the packet ends.
    pub(super) fn read(
        &self,
        bits: &mut Bits,
        books: &[Codebook],
        mut channels: Vec<&mut Channel>,
        woven: &mut Vec<f32>,
    ) {
        if !channels.iter().any(|channel| channel.has_residue) {
            return;
        }
        if self.kind != Kind::Woven {
            channels.retain(|channel| channel.has_residue);
            let spectra = channels.into_iter().map(|channel| &mut channel.spectrum);
            self.read_passes(bits, books, &mut spectra.collect::<Vec<_>>());
            return;
        }
        let count = channels.len();
        woven.clear();
        woven.resize(count * channels[0].spectrum.len(), 0.0);
        self.read_passes(bits, books, &mut [woven]);
        for (number, channel) in channels.into_iter().enumerate() {
            for (value, frame) in channel.spectrum.iter_mut().zip(woven.chunks_exact(count)) {
                *value = frame[number];
            }
        }
    }

    fn read_passes(
        &self,
        bits: &mut Bits,
        books: &[Codebook],
        spectra: &mut [&mut Vec<f32>],
    ) -> Option<()> {
        let length = self
            .coded
            .end
            .min(spectra[0].len())
            .saturating_sub(self.coded.start);
        let partitions = length / self.partition;
        let class_book = &books[self.class_book];
        let group = class_book.dimensions;
        let mut classes = vec![vec![0_u8; partitions.next_multiple_of(group)]; spectra.len()];
        for pass in 0..PASSES {
            for partition in 0..partitions {
                if pass == 0 && partition % group == 0 {
                    for classes in &mut classes {
                        let mut digits = class_book.number(bits)?;
                        for class in classes[partition..][..group].iter_mut().rev() {
                            *class = (digits % self.classes.len()) as u8;
                            digits /= self.classes.len();
                        }
                    }
                }
                let start = self.coded.start + partition * self.partition;
                for (spectrum, classes) in spectra.iter_mut().zip(&classes) {
                    if let Some(book) = self.classes[usize::from(classes[partition])][pass] {
                        self.add(bits, &books[book], &mut spectrum[start..][..self.partition])?;
                    }
                }
            }
        }
        Some(())
    }

    fn add(&self, bits: &mut Bits, book: &Codebook, partition: &mut [f32]) -> Option<()> {
        let add = |(sum, value): (&mut f32, &f32)| *sum += value;
        if self.kind == Kind::Spread {
            let stride = partition.len() / book.dimensions;
            for first in 0..stride {
                partition[first..]
                    .iter_mut()
                    .step_by(stride)
                    .zip(book.vector(bits)?)
                    .for_each(add);
            }
        } else {
            for sums in partition.chunks_mut(book.dimensions) {
                sums.iter_mut().zip(book.vector(bits)?).for_each(add);
            }
        }
        Some(())
    }
}
