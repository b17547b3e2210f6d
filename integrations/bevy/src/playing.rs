//! Plays, from events and components. Each is held until the frame's end, or for longer if its bank is loading.

use std::borrow::Cow;
use std::collections::HashMap;
use std::fmt;
use std::sync::Arc;

use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_transform::helper::TransformHelper;
use clangor::{InstanceId, Play};

use crate::emitters::Pose;
use crate::{Audio, SoundEmitter, SoundValues};

/// An event that plays a sound, and leaves it to finish.
///
/// If no bank has the sound and a [`SoundBank`](crate::SoundBank) is loading, it waits for that. Otherwise it is
/// refused, and a warning is logged.
#[derive(Event, Clone, Debug)]
#[must_use = "it plays when it is triggered"]
pub struct PlaySound {
    sound: Sound,
    place: Place,
}

#[derive(Clone, Copy, Debug)]
enum Place {
    Nowhere,
    At([f32; 3]),
    On(Entity),
}

impl PlaySound {
    /// The sound as it is written, at the listener.
    pub fn new(sound: impl Into<Cow<'static, str>>) -> Self {
        Self {
            sound: Sound::new(sound.into()),
            place: Place::Nowhere,
        }
    }

    /// At a fixed place.
    pub fn at(self, position: impl Into<[f32; 3]>) -> Self {
        let place = Place::At(position.into());
        Self { place, ..self }
    }

    /// Following an entity, which is given a [`SoundEmitter`] if it has none. If the entity is despawned before the
    /// sound starts, a one-shot plays where it was.
    pub fn on(self, entity: Entity) -> Self {
        let place = Place::On(entity);
        Self { place, ..self }
    }

    /// Makes any of a [`Play`]'s choices, as in `.adjust(|play| play.gain(0.5))`.
    pub fn adjust(mut self, adjust: impl Fn(Play) -> Play + Send + Sync + 'static) -> Self {
        self.sound.adjustments.push(Arc::new(adjust));
        self
    }
}

/// Plays a sound for as long as the entity has this component: on its [`SoundEmitter`] if it has one, and otherwise at
/// the listener.
///
/// Removing or replacing the component stops the sound, after its `FadeOutTime`. When the sound ends or is refused, the
/// component is removed. It waits for banks as a [`PlaySound`] does.
#[derive(Component, Clone, Debug)]
#[component(immutable)]
#[must_use = "it plays when it is inserted"]
pub struct SoundPlayer(Sound);

impl SoundPlayer {
    /// The sound as it is written.
    pub fn new(sound: impl Into<Cow<'static, str>>) -> Self {
        Self(Sound::new(sound.into()))
    }

    /// Makes any of a [`Play`]'s choices, as in `.adjust(|play| play.gain(0.5))`.
    pub fn adjust(mut self, adjust: impl Fn(Play) -> Play + Send + Sync + 'static) -> Self {
        self.0.adjustments.push(Arc::new(adjust));
        self
    }

    /// The name of its sound.
    pub fn sound(&self) -> &str {
        &self.0.name
    }
}

type Adjustment = Arc<dyn Fn(Play) -> Play + Send + Sync>;

/// A [`Play`] that borrows nothing.
#[derive(Clone)]
struct Sound {
    name: Cow<'static, str>,
    adjustments: Vec<Adjustment>,
}

impl Sound {
    fn new(name: Cow<'static, str>) -> Self {
        Self {
            name,
            adjustments: Vec::new(),
        }
    }

    fn play(&self) -> Play<'_> {
        (self.adjustments.iter()).fold(Play::new(&*self.name), |play, adjust| adjust(play))
    }
}

impl fmt::Debug for Sound {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.name.fmt(out)
    }
}

#[derive(Default)]
pub(crate) struct Plays {
    /// In the order in which they were asked for.
    waiting: Vec<(Sound, Asker)>,
    pub players: EntityHashMap<InstanceId>,
    /// The entity of each instance that has one, until its last event.
    pub owners: HashMap<InstanceId, Entity>,
}

enum Asker {
    Event(Option<[f32; 3]>),
    /// With the entity's pose and values at that moment, in case it is gone when the sound starts.
    EventOn(Entity, Option<Pose>, SoundValues),
    Player(Entity),
}

pub(crate) fn ask(
    asked: On<PlaySound>,
    mut audio: ResMut<Audio>,
    values: Query<&SoundValues>,
    transforms: TransformHelper,
    mut commands: Commands,
) {
    let asker = match asked.place {
        Place::Nowhere => Asker::Event(None),
        Place::At(position) => Asker::Event(Some(position)),
        Place::On(entity) => {
            if audio.emitter_of(entity).is_none() {
                commands.entity(entity).try_insert(SoundEmitter);
            }
            let transform = transforms.compute_global_transform(entity).ok();
            let values = values.get(entity).cloned().unwrap_or_default();
            Asker::EventOn(entity, transform.as_ref().map(Pose::of), values)
        }
    };
    audio.plays.waiting.push((asked.sound.clone(), asker));
}

pub(crate) fn add_player(
    inserted: On<Insert, SoundPlayer>,
    players: Query<&SoundPlayer, Allow<Disabled>>,
    mut audio: ResMut<Audio>,
) {
    if let Ok(SoundPlayer(sound)) = players.get(inserted.entity) {
        let asker = Asker::Player(inserted.entity);
        audio.plays.waiting.push((sound.clone(), asker));
    }
}

pub(crate) fn remove_player(discarded: On<Discard, SoundPlayer>, mut audio: ResMut<Audio>) {
    let entity = discarded.entity;
    match audio.plays.players.remove(&entity) {
        Some(instance) => audio.engine().stop(instance),
        None => (audio.plays.waiting)
            .retain(|(_, asker)| !matches!(asker, Asker::Player(player) if *player == entity)),
    }
}

pub(crate) fn start(mut audio: ResMut<Audio>) {
    let is_loading = audio.banks.is_loading();
    let mut waiting = std::mem::take(&mut audio.plays.waiting);
    waiting.retain(|(sound, asker)| {
        let must_wait = is_loading && !audio.engine().has_sound(&*sound.name);
        if !must_wait {
            audio.start(sound, asker);
        }
        must_wait
    });
    audio.plays.waiting = waiting;
}

impl Audio {
    fn start(&mut self, sound: &Sound, asker: &Asker) {
        let (engine, play) = (self.engine.get(), sound.play());
        match *asker {
            Asker::Event(None) => _ = engine.play(play),
            Asker::Event(Some(position)) => _ = engine.play_at(position, play),
            Asker::EventOn(entity, pose, ref values) => {
                let instance = match (self.emitters.id(entity), pose) {
                    (Some(emitter), _) => engine.play_on(emitter, play),
                    (None, Some(pose)) => {
                        // An emitter that is removed at once lets a one-shot finish, and leaves no loop behind.
                        let emitter = engine.emitter(pose.position);
                        pose.give(engine, emitter, None);
                        values.give(engine, emitter, &mut SoundValues::default());
                        let instance = engine.play_on(emitter, play);
                        engine.remove_emitter(emitter);
                        instance
                    }
                    (None, None) => {
                        let name = &sound.name;
                        let message = format!("`{name}` was not played: its entity is gone");
                        return self.log.warn(message);
                    }
                };
                self.plays.owners.insert(instance, entity);
            }
            Asker::Player(entity) => {
                let instance = match self.emitters.id(entity) {
                    Some(emitter) => engine.play_on(emitter, play),
                    None => engine.play(play),
                };
                self.plays.players.insert(entity, instance);
                self.plays.owners.insert(instance, entity);
            }
        }
    }
}
