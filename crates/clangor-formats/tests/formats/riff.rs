//! Builds files byte by byte.

use clangor_formats::{Audio, Samples, decode};

pub const SAMPLES: [i16; 6] = [1, -2, 300, -400, 32_767, -32_768];

/// A chunk that claims `size` bytes, whatever it holds. It is not padded.
pub fn claiming(id: &[u8; 4], size: u32, body: &[u8]) -> Vec<u8> {
    [id, &size.to_le_bytes()[..], body].concat()
}

/// A chunk with no padding.
pub fn chunk(id: &[u8; 4], body: &[u8]) -> Vec<u8> {
    claiming(id, body.len() as u32, body)
}

pub fn riff(chunks: &[Vec<u8>]) -> Vec<u8> {
    chunk(b"RIFF", &[b"WAVE", &chunks.concat()[..]].concat())
}

/// The first 16 bytes of a `fmt ` chunk's body, at 8,000 Hz.
pub fn fields(tag: u16, channels: u16, block_align: u16, bits: u16) -> Vec<u8> {
    [tag, channels, 8000, 0, 0, 0, block_align, bits]
        .map(u16::to_le_bytes)
        .concat()
}

pub fn format(tag: u16, channels: u16, block_align: u16, bits: u16) -> Vec<u8> {
    chunk(b"fmt ", &fields(tag, channels, block_align, bits))
}

pub fn mono_16() -> Vec<u8> {
    format(1, 1, 2, 16)
}

pub fn sample_bytes() -> Vec<u8> {
    SAMPLES.map(i16::to_le_bytes).concat()
}

pub fn data() -> Vec<u8> {
    chunk(b"data", &sample_bytes())
}

/// A `smpl` chunk with one forward loop.
pub fn sampler(first: u32, last: u32) -> Vec<u8> {
    let words = [0, 0, 0, 60, 0, 0, 0, 1, 0, 0, 0, first, last, 0, 0];
    chunk(b"smpl", &words.map(u32::to_le_bytes).concat())
}

/// Decodes a file that should hold [`SAMPLES`].
#[track_caller]
pub fn decode_samples(file: &[u8]) -> Audio {
    let audio = decode(file).unwrap();
    assert_eq!(audio.samples, Samples::I16(SAMPLES.to_vec()));
    audio
}

/// Checks for one warning with `words` in it.
#[track_caller]
pub fn assert_warns(audio: &Audio, words: &str) {
    let warnings = &audio.warnings;
    assert!(
        warnings.len() == 1 && warnings[0].contains(words),
        "{warnings:?}"
    );
}
