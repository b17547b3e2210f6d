use std::ops::RangeInclusive;

use clangor_script::{self as script, Control, SoundKind};

use super::Engine;
use crate::channel::{Act, Command, Order};
use crate::name::Key;
use crate::play::Aim;
use crate::{Boundary, Name, Target};

/// The greatest time or length that a call may give, in seconds: about 30 years.
pub(crate) const LATEST: f64 = 1e9;
pub(super) const GAINS: RangeInclusive<f32> = Control::Gain.range();
pub(super) const PITCHES: RangeInclusive<f32> = Control::Pitch.range();
pub(super) const PANS: RangeInclusive<f32> = Control::Pan.range();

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
    pub(super) engine: &'a mut Engine,
    time: f64,
    pub(crate) on: Option<script::Boundary>,
    seconds: Option<f64>,
}

impl<'e> Timed<'e> {
    pub(super) fn new(engine: &'e mut Engine) -> Self {
        Self {
            engine,
            time: 0.0,
            on: None,
            seconds: None,
        }
    }

    /// See [`Engine::at`].
    pub fn at(self, time: f64) -> Self {
        Self { time, ..self }
    }

    /// See [`Engine::at_next`]. With [`at`](Self::at), it is the next from that time on.
    pub fn at_next(self, boundary: Boundary) -> Self {
        Self {
            on: Some(boundary.written()),
            ..self
        }
    }

    /// See [`Engine::over`].
    pub fn over(self, seconds: f64) -> Self {
        Self {
            seconds: Some(seconds),
            ..self
        }
    }

    /// See [`Engine::stop`].
    pub fn stop(self, target: impl Into<Target>) {
        let target = target.into();
        let is_by_name =
            matches!(target.aim, Aim::Instance(_) | Aim::Sound(_)) && self.seconds.is_none();
        self.act(
            "stop",
            target,
            if is_by_name { Act::Withdraw } else { Act::Stop },
        );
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
        self.control("set_gain", target.into(), Control::Gain, gain);
    }

    /// See [`Engine::set_pitch`].
    pub fn set_pitch(self, target: impl Into<Target>, ratio: f32) {
        self.control("set_pitch", target.into(), Control::Pitch, ratio);
    }

    /// See [`Engine::set_pan`].
    pub fn set_pan(self, target: impl Into<Target>, pan: f32) {
        self.control("set_pan", target.into(), Control::Pan, pan);
    }

    /// See [`Engine::set_focus`].
    pub fn set_focus(self, has_focus: bool) {
        self.send("set_focus", Order::Focus(has_focus));
    }

    pub(crate) fn control(self, call: &str, target: Target, control: Control, value: f32) {
        if let Some(value) = self.engine.checked(call, value, control.range()) {
            self.act(call, target, Act::Set(control, value));
        }
    }

    pub(super) fn act(self, call: &str, target: Target, act: Act) {
        // Commands that can reach nothing are not sent, which also bounds those for a stalled renderer.
        let may_reach = match target.aim {
            Aim::Instance(instance) => self.engine.handles.gauge(instance).is_some(),
            Aim::Emitter(emitter) => {
                let has_plays = self.engine.emitters.has_plays(emitter);
                self.engine
                    .expect_emitter(call, has_plays)
                    .is_some_and(|has_plays| has_plays || self.time > 0.0 || self.on.is_some())
            }
            Aim::Sound(_) | Aim::Group(_) | Aim::Bus(_) | Aim::All => true,
        };
        if may_reach {
            self.send(call, Order::Act(target, act));
        }
    }

    pub(super) fn send(self, call: &str, order: Order) {
        match self.frames() {
            Some((at, over)) => self.engine.push(Command {
                at,
                on: self.on,
                over,
                order,
            }),
            None => self.engine.ignore(
                call,
                "its time or length is not finite, or its length is negative",
            ),
        }
    }

    /// The time and the length in frames, if they are valid.
    pub(super) fn frames(&self) -> Option<(u64, Option<u32>)> {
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
