//! Walks Vorbis's setup header to the modes at its end, which give each packet's length.
//!
//! On the way it refuses codebooks that claim to be huge, for the decoder would allocate them.

use crate::bits::Bits;

/// The most entries and vector values, over all codebooks.
const MOST_VALUES: u64 = 1 << 21;

/// The width of a field that holds up to `largest`.
pub(super) fn bits_for(largest: u32) -> u32 {
    u32::BITS - largest.leading_zeros()
}

/// Whether each mode has long blocks, or `None` if the header is damaged.
pub(super) fn long_modes(setup: &[u8], channels: u32) -> Option<Vec<bool>> {
    let bits = &mut Bits::new(setup.strip_prefix(b"\x05vorbis")?);
    let mut allowance = MOST_VALUES;
    for _ in 0..=bits.read(8) {
        skip_codebook(bits, &mut allowance)?;
    }
    let time_transforms = bits.read(6) + 1;
    bits.skip(16 * time_transforms);
    (0..=bits.read(6)).for_each(|_| skip_floor(bits));
    (0..=bits.read(6)).for_each(|_| skip_residue(bits));
    (0..=bits.read(6)).for_each(|_| skip_mapping(bits, channels));
    let modes = (0..=bits.read(6)).map(|_| {
        let long = bits.flag();
        bits.skip(16 + 16 + 8);
        long
    });
    let modes = modes.collect();
    bits.flag().then_some(modes)
}

fn skip_codebook(bits: &mut Bits, allowance: &mut u64) -> Option<()> {
    const SYNC: u32 = 0x56_4342;
    let [sync, dimensions, entries] = [24, 16, 24].map(|width| bits.read(width));
    *allowance = allowance.checked_sub(u64::from(entries) * u64::from(dimensions + 1))?;
    if sync != SYNC || dimensions == 0 {
        return None;
    }
    let ordered = bits.flag();
    if ordered {
        bits.skip(5);
        let mut left = entries;
        while left > 0 && !bits.overran() {
            left = left.checked_sub(bits.read(bits_for(left)))?;
        }
    } else {
        let sparse = bits.flag();
        for _ in 0..entries {
            if !sparse || bits.flag() {
                bits.skip(5);
            }
        }
    }
    let fits = |side: &u32| {
        side.checked_pow(dimensions)
            .is_some_and(|all| all <= entries)
    };
    let values = match bits.read(4) {
        0 => return Some(()),
        1 => (1..).take_while(fits).last()?,
        _ => entries * dimensions,
    };
    bits.skip(32 + 32);
    let width = bits.read(4) + 1;
    bits.skip(1 + values * width);
    Some(())
}

fn skip_floor(bits: &mut Bits) {
    if bits.read(16) == 0 {
        bits.skip(8 + 16 + 16 + 6 + 8);
        let books = bits.read(4) + 1;
        return bits.skip(8 * books);
    }
    let partitions: Vec<_> = (0..bits.read(5)).map(|_| bits.read(4) as usize).collect();
    let classes = partitions.iter().max().map_or(0, |last| last + 1);
    let mut dimensions = [0; 16];
    for slot in &mut dimensions[..classes] {
        *slot = bits.read(3) + 1;
        let subclass_bits = bits.read(2);
        bits.skip(8 * (u32::from(subclass_bits > 0) + (1 << subclass_bits)));
    }
    bits.skip(2);
    let width = bits.read(4);
    bits.skip(
        width
            * partitions
                .iter()
                .map(|class| dimensions[*class])
                .sum::<u32>(),
    );
}

fn skip_residue(bits: &mut Bits) {
    bits.skip(16 + 3 * 24);
    let classes = bits.read(6) + 1;
    bits.skip(8);
    let mut books = 0;
    for _ in 0..classes {
        books += bits.read(3).count_ones();
        if bits.flag() {
            books += bits.read(5).count_ones();
        }
    }
    bits.skip(8 * books);
}

fn skip_mapping(bits: &mut Bits, channels: u32) {
    bits.skip(16);
    let submaps = if bits.flag() { bits.read(4) + 1 } else { 1 };
    let couplings = if bits.flag() { bits.read(8) + 1 } else { 0 };
    bits.skip(couplings * 2 * bits_for(channels - 1) + 2);
    if submaps > 1 {
        bits.skip(4 * channels);
    }
    bits.skip(3 * 8 * submaps);
}
