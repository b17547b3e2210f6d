//! The engine's events, as messages.

use bevy_ecs::prelude::*;
use clangor::{Event, InstanceId};

use crate::{Audio, SoundPlayer};

/// A message for each of the engine's events: sounds that start, end or are refused, beats, markers and the rest.
#[derive(Message, Clone, Debug)]
#[non_exhaustive]
pub struct AudioEvent {
    /// What happened.
    pub event: Event,
    /// The entity whose sound it is, if that came from a [`SoundPlayer`] or from
    /// [`PlaySound::on`](crate::PlaySound::on). It may since have been despawned.
    pub entity: Option<Entity>,
}

pub(crate) fn publish(
    mut audio: ResMut<Audio>,
    mut messages: MessageWriter<AudioEvent>,
    mut commands: Commands,
) {
    let Audio {
        engine,
        banks,
        plays,
        log,
        ..
    } = &mut *audio;
    let engine = engine.get();
    let mut ended = Vec::new();
    while let Some(event) = engine.next_event() {
        log.take_event(&event, banks.is_loading());
        let entity = play_of(&event).and_then(|play| plays.owners.get(&play).copied());
        if let Event::Sound(sound) = &event
            && sound.parent().is_none()
            && sound.outcome().is_final()
        {
            ended.extend(entity.map(|entity| (entity, sound.instance())));
        }
        messages.write(AudioEvent { event, entity });
    }
    for (entity, instance) in ended {
        plays.owners.remove(&instance);
        if plays.players.get(&entity) == Some(&instance) {
            commands.queue(move |world: &mut World| retire(world, entity, instance));
        }
    }
    // Until every bank is in, one may lack what it inherits from another.
    if !banks.is_loading() {
        log.take_diagnostics(engine.diagnostics());
    }
}

/// The handle of the play that an event belongs to.
fn play_of(event: &Event) -> Option<InstanceId> {
    match event {
        Event::Sound(sound) => Some(sound.parent().unwrap_or(sound.instance())),
        Event::Beat(beat) => Some(beat.instance()),
        Event::Marker(marker) => Some(marker.instance()),
        _ => None,
    }
}

/// Removes the player whose sound has ended, unless another command has replaced it first.
fn retire(world: &mut World, entity: Entity, instance: InstanceId) {
    if world.resource::<Audio>().instance_of(entity) == Some(instance) {
        world.entity_mut(entity).remove::<SoundPlayer>();
    }
}
