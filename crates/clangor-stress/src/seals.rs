//! Mends checksums, so that damage reaches the code behind them.

use clangor_testkit::ogg;

/// Gives each whole Ogg page the checksum that its bytes call for.
pub fn seal_pages(file: &mut [u8]) {
    for page in ogg::pages(file) {
        ogg::seal(&mut file[page]);
    }
}

/// Does the same for each record of a bank or a capture.
pub fn seal_records(file: &mut [u8]) {
    const HEADER: usize = 12;
    const HEAD: usize = 9;
    let mut rest = file.get_mut(HEADER..).unwrap_or_default();
    while let Some([_, length @ ..]) = rest.first_chunk::<HEAD>() {
        let summed = (u64::from_le_bytes(*length) as usize).saturating_add(HEAD);
        let Some((record, after)) = rest.split_at_mut_checked(summed) else {
            return;
        };
        let Some((sum, after)) = after.split_first_chunk_mut() else {
            return;
        };
        *sum = crc32fast::hash(record).to_le_bytes();
        rest = after;
    }
}
