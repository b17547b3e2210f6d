use std::thread;
use std::time::Duration;

use clangor_dsp::BLOCK;
use clangor_script::{Scene, Symbol};

use super::performer::Performer;
use crate::{Bank, Engine, Error, Event, Settings, Target};

/// Seconds of the scene that are sent ahead of the renderer, so that this thread may be late.
const LEAD: f64 = 0.15;
/// The same for a bank that is watched, whose edits must wait behind what has been sent.
const WATCHING_LEAD: f64 = 0.05;
const NAP: Duration = Duration::from_millis(5);

/// A scene played through a sound device. It sounds exactly as its [`Take`](super::Take) does.
pub struct Show {
    engine: Engine,
    performer: Performer,
    /// The engine's time at which the scene begins.
    origin: f64,
    lead: f64,
}

impl Show {
    /// # Errors
    /// As for [`Engine::open`].
    pub fn new(bank: Bank, settings: Settings, scene: Scene) -> Result<Self, Error> {
        Ok(Self::on(Engine::open(bank, settings)?, scene))
    }

    fn on(engine: Engine, scene: Scene) -> Self {
        let lead = if engine.is_watching() {
            WATCHING_LEAD
        } else {
            LEAD
        };
        let rate = f64::from(engine.rate());
        let origin = (((engine.time() + lead) * rate) as u64).next_multiple_of(BLOCK as u64);
        let mut performer = Performer::new(scene, &engine, origin);
        performer.is_endless = engine.is_watching();
        Self {
            engine,
            performer,
            origin: origin as f64 / rate,
            lead,
        }
    }

    /// Starts afresh with another scene, and with the bank as it has been reloaded.
    ///
    /// # Errors
    /// As for [`Engine::open`].
    pub fn then(self, scene: Scene) -> Result<Self, Error> {
        Ok(Self::on(self.engine.reopen()?, scene))
    }

    /// The project's scene of this name, as of the last reload.
    pub fn scene_named(&self, name: &Symbol) -> Option<&Scene> {
        self.engine
            .scenes()
            .iter()
            .find(|scene| scene.name == *name)
    }

    /// Passes a few milliseconds after the end, in which the bank may be reloaded.
    pub fn idle(&mut self) {
        self.engine.update();
        thread::sleep(NAP);
    }

    /// Why there is no device, if there is none.
    pub fn device_absence(&self) -> Option<String> {
        self.engine.device_absence()
    }

    /// Seconds of the scene that have been mixed.
    pub fn time(&self) -> f64 {
        (self.engine.time() - self.origin).max(0.0)
    }

    /// How many times the device has run out of audio.
    pub fn underruns(&self) -> u64 {
        self.engine.underruns()
    }

    /// Keeps the scene going for a few milliseconds. Returns false once all of it has been heard.
    pub fn advance(&mut self) -> bool {
        let rate = f64::from(self.engine.rate());
        while self.engine.collect()
            && (self.performer.horizon() as f64) < (self.engine.time() + self.lead) * rate
        {
            self.performer.send_block(&mut self.engine);
        }
        let has_run_out = self
            .performer
            .length(&self.engine)
            .is_some_and(|length| self.time() * rate >= length as f64);
        if has_run_out || self.performer.has_fallen_silent(&self.engine) {
            self.engine.stop(Target::ALL);
            self.engine.update();
            thread::sleep(Duration::from_secs_f64(self.lead + self.engine.latency()));
            return false;
        }
        thread::sleep(NAP);
        true
    }

    /// The next event, timed from the start of the scene.
    pub fn next_event(&mut self) -> Option<Event> {
        let mut event = self.engine.next_event()?;
        if let Some(time) = event.time_mut() {
            *time = (*time - self.origin).max(0.0);
        }
        Some(event)
    }
}
