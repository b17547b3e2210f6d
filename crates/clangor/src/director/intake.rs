//! Takes the game's batches, as much of them as one block has time for.

use super::{Director, Touch};
use crate::capture::Note;
use crate::channel::{AudioEnd, Batch, Order};
use crate::pool::Pool;

/// Steps of work on commands in one block. Any more wait for the next.
pub(super) const BUDGET: usize = 1 << 18;
/// The steps that acting on an instance counts as, where looking at one is a step.
pub(super) const ACT: usize = 16;

/// The longest that a move takes, in seconds, however slowly the game updates.
const LONGEST_MOVE: f64 = 0.1;
/// The most, in seconds, that moves are held back to even out the arrival of batches.
const MAX_JITTER: f64 = 0.05;
/// The part of that allowance which is kept from one batch to the next.
const JITTER_MEMORY: f64 = 0.99;
/// A gain, pitch or pan that is set outright takes until the next update is expected, within these seconds.
const SETTLING: [f64; 2] = [0.01, 0.05];

#[derive(Default)]
pub(super) struct Intake {
    /// A batch that is not yet finished, and its next command.
    current: Option<(Box<Batch>, usize)>,
    /// The frame on which the last batch's moves end.
    arrival: u64,
    /// The same, unless they take no time.
    pub glide: Option<u64>,
    /// The frames of the game's time that the last batch covered.
    pub interval: u32,
    /// For the play that is about to be launched.
    pub touch: Touch,
    /// Steps taken in this block.
    pub spent: usize,
}

impl Director {
    pub(super) fn take_commands(&mut self, channel: &mut AudioEnd) {
        self.intake.spent = 0;
        self.instances.forget_rankings();
        self.run_agenda(self.now);
        while self.intake.spent < BUDGET {
            let Some((batch, mut next)) = self
                .intake
                .current
                .take()
                .or_else(|| self.open_batch(channel))
            else {
                break;
            };
            while self.intake.spent < BUDGET
                && let Some(&command) = batch.commands.get(next)
            {
                self.intake.spent += 1;
                match &command.order {
                    Order::Play(launch) => self.receive_play(command, launch, &batch.pushed),
                    _ => self.schedule(command),
                }
                next += 1;
            }
            if next == batch.commands.len() && self.agenda.is_clear_before(self.now + 1) {
                self.poll_stirred();
            }
            if next < batch.commands.len() {
                self.intake.current = Some((batch, next));
            } else if let Err(rtrb::PushError::Full(batch)) = channel.spent.push(batch) {
                // The queue holds every batch there is, but nothing here may be dropped.
                self.intake.current = Some((batch, next));
                break;
            }
        }
        self.run_agenda(self.block_end());
        if self.intake.current.is_none() {
            self.poll_stirred();
        }
        self.refresh_buses();
    }

    /// Takes the next batch that is due, and applies all of it but its commands.
    fn open_batch(&mut self, channel: &mut AudioEnd) -> Option<(Box<Batch>, usize)> {
        channel
            .batches
            .peek()
            .ok()
            .filter(|batch| batch.due < self.block_end())?;
        let mut batch = channel.batches.pop().ok()?;
        self.log.note(self.now, Note::Batch);
        self.instances.grow(&mut batch.growth.instances);
        self.voices.grow(&mut batch.growth.voices);
        self.bodies.grow(&mut batch.growth.bodies);
        self.agenda.grow(&mut batch.growth.agenda);
        self.values.grow(&mut batch.growth.values);
        if let Some((synths, racks)) = &mut batch.growth.instruments {
            std::mem::swap(&mut self.synths, synths);
            std::mem::swap(&mut self.racks, racks);
        }

        (self.intake.arrival, self.intake.interval) = (self.pace(batch.interval), batch.interval);
        batch
            .watches
            .iter_mut()
            .for_each(|watch| self.instances.swap_watch(watch));
        // With nothing audible there is nothing to smooth, and a first sound is heard from the right place.
        let glides = self.plan.profile.smoothing && !self.instances.voiced().is_empty();
        self.intake.glide = glides.then_some(self.intake.arrival);
        self.bodies.start_moves(
            self.kernels,
            &batch.moves,
            self.now,
            self.intake.glide,
            |values| self.values.free(values),
        );
        self.intake.spent += batch.moves.len();

        match (&mut batch.succession, &mut batch.atlas) {
            (Some(succession), Some(atlas)) => self.succeed(succession, atlas),
            (None, Some(atlas)) => std::mem::swap(&mut self.atlas, atlas),
            (_, None) => {}
        }
        self.locate_listeners();
        Some((batch, 0))
    }

    /// The frame on which a batch's moves should end.
    ///
    /// Batches are sent evenly but taken in bursts, as the device asks for audio. Ending each move one
    /// interval after the last one, and not after now, keeps steady movement steady.
    fn pace(&self, interval: u32) -> u64 {
        let backlog = self
            .intake
            .arrival
            .saturating_sub(self.now)
            .min(self.frames(MAX_JITTER));
        let interval = u64::from(interval).min(self.frames(LONGEST_MOVE));
        self.now + (backlog as f64 * JITTER_MEMORY) as u64 + interval
    }

    /// The frame by which voices should have followed a value that is set outright on `frame`.
    pub(super) fn settling(&self, frame: u64) -> u64 {
        let [soonest, latest] = SETTLING.map(|seconds| frame + self.smoothing(seconds));
        self.intake.arrival.clamp(soonest, latest)
    }
}
