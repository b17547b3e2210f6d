//! What the director is doing, in memory that the audio thread fills but never allocates or frees.

use std::mem::MaybeUninit;
use std::ops::Deref;
use std::sync::{Arc, Weak};
use std::time::Duration;

use clangor_script::Falloff;

use crate::geometry::Vec3;
use crate::plan::Plan;
use crate::value::{Datum, Owner};
use crate::{EmitterId, InstanceId, Reason, Shape, Status};

/// A large one is filled over several blocks, so its rows may be some milliseconds apart.
#[derive(Clone, Default)]
pub(crate) struct Snapshot {
    /// Its indices are into this plan. It is weak so that a forgotten snapshot keeps no audio in memory.
    pub plan: Weak<Plan>,
    /// How many slots of instances and of emitters have been looked at.
    pub described: usize,
    /// Whether the plan changed before it was finished.
    pub is_torn: bool,
    pub time: f64,
    pub load: Load,
    pub instances: Rows<InstanceView>,
    pub emitters: Rows<EmitterView>,
    pub listeners: Rows<ListenerView>,
    pub buses: Rows<BusView>,
    /// Each with the index of its space.
    pub shapes: Rows<(usize, Shape)>,
    /// Each with the hash of its name.
    pub values: Rows<(Owner, u32, Datum)>,
}

/// The time that the renderer has spent on some blocks.
#[derive(Clone, Copy, Default)]
pub(crate) struct Load {
    pub blocks: u32,
    pub total: Duration,
    pub longest: Duration,
}

#[derive(Clone, Copy)]
pub(crate) struct InstanceView {
    pub id: InstanceId,
    /// The instance that has the handle, which may be this one.
    pub root: InstanceId,
    pub sound: Option<u32>,
    pub root_sound: Option<u32>,
    pub emitter: Option<EmitterId>,
    /// Where it is, if it was played at a fixed place.
    pub point: Option<Vec3>,
    pub status: Status,
    pub silence: Option<Reason>,
    pub has_parts: bool,
    pub is_held: bool,
    /// The game's controls.
    pub gain: f32,
    pub pitch: f32,
    /// In seconds.
    pub age: f32,
    pub playing: Option<Playing>,
}

/// What is known of an instance that has started, and has audio of its own.
#[derive(Clone, Copy)]
pub(crate) struct Playing {
    pub sample: u32,
    pub importance: f32,
    pub level: f32,
    /// From the nearest listener, if it is 3D.
    pub distance: Option<f32>,
    /// As graphs and groups have scaled it.
    pub falloff: Falloff,
    /// In seconds of the sample.
    pub playhead: f32,
    pub length: Option<f32>,
}

#[derive(Clone, Copy)]
pub(crate) struct EmitterView {
    pub id: EmitterId,
    pub position: Vec3,
}

#[derive(Clone, Copy)]
pub(crate) struct ListenerView {
    pub id: EmitterId,
    pub position: Vec3,
    pub forward: Vec3,
    pub space: usize,
}

#[derive(Clone, Copy)]
pub(crate) struct BusView {
    pub fader: f32,
    /// The level that ducking leaves it.
    pub ducked: f32,
    /// The product of everything from here up.
    pub gain: f32,
    pub is_muted: bool,
    pub is_solo: bool,
    pub is_silenced: bool,
    pub is_paused: bool,
}

impl Snapshot {
    pub fn is_of(&self, plan: &Arc<Plan>) -> bool {
        self.plan.as_ptr() == Arc::as_ptr(plan)
    }

    /// Whether everything is in it.
    pub fn is_whole(&self) -> bool {
        let left_out = self.instances.left_out
            + self.emitters.left_out
            + self.listeners.left_out
            + self.buses.left_out
            + self.shapes.left_out
            + self.values.left_out;
        !self.is_torn && left_out == 0
    }

    /// Empties it, with room for what there was the last time and some more.
    pub fn renew(&mut self) {
        (self.plan, self.described, self.is_torn) = (Weak::new(), 0, false);
        self.instances.renew();
        self.emitters.renew();
        self.listeners.renew();
        self.buses.renew();
        self.shapes.renew();
        self.values.renew();
    }
}

/// A list that counts what it has no room for, and does not grow.
#[derive(Clone)]
pub(crate) struct Rows<T> {
    rows: Vec<T>,
    left_out: usize,
}

impl<T: Copy> Rows<T> {
    const SPARE: usize = 64;

    pub fn push(&mut self, row: T) {
        if self.rows.len() < self.rows.capacity() {
            self.rows.push(row);
        } else {
            self.left_out += 1;
        }
    }

    fn renew(&mut self) {
        let wanted = self.rows.len() + std::mem::take(&mut self.left_out) + Self::SPARE;
        self.rows.clear();
        if self.rows.capacity() < wanted {
            self.rows.reserve_exact(wanted + wanted / 2);
            // Fresh pages would otherwise fault on the audio thread.
            self.rows.spare_capacity_mut().fill(MaybeUninit::zeroed());
        }
    }
}

impl<T> Default for Rows<T> {
    fn default() -> Self {
        Self {
            rows: Vec::new(),
            left_out: 0,
        }
    }
}

impl<T> Deref for Rows<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.rows
    }
}
