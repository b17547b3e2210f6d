//! Keeps the commands for a stalled renderer from piling up.

use std::collections::HashSet;

use crate::channel::{Act, Command, Control, Order};
use crate::name::Key;
use crate::play::Aim;

/// What a command decides. A later command that decides the same thing makes it needless.
#[derive(PartialEq, Eq, Hash)]
enum Subject {
    Stop(Aim),
    Pause(Aim),
    Seek(Aim),
    Set(Aim, Control),
    Skip(Aim),
    Bus(u32),
    Track(Key, u32),
}

/// Drops each command that a later one makes needless. Plays are never dropped: handles limit them.
pub(super) fn coalesce(commands: &mut Vec<Command>) {
    let mut decided = HashSet::new();
    commands.reverse();
    commands.retain(|command| {
        let subject = match command.order {
            Order::Play(_) | Order::RemoveEmitter(_) | Order::Act(_, Act::Start) => return true,
            Order::Act(aim, Act::Stop) => Subject::Stop(aim),
            Order::Act(aim, Act::Pause | Act::Resume) => Subject::Pause(aim),
            Order::Act(aim, Act::Seek(_)) => Subject::Seek(aim),
            Order::Act(aim, Act::Set(control, _)) => Subject::Set(aim, control),
            Order::Act(aim, Act::Skip) => Subject::Skip(aim),
            Order::SwitchTrack(playlist, track, _) => Subject::Track(playlist, track),
            Order::BusGain(bus, _) => Subject::Bus(bus),
        };
        // A glide sets off from the value before it, so it does not replace one that is set outright.
        decided.insert((subject, command.at, command.over.is_some()))
    });
    commands.reverse();
}
