//! Emitters that follow entities.

use bevy_ecs::entity::{EntityHashMap, EntityHashSet};
use bevy_ecs::prelude::*;
use bevy_transform::helper::TransformHelper;
use bevy_transform::prelude::{GlobalTransform, Transform};
use clangor::{EmitterId, Engine};

use crate::{Audio, SoundValues};

/// Gives an entity an emitter, which follows its `GlobalTransform`. Doppler comes from its moves, and cones point
/// along its forward direction.
///
/// When the component goes, the emitter's loops end, and its one-shots finish where it was.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[require(Transform)]
pub struct SoundEmitter;

/// Says that an entity's move in this frame is a jump, so that it and its descendants make no doppler.
#[derive(EntityEvent, Clone, Copy, Debug, PartialEq, Eq)]
pub struct Teleported(pub Entity);

#[derive(Default)]
pub(crate) struct Emitters {
    pub all: EntityHashMap<Emitter>,
    /// Those that have been teleported in this frame.
    jumping: EntityHashSet,
}

pub(crate) struct Emitter {
    pub id: EmitterId,
    /// `None` until it has been placed.
    pub pose: Option<Pose>,
    /// Whether it came to that pose by a jump.
    pub has_jumped: bool,
    /// Those that the engine has been given.
    pub values: SoundValues,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Pose {
    pub position: [f32; 3],
    /// What has been scaled to nothing faces nowhere.
    rotation: Option<[f32; 4]>,
}

impl Emitters {
    pub fn id(&self, entity: Entity) -> Option<EmitterId> {
        self.all.get(&entity).map(|emitter| emitter.id)
    }
}

impl Pose {
    pub fn of(transform: &GlobalTransform) -> Self {
        let has_volume = transform.affine().matrix3.determinant().is_normal();
        Self {
            position: transform.translation().into(),
            rotation: has_volume.then(|| transform.rotation().normalize().into()),
        }
    }

    /// Moves an emitter here from its `last` pose. With none, it jumps.
    pub fn give(self, engine: &mut Engine, emitter: EmitterId, last: Option<Self>) {
        match last {
            Some(_) => engine.move_to(emitter, self.position),
            None => engine.teleport(emitter, self.position),
        }
        if let Some(rotation) = self.rotation
            && last.is_none_or(|last| last.rotation != self.rotation)
        {
            engine.turn(emitter, rotation);
        }
    }
}

/// The emitter is made at once, so that the game can use its id in the same frame.
pub(crate) fn add(added: On<Add, SoundEmitter>, mut audio: ResMut<Audio>) {
    let emitter = Emitter {
        id: audio.engine().emitter([0.0; 3]),
        pose: None,
        has_jumped: false,
        values: SoundValues::default(),
    };
    audio.emitters.all.insert(added.entity, emitter);
}

pub(crate) fn remove(removed: On<Remove, SoundEmitter>, mut audio: ResMut<Audio>) {
    if let Some(emitter) = audio.emitters.all.remove(&removed.entity) {
        audio.engine().remove_emitter(emitter.id);
    }
}

pub(crate) fn teleport(
    teleported: On<Teleported>,
    children: Query<&Children>,
    mut audio: ResMut<Audio>,
) {
    let jumping = &mut audio.emitters.jumping;
    jumping.insert(teleported.0);
    jumping.extend(children.iter_descendants(teleported.0));
}

type Moved = Or<(Added<SoundEmitter>, Changed<GlobalTransform>)>;

pub(crate) fn follow(
    mut audio: ResMut<Audio>,
    moved: Query<(Entity, &GlobalTransform), (With<SoundEmitter>, Moved)>,
    transforms: TransformHelper,
) {
    let Audio {
        engine, emitters, ..
    } = &mut *audio;
    let engine = engine.get();
    for (entity, transform) in &moved {
        let Some(emitter) = emitters.all.get_mut(&entity) else {
            continue;
        };
        // One that was spawned after transforms were propagated would seem to be at the origin.
        let first = (emitter.pose.is_none()).then(|| transforms.compute_global_transform(entity));
        let pose = Pose::of(&first.and_then(Result::ok).unwrap_or(*transform));
        let last = emitter.pose.filter(|_| !emitters.jumping.contains(&entity));
        pose.give(engine, emitter.id, last);
        (emitter.pose, emitter.has_jumped) = (Some(pose), last.is_none());
    }
    emitters.jumping.clear();
}
