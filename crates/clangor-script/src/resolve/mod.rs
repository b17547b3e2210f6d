//! Joins configs into one set of definitions, by a profile's loader rules.
//!
//! | Module | Job |
//! |---|---|
//! | `project` | Every object under its name, and the names that are missing |
//! | `object` | One object's settings, read by property |
//! | `intake` | The limits and misreadings that the rules apply to one object's text |
//! | `order`, `references` | What is loaded before what, and the names that come too late |
//! | `duplicates` | Warnings for objects that share a name |
//! | `ancestry`, `inherit`, `overwrite` | Parents before children, and the values that pass between them |
//! | `sound`, `source` | What a sound holds, and building one from its own properties |
//! | `instrument`, `patch`, `midi` | What is played from SoundFonts, and building each kind |
//! | `parts`, `nesting` | Layers and cases, and keeping them free of cycles and within bounds |
//! | `roster` | The sounds that a sequence or a `Watchers` names, as its parts |
//! | `control`, `controlling` | What can be set on one play, and checking the text that sets it |
//! | `sequence`, `score` | What a sequence holds, and building it |
//! | `watchers`, `watching` | What a `Watchers` holds, and building it |
//! | `constants` | The constants of profiles and sounds, merged by name |
//! | `sound_names` | From a name, with or without a prefix, to a sound |
//! | `graph`, `bus`, `group`, `snapshot`, `space`, `language`, `profile` | Those kinds, typed |
//! | `music`, `foley`, `region` | The game-level kinds, typed |
//! | `scene`, `timeline`, `action`, `cast` | A scene's types, its order, its actions and its names |
//! | `doubts` | Warnings for what loads and still cannot be heard |
//! | `blame` | The errors that touch one object |

mod action;
mod ancestry;
mod blame;
mod bus;
mod cast;
mod constants;
mod control;
mod controlling;
mod doubts;
mod duplicates;
mod foley;
mod graph;
mod group;
mod inherit;
mod instrument;
mod intake;
mod language;
mod midi;
mod music;
mod nesting;
mod object;
mod order;
mod overwrite;
mod parts;
mod patch;
mod profile;
mod project;
mod references;
mod region;
mod roster;
mod scene;
mod score;
mod sequence;
mod snapshot;
mod sound;
mod sound_names;
mod source;
mod space;
mod timeline;
mod watchers;
mod watching;

pub use bus::{Bus, Compression, Ducking};
pub use control::{Control, ControlValues};
pub use foley::{Foley, Surface};
pub use graph::{Graph, Mapping, Output, Value};
pub use group::{Group, Limit, Steal};
pub use instrument::{CutoffCurve, Midi, Patch, Speaker};
pub use language::Language;
pub use music::Piece;
pub use object::Object;
pub use profile::{Constant, DuckingRule, Interpolation, Profile, VoicePolicy, rules_of};
pub use region::{Region, Stage};
pub use scene::{Action, BusControl, Cue, Scene, Target};
pub use sequence::{Sequence, Step};
pub use snapshot::{Adjustment, Snapshot};
pub use sound::{
    Boundary, Cone, Cycle, Falloff, Marker, Part, SampleChoice, SampleKey, Sound, Tempo,
};
pub use space::{ReverbPreset, Shape, Space};
pub use watchers::{
    Combine, Component, Deed, Deeds, Mixer, Rivalry, Rule, Sink, Watcher, Watchers, Writer,
};

use foldhash::HashMap;

use crate::schema::KINDS;
use crate::{Config, Diagnostic, repeats};
use blame::Blame;
use bus::Buses;
use cast::Cast;
use graph::Graphs;
use group::Groups;
use project::Project;
use sound_names::SoundNames;

/// Everything that a project defines. Each list is in load order, without ignored duplicates.
#[derive(Clone, Debug)]
pub struct Definitions {
    /// The sounds of every kind, templates included.
    pub sounds: Vec<Sound>,
    /// `Root`, and then the other buses, each after its parent.
    pub buses: Vec<Bus>,
    /// The groups that a `SoundGroup` defines, and then the others that sounds name.
    pub groups: Vec<Group>,
    /// The snapshots.
    pub snapshots: Vec<Snapshot>,
    /// `Default`, and then the other spaces.
    pub spaces: Vec<Space>,
    /// The languages, the default one first.
    pub languages: Vec<Language>,
    /// The foley of each surface.
    pub foley: Vec<Surface>,
    /// The trigger regions.
    pub regions: Vec<Region>,
    /// The scenes.
    pub scenes: Vec<Scene>,
    /// The built-in profiles, `modern` first, and then the project's.
    pub profiles: Vec<Profile>,
    objects: Vec<Object>,
    blame: Blame,
}

/// Looks up names across `configs`, applies inheritance and builds the definitions.
///
/// The profile of this name gives the loader rules, or `modern` if there is none.
/// What is wrong is reported and left out, and the rest still loads.
pub fn resolve<'a>(
    configs: impl IntoIterator<Item = &'a Config>,
    profile: &str,
    diagnostics: &mut Vec<Diagnostic>,
) -> Definitions {
    resolve_with(configs, profile, true, diagnostics)
}

/// [`resolve`], which takes a third less time without `doubts`: the warnings for what loads and cannot be heard as meant.
pub fn resolve_with<'a>(
    configs: impl IntoIterator<Item = &'a Config>,
    profile: &str,
    doubts: bool,
    diagnostics: &mut Vec<Diagnostic>,
) -> Definitions {
    let configs: Vec<_> = configs.into_iter().collect();
    let rules = rules_of(configs.iter().copied(), profile);
    let mut found = Vec::new();
    let mut project = Project::gather(&configs, KINDS, rules, &mut found);
    duplicates::report(&mut project);
    let mut faults = references::check(&mut project);
    patch::drop_displaced_lists(&mut project);
    constants::drop_overridden(&mut project);
    inherit::apply(&mut project);
    let mut graphs = Graphs::build(&mut project);
    let buses = Buses::build(&mut project, &mut graphs);
    let mut groups = Groups::build(&project);
    let (mut sounds, objects) = source::build(&mut project, &buses, &mut graphs, &mut groups);
    midi::attach(&mut project, &mut sounds, &objects);
    let mut names = SoundNames::new(&sounds, objects, rules);
    parts::attach(&mut project, &mut sounds, &mut names, &buses, &mut graphs);
    music::attach(&mut project, &mut sounds, &names);
    let foley = foley::build(&project, &mut names);
    let regions = region::build(&project, &mut names);
    let cast = Cast::new(&sounds, &groups, &foley, &mut names);
    let scenes = timeline::build(&mut project, cast);
    faults.early.append(&mut names.early);
    faults.report(&mut project);
    names.report(&mut project, &sounds);
    graphs.report(&mut project);
    let built = doubts::Built {
        sounds: &sounds,
        sound_objects: &names.objects,
        buses: &buses,
        groups: &groups.list,
        scenes: &scenes,
    };
    if doubts {
        doubts::warn(&mut project, &built);
    }
    let definitions = Definitions {
        snapshots: snapshot::build(&mut project, &buses),
        spaces: space::build(&mut project),
        languages: language::build(&mut project),
        profiles: profile::build(&mut project),
        sounds,
        buses: buses.list,
        groups: groups.list,
        foley,
        regions,
        scenes,
        blame: Blame::new(project.by_name, names.objects),
        objects: project.objects,
    };
    diagnostics.append(&mut repeats::gather(found));
    definitions
}

impl Definitions {
    /// Notes which of these banks wrote each sound's list, since two banks may give one name to different audio.
    pub fn assign_banks<'a>(&mut self, banks: impl IntoIterator<Item = &'a [Config]>) {
        let mut writers = HashMap::default();
        for (bank, configs) in (0..).zip(banks) {
            for declaration in configs.iter().flat_map(|config| &config.declarations) {
                writers
                    .entry(declaration.keyword.file_identity())
                    .or_insert(bank);
            }
        }
        for sound in &mut self.sounds {
            let file = sound
                .samples
                .first()
                .map(|choice| choice.name.span().file_identity());
            sound.bank = file
                .and_then(|file| writers.get(&file).copied())
                .unwrap_or(0);
        }
    }

    /// The project's objects of every kind, in load order, without duplicates or built-in ones.
    pub fn objects(&self) -> impl Iterator<Item = &Object> {
        self.objects
            .iter()
            .filter(|object| object.place.is_some() && !object.is_shadowed)
    }
}
