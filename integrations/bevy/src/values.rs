//! Named values, from a component.

use std::borrow::Cow;

use bevy_ecs::prelude::*;
use clangor::{EmitterId, Engine, Name, Value};

use crate::{Audio, SoundEmitter};

/// The named values of an entity's emitter, for parameter graphs, switches and watchers to read. See [`Engine::set`].
///
/// A sound that is played in the frame that sets a value starts with that value.
#[derive(Component, Clone, Debug, Default)]
#[require(SoundEmitter)]
pub struct SoundValues(Vec<(Cow<'static, str>, Value)>);

impl SoundValues {
    /// These values and one more.
    #[must_use]
    pub fn with(mut self, name: impl Into<Cow<'static, str>>, value: impl Into<Value>) -> Self {
        self.set(name, value);
        self
    }

    /// Sets a number, a `bool`, a word or a vector.
    pub fn set(&mut self, name: impl Into<Cow<'static, str>>, value: impl Into<Value>) {
        let (name, value) = (name.into(), value.into());
        match self.find(&name) {
            Some(at) => self.0[at].1 = value,
            None => self.0.push((name, value)),
        }
    }

    /// Forgets a value. Graphs of a value that is not set have no effect.
    pub fn unset(&mut self, name: &str) {
        if let Some(at) = self.find(name) {
            self.0.remove(at);
        }
    }

    /// A value, if it is set.
    pub fn get(&self, name: &str) -> Option<Value> {
        self.find(name).map(|at| self.0[at].1)
    }

    fn find(&self, name: &str) -> Option<usize> {
        let name = Name::new(name);
        self.0.iter().position(|(known, _)| name == &**known)
    }

    /// Tells the engine how these differ from what the emitter has been `given`.
    pub(crate) fn give(&self, engine: &mut Engine, emitter: EmitterId, given: &mut Self) {
        for (name, _) in given.0.iter().filter(|(name, _)| self.find(name).is_none()) {
            engine.unset(emitter, &**name);
        }
        for (name, value) in &self.0 {
            if given.get(name) != Some(*value) {
                engine.set(emitter, &**name, *value);
            }
        }
        given.0.clone_from(&self.0);
    }
}

impl Audio {
    fn give_values(&mut self, entity: Entity, values: &SoundValues) {
        if let Some(emitter) = self.emitters.all.get_mut(&entity) {
            values.give(self.engine.get(), emitter.id, &mut emitter.values);
        }
    }
}

type Unsent = Or<(Added<SoundEmitter>, Changed<SoundValues>)>;

pub(crate) fn follow(
    mut audio: ResMut<Audio>,
    changed: Query<(Entity, &SoundValues), Unsent>,
    mut removed: RemovedComponents<SoundValues>,
) {
    // Removals wait until now, when a despawned entity has no emitter, so that its last sounds keep their values.
    for entity in removed.read() {
        audio.give_values(entity, &SoundValues::default());
    }
    for (entity, values) in &changed {
        audio.give_values(entity, values);
    }
}
