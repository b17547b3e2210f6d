//! Cuts the code blocks out of the pages, so that Rust among them can be compiled into a test.

use std::error::Error;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs};

fn main() -> Result<(), Box<dyn Error>> {
    let (readme, docs) = (Path::new("../../README.md"), Path::new("../../docs"));
    for input in [readme, docs] {
        println!("cargo::rerun-if-changed={}", input.display());
    }
    let mut pages = vec![readme.to_owned()];
    for entry in fs::read_dir(docs)? {
        pages.extend(Some(entry?.path()).filter(|it| it.extension().is_some_and(|it| it == "md")));
    }
    pages.sort();

    let out = PathBuf::from(env::var("OUT_DIR")?);
    let (mut blocks, mut arms) = (String::new(), String::new());
    for path in pages {
        let page = path
            .file_stem()
            .unwrap_or_default()
            .to_string_lossy()
            .to_lowercase();
        let mut rust_blocks = 0;
        for block in fs::read_to_string(&path)?
            .replace("\r\n", "\n")
            .split("```")
            .skip(1)
            .step_by(2)
        {
            let (language, text) = block.split_once('\n').ok_or("a block has no lines")?;
            writeln!(
                blocks,
                "Block {{ page: {page:?}, language: {language:?}, text: {text:?} }},"
            )?;
            if language == "rust" {
                rust_blocks += 1;
                let file = out.join(format!("{page}-{rust_blocks}.rs"));
                fs::write(&file, format!("{{\n{text}{}\n}}", value_of(text)))?;
                writeln!(
                    arms,
                    "({page:?}, {rust_blocks}) => {{ include!({file:?}) }};"
                )?;
            }
        }
    }
    let code = format!(
        "/// Every block of every page.
        pub const BLOCKS: &[Block] = &[{blocks}];

        /// Runs a page's first, second or later block of Rust, which sees the caller's names.
        ///
        /// Its value is what its `main` returns, or else the last variable that it makes.
        #[macro_export]
        macro_rules! example {{ {arms} }}"
    );
    Ok(fs::write(out.join("blocks.rs"), code)?)
}

fn value_of(rust: &str) -> &str {
    if rust.contains("fn main()") {
        return "main()";
    }
    let binding = rust
        .lines()
        .rev()
        .find_map(|line| line.strip_prefix("let "));
    let mut words = binding.into_iter().flat_map(str::split_whitespace);
    words.find(|word| *word != "mut").unwrap_or_default()
}
