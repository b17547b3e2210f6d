//! Samples that a game gives from memory.

use super::{assert_reports, clip, file, sound, stream, streamed};
use crate::bank::{Bank, ClipData, Encoding, Resolved, Sample, tame};

/// A name that a file could not have, since it would lose its folder and its extension.
const NAME: &str = "guns/shot.1";

/// The sample in a sound `a` and in a stream `b`.
fn load(sample: Sample) -> Resolved {
    let text = sound("a", &[NAME]) + &stream("b", "", &[NAME]);
    let loader = Bank::loader().file("a.snd", text).sample(NAME, sample);
    loader.load().unwrap().resolve("modern")
}

#[test]
fn frames_become_planar_and_keep_their_loop() {
    let resolved = load(Sample::from_i16(&[1, -1, 2, -2, 3, -3], 11_025, 2).loop_region(1..3));
    assert_reports(&resolved.diagnostics, &[]);
    assert!(clip(&resolved, "a", NAME).data == ClipData::I16([1, 2, 3, -1, -2, -3].into()));
    for clip in resolved.clips.values() {
        let shape = (
            clip.rate,
            clip.channels,
            clip.frames,
            clip.loop_region.clone(),
        );
        assert_eq!(shape, (11_025, 2, 3, Some(1..3)));
    }
}

#[test]
fn floats_are_the_same_resident_as_streamed_and_tamed() {
    let resolved = load(Sample::from_f32(&[0.25, f32::NAN, 1e-30, -1e30], 8000, 1));
    let expected = [0.25, 0.0, 0.0, -1024.0];
    assert!(clip(&resolved, "a", NAME).data == ClipData::F32(expected.into()));
    let samples = streamed(clip(&resolved, "b", NAME)).to_f32();
    assert_eq!(Vec::from_iter(samples.into_iter().map(tame)), expected);
}

#[test]
fn each_encoding_is_decoded() {
    // Both IMA blocks start from 16,384 at the smallest step, where a code of 0 changes nothing.
    let ima = |length: usize| [&[0x00, 0x40][..], &vec![0; length - 2]].concat();
    // With no filter and no shift, a code of 4 is 4 << 12.
    let ps = [&[0, 0][..], &[0x44; 14]].concat();
    for (encoding, bytes, frames) in [
        (Encoding::U8, vec![0xC0], 1),
        (Encoding::S16, vec![0, 0x40], 1),
        (Encoding::S24, vec![0, 0, 0x40], 1),
        (Encoding::S32, vec![0, 0, 0, 0x40], 1),
        (Encoding::F32, vec![0, 0, 0, 0x3F], 1),
        (Encoding::ImaAdpcm { block_bytes: 8 }, ima(8), 9),
        (Encoding::XboxAdpcm, ima(36), 64),
        (Encoding::PsAdpcm { interleave: 16 }, ps, 28),
    ] {
        let resolved = load(Sample::from_bytes(bytes, encoding, 8000, 1));
        assert_reports(&resolved.diagnostics, &[]);
        let samples = streamed(clip(&resolved, "b", NAME)).to_f32();
        assert_eq!(samples, vec![0.5; frames], "{encoding:?}");
    }
}

#[test]
fn a_sample_that_makes_no_sense_is_named_whether_or_not_it_is_used() {
    let coded = |encoding| Sample::from_bytes([0; 64], encoding, 8000, 2);
    for sample in [
        Sample::from_i16(&[0], 0, 1),
        Sample::from_i16(&[0], 8000, 0),
        Sample::from_i16(&[0; 9], 8000, 9),
        Sample::from_f32(&[], 8000, 1),
        coded(Encoding::ImaAdpcm { block_bytes: 0 }),
        coded(Encoding::PsAdpcm { interleave: 0 }),
    ] {
        let error: &[&str] = &["error: cannot load `guns/shot.1`"];
        assert_reports(&load(sample.clone()).diagnostics, &[error, error]);
        let unused = Bank::loader().sample(NAME, sample).load().unwrap();
        assert_reports(
            &unused.resolve("modern").diagnostics,
            &[&["no sound uses this sample", NAME]],
        );
    }
}

#[test]
fn a_loop_that_does_not_fit_is_cut_or_ignored() {
    for (start, end, fitted, warning) in [
        (1, 5, Some(1..4), "past the last frame (3), and is clamped"),
        (4, 5, None, "is ignored"),
        (3, 1, None, "is ignored"),
    ] {
        let resolved = load(Sample::from_i16(&[0; 4], 8000, 1).loop_region(start..end));
        assert_reports(&resolved.diagnostics, &[&[warning, NAME]]);
        assert_eq!(clip(&resolved, "a", NAME).loop_region, fitted);
    }
}

#[test]
fn streams_from_memory_are_equal_if_their_bytes_are() {
    let of = |value| file(clip(&load(Sample::from_i16(&[value], 8000, 1)), "b", NAME)).clone();
    assert!(of(1) == of(1) && of(1) != of(2));
}
