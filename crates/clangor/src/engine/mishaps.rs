//! Calls that come to nothing. Each is told to the game, to a capture, and to a caller that wants a result at once.

use std::fmt;
use std::ops::RangeInclusive;

use super::Engine;
use crate::capture::Step;
use crate::channel::Report;
use crate::{Event, InstanceId, Outcome, Reason};

/// Why a call came to nothing.
#[derive(Debug)]
pub enum Mishap {
    /// The text of its [`Event::Ignored`](crate::Event::Ignored).
    Ignored(String),
    /// It was a play that never reached the renderer.
    Refused(Reason),
}

impl Engine {
    /// For a play that never reaches the renderer.
    pub(crate) fn report_refusal(&mut self, frame: u64, sound: u32, reason: Reason) -> InstanceId {
        let instance = self.handles.void();
        self.mishap = Some(Mishap::Refused(reason));
        self.take_report(Report::of_play(
            frame,
            instance,
            sound,
            Outcome::Refused(reason),
        ));
        self.record(|recorder| recorder.refusal(frame, sound, reason));
        instance
    }

    /// Tells the game that a call did nothing.
    #[cold]
    pub(super) fn ignore(&mut self, call: &str, cause: impl fmt::Display) {
        let message = format!("`{call}` was ignored: {cause}");
        self.record(|recorder| recorder.step(Step::Ignored(message.clone())));
        self.mishap = Some(Mishap::Ignored(message.clone()));
        self.inbox.add(Event::Ignored(message));
    }

    /// `value`, if it is in range.
    pub(super) fn checked<T: PartialOrd + fmt::Display>(
        &mut self,
        call: &str,
        value: T,
        range: RangeInclusive<T>,
    ) -> Option<T> {
        if !range.contains(&value) {
            self.ignore(
                call,
                format_args!("{value} is not from {} to {}", range.start(), range.end()),
            );
            return None;
        }
        Some(value)
    }
}
