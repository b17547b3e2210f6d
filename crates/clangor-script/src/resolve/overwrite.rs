//! `Inherit` as an action: it copies the parent's values over whatever the lines above it set.

use std::sync::Arc;

use super::Object;
use super::object::Uses;
use super::project::Project;
use crate::check::Setting;
use crate::{Diagnostic, SoundKind};

const CYCLE: &str = "CyclePlayback";
const ADVICE: &str = "move `Inherit` up, to just after `Name`";

/// Carries out the `Inherit` of `child`, whose parent is complete.
pub(super) fn inherit(project: &mut Project, child: usize, parent: usize) {
    let (heir, source) = (&project.objects[child], &project.objects[parent]);
    let Some(line) = heir.written("Inherit") else {
        return;
    };
    let above = heir
        .text
        .iter()
        .take_while(|setting| !Arc::ptr_eq(setting, line));
    let mut own = heir.own.clone();
    let (mut problems, mut losses) = (Vec::new(), Vec::new());
    for setting in above.filter(|setting| is_overwritten(setting)) {
        if let Some(index) = own.iter().position(|uses| Arc::ptr_eq(&uses[0], setting)) {
            own.remove(index);
            losses.extend(lost(setting, line, source));
        }
    }

    let is_unsaid = |uses: &&Uses| !own.iter().any(|ours| ours[0].is(uses[0].property.name));
    let copied = source
        .uses()
        .filter(|uses| uses[0].property.in_game.is_copied)
        .filter(|uses| !(uses[0].is("Patch") && heir.overrides("Patch")));
    let mut inherited: Vec<_> = copied.filter(is_unsaid).cloned().collect();

    // A child with no list plays its parent's own, which brings the parent's way of picking.
    let mut lists = SoundKind::ALL
        .into_iter()
        .filter(|kind| kind.table().is(heir.kind));
    let list = lists.find_map(SoundKind::list);
    if let Some(list) = list.filter(|list| !heir.overrides(list)) {
        if source.written(list).is_some() {
            let is_shared = |uses: &&Uses| uses[0].is(list) || uses[0].is(CYCLE);
            inherited.extend(source.own.iter().filter(is_shared).cloned());
            own.retain(|uses| !uses[0].is(CYCLE));
            problems.extend(unused_cycle(heir, source, list));
        } else if source.get(list).is_some() {
            problems.push(second_hand_list(line, source, list));
        }
    }

    let heir = &mut project.objects[child];
    heir.own = own;
    heir.inherit(inherited);
    // These are not held against the sound, which can still be heard as the game would play it.
    project.diagnostics.extend(losses);
    for problem in problems {
        project.report([child], problem);
    }
}

/// Warns of what an orphan will lose once its parent is there, as a stock template is in the game.
pub(super) fn at_risk(orphan: &Object) -> Vec<Diagnostic> {
    let Some(at) = orphan
        .text
        .iter()
        .rposition(|setting| setting.is("Inherit"))
    else {
        return Vec::new();
    };
    let is_in_force = |setting: &&Arc<Setting>| {
        let written = orphan.written(setting.property.name);
        written.is_some_and(|written| Arc::ptr_eq(written, setting))
    };
    let warning = |setting: &Arc<Setting>| {
        let name = setting.property.name;
        Diagnostic::warning(
            &setting.span,
            format!("`{name}` will be lost under a later `Inherit`"),
        )
        .with_related(
            &orphan.text[at].span,
            "once its object is loaded, this overwrites the lines above it",
        )
        .with_help(ADVICE)
    };
    let above = orphan.text[..at]
        .iter()
        .filter(|setting| is_overwritten(setting));
    above.filter(is_in_force).map(warning).collect()
}

fn is_overwritten(setting: &Setting) -> bool {
    let in_game = setting.property.in_game;
    in_game.is_copied && !in_game.is_added && !setting.is("Name")
}

/// Nothing is lost where the parent has the same value.
fn lost(setting: &Setting, line: &Setting, parent: &Object) -> Option<Diagnostic> {
    let name = setting.property.name;
    let value = match setting.number(0) {
        Some(ours) => parent
            .optional(name)
            .filter(|theirs| *theirs != ours)?
            .to_string(),
        None if setting.given_name() == parent.symbol(name) => return None,
        None => parent
            .symbol(name)
            .map_or("none".to_owned(), |name| format!("`{name}`")),
    };
    let error = Diagnostic::error(
        &setting.span,
        format!("`{name}` is lost under a later `Inherit`"),
    )
    .with_label(format!("the game uses {value}"))
    .with_related(&line.span, "this overwrites the lines above it")
    .with_help(ADVICE);
    Some(error)
}

fn unused_cycle(heir: &Object, parent: &Object, list: &str) -> Option<Diagnostic> {
    let (setting, theirs) = (heir.written(CYCLE)?, parent.number(CYCLE));
    (setting.float(0)? != theirs).then(|| {
        Diagnostic::warning(
            &setting.span,
            format!("`{CYCLE}` has no effect on a list that is inherited"),
        )
        .with_label(format!("the game uses {theirs}, as `{}` does", parent.name))
        .with_help(format!("give this one a `{list}` of its own"))
    })
}

fn second_hand_list(line: &Setting, parent: &Object, list: &str) -> Diagnostic {
    let message = format!("`{}` has no `{list}` of its own to pass on", parent.name);
    Diagnostic::error(&line.span, message)
        .with_label("the game hands a list down only once, so this is silent")
        .with_help(format!(
            "add a `{list}`, or inherit from the object that has it"
        ))
}
