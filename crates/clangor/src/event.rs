//! What the engine tells the game.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::{BeatEvent, Diagnostic, InstanceId, MarkerEvent, Name};

/// Something that happened. See [`Engine::next_event`](crate::Engine::next_event).
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Event {
    /// A sound started, was refused, lost or gained its voice, or ended.
    Sound(SoundEvent),
    /// The music reached a beat.
    Beat(BeatEvent),
    /// A sound passed a `Marker`.
    Marker(MarkerEvent),
    /// The sound device went away or came back. The game need do nothing.
    #[cfg(feature = "device")]
    Device(crate::DeviceEvent),
    /// A call did nothing because of a bad argument, such as NaN or an unknown bus. The text says which.
    Ignored(String),
    /// A file could not be streamed, or is damaged. The text names it and the cause.
    StreamProblem(String),
    /// A watched bank's files were saved, and it has been loaded again.
    Reloaded(ReloadEvent),
    /// The [capture](crate::Settings::capture) could not go on, and the text says why. What it has so far can be replayed.
    CaptureFailed(String),
}

impl Event {
    /// When it happened, if it is an event of the mix.
    pub(crate) fn time_mut(&mut self) -> Option<&mut f64> {
        match self {
            Self::Sound(event) => Some(&mut event.time),
            Self::Beat(event) => Some(&mut event.time),
            Self::Marker(event) => Some(&mut event.time),
            _ => None,
        }
    }
}

/// What came of saving a watched bank's files.
#[derive(Clone, Debug)]
pub struct ReloadEvent {
    pub(crate) files: Vec<PathBuf>,
    pub(crate) errors: Vec<Diagnostic>,
}

impl ReloadEvent {
    /// The files that were saved, added or removed.
    pub fn files(&self) -> impl ExactSizeIterator<Item = &Path> {
        self.files.iter().map(PathBuf::as_path)
    }

    /// The errors that edits have brought in, and that are yet to be mended.
    /// [`Engine::diagnostics`](crate::Engine::diagnostics) also has those that the bank began with, and warnings.
    pub fn errors(&self) -> &[Diagnostic] {
        &self.errors
    }
}

/// A step in the life of one instance.
///
/// Each play is either refused, or starts and later ends or is stolen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Outcome {
    /// It began. It is audible, unless [`Outcome::Virtual`] follows.
    Started,
    /// It never began.
    Refused(Reason),
    /// It keeps time, but has no voice.
    Virtual(Reason),
    /// It was virtual, and has a voice now.
    Audible,
    /// It was ended to make room for its [`rival`](SoundEvent::rival).
    Stolen(Reason),
    /// It is over.
    Ended(Reason),
}

impl Outcome {
    /// Whether this is the instance's last event.
    pub fn is_final(self) -> bool {
        matches!(self, Self::Refused(_) | Self::Stolen(_) | Self::Ended(_))
    }

    /// Why, where there is more than one possible cause.
    pub fn reason(self) -> Option<Reason> {
        match self {
            Self::Started | Self::Audible => None,
            Self::Refused(why) | Self::Virtual(why) | Self::Stolen(why) | Self::Ended(why) => {
                Some(why)
            }
        }
    }
}

/// Why a sound is not heard, or no longer heard.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Reason {
    /// The bank has no sound of that name.
    UnknownSound,
    /// Its `PlayInterval` had not passed.
    Interval,
    /// It failed the roll for its `PlayProbability`, or for that of the `Variant` that it picked.
    Probability,
    /// Every sample in its list was waiting out an interval of its own.
    SampleInterval,
    /// The chosen sample, patch or song is not loaded, or the sound has no samples.
    MissingSample,
    /// A `Switch` has no case for the value, and no `Default`.
    NoCase,
    /// No zone of the preset answers the note, or there is no such preset.
    NoZone,
    /// The profile's law makes it silent where it is.
    OutOfRange,
    /// The profile's law does not start a sound that is so quiet and so short.
    TooFaint,
    /// Another note of its exclusive class was struck.
    ExclusiveClass,
    /// All the profile's `Voices` were in use by sounds at least as important.
    VoiceLimit,
    /// All the profile's `Instances`, or its `OneShots`, were in use.
    InstanceLimit,
    /// All the profile's `Loops` were in use.
    LoopLimit,
    /// The game's window had lost the focus, and the profile does not play in the background.
    Unfocused,
    /// The sound had its `MaxInstances`.
    SoundLimit,
    /// Its group had its `MaxInstances`.
    GroupLimit,
    /// Its bus, or one above that, had its `MaxInstances`.
    BusLimit,
    /// All the profile's `Streams`, `StreamSlots` or `SegmentsAtOnce` were in use by sounds at least as important.
    StreamLimit,
    /// Another `Music` is playing.
    OtherMusic,
    /// A `Music` is waiting out its `MinInactiveTime`.
    Resting,
    /// A stream is being opened at a new place, after a seek or after being virtual.
    Buffering,
    /// A stream's audio did not come in time.
    Underrun,
    /// A stream's file could not be read. An [`Event::StreamProblem`] says why.
    StreamFailed,
    /// So many plays were waiting for the renderer that no more could be taken.
    Overload,
    /// An argument was NaN, infinite or out of range.
    InvalidArgument,
    /// Its emitter was removed.
    EmitterRemoved,
    /// It played to its end, or for the time that its layer gives.
    Finished,
    /// The game stopped it.
    Stopped,
    /// The game went on to the next track, or the next in its queue.
    Skipped,
    /// A new bank no longer has it.
    Unloaded,
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::UnknownSound => "unknown sound",
            Self::Interval => "interval",
            Self::Probability => "probability",
            Self::SampleInterval => "sample interval",
            Self::MissingSample => "missing sample",
            Self::NoCase => "no case",
            Self::NoZone => "no zone",
            Self::TooFaint => "too faint",
            Self::ExclusiveClass => "exclusive class",
            Self::OutOfRange => "out of range",
            Self::VoiceLimit => "voice limit",
            Self::InstanceLimit => "instance limit",
            Self::LoopLimit => "loop limit",
            Self::Unfocused => "unfocused",
            Self::SoundLimit => "sound limit",
            Self::GroupLimit => "group limit",
            Self::BusLimit => "bus limit",
            Self::StreamLimit => "stream limit",
            Self::OtherMusic => "other music",
            Self::Resting => "resting",
            Self::Buffering => "buffering",
            Self::Underrun => "underrun",
            Self::StreamFailed => "stream failed",
            Self::Skipped => "skipped",
            Self::Overload => "overload",
            Self::InvalidArgument => "invalid argument",
            Self::EmitterRemoved => "emitter removed",
            Self::Finished => "finished",
            Self::Stopped => "stopped",
            Self::Unloaded => "unloaded",
        })
    }
}

/// What an instance is doing. See [`Engine::status`](crate::Engine::status).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Status {
    /// Its start has not come yet, or its stream is not yet ready.
    Waiting,
    /// It has a voice.
    Audible,
    /// It keeps time, but has no voice.
    Virtual,
    /// Its playhead is held.
    Paused,
    /// It was refused, or is over.
    Ended,
}

/// A name whose text is shared, so that an event borrows nothing from the engine.
#[derive(Clone)]
pub(crate) struct Spelling {
    pub hash: u32,
    pub text: Option<Arc<str>>,
}

impl Spelling {
    pub fn name(&self) -> Name<'_> {
        Name::from_hash(self.hash, self.text.as_deref().unwrap_or_default())
    }
}

impl fmt::Debug for Spelling {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.name().fmt(f)
    }
}

/// An [`Outcome`], with when it happened and to what.
#[derive(Clone, Debug)]
pub struct SoundEvent {
    pub(crate) time: f64,
    pub(crate) instance: InstanceId,
    pub(crate) parent: Option<InstanceId>,
    pub(crate) outcome: Outcome,
    pub(crate) sound: Spelling,
    pub(crate) sample: Option<Spelling>,
    pub(crate) rival: Option<Spelling>,
}

impl SoundEvent {
    /// When, on the clock of [`Engine::time`](crate::Engine::time).
    pub fn time(&self) -> f64 {
        self.time
    }

    /// For a part of a play, such as a layer, a track, a zone or a watcher's sound, the handle that the play returned.
    pub fn parent(&self) -> Option<InstanceId> {
        self.parent
    }

    /// The handle that the play returned. A part has one of its own, which no call acts on.
    pub fn instance(&self) -> InstanceId {
        self.instance
    }

    /// What happened, and why.
    pub fn outcome(&self) -> Outcome {
        self.outcome
    }

    /// The sound that was asked for.
    pub fn sound(&self) -> Name<'_> {
        self.sound.name()
    }

    /// The sample, segment or track, if one was chosen.
    pub fn sample(&self) -> Option<Name<'_>> {
        self.sample.as_ref().map(Spelling::name)
    }

    /// The sound that took this one's voice or place.
    pub fn rival(&self) -> Option<Name<'_>> {
        self.rival.as_ref().map(Spelling::name)
    }
}
