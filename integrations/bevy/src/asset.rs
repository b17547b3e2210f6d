//! Banks as assets.

use std::io;

use bevy_asset::io::{ErasedAssetReader, Reader};
use bevy_asset::{
    Asset, AssetLoader, AssetPath, AssetServer, AssetServerMode, Handle, LoadContext,
};
use bevy_reflect::TypePath;
use clangor::{Bank, Loader};

use crate::{disk, fetching};

/// A [`Bank`], as an asset. A [`SoundBank`](crate::SoundBank) puts it in the engine.
///
/// `AssetServer::load` takes one file: a built bank, or a config with the samples under its folder. For a folder, or to
/// choose a language, see [`LoadBank`]. A bank that is made in code converts into one.
#[derive(Asset, TypePath, Clone, Debug)]
pub struct BankAsset {
    pub(crate) bank: Bank,
    pub(crate) reloader: Reloader,
}

/// What loads a bank again when its files change.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Reloader {
    /// It did not come from Bevy's loader, so a new version is the game's own doing.
    Game,
    Bevy,
    Engine,
}

impl BankAsset {
    /// The bank as it was loaded, for its [languages](Bank::languages) or to be another's [base](Loader::base).
    pub fn bank(&self) -> &Bank {
        &self.bank
    }
}

impl From<Bank> for BankAsset {
    fn from(bank: Bank) -> Self {
        Self {
            bank,
            reloader: Reloader::Game,
        }
    }
}

/// The loads that `AssetServer::load` cannot do. Each call makes a new asset, even of the same path.
pub trait LoadBank: sealed::Sealed {
    /// Starts to load a folder, or anything else that [`Bank::load`] takes, from an asset source.
    #[must_use = "the bank is dropped with its handle"]
    fn load_bank<'a>(&self, path: impl Into<AssetPath<'a>>) -> Handle<BankAsset>;

    /// The same, with a loader's choices, such as its language. `path` comes after the loader's own files and samples,
    /// and the bank is reloaded only if the loader says to `watch`.
    ///
    /// The loader should have no paths or file system of its own.
    #[must_use = "the bank is dropped with its handle"]
    fn load_bank_with<'a>(
        &self,
        path: impl Into<AssetPath<'a>>,
        loader: Loader,
    ) -> Handle<BankAsset>;
}

mod sealed {
    pub trait Sealed {}

    impl Sealed for bevy_asset::AssetServer {}
}

impl LoadBank for AssetServer {
    fn load_bank<'a>(&self, path: impl Into<AssetPath<'a>>) -> Handle<BankAsset> {
        self.load_bank_with(path, watching(Bank::loader(), is_watching(self)))
    }

    fn load_bank_with<'a>(
        &self,
        path: impl Into<AssetPath<'a>>,
        loader: Loader,
    ) -> Handle<BankAsset> {
        let (server, path) = (self.clone(), path.into().into_owned());
        self.add_async(async move {
            if path.is_unapproved() {
                let message = format!("`{path}` is outside its asset source");
                return Err(io::Error::other(message));
            }
            let source = source_of(&server, &path)?;
            let bank = match disk::find(source, path.path()).await {
                Some(place) => loader.path(place).load(),
                None => fetching::load(watching(loader, false), source, &path, None).await,
            };
            bank.map(BankAsset::from).map_err(io::Error::other)
        })
    }
}

#[derive(TypePath)]
pub(crate) struct BankLoader {
    pub server: AssetServer,
}

impl AssetLoader for BankLoader {
    type Asset = BankAsset;
    type Settings = ();
    type Error = io::Error;

    async fn load(
        &self,
        _: &mut dyn Reader,
        _: &(),
        context: &mut LoadContext<'_>,
    ) -> io::Result<BankAsset> {
        let path = context.path().clone();
        let source = source_of(&self.server, &path)?;
        let place = disk::find(source, path.path()).await;
        // Only some systems let Bevy get this far with a folder, and its watcher would take it for a `LoadedFolder`.
        if place.as_ref().is_some_and(|place| place.is_dir()) {
            return Err(io::Error::other("this is a folder: use `load_bank`"));
        }
        let is_watched = place.is_some() && is_watching(&self.server);
        let bank = match place {
            Some(place) => watching(Bank::loader(), is_watched).path(place).load(),
            None => fetching::load(Bank::loader(), source, &path, Some(context)).await,
        };
        Ok(BankAsset {
            bank: bank.map_err(io::Error::other)?,
            reloader: match is_watched {
                true => Reloader::Engine,
                false => Reloader::Bevy,
            },
        })
    }

    fn extensions(&self) -> &[&str] {
        &["bank", "snd"]
    }
}

fn source_of<'a>(
    server: &'a AssetServer,
    path: &AssetPath,
) -> io::Result<&'a dyn ErasedAssetReader> {
    let source = (server.get_source(path.source().clone_owned())).map_err(io::Error::other)?;
    match server.mode() {
        AssetServerMode::Unprocessed => Ok(source.reader()),
        AssetServerMode::Processed => source.processed_reader().map_err(io::Error::other),
    }
}

fn is_watching(server: &AssetServer) -> bool {
    cfg!(feature = "watch") && (cfg!(debug_assertions) || server.watching_for_changes())
}

#[cfg(feature = "watch")]
fn watching(loader: Loader, is_watched: bool) -> Loader {
    loader.watch(is_watched)
}

#[cfg(not(feature = "watch"))]
fn watching(loader: Loader, _: bool) -> Loader {
    loader
}
