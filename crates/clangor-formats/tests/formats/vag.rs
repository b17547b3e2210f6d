//! PlayStation ADPCM.

use std::io::Cursor;

use clangor_formats::{Decoder, RawEncoding, RawFormat, Samples, decode};
use clangor_testkit::Random;

use crate::reference::{assert_matches, ffmpeg};
use crate::riff::assert_warns;
use crate::seeking::assert_file_seeks;

/// A block of quiet noise for each byte of flags.
pub fn blocks(flags: &[u8]) -> Vec<u8> {
    let mut random = Random(flags.len() as u64);
    let block = |flags: &u8| {
        let mut block = [0; 16].map(|_| random.below(256) as u8);
        block[..2].copy_from_slice(&[(random.below(5) << 4 | (6 + random.below(7))) as u8, *flags]);
        block
    };
    flags.iter().flat_map(block).collect()
}

pub fn file(blocks: &[u8]) -> Vec<u8> {
    let numbers = [32, 0, blocks.len() as u32, 22_050].map(u32::to_be_bytes);
    [b"VAGp", numbers.as_flattened(), &[0; 28], blocks].concat()
}

pub fn interleaved(rows: &[u8], interleave: u32, channel_bytes: u32) -> Vec<u8> {
    let mut header = file(&[0; 2000]);
    header[3] = b'i';
    header[8..16]
        .copy_from_slice(&[interleave.to_le_bytes(), channel_bytes.to_be_bytes()].concat());
    [&header, rows].concat()
}

#[test]
fn blocks_decode_as_worked_by_hand() {
    for (start, expected) in [
        ([0x0C, 0, 0xF1, 0x87], &[1, -1, 7, -8][..]),
        (
            [0x24, 0, 0xF1, 0x87],
            &[256, 204, 1951, 1292, 736, 273, -107, -414],
        ),
        (
            [0x18, 0, 0x77, 0x77],
            &[112, 217, 315, 407, 382, 358, 336, 315],
        ),
        ([0x0D, 0, 0xF1, 0x87], &[8, -8, 56, -64]),
    ] {
        let audio = decode(&file(&[&start[..], &[0; 12]].concat())).unwrap();
        assert!(matches!(audio.samples, Samples::I16(samples) if samples.starts_with(expected)));
    }
}

#[test]
fn noise_is_near_ffmpeg_and_seeks_exactly() {
    let file = file(&blocks(&[0; 2000]));
    // ffmpeg truncates each prediction, where this rounds it.
    assert_matches(
        "VAG",
        &decode(&file).unwrap().samples.to_f32(),
        &ffmpeg(&file),
        4e-3,
        0,
    );
    assert_file_seeks("VAG", &file, 0.0);
}

#[test]
fn flags_give_the_end_and_the_loop() {
    for (flags, frames, region) in [
        (&[0, 6, 2, 3][..], 112, Some(28..112)),
        (&[2, 3], 56, Some(0..56)),
        (&[4, 0, 1], 84, None),
        (&[7], 28, Some(0..28)),
    ] {
        let parked = [&blocks(flags)[..], &[0, 7], &[0x77; 14]].concat();
        let audio = decode(&file(&parked)).unwrap();
        assert_eq!(
            (audio.frames(), audio.loop_region, audio.warnings),
            (frames, region, vec![])
        );
    }
    assert_warns(
        &decode(&file(&blocks(&[1, 0, 0]))).unwrap(),
        "2 blocks of sound follow",
    );
    let overstated = decode(&file(&blocks(&[0, 5, 0]))[..80]).unwrap();
    assert_eq!((overstated.frames(), overstated.warnings.len()), (56, 0));
    let cut = decode(&file(&blocks(&[0; 5]))[..100]).unwrap();
    assert_eq!(cut.frames(), 84);
    assert_warns(&cut, "cut off");
}

#[test]
fn interleaved_channels_equal_each_alone() {
    // The flags at the end of each run are for the hardware's buffers, and are not a loop.
    let right = blocks(&[0; 7]);
    let mut left = blocks(&[0; 8])[..112].to_vec();
    let [alone_left, alone_right] =
        [&left, &right].map(|blocks| decode(&file(blocks)).unwrap().samples.to_f32());
    let expected: Vec<_> = alone_left
        .iter()
        .zip(&alone_right)
        .flat_map(|(left, right)| [*left, *right])
        .collect();
    [2, 5, 6]
        .into_iter()
        .for_each(|block| left[16 * block + 1] = 3);

    let runs = left
        .chunks(48)
        .zip(right.chunks(48))
        .flat_map(|(left, right)| [left, right]);
    let packed = runs.clone().collect::<Vec<_>>().concat();
    let padded: Vec<_> = runs
        .flat_map(|run| [run, &[0; 48][run.len()..]].concat())
        .collect();
    let format = RawFormat {
        encoding: RawEncoding::PsAdpcm { interleave: 48 },
        rate: 22_050,
        channels: 2,
    };
    let raw = Decoder::raw(Cursor::new(&packed), format)
        .unwrap()
        .read_all();
    for audio in [
        decode(&interleaved(&padded, 48, 112)),
        decode(&interleaved(&packed, 48, 112)),
        raw,
    ] {
        let audio = audio.unwrap();
        assert_eq!(
            (audio.samples.to_f32(), audio.loop_region),
            (expected.clone(), None)
        );
    }
    assert_file_seeks("VAGi", &interleaved(&blocks(&[0; 3000]), 4800, 24_000), 0.0);
}
