//! Written files, as other programs read them.

use std::io::{self, Cursor, ErrorKind};

use clangor_formats::SampleFormat::{self, F32, S16, S24};
use clangor_formats::{Samples, WavWriter, decode};

use crate::reference::{ffmpeg, run, shell, sox};

fn written(channels: u16, format: SampleFormat, samples: &[f32]) -> Vec<u8> {
    let mut writer = WavWriter::new(Cursor::new(Vec::new()), 44_100, channels, format).unwrap();
    samples
        .chunks(10_001)
        .for_each(|part| writer.write(part).unwrap());
    writer.finish().unwrap().into_inner()
}

/// Every 16-bit value in turn, over and over.
fn ramp(length: usize) -> Samples {
    Samples::I16((i16::MIN..=i16::MAX).cycle().take(length).collect())
}

#[test]
fn sixteen_bit_audio_survives_every_format_and_reader() {
    for format in [F32, S24, S16] {
        for channels in [1, 2, 6] {
            let samples = ramp(65_537 * usize::from(channels)).to_f32();
            let file = written(channels, format, &samples);
            let stated = u32::from_le_bytes(file[4..8].try_into().unwrap());
            assert_eq!((stated as usize + 8, file.len() % 2), (file.len(), 0));

            let audio = decode(&file).unwrap();
            assert_eq!((audio.rate, audio.channels), (44_100, channels));
            for read in [audio.samples.to_f32(), ffmpeg(&file), sox(&file)] {
                assert!(read == samples, "{format:?} in {channels} channels");
            }
        }
    }
}

#[test]
fn python_reads_sixteen_bit_files() {
    let script =
        "import wave; w = wave.open('IN'); print(*w.getparams()[:4], w.readframes(1).hex())";
    let printed = run(
        &["python3", "-c", script],
        &written(3, S16, &ramp(30).to_f32()),
    );
    assert_eq!(
        String::from_utf8(printed).unwrap().trim(),
        "3 2 44100 10 008001800280"
    );
}

#[test]
fn a_channel_mask_gives_the_layout() {
    for format in [F32, S16] {
        let sink = Cursor::new(Vec::new());
        let mut writer = WavWriter::with_channel_mask(sink, 48_000, 0x33, format).unwrap();
        let samples = ramp(400).to_f32();
        writer.write(&samples).unwrap();
        let file = writer.finish().unwrap().into_inner();
        let layout = shell(
            "ffprobe -v error -show_entries stream=channel_layout -of csv IN",
            &file,
        );
        assert_eq!(String::from_utf8(layout).unwrap().trim(), "stream,quad");
        assert_eq!(ffmpeg(&file), samples);
    }
}

#[test]
fn integers_are_rounded_to_nearest_and_clamped() {
    for (format, scale) in [(S16, 32_768.0), (S24, 8_388_608.0)] {
        let steps = [
            0.4,
            0.6,
            -0.4,
            -0.6,
            scale,
            3.0 * scale,
            f32::NEG_INFINITY,
            f32::NAN,
        ];
        let expected = [0.0, 1.0, 0.0, -1.0, scale - 1.0, scale - 1.0, -scale, 0.0];
        let file = written(1, format, &steps.map(|steps| steps / scale));
        assert_eq!(ffmpeg(&file), expected.map(|steps| steps / scale));
    }
    assert_eq!(ffmpeg(&written(1, F32, &[1.5, -3.0])), [1.5, -3.0]);
}

#[test]
fn what_wav_cannot_describe_is_refused() {
    for (rate, channels) in [(0, 2), (48_000, 0), (48_000, 40_000), (u32::MAX, 2)] {
        let error = WavWriter::new(io::empty(), rate, channels, S16).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::InvalidInput);
    }
    let mut writer = WavWriter::new(io::empty(), 48_000, 2, S16).unwrap();
    writer.write(&[0.0; 3]).unwrap();
    assert!(
        writer
            .finish()
            .unwrap_err()
            .to_string()
            .contains("whole frames")
    );
}

#[test]
fn passing_four_gibibytes_is_an_error() {
    let mut writer = WavWriter::new(io::empty(), 48_000, 2, F32).unwrap();
    let mebibyte = vec![0.0; 1 << 18];
    for _ in 0..4095 {
        writer.write(&mebibyte).unwrap();
    }
    assert_eq!(
        writer.write(&mebibyte).unwrap_err().kind(),
        ErrorKind::FileTooLarge
    );
    writer.finish().unwrap();
}
