//! Groups of sounds, and the limits that sounds, groups and buses can have.

use foldhash::HashMap;

use super::Object;
use super::project::Project;
use crate::Symbol;
use crate::schema::SOUND_GROUP;

/// Sounds that are controlled as one.
#[derive(Clone, Debug)]
pub struct Group {
    /// Its name.
    pub name: Symbol,
    /// A factor of amplitude.
    pub gain: f32,
    /// A ratio of playback rates.
    pub pitch: f32,
    /// How many plays its sounds can have at once, between them.
    pub limit: Option<Limit>,
}

/// How many plays there can be at once, and what happens to one more.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limit {
    /// From 1 to 4,096.
    pub instances: u32,
    /// Which play gives way.
    pub steal: Steal,
}

/// The values of `Steal`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Steal {
    /// `"none"`: the new play is refused.
    None,
    /// `"oldest"`
    Oldest,
    /// `"quietest"`
    Quietest,
    /// `"farthest"`
    Farthest,
}

impl Limit {
    pub(super) fn of(object: &Object) -> Option<Self> {
        Some(Self {
            instances: object.optional("MaxInstances")? as u32,
            steal: match object.choice("Steal") {
                Some("oldest") => Steal::Oldest,
                Some("quietest") => Steal::Quietest,
                Some("farthest") => Steal::Farthest,
                _ => Steal::None,
            },
        })
    }
}

/// The groups so far.
pub(super) struct Groups {
    pub list: Vec<Group>,
    indices: HashMap<u32, usize>,
}

impl Groups {
    /// Starts with the groups that are defined.
    pub fn build(project: &Project) -> Self {
        let group = |index: usize| {
            let object = &project.objects[index];
            Group {
                name: object.name.clone(),
                gain: object.number("Gain"),
                pitch: object.number("Pitch"),
                limit: Limit::of(object),
            }
        };
        let list: Vec<_> = project.all(&SOUND_GROUP).into_iter().map(group).collect();
        let indices = list
            .iter()
            .map(|group| group.name.hash())
            .zip(0..)
            .collect();
        Self { list, indices }
    }

    /// The index of the group that a sound names, which that is enough to make.
    pub fn index(&mut self, name: &Symbol) -> usize {
        *self.indices.entry(name.hash()).or_insert_with(|| {
            self.list.push(Group {
                name: name.clone(),
                gain: 1.0,
                pitch: 1.0,
                limit: None,
            });
            self.list.len() - 1
        })
    }

    pub fn has(&self, name: &Symbol) -> bool {
        self.indices.contains_key(&name.hash())
    }

    pub fn names(&self) -> Vec<Symbol> {
        self.list.iter().map(|group| group.name.clone()).collect()
    }
}
