//! The game's side. It checks arguments, hands out ids, and sends one batch for each update.
//!
//! | Module | Job |
//! |---|---|
//! | `banks` | Calls that load and unload banks, and switch profile |
//! | `device` | Opens a sound device, and answers for it |
//! | `sounds` | Calls that play sounds and act on them |
//! | `timed`, `plays` | Checks those calls, and turns them into commands |
//! | `notes` | Calls for patches, sequences and MIDI |
//! | `world` | Calls that place emitters and listeners |
//! | `spaces` | Calls that say what lies between them |
//! | `values` | Calls that set named values |
//! | `buses` | Calls that change the mix: buses, snapshots and groups |
//! | `lookups` | Calls that find the sound for a footstep or a trigger region |
//! | `queries` | Calls that ask what happened |
//! | `studio` | Opens the studio, and answers it on each update |
//! | `emitters`, `handles` | Ids, and what is known about each |
//! | `pace` | Velocities, from moves |
//! | `clock` | The time between updates |
//! | `outbox`, `coalesce` | Batches on their way out |
//! | `inbox` | Events that have come back |
//! | `reloading` | Banks whose files have been saved |
//! | `capturing` | What a capture takes, and what a replay gives |

mod banks;
mod buses;
mod capturing;
mod clock;
mod coalesce;
#[cfg(feature = "device")]
mod device;
mod emitters;
mod handles;
mod inbox;
mod lookups;
mod notes;
mod outbox;
mod pace;
mod plays;
mod queries;
#[cfg(feature = "watch")]
mod reloading;
mod sounds;
mod spaces;
#[cfg(feature = "studio")]
mod studio;
mod timed;
mod values;
mod world;

use std::collections::BTreeSet;
use std::fmt;
use std::hash::{BuildHasher, RandomState};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};

use clangor_dsp::Kernels;

use self::banks::Banks;
use self::clock::Clock;
use self::emitters::Emitters;
use self::handles::Handles;
use self::inbox::Inbox;
use self::outbox::{FIRST_AGENDA, FIRST_EMITTERS, FIRST_VALUES, Outbox};
pub(crate) use self::timed::LATEST;
pub use self::timed::Timed;
use crate::audit::Ledger;
use crate::capture::{Log, Recorder, Script, Step};
use crate::channel::{self, Command, GameEnd, Report};
use crate::director::{Agenda, BodyTable, Director, Instances, Pools, Synths, ValuePool};
use crate::mixer::{Mixer, Racks, Voices};
use crate::plan::Plan;
use crate::streaming::{Pump, Supply};
use crate::tools::foreign::Mishap;
use crate::{Bank, Diagnostic, EmitterId, Error, Event, Renderer, Settings};

/// Handles beyond the profile's `Instances`, for plays whose outcome has not come back yet.
const HANDLES_IN_FLIGHT: usize = 4096;

/// What decides when a stream's frames come.
pub(crate) enum Timing {
    /// A worker thread, or the game's updates.
    Live,
    /// The renderer's need.
    InStep,
    /// A capture. The log takes the checksums that are compared with it.
    Scripted(Script, Log),
}

/// Where the game says what happened, and where.
///
/// Calls gather until [`update`](Self::update), and then take effect together. None of them waits for
/// the audio thread, and a bad argument or a stale handle affects that call only.
pub struct Engine {
    settings: Settings,
    banks: Banks,
    /// All of them, as one.
    bank: Bank,
    /// The profile whose loader rules apply to every bank: the one that the engine was opened with.
    linked_as: String,
    plan: Arc<Plan>,
    diagnostics: Vec<Diagnostic>,
    emitters: Emitters,
    /// Besides the first.
    listeners: Vec<EmitterId>,
    /// The hashes of the trigger groups that are switched off.
    disabled_groups: BTreeSet<u32>,
    handles: Handles,
    clock: Clock,
    outbox: Outbox,
    inbox: Inbox,
    pub(crate) ledger: Ledger,
    /// The last call that came to nothing, for callers that want a result from each.
    pub(crate) mishap: Option<Mishap>,
    channel: GameEnd,
    #[cfg(feature = "device")]
    output: Option<clangor_device::Output>,
    /// Where no thread decodes streams.
    pump: Option<Arc<Mutex<Pump>>>,
    /// After the output, so that it is dropped when the renderer has stopped.
    recorder: Option<Box<Recorder>>,
    /// Until the renderer has been sent its synthesizers and their effects.
    kernels_for_racks: Option<Kernels>,
    #[cfg(feature = "studio")]
    studio: Option<Box<crate::studio::Studio>>,
}

impl Engine {
    /// An engine whose [`Renderer`] the game calls from its own audio callback.
    ///
    /// # Errors
    /// If a setting is out of range or names an unknown profile.
    pub fn with_renderer(bank: Bank, settings: Settings) -> Result<(Self, Renderer), Error> {
        Self::assemble(bank, None, settings, Timing::Live, Ledger::default())
    }

    /// An engine for which time passes only as its [`Renderer`] is called. The same calls then give the
    /// same bytes, on any machine: streams are decoded in step, and are never late.
    ///
    /// # Errors
    /// As for [`with_renderer`](Self::with_renderer).
    pub fn offline(bank: Bank, settings: Settings) -> Result<(Self, Renderer), Error> {
        Self::assemble(bank, None, settings, Timing::InStep, Ledger::default())
    }

    /// Its audit goes on from `ledger`. The loader rules are those of `linked_as`, or else of the profile that mixes.
    pub(crate) fn assemble(
        bank: Bank,
        linked_as: Option<String>,
        settings: Settings,
        timing: Timing,
        mut ledger: Ledger,
    ) -> Result<(Self, Renderer), Error> {
        let kernels = settings.check()?;
        let linked_as = linked_as
            .or_else(|| settings.profile.clone())
            .unwrap_or_else(|| bank.profile().into());
        let (plan, diagnostics) = Plan::link(
            bank.resolve(&linked_as),
            &settings,
            &linked_as,
            None,
            &mut ledger,
        )?;
        let plan = Arc::new(plan);
        let (channel, audio_end) = channel::open();
        let (shared, is_offline) = (channel.shared.clone(), !matches!(timing, Timing::Live));
        let seed = settings.seed.unwrap_or_else(|| {
            if is_offline {
                0
            } else {
                RandomState::new().hash_one(())
            }
        });
        let (supply, mut log) = match timing {
            Timing::InStep => (Supply::in_step(shared), Log::default()),
            Timing::Scripted(script, log) => (Supply::scripted(shared, script), log),
            Timing::Live if !(cfg!(feature = "threads") && settings.has_stream_thread) => {
                (Supply::pumped(shared), Log::default())
            }
            Timing::Live => {
                let failure =
                    |cause| Error::new(format!("cannot start the streaming thread: {cause}"));
                (
                    Supply::from_worker(shared).map_err(failure)?,
                    Log::default(),
                )
            }
        };
        let (pump, mut recorder) = (supply.pump(), None);
        if let Some(path) = settings
            .capture
            .as_ref()
            .filter(|_| cfg!(feature = "capture"))
        {
            let started =
                Recorder::start(path, &settings, seed, !is_offline, channel.shared.clone())?;
            (recorder, log) = (Some(Box::new(started.0)), started.1);
        }
        let mut handles = Handles::new();
        let pools = Pools {
            instances: Instances::new(handles.grow(handles_for(&plan))),
            voices: Voices::new(plan.profile.voices as usize, plan.head.as_deref()),
            bodies: BodyTable::new(FIRST_EMITTERS),
            values: ValuePool::new(FIRST_VALUES),
            agenda: Agenda::new(FIRST_AGENDA),
        };
        let director = Director::new(
            plan.clone(),
            kernels,
            settings.rate,
            seed,
            pools,
            supply,
            log,
        );
        let renderer = Renderer::new(
            audio_end,
            director,
            Mixer::new(kernels, settings.rate, settings.layout, plan.head.clone()),
        );

        let clock = Clock::new(is_offline);
        let mut inbox = Inbox::default();
        inbox.learn_names(&plan);
        let (emitters, outbox) = (Emitters::new(), Outbox::new(plan.clone(), &channel));
        let mut engine = Self {
            settings,
            banks: Banks::new(bank.clone()),
            bank,
            linked_as,
            plan,
            diagnostics,
            emitters,
            listeners: Vec::new(),
            disabled_groups: BTreeSet::new(),
            handles,
            clock,
            outbox,
            inbox,
            ledger,
            mishap: None,
            channel,
            #[cfg(feature = "device")]
            output: None,
            pump,
            recorder,
            kernels_for_racks: Some(kernels),
            #[cfg(feature = "studio")]
            studio: None,
        };
        engine.record_link();
        engine.watch_bank(0)?;
        Ok((engine, renderer))
    }

    /// Sends the calls made since the last update, and collects events. Call it once a frame.
    ///
    /// Movement is spread across the time between updates, and velocities come from it. A live engine
    /// measures that time by the wall clock, and an offline one by the audio rendered.
    pub fn update(&mut self) {
        self.update_for(None, 0);
    }

    /// Like [`update`](Self::update), with the game's own length for the frame. Doppler is then exact
    /// however unevenly frames come.
    pub fn update_after(&mut self, seconds: f64) {
        let seconds = self.checked("update_after", seconds, 0.0..=timed::LATEST);
        self.update_for(seconds, 0);
    }

    /// Opens and decodes streams, where there is no [thread](Settings::stream_thread) for that. Otherwise it does nothing.
    ///
    /// Each [`update`](Self::update) does this too. Call it during any work that keeps the game from updating for more
    /// than a few tenths of a second.
    pub fn pump_streams(&mut self) {
        if let Some(Ok(mut pump)) = self.pump.as_deref().map(Mutex::lock) {
            while pump.turn() {}
        }
    }

    /// Sends a batch that the renderer holds until the block with frame `due`.
    pub(crate) fn update_for(&mut self, seconds: Option<f64>, due: u64) {
        #[cfg(feature = "watch")]
        self.take_revisions();
        self.pump_streams();
        self.collect();
        #[cfg(feature = "studio")]
        self.serve_studio();
        let rendered = self.channel.shared.delivered.load(Relaxed) as f64 / self.rate_f64();
        self.clock.advance(seconds, rendered);
        if self.outbox.can_send() {
            let (tick, rate) = (self.clock.tick(), self.rate_f64());
            let batch = &mut self.outbox.open;
            (batch.due, batch.interval) = (due, (tick.interval * rate).round() as u32);
            self.emitters.seal(
                tick,
                rate,
                self.plan.profile.speed_of_sound,
                &mut batch.moves,
            );
            self.send(self.emitters.extent());
        }
        self.update_capture();
    }

    /// Sends the open batch, which may refer to this many emitters' slots.
    fn send(&mut self, emitters: usize) {
        if self.plan.instruments.has_fonts()
            && let Some(kernels) = self.kernels_for_racks.take()
        {
            self.outbox.open.growth.instruments =
                Some((Synths::new(), Racks::new(kernels, self.settings.rate)));
        }
        self.outbox.send(
            &mut self.channel,
            &self.plan,
            emitters,
            self.recorder.as_deref_mut(),
        );
    }

    /// Takes in what the renderer and the device have sent. Returns whether another batch could go.
    pub(crate) fn collect(&mut self) -> bool {
        self.outbox.collect(&mut self.channel);
        // Only those that are there now, since the renderer may go on adding more.
        for _ in 0..self.channel.reports.slots() {
            let Ok(report) = self.channel.reports.pop() else {
                break;
            };
            if report.ending().is_some() {
                self.outbox.forget(report.instance);
                if let Some(emitter) = self.handles.release(report.instance) {
                    self.emitters.note_end(emitter);
                }
            }
            self.take_report(report);
        }
        if let Ok(mut problems) = self.channel.shared.problems.try_lock() {
            problems
                .drain(..)
                .for_each(|problem| self.inbox.add(Event::StreamProblem(problem)));
        }
        #[cfg(feature = "device")]
        while let Some(event) = self.output.as_mut().and_then(|output| output.next_event()) {
            self.inbox.add(Event::Device(event));
        }
        self.outbox.can_send()
    }

    fn take_report(&mut self, report: Report) {
        self.ledger.note_report(&report);
        self.inbox.add_report(report);
    }

    fn push(&mut self, command: Command) {
        self.outbox.push(command, &self.emitters);
    }

    fn rate_f64(&self) -> f64 {
        self.settings.rate.into()
    }

    /// Tells the game that a call did nothing.
    #[cold]
    fn ignore(&mut self, call: &str, cause: impl fmt::Display) {
        let message = format!("`{call}` was ignored: {cause}");
        self.record(|recorder| recorder.step(Step::Ignored(message.clone())));
        self.mishap = Some(Mishap::Ignored(message.clone()));
        self.inbox.add(Event::Ignored(message));
    }

    /// `value`, if it is in range.
    fn checked<T: PartialOrd + fmt::Display>(
        &mut self,
        call: &str,
        value: T,
        range: std::ops::RangeInclusive<T>,
    ) -> Option<T> {
        if !range.contains(&value) {
            self.ignore(
                call,
                format_args!("{value} is not from {} to {}", range.start(), range.end()),
            );
            return None;
        }
        Some(value)
    }
}

fn handles_for(plan: &Plan) -> usize {
    plan.profile.instances as usize + HANDLES_IN_FLIGHT
}

impl fmt::Debug for Engine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Engine")
            .field("settings", &self.settings)
            .field("time", &self.time())
            .finish_non_exhaustive()
    }
}
