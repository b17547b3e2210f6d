//! The setup header, which holds every table that the packets refer to.

use super::codebook::Codebook;
use super::floor::Floor;
use super::residue::Residue;
use super::{bits_for, read_index, read_list};
use crate::bits::Bits;

/// Why a header cannot be used.
pub(crate) enum Fault {
    Damaged,
    /// It has the kind of floor that only the earliest encoders wrote.
    FloorZero,
}

/// Every index in it is in range.
pub(crate) struct Setup {
    pub(super) books: Vec<Codebook>,
    pub(super) floors: Vec<Floor>,
    pub(super) residues: Vec<Residue>,
    pub(super) mappings: Vec<Mapping>,
    pub(crate) modes: Modes,
}

impl Setup {
    pub(crate) fn read(
        packet: &[u8],
        channels: usize,
        block_sizes: [usize; 2],
    ) -> Result<Self, Fault> {
        let mut fault = Fault::Damaged;
        let mut read = || {
            let bits = &mut Bits::new(packet.strip_prefix(b"\x05vorbis")?);
            let mut allowance = Codebook::ALLOWANCE;
            let books = read_list(bits, 8, |bits| Codebook::read(bits, &mut allowance))?;
            let _time_transforms = read_list(bits, 6, |bits| read_index(bits, 16, 1))?;
            let floors = read_list(bits, 6, |bits| {
                if read_index(bits, 16, 2)? == 0 {
                    fault = Fault::FloorZero;
                    return None;
                }
                Floor::new(bits, books.len())
            })?;
            let residues = read_list(bits, 6, |bits| Residue::new(bits, &books))?;
            let mappings = read_list(bits, 6, |bits| {
                Mapping::read(bits, channels, floors.len(), residues.len())
            })?;
            let list = read_list(bits, 6, |bits| {
                let long = bits.flag();
                let _window_and_transform = read_index(bits, 32, 1)?;
                let mapping = read_index(bits, 8, mappings.len())?;
                Some(Mode { long, mapping })
            })?;
            let modes = Modes { list, block_sizes };
            bits.flag().then_some(Self {
                books,
                floors,
                residues,
                mappings,
                modes,
            })
        };
        read().ok_or(fault)
    }
}

/// Which floor and residue each channel has.
pub(super) struct Mapping {
    /// Pairs of channels that are coded as a magnitude and an angle.
    pub(super) couplings: Vec<[usize; 2]>,
    pub(super) submap_of: Vec<usize>,
    pub(super) submaps: Vec<Submap>,
}

pub(super) struct Submap {
    pub(super) floor: usize,
    pub(super) residue: usize,
}

impl Mapping {
    fn read(bits: &mut Bits, channels: usize, floors: usize, residues: usize) -> Option<Self> {
        let _kind = read_index(bits, 16, 1)?;
        let count = if bits.flag() {
            bits.read(4) as usize + 1
        } else {
            1
        };
        let pair = |bits: &mut Bits| {
            let mut channel = || read_index(bits, bits_for(channels - 1), channels);
            Some([channel()?, channel()?]).filter(|[first, second]| first != second)
        };
        let couplings = if bits.flag() {
            read_list(bits, 8, pair)?
        } else {
            Vec::new()
        };
        let _reserved = read_index(bits, 2, 1)?;
        let width = if count > 1 { 4 } else { 0 };
        let submap_of = (0..channels)
            .map(|_| read_index(bits, width, count))
            .collect::<Option<_>>()?;
        let submaps = (0..count).map(|_| {
            bits.skip(8);
            let floor = read_index(bits, 8, floors)?;
            let residue = read_index(bits, 8, residues)?;
            Some(Submap { floor, residue })
        });
        Some(Self {
            couplings,
            submap_of,
            submaps: submaps.collect::<Option<_>>()?,
        })
    }
}

#[derive(Clone, Copy)]
pub(super) struct Mode {
    pub(super) long: bool,
    pub(super) mapping: usize,
}

/// The kinds of packet that a stream has.
#[derive(Clone)]
pub(crate) struct Modes {
    list: Vec<Mode>,
    /// Short and long.
    pub(super) block_sizes: [usize; 2],
}

impl Modes {
    /// The size of the block in `packet`, if it is audio.
    pub(crate) fn block_size(&self, packet: &[u8]) -> Option<usize> {
        self.read(&mut Bits::new(packet))
            .map(|mode| self.size(mode))
    }

    pub(super) fn size(&self, mode: Mode) -> usize {
        self.block_sizes[usize::from(mode.long)]
    }

    /// Reads the start of a packet, if it is audio.
    pub(super) fn read(&self, bits: &mut Bits) -> Option<Mode> {
        let _kind = read_index(bits, 1, 1)?;
        let mode = self.list[read_index(bits, bits_for(self.list.len() - 1), self.list.len())?];
        if mode.long {
            // The sizes of its neighbours, which the neighbours give too.
            bits.skip(2);
        }
        (!bits.overran()).then_some(mode)
    }
}
