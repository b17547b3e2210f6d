//! Orders objects so that parents come first, for `Inherit` and for buses alike.

use super::project::Project;
use crate::{Diagnostic, Symbol};

/// The most names that a message shows of one cycle.
const LONGEST_SHOWN: usize = 6;

/// Orders `objects` and their ancestors with each after its parent, and otherwise as given.
///
/// `parents` has an entry for every object of the project, taken from `property`. A cycle is
/// reported, and broken by clearing the entry that closes it.
pub(super) fn parents_first(
    project: &mut Project,
    objects: impl IntoIterator<Item = usize>,
    parents: &mut [Option<usize>],
    property: &str,
) -> Vec<usize> {
    let mut seen = vec![false; parents.len()];
    let mut order = Vec::new();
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
    order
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
    let last = &project.objects[cycle[cycle.len() - 1]];
    let link = last.symbol(property).unwrap_or(&last.name);
    let message = format!(
        "`{property}` goes round in a circle: {}",
        spell_cycle(project, cycle.iter().copied())
    );
    let error = Diagnostic::error(link.span(), message).with_label("this link is ignored");
    project.report(cycle.iter().copied(), error);
}
