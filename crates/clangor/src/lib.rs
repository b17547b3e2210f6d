//! A data-driven audio engine for games. Designers write sounds as text, the game says what happened
//! and where, and the engine decides what is heard.
//!
//! ```no_run
//! use clangor::{Bank, Engine, Settings};
//!
//! let bank = Bank::load("assets/audio")?;
//! let mut audio = Engine::open(bank, Settings::default())?;
//! audio.diagnostics().iter().for_each(|problem| eprintln!("{problem}"));
//!
//! audio.play("menu_click");
//! audio.play_at([4.0, 0.0, -9.0], "explosion");
//! let jet = audio.emitter([0.0, 20.0, -80.0]);
//! let roar = audio.play_on(jet, "jet_engine");
//!
//! // On each frame:
//! audio.listen_from([0.0, 1.7, 0.0], [0.0, 0.0, 0.0, 1.0]);
//! audio.move_to(jet, [0.0, 20.0, -78.0]);
//! audio.set(jet, "speed", 0.8);
//! audio.update();
//!
//! audio.over(0.5).stop(roar);
//! # Ok::<(), clangor::Error>(())
//! ```
//!
//! A [`Bank`] holds a project's sounds. An [`Engine`] takes the game's calls and reports [`Event`]s.
//! Its [`Renderer`] mixes, for a sound device or for a callback of the game's own.
//!
//! Cargo features choose the sound device, threads, codecs, hot reload and capture. `docs/rust.md` lists them.
//!
//! # Units
//!
//! Times are `f64` seconds, gains and pitches are ratios in which 1 changes nothing, cutoffs and rates are hertz, and
//! places are in the game's own [axes](Settings::axes) and [unit](Settings::unit).
//!
//! # The source
//!
//! | Module | Thread | Job |
//! |---|---|---|
//! | `bank` | game | Files to definitions and samples |
//! | `plan`, `atlas`, `rooms` | game | A bank and a profile, linked into flat tables, and the shapes and reverbs of its spaces |
//! | `instrument` | both | SoundFonts, songs and sequences, in the form that is played |
//! | `engine` | game | Checks calls, hands out ids, sends batches |
//! | `channel`, `pool` | both | The queues between the two sides, and how pools grow |
//! | `renderer` | audio | Cuts fixed blocks to the caller's length |
//! | `director`, `shuffle` | audio | Triggers, instances, ranking, and the order of playlists |
//! | [`law`] | audio | Where a sound is, to how each speaker plays it |
//! | `mixer` | audio | Voices to speakers |
//! | `hrtf` | both | Heads and ears for binaural output: built in, or fitted to a SOFA file |
//! | `streaming` | worker | Files, and audio that the game pushes, to voices |
//! | `audit` | both | What a run has left unheard |
//! | `capture` | both | Records a run, and renders it again |
//! | `wire` | game | Values as bytes, for captures and bank files |
//! | `studio` | own | Serves the studio's page, with the `studio` feature |
//! | `tools` | game | Scenes and inspection, for the `clangor` program |
//!
//! The other modules each define the public types that they are named for.

mod atlas;
mod audit;
mod axes;
mod bank;
mod capture;
mod channel;
mod director;
mod engine;
mod error;
mod event;
mod geometry;
mod hrtf;
mod ids;
mod instrument;
pub mod law;
mod layout;
mod meter;
mod mixer;
mod music;
mod name;
mod plan;
mod play;
mod pool;
mod property;
mod renderer;
mod rooms;
mod settings;
mod shape;
mod shuffle;
mod streaming;
#[cfg(feature = "studio")]
mod studio;
#[doc(hidden)]
pub mod tools;
mod value;
mod wire;

pub use audit::{Audit, Finding, Gap};
pub use axes::Axes;
pub use bank::{Bank, Encoding, FileSystem, Loader, Sample};
#[cfg(feature = "device")]
pub use clangor_device::{Device, DeviceEvent, devices};
pub use clangor_script::{Diagnostic, Platform, Severity};
pub use engine::{Engine, Timed};
pub use error::Error;
pub use event::{Event, Outcome, Reason, ReloadEvent, SoundEvent, Status};
pub use hrtf::Hrtf;
pub use ids::{BankId, EmitterId, InstanceId};
pub use layout::Layout;
pub use meter::Meter;
pub use music::{BeatEvent, Boundary, MarkerEvent};
pub use name::Name;
pub use play::{Play, Target};
pub use property::Property;
pub use renderer::Renderer;
pub use settings::{Interpolation, Settings, Simd};
pub use shape::Shape;
pub use streaming::Feeder;
pub use value::{Scope, Value};
