use std::collections::VecDeque;

use clangor_dsp::{BLOCK, Limiter};
use clangor_script::Scene;

use super::Performance;
use super::performer::Performer;
use crate::audit::Ledger;
use crate::engine::Timing;
use crate::{Audit, Bank, Engine, Error, Event, Layout, Renderer, Settings};

/// A scene rendered offline. Its time 0 is frame 0: the limiter's delay is taken out.
pub struct Take {
    engine: Engine,
    renderer: Renderer,
    performer: Performer,
    audio: Vec<f32>,
    /// In order, with the time of each.
    events: VecDeque<(f64, Event)>,
    /// Frames handed out so far, and the frame of the latest event.
    frames: u64,
    last_event: u64,
    is_over: bool,
}

impl Take {
    /// # Errors
    /// As for [`Engine::offline`].
    pub fn new(bank: Bank, settings: Settings, scene: Scene) -> Result<Self, Error> {
        Self::after(Ledger::default(), bank, settings, scene)
    }

    /// From a fresh start but for the audit, which goes on from `ledger`.
    ///
    /// # Errors
    /// As for [`Engine::offline`].
    pub fn after(
        ledger: Ledger,
        bank: Bank,
        settings: Settings,
        scene: Scene,
    ) -> Result<Self, Error> {
        let (engine, renderer) = Engine::assemble(bank, None, settings, Timing::InStep, ledger)?;
        let (performer, audio, events) = (
            Performer::new(scene, &engine, 0),
            Vec::new(),
            VecDeque::new(),
        );
        Ok(Self {
            engine,
            renderer,
            performer,
            audio,
            events,
            frames: 0,
            last_event: 0,
            is_over: false,
        })
    }

    fn render_block(&mut self) -> &[f32] {
        self.performer.send_block(&mut self.engine);
        let start = self.audio.len();
        self.audio.resize(start + BLOCK * self.channels(), 0.0);
        self.renderer.render(&mut self.audio[start..]);
        self.engine.collect();
        while let Some(mut event) = self.engine.next_event() {
            let time = event.time_mut().map_or(0.0, |time| *time);
            let frame = (time * f64::from(self.engine.rate())).round() as u64;
            self.last_event = self.last_event.max(frame);
            let place = self.events.partition_point(|&(earlier, _)| earlier <= time);
            self.events.insert(place, (time, event));
        }
        &self.audio[start..]
    }
}

impl Performance for Take {
    fn rate(&self) -> u32 {
        self.engine.rate()
    }

    fn layout(&self) -> Layout {
        self.engine.layout()
    }

    fn seconds(&self) -> Option<f64> {
        self.performer.scene.duration
    }

    fn next_audio(&mut self) -> Result<Option<&[f32]>, Error> {
        if self.is_over {
            return Ok(None);
        }
        let channels = self.channels();
        self.audio.clear();
        self.render_block();
        if self.frames == 0 {
            self.audio.drain(..Limiter::DELAY * channels);
        }

        let mut length = self.performer.length(&self.engine);
        if self.performer.has_fallen_silent(&self.engine) {
            while self.render_block().iter().any(|&sample| sample != 0.0) {}
            let tail = self
                .audio
                .iter()
                .rposition(|&sample| sample != 0.0)
                .map_or(0, |last| last / channels + 1);
            length = Some(self.last_event.max(self.frames + tail as u64));
        }
        let left = length.map_or(u64::MAX, |length| length.saturating_sub(self.frames));
        let frames = left.min((self.audio.len() / channels) as u64);
        self.is_over = frames == left;
        self.frames += frames;
        Ok(Some(&self.audio[..frames as usize * channels]))
    }

    fn next_event(&mut self) -> Option<Event> {
        // The renderer runs ahead of the audio that is handed out, and may pass the end of the scene.
        let end = (self.frames as f64 + 0.5) / f64::from(self.engine.rate());
        Some(self.events.pop_front_if(|(time, _)| *time < end)?.1)
    }

    fn audit(&self) -> Audit {
        self.engine.audit()
    }

    fn take_ledger(&mut self) -> Ledger {
        std::mem::take(&mut self.engine.ledger)
    }
}
