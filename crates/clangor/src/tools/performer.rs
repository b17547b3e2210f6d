use std::collections::HashMap;

use clangor_dsp::BLOCK;
use clangor_script::{self as script, Action, Scene, Symbol};

use crate::geometry::Vec3;
use crate::play::Place;
use crate::{EmitterId, Engine, InstanceId, Name, Play, Status, Target, Timed};

/// In a scene with no `Duration`, loops get this many seconds after the last action.
const LOOP_SECONDS: f64 = 10.0;

/// A straight line between two moments, in seconds of the scene.
#[derive(Clone, Copy, Default)]
struct Line {
    from: Vec3,
    to: Vec3,
    start: f64,
    end: f64,
    /// Whether the engine has yet to be told where it ends.
    is_active: bool,
}

impl Line {
    fn at(&self, time: f64) -> Vec3 {
        if time >= self.end {
            return self.to;
        }
        self.from.towards(
            self.to,
            ((time - self.start) / (self.end - self.start)) as f32,
        )
    }

    fn head_for(&mut self, to: [f32; 3], start: f64, seconds: f64) {
        *self = Self {
            from: self.at(start),
            to: Vec3(to),
            start,
            end: start + seconds,
            is_active: true,
        };
    }

    /// Position and velocity at `time`, unless they are what they were at the last call.
    fn next(&mut self, time: f64) -> Option<(Vec3, Vec3)> {
        let was_active = std::mem::replace(&mut self.is_active, time < self.end);
        let pace = if self.is_active {
            (self.end - self.start).recip() as f32
        } else {
            0.0
        };
        was_active.then(|| (self.at(time), (self.to - self.from) * pace))
    }
}

/// Something that a scene moves.
#[derive(Clone, Copy, Default)]
struct Actor {
    emitter: Option<EmitterId>,
    line: Line,
}

impl Actor {
    fn emitter(&mut self, engine: &mut Engine) -> EmitterId {
        *self
            .emitter
            .get_or_insert_with(|| engine.emitter(self.line.from.0))
    }

    fn follow_line(&mut self, engine: &mut Engine, time: f64) {
        if let Some((position, velocity)) = self.line.next(time) {
            let emitter = self.emitter(engine);
            // Each block has its own position and an exact velocity, so there is nothing to smooth or derive.
            engine.teleport(emitter, position.0);
            engine.set_velocity(emitter, velocity.0);
        }
    }
}

/// Acts as the game would. Each block's calls go in a batch for that very block, so a scene is the
/// same live as it is offline.
pub(super) struct Performer {
    scene: Scene,
    /// The engine's frame on which the scene begins, at the start of a block.
    origin: u64,
    /// Frames of the scene that have been sent.
    sent: u64,
    length: Option<u64>,
    next_cue: usize,
    actors: Vec<Actor>,
    listener: Actor,
    /// Its first coordinate is the heading, in degrees.
    heading: Line,
    one_shots: Vec<InstanceId>,
    /// The last play of each sound, by the hash of its name.
    latest: HashMap<u32, (InstanceId, Place)>,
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
            heading: Line::default(),
            one_shots: Vec::new(),
            latest: HashMap::new(),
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
        if self.length.is_none() && self.next_cue == self.scene.cues.len() {
            self.one_shots.retain(|&shot| engine.is_playing(shot));
            let is_held = |&shot| engine.status(shot) == Status::Paused;
            let last_action = self.scene.cues.last().map_or(0.0, |cue| cue.time);
            let limit = frame(engine, last_action + LOOP_SECONDS);
            // While a one-shot is under way the scene is not cut, however long it takes.
            if self.one_shots.iter().all(is_held) {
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
            self.act(engine, cue.time, &cue.action.clone());
        }

        let rate = f64::from(engine.rate());
        let time = end as f64 / rate;
        for actor in self.actors.iter_mut().chain([&mut self.listener]) {
            actor.follow_line(engine, time);
        }
        if let Some((Vec3([degrees, ..]), _)) = self.heading.next(time) {
            let (sine, cosine) = libm::sincos(f64::from(degrees).to_radians());
            engine.listen_along(
                self.listener.line.at(time).0,
                [sine as f32, 0.0, -cosine as f32],
                [0.0, 1.0, 0.0],
            );
        }
        engine.update_for(Some(BLOCK as f64 / rate), due);
        self.sent = end;
    }

    fn act(&mut self, engine: &mut Engine, time: f64, action: &Action) {
        let at = self.origin + frame(engine, time);
        let mut aim = |engine: &mut Engine, target: &script::Target| match target {
            script::Target::Emitter(emitter) => self.actors[*emitter].emitter(engine).into(),
            script::Target::Sound(sound) => name(sound).into(),
            script::Target::Group(group) => Target::group(name(group)),
        };
        match *action {
            Action::Listener { position } => self.listener.line.head_for(position, time, 0.0),
            Action::MoveListener { to, seconds } => self.listener.line.head_for(to, time, seconds),
            Action::Face { degrees, seconds } => {
                self.heading
                    .head_for([degrees, 0.0, 0.0], time, seconds.unwrap_or(0.0))
            }
            Action::Place { emitter, position } => {
                self.actors[emitter].line.head_for(position, time, 0.0)
            }
            Action::Move {
                emitter,
                to,
                seconds,
            } => self.actors[emitter].line.head_for(to, time, seconds),
            Action::Remove { emitter } => {
                let actor = &mut self.actors[emitter];
                actor.line.head_for(actor.line.at(time).0, time, 0.0);
                actor.follow_line(engine, time);
                engine.remove_emitter_at(actor.emitter.take().unwrap_or(EmitterId::NONE), at);
            }
            Action::Play { ref sound, emitter } => {
                let play = Play::new(name(sound));
                let play = emitter.map_or(play, |emitter| {
                    play.on(self.actors[emitter].emitter(engine))
                });
                self.play(engine, at, None, play);
            }
            Action::PlayAt {
                ref sound,
                position,
            } => self.play(engine, at, None, Play::new(name(sound)).at(position)),
            Action::Stop {
                ref target,
                seconds,
            } => {
                let target = aim(engine, target);
                timed(engine, at, seconds).stop(target);
            }
            Action::Pause {
                ref target,
                seconds,
            } => {
                let target = aim(engine, target);
                timed(engine, at, seconds).pause(target);
            }
            Action::Resume {
                ref target,
                seconds,
            } => {
                let target = aim(engine, target);
                timed(engine, at, seconds).resume(target);
            }
            Action::Seek {
                ref target,
                position,
            } => {
                let target = aim(engine, target);
                timed(engine, at, None).seek(target, position);
            }
            Action::Gain {
                ref target,
                value,
                seconds,
            } => {
                let target = aim(engine, target);
                timed(engine, at, seconds).set_gain(target, value);
            }
            Action::Pitch {
                ref target,
                value,
                seconds,
            } => {
                let target = aim(engine, target);
                timed(engine, at, seconds).set_pitch(target, value);
            }
            Action::Pan {
                ref target,
                value,
                seconds,
            } => {
                let target = aim(engine, target);
                timed(engine, at, seconds).set_pan(target, value);
            }
            Action::Skip {
                ref target,
                seconds,
            } => {
                let target = aim(engine, target);
                timed(engine, at, seconds).skip(target);
            }
            Action::Queue {
                ref sound,
                ref after,
                seconds,
            } => {
                let play = Play::new(name(sound));
                let before = self.latest.get(&name(after).key.hash);
                let play = before.map_or(play, |&(before, place)| Play {
                    place,
                    ..play.after(before)
                });
                self.play(engine, at, seconds, play);
            }
            Action::SwitchTrack {
                ref playlist,
                ref track,
                is_on,
            } => {
                timed(engine, at, None).switch_track(name(playlist), name(track), is_on);
            }
            Action::FadeBus {
                ref bus,
                gain,
                seconds,
            } => timed(engine, at, seconds).set_bus_gain(name(bus), gain),
        }
    }

    fn play(&mut self, engine: &mut Engine, at: u64, seconds: Option<f64>, play: Play) {
        let instance = timed(engine, at, seconds).play(play);
        self.latest
            .insert(play.sound.key.hash, (instance, play.place));
        if self.scene.duration.is_none() && !engine.loops(play.sound) {
            self.one_shots.push(instance);
        }
    }
}

fn frame(engine: &Engine, seconds: f64) -> u64 {
    (seconds * f64::from(engine.rate())).round() as u64
}

fn name(symbol: &Symbol) -> Name<'_> {
    Name::new(symbol.text())
}

fn timed(engine: &mut Engine, frame: u64, seconds: Option<f64>) -> Timed<'_> {
    let call = engine.at(frame as f64 / f64::from(engine.rate()));
    match seconds {
        Some(seconds) => call.over(seconds),
        None => call,
    }
}
