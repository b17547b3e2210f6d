//! `Inherit`: a parent gives defaults for everything but the name, wherever the line stands.
//!
//! Rules that make it an action instead are in `overwrite`. A parameterized sound takes defaults from its layered sound in the same way.

use super::ancestry::parents_first;
use super::constants::{self, CONSTANT};
use super::overwrite;
use super::project::Project;
use crate::schema::{LAYERED, PARAMETERIZED, PROFILE};
use crate::{Diagnostic, Symbol, hash};

pub(super) fn apply(project: &mut Project) {
    let all = 0..project.objects.len();
    let mut parents: Vec<_> = all
        .clone()
        .map(|index| named_parent(project, index))
        .collect();
    let order = parents_first(project, all, &mut parents, "Inherit");
    // The built-in profile is loaded first and has no parent, so it is complete before its heirs.
    let modern = project.find_hash(PROFILE.word, hash("modern"));
    for index in order {
        let child = &project.objects[index];
        let implied = modern.filter(|&modern| child.kind.is(&PROFILE) && modern != index);
        let Some(parent) = parents[index].or(implied) else {
            if child.is_orphan && child.rules.inherits_in_place() {
                project.diagnostics.extend(overwrite::at_risk(child));
            }
            continue;
        };
        if child.rules.inherits_in_place() {
            overwrite::inherit(project, index, parent);
        } else {
            inherit(project, index, parent, "Inherit");
        }
        project.objects[index].is_orphan |= project.objects[parent].is_orphan;
    }
    for index in project.all(&PARAMETERIZED) {
        if let Some(layered) = project.named_by(index, "SoundLayered", &LAYERED) {
            inherit(project, index, layered, "Layer");
        }
    }
}

/// Gives `child` each property of `parent` that it does not set, apart from `except`.
fn inherit(project: &mut Project, child: usize, parent: usize, except: &str) {
    let (heir, source) = (&project.objects[child], &project.objects[parent]);
    let is_unsaid = |name| name != except && name != CONSTANT && !heir.overrides(name);
    let whole = source
        .uses()
        .filter(|uses| is_unsaid(uses[0].property.name));
    let inherited = whole.cloned().chain(constants::handed_down(heir, source));
    let inherited = inherited.collect();
    project.objects[child].inherit(inherited);
    project.objects[child].needs.push(parent);
}

fn named_parent(project: &mut Project, index: usize) -> Option<usize> {
    let object = &project.objects[index];
    let name = object
        .symbol("Inherit")
        .filter(|_| project.is_checked(index))?;
    let parent = project.find(object.kind.word, name)?;
    if parent != index {
        return Some(parent);
    }
    project.diagnostics.push(inherits_itself(name));
    None
}

/// An earlier object of the same name would have been the parent, but there is none.
pub(super) fn inherits_itself(name: &Symbol) -> Diagnostic {
    Diagnostic::warning(name.span(), format!("`{name}` inherits from itself"))
        .with_label("this changes nothing")
}
