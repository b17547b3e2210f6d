//! The constants of profiles and sounds, which are inherited one by one and not all together.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::object::Uses;
use super::project::Project;
use super::{Constant, Object, Value};
use crate::Diagnostic;
use crate::check::Setting;

pub(super) const CONSTANT: &str = "Constant";

/// Leaves each object with the last value that it writes for each name.
pub(super) fn drop_overridden(project: &mut Project) {
    for index in 0..project.objects.len() {
        let mut own = project.objects[index].own.iter_mut();
        let Some(uses) = own.find(|uses| uses[0].is(CONSTANT)) else {
            continue;
        };
        let lasts: HashMap<_, _> = uses.iter().map(|one| (one.name(0), one)).collect();
        let mut kept = Vec::new();
        for setting in uses.iter() {
            let last = lasts[&setting.name(0)];
            if Arc::ptr_eq(setting, last) {
                kept.push(Arc::clone(setting));
            } else if let Some(name) = last.name(0).filter(|_| last.values != setting.values) {
                let message = format!("the constant `{name}` is set twice");
                let warning =
                    Diagnostic::warning(&last.span, message).with_label("this one applies");
                project
                    .diagnostics
                    .push(warning.with_related(&setting.span, "this one is ignored"));
            }
        }
        *uses = kept.into();
    }
}

/// The constants of `parent` that `child` does not set, if there are any.
pub(super) fn handed_down(child: &Object, parent: &Object) -> Option<Uses> {
    let own: HashSet<_> = among(&child.own).map(|one| one.name(0)).collect();
    let theirs = among(&parent.own).chain(among(&parent.inherited));
    let unsaid = theirs.filter(|one| !own.contains(&one.name(0)));
    Some(unsaid.cloned().collect::<Uses>()).filter(|uses| !uses.is_empty())
}

/// An object's own constants, and then those of each ancestor in turn.
pub(super) fn of(object: &Object) -> Vec<Constant> {
    let own = among(&object.own).map(|setting| (setting, false));
    let inherited = among(&object.inherited).map(|setting| (setting, true));
    let constant = |(setting, is_inherited): (&Arc<Setting>, bool)| {
        Some(Constant {
            name: setting.name(0)?.clone(),
            value: Value::of(setting, 1)?,
            is_inherited,
        })
    };
    own.chain(inherited).filter_map(constant).collect()
}

fn among(all: &[Uses]) -> impl Iterator<Item = &Arc<Setting>> {
    let constants = all.iter().filter(|uses| uses[0].is(CONSTANT));
    constants.flat_map(|uses| uses.iter())
}
