//! What holds for the header as a whole, and for every function in it.

use std::collections::BTreeSet;
use std::fmt::Write;

use crate::site::*;

const HEADER: &str = include_str!("../../include/clangor.h");

/// Each function's result, name and parameters.
fn functions() -> Vec<(&'static str, &'static str, Vec<&'static str>)> {
    let after_comments = HEADER
        .split("*/\n")
        .skip(1)
        .filter_map(|it| it.split_once(");"));
    after_comments
        .filter(|(text, _)| text.starts_with(char::is_lowercase) && !text.starts_with("typedef"))
        .map(|(text, _)| {
            let (start, list) = text.split_once('(').unwrap();
            let (result, name) = start.rsplit_once([' ', '*']).unwrap();
            (
                result,
                name,
                list.split(',')
                    .map(str::trim)
                    .filter(|it| *it != "void")
                    .collect(),
            )
        })
        .collect()
}

#[test]
fn the_header_compiles_as_c_and_as_cpp_and_its_structs_have_no_padding() {
    let site = Site::new();
    let mut compilers = vec![
        "cc -x c -std=c99",
        "c++ -x c++ -std=c++11",
        "c++ -x c++ -std=c++20",
    ];
    if cfg!(target_arch = "x86_64") {
        // The layout of 32-bit Windows and Arm.
        compilers.push("cc -x c -std=c99 -m32 -malign-double -ffreestanding");
    }
    for compiler in compilers {
        site.run(&format!(
            r#"{compiler} {STRICT} -Wpadded -fsyntax-only "$PREFIX/include/clangor.h""#
        ));
    }
}

#[test]
fn the_library_exports_what_the_header_declares_and_tests_call_all_of_it() {
    let site = Site::new();
    let symbols =
        site.run(r#"nm -D --defined-only --format=just-symbols "$PREFIX/lib/libclangor.so""#);
    let declared = BTreeSet::from_iter(functions().into_iter().map(|(_, name, _)| name));
    assert_eq!(BTreeSet::from_iter(symbols.lines()), declared);
    let tests = site.run(r#"cat "$CRATE"/tests/c/*"#);
    for name in declared {
        assert!(tests.contains(&format!("{name}(")), "no test calls {name}");
    }
}

#[test]
fn every_function_refuses_null_pointers_and_null_handles() {
    let mut body = String::new();
    for (result, name, parameters) in functions() {
        if result != "clangor_result" || name == "clangor_destroy" {
            continue;
        }
        let (before, _) = HEADER.split_once(&format!(" {name}(")).unwrap();
        let is_quiet = before.rsplit("/*").next().unwrap().contains("Real-time");
        let mut refuses = |arguments: &[&str]| {
            writeln!(body, "CHECK({name}({}) < 0);", arguments.join(", ")).unwrap();
            if !is_quiet {
                writeln!(
                    body,
                    r#"CHECK(strstr(clangor_last_error(), "{name}: ") != NULL);"#
                )
                .unwrap();
            }
        };
        let mut arguments = vec!["0"; parameters.len()];
        refuses(&arguments);
        if parameters[0] == "clangor_engine engine"
            && parameters.iter().any(|it| it.contains(['*', '[']))
        {
            arguments[0] = "audio";
            refuses(&arguments);
        }
    }
    let site = Site::new();
    site.write(
        "nulls.c",
        format!(
            "#include \"rig.h\"\nint main(void) {{\nstart(\"\");\n{body}return finish();\n}}\n"
        ),
    );
    site.compile("nulls.c", "");
    site.run("./program");
}
