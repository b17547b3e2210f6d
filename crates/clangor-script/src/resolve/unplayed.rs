//! One warning for each kind that a project uses and the engine does not play.

use super::project::Project;
use crate::{Diagnostic, Tally};

pub(super) fn warn(project: &mut Project) {
    let mut uses = Tally::default();
    for object in &project.objects {
        if let Some(why) = object.kind.unplayed {
            uses.add(object.kind.word, (object, why));
        }
    }
    for uses in uses.groups() {
        let (first, why) = uses[0];
        let message = format!("`{}` has no effect: {why}", first.kind.keywords[0]);
        let warning = Diagnostic::warning(first.span(), message);
        project.diagnostics.push(warning.with_count(uses.len()));
    }
}
