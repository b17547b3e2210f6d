//! Values that a scene sets and nothing reads, and boundaries that no music gives.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::{Built, Doubts};
use crate::check::Setting;
use crate::resolve::project::Project;
use crate::{Action, Diagnostic, Mapping, Rule, Suggester, Symbol, Tally, Value, hash};

/// The inputs that the engine gives to a sound's graphs itself.
const FED: [u32; 2] = [hash("time"), hash("distance")];

pub(super) fn check(project: &Project, built: &Built, doubts: &mut Doubts) {
    values(built, doubts);
    boundaries(project, built, doubts);
}

/// What reads one named value.
#[derive(Default)]
struct Readers<'a> {
    /// Whether a sound does, and not only a bus.
    in_sounds: bool,
    takes_numbers: bool,
    /// Whether anything can matter: a switch has a default, or a watcher looks for changes.
    takes_all: bool,
    words: HashSet<u32>,
    spellings: Vec<&'a str>,
}

/// The readers of each value, and the values' names in the order in which they were met.
fn readers<'a>(built: &Built<'a>) -> (HashMap<&'a Symbol, Readers<'a>>, Vec<&'a str>) {
    let mut readers: HashMap<_, Readers> = HashMap::default();
    let mut names = Vec::new();
    let mut edit = |name: &'a Symbol, change: &dyn Fn(&mut Readers<'a>)| {
        change(readers.entry(name).or_insert_with(|| {
            names.push(name.text());
            Readers::default()
        }));
    };
    let of_sounds = built.sounds.iter().flat_map(|sound| {
        let of_parts = sound.parts.iter().map(|part| &part.mappings);
        of_parts.chain([&sound.mappings]).map(|list| (list, true))
    });
    let of_buses = built.buses.list.iter().map(|bus| (&bus.mappings, false));
    let mut seen = HashSet::default();
    for (list, is_sound) in of_sounds.chain(of_buses) {
        if seen.insert(Arc::as_ptr(list)) {
            for Mapping { input, .. } in list.iter() {
                edit(input, &|readers| {
                    readers.takes_numbers = true;
                    readers.in_sounds |= is_sound;
                });
            }
        }
    }
    for switch in built.sounds {
        let Some(name) = &switch.selector else {
            continue;
        };
        edit(name, &|readers| {
            readers.in_sounds = true;
            for part in switch.parts.iter() {
                match &part.case {
                    None => readers.takes_all = true,
                    Some(Value::Number(_)) => readers.takes_numbers = true,
                    Some(Value::Word(word)) if readers.words.insert(word.hash()) => {
                        readers.spellings.push(word.text());
                    }
                    Some(Value::Word(_)) => {}
                }
            }
        });
    }
    let watchers = built.sounds.iter().flat_map(|sound| &sound.watchers);
    for watcher in watchers.flat_map(|all| &all.watchers) {
        edit(&watcher.value, &|readers| {
            readers.in_sounds = true;
            match watcher.rule {
                Rule::Trigger { .. } | Rule::Scale { .. } => readers.takes_numbers = true,
                _ => readers.takes_all = true,
            }
        });
    }
    (readers, names)
}

/// Why setting a value changes nothing.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Fault<'a> {
    Fed,
    Unread,
    OnlyGlobal,
    NoNumbers,
    NoCase(&'a Symbol),
}

fn values(built: &Built, doubts: &mut Doubts) {
    let (readers, names) = readers(built);
    let mut faults = Tally::default();
    for cue in built.scenes.iter().flat_map(|scene| &scene.cues) {
        let (emitter, name, value) = match &cue.action {
            Action::Set {
                emitter,
                name,
                value,
                ..
            } => (emitter, name, Some(value)),
            Action::Unset { emitter, name } => (emitter, name, None),
            _ => continue,
        };
        let fault = match (readers.get(name), value) {
            _ if emitter.is_some() && FED.contains(&name.hash()) => Fault::Fed,
            (None, _) => Fault::Unread,
            (Some(readers), _) if emitter.is_some() && !readers.in_sounds => Fault::OnlyGlobal,
            (Some(readers), _) if readers.takes_all => continue,
            (Some(readers), Some(Value::Number(_))) if !readers.takes_numbers => Fault::NoNumbers,
            (Some(readers), Some(Value::Word(word))) if !readers.words.contains(&word.hash()) => {
                Fault::NoCase(word)
            }
            _ => continue,
        };
        faults.add((name, fault), (name, fault));
    }

    let mut known_names = Suggester::new(names);
    let mut known_words = HashMap::default();
    for uses in faults.groups() {
        let (name, fault) = uses[0];
        let warn = |message: String| Diagnostic::warning(name.span(), message);
        let warning = match fault {
            Fault::Fed => warn(format!("the engine gives `{name}` its value itself"))
                .with_help("choose another name for a value of your own"),
            Fault::Unread => warn(format!("nothing reads the value `{name}`"))
                .with_suggestion(known_names.nearest(name.text()))
                .with_help(
                    "a `ParameterGraph` or a watcher reads a value as its input, and a `Switch` as its `Value`",
                ),
            Fault::OnlyGlobal => warn(format!(
                "only a bus reads `{name}`, and a bus has no emitter"
            ))
            .with_help("use `SetGlobal`"),
            Fault::NoNumbers => warn(format!("nothing reads `{name}` as a number"))
                .with_help("give it the word of a `Case`, in quotes"),
            Fault::NoCase(word) => {
                let cases = || Suggester::new(readers[name].spellings.iter().copied());
                let guess = known_words
                    .entry(name)
                    .or_insert_with(cases)
                    .nearest(word.text());
                Diagnostic::warning(
                    word.span(),
                    format!("no switch on `{name}` has a case for `{word}`"),
                )
                .with_suggestion(guess)
                .with_help("a graph reads only numbers; a switch needs a `Case` or a `Default`")
            }
        };
        doubts.warnings.push(warning.with_count(uses.len()));
    }
}

fn boundaries(project: &Project, built: &Built, doubts: &mut Doubts) {
    let has_song =
        |sound: &crate::Sound| sound.midi.as_ref().is_some_and(|midi| midi.song.is_some());
    let has_tempo = built
        .sounds
        .iter()
        .any(|sound| sound.tempo.is_some() || has_song(sound));
    let has_marker = built
        .sounds
        .iter()
        .any(|sound| !sound.markers.is_empty() || has_song(sound));
    let mut waits: Tally<_, (_, &Setting, _)> = Tally::default();
    for object in project.objects.iter().filter(|object| !object.is_shadowed) {
        let starts = object.written("StartOn").map(|setting| (setting, 0));
        let cues = object.every("At").iter().map(|setting| (setting, 1));
        for (setting, index) in cues.chain(starts) {
            let lacking = match setting.choice(index) {
                Some("beat" | "bar") if !has_tempo => "Tempo",
                Some("marker") if !has_marker => "Marker",
                _ => continue,
            };
            waits.add(lacking, (lacking, setting, index));
        }
    }
    for uses in waits.groups() {
        let (lacking, setting, index) = uses[0];
        let Some(boundary) = setting.name(index) else {
            continue;
        };
        let message =
            format!("there is no {boundary} to wait for, since no sound has a `{lacking}`");
        let warning = Diagnostic::warning(boundary.span(), message).with_count(uses.len());
        doubts
            .warnings
            .push(warning.with_help(format!("give the music a `{lacking}`")));
    }
}
