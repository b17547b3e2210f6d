//! Each target holds up to its examples, and to seeded damage to them.

use std::panic::catch_unwind;

use clangor_stress::targets::named;
use clangor_stress::{Dice, play_at_random};
use clangor_testkit::Random;

fn mutate(file: &mut Vec<u8>, other: &[u8], random: &mut Random) {
    // Headers are at the front, and an index at the back.
    let near = random.below(file.len().min(128));
    let at = [
        near,
        file.len() - 1 - near,
        random.below(file.len()),
        random.below(file.len()),
    ][random.below(4)];
    let span = at..file.len().min(at + 1 + random.below(8));
    match random.below(8) {
        0 | 1 => file[span].fill([0, 1, 0x7F, 0x80, 0xFF][random.below(5)]),
        2 => file[at] = random.below(8) as u8,
        3 => file[at] ^= 1 << random.below(8),
        4 => file[at] = random.below(256) as u8,
        5 => {
            _ = file.splice(
                span,
                other[random.below(other.len())..]
                    .iter()
                    .take(random.below(40) + 1)
                    .copied(),
            )
        }
        6 if let Some(digit) = file[at..].iter().position(u8::is_ascii_digit) => {
            let number = ["0", "-1", "1e38", "1e-38", "99999"][random.below(5)];
            file.splice(at + digit..at + digit + 1, number.bytes());
        }
        _ => file.truncate(1 + random.below(4 * file.len())),
    }
}

fn holds_up(name: &str, cases: usize) {
    let (target, mut random) = (named(name), Random(1));
    let examples = (target.examples)();
    examples.iter().for_each(|example| (target.run)(example));
    for case in 0..cases {
        let [mut file, other] = [(); 2].map(|()| examples[random.below(examples.len())].clone());
        for _ in 0..=random.below(3) {
            mutate(&mut file, &other, &mut random);
        }
        if catch_unwind(|| (target.run)(&file)).is_err() {
            let path = format!("{}/{name}-{case}", env!("CARGO_TARGET_TMPDIR"));
            std::fs::write(&path, file).unwrap();
            panic!("`{name}` fails on {path}");
        }
    }
}

macro_rules! targets {
    ($($name:ident: $cases:literal),*) => {
        $(#[test]
        fn $name() {
            holds_up(stringify!($name), $cases);
        })*

        #[test]
        fn every_target_is_tried_here_and_has_a_way_in_for_the_fuzzer() {
            let names = clangor_stress::targets::TARGETS.map(|target| target.name);
            assert_eq!(names, [$(stringify!($name)),*]);
            let manifest = include_str!("../../../../fuzz/Cargo.toml");
            assert!(names.iter().all(|name| manifest.contains(&format!("targets/{name}.rs"))));
        }
    };
}

targets!(
    wav: 20_000, vorbis: 1500, opus: 500, flac: 1500, mp3: 1000, bink: 1000, vag: 3000, raw: 3000,
    soundfont: 300, ps2_bank: 300, midi: 300, munged: 300, archive: 200,
    config: 500, reload: 200, lists: 300, words: 3000, bank: 500, capture: 300, calls: 100
);

#[test]
fn long_games() {
    for seed in 0..300 {
        let played = catch_unwind(|| play_at_random(Dice::Seeded(Random(seed), 4000)));
        assert!(played.is_ok(), "seed {seed}");
    }
}
