//! Sounds of every kind, and their audio. The projects use the same few names, so that a change of bank changes what
//! a playing sound is.

use std::sync::LazyLock;

use clangor::{Bank, Loader};
use clangor_testkit::midi::{Track, file};
use clangor_testkit::soundfont::{BankFile, range, zone};
use clangor_testkit::{Signal, float_wav, pcm_wav, with_loop};

/// What the projects call their sounds. No project has them all.
pub const NAMES: [&str; 8] = [
    "shot", "hum", "radio", "pair", "pick", "nest", "song", "piece",
];

/// Each built-in profile has a twin, `tight-` and its name, in which voices and instances soon run out.
pub const PROFILES: [&str; 8] = [
    "modern",
    "battlefront",
    "battletech",
    "battlefront-ps2",
    "asheron",
    "dothack",
    "thug",
    "thug-xbox",
];

pub(crate) const MIXING: &str = include_str!("mixing.snd");
const CONTAINERS: &str = include_str!("containers.snd");
const STREAMS: &str = include_str!("streams.snd");
const INSTRUMENTS: &str = include_str!("instruments.snd");

/// The name of one of the tight profiles, for any number.
pub(crate) fn tight(choice: usize) -> String {
    format!("tight-{}", PROFILES[choice % PROFILES.len()])
}

/// Only the tight profiles.
pub(crate) fn profiles() -> Loader {
    let twin = |name| {
        format!(
            r#"Profile() {{ Name("tight-{name}"); Inherit("{name}"); Voices(4); Instances(24); Streams(4); }}"#
        )
    };
    Bank::loader().file("profiles.snd", PROFILES.map(twin).join("\n"))
}

/// Those, with the samples `a`, `b` and `c`, the SoundFont `font` and the song `song`.
pub fn assets() -> Loader {
    static ASSETS: LazyLock<Loader> = LazyLock::new(|| {
        let tone = |rate, hertz| Signal::tone(rate, hertz, 0.25, 0.125);
        profiles()
            .file("a.wav", pcm_wav(&[&tone(11_025, 400.0)]))
            .file(
                "b.wav",
                with_loop(
                    pcm_wav(&[&tone(8000, 700.0), &tone(8000, 300.0)]),
                    200..1000,
                ),
            )
            .file("c.wav", float_wav(&[&tone(16_000, 1300.0)]))
            .file("font.sf2", font(2).bytes())
            .file("song.mid", song())
    });
    ASSETS.clone()
}

/// A looped zone with every optional stage, and one that loops only until it is released.
pub(crate) fn font(version: u16) -> BankFile {
    const VIBRATO: u16 = 6;
    const CUTOFF: u16 = 8;
    const RESONANCE: u16 = 9;
    const CHORUS: u16 = 15;
    const RELEASE: u16 = 38;
    const KEYS: u16 = 43;
    const SAMPLE: u16 = 53;
    const MODE: u16 = 54;
    const CLASS: u16 = 57;
    let stages = [
        (MODE, 1),
        (CLASS, 1),
        (VIBRATO, 900),
        (RESONANCE, 200),
        (CUTOFF, 8000),
        (CHORUS, 100),
        (RELEASE, -5186),
    ];
    let mut font = BankFile::of_one_zone(version, zone(&[]), zone(&stages));
    for (word, frame) in font.words[..1000].iter_mut().zip(0..) {
        *word = if frame % 50 < 25 { 8192 } else { -8192 };
    }
    font.instruments[0].push(zone(&[(KEYS, range(0, 62)), (MODE, 3), (SAMPLE, 0)]));
    font
}

pub(crate) fn song() -> Vec<u8> {
    let notes = Track::default()
        .tempo(0, 3000.0)
        .note(0..400, 0, 60, 99)
        .marker(480, "m");
    file(0, 480, &[notes.note(480..960, 0, 64, 99).end(960)])
}

/// The text of four versions of each of three projects: resident sounds, streams and instruments.
pub(crate) fn texts() -> [[String; 4]; 3] {
    let versions = |text: String| {
        let reshaped = text
            .replace(r#"Layer("y", "tick");"#, "")
            .replace("Case(0", "Case(2")
            .replace(r#"Name("nest")"#, r#"Name("shot")"#)
            .replace("CrossFade(0.01)", "CrossFade(0)");
        let lone = text
            .lines()
            .filter(|line| line.contains(r#"Name("hum")"#))
            .collect();
        [
            text.replace("Pitch(4);", "Looping(1);"),
            reshaped,
            lone,
            text,
        ]
    };
    let (plain, rest) = CONTAINERS.split_at(
        CONTAINERS
            .find(r#"Sound() { Name("tick")"#)
            .expect("it is defined"),
    );
    let streamed = plain
        .replace("Sound()", "SoundStream()")
        .replace("Sample", "Segment");
    let instruments = [
        INSTRUMENTS
            .replace("Looping(1);", "")
            .replace(r#"Patch("font", 0, 0); Max"#, r#"SampleList() { Sample("a"); } Max"#),
        INSTRUMENTS
            .replace(r#"Play("pair", 0.3);"#, "")
            .replace(r#"Match("v", 1) { Play("radio"); PlayAt("pair"); }"#, "")
            .replace(r#"Song("song");"#, ""),
        r#"Sound() { Name("hum"); SampleList() { Sample("b"); } } SoundLayered() { Name("nest"); Layer("x", "hum"); }"#.into(),
        INSTRUMENTS.into(),
    ];
    [
        versions(CONTAINERS.into()),
        versions(streamed + rest + STREAMS),
        instruments,
    ]
}

/// Those projects, loaded.
pub(crate) fn banks() -> &'static [[Bank; 4]; 3] {
    static BANKS: LazyLock<[[Bank; 4]; 3]> = LazyLock::new(|| {
        let load = |text| {
            assets()
                .file("mixing.snd", MIXING)
                .file("sounds.snd", text)
                .load()
                .expect("it is in memory")
        };
        texts().map(|versions| versions.map(load))
    });
    &BANKS
}
