//! The tree of buses.

use std::collections::HashMap;

use super::ancestry::parents_first;
use super::project::Project;
use crate::schema::BUS;
use crate::{Diagnostic, Symbol, hash};

/// The index of `Root` among the buses.
pub(super) const ROOT: usize = 0;

/// One gain for the sounds and buses that feed it.
#[derive(Clone, Debug)]
pub struct Bus {
    /// Its name.
    pub name: Symbol,
    /// The index of an earlier bus. Only `Root` has none.
    pub parent: Option<usize>,
    /// A factor of amplitude.
    pub gain: f32,
}

/// The buses, and the index of each by the hash of its name.
pub(super) fn build(project: &mut Project) -> (Vec<Bus>, HashMap<u32, usize>) {
    let root = project
        .find_hash(BUS.word, hash("Root"))
        .expect("Root is built in");
    let all = project.all(&BUS);
    let mut parents = vec![None; project.objects.len()];
    for &index in all.iter().filter(|&&index| index != root) {
        let parent = project.objects[index].symbol("Parent");
        parents[index] = parent.and_then(|name| project.find(BUS.word, name));
    }
    if let Some(parent) = project.objects[root].symbol("Parent") {
        let error = Diagnostic::error(parent.span(), "`Root` cannot have a parent");
        project.report([root], error);
    }

    let mut buses = Vec::new();
    let mut indices = HashMap::new();
    for index in parents_first(
        project,
        [root].into_iter().chain(all),
        &mut parents,
        "Parent",
    ) {
        let object = &project.objects[index];
        let parent =
            parents[index].map_or(ROOT, |parent| indices[&project.objects[parent].name.hash()]);
        indices.insert(object.name.hash(), buses.len());
        buses.push(Bus {
            name: object.name.clone(),
            parent: (index != root).then_some(parent),
            gain: object.number("Gain"),
        });
    }
    (buses, indices)
}
