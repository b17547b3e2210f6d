//! Reads bit fields, least significant bit first, as Bink and Vorbis store them.

/// Bits past the end read as zero: check [`Bits::overran`] after a group of fields.
pub(crate) struct Bits<'a> {
    bytes: &'a [u8],
    position: usize,
}

impl<'a> Bits<'a> {
    pub(crate) fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, position: 0 }
    }

    /// The next 57 bits or more.
    #[inline]
    pub(crate) fn peek(&self) -> u64 {
        let rest = self.bytes.get(self.position / 8..).unwrap_or_default();
        let word = match rest.first_chunk() {
            Some(word) => u64::from_le_bytes(*word),
            None => rest
                .iter()
                .rfold(0, |word, byte| word << 8 | u64::from(*byte)),
        };
        word >> (self.position % 8)
    }

    #[inline]
    pub(crate) fn skip(&mut self, count: u32) {
        self.position += count as usize;
    }

    /// A field of up to 32 bits.
    #[inline]
    pub(crate) fn read(&mut self, count: u32) -> u32 {
        let value = self.peek() & ((1 << count) - 1);
        self.skip(count);
        value as u32
    }

    pub(crate) fn flag(&mut self) -> bool {
        self.read(1) == 1
    }

    /// How many bits have been read.
    pub(crate) fn position(&self) -> usize {
        self.position
    }

    pub(crate) fn overran(&self) -> bool {
        self.position.div_ceil(8) > self.bytes.len()
    }
}
