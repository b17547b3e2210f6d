//! Different names that have one hash, where the engine would take them for one.

use foldhash::{HashMap, HashSet};

use super::Doubts;
use crate::check::Setting;
use crate::resolve::project::Project;
use crate::resolve::sound_names::split;
use crate::schema::{EVENTS, Parameter, SIDES, Type};
use crate::{Diagnostic, SoundKind, Symbol};

/// The names that can be mistaken for one another: a kind's word, or the like.
type Realm = &'static str;

pub(super) fn check(project: &Project, doubts: &mut Doubts) {
    let mut names = Vec::new();
    let objects = || project.objects.iter().filter(|object| !object.is_shadowed);
    names.extend(objects().map(|object| (realm_of_kind(object.kind.word), object.name.clone())));
    for uses in objects().flat_map(|object| &object.own) {
        for setting in uses.iter().filter(|setting| !setting.is("Name")) {
            gather(setting, &mut names);
        }
    }

    let mut firsts = HashMap::default();
    let mut reported = HashSet::default();
    for (realm, name) in &names {
        let first = *firsts.entry((realm, name.hash())).or_insert(name);
        if !name.is_spelt_as(first.text()) && reported.insert((realm, name.text().to_lowercase())) {
            let message = format!("`{name}` has the same hash as `{first}`, so they are one name");
            let warning = Diagnostic::warning(name.span(), message).with_help("rename one of them");
            doubts
                .warnings
                .push(warning.with_related(first.span(), "this is the other"));
        }
    }
}

fn gather(setting: &Setting, names: &mut Vec<(Realm, Symbol)>) {
    for (index, parameter) in setting.property.parameters().iter().enumerate() {
        match (realm(setting.property.name, parameter), setting.name(index)) {
            (Some("sound"), Some(name)) => names.push(("sound", split(name).1)),
            (Some(realm), Some(name)) => names.push((realm, name.clone())),
            _ => {}
        }
    }
    for inner in &setting.block {
        gather(inner, names);
    }
}

fn realm_of_kind(word: &'static str) -> Realm {
    let is_playable = SoundKind::ALL.iter().any(|kind| kind.word() == word);
    if is_playable { "sound" } else { word }
}

fn realm(property: &str, parameter: &Parameter) -> Option<Realm> {
    Some(match (parameter.of, property, parameter.name) {
        (Type::Reference(kind), ..) => realm_of_kind(kind),
        (Type::NumberOrWord, ..) => "word",
        (_, "Default" | "Sound" | "Splitter" | "Mixer", _)
        | (_, _, "sound" | "after" | "playlist" | "target") => "sound",
        _ if EVENTS.iter().chain(SIDES).any(|one| one.name == property) => "sound",
        (_, "Class", _) | (_, _, "class") => "class",
        (_, _, "emitter") => "emitter",
        (_, "Group", _) | (_, _, "group") => "sound_group",
        (_, "Sample" | "Segment" | "Track", _) | (_, _, "track") => "audio",
        (_, "Layer" | "Name", _) => "layer",
        (_, "Song", _) => "song",
        (_, _, "font") => "font",
        (_, "Constant", _) => "constant",
        (_, "Input", _) | (_, _, "control") => "control",
        (_, "Marker", _) => "marker",
        (_, "Value" | "Set" | "SetGlobal" | "Unset" | "UnsetGlobal", _)
        | (_, _, "input" | "vector") => "value",
        _ => return None,
    })
}
