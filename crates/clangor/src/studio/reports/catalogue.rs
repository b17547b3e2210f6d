//! The project as a whole, and which problems belong to which sound.

use std::collections::HashMap;
use std::path::Path;

use clangor_script::{Definitions, Object};
use serde_json::{Value, json};

use crate::studio::Project;
use crate::{Diagnostic, Severity};

/// What a plan leaves out: the text of its sounds, and the other profiles.
pub(crate) struct Catalogue {
    definitions: Definitions,
    /// For each of the plan's sounds.
    pub(super) objects: Vec<Option<Object>>,
    /// For each of them too, the diagnostics that point into its text.
    in_text: Vec<Vec<Diagnostic>>,
}

impl Catalogue {
    pub(super) fn of(project: &Project) -> &Self {
        project.catalogue.get_or_init(|| Self::new(project))
    }

    fn new(project: &Project) -> Self {
        let definitions = project.bank.resolve(&project.linked_as).definitions;
        let sounds = &project.plan.sounds;
        let by_name: HashMap<_, usize> = (sounds.iter())
            .map(|sound| (sound.kind.word(), sound.name.hash()))
            .zip(0..)
            .collect();

        let mut objects = vec![None; sounds.len()];
        let mut starts: HashMap<&Path, Vec<_>> = HashMap::new();
        for object in definitions.objects() {
            let sound = by_name.get(&(object.kind(), object.name().hash())).copied();
            let span = object.span();
            let start = (Some(span.line()), Some(span.column()));
            starts.entry(span.path()).or_default().push((start, sound));
            sound.inspect(|&sound| objects[sound] = Some(object.clone()));
        }
        starts.values_mut().for_each(|it| it.sort_unstable());

        // An object's text runs until the next one begins.
        let mut in_text = vec![Vec::new(); sounds.len()];
        for problem in &project.diagnostics {
            let place = (problem.line(), problem.column());
            let starts = starts.get(problem.path()).map_or(&[][..], |it| it);
            let before = &starts[..starts.partition_point(|(start, _)| *start <= place)];
            if let Some(&(_, Some(sound))) = before.last() {
                in_text[sound].push(problem.clone());
            }
        }
        Self {
            definitions,
            objects,
            in_text,
        }
    }

    /// The problems in a sound's own text, and the errors in whatever it needs.
    pub(super) fn problems(&self, sound: usize) -> Vec<Diagnostic> {
        let mut problems = self.in_text[sound].clone();
        let errors = self.objects[sound].iter().flat_map(|object| {
            (self.definitions).errors_touching(object.kind(), object.name().text())
        });
        for error in errors {
            let place = |it: &Diagnostic| (it.path().to_owned(), it.line(), it.column());
            if !problems.iter().any(|known| place(known) == place(&error)) {
                problems.push(error);
            }
        }
        problems
    }
}

pub(super) fn problem(problem: &Diagnostic) -> Value {
    json!({
        "severity": problem.severity().to_string(),
        "message": problem.message(),
        "file": problem.path().to_string_lossy(),
        "line": problem.line(),
        "report": problem.to_string(),
    })
}

pub(in crate::studio) fn overview(project: &Project, rate: u32) -> Value {
    let (catalogue, plan) = (Catalogue::of(project), &project.plan);
    let sounds = plan.sounds.iter().enumerate().map(|(index, sound)| {
        let problems = catalogue.problems(index);
        let worst: Option<Severity> = problems.iter().map(Diagnostic::severity).max();
        json!({
            "kind": sound.kind.word(),
            "name": sound.name.text(),
            "bus": sound.bus,
            "isEndless": sound.is_endless,
            "isTemplate": sound.is_template(),
            "severity": worst.map(|it| it.to_string()),
        })
    });
    let buses = plan.buses.iter().map(|bus| {
        json!({
            "name": bus.name.text(),
            "parent": bus.parent,
            "ducks": bus.ducking.as_ref().map(|ducking| ducking.bus),
        })
    });
    let profiles = catalogue.definitions.profiles.iter();
    json!({
        "title": project.title.as_deref(),
        "rate": rate,
        "profile": plan.profile.name.text(),
        "profiles": profiles.map(|it| it.name.text()).collect::<Value>(),
        "voiceLimit": plan.profile.voices,
        "sounds": sounds.collect::<Value>(),
        "buses": buses.collect::<Value>(),
        "spaces": plan.spaces.iter().map(|it| it.name.text()).collect::<Value>(),
        "problems": project.diagnostics.iter().map(problem).collect::<Value>(),
    })
}
