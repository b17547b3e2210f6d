//! Runs the examples in the README and in `docs`.
//!
//! Those of `c.md` and `bevy.md` are run with what they describe, and the language's with its reader. A `text` block is
//! a formula, unless a test here takes it for output.

mod commands;
mod rust;
mod tutorial;

use std::path::Path;
use std::{env, fs};

use clangor_manual::BLOCKS;
use clangor_testkit::Signal;
use clangor_testkit::pulse::{SINK, Server};

use crate::desk::{Desk, Said};

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");
const APART: &str = "CLANGOR_EXAMPLE";

/// Whether this is the process that [`run_apart`] has started.
fn is_apart() -> bool {
    env::var_os(APART).is_some()
}

/// Runs a test again, with the desk as its working folder and a sound server of its own. Returns what that heard.
fn run_apart(desk: &Desk, test: &str) -> (Said, Vec<Signal>) {
    let server = Server::running(48_000);
    let recorder = server.record(SINK, 48_000, 2);
    let mut command = server.command(env::current_exe().unwrap());
    command.env(APART, "1");
    let words = format!("--exact manual::{test} --nocapture");
    let said = Said::by(desk.prepare(command, &words), 0);
    assert!(said.text().contains("1 passed"), "{}", said.text());
    (said, Signal::split(48_000, 2, &recorder.samples()))
}

#[test]
fn no_example_is_left_out() {
    let tests = [include_str!("rust.rs"), include_str!("tutorial.rs")].concat();
    for (place, block) in BLOCKS.iter().enumerate() {
        let page = block.page;
        let earlier = BLOCKS[..place].iter();
        let number = 1 + earlier
            .filter(|it| (it.page, it.language) == (page, "rust"))
            .count();
        let is_run = match (page, block.language) {
            ("bevy" | "c", _) | (_, "sh" | "snd" | "sfx" | "text") => true,
            (_, "rust") => tests.contains(&format!("example!({page:?}, {number})")),
            known => matches!(
                known,
                ("tutorial" | "command-line", "json") | ("watchers", "console") | ("rust", "toml")
            ),
        };
        assert!(is_run, "nothing runs this, in `{page}`:\n{}", block.text);
    }
}

#[test]
fn every_fault_that_is_listed_has_its_tests() {
    let page = fs::read_to_string(Path::new(ROOT).join("docs/reliability.md")).unwrap();
    let table = page.split("## Faults of other engines").nth(1).unwrap();
    let rows = table
        .lines()
        .skip_while(|line| !line.starts_with("|--"))
        .skip(1);
    let rows: Vec<_> = rows.take_while(|line| line.starts_with('|')).collect();
    assert_eq!(rows.len(), 28);
    for row in rows {
        let links: Vec<_> = row.split("[`").skip(1).collect();
        assert!(!links.is_empty(), "{row}");
        for link in links {
            let (name, rest) = link.split_once("`](../").unwrap();
            let file = Path::new(ROOT).join(rest.split(')').next().unwrap());
            assert!(fs::read_to_string(file).unwrap().contains(name), "{row}");
        }
    }
}
