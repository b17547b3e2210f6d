//! Follows the events of a performance: keeps the trace, and says what a listener would ask about.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::io::Write;
use std::path::Path;

use clangor::{DeviceEvent, Event, Outcome, Reason};
use clangor_script::Sound;

use crate::cast::Cast;
use crate::console::{self, Progress};
use crate::draft::Draft;
use crate::failure::{Failure, Result};
use crate::trace;

pub struct Journal<'a> {
    trace: Option<Draft>,
    soloist: Option<&'a Sound>,
    /// Whether a stream that fails ends the performance.
    is_strict: bool,
    /// Why the soloist or one of its parts is not being heard, by name.
    silences: BTreeMap<String, Reason>,
    pub progress: Progress,
}

impl<'a> Journal<'a> {
    pub fn open(verb: &'static str, cast: &'a Cast, trace: Option<&Path>) -> Result<Self> {
        Ok(Self {
            soloist: cast.soloist.as_ref(),
            is_strict: true,
            ..Self::of_game(verb, cast.scene.duration, trace)?
        })
    }

    /// For a game's own run, in which a stream that failed is part of the story.
    pub fn of_game(verb: &'static str, seconds: Option<f64>, trace: Option<&Path>) -> Result<Self> {
        Ok(Self {
            trace: trace.map(Draft::create).transpose()?,
            soloist: None,
            is_strict: false,
            silences: BTreeMap::new(),
            progress: Progress::new(verb, seconds),
        })
    }

    /// Takes every event that is waiting, and then fails if a stream has, since the performance is
    /// not the one that was asked for. The cause may come after the failure.
    pub fn record(&mut self, next_event: impl FnMut() -> Option<Event>) -> Result {
        let mut result = Ok(());
        for event in std::iter::from_fn(next_event) {
            result = result.and(self.record_one(event));
        }
        result
    }

    fn record_one(&mut self, event: Event) -> Result {
        if let Some((draft, line)) = self.trace.as_mut().zip(trace::line(&event)) {
            writeln!(draft, "{line}").map_err(|cause| Failure::writing(draft.path(), &cause))?;
        }
        let warning = match event {
            Event::Sound(event) => {
                if event.outcome().reason() == Some(Reason::StreamFailed) {
                    let sound = event.sound();
                    let message = format!("`{sound}` could not be streamed to its end");
                    if self.is_strict {
                        return Err(Failure::new(message));
                    }
                    self.warn(message);
                }
                match event.outcome() {
                    Outcome::Virtual(Reason::Buffering) => {}
                    Outcome::Virtual(Reason::Underrun) => self.warn(format_args!(
                        "`{}` broke off, because its file was not read in time",
                        event.sound()
                    )),
                    _ if self.soloist.is_none() => {}
                    Outcome::Refused(why) | Outcome::Virtual(why) => {
                        self.silences.insert(event.sound().to_string(), why);
                    }
                    Outcome::Audible => _ = self.silences.remove(&event.sound().to_string()),
                    _ => {}
                }
                return Ok(());
            }
            Event::Device(DeviceEvent::Lost { reason, .. }) => {
                format!("the sound device was lost: {reason}")
            }
            Event::Device(DeviceEvent::Opened { name, .. }) => format!("now playing on `{name}`"),
            Event::Ignored(what) | Event::StreamProblem(what) => what,
            _ => return Ok(()),
        };
        self.warn(warning);
        Ok(())
    }

    fn warn(&self, message: impl Display) {
        self.progress.aside(|| console::warning(message));
    }

    /// Says why a sound that was asked for, or a part of it, was not heard, and hands over the trace.
    pub fn close(self) -> Option<Draft> {
        drop(self.progress);
        for (name, reason) in self.silences {
            console::warning(format_args!("`{name}` was not heard: {reason}"));
            if let Some(sound) = self.soloist.filter(|sound| sound.name.text() == name) {
                explain_silence(sound, reason);
            }
        }
        self.trace
    }
}

fn explain_silence(sound: &Sound, reason: Reason) {
    match reason {
        Reason::Probability if sound.play_probability < 1.0 => console::help(format_args!(
            "its `PlayProbability` is {}, and `--seed` decides the roll",
            sound.play_probability
        )),
        Reason::OutOfRange if sound.falloff.roll_in_distance > 0.0 => console::help(format_args!(
            "its `RollInDistance` is {}, so it is silent at the listener; \
             play it from a scene, with `PlayAt`",
            sound.falloff.roll_in_distance
        )),
        _ => {}
    }
}
