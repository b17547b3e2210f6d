use std::collections::HashMap;

use clangor_dsp::BLOCK;
use clangor_script::Scene;

use super::actor::Actor;
use crate::play::Place;
use crate::{EmitterId, Engine, InstanceId, Status};

/// In a scene with no `Duration`, loops get this many seconds after the last action.
const LOOP_SECONDS: f64 = 10.0;

/// Acts as the game would. Each block's calls go in a batch for that very block, so a scene is the
/// same live as it is offline.
pub(super) struct Performer {
    pub scene: Scene,
    /// The engine's frame on which the scene begins, at the start of a block.
    pub origin: u64,
    /// Frames of the scene that have been sent.
    sent: u64,
    length: Option<u64>,
    /// Whether loops go on for as long as it is performed, if it has no `Duration`.
    pub is_endless: bool,
    pub next_cue: usize,
    pub actors: Vec<Actor>,
    pub listener: Actor,
    pub one_shots: Vec<InstanceId>,
    /// The last play of each sound, by the hash of its name.
    pub latest: HashMap<u32, (InstanceId, Place)>,
}

impl Performer {
    pub fn new(scene: Scene, engine: &Engine, origin: u64) -> Self {
        Self {
            length: scene.duration.map(|seconds| frame(engine, seconds)),
            actors: vec![Actor::default(); scene.emitters.len()],
            listener: Actor {
                emitter: Some(EmitterId::LISTENER),
                ..Actor::default()
            },
            one_shots: Vec::new(),
            latest: HashMap::new(),
            is_endless: false,
            scene,
            origin,
            sent: 0,
            next_cue: 0,
        }
    }

    /// The engine's frame up to which the scene has been sent.
    pub fn horizon(&self) -> u64 {
        self.origin + self.sent
    }

    /// The scene's length in frames, if it is known by now without waiting for silence.
    pub fn length(&mut self, engine: &Engine) -> Option<u64> {
        if self.length.is_none() && !self.is_endless && self.next_cue == self.scene.cues.len() {
            self.one_shots.retain(|&shot| engine.is_playing(shot));
            let last_action = self.scene.cues.last().map_or(0.0, |cue| cue.time);
            let limit = frame(engine, last_action + LOOP_SECONDS);
            let is_stalled = self.sent >= limit && engine.voices() == 0;
            let is_held = |&shot| match engine.status(shot) {
                Status::Waiting => is_stalled,
                status => status == Status::Paused,
            };
            // While a one-shot or its tail is under way the scene is not cut, however long it takes.
            if self.one_shots.iter().all(is_held) && engine.instances() > 0 {
                self.length = Some(limit.max(self.sent));
            }
        }
        self.length
    }

    /// Whether it has no `Duration`, every action has been taken and every sound has ended.
    pub fn has_fallen_silent(&self, engine: &Engine) -> bool {
        self.scene.duration.is_none()
            && self.next_cue == self.scene.cues.len()
            && engine.instances() == 0
            && !engine.is_ringing()
    }

    /// Sends the calls for the next block. The engine must have room for a batch.
    pub fn send_block(&mut self, engine: &mut Engine) {
        let (due, end) = (self.horizon(), self.sent + BLOCK as u64);
        let last = self
            .scene
            .duration
            .map_or(end, |seconds| frame(engine, seconds).min(end));
        while let Some(cue) = self
            .scene
            .cues
            .get(self.next_cue)
            .filter(|cue| frame(engine, cue.time) < last)
        {
            self.next_cue += 1;
            self.act(engine, &cue.clone());
        }

        let rate = f64::from(engine.rate());
        let time = end as f64 / rate;
        for actor in self.actors.iter_mut().chain([&mut self.listener]) {
            actor.follow_line(engine, time);
        }
        engine.update_for(Some(BLOCK as f64 / rate), due);
        self.sent = end;
    }
}

pub(super) fn frame(engine: &Engine, seconds: f64) -> u64 {
    (seconds * f64::from(engine.rate())).round() as u64
}
