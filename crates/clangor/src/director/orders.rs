//! Carries out a command: now, on its frame, or on the beat that it waits for.

use super::Director;
use super::intake::BUDGET;
use crate::EmitterId;
use crate::channel::{Change, Command, Order};

impl Director {
    pub(super) fn schedule(&mut self, command: Command) {
        if command.at == 0 {
            self.run_or_hold(command)
        } else {
            self.agenda.add(command)
        }
    }

    pub(super) fn run_agenda(&mut self, before: u64) {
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
