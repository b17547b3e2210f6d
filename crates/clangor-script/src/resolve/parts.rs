//! Gives layered sounds, parameterized sounds, switches, sequences and watchers their parts.

use std::collections::BTreeMap;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::bus::{Buses, ROOT};
use super::graph::Graphs;
use super::nesting::{self, Link};
use super::project::Project;
use super::roster::Roster;
use super::sound_names::SoundNames;
use super::{Mapping, Object, Part, Sound, Value, score, watching};
use crate::SoundKind::{self, Layered, Music, Parameterized, Sequence, Switch, Watchers};
use crate::check::Setting;
use crate::{Diagnostic, Suggester, Symbol, Tally};

pub(super) fn attach(
    project: &mut Project,
    sounds: &mut [Sound],
    names: &mut SoundNames,
    buses: &Buses,
    graphs: &mut Graphs,
) {
    let mut links = Vec::new();
    let mut problems = Vec::new();
    let mut rosters = BTreeMap::new();
    // The sound whose written parts each one plays: itself, unless it is parameterized.
    let mut bodies: Vec<_> = (0..sounds.len()).collect();
    for (index, sound) in sounds.iter().enumerate() {
        let user = names.objects[index];
        links.push(match sound.kind {
            Layered => layers(project, user, names),
            Switch => cases(project, user, names, &mut problems),
            Sequence | Watchers => {
                let written = match sound.kind {
                    Watchers => watching::named_sounds(project, user, names),
                    _ => score::named_sounds(&project.objects[user])
                        .cloned()
                        .collect(),
                };
                let (roster, links) = Roster::gather(project, user, &written, names);
                rosters.insert(index, roster);
                links
            }
            _ => Vec::new(),
        });
        if let Some(layered) = project.objects[user]
            .symbol("SoundLayered")
            .and_then(|name| names.of_kind(Layered, name))
        {
            bodies[index] = layered;
        }
        if let Some(problem) = incomplete(&project.objects[user], sound.kind) {
            project.report([user], problem);
        }
    }

    project.diagnostics.append(&mut problems);
    for duplicate in project.checked_duplicates(Layered.table()) {
        layers(project, duplicate, names);
    }

    for index in nesting::bound(project, &names.objects, &bodies, &mut links) {
        if matches!(sounds[index].kind, Layered | Switch | Sequence | Watchers) {
            let parts = links[index].drain(..).map(|link| link.part).collect();
            adopt(sounds, index, parts, &bodies, buses);
        }
        if let Some(roster) = rosters.get_mut(&index) {
            roster.keep(&sounds[index].parts);
            if sounds[index].kind == Sequence {
                give_steps(
                    project,
                    names.objects[index],
                    sounds,
                    index,
                    roster,
                    &bodies,
                );
            }
        }
    }

    let mut controls = Controls::default();
    for (index, &body) in bodies
        .iter()
        .enumerate()
        .filter(|(index, body)| index != *body)
    {
        let mappings =
            controls.mappings(project, names.objects[index], names.objects[body], graphs);
        let driven = |part: &Part| {
            let found = part
                .name
                .as_ref()
                .and_then(|name| mappings.get(&name.hash()));
            Part {
                mappings: found.cloned().unwrap_or_default(),
                is_steady: project.rules.steadies_driven_layers(),
                ..part.clone()
            }
        };
        let parts = sounds[body].parts.iter().map(driven).collect();
        adopt(sounds, index, parts, &bodies, buses);
    }
    controls.report(project);

    // These are parts of nothing, so they can wait until every other sound is complete.
    rosters.retain(|&index, _| sounds[index].kind == Watchers);
    for (index, roster) in rosters {
        let user = names.objects[index];
        let object = &project.objects[user];
        let watchers = watching::build(object, &sounds[index], sounds, &roster, &mut problems);
        sounds[index].watchers = Some(Arc::new(watchers));
        for problem in problems.drain(..) {
            project.report([user], problem);
        }
    }
}

/// Builds the sequence at `index`, whose object is `user`. The bodies of its parts must be complete.
fn give_steps(
    project: &mut Project,
    user: usize,
    sounds: &mut [Sound],
    index: usize,
    roster: &Roster,
    bodies: &[usize],
) {
    let mut problems = Vec::new();
    let (sequence, unreleased) = score::build(&project.objects[user], roster, &mut problems);
    let is_endless = |&part: &usize| sounds[bodies[sounds[index].parts[part].sound]].is_endless;
    sounds[index].is_endless = sounds[index].looping || unreleased.iter().any(is_endless);
    sounds[index].sequence = Some(sequence);
    for problem in problems {
        project.report([user], problem);
    }
}

/// Gives a sound its parts, and what follows from them. Their bodies must be complete.
fn adopt(sounds: &mut [Sound], index: usize, parts: Arc<[Part]>, bodies: &[usize], buses: &Buses) {
    let body = |part: &Part| &sounds[bodies[part.sound]];
    let bus = parts
        .iter()
        .map(|part| body(part).bus)
        .reduce(|a, b| buses.common(a, b));
    let has_streams = parts.iter().any(|part| body(part).has_streams);
    let is_endless = parts
        .iter()
        .any(|part| part.time.is_none() && body(part).is_endless);
    let sound = &mut sounds[index];
    sound.bus = bus.unwrap_or(ROOT);
    sound.has_streams = has_streams;
    sound.is_endless |= is_endless;
    sound.parts = parts;
}

fn link(name: &Symbol, sound: usize, edit: impl FnOnce(&mut Part)) -> Link {
    let mut part = Part::plain(sound);
    edit(&mut part);
    let name = name.clone();
    Link { part, name }
}

fn layers(project: &Project, user: usize, names: &mut SoundNames) -> Vec<Link> {
    let layer = |setting: &Arc<Setting>| {
        let name = setting.name(1)?;
        let seconds = |index| setting.float(index).unwrap_or(0.0);
        Some(link(
            name,
            names.require_layer(project, name, user)?,
            |part| {
                part.name = setting.name(0).cloned();
                (part.delay, part.delay_dev) = (seconds(2), seconds(3));
                (part.time, part.time_dev) = (setting.float(4), seconds(5));
            },
        ))
    };
    let written = project.objects[user].every("Layer");
    written.iter().filter_map(layer).collect()
}

fn cases(
    project: &Project,
    user: usize,
    names: &mut SoundNames,
    diagnostics: &mut Vec<Diagnostic>,
) -> Vec<Link> {
    let mut links = Vec::new();
    let object = &project.objects[user];
    let mut seen: HashMap<_, &Setting> = HashMap::default();
    for setting in object.every("Case") {
        let (Some(value), Some(name)) = (Value::of(setting, 0), setting.name(1)) else {
            continue;
        };
        let sound = names.require_sound(project, name, user);
        let (key, spelt) = match &value {
            Value::Number(number) => ((true, (number + 0.0).to_bits()), number.to_string()),
            Value::Word(word) => ((false, word.hash()), format!("`{word}`")),
        };
        if let Some(first) = seen.get(&key) {
            let message = format!("`{}` already has a case for {spelt}", object.name);
            let warning =
                Diagnostic::warning(&setting.span, message).with_label("this one is ignored");
            diagnostics.push(warning.with_related(&first.span, "this one is used"));
            continue;
        }
        seen.insert(key, setting);
        links.extend(sound.map(|sound| link(name, sound, |part| part.case = Some(value))));
    }
    if let Some(name) = object.symbol("Default") {
        let sound = names.require_sound(project, name, user);
        links.extend(sound.map(|sound| link(name, sound, |_| {})));
    }
    links
}

/// Says what a sound lacks, if it cannot work without it.
fn incomplete(object: &Object, kind: SoundKind) -> Option<Diagnostic> {
    let (property, help) = match kind {
        Parameterized => ("SoundLayered", "name the layered sound that it controls"),
        Music if object.symbol("Midi").is_some() => return None,
        Music => ("SoundStream", "name the stream that plays it, or a `Midi`"),
        Switch => (
            "Value",
            "name the value that picks a case, as in `Value(\"surface\");`",
        ),
        _ => return None,
    };
    // A line that was dropped has been reported.
    let is_dropped = object.mentions(property) && object.get(property).is_none();
    (object.symbol(property).is_none() && !is_dropped).then(|| {
        let message = format!("`{}` has no `{property}`", object.name);
        Diagnostic::error(object.name.span(), message).with_help(help)
    })
}

/// Reads the `Layer` blocks of parameterized sounds.
#[derive(Default)]
struct Controls {
    /// The layers that the text of each layered sound's object has, whether or not they loaded.
    layers: HashMap<usize, HashSet<u32>>,
    /// By the layered sound's object.
    missing: Tally<usize, (usize, Symbol)>,
}

impl Controls {
    /// The mappings for each layer, by the hash of its name. Both indices are of objects.
    fn mappings(
        &mut self,
        project: &mut Project,
        user: usize,
        layered: usize,
        graphs: &mut Graphs,
    ) -> HashMap<u32, Arc<[Mapping]>> {
        let known = self.layers.entry(layered).or_insert_with(|| {
            layer_names(&project.objects[layered])
                .map(Symbol::hash)
                .collect()
        });
        let mut by_layer: HashMap<_, Vec<_>> = HashMap::default();
        for block in project.objects[user].every("Layer").to_vec() {
            let Some(name) = block.inner("Name").and_then(|name| name.name(0)) else {
                let message = "this `Layer` has no `Name`, and is left out";
                project.report([user], Diagnostic::error(&block.span, message));
                continue;
            };
            if !known.contains(&name.hash()) {
                self.missing.add(layered, (layered, name.clone()));
            }
            let settings = block
                .block
                .iter()
                .filter(|inner| inner.is("ParameterGraph"));
            let mappings = settings.filter_map(|setting| graphs.mapping(setting));
            by_layer.entry(name.hash()).or_default().extend(mappings);
        }
        by_layer
            .into_iter()
            .map(|(layer, mappings)| (layer, mappings.into()))
            .collect()
    }

    fn report(&self, project: &mut Project) {
        for missing in self.missing.groups() {
            let layered = &project.objects[missing[0].0];
            let mut suggester = Suggester::new(layer_names(layered).map(Symbol::text));
            let mut by_name = Tally::default();
            for (_, name) in missing {
                by_name.add(name.hash(), name);
            }
            for uses in by_name.groups() {
                let message = format!("`{}` has no layer named `{}`", layered.name, uses[0]);
                let warning = Diagnostic::warning(uses[0].span(), message)
                    .with_label("these graphs drive nothing")
                    .with_suggestion(suggester.nearest(uses[0].text()));
                project.diagnostics.push(warning.with_count(uses.len()));
            }
        }
    }
}

fn layer_names(layered: &Object) -> impl Iterator<Item = &Symbol> {
    layered
        .every("Layer")
        .iter()
        .filter_map(|layer| layer.name(0))
}
