//! Integer and floating-point PCM.

/// The order of the bytes in a number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ByteOrder {
    Little,
    Big,
}

impl ByteOrder {
    /// `bytes` with the least significant first.
    pub(crate) fn to_little<const N: usize>(self, mut bytes: [u8; N]) -> [u8; N] {
        if self == Self::Big {
            bytes.reverse();
        }
        bytes
    }

    /// Each whole `N`-byte word of `bytes`, with the least significant byte first.
    pub(crate) fn words<const N: usize>(self, bytes: &[u8]) -> impl Iterator<Item = [u8; N]> {
        let (words, _) = bytes.as_chunks();
        words.iter().map(move |word| self.to_little(*word))
    }
}

pub(super) fn unsigned_8(byte: u8) -> i16 {
    (i16::from(byte) - 128) << 8
}

pub(super) fn signed_16(bytes: &[u8], order: ByteOrder, out: &mut Vec<i16>) {
    out.extend(order.words(bytes).map(i16::from_le_bytes));
}

/// PCM of more than 16 bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Wide {
    S24,
    /// 24 bits in the low three bytes of four. In the high three, they are `S32`.
    S24Low,
    S32,
    S64,
    F32,
    F64,
}

impl Wide {
    /// Appends the samples to `out`, with zero for any that is not finite. Returns whether all were.
    pub(super) fn decode(self, bytes: &[u8], order: ByteOrder, out: &mut Vec<f32>) -> bool {
        let scale = |word: [u8; 4]| i32::from_le_bytes(word) as f32 / 2_147_483_648.0;
        match self {
            Self::S24 => out.extend(order.words(bytes).map(|[a, b, c]| scale([0, a, b, c]))),
            Self::S24Low => out.extend(order.words(bytes).map(|[a, b, c, _]| scale([0, a, b, c]))),
            Self::S32 => out.extend(order.words(bytes).map(scale)),
            Self::S64 => {
                let words = order.words::<8>(bytes);
                out.extend(words.map(|[.., a, b, c, d]| scale([a, b, c, d])));
            }
            Self::F32 => out.extend(order.words(bytes).map(f32::from_le_bytes)),
            Self::F64 => out.extend(
                order
                    .words(bytes)
                    .map(|word| f64::from_le_bytes(word) as f32),
            ),
        }
        let mut all_finite = true;
        for sample in out.iter_mut().filter(|sample| !sample.is_finite()) {
            *sample = 0.0;
            all_finite = false;
        }
        all_finite
    }
}
