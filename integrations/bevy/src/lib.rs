//! The Bevy plugin of [Clangor](clangor), a data-driven audio engine for games.
//!
//! Add the [`ClangorPlugin`], spawn a [`SoundBank`], put a [`SoundListener`] on the camera, and trigger
//! [`PlaySound`]. The repository's `docs/bevy.md` has a whole program, and an example of each item.
//!
//! | To | Use |
//! |---|---|
//! | Load sounds | [`BankAsset`], [`LoadBank`], [`SoundBank`] |
//! | Place them | [`SoundEmitter`], [`SoundListener`], [`Teleported`] |
//! | Play them | [`PlaySound`], [`SoundPlayer`] |
//! | Tell them about the game | [`SoundValues`] |
//! | Learn what happened | [`AudioEvent`] |
//! | Do anything else | [`Audio`], which has the [`Engine`](clangor::Engine) |
//! | Take the mix | [`AudioRenderer`] |
//!
//! The features are those of the `clangor` crate, with the same defaults.
//!
//! # The source
//!
//! | Module | Job |
//! |---|---|
//! | `plugin` | Makes the engine, and orders the systems |
//! | `audio` | The engine as a resource, and its update |
//! | `asset` | Banks as assets |
//! | `disk`, `fetching` | A bank's files: where they lie on disk, or copied from any other asset source |
//! | `banks` | Which banks are in the engine, and in what order |
//! | `emitters`, `listeners`, `values` | What follows an entity |
//! | `playing` | Plays, and their wait for banks |
//! | `events`, `logging` | What the engine reports, as messages and in the log |

mod asset;
mod audio;
mod banks;
mod disk;
mod emitters;
mod events;
mod fetching;
mod listeners;
mod logging;
mod playing;
mod plugin;
mod values;

pub use asset::{BankAsset, LoadBank};
pub use audio::{Audio, AudioRenderer};
pub use banks::{SoundBank, banks_are_loaded};
pub use clangor;
pub use emitters::{SoundEmitter, Teleported};
pub use events::AudioEvent;
pub use listeners::SoundListener;
pub use playing::{PlaySound, SoundPlayer};
pub use plugin::{ClangorPlugin, ClangorSystems};
pub use values::SoundValues;

/// What most games use. None of its names is in Bevy's prelude.
pub mod prelude {
    pub use crate::{
        Audio, AudioEvent, BankAsset, ClangorPlugin, LoadBank, PlaySound, SoundBank, SoundEmitter,
        SoundListener, SoundPlayer, SoundValues, Teleported, banks_are_loaded,
    };
}
