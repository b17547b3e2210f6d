//! Reads the items of a module as rustfmt lays them out, and writes each as C.

use std::fmt::Write;

use crate::types::{declare, function, parameters};

const WIDTH: usize = 120;

#[derive(Default)]
pub struct Writer {
    pub header: String,
    /// The types that are handles to objects.
    objects: Vec<String>,
}

/// Fills lines with pieces, which are parted by spaces.
fn fill<'a>(pieces: impl Iterator<Item = &'a str>, first: &str, later: &str) -> String {
    let mut lines = vec![first.to_owned()];
    for piece in pieces {
        let line = lines.last_mut().unwrap();
        if line.len() + piece.len() + " */".len() > WIDTH {
            lines.push(later.to_owned());
        }
        write!(lines.last_mut().unwrap(), "{piece} ").unwrap();
    }
    Vec::from_iter(lines.iter().map(|line| line.trim_end())).join("\n")
}

/// Each paragraph begins a line.
fn comment(doc: &str, indent: &str) -> String {
    let later = format!("{indent} * ");
    let paragraphs = doc
        .split_terminator("\n\n")
        .enumerate()
        .map(|(index, paragraph)| {
            let first = if index == 0 {
                format!("{indent}/* ")
            } else {
                later.clone()
            };
            fill(paragraph.split_whitespace(), &first, &later)
        });
    match Vec::from_iter(paragraphs).join("\n") {
        text if text.is_empty() => text,
        text => text + " */\n",
    }
}

/// A declaration, broken after commas if it is long.
fn statement(text: &str) -> String {
    let pieces = text.split_inclusive(", ").map(str::trim_end);
    fill(pieces, "", "    ") + ";\n"
}

/// The lines that are not comments or attributes, each with the doc comment before it.
fn documented(source: &str) -> Vec<(String, &str)> {
    let (mut lines, mut doc) = (Vec::new(), String::new());
    for line in source.lines() {
        if let Some(text) = line.trim().strip_prefix("///") {
            doc = doc + text.trim() + "\n";
        } else if !line.trim().starts_with("#[") && !line.trim().starts_with("//") {
            lines.push((std::mem::take(&mut doc), line));
        }
    }
    lines
}

impl Writer {
    pub fn module(&mut self, source: &str) {
        let mut introduction = source.lines().map_while(|line| line.strip_prefix("//!"));
        let title = format!("/* ==={} ", introduction.next().unwrap());
        if !source.contains("\n//!") {
            self.header += &format!("\n{title:=<0$} */\n", WIDTH - 3);
        } else {
            self.header += &format!("\n{title:=<WIDTH$}\n");
            introduction
                .skip(1)
                .for_each(|line| self.header += &format!(" *{line}\n"));
            self.header += " */\n";
        }

        let lines = documented(source);
        for (index, (doc, line)) in lines.iter().enumerate() {
            let Some((kind, name)) = (line.trim().strip_prefix("pub "))
                .and_then(|rest| rest.trim_start_matches("extern \"C\" ").split_once(' '))
                .map(|(kind, rest)| (kind, rest.split([' ', '(', ':']).next().unwrap()))
                .filter(|(_, name)| name.to_lowercase().starts_with("clangor_"))
            else {
                continue;
            };
            assert!(!doc.is_empty(), "`{name}` has no comment");
            let is_last = |line: &str| match kind {
                "type" | "const" => line.ends_with(';'),
                "fn" => line == "}",
                _ => line == "    }" || line.ends_with(';'),
            };
            let length = lines[index..]
                .iter()
                .position(|(_, line)| is_last(line))
                .unwrap();
            let item = &lines[index..=index + length];
            let text = Vec::from_iter(item.iter().map(|(_, line)| line.trim())).join(" ");
            let rest = text.split_once(name).unwrap().1;
            let written = match kind {
                "fn" => self.function(doc, name, rest),
                "type" => self.alias(doc, name, rest),
                "const" => constant(doc, name, rest),
                "enum" => enumeration(doc, name, &item[1..length]),
                _ if length == 0 => {
                    format!("\n{}typedef struct {name} {name};\n", comment(doc, ""))
                }
                _ => structure(doc, name, &item[1..length]),
            };
            self.header += &written;
        }
    }

    fn alias(&mut self, doc: &str, name: &str, rest: &str) -> String {
        let rust = rest.trim_matches([' ', '=', ';']).replace("< ", "<");
        if rust.starts_with("Handle<") {
            self.objects.push(name.to_owned());
        }
        format!(
            "\n{}{}",
            comment(doc, ""),
            statement(&format!("typedef {}", declare(&rust, name)))
        )
    }

    /// Unless its comment has a thread rule, that follows from the objects that it takes and from how its body is run.
    fn function(&self, doc: &str, name: &str, rest: &str) -> String {
        let (signature, body) = rest.split_once(" {").unwrap();
        let mut doc = doc.to_owned();
        if !doc.contains("Threads:") {
            let objects = (parameters(signature).0.into_iter())
                .filter(|(_, rust)| self.objects.iter().any(|it| it == rust));
            doc += &match Vec::from_iter(objects.map(|(name, _)| name)).join(" and each ") {
                objects if objects.is_empty() => "\nThreads: any.".to_owned(),
                objects => format!("\nThreads: any, but one call at a time for each {objects}."),
            };
            if body.contains("realtime(") || body.contains("pure(") {
                doc += " Real-time.";
            }
        }
        format!(
            "\n{}{}",
            comment(&doc, ""),
            statement(&function(name, signature))
        )
    }
}

fn constant(doc: &str, name: &str, rest: &str) -> String {
    let value = rest.split_once("= ").unwrap().1.trim_end_matches(';');
    let value = if value.starts_with('-') {
        format!("({value})")
    } else {
        value.into()
    };
    format!("{}#define {name} {value}\n", comment(doc, ""))
}

fn enumeration(doc: &str, name: &str, variants: &[(String, &str)]) -> String {
    let mut text = format!("\n{}typedef int32_t {name};\n", comment(doc, ""));
    for (doc, line) in variants {
        let (name, rest) = line
            .trim()
            .split_once(" =>")
            .unwrap()
            .0
            .split_once(' ')
            .unwrap();
        text += &constant(doc, name, rest);
    }
    text
}

fn structure(doc: &str, name: &str, fields: &[(String, &str)]) -> String {
    let mut text = format!(
        "\n{}typedef struct {name} {{\n    uint32_t size;\n",
        comment(doc, "")
    );
    for (doc, line) in fields {
        let (name, rust) = line.trim().trim_end_matches(',').split_once(": ").unwrap();
        let rust = rust.split(" = ").next().unwrap();
        text += &format!("{}    {};\n", comment(doc, "    "), declare(rust, name));
    }
    text + &format!("}} {name};\n")
}
