//! The records of a capture. The first is the [`Setup`]. Every other comes before whatever needs it.

use super::Note;
use crate::channel::{Batch, Command, Move};
use crate::mixer::Progress;
use crate::wire::{Format, Wire, put_list, wire_enum, wire_struct};
use crate::{Axes, Hrtf, Interpolation, Layout, Reason, Shape};

pub(super) const FORMAT: Format = Format {
    magic: *b"CLANGCAP",
    version: 1,
    noun: "capture",
};

/// The kinds of record, besides those that hold an asset's bytes.
pub(super) const SETUP: u8 = b'S';
/// An asset's number, and how it is stored.
pub(super) const ASSET: u8 = b'A';
/// A bank. They are numbered from 0.
pub(super) const IMAGE: u8 = b'I';
/// Any number of [`Step`]s.
pub(super) const STEPS: u8 = b'T';

pub(super) struct Setup {
    /// Of the Clangor that wrote it.
    pub version: String,
    /// Whether streams were decoded by a worker, and not in step.
    pub was_live: bool,
    pub rate: u32,
    pub layout: Layout,
    pub hrtf: Option<Hrtf>,
    pub seed: u64,
    pub interpolation: Option<Interpolation>,
    pub axes: Axes,
    pub unit: f32,
    /// The names of the game's own laws.
    pub laws: Vec<String>,
}

pub(crate) enum Step {
    /// A new plan: the numbers of the banks, the profile that gives the loader rules, and the one that mixes.
    Link {
        banks: Vec<usize>,
        linked_as: String,
        profile: String,
    },
    Shapes(u32, Vec<Shape>),
    Batch {
        interval: u32,
        moves: Vec<Move>,
        commands: Vec<Command>,
        pushed: Vec<Feed>,
    },
    /// What the audio thread noted in the block that begins on a frame.
    Note(u64, Note),
    /// Every note before this frame has been written.
    Reached(u64),
    /// The engine was dropped, when its renderer had handed out this many frames.
    End(u64),
    /// Audio for a feed, and its end, with the frame on which the next block was to begin.
    Push {
        feed: u32,
        frame: u64,
        samples: Vec<f32>,
    },
    PushEnd {
        feed: u32,
        frame: u64,
    },
    /// The spelling of a name that was played and that no bank had, and of a value that was set.
    Stranger(String),
    ValueName(String),
    /// A play that never reached the renderer, and a call that did nothing.
    Refusal {
        frame: u64,
        sound: u32,
        cause: Cause,
    },
    Ignored(String),
    /// Why a replay may not be exact.
    Caveat(String),
}

/// One play of pushed audio.
#[derive(Clone, Copy)]
pub(crate) struct Feed {
    pub number: u32,
    pub rate: u32,
    pub channels: usize,
    pub upmixes: bool,
}

/// The reasons for which the game's side refuses a play.
#[derive(Clone, Copy)]
pub(crate) enum Cause {
    InvalidArgument,
    EmitterRemoved,
    Overload,
}

impl Cause {
    pub fn of(reason: Reason) -> Self {
        match reason {
            Reason::EmitterRemoved => Self::EmitterRemoved,
            Reason::Overload => Self::Overload,
            _ => Self::InvalidArgument,
        }
    }

    pub fn reason(self) -> Reason {
        match self {
            Self::InvalidArgument => Reason::InvalidArgument,
            Self::EmitterRemoved => Reason::EmitterRemoved,
            Self::Overload => Reason::Overload,
        }
    }
}

/// Writes a [`Step::Batch`] with no copy of its lists.
pub(super) fn put_batch(batch: &Batch, pushed: &[Feed], out: &mut Vec<u8>) {
    out.push(2);
    batch.interval.put(out);
    put_list(&batch.moves, out);
    put_list(&batch.commands, out);
    put_list(pushed, out);
}

wire_struct!(Setup {
    version,
    was_live,
    rate,
    layout,
    hrtf,
    seed,
    interpolation,
    axes,
    unit,
    laws
});
wire_struct!(Feed {
    number,
    rate,
    channels,
    upmixes
});
wire_struct!(Progress {
    end,
    is_complete,
    has_failed
});
wire_enum!(Step {
    0 => Link { banks, linked_as, profile }, 1 => Shapes(space, shapes), 2 => Batch { interval, moves, commands, pushed },
    3 => Note(frame, note), 4 => Reached(frame), 5 => End(frames), 6 => Push { feed, frame, samples },
    7 => PushEnd { feed, frame }, 8 => Stranger(name), 9 => ValueName(name), 10 => Refusal { frame, sound, cause },
    11 => Ignored(message), 12 => Caveat(message),
});
wire_enum!(Note { 0 => Batch, 1 => Answer, 2 => Tape(look, progress), 3 => Sum(sum) });
wire_enum!(Cause { 0 => InvalidArgument, 1 => EmitterRemoved, 2 => Overload });
wire_enum!(Layout { 0 => Mono, 1 => Stereo, 2 => Quad, 3 => Surround50, 4 => Surround51, 5 => Surround71, 6 => Binaural });
wire_enum!(Interpolation { 0 => Sinc, 1 => Cubic, 2 => Linear, 3 => Gaussian });
