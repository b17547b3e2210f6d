use std::ops::RangeInclusive;
use std::sync::atomic::Ordering::Relaxed;

use super::Engine;
use crate::channel::{Act, Anchor, Command, Control, Launch, Order, Report};
use crate::play::{Aim, Place};
use crate::{EmitterId, InstanceId, Name, Outcome, Play, Reason, Target};

/// The greatest time or length that a call may give, in seconds: about 30 years.
pub(super) const LATEST: f64 = 1e9;
const GAINS: RangeInclusive<f32> = 0.0..=1e4;
const PITCHES: RangeInclusive<f32> = 0.0..=1e4;
const PANS: RangeInclusive<f32> = -2.0..=2.0;

/// Playing sounds and acting on them. Each call acts from the start of the next block, and glides or
/// fades just enough not to click. [`at`](Self::at) and [`over`](Self::over) choose another time or length.
impl Engine {
    /// Plays a sound, given its name or a [`Play`]. An [event](Self::next_event) tells the outcome.
    pub fn play<'a>(&mut self, sound: impl Into<Play<'a>>) -> InstanceId {
        self.at_once().play(sound)
    }

    /// Plays a sound at a fixed place.
    pub fn play_at<'a>(
        &mut self,
        position: impl Into<[f32; 3]>,
        sound: impl Into<Play<'a>>,
    ) -> InstanceId {
        self.play(sound.into().at(position))
    }

    /// Plays a sound that follows an emitter.
    pub fn play_on<'a>(&mut self, emitter: EmitterId, sound: impl Into<Play<'a>>) -> InstanceId {
        self.play(sound.into().on(emitter))
    }

    /// Ends sounds.
    pub fn stop(&mut self, target: impl Into<Target>) {
        self.at_once().stop(target);
    }

    /// Holds sounds where they are.
    pub fn pause(&mut self, target: impl Into<Target>) {
        self.at_once().pause(target);
    }

    /// Lets paused sounds go on.
    pub fn resume(&mut self, target: impl Into<Target>) {
        self.at_once().resume(target);
    }

    /// Jumps to a time in the sample. Past its end, a loop wraps round and a one-shot finishes.
    pub fn seek(&mut self, target: impl Into<Target>, seconds: f64) {
        self.at_once().seek(target, seconds);
    }

    /// Changes the [gain](Play::gain) that sounds were played with.
    pub fn set_gain(&mut self, target: impl Into<Target>, gain: f32) {
        self.at_once().set_gain(target, gain);
    }

    /// Changes the [pitch](Play::pitch) that sounds were played with.
    pub fn set_pitch(&mut self, target: impl Into<Target>, ratio: f32) {
        self.at_once().set_pitch(target, ratio);
    }

    /// Changes the [pan](Play::pan) that sounds were played with.
    pub fn set_pan(&mut self, target: impl Into<Target>, pan: f32) {
        self.at_once().set_pan(target, pan);
    }

    /// Sets a bus's fader, which multiplies its `Gain`. The fader of `Root` is the master volume.
    pub fn set_bus_gain<'a>(&mut self, bus: impl Into<Name<'a>>, gain: f32) {
        self.at_once().set_bus_gain(bus, gain);
    }

    /// Makes the next call act at a [time](Self::time), in seconds. Starts, stops, pauses and seeks fall
    /// on the exact frame. If the time has passed, the call acts as soon as it can.
    pub fn at(&mut self, time: f64) -> Timed<'_> {
        self.at_once().at(time)
    }

    /// Makes the next call take this long: a play or resume fades in, a stop or pause fades out, and a
    /// value glides in a straight line.
    pub fn over(&mut self, seconds: f64) -> Timed<'_> {
        self.at_once().over(seconds)
    }

    fn at_once(&mut self) -> Timed<'_> {
        Timed {
            engine: self,
            time: 0.0,
            seconds: None,
        }
    }
}

/// A call to the [`Engine`] that has a time or a length of its own.
///
/// ```
/// # fn example(audio: &mut clangor::Engine) {
/// let next_bar = audio.time() + 0.5;
/// audio.at(next_bar).over(2.0).stop("calm_theme");
/// audio.at(next_bar).play("battle_theme");
/// # }
/// ```
#[derive(Debug)]
#[must_use = "nothing happens until a call such as `play` follows"]
pub struct Timed<'a> {
    engine: &'a mut Engine,
    time: f64,
    seconds: Option<f64>,
}

impl Timed<'_> {
    /// See [`Engine::at`].
    pub fn at(self, time: f64) -> Self {
        Self { time, ..self }
    }

    /// See [`Engine::over`].
    pub fn over(self, seconds: f64) -> Self {
        Self {
            seconds: Some(seconds),
            ..self
        }
    }

    /// See [`Engine::play`].
    pub fn play<'a>(mut self, sound: impl Into<Play<'a>>) -> InstanceId {
        let play = sound.into();
        if self.engine.plan.sound_index(play.sound.hash).is_none() {
            self.engine.inbox.learn_stranger(play.sound);
        }
        self.launch(&play).unwrap_or_else(|reason| {
            let instance = self.engine.handles.void();
            let frame = self.engine.channel.shared.next_block.load(Relaxed);
            let (outcome, sound) = (Outcome::Refused(reason), play.sound.hash);
            self.engine.inbox.add_report(Report {
                frame,
                instance,
                outcome,
                sound,
                sample: 0,
                rival: 0,
            });
            instance
        })
    }

    /// See [`Engine::stop`].
    pub fn stop(self, target: impl Into<Target>) {
        self.act("stop", target.into(), Act::Stop);
    }

    /// See [`Engine::pause`].
    pub fn pause(self, target: impl Into<Target>) {
        self.act("pause", target.into(), Act::Pause);
    }

    /// See [`Engine::resume`].
    pub fn resume(self, target: impl Into<Target>) {
        self.act("resume", target.into(), Act::Resume);
    }

    /// See [`Engine::seek`]. A seek takes no time, whatever [`over`](Self::over) says.
    pub fn seek(self, target: impl Into<Target>, seconds: f64) {
        if let Some(seconds) = self.engine.checked("seek", seconds, 0.0..=LATEST) {
            self.act("seek", target.into(), Act::Seek(seconds));
        }
    }

    /// See [`Engine::set_gain`].
    pub fn set_gain(self, target: impl Into<Target>, gain: f32) {
        self.set("set_gain", target.into(), Control::Gain, gain, GAINS);
    }

    /// See [`Engine::set_pitch`].
    pub fn set_pitch(self, target: impl Into<Target>, ratio: f32) {
        self.set("set_pitch", target.into(), Control::Pitch, ratio, PITCHES);
    }

    /// See [`Engine::set_pan`].
    pub fn set_pan(self, target: impl Into<Target>, pan: f32) {
        self.set("set_pan", target.into(), Control::Pan, pan, PANS);
    }

    /// See [`Engine::set_bus_gain`].
    pub fn set_bus_gain<'a>(self, bus: impl Into<Name<'a>>, gain: f32) {
        let bus = bus.into();
        if self.engine.plan.bus_index(bus.hash).is_none() {
            self.engine.ignore(
                "set_bus_gain",
                format_args!("there is no bus named `{bus}`"),
            );
        } else if let Some(gain) = self.engine.checked("set_bus_gain", gain, GAINS) {
            self.send("set_bus_gain", Order::BusGain(bus.hash, gain));
        }
    }

    fn launch(&mut self, play: &Play) -> Result<InstanceId, Reason> {
        let is_valid = GAINS.contains(&play.gain)
            && PITCHES.contains(&play.pitch)
            && PANS.contains(&play.pan)
            && play
                .priority
                .is_none_or(|priority| (0.0..=1.0).contains(&priority))
            && play
                .skip
                .is_none_or(|seconds| (0.0..=LATEST).contains(&seconds));
        let (at, over) = self
            .frames()
            .filter(|_| is_valid)
            .ok_or(Reason::InvalidArgument)?;
        let Engine {
            settings,
            emitters,
            handles,
            outbox,
            ..
        } = self.engine;
        let anchor = match play.place {
            Place::Nowhere => Anchor::Nowhere,
            Place::At(at) => Anchor::Point(
                settings
                    .axes
                    .vector(at, settings.unit)
                    .ok_or(Reason::InvalidArgument)?,
            ),
            Place::On(emitter) if emitters.has_played(emitter).is_some() => {
                Anchor::Emitter(emitter)
            }
            Place::On(_) => return Err(Reason::EmitterRemoved),
        };
        let id = handles.take().ok_or(Reason::Overload)?;
        if let Anchor::Emitter(emitter) = anchor {
            emitters.note_play(emitter);
        }
        let &Play {
            sound,
            gain,
            pitch,
            pan,
            priority,
            skip,
            ..
        } = play;
        let launch = Launch {
            id,
            sound: sound.hash,
            anchor,
            controls: [gain, pitch, pan],
            priority,
            skip,
        };
        outbox.push(Command {
            at,
            over,
            order: Order::Play(launch),
        });
        Ok(id)
    }

    fn set(
        self,
        call: &str,
        target: Target,
        control: Control,
        value: f32,
        range: RangeInclusive<f32>,
    ) {
        if let Some(value) = self.engine.checked(call, value, range) {
            self.act(call, target, Act::Set(control, value));
        }
    }

    fn act(self, call: &str, Target(aim): Target, act: Act) {
        // Commands that can reach nothing are not sent, which also bounds those for a stalled renderer.
        let may_reach = match aim {
            Aim::Instance(instance) => self.engine.handles.gauge(instance).is_some(),
            Aim::Emitter(emitter) => {
                let has_played = self.engine.emitters.has_played(emitter);
                self.engine
                    .expect_emitter(call, has_played)
                    .is_some_and(|has_played| has_played || self.time > 0.0)
            }
            Aim::Sound(_) | Aim::Group(_) | Aim::All => true,
        };
        if may_reach {
            self.send(call, Order::Act(aim, act));
        }
    }

    fn send(self, call: &str, order: Order) {
        match self.frames() {
            Some((at, over)) => self.engine.outbox.push(Command { at, over, order }),
            None => self.engine.ignore(
                call,
                "its time or length is not finite, or its length is negative",
            ),
        }
    }

    /// The time and the length in frames, if they are valid.
    fn frames(&self) -> Option<(u64, Option<u32>)> {
        let frames = |seconds: f64| (seconds * self.engine.rate_f64()).round();
        let is_valid = self.time.abs() <= LATEST
            && self
                .seconds
                .is_none_or(|seconds| (0.0..=LATEST).contains(&seconds));
        is_valid.then(|| {
            (
                frames(self.time) as u64,
                self.seconds.map(|seconds| frames(seconds) as u32),
            )
        })
    }
}
