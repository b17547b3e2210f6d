//! Makes the header from the library's source. `CLANGOR_UPDATE_HEADER=1` rewrites it.

mod declarations;
mod types;

use std::path::Path;
use std::{env, fs};

/// Each is a section, and its types come before their uses.
const MODULES: &str = "results handles files loader banks own_law settings engine renderer timing values plays feeder \
    sounds world buses events queries laws/modern laws/battlefront laws/battletech laws/asheron laws/dothack laws/thug \
    laws/ps2";

fn read(path: &str) -> String {
    let text = fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(path));
    text.unwrap_or_default().replace('\r', "")
}

#[test]
fn the_header_is_up_to_date() {
    let mut writer = declarations::Writer::default();
    for module in MODULES.split(' ') {
        writer.module(&read(&format!("src/{module}.rs")));
    }
    let ending = "\n#ifdef __cplusplus\n}\n#endif\n\n#endif\n";
    let header = read("tests/header/preamble.h") + &writer.header + ending;
    if env::var_os("CLANGOR_UPDATE_HEADER").is_some() {
        fs::write(
            concat!(env!("CARGO_MANIFEST_DIR"), "/include/clangor.h"),
            &header,
        )
        .unwrap();
    }
    assert!(
        header == read("include/clangor.h"),
        "run this test with CLANGOR_UPDATE_HEADER=1"
    );
}

/// These enums may grow without the compiler's noticing here.
#[test]
fn every_variant_of_the_rust_enums_has_a_constant() {
    let ours = String::from_iter(MODULES.split(' ').map(|it| read(&format!("src/{it}.rs"))));
    let enums = [
        ("event", &["Event", "Outcome", "Reason", "Status"][..]),
        ("layout", &["Layout"]),
        ("property", &["Property"]),
        ("settings", &["Interpolation"]),
        ("music", &["Boundary"]),
        ("bank/sample", &["Encoding"]),
        ("law/question", &["Placement"]),
        ("law/answer", &["Fixing"]),
    ];
    for (file, names) in enums {
        let source = read(&format!("../clangor/src/{file}.rs"));
        for name in names {
            let (_, body) = source.split_once(&format!("pub enum {name} {{")).unwrap();
            let lines = body.lines().take_while(|line| *line != "}").map(str::trim);
            for line in lines.filter(|line| line.starts_with(char::is_uppercase)) {
                let variant = format!("{name}::{}", line.split([',', '(', ' ']).next().unwrap());
                assert!(ours.contains(&variant), "{variant} is missing");
            }
        }
    }
}
