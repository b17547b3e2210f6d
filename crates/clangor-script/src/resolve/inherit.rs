//! `Inherit`: a parent gives defaults for everything but the name, wherever the line stands.
//!
//! Rules that make it an action instead are in `overwrite`. A parameterized sound takes defaults from its layered sound in the same way.

use std::sync::Arc;

use super::ancestry::{ignored_link, parents_first};
use super::constants::{self, CONSTANT};
use super::overwrite;
use super::project::Project;
use crate::check::Setting;
use crate::schema::{LAYERED, PARAMETERIZED, PROFILE};
use crate::{Diagnostic, Symbol, hash};

/// The most entries of lists that a project's objects can inherit, all told. Each heir comes to have a copy, so without
/// a limit a small file could ask for the square of its size.
const MOST_INHERITED: usize = 2_000_000;

pub(super) fn apply(project: &mut Project) {
    let all = 0..project.objects.len();
    let mut parents: Vec<_> = all
        .clone()
        .map(|index| named_parent(project, index))
        .collect();
    let order = parents_first(project, all, &mut parents, "Inherit");
    // The built-in profile is loaded first and has no parent, so it is complete before its heirs.
    let modern = project.find_hash(PROFILE.word, hash("modern"));
    let mut inherited = 0;
    for index in order {
        let named = parents[index].filter(|_| has_room(project, inherited, index, "Inherit"));
        let child = &project.objects[index];
        let implied = modern.filter(|&modern| child.kind.is(&PROFILE) && modern != index);
        let Some(parent) = named.or(implied) else {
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
        inherited += entries_inherited(project, index);
    }
    for index in project.all(&PARAMETERIZED) {
        if let Some(layered) = project.named_by(index, "SoundLayered", &LAYERED)
            && has_room(project, inherited, index, "SoundLayered")
        {
            inherit(project, index, layered, "Layer");
            inherited += entries_inherited(project, index);
        }
    }
}

/// Whether `child` may follow its `link` when so much has been inherited. If not, that is reported.
fn has_room(project: &mut Project, inherited: usize, child: usize, link: &str) -> bool {
    if inherited > MOST_INHERITED {
        let message = format!(
            "this project inherits more than {MOST_INHERITED} entries of lists, which is the limit"
        );
        let error = ignored_link(project, child, link, message);
        project.report(
            [child],
            error.with_help("let fewer objects inherit the longest lists"),
        );
    }
    inherited <= MOST_INHERITED
}

/// The statements that an object has inherited, beyond one for each property.
fn entries_inherited(project: &Project, index: usize) -> usize {
    fn count(settings: &[Arc<Setting>]) -> usize {
        settings
            .iter()
            .map(|setting| 1 + count(&setting.block))
            .sum()
    }
    project.objects[index]
        .inherited
        .iter()
        .map(|uses| count(uses) - 1)
        .sum()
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
