use std::ops::Range;

use crate::Signal;

/// A WAV file of 32-bit floats with one signal in each channel.
pub fn float_wav(channels: &[&Signal]) -> Vec<u8> {
    wav(channels, 3, 4, |sample, bytes| {
        bytes.extend(sample.to_le_bytes())
    })
}

/// A WAV file of 16-bit integers with one signal in each channel.
pub fn pcm_wav(channels: &[&Signal]) -> Vec<u8> {
    wav(channels, 1, 2, |sample, bytes| {
        bytes.extend(((sample * 32768.0).round() as i16).to_le_bytes())
    })
}

/// The same file, with a `smpl` chunk that loops these frames.
pub fn with_loop(mut wav: Vec<u8>, frames: Range<u32>) -> Vec<u8> {
    wav.extend(b"smpl");
    let words = [
        60,
        0,
        0,
        0,
        60,
        0,
        0,
        0,
        1,
        0,
        0,
        0,
        frames.start,
        frames.end - 1,
        0,
        0,
    ];
    wav.extend(words.into_iter().flat_map(u32::to_le_bytes));
    let size = wav.len() as u32 - 8;
    wav[4..8].copy_from_slice(&size.to_le_bytes());
    wav
}

fn wav(channels: &[&Signal], format: u32, width: u32, encode: fn(f32, &mut Vec<u8>)) -> Vec<u8> {
    let (count, rate, frames) = (channels.len() as u32, channels[0].rate, channels[0].len());
    let size = frames as u32 * count * width;
    let tag = |text: &[u8; 4]| u32::from_le_bytes(*text);
    let layout = [
        format | count << 16,
        rate,
        rate * count * width,
        (count * width) | (8 * width) << 16,
    ];
    let header = [
        &[tag(b"RIFF"), size + 36, tag(b"WAVE"), tag(b"fmt "), 16][..],
        &layout,
        &[tag(b"data"), size],
    ];
    let mut bytes: Vec<u8> = header
        .concat()
        .into_iter()
        .flat_map(u32::to_le_bytes)
        .collect();
    for frame in 0..frames {
        channels
            .iter()
            .for_each(|channel| encode(channel[frame], &mut bytes));
    }
    bytes
}
