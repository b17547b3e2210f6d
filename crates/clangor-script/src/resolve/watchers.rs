//! Watchers: sounds that follow a game's values.

use std::sync::Arc;

use super::{Control, Value};
use crate::{Span, Symbol};

/// What a `Watchers` holds. Its splitters are gone: each use of one has become a use of each of its targets.
#[derive(Clone, Debug)]
pub struct Watchers {
    /// In written order. A `State` is one for each `Enter` and `Leave` in it.
    pub watchers: Vec<Watcher>,
    /// Each comes before any that it feeds.
    pub mixers: Vec<Mixer>,
    /// Each pair that writes one control or input, where at least one of the two is a scale or a mixer.
    /// Only the first 1,024 are kept.
    pub rivals: Vec<Rivalry>,
}

/// One rule about one value.
#[derive(Clone, Debug)]
pub struct Watcher {
    /// How a report names it, such as `Match("lock", 1)` or `State("gait") Enter(3)`.
    pub label: String,
    /// Where it is written.
    pub span: Span,
    /// The name of the value that it reads.
    pub value: Symbol,
    /// The seconds of its running average, or 0.
    pub smoothing: f32,
    /// What it does.
    pub rule: Rule,
}

/// When a watcher acts, and how.
#[derive(Clone, Debug)]
pub enum Rule {
    /// `Match`: when the value becomes this, or is this at the first look.
    Match(Value, Deeds),
    /// `Enter`: when it changes to this from something else.
    Enter(Value, Deeds),
    /// `Leave`: when it changes from this to something else.
    Leave(Value, Deeds),
    /// `Trigger`
    Trigger {
        /// It rises when the value is strictly above this.
        threshold: f32,
        /// It falls when the value is no more than `threshold` less this.
        hysteresis: f32,
        /// `Rise`
        rise: Deeds,
        /// `Fall`
        fall: Deeds,
    },
    /// `Delta`: when it differs by more than this from what it was the last time, or at the first look.
    Delta(f32, Deeds),
    /// `Scale`, or with a component `MotionScale`.
    Scale {
        /// The part of a vector that it reads.
        component: Option<Component>,
        /// Two different values of the input, in either order.
        range: [f32; 2],
        /// What it drives, and the value at each end of `range`.
        drives: Vec<(Sink, [f32; 2])>,
    },
}

/// One number from a vector.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Component {
    /// `"x"`, `"y"` or `"z"`, as 0 to 2.
    Axis(usize),
    /// `"length"`
    Length,
}

/// What a watcher does when it fires, in written order.
pub type Deeds = Arc<[Deed]>;

/// One action of a watcher. Each `usize` is an index into the sound's [`parts`](super::Sound::parts).
#[derive(Clone, Debug)]
pub enum Deed {
    /// `Play`
    Play(usize),
    /// `PlayAt`, with the name of the vector that gives the place, or else where the emitter is.
    PlayAt(usize, Option<Symbol>),
    /// `Stop`, with the seconds of its fade.
    Stop(usize, Option<f32>),
    /// `Set`
    Set(Sink, f32),
}

/// Something that can be written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Sink {
    /// A control of the part with this index.
    Control(usize, Control),
    /// An index into [`Watchers::mixers`], and one into that mixer's inputs.
    Input(usize, usize),
}

/// Remembers several inputs, and writes one value made from them all.
#[derive(Clone, Debug)]
pub struct Mixer {
    /// Its name.
    pub name: Symbol,
    /// The name of each input, and its value until it is written. There is at least one.
    pub inputs: Vec<(Symbol, f32)>,
    /// How they are made one.
    pub combine: Combine,
    /// What it writes.
    pub outputs: Vec<Sink>,
}

/// The values of `Combine`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Combine {
    /// `"sum"`
    Sum,
    /// `"product"`
    Product,
    /// `"min"`
    Min,
    /// `"max"`
    Max,
    /// `"average"`
    Average,
}

/// Two writers of one thing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rivalry {
    /// What they write.
    pub sink: Sink,
    /// Who they are.
    pub writers: [Writer; 2],
}

/// Something that writes a [`Sink`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Writer {
    /// An index into [`Watchers::watchers`].
    Watcher(usize),
    /// An index into [`Watchers::mixers`].
    Mixer(usize),
}
