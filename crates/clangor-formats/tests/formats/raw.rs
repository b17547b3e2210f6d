//! Audio with no header.

use std::io::Cursor;

use clangor_formats::RawEncoding::{self, *};
use clangor_formats::{Audio, Decoder, Error, RawFormat, decode};

use crate::reference::{encode, floats, shell};
use crate::riff::{assert_warns, chunk, format, riff};

fn raw(bytes: &[u8], encoding: RawEncoding, rate: u32, channels: u16) -> Result<Audio, Error> {
    Decoder::raw(
        Cursor::new(bytes),
        RawFormat {
            encoding,
            rate,
            channels,
        },
    )?
    .read_all()
}

#[test]
fn pcm_equals_ffmpeg() {
    for (name, encoding) in [
        ("u8", U8),
        ("s16le", S16Le),
        ("s24le", S24Le),
        ("s32le", S32Le),
        ("f32le", F32Le),
    ] {
        let bytes = encode(2, &format!("-f {name} OUT"));
        let theirs = floats(&shell(
            &format!("ffmpeg -v error -f {name} -i IN -f f32le -"),
            &bytes,
        ));
        let audio = raw(&bytes, encoding, 22_050, 2).unwrap();
        assert!(
            audio.samples.to_f32() == theirs && audio.warnings.is_empty(),
            "{name}"
        );
        assert_warns(
            &raw(&bytes[..bytes.len() - 1], encoding, 22_050, 2).unwrap(),
            "left out",
        );
    }
}

#[test]
fn adpcm_equals_the_same_blocks_in_a_wav_file() {
    let bytes: Vec<_> = (0..720).map(|at| (at * 7 % 80) as u8).collect();
    for (tag, block_bytes, encoding) in [
        (0x11, 240, ImaAdpcm { block_bytes: 240 }),
        (0x69, 72, XboxAdpcm),
    ] {
        let wav = riff(&[format(tag, 2, block_bytes, 4), chunk(b"data", &bytes)]);
        assert_eq!(
            raw(&bytes, encoding, 8000, 2).unwrap(),
            decode(&wav).unwrap()
        );
    }
}

#[test]
fn impossible_formats_are_refused() {
    for (encoding, rate, channels, words) in [
        (U8, 0, 1, "0 Hz"),
        (U8, 8000, 0, "0 channels"),
        (S32Le, 8000, 100, "no audio"),
        (ImaAdpcm { block_bytes: 0 }, 8000, 1, "too small"),
        (PsAdpcm { interleave: 24 }, 8000, 2, "interleave of 24"),
    ] {
        let message = raw(&[0; 64], encoding, rate, channels)
            .unwrap_err()
            .to_string();
        assert!(message.contains(words), "{message}");
    }
}
