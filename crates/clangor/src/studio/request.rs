//! What a page can ask for. `page/messages.d.ts` describes the same from its side.
//!
//! Places are in the engine's own space, and sounds are named with their kinds, as in `stream:wind`.

use std::sync::Weak;
use std::sync::mpsc::SyncSender;

use serde::{Deserialize, Serialize};

use crate::{EmitterId, InstanceId};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) enum Request {
    /// The page has drawn what it was last sent, and is ready for more.
    Next(View),
    /// All that is known about one sound.
    Sheet(String),
    Act(Action),
}

/// What a page is looking at.
#[derive(Deserialize)]
pub(super) struct View {
    /// The rows of the list of voices, among those whose sound's name holds `filter`.
    pub first: usize,
    pub count: usize,
    pub filter: String,
    pub subject: Option<Subject>,
}

/// Something for the game's thread to do.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
pub(crate) enum Action {
    /// At the listener, or on an emitter.
    Play {
        sound: String,
        emitter: Option<Id>,
        values: Vec<(String, Setting)>,
    },
    /// Makes an emitter.
    Place([f32; 3]),
    /// Removes one that a page has made.
    Remove(Id),
    /// Stops all that pages have played, and removes the emitters that they have made.
    Clear,
    /// Moves an emitter, and keeps it there until it is released.
    Hold {
        emitter: Id,
        position: [f32; 3],
        has_doppler: bool,
    },
    Release,
    Turn {
        emitter: Id,
        forward: [f32; 3],
    },
    Stop(Subject),
    Pause(Subject, bool),
    Seek(Subject, f64),
    Gain(Subject, f32),
    Pitch(Subject, f32),
    /// Sets or unsets a named value. With no subject it is global.
    Set(Option<Subject>, String, Option<Setting>),
    Fader(String, f32),
    Mute(String, bool),
    Solo(String, bool),
    MeterBuses,
    Profile(String),
}

/// An emitter's or an instance's index and generation.
#[derive(Clone, Copy, Deserialize, Serialize)]
pub(crate) struct Id(u32, u32);

#[derive(Clone, Copy, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum Subject {
    Emitter(Id),
    Play(Id),
}

#[derive(Deserialize)]
#[serde(untagged)]
pub(crate) enum Setting {
    Number(f32),
    Word(String),
}

/// An action, on its way to the game's thread.
pub(crate) struct Errand {
    pub action: Action,
    pub replies: SyncSender<Reply>,
    /// It lives as long as the page's connection.
    pub page: Weak<()>,
}

/// The answer to an action. Each `Play` and `Place` has one, and other actions only if they fail.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum Reply {
    Made(Subject),
    NotMade(String),
    Failed(String),
}

impl Action {
    /// The reply that says that it was not done.
    pub fn refusal(&self, why: impl Into<String>) -> Reply {
        match self {
            Self::Play { .. } | Self::Place(_) => Reply::NotMade(why.into()),
            _ => Reply::Failed(why.into()),
        }
    }
}

macro_rules! converts {
    ($($handle:ident),*) => {$(
        impl From<$handle> for Id {
            fn from(handle: $handle) -> Self {
                Self(handle.index, handle.generation)
            }
        }

        impl From<Id> for $handle {
            fn from(Id(index, generation): Id) -> Self {
                Self { index, generation }
            }
        }
    )*};
}

converts!(EmitterId, InstanceId);
