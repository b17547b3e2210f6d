//! Files that are not playable.

use std::io::{self, Read, Seek, SeekFrom};

use clangor_formats::{Decoder, Error, decode};

use crate::reference::encode;
use crate::riff::*;

#[test]
fn malformed_files_say_what_is_wrong_and_where() {
    let whole = riff(&[mono_16(), data()]);
    let mut no_rate = whole.clone();
    no_rate[24..28].fill(0);
    for (file, message) in [
        (vec![], "the file is empty (at byte 0)"),
        (
            b"Sound() {}".to_vec(),
            "this is no known kind of audio file (at byte 0)",
        ),
        (
            whole[..7].to_vec(),
            "the file ends inside its header (at byte 0)",
        ),
        (
            whole[..25].to_vec(),
            "the `fmt ` chunk is too short (at byte 20)",
        ),
        (whole[..45].to_vec(), "the file holds no audio (at byte 44)"),
        (no_rate, "the sample rate is zero (at byte 24)"),
        (
            riff(&[format(1, 0, 2, 16), data()]),
            "the number of channels is zero (at byte 22)",
        ),
        (
            riff(&[format(1, 1, 0, 0), data()]),
            "the sample size is zero (at byte 34)",
        ),
        (
            riff(&[data()]),
            "the file ends with no `fmt ` chunk (at byte 32)",
        ),
        (
            riff(&[mono_16()]),
            "the file ends with no `data` chunk (at byte 36)",
        ),
        (
            riff(&[mono_16(), chunk(b"data", &[]), sampler(0, 1)]),
            "the file holds no audio (at byte 44)",
        ),
        (
            riff(&[format(2, 2, 13, 4), data()]),
            "a block of 13 bytes is too small to hold a frame (at byte 32)",
        ),
    ] {
        let error = decode(&file).unwrap_err();
        assert!(matches!(error, Error::Malformed { .. }), "{error:?}");
        assert_eq!(error.to_string(), message);
    }
}

#[test]
fn other_formats_are_named() {
    for (file, name) in [
        (encode(1, "-c:a flac -f ogg OUT"), "FLAC in Ogg"),
        (
            encode(1, "-c:a libspeex -ar 16000 -f ogg OUT"),
            "Speex in Ogg",
        ),
        (encode(1, "-f mp2 OUT"), "MPEG layer II audio"),
        (encode(1, "-f adts OUT"), "AAC"),
        (encode(1, "-f mp4 OUT"), "MP4 (AAC or ALAC)"),
        (encode(1, "-c:a wmav2 -f asf OUT"), "Windows Media Audio"),
        (b"KB2j and the rest".to_vec(), "Bink 2"),
        (encode(1, "-f aiff OUT"), "AIFF"),
        (encode(1, "-c:a mp3 -f wav OUT"), "MP3 (WAV codec 0x0055)"),
        (
            riff(&[format(0x1234, 1, 2, 16), data()]),
            "WAV codec 0x1234",
        ),
        (
            riff(&[format(3, 1, 2, 16), data()]),
            "16-bit floating-point PCM",
        ),
    ] {
        match decode(&file) {
            Err(Error::Unsupported { what, .. }) => assert_eq!(what, name),
            other => panic!("{name}: {other:?}"),
        }
    }
}

#[test]
fn a_failing_disk_is_not_blamed_on_the_file() {
    #[derive(Debug)]
    struct Failing;
    impl Read for Failing {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            Err(io::Error::other("bad sector"))
        }
    }
    impl Seek for Failing {
        fn seek(&mut self, _: SeekFrom) -> io::Result<u64> {
            Ok(0)
        }
    }
    let error = Decoder::new(Failing).unwrap_err();
    assert!(matches!(error, Error::Io(_)));
    assert_eq!(error.to_string(), "bad sector");
}
