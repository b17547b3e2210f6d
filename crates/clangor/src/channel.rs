//! What passes between the game's side and the audio thread. Neither ever waits for the other.

use std::sync::atomic::{AtomicBool, AtomicU32, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use clangor_formats::midi::Message;
use clangor_script::{Boundary, BusControl, Control, Output};
use rtrb::{Consumer, Producer, RingBuffer};

use crate::atlas::Atlas;
use crate::capture::Tray;
use crate::director::{Growth, Succession, Touch, Watch};
use crate::geometry::{Facing, Motion, Vec3};
use crate::mixer::Source;
use crate::name::Key;
use crate::play::WhenFull;
use crate::value::{Datum, Owner};
use crate::{EmitterId, InstanceId, Outcome, Status, Target};

/// Batches that may be on their way at once. With more, the game's calls gather in the next one.
pub(crate) const BATCHES: usize = 32;
/// Reports that one `update` can collect. The director holds back any more.
const REPORTS: usize = 16_384;
/// Problems with streams that may wait for an update.
const PROBLEMS: usize = 256;

/// Everything that the game said before one `update`. Its parts apply in the order of the fields.
/// A spent batch goes back, carrying any memory that the audio thread has finished with.
#[derive(Default)]
pub(crate) struct Batch {
    /// It waits for the block that holds this frame.
    pub due: u64,
    /// Frames of the game's time that it covers.
    pub interval: u32,
    pub growth: Growth,
    pub moves: Vec<Move>,
    /// A new plan always comes with a new atlas.
    pub atlas: Option<Atlas>,
    pub succession: Option<Succession>,
    /// The memory for each set of watchers that it plays, and with a new plan for all that are playing.
    pub watches: Vec<Option<Box<Watch>>>,
    pub commands: Vec<Command>,
    /// The sources that its plays of pushed audio refer to.
    pub pushed: Vec<Arc<Source>>,
}

#[derive(Clone, Copy)]
pub(crate) struct Move {
    pub emitter: EmitterId,
    pub to: Motion,
    /// Frames by which its glide outlasts the batch's, for an emitter that moves less often than the
    /// game updates. `None` for a teleport.
    pub extra_frames: Option<u32>,
}

#[derive(Clone, Copy)]
pub(crate) struct Command {
    /// The frame on which to act, or 0 for at once.
    pub at: u64,
    /// The moment in the music, from that frame on, for which it then waits.
    pub on: Option<Boundary>,
    /// The frames that the change takes, if the game chose.
    pub over: Option<u32>,
    pub order: Order,
}

impl Command {
    pub fn at_once(order: Order) -> Self {
        Self {
            at: 0,
            on: None,
            over: None,
            order,
        }
    }

    /// Whether it needs a place on the agenda.
    pub fn is_timed(&self) -> bool {
        self.at != 0 || self.on.is_some()
    }
}

/// Buses, groups, snapshots, spaces, values and tracks are known by the hashes of their names.
#[derive(Clone, Copy)]
pub(crate) enum Order {
    /// Makes an instance, which waits for an [`Act::Start`] that the director gives it.
    Play(Launch),
    Act(Target, Act),
    /// Gives the play that follows its other controls. They would make every command larger.
    Touch(Touch),
    /// Sets a named value, or forgets it.
    Value(Owner, u32, Option<Datum>),
    Bus(u32, BusControl, f32),
    Meter(u32),
    Focus(bool),
    Snapshot(u32, f32),
    Group(u32, Output, f32),
    SwitchTrack(Key, u32, bool),
    Emitter(EmitterId, Change),
}

/// What can happen to an emitter, besides a move.
#[derive(Clone, Copy)]
pub(crate) enum Change {
    Turn(Facing),
    /// Names its space, or leaves that to the shapes.
    Enter(Option<u32>),
    Occlude(f32),
    Obstruct(f32),
    Listen(bool),
    Remove,
}

#[derive(Clone, Copy)]
pub(crate) enum Act {
    Start,
    Stop,
    /// A stop that lets a piece of music have its least time.
    Withdraw,
    Pause,
    Resume,
    Seek(f64),
    Skip,
    Set(Control, f32),
    Midi(Message),
}

#[derive(Clone, Copy)]
pub(crate) struct Launch {
    pub id: InstanceId,
    pub sound: Key,
    pub supplied: Supplied,
    pub anchor: Anchor,
    /// Gain, pitch and pan.
    pub controls: [f32; 3],

    pub priority: Option<f32>,
    pub skip: Option<f64>,
    pub after: Option<InstanceId>,
    pub is_paused: bool,
    pub when_full: WhenFull,
}

/// What a play brings besides its sound's name.
#[derive(Clone, Copy)]
pub(crate) enum Supplied {
    Nothing,
    /// The file to look for, if there is no such sound.
    Checksum(u32),
    /// An index into [`Batch::pushed`].
    Pushed(u32),
}

/// Where an instance is.
#[derive(Clone, Copy, Default)]
pub(crate) enum Anchor {
    /// At the listener, and 2D unless the sound says otherwise.
    #[default]
    Nowhere,
    Point(Vec3),
    /// An emitter that is removed stays where it was, for as long as it has instances.
    Emitter(EmitterId),
}

/// An event, with names as hashes and 0 for none.
#[derive(Clone, Copy)]
pub(crate) struct Report {
    pub frame: u64,
    pub instance: InstanceId,
    pub parent: Option<InstanceId>,
    pub sound: u32,
    pub news: News,
}

#[derive(Clone, Copy)]
pub(crate) enum News {
    Outcome {
        outcome: Outcome,
        sample: u32,
        rival: u32,
    },
    Beat {
        bar: u32,
        beat: u32,
    },
    Marker(u32),
}

impl Report {
    /// For a play that never became an instance.
    pub fn of_play(frame: u64, instance: InstanceId, sound: u32, outcome: Outcome) -> Self {
        Self {
            frame,
            instance,
            parent: None,
            sound,
            news: News::Outcome {
                outcome,
                sample: 0,
                rival: 0,
            },
        }
    }

    /// The outcome, if it is the last event of one of the game's own plays, and so frees its handle.
    pub fn ending(&self) -> Option<Outcome> {
        match self.news {
            News::Outcome { outcome, .. } if outcome.is_final() && self.parent.is_none() => {
                Some(outcome)
            }
            _ => None,
        }
    }
}

/// What the audio thread last knew of one instance, for the game to read. It is one word, so that its
/// parts always agree: from the top, the frame of the sample, the sample's rate and the status.
#[derive(Default)]
pub(crate) struct Gauge(AtomicU64);

impl Gauge {
    const STATUSES: [Status; 5] = [
        Status::Waiting,
        Status::Audible,
        Status::Virtual,
        Status::Paused,
        Status::Ended,
    ];
    const STATUS_BITS: u32 = 3;
    const RATE_BITS: u32 = 22;

    #[inline]
    pub fn set(&self, status: Status, frame: u64, rate: u32) {
        let rate = u64::from(rate).min((1 << Self::RATE_BITS) - 1);
        self.0.store(
            (frame << Self::RATE_BITS | rate) << Self::STATUS_BITS | status as u64,
            Relaxed,
        );
    }

    pub fn set_status(&self, status: Status) {
        let rest = self.0.load(Relaxed) >> Self::STATUS_BITS;
        self.0
            .store(rest << Self::STATUS_BITS | status as u64, Relaxed);
    }

    pub fn copy(&self, other: &Self) {
        self.0.store(other.0.load(Relaxed), Relaxed);
    }

    /// The status, and the seconds into the sample.
    pub fn get(&self) -> (Status, f64) {
        let split = |word: u64, bits: u32| (word >> bits, word & ((1 << bits) - 1));
        let (rest, status) = split(self.0.load(Relaxed), Self::STATUS_BITS);
        let (frame, rate) = split(rest, Self::RATE_BITS);
        (
            Self::STATUSES[status as usize],
            frame as f64 / rate.max(1) as f64,
        )
    }
}

#[derive(Default)]
pub(crate) struct Shared {
    /// Frames that the renderer has handed out.
    pub delivered: AtomicU64,
    /// The first frame of the next block.
    pub next_block: AtomicU64,
    pub audible: AtomicU32,
    /// Commands with a time that the director has finished with.
    pub timed_done: AtomicU64,
    /// Commands that set a value, that the director has run, and that hold no place in its pool.
    pub values_done: AtomicU64,
    /// Whether a reverb has anything still to give.
    pub is_ringing: AtomicBool,
    /// A second owner for each source that may be in use, so that the audio thread is never the last.
    /// Only the game's side locks it. It is here so that it outlives an engine dropped before its renderer.
    pub sources: Mutex<Kept>,
    /// What has gone wrong with streams, from whichever thread decodes them.
    pub problems: Mutex<Vec<String>>,
    /// What other threads have for a capture.
    pub tray: Tray,
}

#[derive(Default)]
pub(crate) struct Kept {
    pub linked: Vec<Arc<Source>>,
    pub pushed: Vec<Arc<Source>>,
}

impl Shared {
    pub fn tell(&self, problem: String) {
        if let Ok(mut problems) = self.problems.lock()
            && problems.len() < PROBLEMS
        {
            problems.push(problem);
        }
    }
}

pub(crate) struct GameEnd {
    pub batches: Producer<Box<Batch>>,
    pub spent: Consumer<Box<Batch>>,
    pub reports: Consumer<Report>,
    #[cfg(feature = "studio")]
    pub probes: crate::studio::GameProbes,
    pub shared: Arc<Shared>,
}

pub(crate) struct AudioEnd {
    pub batches: Consumer<Box<Batch>>,
    pub spent: Producer<Box<Batch>>,
    pub reports: Producer<Report>,
    #[cfg(feature = "studio")]
    pub probes: crate::studio::AudioProbes,
    pub shared: Arc<Shared>,
}

pub(crate) fn open() -> (GameEnd, AudioEnd) {
    let (send_batches, batches) = RingBuffer::new(BATCHES);
    let (send_spent, spent) = RingBuffer::new(BATCHES);
    let (send_reports, reports) = RingBuffer::new(REPORTS);
    let shared = Arc::<Shared>::default();
    #[cfg(feature = "studio")]
    let (game_probes, audio_probes) = crate::studio::probes();
    (
        GameEnd {
            batches: send_batches,
            spent,
            reports,
            #[cfg(feature = "studio")]
            probes: game_probes,
            shared: shared.clone(),
        },
        AudioEnd {
            batches,
            spent: send_spent,
            reports: send_reports,
            #[cfg(feature = "studio")]
            probes: audio_probes,
            shared,
        },
    )
}
