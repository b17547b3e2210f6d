//! Dialogue in several languages. Each file is told by its rate.

use clangor_script::Diagnostic;

use super::{Bank, Folder, assert_reports, clip, rate, sound, stream, wav_at};

const LANGUAGES: &str = r#"
    Language() { Name("english"); Folder("en"); }
    Language() { Name("french"); Folder("fr"); }
    Language() { Name("quebec"); Fallback("french"); }
"#;
const ENGLISH: u32 = 8000;
const FRENCH: u32 = 9000;
const QUEBEC: u32 = 10_000;
const SHARED: u32 = 11_000;

fn project(sounds: &str, files: &[(&str, u32)]) -> Folder {
    let folder = Folder::new().with("a.snd", format!("{LANGUAGES}{sounds}"));
    files.iter().fold(folder, |folder, (path, rate)| {
        folder.with(path, wav_at(*rate))
    })
}

fn load(folder: &Folder, language: &str) -> Bank {
    Bank::loader()
        .path(folder.path(""))
        .language(language)
        .load()
        .unwrap()
}

fn three_lines() -> Folder {
    project(
        &sound("talk", &["hello", "bye", "thanks"]),
        &[
            ("en/hello.wav", ENGLISH),
            ("en/bye.wav", ENGLISH),
            ("en/thanks.wav", ENGLISH),
            ("voice/FR/act1/hello.wav", FRENCH),
            ("voice/FR/bye.wav", FRENCH),
            ("quebec/hello.wav", QUEBEC),
        ],
    )
}

#[test]
fn the_first_language_is_the_default_and_shared_stems_do_not_clash() {
    let bank = three_lines().bank(&[""]);
    assert_eq!(bank.language(), Some("english"));
    assert!(bank.languages().eq(["english", "french", "quebec"]));
    let resolved = bank.resolve("modern");
    assert_eq!(rate(&resolved, "hello"), ENGLISH);
    assert_reports(&resolved.diagnostics, &[]);
}

#[test]
fn a_line_comes_from_the_language_then_its_fallbacks_then_the_first() {
    let resolved = load(&three_lines(), "Quebec").resolve("modern");
    let rates = ["hello", "bye", "thanks"].map(|line| rate(&resolved, line));
    assert_eq!(rates, [QUEBEC, FRENCH, ENGLISH]);
    assert_reports(
        &resolved.diagnostics,
        &[&["warning: `quebec` lacks 2 of 3 lines: `bye`, `thanks`"]],
    );
}

#[test]
fn a_check_reports_the_other_languages_and_takes_none_of_their_files_for_unused() {
    assert_reports(
        &three_lines().bank(&[""]).check_unused_audio(),
        &[
            &["`french` lacks 1 of 3 lines: `thanks`", "folder named `fr`"],
            &["`quebec` lacks 2 of 3"],
        ],
    );
}

#[test]
fn only_the_chosen_language_is_opened_until_a_check() {
    let folder = project(
        &sound("talk", &["hello"]),
        &[("en/hello.wav", ENGLISH), ("quebec/hello.wav", QUEBEC)],
    );
    let folder = folder.with("fr/hello.wav", "not audio");
    let bank = folder.bank(&[""]);
    assert_reports(&bank.resolve("modern").diagnostics, &[]);
    assert_reports(
        &bank.check_unused_audio(),
        &[&["would not load in its language", "hello.wav"]],
    );
}

#[test]
fn segments_and_tracks_follow_the_language_within_their_stream() {
    let playlist = r#"Playlist() { Name("radio"); TrackList() { Track("news"); } }"#;
    let folder = project(
        &(stream("talk", "voice", &["hello"]) + playlist),
        &[
            ("en/voice/hello.wav", ENGLISH),
            ("fr/other/hello.wav", SHARED),
            ("fr/voice/hello.wav", FRENCH),
            ("en/news.wav", ENGLISH),
            ("fr/news.wav", FRENCH),
        ],
    );
    let resolved = load(&folder, "french").resolve("modern");
    assert_eq!(clip(&resolved, "talk", "hello").rate, FRENCH);
    assert_eq!(clip(&resolved, "radio", "news").rate, FRENCH);
    assert_reports(&resolved.diagnostics, &[]);
}

#[test]
fn a_stream_that_names_a_language_folder_always_plays_that_language() {
    let folder = project(
        &stream("talk", "fr", &["hello"]),
        &[("en/hello.wav", ENGLISH), ("fr/hello.wav", FRENCH)],
    );
    let resolved = folder.resolve();
    assert_eq!(rate(&resolved, "hello"), FRENCH);
    assert_reports(&resolved.diagnostics, &[]);
}

#[test]
fn audio_of_no_language_serves_those_that_have_no_take_of_their_own() {
    let folder = project(
        &sound("talk", &["sigh"]),
        &[("sigh.wav", SHARED), ("fr/sigh.wav", FRENCH)],
    );
    for (language, expected) in [("english", SHARED), ("french", FRENCH), ("quebec", FRENCH)] {
        let bank = load(&folder, language);
        assert_eq!(rate(&bank.resolve("modern"), "sigh"), expected);
        assert_reports(
            &[
                bank.resolve("modern").diagnostics,
                bank.check_unused_audio(),
            ]
            .concat(),
            &[],
        );
    }
}

#[test]
fn each_language_may_have_its_own_list() {
    let folder = project(
        &sound("talk", &["hello"]),
        &[
            ("en/take1.wav", ENGLISH),
            ("fr/prise2.wav", FRENCH),
            ("quebec/hello.wav", QUEBEC),
        ],
    );
    let folder = folder
        .with("en/voice.sfx", "take1.wav hello")
        .with("fr/voice.sfx", "prise2.wav hello");
    for (language, expected) in [("english", ENGLISH), ("french", FRENCH), ("quebec", QUEBEC)] {
        let resolved = load(&folder, language).resolve("modern");
        assert_eq!(rate(&resolved, "hello"), expected);
        assert_reports(&resolved.diagnostics, &[]);
    }
}

#[test]
fn files_from_memory_and_bare_files_follow_the_language_too() {
    let loader = Bank::loader()
        .file("a.snd", format!("{LANGUAGES}{}", sound("voice", &[])))
        .file("en/hello.wav", wav_at(ENGLISH))
        .file("fr/hello.wav", wav_at(FRENCH));
    let resolved = loader
        .files_as("voice")
        .language("french")
        .load()
        .unwrap()
        .resolve("modern");
    let clips = resolved.bare[0].clone().by_checksum.into_values();
    assert_eq!(clips.map(|clip| clip.rate).collect::<Vec<_>>(), [FRENCH]);
    assert_reports(&resolved.diagnostics, &[]);
}

#[test]
fn a_line_that_only_an_unrelated_language_has_is_an_error() {
    let resolved = project(&sound("talk", &["hello"]), &[("fr/hello.wav", FRENCH)]).resolve();
    assert!(resolved.clips.is_empty());
    assert_reports(
        &resolved.diagnostics,
        &[
            &["`english` lacks 1 of 1 line: `hello`"],
            &["error: no audio for sample `hello` in `english`"],
        ],
    );
}

#[test]
fn two_files_with_one_stem_still_clash_within_a_language() {
    let files = [
        ("en/hello.wav", ENGLISH),
        ("fr/a/hello.wav", FRENCH),
        ("fr/b/hello.wav", FRENCH),
    ];
    let resolved = project(&sound("talk", &["hello"]), &files).resolve();
    assert_reports(
        &resolved.diagnostics,
        &[&["two audio files are named `hello`"]],
    );
}

#[test]
fn languages_may_fall_back_on_each_other() {
    let pair =
        r#"Language() { Name("a"); Fallback("b"); } Language() { Name("b"); Fallback("a"); }"#;
    let folder = project(
        &(sound("talk", &["hello"]) + pair),
        &[("b/hello.wav", SHARED)],
    );
    assert_eq!(rate(&load(&folder, "a").resolve("modern"), "hello"), SHARED);
}

#[test]
fn a_long_list_of_lacking_lines_is_cut_short() {
    let lines: Vec<_> = (0..25).map(|line| format!("line{line}")).collect();
    let names: Vec<_> = lines.iter().map(String::as_str).collect();
    let folder = lines
        .iter()
        .fold(project(&sound("talk", &names), &[]), |folder, line| {
            folder.with(&format!("en/{line}.wav"), wav_at(ENGLISH))
        });
    let diagnostics = load(&folder, "french").resolve("modern").diagnostics;
    let messages: Vec<_> = diagnostics.iter().map(Diagnostic::message).collect();
    assert!(
        matches!(messages[..], [only] if only.ends_with("`line9` and 15 more")),
        "{messages:?}"
    );
}

#[test]
fn an_unknown_language_is_an_error_that_lists_the_known_ones() {
    let failure = |config: &str| {
        let loader = Bank::loader().file("a.snd", config).language("frnech");
        loader.load().unwrap_err().to_string()
    };
    assert_eq!(
        failure(LANGUAGES),
        "no language named `frnech` (did you mean `french`?); the languages are `english`, `french`, `quebec`"
    );
    assert!(failure("").ends_with("the project defines no `Language`"));
}
