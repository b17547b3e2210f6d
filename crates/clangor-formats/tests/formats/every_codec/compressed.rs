//! Vorbis, Opus, FLAC and MP3, against ffmpeg.

use std::io::Cursor;

use clangor_formats::{Decoder, Samples, decode};
use clangor_testkit::ogg::{change_granules, pages, seal};

use crate::reference::{assert_matches, encode, encode_busy, ffmpeg, floats, shell};
use crate::seeking::assert_file_seeks;

pub const VORBIS: &str = "-c:a libvorbis -f ogg";
pub const OPUS: &str = "-c:a libopus -f ogg";
pub const FLAC: &str = "-sample_fmt s16 -f flac";
pub const MP3: &str = "-f mp3";

/// What a seek may differ by: -60 dB for Opus, and nothing for the rest.
pub fn seek_tolerance(options: &str) -> f32 {
    if options.contains("opus") { 1e-3 } else { 0.0 }
}

/// Compares a file with ffmpeg's decoding, checks its seeks, and gives its length.
fn compare(options: &str, file: &[u8], tolerance: f32) -> u64 {
    let audio = decode(file).unwrap_or_else(|error| panic!("{options}: {error}"));
    assert_eq!(audio.warnings, [""; 0], "{options}");
    let theirs = match options.contains("opus") {
        true => floats(&shell(
            "ffmpeg -v error -c:a libopus -i IN -f f32le -",
            file,
        )),
        false => ffmpeg(file),
    };
    // ffmpeg 5 trims the end of a Vorbis stream wrongly if it is all on one page.
    let padding = if options.contains("vorbis") {
        1024 * usize::from(audio.channels)
    } else {
        0
    };
    assert_matches(
        options,
        &audio.samples.to_f32(),
        &theirs,
        tolerance,
        padding,
    );
    assert_file_seeks(options, file, seek_tolerance(options));
    audio.frames()
}

#[test]
fn flac_is_exact() {
    for (options, is_16_bits) in [
        (FLAC, true),
        ("-sample_fmt s32 -compression_level 12 -f flac", false),
        ("-sample_fmt s16 -frame_size 100 -f flac", true),
    ] {
        let file = encode_busy(3, options);
        assert_eq!(compare(options, &file, 0.0), 132_300);
        assert_eq!(
            matches!(decode(&file).unwrap().samples, Samples::I16(_)),
            is_16_bits
        );
    }
    let piped = encode(1, "-f flac -");
    assert_eq!(compare("no stated length", &piped, 0.0), 20_001);
    let eight_bits = shell("sox -V1 -t flac IN -b 8 -t flac OUT", &piped);
    assert_eq!(compare("8 bits", &eight_bits, 0.0), 20_001);
}

#[test]
fn vorbis_matches_ffmpeg_and_has_its_exact_length() {
    for (options, frames) in [
        ("-q:a -1", 132_300),
        ("-q:a 10", 132_300),
        ("-ar 8000 -ac 1", 24_000),
        ("-page_duration 1", 132_300),
        ("-b:a 48k -maxrate 48k -minrate 48k", 132_300),
    ] {
        let options = format!("{options} {VORBIS}");
        assert_eq!(
            compare(&options, &encode_busy(3, &options), 1e-5),
            frames,
            "{options}"
        );
    }
    assert_eq!(
        compare(VORBIS, &encode(1, &format!("{VORBIS} OUT")), 1e-5),
        20_001
    );
}

#[test]
fn opus_matches_libopus_and_has_its_exact_length() {
    for options in [
        "",
        "-frame_duration 2.5",
        "-frame_duration 120",
        "-b:a 24k -application voip",
        "-b:a 8k -ac 1 -application voip",
    ] {
        let options = format!("{options} {OPUS}");
        assert_eq!(
            compare(&options, &encode_busy(3, &options), 4e-3),
            144_000,
            "{options}"
        );
    }
}

#[test]
fn mp3_matches_ffmpeg_and_is_gapless() {
    for (options, frames) in [
        ("-b:a 320k", 132_300),
        ("-b:a 32k", 132_300),
        ("-q:a 2 -id3v2_version 0", 132_300),
        ("-q:a 9 -ar 22050 -write_id3v1 1 -metadata title=x", 66_150),
        ("-b:a 8k -ar 24000", 72_000),
        ("-ar 8000 -ac 1", 24_000),
        // With nothing to say what is padding, every packet plays.
        ("-q:a 4 -write_xing 0", 116 * 1152),
    ] {
        let options = format!("{options} {MP3}");
        assert_eq!(
            compare(&options, &encode_busy(3, &options), 1e-5),
            frames,
            "{options}"
        );
    }
}

#[test]
fn each_channel_is_in_its_place_from_mono_to_seven_point_one() {
    let layouts = [
        ("mono", 0x4),
        ("stereo", 0x3),
        ("3.0", 0x7),
        ("quad", 0x33),
        ("5.0", 0x37),
        ("5.1", 0x3F),
        ("6.1", 0x70F),
        ("7.1", 0x63F),
    ];
    for (channels, (layout, mask)) in (1..).zip(layouts) {
        // Each channel sounds alone in its turn, low enough for the subwoofer.
        let turns: Vec<_> = (0..channels)
            .map(|turn| format!("0.5*sin(t*500)*eq(floor(t*10),{turn})"))
            .collect();
        let source = format!("aevalsrc='{}':c={layout}:s=48000:d=0.8", turns.join("|"));
        // Without the family, ffmpeg 5 mislabels the channels of 5.0 and 6.1 Opus.
        for options in [VORBIS, &format!("-mapping_family 1 {OPUS}"), FLAC] {
            let file = shell(
                &format!("ffmpeg -v error -f lavfi -i {source} {options} OUT"),
                &[],
            );
            let audio = decode(&file).unwrap();
            assert_eq!(
                (audio.channel_mask, audio.frames()),
                (mask, 38_400),
                "{layout} {options}"
            );
            let samples = audio.samples.to_f32();
            if options == VORBIS {
                let before_the_end = ..38_000 * channels;
                assert_matches(
                    layout,
                    &samples[before_the_end],
                    &ffmpeg(&file)[before_the_end],
                    1e-5,
                    0,
                );
            }
            for (turn, part) in samples.chunks(4800 * channels).take(channels).enumerate() {
                let middle = &part[1600 * channels..3200 * channels];
                let is_loud =
                    |channel: &usize| middle.chunks(channels).any(|frame| frame[*channel] > 0.25);
                assert_eq!(
                    Vec::from_iter((0..channels).filter(is_loud)),
                    [turn],
                    "{layout} {options}"
                );
            }
        }
    }
}

#[test]
fn opus_applies_its_output_gain() {
    let mut file = encode_busy(1, OPUS);
    let tenth: Vec<_> = decode(&file)
        .unwrap()
        .samples
        .to_f32()
        .iter()
        .map(|sample| sample / 10.0)
        .collect();
    let first = pages(&file).remove(0);
    file[28 + 16..][..2].copy_from_slice(&(-20 * 256_i16).to_le_bytes());
    seal(&mut file[first]);
    assert_matches(
        "-20 dB",
        &decode(&file).unwrap().samples.to_f32(),
        &tenth,
        1e-7,
        0,
    );
}

#[test]
fn ogg_may_start_late_or_early_and_have_inexact_granules() {
    let file = encode_busy(4, VORBIS);
    let whole = decode(&file).unwrap().samples.to_f32();
    for (shift, skipped) in [(1_000_000, 0), (-100, 100)] {
        let mut file = file.clone();
        change_granules(&mut file, |page, granule| {
            granule + shift + if page == 3 { 17 } else { 0 }
        });
        assert!(
            decode(&file).unwrap().samples.to_f32() == whole[2 * skipped..],
            "{shift}"
        );
        assert_file_seeks("shifted", &file, 0.0);
    }
}

#[test]
fn the_sound_of_an_ogg_video_is_found() {
    let video = encode_busy(
        2,
        &format!("-filter_complex color=s=16x16:d=2 -c:v libtheora {VORBIS}"),
    );
    assert_eq!(
        decode(&video).unwrap(),
        decode(&encode_busy(2, VORBIS)).unwrap()
    );
}

#[test]
fn a_trailing_tag_changes_nothing() {
    for options in [VORBIS, OPUS, FLAC, MP3] {
        let file = encode_busy(1, options);
        let tagged = [&file[..], b"TAG", &[b' '; 125]].concat();
        assert!(
            decode(&tagged).unwrap() == decode(&file).unwrap(),
            "{options}"
        );
        assert!(Decoder::with_track(Cursor::new(&file), 1).is_err());
    }
}
