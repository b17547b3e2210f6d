//! Orders objects so that parents come first, for `Inherit` and for buses alike.

use super::project::Project;
use crate::{Diagnostic, Symbol};

/// The most names that a message shows of one cycle.
const LONGEST_SHOWN: usize = 6;
/// The most ancestors that an object can have.
const DEEPEST: usize = 64;

/// Orders `objects` and their ancestors with each after its parent, and otherwise as given.
///
/// `parents` has an entry for every object of the project, taken from `property`. A cycle is
/// reported, and broken by clearing the entry that closes it. So is a line that is too long.
pub(super) fn parents_first(
    project: &mut Project,
    objects: impl IntoIterator<Item = usize>,
    parents: &mut [Option<usize>],
    property: &str,
) -> Vec<usize> {
    let mut seen = vec![false; parents.len()];
    let mut order = Vec::<usize>::new();
    for start in objects {
        let mut path = Vec::new();
        let mut next = Some(start);
        while let Some(index) = next.filter(|&index| !seen[index]) {
            seen[index] = true;
            path.push(index);
            next = parents[index];
        }
        if let Some(again) = path.iter().position(|&index| Some(index) == next) {
            report_cycle(project, &path[again..], property);
            parents[path[path.len() - 1]] = None;
        }
        order.extend(path.iter().rev());
    }
    let mut depths = vec![0; parents.len()];
    for &index in &order {
        depths[index] = parents[index].map_or(0, |parent| depths[parent] + 1);
        if depths[index] > DEEPEST {
            let message = format!("`{property}` goes more than {DEEPEST} deep, which is the limit");
            let error = ignored_link(project, index, property, message);
            project.report([index], error);
            (parents[index], depths[index]) = (None, 0);
        }
    }
    order
}

/// An error at the name that an object gives for `property`.
pub(super) fn ignored_link(
    project: &Project,
    index: usize,
    property: &str,
    message: String,
) -> Diagnostic {
    let object = &project.objects[index];
    let link = object.symbol(property).unwrap_or(&object.name);
    Diagnostic::error(link.span(), message).with_label("this link is ignored")
}

/// The names round a cycle of objects, and back to the first.
pub(super) fn spell_cycle(
    project: &Project,
    cycle: impl ExactSizeIterator<Item = usize>,
) -> String {
    spell_names(cycle.map(|index| &project.objects[index].name))
}

/// The names round any cycle, and back to the first.
pub(super) fn spell_names<'a>(cycle: impl ExactSizeIterator<Item = &'a Symbol>) -> String {
    let is_long = cycle.len() > LONGEST_SHOWN;
    let name = |name: &Symbol| format!("`{name}`");
    let mut names: Vec<_> = cycle.take(LONGEST_SHOWN).map(name).collect();
    if is_long {
        names.push("...".to_owned());
    }
    names.extend(names.first().cloned());
    names.join(" to ")
}

fn report_cycle(project: &mut Project, cycle: &[usize], property: &str) {
    let message = format!(
        "`{property}` goes round in a circle: {}",
        spell_cycle(project, cycle.iter().copied())
    );
    let error = ignored_link(project, cycle[cycle.len() - 1], property, message);
    project.report(cycle.iter().copied(), error);
}
