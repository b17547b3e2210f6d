//! Foley: the sound for a surface, a class of soldier and something that the soldier does.

use foldhash::HashMap;

use super::project::Project;
use super::sound_names::SoundNames;
use crate::Symbol;
use crate::schema::{EVENTS, FOLEY, FOLEY_GROUP};

/// A `FoleyFXGroup`: the foley of one surface.
#[derive(Clone, Debug, PartialEq)]
pub struct Surface {
    /// Its name.
    pub name: Symbol,
    /// Its members, in written order.
    pub members: Vec<Foley>,
}

/// A `FoleyFXSoldier`: the sounds of one class of soldier on one surface.
#[derive(Clone, Debug, PartialEq)]
pub struct Foley {
    /// Its name.
    pub name: Symbol,
    /// The class of soldier.
    pub class: Option<Symbol>,
    /// The hash of each event's property, such as `Jump`, and its sound as written.
    /// An event whose sound is missing is left out.
    pub events: Vec<(u32, Symbol)>,
}

pub(super) fn build(project: &Project, names: &mut SoundNames) -> Vec<Surface> {
    for duplicate in project.checked_duplicates(&FOLEY) {
        names.named_by(project, duplicate, EVENTS);
    }
    let foley = |index: usize| {
        let events = names.named_by(project, index, EVENTS);
        let object = &project.objects[index];
        let foley = Foley {
            name: object.name.clone(),
            class: object.symbol("Class").cloned(),
            events,
        };
        (object.name.hash(), foley)
    };
    let by_name: HashMap<_, _> = project.all(&FOLEY).into_iter().map(foley).collect();
    let surface = |index: usize| {
        let object = &project.objects[index];
        let members = object.every("FoleyFX").iter();
        let members = members.filter_map(|member| by_name.get(&member.given_name()?.hash()));
        Surface {
            name: object.name.clone(),
            members: members.cloned().collect(),
        }
    };
    project.all(&FOLEY_GROUP).into_iter().map(surface).collect()
}
