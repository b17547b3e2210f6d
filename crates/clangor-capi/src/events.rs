//! Events
//!
//! Each play is either refused, or starts and later ends or is stolen. Later versions may add kinds and reasons.

use clangor::tools::foreign::Id;
use clangor::{Event, Outcome, Reason};

use crate::boundary::*;
use crate::handles::*;
use crate::results::*;

/// What happened.
pub type clangor_event_kind = i32;
/// An instance began. It is audible, unless `CLANGOR_EVENT_VIRTUAL` follows.
pub const CLANGOR_EVENT_STARTED: clangor_event_kind = 1;
/// It never began.
pub const CLANGOR_EVENT_REFUSED: clangor_event_kind = 2;
/// It keeps time, but has no voice.
pub const CLANGOR_EVENT_VIRTUAL: clangor_event_kind = 3;
/// It was virtual, and has a voice now.
pub const CLANGOR_EVENT_AUDIBLE: clangor_event_kind = 4;
/// It was ended to make room for its rival.
pub const CLANGOR_EVENT_STOLEN: clangor_event_kind = 5;
/// It is over.
pub const CLANGOR_EVENT_ENDED: clangor_event_kind = 6;
/// The music reached a beat.
pub const CLANGOR_EVENT_BEAT: clangor_event_kind = 7;
/// A sound passed the `Marker` that `text` names.
pub const CLANGOR_EVENT_MARKER: clangor_event_kind = 8;
/// The sound device has gone, or there was none, and `text` says why. The game need do nothing.
#[cfg_attr(not(feature = "device"), expect(dead_code))]
pub const CLANGOR_EVENT_DEVICE_LOST: clangor_event_kind = 9;
/// The device that `text` names is in use again.
#[cfg_attr(not(feature = "device"), expect(dead_code))]
pub const CLANGOR_EVENT_DEVICE_OPENED: clangor_event_kind = 10;
/// A call did nothing because of a bad argument, and `text` says which.
pub const CLANGOR_EVENT_IGNORED: clangor_event_kind = 11;
/// A file could not be streamed, and `text` names it and the cause.
pub const CLANGOR_EVENT_STREAM_PROBLEM: clangor_event_kind = 12;
/// A watched bank has been loaded again. `text` has the errors that edits have brought in, if any.
pub const CLANGOR_EVENT_RELOADED: clangor_event_kind = 13;
/// The capture could not go on, and `text` says why.
pub const CLANGOR_EVENT_CAPTURE_FAILED: clangor_event_kind = 14;

enumeration! {
    /// Why a sound is not heard, or no longer heard.
    pub enum clangor_reason: Option<Reason> {
        CLANGOR_REASON_NONE = 0 => None,
        /// The bank has no sound of that name.
        CLANGOR_REASON_UNKNOWN_SOUND = 1 => Some(Reason::UnknownSound),
        /// Its `PlayInterval` had not passed.
        CLANGOR_REASON_INTERVAL = 2 => Some(Reason::Interval),
        /// It failed the roll for its `PlayProbability`, or for that of the `Variant` that it picked.
        CLANGOR_REASON_PROBABILITY = 3 => Some(Reason::Probability),
        /// Every sample in its list was waiting out an interval of its own.
        CLANGOR_REASON_SAMPLE_INTERVAL = 4 => Some(Reason::SampleInterval),
        /// The chosen sample, patch or song is not loaded, or the sound has no samples.
        CLANGOR_REASON_MISSING_SAMPLE = 5 => Some(Reason::MissingSample),
        /// A `Switch` has no case for the value, and no `Default`.
        CLANGOR_REASON_NO_CASE = 6 => Some(Reason::NoCase),
        /// No zone of the preset answers the note, or there is no such preset.
        CLANGOR_REASON_NO_ZONE = 7 => Some(Reason::NoZone),
        /// The profile's law makes it silent where it is.
        CLANGOR_REASON_OUT_OF_RANGE = 8 => Some(Reason::OutOfRange),
        /// The profile's law does not start a sound that is so quiet and so short.
        CLANGOR_REASON_TOO_FAINT = 9 => Some(Reason::TooFaint),
        /// Another note of its exclusive class was struck.
        CLANGOR_REASON_EXCLUSIVE_CLASS = 10 => Some(Reason::ExclusiveClass),
        /// All the profile's `Voices` were in use by sounds at least as important.
        CLANGOR_REASON_VOICE_LIMIT = 11 => Some(Reason::VoiceLimit),
        /// All the profile's `Instances`, or its `OneShots`, were in use.
        CLANGOR_REASON_INSTANCE_LIMIT = 12 => Some(Reason::InstanceLimit),
        /// All the profile's `Loops` were in use.
        CLANGOR_REASON_LOOP_LIMIT = 13 => Some(Reason::LoopLimit),
        /// The game's window had lost the focus, and the profile does not play in the background.
        CLANGOR_REASON_UNFOCUSED = 14 => Some(Reason::Unfocused),
        /// The sound had its `MaxInstances`.
        CLANGOR_REASON_SOUND_LIMIT = 15 => Some(Reason::SoundLimit),
        /// Its group had its `MaxInstances`.
        CLANGOR_REASON_GROUP_LIMIT = 16 => Some(Reason::GroupLimit),
        /// Its bus, or one above that, had its `MaxInstances`.
        CLANGOR_REASON_BUS_LIMIT = 17 => Some(Reason::BusLimit),
        /// All the profile's `Streams`, `StreamSlots` or `SegmentsAtOnce` were in use by sounds at least as important.
        CLANGOR_REASON_STREAM_LIMIT = 18 => Some(Reason::StreamLimit),
        /// Another `Music` is playing.
        CLANGOR_REASON_OTHER_MUSIC = 19 => Some(Reason::OtherMusic),
        /// A `Music` is waiting out its `MinInactiveTime`.
        CLANGOR_REASON_RESTING = 20 => Some(Reason::Resting),
        /// A stream is being opened at a new place, after a seek or after being virtual.
        CLANGOR_REASON_BUFFERING = 21 => Some(Reason::Buffering),
        /// A stream's audio did not come in time.
        CLANGOR_REASON_UNDERRUN = 22 => Some(Reason::Underrun),
        /// A stream's file could not be read. Another event says why.
        CLANGOR_REASON_STREAM_FAILED = 23 => Some(Reason::StreamFailed),
        /// So many plays were waiting for the renderer that no more could be taken.
        CLANGOR_REASON_OVERLOAD = 24 => Some(Reason::Overload),
        /// An argument was NaN, infinite or out of range.
        CLANGOR_REASON_INVALID_ARGUMENT = 25 => Some(Reason::InvalidArgument),
        /// Its emitter was removed.
        CLANGOR_REASON_EMITTER_REMOVED = 26 => Some(Reason::EmitterRemoved),
        /// It played to its end, or for the time that its layer gives.
        CLANGOR_REASON_FINISHED = 27 => Some(Reason::Finished),
        /// The game stopped it.
        CLANGOR_REASON_STOPPED = 28 => Some(Reason::Stopped),
        /// The game went on to the next track, or the next in its queue.
        CLANGOR_REASON_SKIPPED = 29 => Some(Reason::Skipped),
        /// A new bank no longer has it.
        CLANGOR_REASON_UNLOADED = 30 => Some(Reason::Unloaded),
    }
}

growable! {
    /// Something that happened. Fields that do not apply are 0, or "".
    pub struct clangor_event {
        kind: clangor_event_kind,
        /// When, on the clock of `clangor_get_time`.
        time: f64,
        /// The handle that the play gave. A part of a play, such as a layer, has one of its own, which no call acts on.
        instance: clangor_instance,
        /// For such a part, the handle that the play gave.
        parent: clangor_instance,
        reason: clangor_reason,
        /// The bar of the sample, counted from 0.
        bar: u32,
        /// The beat of that bar, counted from 0.
        beat: u32,
        /// Whether this is the instance's last event.
        is_final: clangor_bool,
        /// The sound that was asked for.
        sound: Text = Text::of(c""),
        /// The sample, segment or track that was chosen.
        sample: Text = Text::of(c""),
        /// The sound that took this one's voice or place.
        rival: Text = Text::of(c""),
        /// What the kind says, or else the reason in words.
        text: Text = Text::of(c""),
    }
}

/// Takes the oldest event that updates have collected, or returns `CLANGOR_NONE`. A game need not read them, and only
/// the latest 65,536 are kept.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_next_event(
    engine: clangor_engine,
    event: Out<clangor_event>,
) -> clangor_result {
    call(|| {
        let fill = event.filler("event")?;
        let event = engine.with(|host| host.engine.next_event().ok_or(Failure::NONE))?;
        Texts::keep(|texts| describe(&event, texts)).map(fill)
    })
}

fn describe(event: &Event, texts: &mut Texts) -> clangor_event {
    let blank = clangor_event::default();
    let bits = |instance| Id::Instance(instance).to_bits();
    let (kind, text) = match event {
        Event::Sound(event) => {
            let outcome = event.outcome();
            return clangor_event {
                kind: kind_of(outcome),
                time: event.time(),
                instance: bits(event.instance()),
                parent: event.parent().map_or(0, bits),
                reason: clangor_reason::of(outcome.reason()),
                is_final: outcome.is_final().into(),
                sound: texts.add(event.sound()),
                sample: event.sample().map_or(blank.sample, |it| texts.add(it)),
                rival: event.rival().map_or(blank.rival, |it| texts.add(it)),
                text: outcome.reason().map_or(blank.text, |it| texts.add(it)),
                ..blank
            };
        }
        Event::Beat(event) => {
            return clangor_event {
                kind: CLANGOR_EVENT_BEAT,
                time: event.time(),
                instance: bits(event.instance()),
                bar: event.bar(),
                beat: event.beat(),
                sound: texts.add(event.sound()),
                ..blank
            };
        }
        Event::Marker(event) => {
            return clangor_event {
                kind: CLANGOR_EVENT_MARKER,
                time: event.time(),
                instance: bits(event.instance()),
                sound: texts.add(event.sound()),
                text: texts.add(event.name()),
                ..blank
            };
        }
        #[cfg(feature = "device")]
        Event::Device(clangor::DeviceEvent::Lost { reason, .. }) => {
            (CLANGOR_EVENT_DEVICE_LOST, texts.add(reason))
        }
        #[cfg(feature = "device")]
        Event::Device(clangor::DeviceEvent::Opened { name, .. }) => {
            (CLANGOR_EVENT_DEVICE_OPENED, texts.add(name))
        }
        Event::Ignored(text) => (CLANGOR_EVENT_IGNORED, texts.add(text)),
        Event::StreamProblem(text) => (CLANGOR_EVENT_STREAM_PROBLEM, texts.add(text)),
        Event::CaptureFailed(text) => (CLANGOR_EVENT_CAPTURE_FAILED, texts.add(text)),
        Event::Reloaded(event) => {
            let errors = Vec::from_iter(event.errors().iter().map(ToString::to_string));
            (CLANGOR_EVENT_RELOADED, texts.add(errors.join("\n")))
        }
        _ => return blank,
    };
    clangor_event {
        kind,
        text,
        ..blank
    }
}

fn kind_of(outcome: Outcome) -> clangor_event_kind {
    match outcome {
        Outcome::Started => CLANGOR_EVENT_STARTED,
        Outcome::Refused(_) => CLANGOR_EVENT_REFUSED,
        Outcome::Virtual(_) => CLANGOR_EVENT_VIRTUAL,
        Outcome::Audible => CLANGOR_EVENT_AUDIBLE,
        Outcome::Stolen(_) => CLANGOR_EVENT_STOLEN,
        Outcome::Ended(_) => CLANGOR_EVENT_ENDED,
        _ => 0,
    }
}
