//! The sounds, tracks, groups and buses that scenes name, and those that the project lacks.

use std::collections::{HashMap, HashSet};

use super::project::{Project, Use};
use super::{Scene, Sound, Target};
use crate::schema::BUS;
use crate::{SoundKind, Symbol, Tally, split_kind};

/// Looks names up for every scene, so that one error can stand for all uses of a missing one.
///
/// `scene` is always the index of the object that uses the name.
pub(super) struct Cast<'a> {
    sounds: &'a [Sound],
    indices: HashMap<(SoundKind, u32), usize>,
    groups: HashSet<u32>,
    /// The tracks of each playlist that has been asked about.
    tracks: HashMap<usize, HashSet<u32>>,
    /// By the kind that was asked for, if one was.
    missing_sounds: Tally<Option<SoundKind>, Use>,
    /// By the index of the playlist.
    missing_tracks: Tally<usize, Use>,
    missing_buses: Vec<Use>,
    missing_targets: Vec<Use>,
}

impl<'a> Cast<'a> {
    pub fn new(sounds: &'a [Sound]) -> Self {
        let names = sounds.iter().map(|sound| (sound.kind, sound.name.hash()));
        Self {
            sounds,
            indices: names.zip(0..).collect(),
            groups: groups(sounds).map(Symbol::hash).collect(),
            tracks: HashMap::new(),
            missing_sounds: Tally::default(),
            missing_tracks: Tally::default(),
            missing_buses: Vec::new(),
            missing_targets: Vec::new(),
        }
    }

    /// The index of the sound, stream or playlist of this name, which may have a prefix.
    pub fn sound(&mut self, name: &Symbol, scene: usize) -> Option<usize> {
        let (kind, name) = split(name);
        self.require(kind, name, scene)
    }

    /// Whether there is such a playlist, with such a track.
    pub fn has_track(&mut self, playlist: &Symbol, track: &Symbol, scene: usize) -> bool {
        let name = match split(playlist) {
            (Some(SoundKind::Playlist), name) => name,
            _ => playlist.clone(),
        };
        let Some(index) = self.require(Some(SoundKind::Playlist), name, scene) else {
            return false;
        };
        let tracks = self.tracks.entry(index).or_insert_with(|| {
            let tracks = self.sounds[index].samples.iter();
            tracks.map(|track| track.name.hash()).collect()
        });
        let has_track = tracks.contains(&track.hash());
        if !has_track {
            self.missing_tracks.add(index, (track.clone(), scene));
        }
        has_track
    }

    pub fn bus(&mut self, project: &Project, name: &Symbol, scene: usize) -> Option<Symbol> {
        let found = project.find(BUS.word, name);
        if found.is_none() {
            self.missing_buses.push((name.clone(), scene));
        }
        found.map(|_| name.clone())
    }

    /// A target that is not an emitter.
    pub fn target(&mut self, name: &Symbol, scene: usize) -> Option<Target> {
        let (kind, bare) = split(name);
        if self.find(kind, &bare).is_some() {
            return Some(Target::Sound(name.clone()));
        }
        if self.groups.contains(&name.hash()) {
            return Some(Target::Group(name.clone()));
        }
        match kind {
            Some(_) => self.missing_sounds.add(kind, (bare, scene)),
            None => self.missing_targets.push((bare, scene)),
        }
        None
    }

    /// Gives one error for each name that was not found.
    pub fn report(self, project: &mut Project, scenes: &[Scene]) {
        let names = |kind: Option<SoundKind>| -> Vec<_> {
            let sounds = self.sounds.iter();
            let of_kind = sounds.filter(|sound| kind.is_none_or(|kind| kind == sound.kind));
            of_kind.map(|sound| sound.name.clone()).collect()
        };
        for kind in [None].into_iter().chain(SoundKind::ALL.map(Some)) {
            let what = kind.unwrap_or(SoundKind::Sound).word();
            project.report_missing(what, self.missing_sounds.get(&kind), &names(kind));
        }
        for (index, playlist) in self.sounds.iter().enumerate() {
            if let uses @ [_, ..] = self.missing_tracks.get(&index) {
                let tracks = playlist.samples.iter().map(|track| track.name.clone());
                let what = format!("track of `{}`", playlist.name);
                project.report_missing(&what, uses, &tracks.collect::<Vec<_>>());
            }
        }
        project.report_missing("bus", &self.missing_buses, &project.names(&BUS));
        let emitters = scenes.iter().flat_map(|scene| &scene.emitters);
        let mut known = names(None);
        known.extend(emitters.chain(groups(self.sounds)).cloned());
        project.report_missing("emitter, sound or group", &self.missing_targets, &known);
    }

    fn find(&self, kind: Option<SoundKind>, name: &Symbol) -> Option<usize> {
        let kinds = kind
            .as_ref()
            .map_or(&SoundKind::ALL[..], std::slice::from_ref);
        kinds
            .iter()
            .find_map(|&kind| self.indices.get(&(kind, name.hash())).copied())
    }

    fn require(&mut self, kind: Option<SoundKind>, name: Symbol, scene: usize) -> Option<usize> {
        let found = self.find(kind, &name);
        if found.is_none() {
            self.missing_sounds.add(kind, (name, scene));
        }
        found
    }
}

fn groups(sounds: &[Sound]) -> impl Iterator<Item = &Symbol> {
    sounds.iter().filter_map(|sound| sound.group.as_ref())
}

fn split(name: &Symbol) -> (Option<SoundKind>, Symbol) {
    let length = name.text().len();
    match split_kind(name.text()) {
        (None, _) => (None, name.clone()),
        (kind, rest) => (kind, name.part(length - rest.len()..length)),
    }
}
