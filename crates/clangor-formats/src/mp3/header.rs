//! The header of an MP3 frame. Such frames are called packets here, to tell them from audio frames.

const MPEG_1_KILOBITS: [usize; 14] = [
    32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320,
];
const MPEG_2_KILOBITS: [usize; 14] = [8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160];

#[derive(Clone, Copy)]
pub(super) struct Header {
    /// 0, 1 or 2 for MPEG-1, 2 or 2.5: how many times the rate is halved.
    halvings: u8,
    rate_code: u8,
    bit_rate_code: usize,
    padded: bool,
    mono: bool,
}

impl Header {
    pub(super) const BYTES: usize = 4;

    /// A layer III header with a stated bit rate.
    pub(super) fn read([sync, kind, rates, mode]: [u8; Self::BYTES]) -> Option<Self> {
        let halvings = match (sync, kind & !1) {
            (0xFF, 0xFA) => 0,
            (0xFF, 0xF2) => 1,
            (0xFF, 0xE2) => 2,
            _ => return None,
        };
        let (bit_rate, rate_code) = (rates >> 4, rates >> 2 & 3);
        ((1..15).contains(&bit_rate) && rate_code < 3).then(|| Self {
            halvings,
            rate_code,
            bit_rate_code: usize::from(bit_rate) - 1,
            padded: rates & 2 != 0,
            mono: mode >> 6 == 3,
        })
    }

    /// Whether the two could be from one stream.
    pub(super) fn matches(self, other: Self) -> bool {
        (self.rate(), self.mono) == (other.rate(), other.mono)
    }

    pub(super) fn rate(self) -> u32 {
        [44_100, 48_000, 32_000][usize::from(self.rate_code)] >> self.halvings
    }

    pub(super) fn channels(self) -> u16 {
        if self.mono { 1 } else { 2 }
    }

    pub(super) fn frames(self) -> u64 {
        if self.halvings == 0 { 1152 } else { 576 }
    }

    /// The packet's length, with this header.
    pub(super) fn bytes(self) -> usize {
        self.bytes_at(self.bit_rate_code) + usize::from(self.padded)
    }

    fn bytes_at(self, bit_rate_code: usize) -> usize {
        let table = if self.halvings == 0 {
            MPEG_1_KILOBITS
        } else {
            MPEG_2_KILOBITS
        };
        self.frames() as usize * 125 * table[bit_rate_code] / self.rate() as usize
    }

    /// The length of the header and the side information, without a checksum.
    pub(super) fn preamble(self) -> usize {
        Self::BYTES
            + match (self.halvings, self.mono) {
                (0, false) => 32,
                (0, true) | (_, false) => 17,
                (_, true) => 9,
            }
    }

    /// Whether so many of this stream's packets could take so many bytes.
    pub(super) fn could_fill(self, packets: u64, bytes: u64) -> bool {
        let [least, most] = [0, 13].map(|code| self.bytes_at(code) as u64);
        (packets * least..=packets * (most + 1)).contains(&bytes)
    }

    /// The filters remember two granules, and the packets that hold those may keep their bits in
    /// earlier packets, as far back as the reservoir reaches at the lowest bit rate.
    pub(super) fn pre_roll(self) -> u64 {
        const CHECKSUM: usize = 2;
        let reservoir: usize = if self.halvings == 0 { 511 } else { 255 };
        let least_room = self.bytes_at(0) - self.preamble() - CHECKSUM;
        (reservoir.div_ceil(least_room) as u64 + 3) * self.frames()
    }
}
