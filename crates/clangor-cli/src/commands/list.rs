//! `clangor list`: a project's definitions, with inheritance applied.

use std::io::{self, Write};

use clangor_script::{Data, Object};
use serde_json::{Value, json};

use crate::arguments::Survey;
use crate::console;
use crate::failure::Result;
use crate::project::Project;

pub fn run(arguments: &Survey) -> Result {
    let project = Project::read(&arguments.source)?;
    let mut objects = project.definitions.objects();
    if arguments.json {
        console::json(&objects.map(object_json).collect())?;
    } else {
        console::result(|out| objects.try_for_each(|object| write_object(out, object)))?;
    }
    project.mention_problems(&[]);
    Ok(())
}

fn object_json(object: &Object) -> Value {
    json!({
        "kind": object.kind(),
        "name": object.name().text(),
        "file": object.span().path().to_string_lossy(),
        "line": object.span().line(),
        "properties": data_json(&Data::Map(object.properties())),
    })
}

fn data_json(data: &Data) -> Value {
    match data {
        // Whole numbers get no decimal point, so that a typed reader can take a flag as an integer.
        Data::Number(number) if *number == *number as i64 as f64 => (*number as i64).into(),
        Data::Number(number) => (*number).into(),
        Data::Text(text) => text.as_str().into(),
        Data::List(items) => items.iter().map(data_json).collect(),
        Data::Map(entries) => entries
            .iter()
            .map(|(key, value)| (*key, data_json(value)))
            .collect(),
    }
}

/// A heading, and under it a line for each property or for each entry of a list.
fn write_object(out: &mut dyn Write, object: &Object) -> io::Result<()> {
    let (kind, name, span) = (object.kind(), object.name(), object.span());
    let (file, line) = (span.path().display(), span.line());
    writeln!(out, "{kind} {name}  ({file}:{line})")?;
    for (property, value) in object.properties() {
        let entries = match value {
            Data::List(entries) => entries,
            value => vec![value],
        };
        for (index, entry) in entries.iter().enumerate() {
            let label = if index == 0 { property } else { "" };
            writeln!(out, "    {label:<18} {}", text(entry))?;
        }
    }
    Ok(())
}

fn text(data: &Data) -> String {
    let nested = |data: &Data| match data {
        Data::List(_) => format!("[{}]", text(data)),
        Data::Map(_) => format!("({})", text(data)),
        _ => text(data),
    };
    let parts: Vec<_> = match data {
        Data::Number(number) => return number.to_string(),
        Data::Text(text) => return format!("{text:?}"),
        Data::List(items) => items.iter().map(text).collect(),
        Data::Map(entries) => entries
            .iter()
            .map(|(key, value)| format!("{key} {}", nested(value)))
            .collect(),
    };
    parts.join(", ")
}
