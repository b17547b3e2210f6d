//! What every format gives the decoder: facts, and a way to decode from any frame.

use std::fmt::Debug;
use std::io;

use crate::input::Input;
use crate::{Info, Samples};

/// A file whose headers have been read.
pub(crate) type Opened = (Info, Box<dyn Stream>);

/// One track of a file.
pub(crate) trait Stream: Send {
    /// Fills the empty `out` with a short run of frames, of which `frame` is one. It is quickest
    /// when `frame` follows the last run. After an error it may be called again.
    fn load(&mut self, input: &mut Input, frame: u64, out: &mut Samples) -> io::Result<Run>;
}

impl Debug for dyn Stream {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("Stream")
    }
}

/// What [`Stream::load`] decoded.
pub(crate) struct Run {
    /// The number of the first frame.
    pub(crate) first: u64,
    /// What could not be decoded, and is silent.
    pub(crate) damage: Option<&'static str>,
}
