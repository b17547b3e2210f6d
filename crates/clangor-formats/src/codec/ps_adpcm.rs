//! PlayStation ADPCM.
//!
//! A block is a byte of shift and filter, a byte of flags, and 28 signed 4-bit codes, low nibble
//! first. It stores no samples, so it depends on every block before it.

use super::clamp_to_16_bits;

pub(crate) const BLOCK_BYTES: usize = 16;
pub(crate) const BLOCK_FRAMES: usize = 28;

/// The weights of the last two samples, in 64ths.
const FILTERS: [[i64; 2]; 5] = [[0, 0], [60, 0], [115, -52], [98, -55], [122, -60]];

/// A channel's last sample, and the one before it.
pub(crate) type History = [i16; 2];

/// The block's samples, or `None` if it is damaged.
pub(crate) fn decode(
    block: &[u8; BLOCK_BYTES],
    history: &mut History,
) -> Option<[i16; BLOCK_FRAMES]> {
    let [mut last, mut earlier] = std::mem::take(history);
    let [last_weight, earlier_weight] = FILTERS.get(usize::from(block[0] >> 4))?;
    let shift = match block[0] & 15 {
        13.. => 9,
        shift => shift,
    };
    let mut samples = [0; BLOCK_FRAMES];
    let codes = block[2..].iter().flat_map(|byte| [byte << 4, byte & 0xF0]);
    for (slot, code) in samples.iter_mut().zip(codes) {
        let residual = (i64::from(code.cast_signed()) << 8) >> shift;
        let guess = (last_weight * i64::from(last) + earlier_weight * i64::from(earlier) + 32) >> 6;
        (earlier, last) = (last, clamp_to_16_bits(guess + residual));
        *slot = last;
    }
    *history = [last, earlier];
    Some(samples)
}
