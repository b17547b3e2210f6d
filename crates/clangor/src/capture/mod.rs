//! Records a run, so that it can be rendered again to the same bytes.
//!
//! The output is a function of the banks, the settings, the batches, the block that took each batch, and how far each
//! tape was written in each block. A capture holds those. It holds the audio that was asked for as well, so that it
//! does not depend on files that may since have been edited.
//!
//! | Module | Thread | Job |
//! |---|---|---|
//! | `format`, `commands` | | What the file holds |
//! | `log` | audio | Notes when things came, and sums the output |
//! | `tray` | any | Takes pushed audio, and the streams that are opened |
//! | `recorder` | game | Gathers those and the batches, on each update |
//! | `scribe`, `needs` | own | Writes the file, with the audio that the commands need |
//! | `reader` | | Checks a file, and finds where it is cut |
//! | `replay`, `script` | | Drives an engine from it |
//! | `ids` | | Keeps its handles apart when edited sounds last longer than they did |

mod commands;
mod format;
mod ids;
mod log;
mod needs;
mod reader;
mod recorder;
mod replay;
mod scribe;
mod script;
mod tray;

pub(crate) use self::format::Step;
pub(crate) use self::log::{Log, Note};
pub use self::reader::{Capture, is_capture};
pub(crate) use self::recorder::Recorder;
pub use self::replay::{Changes, Likeness, Replay};
pub(crate) use self::script::Script;
pub(crate) use self::tray::{Tap, Tray};
