//! Loop tags, and copies that keep them.

use std::io::Cursor;

use clangor_formats::{Audio, Decoder, SampleFormat, WavWriter, decode};

use crate::compressed::{FLAC, MP3, OPUS, VORBIS};
use crate::reference::{encode, encode_busy, ffmpeg};
use crate::riff::assert_warns;

fn tagged(tags: &str, options: &str) -> Audio {
    let tags: Vec<_> = tags
        .split(' ')
        .map(|tag| format!("-metadata {tag}"))
        .collect();
    decode(&encode_busy(
        1,
        &format!("-ar 48000 {} {options}", tags.join(" ")),
    ))
    .unwrap()
}

#[test]
fn every_spelling_gives_the_same_region() {
    for options in [VORBIS, OPUS, FLAC, MP3, "-id3v2_version 3 -f mp3"] {
        for tags in [
            "LOOPSTART=12000 LOOPLENGTH=24000",
            "loop_start=12000 Loop_End=36000",
            "LoopStart=0.25 LOOPEND=0:00.75",
        ] {
            let audio = tagged(tags, options);
            assert_eq!(
                (audio.loop_region, audio.warnings),
                (Some(12_000..36_000), vec![]),
                "{tags} {options}"
            );
        }
    }
    assert_eq!(tagged("LOOPSTART=5", VORBIS).loop_region, Some(5..48_000));
}

#[test]
fn id3_text_may_be_utf_16() {
    let text = "\u{FEFF}LOOPSTART\0\u{FEFF}77"
        .encode_utf16()
        .flat_map(u16::to_le_bytes);
    let mut file = b"ID3\x03\0\0\0\0\0\x27TXXX\0\0\0\x1D\0\0\x01".to_vec();
    file.extend(text.chain(encode_busy(1, MP3)));
    assert_eq!(decode(&file).unwrap().loop_region, Some(77..44_100));
}

#[test]
fn a_loop_that_does_not_fit_is_clamped_or_ignored_with_a_warning() {
    for (tags, region, words) in [
        ("LOOPSTART=10 LOOPEND=48001", Some(10..48_000), "clamped"),
        ("LOOPSTART=48000", None, "ignored"),
        ("LOOPSTART=soon", None, "`soon`"),
    ] {
        let audio = tagged(tags, FLAC);
        assert_eq!(audio.loop_region, region);
        assert_warns(&audio, words);
    }
}

#[test]
fn a_wav_copy_keeps_the_samples_the_speakers_and_the_loop() {
    for options in [VORBIS, FLAC] {
        let file = encode(
            6,
            &format!("-metadata LOOPSTART=100 -metadata LOOPEND=900 {options} OUT"),
        );
        let decoder = Decoder::new(Cursor::new(&file)).unwrap();
        let info = decoder.info().clone();
        let audio = decoder.read_all().unwrap();
        let mut writer = WavWriter::like(
            Cursor::new(Vec::new()),
            &info,
            SampleFormat::exact_for(&info),
        )
        .unwrap();
        writer.write_samples(&audio.samples).unwrap();
        let copy = writer.finish().unwrap().into_inner();
        assert!(decode(&copy).unwrap() == audio && ffmpeg(&copy) == audio.samples.to_f32());
        // The chunk names the last frame that plays.
        assert_eq!(
            copy[copy.len() - 16..][..8],
            [100, 899].map(u32::to_le_bytes).concat()
        );
        assert_eq!(copy[4..8], (copy.len() as u32 - 8).to_le_bytes());
    }
}

#[test]
fn a_written_loop_must_lie_within_the_audio() {
    let mut writer = WavWriter::new(std::io::empty(), 8000, 1, SampleFormat::S16).unwrap();
    assert!(writer.set_loop(3..3).is_err());
    writer.set_loop(0..5).unwrap();
    writer.write(&[0.0; 4]).unwrap();
    assert!(
        writer
            .finish()
            .unwrap_err()
            .to_string()
            .contains("passes the 4 written")
    );
}
