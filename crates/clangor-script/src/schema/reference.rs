//! The tables as Markdown, for the language's manual.

use super::{Fallback, GameLimit, KINDS, Kind, Need, Parameter, Property, SOUND, Type};

/// For every kind of object, its keyword and the text that describes it and its properties.
pub fn reference_tables() -> impl Iterator<Item = (&'static str, String)> {
    KINDS.iter().map(|kind| (kind.keywords[0], section(kind)))
}

fn section(kind: &Kind) -> String {
    let mut text = kind.meaning.to_owned();
    for synonym in &kind.keywords[1..] {
        text += &format!(" Also written `{synonym}`.");
    }
    text += &format!(" Listed as `{}`.", kind.word);
    let from_sound = |part: &[Property]| {
        let names = |part: &[Property]| {
            part.iter()
                .map(|property| property.name)
                .collect::<Vec<_>>()
        };
        let shared = &SOUND.parts[1..SOUND.parts.len() - 1];
        !kind.is(&SOUND) && shared.iter().any(|shared| names(part) == names(shared))
    };
    let shared = kind.parts.iter().copied().filter(|part| from_sound(part));
    if let [first, .., last] = shared.flatten().collect::<Vec<_>>()[..] {
        text += &format!(
            " It also has a sound's properties from `{}` to `{}`.",
            first.name, last.name
        );
    }
    let own = kind.parts.iter().copied().filter(|part| !from_sound(part));
    text + &table(&own.flatten().collect::<Vec<_>>(), &mut Vec::new())
}

/// One table, followed by those of the blocks in it, unless one that is `shown` has the same.
fn table(properties: &[&'static Property], shown: &mut Vec<&'static Property>) -> String {
    let mut text = "\n\n| Property | Values | Default | Meaning |\n|---|---|---|---|\n".to_owned();
    for property in properties {
        let (written, values) = match property.value_type() {
            Some(of) => (property.name.to_owned(), values(of)),
            None => (property.signature(), list(property, range)),
        };
        let default = match property.fallback {
            Fallback::Nothing => list(property, default),
            Fallback::Number(value) => value.to_string(),
            Fallback::SameAs(other) => format!("`{other}`"),
            Fallback::Described(words) => words.to_owned(),
        };
        let in_game = |usual: String, value: Option<String>| match value {
            Some(value) => format!("{usual}; battlefront: {value}"),
            None => usual,
        };
        let most = match property.in_game.limit {
            Some(GameLimit::AtMost(most)) => Some(format!("at most {most}")),
            _ => None,
        };
        let values = in_game(values, most);
        let default = in_game(
            default,
            property.in_game.default.map(|value| value.to_string()),
        );
        let meaning = property.meaning;
        text += &format!("| `{written}` | {values} | {default} | {meaning}. |\n");
    }
    for property in properties.iter().filter(|property| property.has_block()) {
        text += &format!("\nInside `{}`:", property.name);
        let signatures = |owner: &Property| owner.block.iter().map(Property::signature);
        match shown
            .iter()
            .find(|other| signatures(other).eq(signatures(property)))
        {
            Some(other) => text += &format!(" the same as inside `{}`.\n", other.name),
            None => {
                shown.push(property);
                text += &table(&property.block.iter().collect::<Vec<_>>(), shown);
            }
        }
    }
    text
}

fn list(property: &Property, describe: fn(&Parameter) -> Option<String>) -> String {
    let described =
        |parameter: &Parameter| Some(format!("{}: {}", parameter.name, describe(parameter)?));
    let parts: Vec<_> = property.parameters().iter().filter_map(described).collect();
    parts.join("; ")
}

/// A call's signature shows which arguments are names, and coordinates need no range.
fn range(parameter: &Parameter) -> Option<String> {
    let plain =
        matches!(parameter.of, Type::Name | Type::Reference(_)) || parameter.of == Type::SIGNED;
    (!plain).then(|| values(parameter.of))
}

fn default(parameter: &Parameter) -> Option<String> {
    match parameter.need {
        Need::Or(value) => Some(value.to_string()),
        Need::Required | Need::Optional => None,
    }
}

fn values(of: Type) -> String {
    match of {
        Type::Name => "a name".to_owned(),
        Type::Reference("layered") => "a layered sound's name".to_owned(),
        Type::Reference("foley") => "a `FoleyFXSoldier`'s name".to_owned(),
        Type::Reference("midi") => "a `Midi`'s name".to_owned(),
        Type::Reference(kind) => format!("a {kind}'s name"),
        Type::Choice(words) => format!("`\"{}\"`", words.join("\"`, `\"")),
        Type::Number(..) if of == Type::SIGNED => "a number".to_owned(),
        Type::Number(least, super::HUGE) => format!("{least} or more"),
        Type::Number(least, most) => format!("{least} to {most}"),
        Type::Whole(least, most) => format!("whole, {least} to {most}"),
        Type::Flag => "0 or 1".to_owned(),
        Type::NumberOrWord => "a number, or a word in quotes".to_owned(),
    }
}
