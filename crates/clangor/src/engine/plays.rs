//! Checks a play, and gives it a handle.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use super::Timed;
use super::timed::{GAINS, LATEST, PANS, PITCHES};
use crate::channel::{Anchor, Command, Launch, Order, Supplied};
use crate::layout::MAX_CHANNELS;
use crate::mixer::{Source, Tape};
use crate::play::Place;
use crate::value::Owner;
use crate::{Feeder, InstanceId, Play, Reason};

impl Timed<'_> {
    /// See [`Engine::play`](super::Engine::play).
    pub fn play<'a>(mut self, sound: impl Into<Play<'a>>) -> InstanceId {
        let play = sound.into();
        self.launch(&play, None)
            .unwrap_or_else(|reason| self.refuse(&play, reason))
    }

    /// See [`Engine::play_pushed`](super::Engine::play_pushed).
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
        let source = Source::pushed(tape.clone(), rate, channels, self.engine.plan.outlay());
        let launched = if is_valid {
            self.launch(&play, Some(source))
        } else {
            Err(Reason::InvalidArgument)
        };
        let (recorder, upmixes) = (
            self.engine.recorder.as_mut(),
            self.engine.plan.profile.upmixes,
        );
        let tap = recorder
            .filter(|_| launched.is_ok())
            .map(|recorder| recorder.tap(rate, channels, upmixes));
        (
            launched.unwrap_or_else(|reason| self.refuse(&play, reason)),
            Feeder {
                tape,
                channels,
                tap,
            },
        )
    }

    fn refuse(&mut self, play: &Play, reason: Reason) -> InstanceId {
        let frame = self.engine.channel.shared.next_block.load(Relaxed);
        self.engine
            .report_refusal(frame, play.sound.key.hash, reason)
    }

    fn launch(&mut self, play: &Play, pushed: Option<Source>) -> Result<InstanceId, Reason> {
        let known = self.engine.plan.sound_index(play.sound.key);
        if known.is_none() {
            self.engine.inbox.learn_stranger(play.sound);
            self.engine.record(|recorder| recorder.stranger(play.sound));
        }
        let (at, over) = self
            .frames()
            .filter(|_| is_valid(play))
            .ok_or(Reason::InvalidArgument)?;
        let engine = &mut *self.engine;
        let (anchor, emitter) = match play.place {
            Place::Nowhere => (Anchor::Nowhere, None),
            Place::At(at) => {
                let point = engine.settings.axes.vector(at, engine.settings.unit);
                (Anchor::Point(point.ok_or(Reason::InvalidArgument)?), None)
            }
            Place::On(emitter) => {
                engine
                    .emitters
                    .has_plays(emitter)
                    .ok_or(Reason::EmitterRemoved)?;
                (Anchor::Emitter(emitter), Some(emitter))
            }
        };
        let id = engine.handles.take(emitter).ok_or(Reason::Overload)?;
        if let Some(emitter) = emitter {
            engine.emitters.note_play(emitter);
        }
        let supplied = match pushed {
            Some(source) => {
                Supplied::Pushed(engine.outbox.attach(Arc::new(source), &engine.channel))
            }
            None if known.is_some() => Supplied::Nothing,
            None => Supplied::Checksum(play.sound.as_checksum()),
        };
        for &(name, value) in play.values.iter().flatten() {
            engine.note_value(name);
            engine.push(Command::at_once(Order::Value(
                Owner::NextPlay,
                name.key.hash,
                Some(value.0),
            )));
        }
        if play.touch.is_given() {
            engine.push(Command::at_once(Order::Touch(play.touch)));
        }
        let launch = Launch {
            id,
            sound: play.sound.key,
            supplied,
            anchor,
            controls: [play.gain, play.pitch, play.pan],

            priority: play.priority,
            skip: play.skip,
            after: play.after,
            is_paused: play.is_paused,
            when_full: play.when_full,
        };
        let on = self.on.or_else(|| engine.plan.sounds[known?].start_on);
        engine.push(Command {
            at,
            on,
            over,
            order: Order::Play(launch),
        });
        Ok(id)
    }
}

fn is_valid(play: &Play) -> bool {
    GAINS.contains(&play.gain)
        && PITCHES.contains(&play.pitch)
        && PANS.contains(&play.pan)
        && play
            .priority
            .is_none_or(|priority| (0.0..=1.0).contains(&priority))
        && play
            .skip
            .is_none_or(|seconds| (0.0..=LATEST).contains(&seconds))
        && play
            .values
            .iter()
            .flatten()
            .all(|(_, value)| value.is_finite())
        && !play.is_invalid
}
