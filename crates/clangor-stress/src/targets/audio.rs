//! Each kind of audio file.

use std::fs;
use std::io::{Cursor, Read, Seek};
use std::process::Command;

use clangor_formats::{Decoder, RawEncoding, RawFormat, Samples};
use clangor_testkit::bink::bik;
use clangor_testkit::sony::wave;
use clangor_testkit::{Signal, pcm_wav, with_loop};

use crate::seals::seal_pages;

/// The samples that are read from each place.
const STRETCH: usize = 20_000;

pub fn file(bytes: &[u8]) {
    let Ok(decoder) = Decoder::new(Cursor::new(bytes)) else {
        return;
    };
    let last = decoder.info().tracks - 1;
    decode(decoder);
    if last > 0 {
        Decoder::with_track(Cursor::new(bytes), last)
            .into_iter()
            .for_each(decode);
    }
}

pub fn ogg(bytes: &[u8]) {
    let mut bytes = bytes.to_vec();
    seal_pages(&mut bytes);
    file(&bytes);
}

/// The first bytes give the format.
pub fn raw(bytes: &[u8]) {
    let Some((&[kind, channels, low, high], audio)) = bytes.split_first_chunk() else {
        return;
    };
    let size = u16::from_le_bytes([low, high]);
    let encodings = [
        RawEncoding::U8,
        RawEncoding::S16Le,
        RawEncoding::S24Le,
        RawEncoding::S32Le,
        RawEncoding::F32Le,
        RawEncoding::ImaAdpcm { block_bytes: size },
        RawEncoding::XboxAdpcm,
        RawEncoding::PsAdpcm {
            interleave: u32::from(size) << (kind / 8 % 17),
        },
    ];
    let format = RawFormat {
        encoding: encodings[usize::from(kind % 8)],
        rate: size.into(),
        channels: channels.into(),
    };
    Decoder::raw(Cursor::new(audio), format)
        .into_iter()
        .for_each(decode);
}

/// A file that opens has the frames that it says, all finite, from the start, the middle and the end.
pub fn decode(mut decoder: Decoder<impl Read + Seek>) {
    let info = decoder.info().clone();
    assert!(
        info.rate > 0 && info.channels > 0 && info.frames > 0,
        "{info:?}"
    );
    assert!(
        info.loop_region
            .as_ref()
            .is_none_or(|it| !it.is_empty() && it.end <= info.frames),
        "{info:?}"
    );
    assert!(
        [0, info.channels.into()].contains(&info.channel_mask.count_ones()),
        "{info:?}"
    );
    let wanted = STRETCH / usize::from(info.channels) + 1;
    for (start, wanted) in [
        (0, wanted),
        (info.frames / 2, 10),
        (info.frames - 1, 10),
        (1, 1),
    ] {
        let mut samples = info.empty_samples();
        decoder.seek(start);
        let frames = decoder
            .read(wanted, &mut samples)
            .expect("memory can always be read");
        assert_eq!(frames as u64, (info.frames - start).min(wanted as u64));
        assert_eq!(samples.len(), frames * usize::from(info.channels));
        if let Samples::F32(samples) = samples {
            assert!(samples.iter().all(|sample| sample.is_finite()));
        }
    }
}

/// A tone and a click at 8 kHz, as ffmpeg saves them with each set of options.
fn encoded(seconds: f64, format: &str, options: &[&str]) -> Vec<Vec<u8>> {
    let file = tempfile::NamedTempFile::new().expect("there is a temporary folder");
    let source = format!("aevalsrc=0.3*sin(t*2500)+0.5*eq(n\\,900):s=8000:d={seconds}");
    let encode = |options: &&str| {
        let line =
            format!("-v error -y -f lavfi -i {source} -fflags +bitexact {options} -f {format}");
        let status = Command::new("ffmpeg")
            .args(line.split_whitespace())
            .arg(file.path())
            .status();
        assert!(status.is_ok_and(|status| status.success()), "ffmpeg {line}");
        fs::read(file.path()).expect("ffmpeg has written it")
    };
    options.iter().map(encode).collect()
}

pub fn wavs() -> Vec<Vec<u8>> {
    let mut files = encoded(
        0.01,
        "wav",
        &[
            "-c:a pcm_u8",
            "-c:a pcm_s24le -ac 6",
            "-c:a pcm_f64le",
            "-c:a pcm_alaw",
            "-c:a pcm_s16le -rf64 always",
            "-c:a adpcm_ms -block_size 64 -ac 2",
            "-c:a adpcm_ima_wav -block_size 64 -ac 2",
        ],
    );
    files.push(with_loop(
        pcm_wav(&[&Signal::tone(8000, 400.0, 0.5, 0.01)]),
        10..50,
    ));
    files
}

pub fn vorbises() -> Vec<Vec<u8>> {
    encoded(
        0.2,
        "ogg",
        &[
            "-c:a libvorbis -metadata LOOPSTART=9 -metadata LOOPEND=0:00.1 -page_duration 50000",
            "-c:a libvorbis -ac 2 -ar 44100 -q:a -1",
            "-c:a vorbis -strict experimental -ac 2",
        ],
    )
}

pub fn opuses() -> Vec<Vec<u8>> {
    encoded(
        0.1,
        "ogg",
        &[
            "-c:a libopus -b:a 8k -application voip -metadata LOOP_START=9 -page_duration 20000",
            "-c:a libopus -b:a 32k -ac 2 -ar 48000 -frame_duration 10",
            "-c:a libopus -b:a 64k -ac 6",
        ],
    )
}

pub fn flacs() -> Vec<Vec<u8>> {
    encoded(
        0.15,
        "flac",
        &[
            "-metadata_header_padding 0 -sample_fmt s16 -frame_size 192 -metadata LOOPSTART=9",
            "-metadata_header_padding 8 -ac 2",
        ],
    )
}

pub fn mp3s() -> Vec<Vec<u8>> {
    encoded(
        0.2,
        "mp3",
        &[
            "-metadata LOOPSTART=9 -metadata LOOPLENGTH=99",
            "-ac 2 -ar 44100 -q:a 9 -id3v2_version 3 -write_id3v1 1 -metadata LOOPSTART=0.01",
            "-write_xing 0 -id3v2_version 0",
        ],
    )
}

pub fn binks() -> Vec<Vec<u8>> {
    vec![bik(b'b', 8000, &[2, 1]), bik(b'k', 8000, &[1, 0, 1])]
}

pub fn vags() -> Vec<Vec<u8>> {
    let blocks = wave(&[3; 112], Some(1));
    let mono = [32, 0, 64, 22_050].map(u32::to_be_bytes);
    let stereo = [
        32_u32.to_be_bytes(),
        32_u32.to_le_bytes(),
        64_u32.to_be_bytes(),
        mono[3],
    ];
    vec![
        [b"VAGp", mono.as_flattened(), &[0; 28], &blocks].concat(),
        [b"VAGi", stereo.as_flattened(), &[0; 2028], &blocks, &blocks].concat(),
    ]
}

pub fn raws() -> Vec<Vec<u8>> {
    (0..8)
        .map(|kind| [&[kind, 2, 32, 0], &wave(&[3; 280], Some(1))[..]].concat())
        .collect()
}
