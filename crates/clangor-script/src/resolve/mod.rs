//! Joins configs into one set of definitions, by the `modern` loader rules.
//!
//! | Module | Job |
//! |---|---|
//! | `project` | Every object under its name, and the names that are missing |
//! | `object` | One object's settings, read by property |
//! | `ancestry`, `inherit` | Parents before children, and the values that pass between them |
//! | `unplayed` | Warnings for what is written but has no effect |
//! | `sound`, `bus`, `profile` | Those kinds, typed |
//! | `scene`, `timeline`, `cast` | A scene's types, its actions in order, and its names looked up |

mod ancestry;
mod bus;
mod cast;
mod inherit;
mod object;
mod profile;
mod project;
mod scene;
mod sound;
mod timeline;
mod unplayed;

use std::collections::{HashMap, HashSet};

pub use bus::Bus;
pub use object::Object;
pub use profile::{Interpolation, Profile};
pub use scene::{Action, Cue, Scene, Target};
pub use sound::{Cycle, SampleChoice, SampleKey, Sound};

use crate::{Config, Diagnostic, hash};
use project::Project;

/// Everything that a project defines. Each list is in load order, without ignored duplicates.
#[derive(Clone, Debug)]
pub struct Definitions {
    /// The sounds, streams and playlists, templates included.
    pub sounds: Vec<Sound>,
    /// `Root`, and then the other buses, each after its parent.
    pub buses: Vec<Bus>,
    /// The scenes.
    pub scenes: Vec<Scene>,
    /// The built-in profiles, `modern` first, and then the project's.
    pub profiles: Vec<Profile>,
    objects: Vec<Object>,
    sample_errors: HashMap<SampleKey, Diagnostic>,
}

/// Looks up names across `configs`, applies inheritance and builds the definitions.
///
/// What is wrong is reported and left out, and the rest still loads.
pub fn resolve<'a>(
    configs: impl IntoIterator<Item = &'a Config>,
    diagnostics: &mut Vec<Diagnostic>,
) -> Definitions {
    let mut project = Project::gather(configs, diagnostics);
    project.check_references();
    inherit::apply(&mut project);
    unplayed::warn(&mut project);
    let (buses, bus_indices) = bus::build(&mut project);
    let sounds = sound::build(&mut project, &bus_indices);
    let scenes = timeline::build(&mut project, &sounds);
    let profiles = profile::build(&mut project);
    let objects = project.objects;
    Definitions {
        sounds,
        buses,
        scenes,
        profiles,
        objects,
        sample_errors: HashMap::new(),
    }
}

impl Definitions {
    /// The project's objects of every kind, in load order, without the built-in ones.
    pub fn objects(&self) -> impl Iterator<Item = &Object> {
        self.objects.iter().filter(|object| !object.built_in)
    }

    /// The errors in one object's text, in what it inherits from and in the audio that it names.
    ///
    /// `kind` is a word that [`Object::kind`] gives, such as `sound` or `scene`.
    pub fn errors_touching(&self, kind: &str, name: &str) -> Vec<Diagnostic> {
        let name = hash(name);
        let named = |object: &&Object| object.kind() == kind && object.name().hash() == name;
        let object = self.objects.iter().find(named);
        let lineage = std::iter::successors(object, |object| Some(&self.objects[object.parent?]));
        let is_it = |sound: &&Sound| sound.kind.word() == kind && sound.name.hash() == name;
        let samples = self
            .sounds
            .iter()
            .find(is_it)
            .into_iter()
            .flat_map(|sound| {
                let choices = sound.samples.iter();
                choices.map(move |choice| SampleKey::of(sound, choice.name.hash()))
            });
        let sample_errors = samples.filter_map(|sample| self.sample_errors.get(&sample));
        let errors = lineage
            .flat_map(|object| &object.errors)
            .chain(sample_errors);
        let mut seen = HashSet::new();
        errors
            .filter(|error| seen.insert(error.identity()))
            .cloned()
            .collect()
    }

    /// Records why a sample, segment or track cannot be played, for [`Self::errors_touching`].
    pub fn blame_sample(&mut self, sample: SampleKey, error: Diagnostic) {
        self.sample_errors.insert(sample, error);
    }
}
