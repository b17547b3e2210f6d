//! What the tests of a game's law put it through: random cases, wild numbers, and the project on its page.

use clangor_testkit::Random;

use crate::rig::*;

pub const CASES: usize = 10_000;

pub const WILD: [f32; 10] = [
    f32::NAN,
    f32::INFINITY,
    f32::NEG_INFINITY,
    f32::MAX,
    f32::MIN,
    f32::MIN_POSITIVE,
    0.0,
    -0.0,
    -1.0,
    30.0,
];

/// Every choice of three wild numbers.
pub fn wild_triples() -> impl Iterator<Item = [f32; 3]> {
    (0..1000).map(|case| [1, 10, 100].map(|place| WILD[case / place % 10]))
}

pub fn between(random: &mut Random, least: f32, most: f32) -> f32 {
    least + (most - least) * random.below(1 << 24) as f32 / (1 << 24) as f32
}

pub fn is_nearly_whole(number: f64, tolerance: f64) -> bool {
    (number - number.round()).abs() < tolerance
}

/// The `snd` block of a page, in which each of `samples` is flat. It must load with no diagnostic.
pub fn project_on(page: &str, samples: &[&str], settings: Settings) -> Rig {
    let (_, rest) = page.split_once("```snd").unwrap();
    let (text, _) = rest.split_once("```").unwrap();
    let flat = float_wav(&[&Signal::from_fn(RATE, RATE as usize, |_| LEVEL)]);
    let page = Bank::loader().file("page.snd", text);
    let loader = samples.iter().fold(page, |loader, name| {
        loader.file(format!("{name}.wav"), flat.clone())
    });
    let rig = Rig::with(loader.load().unwrap(), settings);
    if let Some(problem) = rig.audio.diagnostics().first() {
        panic!("{problem}");
    }
    rig
}
