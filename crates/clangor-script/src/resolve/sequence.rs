//! Sequences: notes and controls, at times.

use std::sync::Arc;

use super::{Control, ControlValues};

/// What a `Sequence` plays. Its times are seconds at its written tempo, with its own changes of tempo applied.
#[derive(Clone, Debug)]
pub struct Sequence {
    /// The beats a minute that it begins with. A live `Tempo` scales all its times against this.
    pub tempo: f64,
    /// At least a millisecond, and after every step but those at the very end that release a note.
    pub length: f64,
    /// By time. At one time releases come first, then settings, then notes, each in written order.
    pub steps: Arc<[(f64, Step)]>,
    /// What its settings leave at its end, and so at the start of each later lap.
    pub carried: ControlValues,
}

/// One thing that a sequence does. Each `part` is an index into the sound's [`parts`](super::Sound::parts).
#[derive(Clone, Debug, PartialEq)]
pub enum Step {
    /// Plays a part.
    Strike {
        /// Which.
        part: usize,
        /// What the settings before it in the lap have left, with its own note and velocity on top. Never a `Tempo`.
        controls: ControlValues,
    },
    /// Stops the oldest play of a part that is still held, and that has this note.
    ///
    /// In a loop, a release that would fall past the end is folded back to its time in the next lap.
    Release {
        /// Which.
        part: usize,
        /// The `Note` among its strike's `controls`, rounded.
        note: Option<u8>,
    },
    /// Changes a control of the parts that are playing. It is never `Tempo`.
    Set(Control, f32),
}
