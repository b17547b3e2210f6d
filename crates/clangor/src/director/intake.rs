use super::Director;
use super::instance::Onset;
use crate::channel::{Act, AudioEnd, Batch, Command, Order};
use crate::play::Aim;
use crate::pool::Pool;

/// Steps of work on commands in one block. Any more wait for the next.
const BUDGET: usize = 1 << 18;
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
                self.receive(command, &batch);
                next += 1;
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
    }

    /// Takes the next batch that is due, and applies all of it but its commands.
    fn open_batch(&mut self, channel: &mut AudioEnd) -> Option<(Box<Batch>, usize)> {
        channel
            .batches
            .peek()
            .ok()
            .filter(|batch| batch.due < self.block_end())?;
        let mut batch = channel.batches.pop().ok()?;
        self.instances.grow(&mut batch.growth.instances);
        self.voices.grow(&mut batch.growth.voices);
        self.bodies.grow(&mut batch.growth.bodies);
        self.agenda.grow(&mut batch.growth.agenda);

        self.intake.arrival = self.pace(batch.interval);
        // With nothing audible there is nothing to smooth, and a first sound is heard from the right place.
        let glides = self.plan.profile.smoothing && !self.instances.voiced().is_empty();
        let arrival = glides.then_some(self.intake.arrival);
        if let Some(facing) = batch.facing {
            self.bodies.start_turn(facing, self.now, arrival);
        }
        for change in &batch.moves {
            self.bodies.start_move(change, self.now, arrival);
        }
        self.bodies.locate_listener(self.block_end());
        self.intake.spent += batch.moves.len();

        if let Some(succession) = &mut batch.succession {
            self.succeed(succession);
        }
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

    fn receive(&mut self, mut command: Command, batch: &Batch) {
        self.intake.spent += 1;
        if let Order::Play(launch) = &command.order {
            let onset = Onset {
                frame: command.at.max(self.now),
                fade: command.over,
                ..Onset::default()
            };
            let before = launch.after.and_then(|before| self.instances.find(before));
            match (self.launch(launch, onset, &batch.pushed), before) {
                (Some(index), None) if command.at > self.now => self.instances.tend(index),
                (Some(_), None) => {}
                (index, before) => {
                    index
                        .zip(before)
                        .inspect(|&(index, before)| self.enqueue(index, before));
                    self.agenda.done += u64::from(command.at != 0);
                    return;
                }
            }
            command.order = Order::Act(Aim::Instance(launch.id), Act::Start);
        }
        if command.at == 0 {
            self.run(command)
        } else {
            self.agenda.add(command)
        }
    }

    fn run_agenda(&mut self, before: u64) {
        while self.intake.spent < BUDGET
            && let Some(command) = self.agenda.take_before(before)
        {
            self.run(command);
        }
    }

    fn run(&mut self, Command { at, over, order }: Command) {
        let frame = at.max(self.now);
        match order {
            Order::Play(_) => {}
            Order::Act(aim, act) => {
                self.for_each(aim, |director, index| director.act(index, act, frame, over))
            }
            Order::SwitchTrack(playlist, track, is_on) => self.switch_track(playlist, track, is_on),
            Order::RemoveEmitter(emitter) => self.remove_emitter(emitter, frame),
            Order::BusGain(name, gain) => {
                let Some(index) = self.plan.bus_index(name) else {
                    return;
                };
                let arrival = self.settling(frame);
                let bus = &mut self.buses.0[index];
                bus.fader.head_for(gain, frame, over.unwrap_or(0));
                if over.is_none() {
                    bus.arrival = arrival;
                }
                self.buses.multiply_out(&self.plan, self.block_end());
                self.intake.spent += self.plan.buses.len();
            }
        }
    }
}
