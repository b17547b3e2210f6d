//! A small Bink file, since ffmpeg cannot encode one.

use crate::desk::{Desk, largest_error};

/// One video frame, with three mono tracks that each have a block of a different steady level.
pub fn three_tracks() -> Vec<u8> {
    const RATE: u32 = 11_025;
    // Exactly one block: ffmpeg takes a spare word for part of another, and then never ends.
    const BLOCK_WORDS: u32 = 17;
    const PCM_BYTES: u32 = 960;
    // Only the first coefficient is set: five bits of exponent, and then its mantissa.
    let packet = |exponent: u32| {
        let mut words = vec![4 + 4 * BLOCK_WORDS, PCM_BYTES, exponent | 1 << 27];
        words.resize(2 + BLOCK_WORDS as usize, 0);
        words
    };
    let frame = [packet(16), packet(17), packet(18), vec![0; 4]].concat();
    let (start, length) = (88, 4 * frame.len() as u32);
    let (magic, end) = (u32::from_le_bytes(*b"BIKi"), start + length);
    let header = [magic, end - 8, 1, length, 1, 16, 16, 25, 1, 0, 3];
    let tracks = [PCM_BYTES, PCM_BYTES, PCM_BYTES, RATE, RATE, RATE, 0, 1, 2];
    let words = [&header[..], &tracks, &[start | 1, end], &frame].concat();
    words.into_iter().flat_map(u32::to_le_bytes).collect()
}

/// Checks a WAV file against ffmpeg's decoding of one of the tracks.
#[track_caller]
pub fn assert_track(desk: &Desk, wav: &str, bink: &str, track: usize) {
    let (ours, theirs) = (
        desk.reference(wav),
        desk.reference(&format!("{bink} -map 0:a:{track}")),
    );
    assert_eq!(ours.len(), 480);
    assert!(theirs[0].abs() > 0.001, "the track is silent");
    assert!(largest_error(&ours, &theirs, 1.0) < 2e-5);
}
