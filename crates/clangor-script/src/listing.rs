//! Any object as plain data, shaped by its table.

use std::sync::Arc;

use crate::Tally;
use crate::arguments::Fitted;
use crate::check::Setting;

/// A property's value, in the shapes that JSON has.
#[derive(Clone, Debug, PartialEq)]
pub enum Data {
    /// A finite number. Flags are 0 or 1.
    Number(f64),
    /// A name, as written.
    Text(String),
    /// The uses of a property that repeats, or the entries of a block such as `SampleList`.
    List(Vec<Data>),
    /// Named arguments or properties, in written order, with no key twice.
    Map(Vec<(&'static str, Data)>),
}

/// Settings by property: a list for a property that repeats, and otherwise the last value.
pub(crate) fn properties<'a>(
    settings: impl IntoIterator<Item = &'a Arc<Setting>>,
) -> Vec<(&'static str, Data)> {
    let mut by_property = Tally::default();
    for setting in settings {
        by_property.add(setting.property.name, setting);
    }
    let entry = |uses: &[&Arc<Setting>]| {
        let last = uses[uses.len() - 1];
        let value = if last.property.repeats {
            Data::List(uses.iter().map(|setting| data(setting)).collect())
        } else {
            data(last)
        };
        (last.property.name, value)
    };
    by_property.groups().map(entry).collect()
}

fn data(setting: &Setting) -> Data {
    let property = setting.property;
    let value = |value: &Fitted| match value {
        Fitted::Number(number) => Data::Number(*number),
        Fitted::Name(name) => Data::Text(name.text().to_owned()),
    };
    if let (Some(_), [only]) = (property.value_type(), &setting.values[..]) {
        return value(only);
    }
    let names = property.parameters().iter().map(|parameter| parameter.name);
    let mut arguments: Vec<_> = names.zip(setting.values.iter().map(value)).collect();
    if property.has_block() {
        if arguments.is_empty() {
            return block(setting);
        }
        arguments.push(("actions", block(setting)));
    }
    Data::Map(arguments)
}

/// A block of nothing but repeating properties is a sequence, and keeps its order.
fn block(setting: &Setting) -> Data {
    let allowed = setting.property.block;
    if !allowed.iter().all(|property| property.repeats) {
        return Data::Map(properties(&setting.block));
    }
    // Entries that each begin with a name are of one kind, and differ only in their other keys.
    let is_list = allowed.len() == 1
        || allowed.iter().all(|property| {
            property
                .parameters()
                .first()
                .is_some_and(|first| first.name == "name")
        });
    let entry = |entry: &Arc<Setting>| match is_list {
        true => data(entry),
        false => Data::Map(vec![(entry.property.name, data(entry))]),
    };
    Data::List(setting.block.iter().map(entry).collect())
}
