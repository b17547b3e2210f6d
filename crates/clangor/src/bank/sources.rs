//! The configs, lists and levels that have been come across, and which of them a base name means.

use std::collections::{BTreeSet, HashSet};
use std::io;
use std::path::{Path, PathBuf};

use clangor_script::{Diagnostic, Platform, Required, Tally, hash};

use super::finder::base_name;
use super::place::{Identity, Place};
use super::role::{Role, Text, list_language};

/// A file that a `.req` could name.
#[derive(Clone)]
pub(super) struct Source {
    pub path: PathBuf,
    pub place: Place,
    pub role: Role,
    /// The canonical path of its folder.
    pub folder: PathBuf,
}

impl Source {
    /// Its contents, or else an error among the diagnostics.
    pub fn read(&self, diagnostics: &mut Vec<Diagnostic>) -> Option<Vec<u8>> {
        let report = |error| diagnostics.push(self.unreadable(&error));
        self.place.read().map_err(report).ok()
    }

    pub fn unreadable(&self, error: &io::Error) -> Diagnostic {
        Diagnostic::file_error(&self.path, format!("cannot read this file: {error}"))
    }
}

pub(super) struct Sources {
    platform: Platform,
    /// The language that was asked for, in lower case.
    language: Option<String>,
    by_name: Tally<(Required, u32), Source>,
    known: HashSet<Identity>,
    /// The languages that stream lists are in, in lower case.
    pub languages: BTreeSet<String>,
}

impl Sources {
    pub fn new(platform: Platform, language: Option<&str>) -> Self {
        Self {
            platform,
            language: language.map(str::to_lowercase),
            by_name: Tally::default(),
            known: HashSet::new(),
            languages: BTreeSet::new(),
        }
    }

    pub fn add(&mut self, source: &Source) {
        if let Some(required) = source.role.required_as()
            && self.known.insert(source.place.identity())
        {
            self.languages.extend(list_language(&source.path));
            let name = hash(&base_name(&source.path));
            self.by_name.add((required, name), source.clone());
        }
    }

    /// What a `.req` in `folder` means by a name: the files of the nearest folder that has any, and
    /// munged ones only where there is no source.
    pub fn nearest(&self, required: Required, name: u32, folder: &Path) -> Vec<Source> {
        let rank = |source: &Source| {
            let steps = folder.components().zip(source.folder.components());
            let shared = steps.take_while(|(ours, theirs)| ours == theirs).count();
            let up = folder.components().count() - shared;
            let down = source.folder.components().count() - shared;
            (matches!(source.role, Role::Munged(_)), up, down)
        };
        let all = self.by_name.get(&(required, name)).iter();
        let all = all.filter(|source| !self.is_replaced(source));
        let Some(best) = all.clone().min_by_key(|source| rank(source)) else {
            return Vec::new();
        };
        let is_as_good =
            |source: &&Source| source.folder == best.folder && rank(source) == rank(best);
        all.filter(is_as_good).cloned().collect()
    }

    /// Whether it is a stream list of another language, or one that its folder has a better form of.
    pub fn is_replaced(&self, source: &Source) -> bool {
        if !matches!(source.role, Role::Text(Text::StreamList | Text::QuadList)) {
            return false;
        }
        let key = (Required::Stream, hash(&base_name(&source.path)));
        let beside = self.by_name.get(&key).iter();
        let mut beside = beside.filter(|other| other.folder == source.folder);
        let own = self.preference(source);
        own.is_none() || beside.any(|other| self.preference(other) > own)
    }

    /// Of a stream's lists, the highest is loaded.
    fn preference(&self, source: &Source) -> Option<u8> {
        match (source.role, list_language(&source.path)) {
            (_, language @ Some(_)) => (language == self.language).then_some(3),
            (Role::Text(Text::QuadList), _) if self.platform == Platform::Ps2 => Some(0),
            (Role::Text(Text::QuadList), _) => Some(2),
            (Role::Text(_), _) => Some(1),
            _ => None,
        }
    }

    /// The base names of one type's files.
    pub fn names(&self, required: Required) -> Vec<String> {
        let firsts = self.by_name.groups().map(|namesakes| &namesakes[0]);
        let fitting = firsts.filter(|source| source.role.required_as() == Some(required));
        fitting.map(|source| base_name(&source.path)).collect()
    }
}
