//! The sounds, tracks, layers, groups and classes that scenes name, and those that the project lacks.

use foldhash::{HashMap, HashSet};

use super::blame::reach;
use super::group::Groups;
use super::project::{Project, Use};
use super::sound_names::{SoundNames, split};
use super::{Foley, Scene, Sound, Surface, Target};
use crate::schema::BUS;
use crate::{SoundKind, Symbol, Tally};

/// Looks names up for every scene, so that one error can stand for all uses of a missing one.
///
/// `scene` is always the index of the object that uses the name.
pub(super) struct Cast<'a> {
    sounds: &'a [Sound],
    groups: &'a Groups,
    names: &'a mut SoundNames,
    surfaces: HashMap<u32, &'a Surface>,
    /// The first member of each class, by the hashes of the surface and the class.
    classes: HashMap<(u32, u32), &'a Foley>,
    /// The tracks of each playlist that has been asked about.
    tracks: HashMap<usize, HashSet<u32>>,
    /// The layers under each sound that has been asked about, and with `None` those of all.
    layers: HashMap<Option<usize>, HashSet<u32>>,
    /// By the index of the playlist.
    missing_tracks: Tally<usize, (usize, Use)>,
    /// By the same keys as `layers`.
    missing_layers: Tally<Option<usize>, (Option<usize>, Use)>,
    /// By the hash of the surface.
    missing_classes: Tally<u32, (u32, Use)>,
    missing_groups: Vec<Use>,
    missing_targets: Vec<Use>,
}

impl<'a> Cast<'a> {
    pub fn new(
        sounds: &'a [Sound],
        groups: &'a Groups,
        foley: &'a [Surface],
        names: &'a mut SoundNames,
    ) -> Self {
        let mut classes = HashMap::default();
        for surface in foley {
            for member in &surface.members {
                if let Some(class) = &member.class {
                    classes
                        .entry((surface.name.hash(), class.hash()))
                        .or_insert(member);
                }
            }
        }
        Self {
            sounds,
            groups,
            names,
            surfaces: foley.iter().map(|one| (one.name.hash(), one)).collect(),
            classes,
            missing_classes: Tally::default(),
            tracks: HashMap::default(),
            layers: HashMap::default(),
            missing_tracks: Tally::default(),
            missing_layers: Tally::default(),
            missing_groups: Vec::new(),
            missing_targets: Vec::new(),
        }
    }

    /// The index of the sound of this name, which may have a prefix.
    pub fn sound(&mut self, project: &Project, name: &Symbol, scene: usize) -> Option<usize> {
        self.names.require_any(project, name, scene)
    }

    /// Whether there is such a playlist, with such a track.
    pub fn has_track(&mut self, playlist: &Symbol, track: &Symbol, scene: usize) -> bool {
        let name = match split(playlist) {
            (Some(SoundKind::Playlist), name) => name,
            _ => playlist.clone(),
        };
        let Some(index) = self.names.of_kind(SoundKind::Playlist, &name) else {
            self.names
                .note_missing(Some(SoundKind::Playlist), name, scene);
            return false;
        };
        let tracks = self.tracks.entry(index).or_insert_with(|| {
            let tracks = self.sounds[index].samples.iter();
            tracks.map(|track| track.name.hash()).collect()
        });
        let has_track = tracks.contains(&track.hash());
        if !has_track {
            self.missing_tracks
                .add(index, (index, (track.clone(), scene)));
        }
        has_track
    }

    /// Whether `target` can have such a layer: a sound at some depth, and anything else in any sound.
    pub fn has_layer(&mut self, target: &Target, layer: &Symbol, scene: usize) -> bool {
        let sound = match target {
            Target::Sound(name) => self.names.find(name),
            _ => None,
        };
        let layers = self
            .layers
            .entry(sound)
            .or_insert_with(|| layers(self.sounds, sound).map(Symbol::hash).collect());
        let has_layer = layers.contains(&layer.hash());
        if !has_layer {
            self.missing_layers
                .add(sound, (sound, (layer.clone(), scene)));
        }
        has_layer
    }

    /// The member for a class, in a surface that exists.
    pub fn foley(&mut self, surface: &Symbol, class: &Symbol, scene: usize) -> Option<&'a Foley> {
        let surface = surface.hash();
        let found = self.classes.get(&(surface, class.hash())).copied();
        if found.is_none() {
            self.missing_classes
                .add(surface, (surface, (class.clone(), scene)));
        }
        found
    }

    pub fn group(&mut self, name: &Symbol, scene: usize) -> Option<Symbol> {
        let exists = self.groups.has(name);
        if !exists {
            self.missing_groups.push((name.clone(), scene));
        }
        exists.then(|| name.clone())
    }

    /// Whether a sound, group or bus has this name.
    pub fn is_target(&self, project: &Project, name: &Symbol) -> bool {
        self.find_target(project, name).is_some()
    }

    /// A target that is not an emitter or a layer.
    pub fn target(&mut self, project: &Project, name: &Symbol, scene: usize) -> Option<Target> {
        let found = self.find_target(project, name);
        if found.is_none() {
            match split(name) {
                (None, _) => self.missing_targets.push((name.clone(), scene)),
                (kind, bare) => self.names.note_missing(kind, bare, scene),
            }
        }
        found
    }

    /// Gives one error for each name that was not found, other than those of sounds.
    pub fn report(self, project: &mut Project, scenes: &[Scene]) {
        for missing in self.missing_tracks.groups() {
            let playlist = &self.sounds[missing[0].0];
            let tracks: Vec<_> = playlist
                .samples
                .iter()
                .map(|track| track.name.clone())
                .collect();
            let what = format!("track of `{}`", playlist.name);
            project.report_missing(&what, &uses(missing), &tracks);
        }
        for missing in self.missing_layers.groups() {
            let sound = missing[0].0;
            let known: Vec<_> = layers(self.sounds, sound).cloned().collect();
            let what = match sound {
                Some(sound) => format!("layer of `{}`", self.sounds[sound].name),
                None => "layer".to_owned(),
            };
            project.report_missing(&what, &uses(missing), &known);
        }
        for missing in self.missing_classes.groups() {
            let surface = self.surfaces[&missing[0].0];
            let members = surface.members.iter();
            let known: Vec<_> = members.filter_map(|member| member.class.clone()).collect();
            let what = format!("class of `{}`", surface.name);
            project.report_missing(&what, &uses(missing), &known);
        }
        let groups = self.groups.names();
        project.report_missing("group", &self.missing_groups, &groups);
        let mut known: Vec<_> = self.sounds.iter().map(|sound| sound.name.clone()).collect();
        known.extend(scenes.iter().flat_map(|scene| &scene.emitters).cloned());
        known.extend(groups.into_iter().chain(project.names(&BUS)));
        project.report_missing(
            "emitter, sound, group or bus",
            &self.missing_targets,
            &known,
        );
    }

    fn find_target(&self, project: &Project, name: &Symbol) -> Option<Target> {
        if self.names.find(name).is_some() {
            Some(Target::Sound(name.clone()))
        } else if self.groups.has(name) {
            Some(Target::Group(name.clone()))
        } else {
            project
                .find(BUS.word, name)
                .map(|_| Target::Bus(name.clone()))
        }
    }
}

fn uses<K>(missing: &[(K, Use)]) -> Vec<Use> {
    missing.iter().map(|(_, used)| used.clone()).collect()
}

/// The names of the layers at any depth under one sound, or with `None` of all layers.
fn layers(sounds: &[Sound], under: Option<usize>) -> impl Iterator<Item = &Symbol> {
    let owners = match under {
        Some(_) => reach(under, |sound| {
            sounds[sound].parts.iter().map(|part| part.sound)
        }),
        None => (0..sounds.len()).collect(),
    };
    let parts = owners
        .into_iter()
        .flat_map(|sound| sounds[sound].parts.iter());
    parts.filter_map(|part| part.name.as_ref())
}
