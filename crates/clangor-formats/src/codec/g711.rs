//! A-law and mu-law: a sign bit, a 3-bit exponent and a 4-bit mantissa.

/// Splits a code into its top bit, its exponent, and the middle of its mantissa's step.
fn split(code: u8) -> (bool, u8, i16) {
    (
        code & 0x80 != 0,
        code >> 4 & 7,
        i16::from(code & 15) * 2 + 1,
    )
}

/// The implied leading bit, in the units of [`split`]'s mantissa.
const LEADING_BIT: i16 = 32;

pub(super) fn a_law(byte: u8) -> i16 {
    // Every other bit is stored inverted.
    let (positive, exponent, mantissa) = split(byte ^ 0x55);
    let magnitude = match exponent {
        0 => mantissa << 3,
        _ => (LEADING_BIT + mantissa) << (exponent + 2),
    };
    if positive { magnitude } else { -magnitude }
}

pub(super) fn mu_law(byte: u8) -> i16 {
    // The bias makes the smallest code zero.
    const BIAS: i16 = (LEADING_BIT + 1) << 2;
    let (negative, exponent, mantissa) = split(!byte);
    let magnitude = ((LEADING_BIT + mantissa) << (exponent + 2)) - BIAS;
    if negative { -magnitude } else { magnitude }
}
