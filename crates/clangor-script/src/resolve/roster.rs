//! The sounds that a sequence or a `Watchers` names, each as one part.

use foldhash::{HashMap, HashSet};

use super::Part;
use super::nesting::Link;
use super::project::Project;
use super::sound_names::SoundNames;
use crate::Symbol;

/// From a name as it is written to the index of a part.
pub(super) struct Roster {
    /// The sound for the hash of each name that has one.
    sounds: HashMap<u32, usize>,
    /// The part for each sound that has been kept.
    parts: HashMap<usize, usize>,
}

impl Roster {
    /// Looks up the names that the object `user` has written, and links each sound once.
    pub fn gather<'a>(
        project: &Project,
        user: usize,
        written: impl IntoIterator<Item = &'a Symbol>,
        names: &mut SoundNames,
    ) -> (Self, Vec<Link>) {
        let (mut sounds, mut linked, mut links) =
            (HashMap::default(), HashSet::default(), Vec::new());
        for name in written {
            let Some(sound) = names.require_sound(project, name, user) else {
                continue;
            };
            sounds.insert(name.hash(), sound);
            if linked.insert(sound) {
                let (part, name) = (Part::plain(sound), name.clone());
                links.push(Link { part, name });
            }
        }
        let parts = HashMap::default();
        (Self { sounds, parts }, links)
    }

    /// Takes note of the parts that are left once cycles and excesses are dropped.
    pub fn keep(&mut self, parts: &[Part]) {
        self.parts = parts.iter().map(|part| part.sound).zip(0..).collect();
    }

    /// The part of this name. One that is missing or dropped has been reported.
    pub fn part(&self, name: &Symbol) -> Option<usize> {
        self.parts.get(self.sounds.get(&name.hash())?).copied()
    }
}
