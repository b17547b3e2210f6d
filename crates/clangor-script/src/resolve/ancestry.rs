//! Orders objects so that parents come first, for `Inherit` and for buses alike.

use super::project::Project;
use crate::Diagnostic;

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

fn report_cycle(project: &mut Project, cycle: &[usize], property: &str) {
    let name = |index: &usize| format!("`{}`", project.objects[*index].name);
    let mut names: Vec<_> = cycle.iter().take(LONGEST_SHOWN).map(name).collect();
    if cycle.len() > LONGEST_SHOWN {
        names.push("...".to_owned());
    }
    names.push(name(&cycle[0]));
    let last = &project.objects[cycle[cycle.len() - 1]];
    let link = last.symbol(property).unwrap_or(&last.name);
    let message = format!(
        "`{property}` goes round in a circle: {}",
        names.join(" to ")
    );
    let error = Diagnostic::error(link.span(), message).with_label("this link is ignored");
    project.report(cycle.iter().copied(), error);
}
