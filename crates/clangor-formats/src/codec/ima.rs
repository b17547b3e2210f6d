//! IMA ADPCM in Microsoft's block layout, which the Xbox shares.
//!
//! Channels take turns in 4-byte words. A channel's first word holds its first sample and a step
//! index; each later word holds eight 4-bit codes, low nibble first.

use super::clamp_to_16_bits;

const WORD: usize = 4;

const STEPS: [u16; 89] = [
    7, 8, 9, 10, 11, 12, 13, 14, 16, 17, 19, 21, 23, 25, 28, 31, 34, 37, 41, 45, 50, 55, 60, 66,
    73, 80, 88, 97, 107, 118, 130, 143, 157, 173, 190, 209, 230, 253, 279, 307, 337, 371, 408, 449,
    494, 544, 598, 658, 724, 796, 876, 963, 1060, 1166, 1282, 1411, 1552, 1707, 1878, 2066, 2272,
    2499, 2749, 3024, 3327, 3660, 4026, 4428, 4871, 5358, 5894, 6484, 7132, 7845, 8630, 9493,
    10442, 11487, 12635, 13899, 15289, 16818, 18500, 20350, 22385, 24623, 27086, 29794, 32767,
];

/// How the step index moves, by the size of a code.
const INDEX_MOVES: [isize; 8] = [-1, -1, -1, -1, 2, 4, 6, 8];

/// The frames in a block of `bytes` bytes.
pub(super) fn frames(bytes: usize, channels: usize) -> usize {
    match bytes / (WORD * channels) {
        0 => 0,
        words => 1 + (words - 1) * 8,
    }
}

/// Fills one channel of the interleaved `out`. Returns false, and leaves it, if the block is damaged.
pub(super) fn decode(block: &[u8], channel: usize, channels: usize, out: &mut [i16]) -> bool {
    let (words, _) = block.as_chunks::<WORD>();
    let [low, high, index, _] = words[channel];
    let mut sample = i16::from_le_bytes([low, high]);
    // The top bit is not part of the index: Battlefront's decoder masks it.
    let mut index = usize::from(index & 0x7F);
    if index >= STEPS.len() {
        return false;
    }
    out[channel] = sample;

    let bytes = words[channel..].iter().step_by(channels).skip(1).flatten();
    let codes = bytes.flat_map(|byte| [byte & 15, byte >> 4]);
    for (slot, code) in out[channel..]
        .iter_mut()
        .step_by(channels)
        .skip(1)
        .zip(codes)
    {
        // Each term is truncated on its own, as the standard has it; one multiplication is not the same.
        let step = i64::from(STEPS[index]);
        let term = |bit: u8| i64::from(code >> bit & 1) * (step >> (2 - bit));
        let size = (step >> 3) + term(0) + term(1) + term(2);
        sample = clamp_to_16_bits(i64::from(sample) + if code & 8 == 0 { size } else { -size });
        *slot = sample;
        let moved = index.saturating_add_signed(INDEX_MOVES[usize::from(code & 7)]);
        index = moved.min(STEPS.len() - 1);
    }
    true
}
