//! Bink audio.

use std::fs;
use std::io::Cursor;

use clangor_formats::{Decoder, decode};
use clangor_testkit::bink::{TRIMMED, bik};

use crate::reference::{assert_matches, floats, shell, test_data};
use crate::riff::assert_warns;
use crate::seeking::assert_seeks;

/// Checks each track, and gives the frames by which ffmpeg overruns its true length.
fn compare(name: &str, file: &[u8]) -> [usize; 4] {
    [0, 1, 2, 3].map(|track| {
        let name = format!("{name}, track {track}");
        let open = || Decoder::with_track(Cursor::new(file), track).unwrap();
        assert_eq!(open().info().tracks, 4);
        let audio = open().read_all().unwrap();
        assert_eq!(
            (usize::from(audio.channels), audio.warnings.len()),
            (1 + track % 2, 0),
            "{name}"
        );
        let theirs = floats(&shell(
            &format!("ffmpeg -v error -f bink -i IN -map 0:a:{track} -f f32le -"),
            file,
        ));
        assert_matches(&name, &audio.samples.to_f32(), &theirs, 2e-5, 3840);
        assert_seeks(&name, open, 0.0);
        (theirs.len() - audio.samples.len()) / usize::from(audio.channels)
    })
}

#[test]
fn every_revision_and_codec_matches_ffmpeg_over_the_true_length() {
    for (revision, rate) in b"bdfghik"
        .iter()
        .zip([44_100, 8000, 11_025, 22_050, 32_000, 44_100, 48_000])
    {
        let file = bik(*revision, rate, &[9, 1, 0, 2, 1, 1, 0]);
        assert_eq!(
            compare(&revision.escape_ascii().to_string(), &file),
            [TRIMMED; 4]
        );
    }
}

#[test]
#[ignore = "needs CLANGOR_TEST_DATA"]
fn files_from_another_generator_match_ffmpeg() {
    for name in ["b_22050.bik", "i_11025.bik", "i_44100.bik", "k_48000.bik"] {
        compare(name, &fs::read(test_data("bink").join(name)).unwrap());
    }
}

#[test]
fn a_file_with_no_sound_and_a_missing_track_are_named() {
    let mut file = bik(b'i', 8000, &[1]);
    let error = Decoder::with_track(Cursor::new(&file), 4).unwrap_err();
    assert_eq!(
        error.to_string(),
        "there is no track 4: the file has 4, counted from 0"
    );
    file[40] = 0;
    for file in [file, bik(b'i', 8000, &[0, 0])] {
        assert!(
            decode(&file)
                .unwrap_err()
                .to_string()
                .contains("Bink file has no sound")
        );
    }
}

#[test]
fn a_cut_off_file_gives_its_whole_packets() {
    let file = bik(b'i', 8000, &[2, 1, 20, 1]);
    let cut = decode(&file[..file.len() / 4]).unwrap();
    assert_warns(&cut, "cut off");
    assert_eq!(
        cut.samples.to_f32(),
        decode(&file).unwrap().samples.to_f32()[..3 * 480]
    );
}

#[test]
fn a_damaged_packet_is_silence_of_its_length() {
    let mut file = bik(b'b', 8000, &[1, 2, 3]);
    let whole = decode(&file).unwrap().samples.to_f32();
    let second_frame = u32::from_le_bytes(file[96..100].try_into().unwrap()) as usize;
    file[second_frame + 8..][..4].copy_from_slice(&f32::NAN.to_le_bytes());
    let audio = decode(&file).unwrap();
    assert_warns(&audio, "silence");
    let samples = audio.samples.to_f32();
    assert_eq!(samples[480..1440], [0.0; 960]);
    assert_eq!(
        (&samples[..480], &samples[1472..]),
        (&whole[..480], &whole[1472..])
    );
}
