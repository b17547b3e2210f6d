//! One warning for each kind or property that a project uses and the engine does not play.

use std::sync::Arc;

use super::project::Project;
use crate::check::Setting;
use crate::schema::Fallback;
use crate::{Diagnostic, Span, Tally};

/// A keyword with the reason that it has no effect.
type Unplayed = (&'static str, &'static str);

pub(super) fn warn(project: &mut Project) {
    let mut uses = Tally::default();
    for object in &project.objects {
        match object.kind.unplayed {
            Some(why) => {
                let what = (object.kind.keywords[0], why);
                uses.add(what, (what, object.span()));
            }
            None => gather(&object.own, &mut uses),
        }
    }
    for uses in uses.groups() {
        let ((keyword, why), first) = uses[0];
        let warning = Diagnostic::warning(first, format!("`{keyword}` has no effect: {why}"));
        project.diagnostics.push(warning.with_count(uses.len()));
    }
}

fn gather<'a>(settings: &'a [Arc<Setting>], uses: &mut Tally<Unplayed, (Unplayed, &'a Span)>) {
    for setting in settings {
        match setting.property.unplayed {
            Some(_) if asks_for_nothing(setting) => {}
            Some(why) => {
                let what = (setting.property.name, why);
                uses.add(what, (what, &setting.span));
            }
            None => gather(&setting.block, uses),
        }
    }
}

/// Whether the setting gives its property's default, or the empty name.
fn asks_for_nothing(setting: &Setting) -> bool {
    match setting.property.fallback {
        Fallback::Number(default) => setting.number(0) == Some(default),
        _ => setting.name(0).is_some_and(|name| name.text().is_empty()),
    }
}
