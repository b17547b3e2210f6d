//! What a capture takes from an engine, and what a replay gives one in place of a game's calls.

use std::sync::Arc;

use super::Engine;
use crate::capture::{Recorder, Step};
use crate::channel::{Command, Move};
use crate::mixer::Source;
use crate::{Bank, Error, Event, Name};

impl Engine {
    #[inline]
    pub(super) fn record(&mut self, record: impl FnOnce(&mut Recorder)) {
        if let Some(recorder) = &mut self.recorder {
            record(recorder);
        }
    }

    pub(super) fn record_link(&mut self) {
        if let Some(recorder) = &mut self.recorder {
            recorder.link(self.bank.clone(), &self.linked_as, &self.plan);
        }
    }

    pub(super) fn update_capture(&mut self) {
        if let Some(Err(cause)) = self.recorder.as_mut().map(|recorder| recorder.update()) {
            self.recorder = None;
            self.inbox.add(Event::CaptureFailed(cause));
        }
    }

    pub(super) fn note_value(&mut self, name: Name) {
        self.ledger.note_value(name);
        self.record(|recorder| recorder.value(name));
    }

    pub(crate) fn handle_count(&self) -> usize {
        self.handles.capacity()
    }

    pub(crate) fn has_room(&self) -> bool {
        self.outbox.can_send()
    }

    pub(crate) fn link_recorded(&mut self, bank: Bank, profile: &str) -> Result<(), Error> {
        let resolved = bank.resolve(&self.linked_as);
        self.relink(bank, resolved, profile)
    }

    /// Takes a step that needs no handles.
    pub(crate) fn take_remark(&mut self, step: Step) {
        match step {
            Step::Shapes(space, shapes) => self.outbox.set_shapes(space, shapes),
            Step::Stranger(name) => self.inbox.learn_stranger(Name::new(&name)),
            Step::ValueName(name) => self.ledger.note_value(Name::new(&name)),
            Step::Refusal {
                frame,
                sound,
                cause,
            } => _ = self.report_refusal(frame, sound, cause.reason()),
            Step::Ignored(message) => self.inbox.add(Event::Ignored(message)),
            _ => {}
        }
    }

    /// `emitters` is how many slots the batch may refer to.
    pub(crate) fn send_recorded(
        &mut self,
        interval: u32,
        moves: Vec<Move>,
        commands: Vec<Command>,
        pushed: Vec<Source>,
        emitters: usize,
    ) {
        for source in pushed {
            self.outbox.attach(Arc::new(source), &self.channel);
        }
        let batch = &mut self.outbox.open;
        (batch.interval, batch.moves, batch.commands) = (interval, moves, commands);
        self.send(emitters);
    }
}
