//! The pages on the language say what the code does.

use clangor_manual::BLOCKS;
use clangor_script::{Data, Platform, read_sample_list, reference_tables};

use crate::{load, summaries};

const DOCS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs");
/// Those that may hold tables.
const PAGES: [&str; 8] = [
    "profiles.md",
    "language.md",
    "objects.md",
    "scenes.md",
    "dialogue.md",
    "music.md",
    "instruments.md",
    "watchers.md",
];
const END_OF_TABLE: &str = "<!-- end of table -->";

fn page(name: &str) -> String {
    let text = std::fs::read_to_string(format!("{DOCS}/{name}")).unwrap();
    text.replace("\r\n", "\n")
}

/// The code blocks in one language, but for those that need a project around them.
pub fn examples(language: &str) -> Vec<String> {
    let stands_alone = |page| !matches!(page, "battlefront" | "tutorial");
    let blocks = BLOCKS
        .iter()
        .filter(|it| it.language == language && stands_alone(it.page));
    blocks.map(|it| it.text.to_owned()).collect()
}

#[test]
fn every_kind_has_the_table_that_the_code_gives() {
    let mut fresh = PAGES.map(page);
    let tables = reference_tables();
    for (keyword, table) in tables.chain([("built-in profiles", built_in_profiles())]) {
        let opener = format!("<!-- table of {keyword} -->\n");
        let text = fresh.iter_mut().find(|text| text.contains(&opener));
        let text = text.unwrap_or_else(|| panic!("no page has {opener}"));
        let start = text.find(&opener).unwrap() + opener.len();
        let end = start + text[start..].find(END_OF_TABLE).unwrap();
        text.replace_range(start..end, &format!("\n{table}\n"));
    }
    for (name, text) in PAGES
        .into_iter()
        .zip(fresh)
        .filter(|(name, text)| page(name) != *text)
    {
        let may_update = std::env::var_os("CLANGOR_UPDATE_DOCS").is_some();
        assert!(
            may_update,
            "docs/{name} is stale: run this test with CLANGOR_UPDATE_DOCS=1"
        );
        // Other tests are reading the page, so it is replaced in one step.
        let draft = format!("{DOCS}/.{name}");
        std::fs::write(&draft, text).unwrap();
        std::fs::rename(draft, format!("{DOCS}/{name}")).unwrap();
    }
}

#[test]
fn every_kind_has_an_example() {
    let examples = examples("snd").concat();
    for (keyword, _) in reference_tables() {
        let start = format!("{keyword}()");
        assert!(
            examples.lines().any(|line| line.starts_with(&start)),
            "{keyword}"
        );
    }
}

#[test]
fn each_example_loads_alone_with_no_diagnostic() {
    for example in examples("snd") {
        assert_eq!(summaries(&load(&example).diagnostics), [""; 0], "{example}");
    }

    let mut diagnostics = Vec::new();
    let list = examples("sfx").concat();
    let entries = read_sample_list("a.sfx", list.as_bytes(), Platform::Pc, &mut diagnostics);
    assert_eq!((entries.len(), summaries(&diagnostics)), (4, Vec::new()));
}

/// All that `modern` sets, and how each of the others differs.
fn built_in_profiles() -> String {
    let settings = |name: &str| {
        let loaded = load(format!(
            r#"Profile() {{ Name("heir"); Inherit("{name}"); }}"#
        ))
        .clean();
        let properties = loaded.definitions.objects().next().unwrap().properties();
        let written = properties
            .into_iter()
            .filter_map(|(property, value)| match value {
                _ if property == "Inherit" => None,
                Data::Number(number) => Some(format!("`{property}({number})`")),
                Data::Text(text) => Some(format!("`{property}(\"{text}\")`")),
                other => panic!("{other:?}"),
            });
        Vec::from_iter(written)
    };
    let row = |name: &str, parent: Option<&str>| {
        let inherited = parent.map_or(Vec::new(), settings);
        let mut own = settings(name);
        own.retain(|setting| !inherited.contains(setting));
        let parent = parent.map_or(String::new(), |parent| format!("`{parent}`"));
        format!("| `{name}` | {parent} | {} |\n", own.join(" "))
    };
    let loaded = load("");
    let names = loaded.definitions.profiles.iter().map(|it| it.name.text());
    let rows = names.filter_map(|name| match (name, name.rsplit_once('-')) {
        ("modern", _) => Some(row(name, None)),
        ("asheron-remastered", _) => Some(row(name, Some("asheron"))),
        (_, Some((_, "remastered"))) => None,
        (_, parts) => Some(row(
            name,
            Some(parts.map_or("modern", |(parent, _)| parent)),
        )),
    });
    String::from("| Profile | Differs from | In |\n|---|---|---|\n") + &String::from_iter(rows)
}
