//! `Inherit`: a parent gives defaults for everything but the name, wherever the line stands.

use super::ancestry::parents_first;
use super::project::Project;
use crate::schema::PROFILE;
use crate::{Diagnostic, hash};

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
            continue;
        };
        let inherited = project.objects[parent]
            .settings()
            .filter(|setting| {
                !setting.is("Inherit") && child.written(setting.property.name).is_none()
            })
            .cloned()
            .collect();
        let child = &mut project.objects[index];
        child.inherited = inherited;
        child.parent = Some(parent);
    }
}

fn named_parent(project: &mut Project, index: usize) -> Option<usize> {
    let object = &project.objects[index];
    let name = object.symbol("Inherit")?;
    let parent = project.find(object.kind.word, name)?;
    if parent != index {
        return Some(parent);
    }
    // An earlier object of the same name would have been the parent, but there is none.
    let warning = Diagnostic::warning(name.span(), format!("`{name}` inherits from itself"));
    project
        .diagnostics
        .push(warning.with_label("this changes nothing"));
    None
}
