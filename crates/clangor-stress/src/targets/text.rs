//! Configs, lists, `.req` files, edits that are reloaded, and single words.

use std::fs;
use std::path::Path;

use clangor::{Bank, Name, Platform};
use clangor_formats::{midi::Message, munged::split_levels, thug};
use clangor_script::{Config, Names, mend, resolve, split_kind};

use super::hearing::{hear, show};
use super::{joined, parted};
use crate::projects::{MIXING, PROFILES, assets, texts, tight};

/// Its length chooses the profile, and with that the loader rules.
pub fn config(bytes: &[u8]) {
    let profile = tight(bytes.len() % 2 * (bytes.len() / 2 % PROFILES.len()));
    if let Ok(bank) = assets().file("z.snd", bytes).profile(&profile).load() {
        hear(&bank, &profile);
    }
}

/// The projects, and every example in the manual with its audio changed to what there is.
pub fn configs() -> Vec<Vec<u8>> {
    let docs = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs"))
        .expect("it is in the repository");
    let mut pages: Vec<_> = docs
        .flatten()
        .filter_map(|page| fs::read_to_string(page.path()).ok())
        .collect();
    pages.sort();
    let blocks = pages.iter().flat_map(|page| {
        page.split("```")
            .filter_map(|block| block.strip_prefix("snd\n"))
    });
    let renamed = blocks.map(|block| {
        let audio = [
            ("Sample", "a"),
            ("Segment", "b"),
            ("Track", "c"),
            ("Patch", "font"),
            ("SoundFont", "font"),
            ("Song", "song"),
        ];
        audio
            .iter()
            .fold(block.to_owned(), |text, (keyword, name)| {
                rename(&text, keyword, name)
            })
    });
    let projects = texts().map(|[.., text]| text + MIXING);
    let scene = r#"Scene() { Name("s"); At(0) { Place("e", 1, 0, 0); Play("hum", "e"); } At(0.01) { Stop("hum"); } }"#;
    let wide = projects[0]
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    renamed
        .chain(projects.map(|text| text + scene))
        .map(String::into_bytes)
        .chain([wide])
        .collect()
}

fn rename(text: &str, keyword: &str, name: &str) -> String {
    let opener = format!(" {keyword}(\"");
    let mut pieces = text.split(&opener);
    let first = pieces.next().unwrap_or_default().to_owned();
    pieces.fold(first, |text, piece| {
        text + &opener + name + &piece[piece.find('"').unwrap_or(0)..]
    })
}

/// Two versions of a config. The second is mended from the first, and then replaces it while its sounds play.
pub fn reload(bytes: &[u8]) {
    let mut diagnostics = Vec::new();
    let [old, mut new] =
        parted(bytes).map(|text| [Config::read("z.snd", text, Platform::Pc, &mut diagnostics)]);
    let [old_faults, faults] =
        [&old, &new].map(|configs| resolve(configs, "modern", &mut diagnostics).faults());
    mend(&mut new, &faults, &old, || &old_faults, &mut diagnostics);
    let definitions = resolve(&new, "modern", &mut diagnostics);
    show(&diagnostics);

    let [Ok(old), Ok(new)] = parted(bytes).map(|text| assets().file("z.snd", text).load()) else {
        return;
    };
    let settings = clangor::Settings::default().profile("tight-modern");
    let Some(mut stage) = crate::stage::Stage::open(old.clone(), settings, false) else {
        return;
    };
    for bank in [new, old, Bank::default()] {
        for sound in definitions.sounds.iter().take(8) {
            let play = stage.audio.play(sound.name.text());
            stage.follow(play);
        }
        stage.run(512);
        _ = stage.audio.set_bank(bank);
    }
}

pub fn edits() -> Vec<Vec<u8>> {
    let pair = |old: &str, new: &str| joined(&[old.as_bytes(), new.as_bytes()]);
    let edits = |[first, second, _, last]: [String; 4]| {
        [
            pair(&last, &first),
            pair(&last, &second),
            pair(&last, &last.replace("Layer(", "Layr(")),
        ]
    };
    texts().into_iter().flat_map(edits).collect()
}

/// A `.req`, a sample list, a stream list and a four-channel list, as one project.
pub fn lists(bytes: &[u8]) {
    let text = r#"
        Sound() { Name("shot"); SampleList() { Sample("a"); Sample("x"); } }
        SoundStream() { Name("wind"); Stream("air"); SegmentList() { Segment("y"); } }
        SoundStream() { Name("rain"); Stream("quad"); SegmentList() { Segment("a"); } }"#;
    let files = ["it.req", "fx.sfx", "air.stm", "quad.st4"]
        .into_iter()
        .zip(parted::<4>(bytes));
    let loader = files.fold(assets().file("z.snd", text), |loader, (name, file)| {
        loader.file(name, file)
    });
    if let Ok(bank) = loader
        .platform([Platform::Pc, Platform::Ps2][bytes.len() % 2])
        .load()
    {
        hear(
            &bank,
            ["tight-battlefront", "tight-modern"][bytes.len() / 2 % 2],
        );
    }
}

pub fn list_examples() -> Vec<Vec<u8>> {
    vec![joined(&[
        br#"ucft { REQN { "str" "align=2048" "air" "quad" } REQN { "bnk" "fx" } REQN { "config" "z" } REQN { "lvl" "it" } }"#,
        b"// fx\r\na.wav -resample pc 8000 ps2 22050\r\n\"c.wav\" x -alias ps2 a\r\n#ifplatform ps2\r\n.\\b.WAV\r\n#endifplatform ps2\r\n",
        b"b.wav y -resample pc 11025 /* wind */\n",
        b"a.wav a\na.wav a_back\n",
    ])]
}

/// Whatever is parsed from a name, an argument or a message.
pub fn words(bytes: &[u8]) {
    let mut names = Names::default();
    names.learn_all(bytes);
    names.learn_quoted(bytes);
    assert!(
        names
            .iter()
            .all(|name| names.find(clangor_script::hash(name)) == Some(name))
    );
    _ = Message::parse(bytes);

    let word = String::from_utf8_lossy(bytes);
    assert!(word.ends_with(split_kind(&word).1));
    assert_eq!(Name::new(&word), Name::new(&word.to_ascii_uppercase()));
    assert!(thug::parse_checksum(&word).is_none() || word.is_ascii());
    assert!(split_levels(Path::new(&*word)).is_none() || word.contains(';'));
    assert!(word.parse::<Platform>().is_err() || word.is_ascii());
    #[cfg(target_os = "linux")]
    assert!(
        clangor_device::sockets(Some(&word), |_| None).is_ok_and(|paths| !paths.is_empty())
            || !word.starts_with('/')
    );
}

pub fn word_examples() -> Vec<Vec<u8>> {
    let words = [
        "stream:wind",
        "0xCC12115E",
        "a/b.lvl;one;two",
        "xbox",
        "{id}unix:/a tcp:b /c",
        "Name(\"a\") b.wav",
    ];
    words
        .map(Vec::from)
        .into_iter()
        .chain([vec![0x90, 60, 127]])
        .collect()
}
