//! Alters Ogg files without breaking their checksums.

use std::ops::Range;

/// Where each whole page of a file is.
pub fn pages(file: &[u8]) -> Vec<Range<usize>> {
    const HEADER: usize = 27;
    let next = |from: usize| {
        let start = from + file[from..].windows(4).position(|bytes| bytes == b"OggS")?;
        let count = usize::from(*file.get(start + HEADER - 1)?);
        let segments = file.get(start + HEADER..start + HEADER + count)?;
        let end = start + HEADER + count + segments.iter().copied().map(usize::from).sum::<usize>();
        (end <= file.len()).then_some(start..end)
    };
    std::iter::successors(next(0), |page| next(page.end)).collect()
}

/// Gives a page the checksum that its bytes call for.
pub fn seal(page: &mut [u8]) {
    page[22..26].fill(0);
    let crc = page.iter().fold(0_u32, |crc, byte| {
        (0..8).fold(crc ^ u32::from(*byte) << 24, |crc, _| {
            (crc << 1) ^ ((crc >> 31) * 0x04C1_1DB7)
        })
    });
    page[22..26].copy_from_slice(&crc.to_le_bytes());
}

/// Replaces the granule position of each page of audio, which `change` is given with its number.
pub fn change_granules(file: &mut [u8], change: impl Fn(usize, i64) -> i64) {
    for (number, range) in pages(file).into_iter().enumerate() {
        let page = &mut file[range];
        let granule = i64::from_le_bytes(page[6..14].try_into().unwrap());
        if granule > 0 {
            page[6..14].copy_from_slice(&change(number, granule).to_le_bytes());
            seal(page);
        }
    }
}
