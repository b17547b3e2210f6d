//! Clangor's reader for the SoundFL language: text in, checked definitions and diagnostics out.
//!
//! This crate is internal to Clangor and does no file I/O. [`Config::read`] takes one file as far
//! as it can go alone, and [`resolve`] joins any number of them into [`Definitions`].
//!
//! | Module | Job |
//! |---|---|
//! | `encoding` | Bytes to text, however the file was saved |
//! | `span`, `symbol` | Places in a file, and names compared by hash |
//! | `diagnostic`, `suggest`, `tally`, `repeats` | Problems, "did you mean", and one report for many uses |
//! | `platform` | Platforms and `#ifplatform` blocks |
//! | `syntax` | Text to statements, recovering from slips |
//! | `schema` | The tables of kinds and properties |
//! | `check`, `arguments`, `config` | Statements to settings that fit the tables |
//! | `rules` | The two sets of loader rules |
//! | `resolve` | Names, inheritance and the typed definitions |
//! | `sound_kind` | The kinds that can be played, and the prefixes that choose one |
//! | `listing` | Any object as plain data |
//! | `mending` | The last good version of a definition, in place of one saved with errors |
//! | `sample_list` | Sample lists and stream lists |
//! | `req` | `.req` files, which give levels their contents and order |
//! | `munged`, `names` | Munged configs back to text, and hashes back to names |

mod arguments;
mod check;
mod config;
mod diagnostic;
mod encoding;
mod listing;
mod mending;
mod munged;
mod names;
mod platform;
mod repeats;
mod req;
mod resolve;
mod rules;
mod sample_list;
mod schema;
mod sound_kind;
mod span;
mod suggest;
mod symbol;
mod syntax;
mod tally;

pub use config::Config;
pub use diagnostic::{Diagnostic, Severity};
pub use encoding::composed;
pub use listing::Data;
pub use mending::{Faults, Patchwork, Text, mend};
pub use munged::MungedText;
pub use names::Names;
pub use platform::{Platform, UnknownPlatform};
pub use req::{Required, read_req};
pub use resolve::{
    Action, Adjustment, Boundary, Bus, BusControl, Combine, Component, Compression, Cone, Constant,
    Control, ControlValues, Cue, CutoffCurve, Cycle, Deed, Deeds, Definitions, Ducking,
    DuckingRule, Falloff, Foley, Graph, Group, Interpolation, Language, Limit, Mapping, Marker,
    Midi, Mixer, Object, Output, Part, Patch, Piece, Profile, Region, ReverbPreset, Rivalry, Rule,
    SampleChoice, SampleKey, Scene, Sequence, Shape, Sink, Snapshot, Sound, Space, Speaker, Stage,
    Steal, Step, Surface, Target, Tempo, Value, VoicePolicy, Watcher, Watchers, Writer, resolve,
    resolve_with, rules_of,
};
pub use rules::Rules;
pub use sample_list::{
    ListEntry, has_audio_extension, read_quad_list, read_sample_list, unplayed_resampling,
};
pub use schema::reference_tables;
pub use sound_kind::{SoundKind, split_kind};
pub use span::{LARGEST_TEXT, Span};
pub use suggest::{Suggester, nearest};
pub use symbol::{Symbol, hash};
pub use tally::Tally;
