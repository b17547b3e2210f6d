//! All that is known about one sound.

use clangor_script::Data;
use serde_json::{Value, json};

use super::catalogue::{Catalogue, problem};
use super::{distance, family, parameters};
use crate::Name;
use crate::studio::Project;

/// Of a sound's layers and cases, no more than this many have their curves drawn.
const MOST_CURVES: usize = 6;

/// `None` if there is no such sound.
pub(in crate::studio) fn sheet(project: &Project, name: &str) -> Option<Value> {
    let (plan, catalogue) = (&project.plan, Catalogue::of(project));
    let index = plan.sound_index(Name::new(name).key)?;
    let (object, family) = (catalogue.objects[index].as_ref(), family(plan, index));
    let properties = object.iter().flat_map(|object| object.properties());
    let curves = (family.iter()).filter_map(|&sound| distance::curve(plan, sound));
    Some(json!({
        "file": object.map(|it| it.span().path().to_string_lossy()),
        "line": object.map(|it| it.span().line()),
        "properties": properties.map(|(name, data)| json!([name, lines(&data)])).collect::<Value>(),
        "problems": catalogue.problems(index).iter().map(problem).collect::<Value>(),
        "parameters": parameters::report(plan, &family),
        "curves": curves.take(MOST_CURVES).collect::<Value>(),
    }))
}

/// A line for each entry of a list.
fn lines(data: &Data) -> Vec<String> {
    match data {
        Data::List(entries) => entries.iter().map(in_brief).collect(),
        _ => vec![in_brief(data)],
    }
}

/// Arguments in their written order, without their names.
fn in_brief(data: &Data) -> String {
    let join = |parts: Vec<String>| parts.join(", ");
    match data {
        Data::Number(number) => (*number as f32).to_string(),
        Data::Text(text) => text.clone(),
        Data::List(entries) => join(
            entries
                .iter()
                .map(|it| format!("({})", in_brief(it)))
                .collect(),
        ),
        Data::Map(entries) => join(entries.iter().map(|(_, it)| in_brief(it)).collect()),
    }
}
