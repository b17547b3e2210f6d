//! Microsoft ADPCM.
//!
//! A block opens with four rows, each with an entry per channel: the predictor's number, the step,
//! the second sample and the first. Interleaved 4-bit codes follow, high nibble first.

use super::clamp_to_16_bits;

/// The header's bytes per channel.
const HEADER: usize = 7;

/// Coefficients and step scales are fractions of this.
const UNITY: i64 = 256;

const STEP_SCALES: [i64; 16] = [
    230, 230, 230, 230, 307, 409, 512, 614, 768, 614, 512, 409, 307, 230, 230, 230,
];

/// The predictors that every file's table begins with.
pub(crate) const STANDARD_PREDICTORS: [[i16; 2]; 7] = [
    [256, 0],
    [512, -256],
    [0, 0],
    [192, 64],
    [240, 0],
    [460, -208],
    [392, -232],
];

/// The frames in a block of `bytes` bytes.
pub(super) fn frames(bytes: usize, channels: usize) -> usize {
    let codes = bytes.checked_sub(HEADER * channels);
    codes.map_or(0, |bytes| 2 + bytes * 2 / channels)
}

/// Fills one channel of the interleaved `out`. Returns false, and leaves it, if the block is damaged.
pub(super) fn decode(
    block: &[u8],
    channel: usize,
    channels: usize,
    predictors: &[[i16; 2]],
    out: &mut [i16],
) -> bool {
    let Some(predictor) = predictors.get(usize::from(block[channel])) else {
        return false;
    };
    let [last_weight, earlier_weight] = predictor.map(i64::from);
    let (header, codes) = block.split_at(HEADER * channels);
    let (rows, _) = header[channels..].as_chunks();
    let [step, mut last, mut earlier] =
        [0, 1, 2].map(|row| i16::from_le_bytes(rows[row * channels + channel]));
    let mut step = i64::from(step);

    let (opening, rest) = out.split_at_mut(2 * channels);
    opening[channel] = earlier;
    opening[channels + channel] = last;
    for (index, slot) in rest.iter_mut().enumerate().skip(channel).step_by(channels) {
        let byte = codes[index / 2];
        let code = if index % 2 == 0 { byte >> 4 } else { byte & 15 };
        let signed = i64::from((code << 4).cast_signed() >> 4);
        let guess = (i64::from(last) * last_weight + i64::from(earlier) * earlier_weight) / UNITY;
        (earlier, last) = (last, clamp_to_16_bits(guess + signed * step));
        *slot = last;
        // Real audio never nears the upper bound, which is there to stop overflow.
        step = (step * STEP_SCALES[usize::from(code)] / UNITY).clamp(16, i32::MAX.into());
    }
    true
}
