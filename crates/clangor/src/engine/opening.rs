//! Puts an engine and its renderer together.

use std::collections::BTreeSet;
use std::hash::{BuildHasher, RandomState};
use std::sync::Arc;

use super::outbox::{FIRST_AGENDA, FIRST_EMITTERS, FIRST_VALUES, Outbox};
use super::{Banks, Clock, Emitters, Engine, Handles, Inbox, handles_for};
use crate::audit::Ledger;
use crate::capture::{Log, Recorder, Script};
use crate::director::{Agenda, BodyTable, Director, Instances, Pools, ValuePool};
use crate::mixer::{Mixer, Voices};
use crate::plan::Plan;
use crate::streaming::Supply;
use crate::{Bank, Error, Renderer, Settings, channel};

/// What decides when a stream's frames come.
pub(crate) enum Timing {
    /// A worker thread, or the game's updates.
    Live,
    /// The renderer's need.
    InStep,
    /// A capture. The log takes the checksums that are compared with it.
    Scripted(Script, Log),
}

/// Opening an engine without a sound device.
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
}
