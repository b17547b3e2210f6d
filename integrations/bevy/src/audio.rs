//! The engine as a resource, and its update.

use std::fmt;

use bevy_ecs::prelude::*;
use bevy_platform::cell::SyncCell;
use bevy_time::{Real, Time};
use clangor::{Bank, EmitterId, Engine, InstanceId, Renderer};

use crate::banks::Banks;
use crate::emitters::Emitters;
use crate::listeners::Listeners;
use crate::logging::Log;
use crate::playing::Plays;

/// The resource that holds the [`Engine`], and the ids that it has given to entities.
#[derive(Resource)]
pub struct Audio {
    pub(crate) engine: SyncCell<Engine>,
    pub(crate) banks: Banks,
    pub(crate) emitters: Emitters,
    pub(crate) listeners: Listeners,
    pub(crate) plays: Plays,
    pub(crate) log: Log,
    is_offline: bool,
}

impl Audio {
    pub(crate) fn new(engine: Engine, first: Bank, is_offline: bool) -> Self {
        Self {
            engine: SyncCell::new(engine),
            banks: Banks::new(first),
            emitters: Emitters::default(),
            listeners: Listeners::default(),
            plays: Plays::default(),
            log: Log::default(),
            is_offline,
        }
    }

    /// The engine, for whatever has no component: buses, snapshots, music, spaces and the rest.
    ///
    /// The plugin calls its `update` and takes its events, which come as [`AudioEvent`](crate::AudioEvent)s.
    ///
    /// Its calls do not wait for banks. One that names what has not been loaded does nothing, and a warning is logged.
    /// See [`banks_are_loaded`](crate::banks_are_loaded).
    pub fn engine(&mut self) -> &mut Engine {
        self.engine.get()
    }

    /// The emitter of an entity that has a [`SoundEmitter`](crate::SoundEmitter).
    pub fn emitter_of(&self, entity: Entity) -> Option<EmitterId> {
        self.emitters.id(entity)
    }

    /// The instance of an entity's [`SoundPlayer`](crate::SoundPlayer), once that has been played.
    pub fn instance_of(&self, entity: Entity) -> Option<InstanceId> {
        self.plays.players.get(&entity).copied()
    }
}

impl fmt::Debug for Audio {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Audio").finish_non_exhaustive()
    }
}

/// The [`Renderer`], where the plugin has opened no device. Remove this resource to move it to another thread.
#[derive(Resource)]
pub struct AudioRenderer(SyncCell<Renderer>);

impl AudioRenderer {
    pub(crate) fn new(renderer: Renderer) -> Self {
        Self(SyncCell::new(renderer))
    }

    /// The renderer, to be called where it is.
    pub fn get_mut(&mut self) -> &mut Renderer {
        self.0.get()
    }

    /// The renderer, to be kept.
    pub fn into_inner(self) -> Renderer {
        SyncCell::to_inner(self.0)
    }
}

impl fmt::Debug for AudioRenderer {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("AudioRenderer").finish_non_exhaustive()
    }
}

/// Frames are measured in real time, since audio runs on when the game's own time is slowed or paused.
pub(crate) fn update(mut audio: ResMut<Audio>, time: Option<Res<Time<Real>>>) {
    match time.filter(|_| !audio.is_offline) {
        Some(time) => audio.engine().update_after(time.delta_secs_f64()),
        None => audio.engine().update(),
    }
}
