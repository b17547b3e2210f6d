//! Checks that seeks give what reading from the start does.

use std::io::{Cursor, Read, Seek};

use clangor_formats::{Decoder, Samples};
use clangor_testkit::Random;

#[track_caller]
pub fn assert_file_seeks(name: &str, file: &[u8], tolerance: f32) {
    assert_seeks(name, || Decoder::new(Cursor::new(file)).unwrap(), tolerance);
}

/// With a tolerance of zero, the samples must have the same bits.
#[track_caller]
pub fn assert_seeks<R: Read + Seek>(name: &str, open: impl Fn() -> Decoder<R>, tolerance: f32) {
    let whole = open().read_all().unwrap().samples.to_f32();
    let mut decoder = open();
    let (length, channels) = (
        decoder.info().frames as usize,
        usize::from(decoder.info().channels),
    );
    assert_eq!(whole.len(), length * channels, "{name}");
    let mut random = Random(7);
    let edges = [
        length / 2,
        length - 1,
        0,
        length,
        length + 9,
        1,
        1023,
        1024,
        1152,
        1920,
        4608,
    ];
    for start in edges
        .into_iter()
        .chain((0..60).map(|_| random.below(length)))
    {
        decoder.seek(start as u64);
        let mut out = Samples::F32(Vec::new());
        let count = decoder.read(3000, &mut out).unwrap();
        assert_eq!(count, length.saturating_sub(start).min(3000), "{name}");
        for (ours, straight) in out
            .to_f32()
            .iter()
            .zip(&whole[start.min(length) * channels..])
        {
            let error = (ours - straight).abs();
            assert!(
                ours.to_bits() == straight.to_bits() || error < tolerance,
                "{name}: out by {error} after a seek to {start}"
            );
        }
    }
}
