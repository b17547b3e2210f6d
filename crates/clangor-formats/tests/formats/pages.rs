//! Alters Ogg files without breaking their checksums.

use std::ops::Range;

/// Where each page of a sound file is.
pub fn pages(file: &[u8]) -> Vec<Range<usize>> {
    let mut pages = Vec::new();
    let mut at = 0;
    while at < file.len() {
        let segments = &file[at + 27..][..file[at + 26].into()];
        let end = at
            + 27
            + segments
                .iter()
                .map(|length| 1 + usize::from(*length))
                .sum::<usize>();
        pages.push(at..end);
        at = end;
    }
    pages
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
