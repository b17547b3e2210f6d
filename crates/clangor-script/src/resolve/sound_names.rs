//! From a name, with or without a prefix, to a sound of any kind.

use foldhash::HashMap;

use super::Sound;
use super::project::{Project, Use};
use crate::schema::Property;
use crate::{Diagnostic, Rules, SoundKind, Symbol, Tally, split_kind};

/// Looks sounds up for layers, cases and scenes, so that one error stands for all uses of a name.
pub(super) struct SoundNames {
    /// The index of each sound's object.
    pub objects: Vec<usize>,
    rules: Rules,
    indices: HashMap<(SoundKind, u32), usize>,
    /// By the kind that was asked for, if one was.
    missing: Tally<Option<SoundKind>, Use>,
    /// The uses of a `Watchers` by anything but a scene.
    misplaced: Tally<u32, Use>,
    /// The uses of sounds that are not loaded yet, each with the object that it names.
    pub early: Vec<(Use, usize)>,
}

impl SoundNames {
    pub fn new(sounds: &[Sound], objects: Vec<usize>, rules: Rules) -> Self {
        let names = sounds.iter().map(|sound| (sound.kind, sound.name.hash()));
        Self {
            objects,
            rules,
            indices: names.zip(0..).collect(),
            missing: Tally::default(),
            misplaced: Tally::default(),
            early: Vec::new(),
        }
    }

    /// The sound of one kind that has this name, which is taken as it stands.
    pub fn of_kind(&self, kind: SoundKind, name: &Symbol) -> Option<usize> {
        self.indices.get(&(kind, name.hash())).copied()
    }

    /// The sound that a game would get by this name.
    pub fn find(&self, name: &Symbol) -> Option<usize> {
        self.candidates(name, self.rules.precedence()).next()
    }

    /// The first sound of this name among `kinds` that is loaded in time, unless a prefix chooses.
    /// The object `user` gets itself only if nothing else has the name.
    fn require(
        &mut self,
        project: &Project,
        name: &Symbol,
        kinds: &[SoundKind],
        user: usize,
    ) -> Option<usize> {
        let (chosen, bare) = split(name);
        let kind_of = |sound: usize| project.objects[self.objects[sound]].kind.word;
        let is_loaded = |sound| project.is_loaded(kind_of(sound), &bare, user);
        let found = self
            .candidates(name, kinds)
            .min_by_key(|&sound| (!is_loaded(sound), self.objects[sound] == user));
        match found {
            // A sound that is a part of itself is reported as that.
            Some(sound) if is_loaded(sound) || self.objects[sound] == user => return found,
            Some(sound) => self.early.push(((bare, user), self.objects[sound])),
            None if self.candidates(name, &[SoundKind::Watchers]).count() > 0 => {
                self.misplaced.add(bare.hash(), (bare, user));
            }
            None => self.note_missing(chosen.filter(|kind| kinds.contains(kind)), bare, user),
        }
        None
    }

    /// The sound or music that a game would get by this name, which `user` needs.
    pub fn require_any(&mut self, project: &Project, name: &Symbol, user: usize) -> Option<usize> {
        self.require(project, name, self.rules.precedence(), user)
    }

    /// The same, where music and watchers cannot be used.
    pub fn require_sound(
        &mut self,
        project: &Project,
        name: &Symbol,
        user: usize,
    ) -> Option<usize> {
        let mut kinds = self.rules.precedence().to_vec();
        kinds.retain(|&kind| !matches!(kind, SoundKind::Music | SoundKind::Watchers));
        self.require(project, name, &kinds, user)
    }

    /// The sound that a layer gets by this name.
    pub fn require_layer(
        &mut self,
        project: &Project,
        name: &Symbol,
        user: usize,
    ) -> Option<usize> {
        match split_kind(name.text()) {
            (Some(_), _) => self.require_sound(project, name, user),
            (None, _) => self.require(project, name, self.rules.layer_precedence(), user),
        }
    }

    /// The hash of each of these properties for which `user` has a sound, and that sound's name.
    pub fn named_by(
        &mut self,
        project: &Project,
        user: usize,
        properties: &[Property],
    ) -> Vec<(u32, Symbol)> {
        let named = |property: &Property| {
            let name = project.objects[user].symbol(property.name)?;
            self.require_sound(project, name, user)?;
            Some((property.hash, name.clone()))
        };
        properties.iter().filter_map(named).collect()
    }

    pub fn note_missing(&mut self, kind: Option<SoundKind>, name: Symbol, user: usize) {
        self.missing.add(kind, (name, user));
    }

    /// Gives one error for each name that was not found, or cannot be used where it is.
    pub fn report(&self, project: &mut Project, sounds: &[Sound]) {
        for uses in self.misplaced.groups() {
            let name = &uses[0].0;
            let message =
                format!("`{name}` is a `Watchers`, which only a game or a scene can play");
            let error = Diagnostic::error(name.span(), message).with_label("this is left out");
            let users = uses.iter().map(|(_, user)| *user);
            project.report(users, error.with_count(uses.len()));
        }
        for kind in [None].into_iter().chain(SoundKind::ALL.map(Some)) {
            let of_kind = sounds
                .iter()
                .filter(|sound| kind.is_none_or(|kind| kind == sound.kind));
            let known: Vec<_> = of_kind.map(|sound| sound.name.clone()).collect();
            let what = kind.unwrap_or(SoundKind::Sound).noun();
            project.report_missing(what, self.missing.get(&kind), &known);
        }
    }

    fn candidates(&self, name: &Symbol, kinds: &[SoundKind]) -> impl Iterator<Item = usize> {
        let (chosen, bare) = split(name);
        let kinds = kinds
            .iter()
            .filter(move |&&kind| chosen.is_none_or(|chosen| chosen == kind));
        kinds.filter_map(move |&kind| self.of_kind(kind, &bare))
    }
}

/// The kind that a name's prefix chooses, and the rest of the name.
pub(super) fn split(name: &Symbol) -> (Option<SoundKind>, Symbol) {
    let length = name.text().len();
    match split_kind(name.text()) {
        (None, _) => (None, name.clone()),
        (kind, rest) => (kind, name.part(length - rest.len()..length)),
    }
}
