//! Real files, from the folder that `CLANGOR_TEST_DATA` names.

use std::fs;
use std::path::PathBuf;

use clangor_formats::decode;

use crate::reference::{FFMPEG_IMA_TOLERANCE, assert_matches, ffmpeg, sox, test_data};

fn entries(folder: PathBuf) -> impl Iterator<Item = PathBuf> {
    fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path())
}

#[test]
#[ignore = "needs CLANGOR_TEST_DATA"]
fn real_files_match_the_references() {
    let paths = entries(test_data("wav"))
        .filter(|path| path.is_dir())
        .flat_map(entries);
    let paths: Vec<_> = paths
        .filter(|path| path.extension() == Some("wav".as_ref()))
        .collect();
    assert!(paths.len() >= 26, "only {} files", paths.len());
    for path in paths {
        let name = path.file_name().unwrap().to_str().unwrap();
        let file = fs::read(&path).unwrap();
        let audio = decode(&file).unwrap_or_else(|error| panic!("{name}: {error}"));
        assert_eq!(audio.warnings, [""; 0], "{name}");
        let samples = audio.samples.to_f32();
        // ffmpeg 5 misreads the first two kinds.
        if name.contains("24bit-4byte") {
            let values = [-96.0, 23_052.0, 8_388_607.0, -8_360_672.0];
            assert_eq!(
                samples,
                values.map(|value: f32| value / 8_388_608.0),
                "{name}"
            );
        } else if name.contains("RIFX") {
            assert_matches(name, &samples, &sox(&file), 0.0, 0);
        } else if name.contains("imaadpcm") {
            assert_matches(name, &samples, &sox(&file), 0.0, 2041);
            assert_matches(name, &samples, &ffmpeg(&file), FFMPEG_IMA_TOLERANCE, 2041);
        } else {
            assert_matches(name, &samples, &ffmpeg(&file), 0.0, 0);
        }
    }
}

#[test]
#[ignore = "needs CLANGOR_TEST_DATA"]
fn real_loops_are_found() {
    for (name, expected) in [
        ("spectest/Wave_Sine_093.wav", 38..63),
        ("spectest/Timpani_Soft.wav", 19_918..25_620),
        ("wavefile/16bit-9khz-1c-1region-reaper.wav", 4000..8001),
    ] {
        let audio = decode(&fs::read(test_data("wav").join(name)).unwrap()).unwrap();
        assert_eq!(audio.loop_region, Some(expected), "{name}");
    }
}
