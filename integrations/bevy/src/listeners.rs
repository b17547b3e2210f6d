//! Listeners that follow entities.

use bevy_ecs::prelude::*;
use clangor::EmitterId;

use crate::emitters::Pose;
use crate::{Audio, SoundEmitter};

/// How many listeners an engine can have besides its own.
const FURTHER: usize = 3;

/// Hears the world from an entity, such as the camera.
///
/// The engine's own [listener](clangor::Engine::listener) follows the entity that has had this component longest. The
/// next three are [further listeners](clangor::Engine::add_listener), as for a split screen, and any more wait their
/// turn. With none, the listener stays where it was, which at first is the origin.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[require(SoundEmitter)]
pub struct SoundListener;

#[derive(Default)]
pub(crate) struct Listeners {
    /// The oldest is first.
    entities: Vec<Entity>,
    /// What the engine's own listener follows, and where that last was.
    first: Option<(EmitterId, Pose)>,
    further: Vec<EmitterId>,
}

pub(crate) fn add(added: On<Add, SoundListener>, mut audio: ResMut<Audio>) {
    audio.listeners.entities.push(added.entity);
}

pub(crate) fn remove(removed: On<Remove, SoundListener>, mut audio: ResMut<Audio>) {
    (audio.listeners.entities).retain(|&entity| entity != removed.entity);
}

pub(crate) fn follow(mut audio: ResMut<Audio>) {
    let Audio {
        engine,
        emitters,
        listeners,
        ..
    } = &mut *audio;
    let engine = engine.get();
    let mut placed = listeners.entities.iter().filter_map(|entity| {
        let emitter = emitters.all.get(entity)?;
        Some((emitter.id, emitter.pose?, emitter.has_jumped))
    });

    let first = placed.next();
    if let Some((id, pose, has_jumped)) = first
        && listeners.first != Some((id, pose))
    {
        let last = (listeners.first).filter(|&(followed, _)| followed == id && !has_jumped);
        let listener = engine.listener();
        pose.give(engine, listener, last.map(|(_, pose)| pose));
    }
    listeners.first = first.map(|(id, pose, _)| (id, pose));

    let further: Vec<_> = placed.map(|(id, ..)| id).take(FURTHER).collect();
    for &id in &listeners.further {
        if !further.contains(&id) && engine.has_emitter(id) {
            engine.remove_listener(id);
        }
    }
    for &id in further.iter().filter(|id| !listeners.further.contains(id)) {
        engine.add_listener(id);
    }
    listeners.further = further;
}
