//! Every encoding, against ffmpeg, sox and worked examples.

use std::io::Cursor;

use clangor_formats::{Decoder, Samples, decode};

use crate::reference::{FFMPEG_IMA_TOLERANCE, assert_matches, encode, ffmpeg, shell, sox};
use crate::riff::{assert_warns, chunk, format, riff};

fn decoded(format: Vec<u8>, data: &[u8]) -> Samples {
    decode(&riff(&[format, chunk(b"data", data)]))
        .unwrap()
        .samples
}

#[test]
fn pcm_of_every_size_equals_ffmpeg() {
    for codec in [
        "u8", "s16le", "s24le", "s32le", "s64le", "f32le", "f64le", "alaw", "mulaw",
    ] {
        for channels in [1, 6] {
            let file = encode(channels, &format!("-c:a pcm_{codec} -f wav OUT"));
            let audio = decode(&file).unwrap();
            assert_eq!(
                (audio.rate, audio.channels, audio.frames()),
                (22_050, channels, 20_001)
            );
            assert_eq!(audio.warnings, [""; 0]);
            let narrow = matches!(codec, "u8" | "s16le" | "alaw" | "mulaw");
            assert_eq!(matches!(audio.samples, Samples::I16(_)), narrow, "{codec}");
            // 64-bit integers are cut to 32 bits before they are rounded.
            let tolerance = if codec == "s64le" { f32::EPSILON } else { 0.0 };
            assert_matches(codec, &audio.samples.to_f32(), &ffmpeg(&file), tolerance, 0);
        }
    }
}

#[test]
fn every_a_law_and_mu_law_code_equals_ffmpeg() {
    let codes: Vec<u8> = (0..=255).collect();
    for tag in [6, 7] {
        let file = riff(&[format(tag, 1, 1, 8), chunk(b"data", &codes)]);
        assert_eq!(decode(&file).unwrap().samples.to_f32(), ffmpeg(&file));
    }
}

#[test]
fn adpcm_matches_other_decoders_and_drops_the_encoders_padding() {
    for (codec, tolerance) in [("ms-adpcm", 0.0), ("ima-adpcm", FFMPEG_IMA_TOLERANCE)] {
        for channels in [1, 2] {
            let source = encode(channels, "-f wav OUT");
            let file = shell(
                &format!("sox -V1 -R -t wav IN -e {codec} -t wav OUT"),
                &source,
            );
            let audio = decode(&file).unwrap();
            assert_eq!(audio.frames(), 20_001);
            let samples = audio.samples.to_f32();
            assert_matches(codec, &samples, &ffmpeg(&file), tolerance, 4096);
            if codec == "ima-adpcm" {
                assert_matches(codec, &samples, &sox(&file), 0.0, 4096);
            }
        }
    }
}

#[test]
fn adpcm_from_ffmpeg_matches_ffmpeg() {
    for (codec, tolerance) in [("adpcm_ms", 0.0), ("adpcm_ima_wav", FFMPEG_IMA_TOLERANCE)] {
        // Above 48 kHz, ffmpeg writes an extensible header.
        for options in ["", "-ar 96000"] {
            let file = encode(2, &format!("{options} -c:a {codec} -f wav OUT"));
            let samples = decode(&file).unwrap().samples.to_f32();
            assert_matches(codec, &samples, &ffmpeg(&file), tolerance, 4096);
        }
    }
}

#[test]
fn xbox_adpcm_is_ima_without_the_last_code_of_each_block() {
    let mut blocks: Vec<u8> = (0..3 * 72_u32).map(|i| (i * i * 37 + i) as u8).collect();
    for block in blocks.chunks_mut(72) {
        block[2..4].copy_from_slice(&[20, 0]);
        block[6..8].copy_from_slice(&[35, 0]);
    }
    let fields = [crate::riff::fields(0x11, 2, 72, 4), vec![2, 0, 65, 0]].concat();
    let ima = sox(&riff(&[chunk(b"fmt ", &fields), chunk(b"data", &blocks)]));
    let expected: Vec<_> = ima
        .chunks(2 * 65)
        .flat_map(|block| &block[..2 * 64])
        .copied()
        .collect();
    assert_eq!(expected.len(), 3 * 2 * 64);
    assert_eq!(decoded(format(0x69, 2, 72, 4), &blocks).to_f32(), expected);
}

#[test]
fn a_damaged_adpcm_block_is_silent_and_the_next_is_not() {
    let block = |index| [[100, 0, index, 0].as_slice(), &[0; 32]].concat();
    let blocks = [block(89), block(0x80)].concat();
    let audio = decode(&riff(&[format(0x69, 1, 36, 4), chunk(b"data", &blocks)])).unwrap();
    assert_eq!(audio.samples, Samples::I16([[0; 64], [100; 64]].concat()));
    assert_warns(&audio, "damaged ADPCM");
}

#[test]
fn big_endian_files_equal_their_little_endian_twins() {
    let source = encode(2, "-c:a pcm_s24le -f wav OUT");
    for encoding in [
        "-b 8",
        "-b 16",
        "-b 24",
        "-b 32",
        "-e float -b 32",
        "-e float -b 64",
    ] {
        let convert = |options| shell(&format!("sox -V1 -D -t wav IN {options} OUT"), &source);
        let big = convert(format!("{encoding} -B -t wavpcm"));
        assert_eq!(&big[..4], b"RIFX");
        let little = convert(format!("{encoding} -L -t wavpcm"));
        assert_eq!(
            decode(&big).unwrap().samples.to_f32(),
            ffmpeg(&little),
            "{encoding}"
        );
    }
}

#[test]
fn big_endian_extensible_files_from_sox_are_read() {
    let source = encode(2, "-c:a pcm_s24le -f wav OUT");
    let big = shell("sox -V1 -t wav IN -B -t wav OUT", &source);
    assert_eq!(decode(&big).unwrap().samples.to_f32(), ffmpeg(&source));
}

#[test]
fn twenty_four_bits_are_found_at_either_end_of_thirty_two() {
    let values = [0, 1, -1, 0x40_0000, -0x80_0000_i32];
    let expected = Samples::F32(values.map(|value| value as f32 / 8_388_608.0).to_vec());
    let layouts: [fn(i32) -> i32; 3] = [|v| v << 8, |v| v, |v| v & 0xFF_FFFF];
    for layout in layouts {
        let bytes = values.map(|value| layout(value).to_le_bytes()).concat();
        assert_eq!(decoded(format(1, 1, 4, 24), &bytes), expected);
    }
}

#[test]
fn samples_that_are_not_finite_become_silence() {
    let bytes = [1.5, f32::NAN, f32::NEG_INFINITY]
        .map(f32::to_le_bytes)
        .concat();
    let audio = decode(&riff(&[format(3, 1, 4, 32), chunk(b"data", &bytes)])).unwrap();
    assert_eq!(audio.samples, Samples::F32(vec![1.5, 0.0, 0.0]));
    assert_warns(&audio, "NaN");
}

#[test]
fn the_channel_mask_is_kept() {
    let mask = |channels| {
        let file = Cursor::new(encode(channels, "-f wav OUT"));
        Decoder::new(file).unwrap().info().channel_mask
    };
    assert_eq!((mask(2), mask(6)), (0, 0x3F));
}
