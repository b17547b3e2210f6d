//! Huffman codes, and the vectors that they stand for.

use super::{bits_for, read_index};
use crate::bits::Bits;

const SYNC: u32 = 0x56_4342;
const LONGEST_CODE: u32 = 32;

/// Codes up to this long are found in one step.
const QUICK_BITS: u32 = 8;

struct Code {
    /// With its first bit uppermost.
    bits: u32,
    length: u32,
    entry: u32,
}

pub(super) struct Codebook {
    pub(super) dimensions: usize,
    /// The entries that are in use, in order of their bits.
    codes: Vec<Code>,
    /// The first code that could begin with each value of the next few bits, and then the last.
    quick: Vec<u32>,
    /// The vector of each code, if the book has vectors.
    vectors: Vec<f32>,
}

impl Codebook {
    /// The most entries and vector values that a header may claim, over all its books.
    pub(super) const ALLOWANCE: usize = 1 << 21;

    pub(super) fn read(bits: &mut Bits, allowance: &mut usize) -> Option<Self> {
        let [sync, dimensions, entries] = [24, 16, 24].map(|width| bits.read(width));
        *allowance =
            allowance.checked_sub((entries as usize).checked_mul(dimensions as usize + 1)?)?;
        if sync != SYNC || dimensions == 0 {
            return None;
        }
        let mut codes = read_lengths(bits, entries)?;
        assign_bits(&mut codes)?;
        codes.sort_by_key(|code| code.bits);
        codes.shrink_to_fit();
        let last_up_to = |prefix: u64| {
            let later =
                codes.partition_point(|code| u64::from(code.bits) <= prefix << (32 - QUICK_BITS));
            later.saturating_sub(1) as u32
        };
        Some(Self {
            dimensions: dimensions as usize,
            quick: (0..=1 << QUICK_BITS).map(last_up_to).collect(),
            vectors: read_vectors(bits, &codes, entries, dimensions)?,
            codes,
        })
    }

    /// Reads a code and gives its place, or `None` at the end of the packet.
    fn find(&self, bits: &mut Bits) -> Option<usize> {
        let next = (bits.peek() as u32).reverse_bits();
        let prefix = (next >> (32 - QUICK_BITS)) as usize;
        let mut place = self.quick[prefix] as usize;
        if self.codes.get(place)?.length > QUICK_BITS {
            let candidates = &self.codes[place + 1..=self.quick[prefix + 1] as usize];
            place += candidates.partition_point(|code| code.bits <= next);
        }
        bits.skip(self.codes[place].length);
        (!bits.overran()).then_some(place)
    }

    pub(super) fn number(&self, bits: &mut Bits) -> Option<usize> {
        self.find(bits)
            .map(|place| self.codes[place].entry as usize)
    }

    pub(super) fn vector(&self, bits: &mut Bits) -> Option<&[f32]> {
        let start = self.find(bits)? * self.dimensions;
        self.vectors.get(start..start + self.dimensions)
    }
}

fn read_lengths(bits: &mut Bits, entries: u32) -> Option<Vec<Code>> {
    let code = |entry, length| Code {
        bits: 0,
        length,
        entry,
    };
    let mut codes = Vec::new();
    let ordered = bits.flag();
    if ordered {
        let mut lengths = bits.read(5) + 1..=LONGEST_CODE;
        while codes.len() < entries as usize {
            let (length, left) = (lengths.next()?, entries as usize - codes.len());
            let count = read_index(bits, bits_for(left), left + 1)?;
            codes.extend(
                (codes.len() as u32..)
                    .take(count)
                    .map(|entry| code(entry, length)),
            );
        }
    } else {
        let sparse = bits.flag();
        for entry in 0..entries {
            if (!sparse || bits.flag()) && !bits.overran() {
                codes.push(code(entry, bits.read(5) + 1));
            }
        }
    }
    (!bits.overran()).then_some(codes)
}

/// Gives each code the lowest free bits of its length, unless there are too many codes.
fn assign_bits(codes: &mut [Code]) -> Option<()> {
    // The free branch at each depth of the tree, of which there is never more than one.
    let mut free = [None; LONGEST_CODE as usize + 1];
    free[0] = Some(0);
    for code in codes {
        let depth = free[..=code.length as usize]
            .iter()
            .rposition(Option::is_some)?;
        code.bits = free[depth].take()?;
        for deeper in depth as u32 + 1..=code.length {
            free[deeper as usize] = Some(code.bits | 1 << (32 - deeper));
        }
    }
    Some(())
}

fn read_float(bits: &mut Bits) -> f32 {
    let [mantissa, exponent] = [21, 10].map(|width| bits.read(width));
    let size = libm::ldexpf(mantissa as f32, exponent.cast_signed() - 788);
    if bits.flag() { -size } else { size }
}

fn read_vectors(
    bits: &mut Bits,
    codes: &[Code],
    entries: u32,
    dimensions: u32,
) -> Option<Vec<f32>> {
    let is_lattice = match read_index(bits, 4, 3)? {
        0 => return Some(Vec::new()),
        kind => kind == 1,
    };
    let fits = |side: &u32| {
        side.checked_pow(dimensions)
            .is_some_and(|all| all <= entries)
    };
    let count = if is_lattice {
        (1..).take_while(fits).last()?
    } else {
        entries * dimensions
    };
    let (least, step) = (read_float(bits), read_float(bits));
    let (width, is_cumulative) = (bits.read(4) + 1, bits.flag());
    let values = (0..count)
        .map(|_| Some(bits.read(width) as f32 * step + least).filter(|_| !bits.overran()));
    let values: Vec<_> = values.collect::<Option<_>>()?;

    let mut vectors = Vec::with_capacity(codes.len() * dimensions as usize);
    for code in codes {
        let (mut digits, mut base) = (code.entry, 0.0);
        for dimension in 0..dimensions {
            let index = if is_lattice {
                digits % count
            } else {
                code.entry * dimensions + dimension
            };
            digits /= count;
            let value = base + values[index as usize];
            vectors.push(value);
            if is_cumulative {
                base = value;
            }
        }
    }
    Some(vectors)
}
