//! The game's side. It checks arguments, hands out ids, and sends one batch for each update.
//!
//! | Module | Job |
//! |---|---|
//! | `opening` | Puts an engine and its renderer together |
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
//! | `mishaps` | Reports the calls that come to nothing |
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
mod mishaps;
mod notes;
mod opening;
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
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};

use clangor_dsp::Kernels;

use self::banks::Banks;
use self::clock::Clock;
use self::emitters::Emitters;
use self::handles::Handles;
use self::inbox::Inbox;
pub use self::mishaps::Mishap;
pub(crate) use self::opening::Timing;
use self::outbox::Outbox;
pub(crate) use self::timed::LATEST;
pub use self::timed::Timed;
use crate::audit::Ledger;
use crate::capture::Recorder;
use crate::channel::{Command, GameEnd, Report};
use crate::director::Synths;
use crate::mixer::Racks;
use crate::plan::Plan;
use crate::streaming::Pump;
use crate::{Bank, Diagnostic, EmitterId, Event, Settings};

/// Handles beyond the profile's `Instances`, for plays whose outcome has not come back yet.
const HANDLES_IN_FLIGHT: usize = 4096;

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
