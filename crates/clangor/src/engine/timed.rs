use std::ops::RangeInclusive;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use clangor_script::SoundKind;

use super::Engine;
use crate::channel::{Act, Anchor, Command, Control, Launch, Order, Report, Supplied};
use crate::layout::MAX_CHANNELS;
use crate::mixer::{Source, Tape};
use crate::name::Key;
use crate::play::{Aim, Place};
use crate::{Feeder, InstanceId, Name, Outcome, Play, Reason, Target};

/// The greatest time or length that a call may give, in seconds: about 30 years.
pub(super) const LATEST: f64 = 1e9;
const GAINS: RangeInclusive<f32> = 0.0..=1e4;
const PITCHES: RangeInclusive<f32> = 0.0..=1e4;
const PANS: RangeInclusive<f32> = -2.0..=2.0;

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

impl<'e> Timed<'e> {
    pub(super) fn new(engine: &'e mut Engine) -> Self {
        Self {
            engine,
            time: 0.0,
            seconds: None,
        }
    }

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
        self.launch(&play, None)
            .unwrap_or_else(|reason| self.refuse(&play, reason))
    }

    /// See [`Engine::play_pushed`].
    pub fn play_pushed<'a>(
        mut self,
        sound: impl Into<Play<'a>>,
        rate: u32,
        channels: usize,
    ) -> (InstanceId, Feeder) {
        let (play, is_valid) = (
            sound.into(),
            rate > 0 && (1..=MAX_CHANNELS).contains(&channels),
        );
        let channels = channels.clamp(1, MAX_CHANNELS);
        let tape = Arc::new(Tape::new(channels, 0));
        let source = Source::pushed(tape.clone(), rate, channels, self.engine.settings.layout);
        let launched = if is_valid {
            self.launch(&play, Some(source))
        } else {
            Err(Reason::InvalidArgument)
        };
        (
            launched.unwrap_or_else(|reason| self.refuse(&play, reason)),
            Feeder { tape, channels },
        )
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

    /// See [`Engine::skip`].
    pub fn skip(self, target: impl Into<Target>) {
        self.act("skip", target.into(), Act::Skip);
    }

    /// See [`Engine::switch_track`].
    pub fn switch_track<'a>(
        self,
        playlist: impl Into<Name<'a>>,
        track: impl Into<Name<'a>>,
        is_on: bool,
    ) {
        let (playlist, track) = (playlist.into(), track.into());
        let (key, plan) = (
            Key {
                kind: Some(SoundKind::Playlist),
                ..playlist.key
            },
            &self.engine.plan,
        );
        let mut tracks = plan
            .sound_index(key)
            .into_iter()
            .flat_map(|index| plan.sounds[index].samples.iter());
        if tracks.any(|entry| entry.name.hash() == track.key.hash) {
            self.send(
                "switch_track",
                Order::SwitchTrack(key, track.key.hash, is_on),
            );
        } else {
            self.engine.ignore(
                "switch_track",
                format_args!("no playlist `{playlist}` has a track `{track}`"),
            );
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
        if self.engine.plan.bus_index(bus.key.hash).is_none() {
            self.engine.ignore(
                "set_bus_gain",
                format_args!("there is no bus named `{bus}`"),
            );
        } else if let Some(gain) = self.engine.checked("set_bus_gain", gain, GAINS) {
            self.send("set_bus_gain", Order::BusGain(bus.key.hash, gain));
        }
    }

    fn refuse(&mut self, play: &Play, reason: Reason) -> InstanceId {
        let instance = self.engine.handles.void();
        let frame = self.engine.channel.shared.next_block.load(Relaxed);
        self.engine.inbox.add_report(Report::of_play(
            frame,
            instance,
            play.sound.key.hash,
            Outcome::Refused(reason),
        ));
        instance
    }

    fn launch(&mut self, play: &Play, pushed: Option<Source>) -> Result<InstanceId, Reason> {
        let is_known = self.engine.plan.sound_index(play.sound.key).is_some();
        if !is_known {
            self.engine.inbox.learn_stranger(play.sound);
        }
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
            channel,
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
        let supplied = match pushed {
            Some(source) => Supplied::Pushed(outbox.attach(Arc::new(source), channel)),
            None if is_known => Supplied::Nothing,
            None => Supplied::Checksum(play.sound.as_checksum()),
        };
        let &Play {
            sound,
            gain,
            pitch,
            pan,
            priority,
            skip,
            after,
            is_paused,
            ..
        } = play;
        let controls = [gain, pitch, pan];
        let launch = Launch {
            id,
            sound: sound.key,
            supplied,
            anchor,
            controls,
            priority,
            skip,
            after,
            is_paused,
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
