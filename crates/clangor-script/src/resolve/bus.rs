//! The tree of buses.

use std::sync::Arc;

use foldhash::HashMap;

use super::ancestry::parents_first;
use super::graph::Graphs;
use super::project::Project;
use super::{Limit, Mapping, Object};
use crate::schema::{BUS, OPEN_LOW_PASS};
use crate::{Diagnostic, Symbol, hash};

/// The index of `Root` among the buses.
pub(super) const ROOT: usize = 0;

/// One set of controls for the sounds and buses that feed it.
#[derive(Clone, Debug)]
pub struct Bus {
    /// Its name.
    pub name: Symbol,
    /// The index of an earlier bus. Only `Root` has none.
    pub parent: Option<usize>,
    /// A factor of amplitude.
    pub gain: f32,
    /// A ratio of playback rates.
    pub pitch: f32,
    /// In hertz; infinite for none.
    pub low_pass: f32,
    /// In hertz; 0 for none.
    pub high_pass: f32,
    /// Whether it starts muted.
    pub mute: bool,
    /// Whether it starts soloed.
    pub solo: bool,
    /// What it turns down while it sounds.
    pub ducking: Option<Ducking>,
    /// Its compressor.
    pub compression: Option<Compression>,
    /// How many plays there can be under it at once.
    pub limit: Option<Limit>,
    /// The graphs of global values that drive its gain, pitch and filters.
    pub mappings: Arc<[Mapping]>,
}

/// How one bus turns another down.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ducking {
    /// The index of the bus that is turned down.
    pub bus: usize,
    /// From 0 to 1, which is silence.
    pub attenuation: f32,
    /// Seconds to turn it down.
    pub lead_in: f32,
    /// Seconds to bring it back.
    pub lead_out: f32,
}

/// The settings of a compressor.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Compression {
    /// The amplitude at which it begins. Above 0.
    pub threshold: f32,
    /// What divides the decibels above that. At least 1.
    pub ratio: f32,
    /// Seconds to take hold. It may be 0.
    pub attack: f32,
    /// Seconds to let go. It may be 0.
    pub release: f32,
}

/// A low-pass's cutoff in hertz, which is infinite if none is given or it is open.
pub(super) fn low_pass(hertz: Option<f64>) -> f32 {
    let closed = hertz.filter(|hertz| *hertz < OPEN_LOW_PASS);
    closed.map_or(f32::INFINITY, |hertz| hertz as f32)
}

/// The buses, with what it takes to find one's way among them.
pub(super) struct Buses {
    pub list: Vec<Bus>,
    indices: HashMap<u32, usize>,
}

impl Buses {
    pub fn build(project: &mut Project, graphs: &mut Graphs) -> Self {
        let root = project
            .find_hash(BUS.word, hash("Root"))
            .expect("Root is built in");
        let all = project.all(&BUS);
        let mut parents = vec![None; project.objects.len()];
        for &index in all.iter().filter(|&&index| index != root) {
            parents[index] = project.named_by(index, "Parent", &BUS);
        }
        if let Some(parent) = project.objects[root].symbol("Parent") {
            let error = Diagnostic::error(parent.span(), "`Root` cannot have a parent");
            project.report([root], error);
        }
        let all = [root].into_iter().chain(all);
        let order = parents_first(project, all, &mut parents, "Parent");

        let name = |index: usize| project.objects[index].name.hash();
        let mut buses = Self {
            list: Vec::new(),
            indices: order.iter().copied().map(name).zip(0..).collect(),
        };
        for index in order {
            let parent = parents[index].map_or(ROOT, |parent| buses.indices[&name(parent)]);
            buses.add(
                &project.objects[index],
                (index != root).then_some(parent),
                graphs,
            );
        }
        buses
    }

    pub fn find(&self, name: &Symbol) -> Option<usize> {
        self.indices.get(&name.hash()).copied()
    }

    /// The deepest bus that is above or equal to both.
    pub fn common(&self, mut a: usize, mut b: usize) -> usize {
        while a != b {
            // A bus comes after its parent, so the later of two cannot be above the other.
            (a, b) = (a.min(b), self.list[a.max(b)].parent.unwrap_or(ROOT));
        }
        a
    }

    fn add(&mut self, object: &Object, parent: Option<usize>, graphs: &mut Graphs) {
        let ducked = object
            .symbol("AttenuateBus")
            .and_then(|name| self.find(name));
        self.list.push(Bus {
            name: object.name.clone(),
            parent,
            gain: object.number("Gain"),
            pitch: object.number("Pitch"),
            low_pass: low_pass(object.optional("LowPass")),
            high_pass: object.number("HighPass"),
            mute: object.get("Mute").is_some(),
            solo: object.get("Solo").is_some(),
            ducking: ducked.map(|bus| Ducking {
                bus,
                attenuation: object.number("Attenuation"),
                lead_in: object.number("AttenuationLeadIn"),
                lead_out: object.number("AttenuationLeadOut"),
            }),
            compression: object.get("Compressor").and_then(|setting| {
                Some(Compression {
                    threshold: setting.float(0)?,
                    ratio: setting.float(1)?,
                    attack: setting.float(2)?,
                    release: setting.float(3)?,
                })
            }),
            limit: Limit::of(object),
            mappings: graphs.mappings(object.every("ParameterGraph")),
        });
    }
}
