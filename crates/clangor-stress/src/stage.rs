//! An engine whose output and events are checked as they come.

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, DefaultHasher};
use std::panic;
use std::sync::Once;

use assert_no_alloc::{assert_no_alloc, permit_alloc};
use clangor::{Bank, Engine, Event, InstanceId, Outcome, Renderer, Settings, Status};

/// An engine, and its renderer.
pub struct Stage {
    pub audio: Engine,
    renderer: Renderer,
    /// An offline renderer decodes its own streams, and so may allocate.
    is_offline: bool,
    /// What the last run gave.
    pub output: Vec<f32>,
    pub frames: u64,
    pub reloads: u64,
    /// Each play that has yet to have its last event, and whether it has started. Their order is the same in every run.
    lives: HashMap<InstanceId, bool, BuildHasherDefault<DefaultHasher>>,
}

impl Stage {
    /// Unless it is offline, its updates decode its streams. So it has no thread, and repeats itself either way.
    pub fn open(bank: Bank, settings: Settings, is_offline: bool) -> Option<Self> {
        // Else a panic in the renderer would be reported as the allocation that its message takes.
        static HOOK: Once = Once::new();
        HOOK.call_once(|| {
            let report = panic::take_hook();
            panic::set_hook(Box::new(move |panic| permit_alloc(|| report(panic))));
        });
        let open = if is_offline {
            Engine::offline
        } else {
            Engine::with_renderer
        };
        let (audio, renderer) = open(bank, settings.seed(1).stream_thread(false)).ok()?;
        Some(Self {
            audio,
            renderer,
            is_offline,
            output: Vec::new(),
            frames: 0,
            reloads: 0,
            lives: HashMap::default(),
        })
    }

    /// Expects a play to start or be refused, and to have one last event.
    pub fn follow(&mut self, play: InstanceId) -> InstanceId {
        assert!(
            self.lives.insert(play, false).is_none(),
            "{play:?} was handed out twice"
        );
        play
    }

    /// The plays that have yet to end.
    pub fn unended(&self) -> usize {
        self.lives.len()
    }

    /// Stops the plays that are set for later, which only their ids reach.
    pub fn cancel_waiting(&mut self) {
        let is_waiting = |play: &InstanceId| self.audio.status(*play) == Status::Waiting;
        let waiting: Vec<_> = self.lives.keys().copied().filter(is_waiting).collect();
        waiting.into_iter().for_each(|play| self.audio.stop(play));
    }

    /// One frame of a game.
    pub fn run(&mut self, frames: usize) {
        self.audio
            .update_after(frames as f64 / f64::from(self.audio.rate()));
        self.take_events();
        self.render(frames);
    }

    /// Renders with no update, as when the game has stalled.
    pub fn render(&mut self, frames: usize) {
        self.output.clear();
        self.output
            .resize(frames * self.renderer.channels(), f32::NAN);
        match self.is_offline {
            true => self.renderer.render(&mut self.output),
            false => assert_no_alloc(|| self.renderer.render(&mut self.output)),
        }
        let is_finite = self
            .output
            .iter()
            .fold(true, |all, sample| all & sample.is_finite());
        assert!(
            is_finite,
            "the output is not finite after frame {}",
            self.frames
        );
        self.frames += frames as u64;
    }

    fn take_events(&mut self) {
        while let Some(event) = self.audio.next_event() {
            self.reloads += u64::from(matches!(event, Event::Reloaded(_)));
            let Event::Sound(event) = event else { continue };
            let (play, outcome) = (event.instance(), event.outcome());
            let has_started = self.lives.remove(&play).or(event.parent().map(|_| false));
            let is_first = matches!(outcome, Outcome::Started | Outcome::Refused(_));
            assert_eq!(has_started, Some(!is_first), "out of order: {event:?}");
            if !outcome.is_final() {
                self.lives.insert(play, true);
            }
        }
    }
}
