//! The pages on the language say what the code does.

use clangor_script::{Platform, read_sample_list, reference_tables};

use crate::{load, summaries};

const DOCS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs");
const PAGES: [&str; 7] = [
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

/// The pages' code blocks in one language.
pub fn examples(language: &str) -> Vec<String> {
    let opener = format!("{language}\n");
    let pages = PAGES.map(page).concat();
    let blocks = pages
        .split("```")
        .filter_map(|block| block.strip_prefix(&opener));
    blocks.map(str::to_owned).collect()
}

#[test]
fn every_kind_has_the_table_that_the_code_gives() {
    let mut fresh = PAGES.map(page);
    for (keyword, table) in reference_tables() {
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

#[test]
fn the_built_in_profiles_are_shown_as_they_are() {
    let shown = examples("text")
        .concat()
        .replace("Name(\"", "Name(\"shown_");
    for name in ["modern", "battlefront", "battletech"] {
        let heir = format!(r#"Profile() {{ Name("heir"); Inherit("{name}"); }}"#);
        let loaded = load(format!("{shown}{heir}")).clean();
        let written = |name: &str| {
            let mut objects = loaded.definitions.objects();
            let object = objects.find(|object| object.name().text() == name);
            let mut properties = object.unwrap().properties();
            properties.retain(|(property, _)| *property != "Inherit");
            properties
        };
        assert_eq!(written(&format!("shown_{name}")), written("heir"));
    }
}
