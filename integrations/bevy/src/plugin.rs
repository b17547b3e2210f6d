//! Makes the engine, and orders the systems.

use bevy_app::{App, Plugin, PostUpdate};
use bevy_asset::{AssetApp, AssetEventSystems, AssetServer};
use bevy_ecs::prelude::*;
use bevy_transform::TransformSystems;
use clangor::{Bank, Engine, Error, Renderer, Settings};

use crate::asset::BankLoader;
use crate::{Audio, AudioEvent, AudioRenderer, BankAsset};
use crate::{audio, banks, emitters, events, listeners, playing, values};

/// Adds Clangor to an app. It goes after Bevy's `AssetPlugin`, which is one of the `DefaultPlugins`.
///
/// The default one plays through the default sound device, and needs the `device` feature.
///
/// # Panics
/// When it is added, if there is no `AssetPlugin`, or if a setting is out of range or names an unknown profile.
/// Having no sound device is not an error.
#[derive(Clone, Debug)]
#[must_use]
pub struct ClangorPlugin {
    output: Output,
    settings: Settings,
    bank: Bank,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Output {
    #[cfg(feature = "device")]
    Device,
    Renderer,
    Offline,
}

/// The plugin's systems, which run in `PostUpdate` after transforms have been propagated.
///
/// What a frame does before them takes effect together, and [`AudioEvent`]s are written in them.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ClangorSystems;

#[cfg(feature = "device")]
impl Default for ClangorPlugin {
    fn default() -> Self {
        Self::open(Settings::default())
    }
}

impl ClangorPlugin {
    /// Plays through a sound device, as [`Engine::open`] does.
    #[cfg(feature = "device")]
    pub fn open(settings: Settings) -> Self {
        Self::new(Output::Device, settings)
    }

    /// Opens no device. The app takes the [`AudioRenderer`] for an audio callback of its own, as with
    /// [`Engine::with_renderer`].
    pub fn with_renderer(settings: Settings) -> Self {
        Self::new(Output::Renderer, settings)
    }

    /// Opens no device, and lets time pass only as the app calls the [`AudioRenderer`], as [`Engine::offline`] does.
    /// It is for tests, and for recording video.
    pub fn offline(settings: Settings) -> Self {
        Self::new(Output::Offline, settings)
    }

    /// Gives the bank that the engine is opened with, which is otherwise empty. It comes before every
    /// [`SoundBank`](crate::SoundBank), and may define the profile that the settings name.
    pub fn bank(self, bank: Bank) -> Self {
        Self { bank, ..self }
    }

    fn new(output: Output, settings: Settings) -> Self {
        Self {
            output,
            settings,
            bank: Bank::default(),
        }
    }

    fn engine(&self) -> Result<(Engine, Option<Renderer>), Error> {
        let (bank, settings) = (self.bank.clone(), self.settings.clone());
        let (engine, renderer) = match self.output {
            #[cfg(feature = "device")]
            Output::Device => return Ok((Engine::open(bank, settings)?, None)),
            Output::Renderer => Engine::with_renderer(bank, settings)?,
            Output::Offline => Engine::offline(bank, settings)?,
        };
        Ok((engine, Some(renderer)))
    }
}

impl Plugin for ClangorPlugin {
    fn build(&self, app: &mut App) {
        let server = (app.world().get_resource::<AssetServer>().cloned())
            .expect("add `ClangorPlugin` after `DefaultPlugins`, or after `AssetPlugin`");
        let (engine, renderer) =
            (self.engine()).unwrap_or_else(|error| panic!("cannot start Clangor: {error}"));
        if let Some(renderer) = renderer {
            app.insert_resource(AudioRenderer::new(renderer));
        }
        let is_offline = self.output == Output::Offline;
        app.insert_resource(Audio::new(engine, self.bank.clone(), is_offline))
            .init_asset::<BankAsset>()
            .register_asset_loader(BankLoader { server })
            .add_message::<AudioEvent>()
            .add_observer(banks::hold)
            .add_observer(banks::release)
            .add_observer(emitters::add)
            .add_observer(emitters::remove)
            .add_observer(emitters::teleport)
            .add_observer(listeners::add)
            .add_observer(listeners::remove)
            .add_observer(playing::ask)
            .add_observer(playing::add_player)
            .add_observer(playing::remove_player)
            .configure_sets(
                PostUpdate,
                (ClangorSystems.after(TransformSystems::Propagate)).after(AssetEventSystems),
            )
            .add_systems(
                PostUpdate,
                // A sound starts with its bank, its place and its values all there.
                (
                    banks::link,
                    emitters::follow,
                    listeners::follow,
                    values::follow,
                    playing::start,
                    audio::update,
                    events::publish,
                )
                    .chain()
                    .in_set(ClangorSystems),
            );
    }
}
