//! The silent first packet in which an encoder describes the rest.

use super::header::Header;

/// Every decoder's output lags by this many frames.
const DECODER_DELAY: u64 = 529;

/// Whatever is not stated is zero.
#[derive(Default)]
pub(super) struct Summary {
    /// Not counting this one.
    pub(super) packets: u64,
    /// Counting this packet's.
    pub(super) bytes: u64,
    /// The decoded frames before the audio.
    pub(super) delay: u64,
    /// The decoded frames after it.
    pub(super) padding: u64,
}

impl Summary {
    /// Reads `packet`, unless it is audio.
    pub(super) fn read(packet: &[u8], header: Header) -> Option<Self> {
        if packet.get(36..40) == Some(b"VBRI") {
            return Some(Self::default());
        }
        let mut rest = packet.get(header.preamble()..)?;
        let (b"Xing" | b"Info", &[.., flags]) = rest.split_off(..8)?.split_at(4) else {
            return None;
        };
        // The counts of packets and bytes, a seek table and a quality, each if its flag is set.
        let [packets, bytes, ..] = [(1, 4), (2, 4), (4, 100), (8, 4)].map(|(flag, length)| {
            let field = rest.split_off(..if flags & flag == 0 { 0 } else { length });
            field
                .and_then(<[u8]>::first_chunk)
                .map_or(0, |word| u32::from_be_bytes(*word).into())
        });
        let mut summary = Self {
            packets,
            bytes,
            ..Self::default()
        };
        if let Some(&[a, b, c]) = rest.get(21..24)
            && matches!(&rest[..4], b"LAME" | b"Lavf" | b"Lavc")
        {
            let both = u64::from(u32::from_be_bytes([0, a, b, c]));
            summary.delay = (both >> 12) + DECODER_DELAY;
            summary.padding = (both & 0xFFF).saturating_sub(DECODER_DELAY);
        }
        Some(summary)
    }
}
