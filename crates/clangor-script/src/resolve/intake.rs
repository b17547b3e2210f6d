//! One object's text as the loader rules read it, before any other object is considered.

use std::sync::Arc;

use super::Object;
use crate::arguments::{Fitted, out_of_range};
use crate::check::{Declaration, Setting};
use crate::schema::{GameLimit, Need};
use crate::syntax::{Argument, unmended};
use crate::{Diagnostic, Rules};

/// The object that a declaration makes, under the rules for its kind.
pub(super) fn object(
    declaration: &Declaration,
    rules: Rules,
    diagnostics: &mut Vec<Diagnostic>,
) -> Object {
    let rules = rules.for_kind(declaration.kind);
    let mut settings = declaration.settings.clone();
    for setting in &mut settings {
        read(setting, rules, diagnostics);
    }
    let mut object = Object::new(declaration, settings, rules);
    if let Some(name) = object.symbol("Name") {
        object.name = name.clone();
    }
    object
}

/// Replaces a setting if the rules change it, and says whether they did. The config keeps its own.
fn read(setting: &mut Arc<Setting>, rules: Rules, diagnostics: &mut Vec<Diagnostic>) -> bool {
    let mut changes = Vec::new();
    if !rules.mends_quotes() {
        let broken = |index| Some((index, Fitted::Name(unmended(setting.name(index)?)?)));
        changes.extend((0..setting.values.len()).filter_map(broken));
    }
    match setting.property.in_game.limit {
        Some(limit) if rules.uses_game_values() => {
            let change = limited(setting, limit, diagnostics);
            changes.extend(change.map(|(index, value)| (index, Fitted::Number(value))));
        }
        Some(_) => diagnostics.extend(usual_warning(setting)),
        None => {}
    }
    let mut is_changed = !changes.is_empty();
    for (index, value) in changes {
        Arc::make_mut(setting).values[index] = value;
    }
    for index in 0..setting.block.len() {
        let mut inner = Arc::clone(&setting.block[index]);
        if read(&mut inner, rules, diagnostics) {
            Arc::make_mut(setting).block[index] = inner;
            is_changed = true;
        }
    }
    is_changed
}

/// The warning for a value out of the table's range, which was held back until now.
fn usual_warning(setting: &Setting) -> Option<Diagnostic> {
    let [Argument::Number(written, span)] = &setting.unfitted[..] else {
        return None;
    };
    let (property, value) = (setting.property, setting.number(0)?);
    (value != *written).then(|| out_of_range(property, &property.parameters()[0], span, value))
}

/// The index of the argument that a game's limit changes, and its new value.
fn limited(
    setting: &Setting,
    limit: GameLimit,
    diagnostics: &mut Vec<Diagnostic>,
) -> Option<(usize, f64)> {
    let (name, parameters) = (setting.property.name, setting.property.parameters());
    let index = match limit {
        GameLimit::AllOrFirst(read) => read,
        GameLimit::AtMost(_) | GameLimit::ExactlyOne => 0,
    };
    let Argument::Number(written, span) = setting.unfitted.get(index)? else {
        return None;
    };
    let (value, message, help) = match limit {
        GameLimit::AtMost(most) if *written > most => (
            most,
            format!("the game limits `{name}` to {most}"),
            "make the sample itself louder, or turn other sounds down".to_owned(),
        ),
        GameLimit::ExactlyOne if *written != 0.0 && *written as f32 != 1.0 => (
            0.0,
            format!("the game turns `{name}` on only if it is exactly 1"),
            format!("write `{name}(1);`"),
        ),
        GameLimit::AllOrFirst(_) if setting.unfitted.len() < parameters.len() => {
            let (Need::Or(default), [ignored, .., last]) =
                (parameters[index].need, &parameters[index..])
            else {
                return None;
            };
            if *written == default {
                return None;
            }
            (
                default,
                format!(
                    "the game ignores the {} of a `{name}` that has no {}",
                    ignored.name, last.name
                ),
                "add one more argument, which may be 0".to_owned(),
            )
        }
        _ => {
            diagnostics.extend(usual_warning(setting));
            return None;
        }
    };
    let warning = Diagnostic::warning(span, message).with_label(format!("{value} is used"));
    diagnostics.push(warning.with_help(help));
    Some((index, value))
}
