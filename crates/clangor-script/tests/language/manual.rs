//! `docs/language.md` says what the code does.

use clangor_script::{Platform, read_sample_list, reference_tables};

use crate::{load, summaries};

const PATH: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/language.md");
const TABLES_FOLLOW: &str = "<!-- Generated from here on. To refresh: CLANGOR_UPDATE_DOCS=1 cargo test -p clangor-script -->\n\n";

fn manual() -> String {
    std::fs::read_to_string(PATH).unwrap().replace("\r\n", "\n")
}

/// The manual's code blocks in one language, joined.
pub fn examples(language: &str) -> String {
    let opener = format!("{language}\n");
    manual()
        .split("```")
        .filter_map(|block| block.strip_prefix(&opener))
        .collect()
}

#[test]
fn the_tables_are_those_of_the_code() {
    let manual = manual();
    let (prose, tables) = manual.split_once(TABLES_FOLLOW).unwrap();
    if std::env::var_os("CLANGOR_UPDATE_DOCS").is_some() {
        std::fs::write(PATH, [prose, TABLES_FOLLOW, &reference_tables()].concat()).unwrap();
    } else {
        assert!(
            tables == reference_tables(),
            "docs/language.md is stale\n{TABLES_FOLLOW}"
        );
    }
}

#[test]
fn the_examples_load_without_a_diagnostic() {
    let loaded = load(examples("snd")).clean();
    assert_eq!(
        (
            loaded.sound("pistol").gain,
            loaded.sound("pistol").falloff.max_distance
        ),
        (0.5, 400.0)
    );

    let mut diagnostics = Vec::new();
    let entries = read_sample_list(
        "a.sfx",
        examples("sfx").as_bytes(),
        Platform::Pc,
        &mut diagnostics,
    );
    assert_eq!((entries.len(), summaries(&diagnostics)), (4, Vec::new()));
}

#[test]
fn the_modern_profile_is_shown_as_it_is_built_in() {
    let shown = examples("text").replace(r#"Name("modern")"#, r#"Name("shown")"#);
    let heir = r#"Profile() { Name("heir"); }"#;
    let loaded = load(shown + heir).clean();
    let written = |name| {
        let object = loaded
            .definitions
            .objects()
            .find(|object| object.name().text() == name);
        object.unwrap().properties()
    };
    assert_eq!(written("shown"), written("heir"));
}
