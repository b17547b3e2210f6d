//! Looks up the names that the tables mark as references, and says which come too late.

use std::sync::Arc;

use super::inherit::inherits_itself;
use super::project::{Project, Use};
use crate::check::Setting;
use crate::schema::{KINDS, Type};
use crate::{Diagnostic, Symbol, Tally, repeats};

/// The names that cannot be used, other than those that may be a sound of any kind.
#[derive(Default)]
pub(super) struct Faults {
    /// By the word for the kind that was asked for.
    missing: Tally<&'static str, Use>,
    /// The use, and the object that it names.
    pub early: Vec<(Use, usize)>,
}

/// Records what each object needs. Where the rules say so, drops each line whose object is not loaded.
pub(super) fn check(project: &mut Project) -> Faults {
    let mut faults = Faults::default();
    for user in 0..project.objects.len() {
        if !project.is_checked(user) {
            continue;
        }
        let object = &project.objects[user];
        let mut lookup = Lookup {
            user,
            drops: object.rules.needs_order(),
            has_dropped: false,
            faults: &mut faults,
        };
        // A line that is dropped uncovers any earlier one that it overrode.
        let settings: Vec<_> = match lookup.drops {
            true => object.text.clone(),
            false => object
                .own
                .iter()
                .flat_map(|uses| uses.iter().cloned())
                .collect(),
        };
        let kept = lookup.usable(project, &settings);
        if lookup.has_dropped {
            project.objects[user].keep_only(&kept);
        }
    }
    faults
}

struct Lookup<'a> {
    user: usize,
    drops: bool,
    has_dropped: bool,
    faults: &'a mut Faults,
}

impl Lookup<'_> {
    /// Where lines are dropped, returns those that are not.
    fn usable(&mut self, project: &mut Project, settings: &[Arc<Setting>]) -> Vec<Arc<Setting>> {
        let mut kept = Vec::new();
        for setting in settings {
            if !self.look_up(project, setting) && self.drops {
                self.has_dropped = true;
                continue;
            }
            let block = self.usable(project, &setting.block);
            if self.drops {
                let mut setting = Arc::clone(setting);
                if block.len() < setting.block.len() {
                    Arc::make_mut(&mut setting).block = block;
                }
                kept.push(setting);
            }
        }
        kept
    }

    /// Whether every object that a setting's arguments name is there.
    fn look_up(&mut self, project: &mut Project, setting: &Setting) -> bool {
        let may_be_empty = setting.property.value_type().is_some();
        let mut is_whole = true;
        for (index, parameter) in setting.property.parameters().iter().enumerate() {
            if let (Type::Reference(kind), Some(name)) = (parameter.of, setting.name(index))
                && !(may_be_empty && name.text().is_empty())
            {
                is_whole &= self.finds(project, setting, kind, name);
            }
        }
        is_whole
    }

    fn finds(
        &mut self,
        project: &mut Project,
        setting: &Setting,
        kind: &'static str,
        name: &Symbol,
    ) -> bool {
        let user = self.user;
        let used = (name.clone(), user);
        match project.find(kind, name) {
            Some(found)
                if setting.property.in_game.is_added || project.is_loaded(kind, name, user) =>
            {
                project.objects[user].needs.push(found);
                return true;
            }
            // No order would mend a use of its own name. Each has a diagnostic of its own.
            Some(_)
                if project.objects[user].kind.word == kind
                    && project.objects[user].name == *name =>
            {
                if !setting.is("Inherit") {
                    return true;
                }
                project.diagnostics.push(inherits_itself(name));
                return false;
            }
            Some(found) => self.faults.early.push((used, found)),
            None => self.faults.missing.add(kind, used),
        }
        project.objects[user].is_orphan |= setting.is("Inherit");
        false
    }
}

impl Faults {
    /// Gives one error for each missing name, and one for each pair of files in the wrong order.
    pub fn report(self, project: &mut Project) {
        for kind in KINDS {
            let uses = self.missing.get(&kind.word);
            if !uses.is_empty() {
                project.report_missing(kind.noun(), uses, &project.names(kind));
            }
        }
        let config = |index: usize| project.objects[index].place.map(|place| place.config);
        let mut by_files = Tally::default();
        for early in &self.early {
            let ((_, user), object) = early;
            by_files.add((config(*user), config(*object)), early);
        }
        for uses in by_files.groups() {
            let error = too_early(project, uses);
            project.report(uses.iter().map(|((_, user), _)| *user), error);
        }
    }
}

fn too_early(project: &Project, uses: &[&(Use, usize)]) -> Diagnostic {
    let ((name, user), object) = uses[0];
    let (user, object) = (&project.objects[*user], &project.objects[*object]);
    let help = match user.place.zip(object.place) {
        Some((ours, theirs)) if ours.config == theirs.config => {
            format!("move it above `{}`", user.name)
        }
        _ => {
            let [first, second] = [object, user].map(|one| {
                one.span()
                    .path()
                    .file_stem()
                    .unwrap_or_default()
                    .to_string_lossy()
            });
            format!(
                "put \"{first}\" before \"{second}\" in every `.req` or list of paths that has both"
            )
        }
    };
    let message = format!("the {} `{name}` is not loaded yet", object.kind.noun());
    let error = Diagnostic::error(name.span(), message)
        .with_label("the game ignores this line")
        .with_related(object.name.span(), "it is defined later, here")
        .with_help(help);
    let mut names = Tally::default();
    for ((name, _), _) in uses {
        names.add(name, name);
    }
    let others: Vec<_> = names
        .groups()
        .skip(1)
        .map(|uses| format!("`{}`", uses[0]))
        .collect();
    match others.is_empty() {
        true => error.with_count(uses.len()),
        false => error.with_note(format!(
            "the same goes for {}, in {} uses in all",
            repeats::list(others.iter()),
            uses.len()
        )),
    }
}
