//! Finds Ogg pages, and checks them.

use std::io;

use crc::{Algorithm, Crc, Table};

use crate::input::{Input, field};

const HEADER: usize = 27;

/// A segment of this length does not end its packet.
pub(super) const FULL_SEGMENT: u8 = 255;

/// The most bytes that a page can take.
pub(super) const LONGEST: u64 = HEADER as u64 + 255 * 256;

#[derive(Clone, Default)]
pub(super) struct Page {
    pub(super) offset: u64,
    pub(super) body: u64,
    pub(super) end: u64,
    /// Whether it begins in the middle of a packet.
    pub(super) continues: bool,
    pub(super) is_first: bool,
    pub(super) is_last: bool,
    /// The time at the end of the last packet that ends here.
    pub(super) granule: Option<i64>,
    pub(super) serial: u32,
    pub(super) sequence: u32,
    /// The length of each segment.
    pub(super) segments: Vec<u8>,
}

impl Page {
    /// The first sound page at or after `offset`.
    pub(super) fn find(input: &mut Input, mut offset: u64) -> io::Result<Option<Self>> {
        // A page that the end of the file cuts short looks like one whose lengths are damaged.
        let mut cut = None;
        while let Some(at) = input.find(offset..input.length(), b'O')? {
            offset = at + 1;
            let Some(page) = Self::read(input, at)? else {
                continue;
            };
            if page.end > input.length() {
                cut = cut.or(Some(page));
            } else if has_right_checksum(input.range(&(at..page.end))?) {
                return Ok(Some(page));
            }
        }
        Ok(cut.map(|page| page.cut_to(input.length())))
    }

    fn read(input: &mut Input, offset: u64) -> io::Result<Option<Self>> {
        let Some(header) = input
            .array::<HEADER>(offset)?
            .filter(|header| header.starts_with(b"OggS\0"))
        else {
            return Ok(None);
        };
        let body = offset + HEADER as u64 + u64::from(header[26]);
        let segments = input.range(&(offset + HEADER as u64..body))?.to_vec();
        Ok(Some(Self {
            offset,
            body,
            end: body + segments.iter().copied().map(u64::from).sum::<u64>(),
            continues: header[5] & 1 != 0,
            is_first: header[5] & 2 != 0,
            is_last: header[5] & 4 != 0,
            granule: Some(i64::from_le_bytes(field(&header, 6))).filter(|granule| *granule >= 0),
            serial: u32::from_le_bytes(field(&header, 14)),
            sequence: u32::from_le_bytes(field(&header, 18)),
            segments,
        }))
    }

    /// Keeps the segments that end by `end`.
    fn cut_to(mut self, end: u64) -> Self {
        let mut reached = self.body;
        self.segments.retain(|length| {
            reached += u64::from(*length);
            reached <= end
        });
        Self {
            end,
            granule: None,
            is_last: false,
            ..self
        }
    }
}

fn has_right_checksum(page: &[u8]) -> bool {
    // That of POSIX's `cksum`, without its last inversion.
    static OGG: Crc<u32, Table<16>> = Crc::<u32, Table<16>>::new(&Algorithm {
        xorout: 0,
        ..crc::CRC_32_CKSUM
    });
    let mut crc = OGG.digest();
    for part in [&page[..22], &[0; 4], &page[26..]] {
        crc.update(part);
    }
    crc.finalize() == u32::from_le_bytes(field(page, 22))
}
