use super::instance::Onset;
use super::{Director, Touch};
use crate::EmitterId;
use crate::capture::Note;
use crate::channel::{Act, AudioEnd, Batch, Change, Command, Order};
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
    /// The same, unless they take no time.
    glide: Option<u64>,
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
                self.receive(command, &batch);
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

    fn receive(&mut self, mut command: Command, batch: &Batch) {
        self.intake.spent += 1;
        if let Order::Play(launch) = &command.order {
            let onset = Onset {
                frame: command.at.max(self.now),
                fade: command.over,
                ..Onset::default()
            };
            let before = launch.after.and_then(|before| self.instances.find(before));
            let index = self.launch(launch, onset, &batch.pushed);
            if let Some(index) = index.filter(|_| command.is_timed() || before.is_some()) {
                self.await_start(index);
            }
            if index.is_none() || before.is_some() {
                index
                    .zip(before)
                    .inspect(|&(index, before)| self.enqueue(index, before));
                self.agenda.done += u64::from(command.is_timed());
                return;
            }
            command.order = Order::Act(launch.id.into(), Act::Start);
        }
        if command.at == 0 {
            self.run_or_hold(command)
        } else {
            self.agenda.add(command)
        }
    }

    fn run_agenda(&mut self, before: u64) {
        while self.intake.spent < BUDGET
            && let Some(command) = self.agenda.take_before(before)
        {
            self.run_or_hold(command);
        }
    }

    fn run_or_hold(&mut self, command: Command) {
        if command.on.is_none() {
            self.agenda.done += u64::from(command.is_timed());
            return self.run(command);
        }
        if let Some(index) = self.started_by(&command) {
            self.instances[index].is_cued = true;
            self.instances.tend(index);
        }
        self.agenda.held.push(command);
    }

    pub(super) fn run(
        &mut self,
        Command {
            at,
            on,
            over,
            order,
        }: Command,
    ) {
        let frame = at.max(self.now);
        if frame != self.stirred_on {
            self.poll_stirred();
        }
        match order {
            Order::Play(_) => {}
            Order::Touch(touch) => self.intake.touch = touch,
            Order::Act(target, act) => {
                self.refresh_buses();
                self.for_each(target, on.is_none(), |director, index| {
                    director.note_clash(index, act);
                    director.act(index, act, frame, over)
                });
            }
            Order::Value(owner, name, value) => self.set_value(owner, name, value, frame, over),
            Order::Bus(name, control, value) => self.set_bus(name, control, value, frame, over),
            Order::Meter(name) => {
                _ = self
                    .plan
                    .bus_indices
                    .get(name)
                    .map(|bus| self.buses.strips.start_meter(bus))
            }
            Order::Focus(has_focus) => self.has_focus = has_focus,
            Order::Snapshot(name, weight) => self.set_snapshot(name, weight, frame, over),
            Order::Group(name, output, factor) => {
                self.scale_group(name, output, factor, frame, over)
            }
            Order::SwitchTrack(playlist, track, is_on) => self.switch_track(playlist, track, is_on),
            Order::Emitter(emitter, change) => {
                _ = self.change_emitter(emitter, change, frame, over)
            }
        }
    }

    fn change_emitter(
        &mut self,
        emitter: EmitterId,
        change: Change,
        frame: u64,
        over: Option<u32>,
    ) -> Option<()> {
        let settling = self.settling(frame);
        let body = self.bodies.get(emitter)?;
        let was_listener = body.is_listener;
        match change {
            Change::Listen(is_listening) => body.is_listener = is_listening,
            Change::Remove => body.is_listener = false,
            Change::Occlude(_) | Change::Obstruct(_) => body.is_muffled = true,
            Change::Turn(_) | Change::Enter(_) => {}
        }
        let (is_listener, aspect) = (body.is_listener, self.bodies.aspect_mut(emitter)?);
        match change {
            Change::Turn(facing) => aspect.start_turn(facing, self.now, self.intake.glide),
            Change::Enter(space) => aspect.space = space,
            Change::Occlude(amount) | Change::Obstruct(amount) => {
                let is_wall = matches!(change, Change::Occlude(_));
                let glide = if is_wall {
                    &mut aspect.occlusion
                } else {
                    &mut aspect.obstruction
                };
                glide.head_for(amount, frame, over.unwrap_or(0));
                if over.is_none() {
                    aspect.arrival = settling;
                }
            }
            Change::Remove => self.remove_emitter(emitter, frame),
            Change::Listen(_) => {}
        }
        if was_listener || is_listener {
            self.listeners.set(emitter, is_listener);
            self.locate_listeners();
        }
        Some(())
    }
}
