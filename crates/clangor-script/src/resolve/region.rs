//! Trigger regions: the sound for a side, at each stage of a battle.

use foldhash::HashMap;

use super::project::Project;
use super::sound_names::SoundNames;
use crate::Symbol;
use crate::schema::{GROUP, REGION, SIDES};

/// A part of the world that triggers sounds while the player is in it.
#[derive(Clone, Debug, PartialEq)]
pub struct Region {
    /// Its name.
    pub name: Symbol,
    /// Its groups, in written order.
    pub stages: Vec<Stage>,
}

/// A `Group`: what a region plays at one stage of a battle.
#[derive(Clone, Debug, PartialEq)]
pub struct Stage {
    /// Its name.
    pub name: Symbol,
    /// It applies while at least this share of reinforcements is left: from 0 to 1.
    pub reinforcements: f32,
    /// The hash of `Alliance`, `Empire`, `Republic` or `CIS`, and that side's sound as written.
    /// A side whose sound is missing is left out.
    pub sounds: Vec<(u32, Symbol)>,
}

pub(super) fn build(project: &Project, names: &mut SoundNames) -> Vec<Region> {
    for duplicate in project.checked_duplicates(&GROUP) {
        names.named_by(project, duplicate, SIDES);
    }
    let stage = |index: usize| {
        let sounds = names.named_by(project, index, SIDES);
        let object = &project.objects[index];
        let stage = Stage {
            name: object.name.clone(),
            reinforcements: object.number("Reinforcements"),
            sounds,
        };
        (object.name.hash(), stage)
    };
    let by_name: HashMap<_, _> = project.all(&GROUP).into_iter().map(stage).collect();
    let region = |index: usize| {
        let object = &project.objects[index];
        let groups = object.every("Group").iter();
        let stages = groups.filter_map(|group| by_name.get(&group.given_name()?.hash()));
        Region {
            name: object.name.clone(),
            stages: stages.cloned().collect(),
        }
    };
    project.all(&REGION).into_iter().map(region).collect()
}
