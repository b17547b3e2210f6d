//! Files cut and mutated at random.

use clangor_formats::decode;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed, TestRunner};

use crate::reference::encode;
use crate::riff::*;

/// Short files of every kind, so that most changes fall in a header.
fn originals() -> Vec<Vec<u8>> {
    let options = [
        "pcm_u8",
        "pcm_s24le",
        "pcm_f64le",
        "pcm_alaw",
        "pcm_s16le -rf64 always",
    ];
    let adpcm = ["adpcm_ms -block_size 64", "adpcm_ima_wav -block_size 64"];
    let short = |codec| encode(2, &format!("-t 0.002 -c:a {codec} -f wav OUT"));
    let mut files: Vec<_> = options.into_iter().chain(adpcm).map(short).collect();
    files.push(riff(&[sampler(1, 4), data(), mono_16()]));
    files.push(riff(&[format(1, 1, 4, 24), data(), sampler(0, 2)]));
    files.push(riff(&[format(0x69, 1, 36, 4), chunk(b"data", &[7; 72])]));
    files
}

#[test]
fn a_damaged_file_is_an_error_or_valid_audio() {
    let byte = prop_oneof![any::<u8>(), select(vec![0, 1, 2, 0x7F, 0x80, 0xFF])];
    let changes = vec((0..128_usize, 1..=8_usize, byte), 0..5);
    let cases = (select(originals()), changes, any::<Option<Index>>());
    let config = Config {
        cases: 50_000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    };
    let outcome = TestRunner::new(config).run(&cases, |(mut file, changes, cut)| {
        for (at, length, byte) in changes {
            file.iter_mut()
                .skip(at)
                .take(length)
                .for_each(|old| *old = byte);
        }
        file.truncate(cut.map_or(file.len(), |cut| cut.index(file.len())));
        if let Ok(audio) = decode(&file) {
            let samples = audio.samples.to_f32();
            prop_assert!(audio.rate > 0 && audio.frames() > 0);
            prop_assert!(samples.len().is_multiple_of(audio.channels.into()));
            prop_assert!(samples.len() <= 2 * file.len());
            prop_assert!(samples.iter().all(|sample| sample.is_finite()));
            if let Some(region) = &audio.loop_region {
                prop_assert!(region.start < region.end && region.end <= audio.frames());
            }
        }
        Ok(())
    });
    outcome.unwrap();
}
