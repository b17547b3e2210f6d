//! Builds each `Watchers` from its text.
//!
//! | Module | Job |
//! |---|---|
//! | `wiring` | Splitters and mixers as a graph, free of cycles and within bounds |
//! | `routing` | From one use of a target to the parts and inputs that it reaches |
//! | `rules` | Each kind of watcher, with its deeds and its label |
//! | `review` | Rivals, and warnings for what is wired and cannot be heard |

mod review;
mod routing;
mod rules;
mod wiring;

use foldhash::HashSet;

use super::project::Project;
use super::roster::Roster;
use super::sound_names::SoundNames;
use super::{Combine, Mixer, Object, Sound, Watchers, Writer};
use crate::check::Setting;
use crate::schema::TARGET;
use crate::{Diagnostic, Suggester, Symbol};
use routing::Router;
use wiring::{Junction, Wiring};

/// The targets of the object `user` that are not its splitters or mixers.
///
/// A name that no sound has, and that is nearly a splitter's or a mixer's, is reported here.
pub(super) fn named_sounds(project: &mut Project, user: usize, names: &SoundNames) -> Vec<Symbol> {
    let object = &project.objects[user];
    let junctions: Vec<_> = wiring::junctions(object).map(|(name, _)| name).collect();
    let known: HashSet<_> = junctions.iter().copied().collect();
    let mut suggester = Suggester::new(junctions.iter().map(|name| name.text()));
    let (mut targets, mut errors) = (Vec::new(), Vec::new());
    for setting in &object.text {
        gather_targets(setting, &mut targets);
    }
    targets.retain(|name| {
        if known.contains(name) {
            return false;
        }
        let is_missing = names.find(name).is_none();
        let Some(guess) = is_missing.then(|| suggester.nearest(name.text())).flatten() else {
            return true;
        };
        let message = format!("no splitter, mixer or sound named `{name}`");
        errors.push(Diagnostic::error(name.span(), message).with_suggestion(Some(guess)));
        false
    });
    for error in errors {
        project.report([user], error);
    }
    targets
}

fn gather_targets(setting: &Setting, targets: &mut Vec<Symbol>) {
    let first = setting.property.parameters().first();
    if first.is_some_and(|parameter| parameter.name == TARGET.name) {
        targets.extend(setting.name(0).cloned());
    }
    for inner in &setting.block {
        gather_targets(inner, targets);
    }
}

/// What `owner` does. It and every sound under it must have their parts.
pub(super) fn build(
    object: &Object,
    owner: &Sound,
    sounds: &[Sound],
    roster: &Roster,
    problems: &mut Vec<Diagnostic>,
) -> Watchers {
    let wiring = Wiring::build(object, roster, problems);
    let mut router = Router::new(&wiring, owner, sounds, problems);
    let watchers = rules::build(object, &mut router);
    let mixers = wiring.mixers().enumerate().map(|(index, junction)| {
        router.writer = Writer::Mixer(index);
        mixer(junction, &mut router)
    });
    let mut built = Watchers {
        watchers,
        mixers: mixers.collect(),
        rivals: Vec::new(),
    };
    built.rivals = review::check(&built, &mut router);
    built
}

fn mixer<'a>(junction: &Junction<'a>, router: &mut Router<'a>) -> Mixer {
    let mut outputs = Vec::new();
    for wire in &junction.wires {
        outputs.extend(router.sinks(wire.end, wire.setting));
    }
    let combine = junction.setting.inner("Combine");
    Mixer {
        name: junction.name.clone(),
        inputs: junction.inputs.clone(),
        combine: match combine.and_then(|setting| setting.choice(0)) {
            Some("product") => Combine::Product,
            Some("min") => Combine::Min,
            Some("max") => Combine::Max,
            Some("average") => Combine::Average,
            _ => Combine::Sum,
        },
        outputs,
    }
}

/// The statements of one property in a block, in written order.
fn inside<'a>(setting: &'a Setting, property: &str) -> impl Iterator<Item = &'a Setting> {
    let block = setting.block.iter().map(AsRef::as_ref);
    block.filter(move |inner: &&Setting| inner.is(property))
}
