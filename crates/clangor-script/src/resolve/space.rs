//! Spaces, with their reverbs, extents and connections.

use std::array;
use std::collections::BTreeMap;

use foldhash::HashMap;

use super::Object;
use super::project::Project;
use crate::check::Setting;
use crate::schema::{REVERB, SPACE};
use crate::{Diagnostic, Symbol, hash};

/// A part of the world with its own acoustics.
#[derive(Clone, Debug)]
pub struct Space {
    /// Its name.
    pub name: Symbol,
    /// Its reverb.
    pub preset: Option<ReverbPreset>,
    /// The level of the direct sound.
    pub direct_gain: f32,
    /// The level of the direct sound's high frequencies.
    pub direct_hf_gain: f32,
    /// The level of the reverb.
    pub room_gain: f32,
    /// The level of the reverb's high frequencies.
    pub room_hf_gain: f32,
    /// Added to the preset's, it sets a low-pass on the reverb.
    pub room_roll_off: f32,
    /// The level of high frequencies round an obstacle.
    pub obstruction_hf_gain: f32,
    /// The share of that loss which low frequencies suffer.
    pub obstruction_lf_ratio: f32,
    /// The level of high frequencies through a wall.
    pub occlusion_hf_gain: f32,
    /// The share of that loss which low frequencies suffer.
    pub occlusion_lf_ratio: f32,
    /// Where spaces overlap, the highest applies.
    pub priority: f32,
    /// The other spaces that it opens on, in order of index, each with how shut off it is.
    pub connections: Vec<(usize, f32)>,
    /// Its extent.
    pub shapes: Vec<Shape>,
}

/// The sound of a room, in the terms of the I3DL2 standard.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ReverbPreset {
    /// The level of the whole effect.
    pub room_gain: f32,
    /// The level of its high frequencies.
    pub room_hf_gain: f32,
    /// Added to the space's, it sets a low-pass on the effect.
    pub room_roll_off: f32,
    /// Seconds for the tail to die away.
    pub decay_time: f32,
    /// The decay time of high frequencies, as a share of that.
    pub decay_hf_ratio: f32,
    /// The level of the early reflections.
    pub er_gain: f32,
    /// Seconds before the early reflections.
    pub er_delay: f32,
    /// The level of the tail.
    pub reverb_gain: f32,
    /// Seconds from the reflections to the tail.
    pub reverb_delay: f32,
    /// How widely the echoes spread, from 0 to 100.
    pub diffusion: f32,
    /// How closely they are packed, from 0 to 100.
    pub density: f32,
    /// Where high frequencies begin, in hertz.
    pub hf_reference: f32,
    /// The mode number, from 1 to 9, of its `SpuPreset`.
    pub spu_mode: Option<u8>,
}

/// A part of a space's extent.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shape {
    /// A box along the axes.
    Box {
        /// Its least corner.
        min: [f32; 3],
        /// Its greatest corner.
        max: [f32; 3],
    },
    /// A ball.
    Sphere {
        /// Its centre.
        centre: [f32; 3],
        /// Its radius, which is not negative.
        radius: f32,
    },
}

pub(super) fn build(project: &mut Project) -> Vec<Space> {
    let default = project.find_hash(SPACE.word, hash("Default"));
    let mut all = project.all(&SPACE);
    all.sort_by_key(|&index| Some(index) != default);
    let space = |&index: &usize| {
        let preset = project.named_by(index, "I3DL2ReverbPreset", &REVERB);
        let preset = preset.map(|preset| reverb(&project.objects[preset]));
        let priority = if Some(index) == default { -1.0 } else { 0.0 };
        space(&project.objects[index], preset, priority)
    };
    let mut spaces: Vec<_> = all.iter().map(space).collect();
    for ((from, to), factor) in connections(project, &all) {
        spaces[from].connections.push((to, factor));
    }
    spaces
}

fn space(object: &Object, preset: Option<ReverbPreset>, usual_priority: f64) -> Space {
    let shapes = object.every("Box").iter().chain(object.every("Sphere"));
    Space {
        name: object.name.clone(),
        preset,
        direct_gain: object.number("DirectGain"),
        direct_hf_gain: object.number("DirectHFGain"),
        room_gain: object.number("RoomGain"),
        room_hf_gain: object.number("RoomHFGain"),
        room_roll_off: object.number("RoomRollOffFactor"),
        obstruction_hf_gain: object.number("ObstructionHFGain"),
        obstruction_lf_ratio: object.number("ObstructionLFRatio"),
        occlusion_hf_gain: object.number("OcclusionHFGain"),
        occlusion_lf_ratio: object.number("OcclusionLFRatio"),
        priority: object.optional("Priority").unwrap_or(usual_priority) as f32,
        connections: Vec::new(),
        shapes: shapes.filter_map(|setting| shape(setting)).collect(),
    }
}

pub(super) fn reverb(object: &Object) -> ReverbPreset {
    ReverbPreset {
        room_gain: object.number("RoomGain"),
        room_hf_gain: object.number("RoomHFGain"),
        room_roll_off: object.number("RoomRollOff"),
        decay_time: object.number("DecayTime"),
        decay_hf_ratio: object.number("DecayHFRatio"),
        er_gain: object.number("ERGain"),
        er_delay: object.number("ERDelay"),
        reverb_gain: object.number("ReverbGain"),
        reverb_delay: object.number("ReverbDelay"),
        diffusion: object.number("Diffusion"),
        density: object.number("Density"),
        hf_reference: object.number("HFReference"),
        spu_mode: object
            .choice("SpuPreset")
            .and_then(|word| {
                (1..)
                    .zip(crate::schema::SPU_PRESETS)
                    .find(|(_, its)| **its == word)
            })
            .map(|(mode, _)| mode),
    }
}

fn shape(setting: &Setting) -> Option<Shape> {
    let first = setting.point(0)?;
    if setting.is("Sphere") {
        return Some(Shape::Sphere {
            centre: first,
            radius: setting.float(3)?,
        });
    }
    let second = setting.point(3)?;
    Some(Shape::Box {
        min: array::from_fn(|axis| first[axis].min(second[axis])),
        max: array::from_fn(|axis| first[axis].max(second[axis])),
    })
}

/// The factor from each space to each that it opens on. `objects` are those of the spaces.
fn connections(project: &mut Project, objects: &[usize]) -> BTreeMap<(usize, usize), f32> {
    let spaces = objects.iter().map(|&index| &project.objects[index]);
    let indices: HashMap<_, _> = spaces
        .clone()
        .map(|space| space.name.hash())
        .zip(0..)
        .collect();
    let mut written: BTreeMap<_, (f32, &Setting)> = BTreeMap::new();
    for (from, space) in spaces.enumerate() {
        for link in space
            .get("ConnectedList")
            .iter()
            .flat_map(|list| &list.block)
        {
            let (Some(name), Some(factor)) = (link.name(0), link.float(1)) else {
                continue;
            };
            let Some(&to) = indices.get(&name.hash()) else {
                continue;
            };
            if to == from {
                let warning =
                    Diagnostic::warning(name.span(), format!("`{name}` is connected to itself"));
                project
                    .diagnostics
                    .push(warning.with_label("this changes nothing"));
            } else if let Some((other, earlier)) = written.insert((from, to), (factor, link))
                && other != factor
            {
                let message = format!("`{}` is connected to `{name}` twice", space.name);
                let warning =
                    Diagnostic::warning(&link.span, message).with_label("this one applies");
                project
                    .diagnostics
                    .push(warning.with_related(&earlier.span, "this one is ignored"));
            }
        }
    }
    let mut both_ways = BTreeMap::new();
    for ((from, to), (factor, _)) in written {
        both_ways.insert((from, to), factor);
        both_ways.entry((to, from)).or_insert(factor);
    }
    both_ways
}
