//! Files that are odd but playable, and loops.

use clangor_formats::{Samples, decode};

use crate::reference::{encode, ffmpeg};
use crate::riff::*;

#[track_caller]
fn assert_plays_quietly(file: &[u8]) {
    assert_eq!(decode_samples(file).warnings, [""; 0]);
}

#[test]
fn chunks_may_come_in_any_order() {
    let audio = decode_samples(&riff(&[
        data(),
        chunk(b"JUNK", &[0; 4]),
        sampler(1, 3),
        mono_16(),
    ]));
    assert_eq!((audio.loop_region, audio.warnings), (Some(1..4), vec![]));
}

#[test]
fn odd_chunks_may_be_padded_with_anything_or_nothing() {
    for padding in [&b"\0"[..], b" ", b""] {
        let odd = [&chunk(b"note", b"odd"), padding].concat();
        assert_plays_quietly(&riff(&[odd.clone(), odd.clone(), mono_16(), odd, data()]));

        let bytes = [&chunk(b"data", &[128, 129, 127]), padding].concat();
        let audio = decode(&riff(&[format(1, 1, 1, 8), bytes, sampler(0, 1)])).unwrap();
        assert_eq!(audio.samples, Samples::I16(vec![0, 256, -256]));
        assert_eq!(audio.loop_region, Some(0..2));
    }
}

#[test]
fn a_wrong_riff_length_or_block_size_does_not_matter() {
    for length in [0, 20, 1000, u32::MAX] {
        let body = [b"WAVE".to_vec(), mono_16(), data()].concat();
        assert_plays_quietly(&claiming(b"RIFF", length, &body));
    }
    for block_align in [0, 1, 4, 16] {
        assert_plays_quietly(&riff(&[format(1, 1, block_align, 16), data()]));
    }
}

#[test]
fn tags_and_padding_around_the_file_are_not_played() {
    let file = riff(&[mono_16(), data()]);
    let tag = [&b"ID3\x04\0\0\0\0\x40\0"[..], &[0; 8192]].concat();
    assert_plays_quietly(&[&tag[..], &file].concat());
    assert_plays_quietly(&[&file[..], &tag].concat());
    assert_plays_quietly(&[&file[..], &[0xCD; 2000]].concat());
}

#[test]
fn piped_and_rf64_files_are_whole() {
    let expected = ffmpeg(&encode(2, "-f wav OUT"));
    for options in ["-f wav -", "-rf64 always -f wav OUT"] {
        let audio = decode(&encode(2, options)).unwrap();
        assert!(audio.samples.to_f32() == expected, "{options}");
        assert_eq!(audio.warnings, [""; 0]);
    }
}

#[test]
fn rf64_takes_its_length_from_ds64() {
    let sizes = chunk(b"ds64", &[0, 12, 6].map(u64::to_le_bytes).concat());
    let data = claiming(b"data", u32::MAX, &sample_bytes());
    let body = [b"WAVE".to_vec(), sizes, mono_16(), data, sampler(2, 3)].concat();
    assert_eq!(
        decode_samples(&claiming(b"RF64", u32::MAX, &body)).loop_region,
        Some(2..4)
    );
}

#[test]
fn an_interrupted_recording_gives_all_its_audio() {
    let unwritten = riff(&[mono_16(), chunk(b"data", &[])]);
    assert_warns(
        &decode_samples(&[unwritten, sample_bytes()].concat()),
        "0 bytes",
    );

    let stale = [riff(&[mono_16(), data()]), sample_bytes().repeat(999)].concat();
    let audio = decode(&stale).unwrap();
    assert_eq!(audio.samples, Samples::I16(SAMPLES.repeat(1000)));
    assert_warns(&audio, "12000 follow");
}

#[test]
fn a_chunk_with_the_wrong_length_does_not_hide_the_audio() {
    for length in [3, 9000] {
        let file = riff(&[mono_16(), claiming(b"LIST", length, &[0; 10]), data()]);
        assert_warns(&decode_samples(&file), "`LIST` chunk at byte 36");
    }
}

#[test]
fn a_cut_off_file_gives_its_whole_frames() {
    for codec in ["pcm_s24le", "adpcm_ms", "adpcm_ima_wav"] {
        let file = encode(2, &format!("-c:a {codec} -f wav OUT"));
        let whole = decode(&file).unwrap().samples.to_f32();
        let audio = decode(&file[..file.len() / 2 + 1]).unwrap();
        assert_warns(&audio, "cut off");
        let part = audio.samples.to_f32();
        assert!(whole.starts_with(&part) && part.len().is_multiple_of(2));
        assert!(
            part.len().abs_diff(whole.len() / 2) < 200,
            "{codec}: {}",
            part.len()
        );
    }
}

#[test]
fn a_huge_claim_reserves_no_memory() {
    let audio = decode_samples(&riff(&[
        mono_16(),
        claiming(b"data", 3 << 30, &sample_bytes()),
    ]));
    assert_warns(&audio, "12 of its 3221225472 bytes");
    assert!(matches!(audio.samples, Samples::I16(samples) if samples.capacity() < 100));
}

#[test]
fn loops_are_made_to_fit_the_audio() {
    let looped = |first, last| decode_samples(&riff(&[mono_16(), sampler(first, last), data()]));
    for (first, last, expected) in [(0, 5, Some(0..6)), (3, 3, Some(3..4)), (0, 0, None)] {
        let audio = looped(first, last);
        assert_eq!((audio.loop_region, audio.warnings), (expected, vec![]));
    }
    for (first, last, expected, words) in [
        (2, 6, Some(2..6), "clamped"),
        (2, u32::MAX, Some(2..6), "clamped"),
        (4, 2, None, "ignored"),
        (6, 9, None, "ignored"),
    ] {
        let audio = looped(first, last);
        assert_eq!(audio.loop_region, expected);
        assert_warns(&audio, words);
    }
}
