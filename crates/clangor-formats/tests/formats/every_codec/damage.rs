//! Compressed files that are cut, mutated or untruthful.

use clangor_formats::decode;
use clangor_testkit::bink::bik;

use super::compressed::{FLAC, MP3, OPUS, VORBIS, seek_tolerance};
use crate::reference::{encode, encode_busy, ffmpeg};
use crate::riff::assert_warns;
use crate::seeking::assert_file_seeks;
use crate::vag;
use clangor_testkit::ogg::{change_granules, pages};

#[test]
fn a_cut_off_file_gives_what_it_has() {
    for options in [VORBIS, OPUS, FLAC, MP3, "-write_xing 0 -f mp3"] {
        let file = encode_busy(4, options);
        let whole = decode(&file).unwrap().samples.to_f32();
        for (length, least) in [(file.len() / 2, 0.35), (file.len() - 1, 0.96)] {
            let audio = decode(&file[..length]).unwrap();
            assert_warns(&audio, "cut off");
            let samples = audio.samples.to_f32();
            assert!(whole.starts_with(&samples), "{options}");
            assert!(
                samples.len() as f32 > least * whole.len() as f32,
                "{options}"
            );
            assert_file_seeks(options, &file[..length], seek_tolerance(options));
        }
    }
}

#[test]
fn damage_in_the_middle_is_silence_of_the_right_length() {
    for options in [VORBIS, OPUS, FLAC, MP3] {
        let mut file = encode_busy(6, options);
        let whole = decode(&file).unwrap().samples.to_f32();
        let middle = file.len() / 2;
        file[middle..middle + 1000].fill(0x55);
        let audio = decode(&file).unwrap();
        assert_warns(&audio, "silence");
        let samples = audio.samples.to_f32();
        assert_eq!(samples.len(), whole.len(), "{options}");
        assert!(
            samples
                .split(|sample| *sample != 0.0)
                .any(|run| run.len() > 2000),
            "{options}"
        );
        let pairs: Vec<_> = samples.iter().zip(&whole).collect();
        let mut ends = pairs[..80_000].iter().chain(&pairs[pairs.len() - 80_000..]);
        assert!(
            ends.all(|(ours, sound)| (*ours - *sound).abs() <= seek_tolerance(options)),
            "{options}"
        );
        assert_file_seeks(options, &file, seek_tolerance(options));
    }
}

#[test]
fn a_huge_claim_sizes_no_allocation() {
    let mut ogg = encode_busy(3, VORBIS);
    let last = pages(&ogg).len() - 1;
    change_granules(
        &mut ogg,
        |page, granule| if page == last { 1 << 40 } else { granule },
    );
    let mut flac = encode_busy(3, FLAC);
    flac[22..26].fill(0xFF);
    let mut mp3 = encode_busy(3, MP3);
    let summary = mp3.windows(4).position(|id| id == b"Info").unwrap();
    mp3[summary + 8] = 0x7F;
    let mut bink = bik(b'i', 8000, &[2]);
    bink[104..108].fill(0xFF);
    let mut vag = vag::file(&vag::blocks(&[0; 10]));
    vag[12..16].fill(0xFF);
    for file in [ogg, flac, mp3, bink, vag] {
        let used =
            allocation_counter::measure(|| assert!(decode(&file).unwrap().frames() < 135_000));
        assert!(used.bytes_max < 2 << 20, "{used:?}");
    }
}

#[test]
fn joined_files_are_not_mistaken_for_one() {
    let ogg = [encode_busy(2, VORBIS), encode(1, &format!("{VORBIS} OUT"))].concat();
    let audio = decode(&ogg).unwrap();
    assert_eq!(audio.frames(), 88_200);
    assert_warns(&audio, "only the first");

    let mp3 = encode_busy(1, "-write_xing 0 -f mp3");
    assert_eq!(
        decode(&mp3.repeat(2)).unwrap().samples.len(),
        2 * ffmpeg(&mp3).len()
    );
}
