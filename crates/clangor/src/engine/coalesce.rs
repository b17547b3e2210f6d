//! Keeps the commands for a stalled renderer from piling up.

use std::collections::{HashMap, HashSet};
use std::mem::{Discriminant, discriminant};

use clangor_formats::midi::{Extension, Message, NoteControl};
use clangor_script::{BusControl, Control, Output};

use super::emitters::Emitters;
use crate::channel::{Act, Anchor, Change, Command, Order};
use crate::name::Key;
use crate::value::Owner;
use crate::{EmitterId, Target};

/// What a command decides. A later command that decides the same thing makes it needless.
#[derive(PartialEq, Eq, Hash)]
enum Subject {
    Stop(Target),
    Pause(Target),
    Seek(Target),
    Set(Target, Control),
    Skip(Target),
    Midi(Target, Option<Discriminant<Message>>, [u8; 2]),
    /// A channel, a key and a tag, and which control it sets, if any.
    Tagged(
        Target,
        u8,
        [Option<u8>; 2],
        Option<Discriminant<NoteControl>>,
    ),
    /// A switch reads a value as it starts, so this counts the later plays that could.
    Value(Owner, u32, usize),
    Bus(u32, BusControl),
    Snapshot(u32),
    Focus,
    Group(u32, Output),
    Track(Key, u32),
    Emitter(EmitterId, Discriminant<Change>),
}

/// Drops each command that a later one makes needless. Plays are never dropped: handles limit them.
///
/// The order of MIDI messages matters, so they are thinned only when the renderer `is_stalled`.
pub(super) fn coalesce(commands: &mut Vec<Command>, emitters: &Emitters, is_stalled: bool) {
    let mut decided = HashSet::new();
    let mut later_plays = HashMap::new();
    commands.reverse();
    commands.retain(|command| {
        let subject = match command.order {
            Order::Play(launch) => {
                *later_plays.entry(Owner::Global).or_insert(0) += 1;
                if let Anchor::Emitter(emitter) = launch.anchor {
                    *later_plays.entry(Owner::Emitter(emitter)).or_insert(0) += 1;
                }
                return true;
            }
            Order::Act(_, Act::Start)
            | Order::Value(Owner::NextPlay, ..)
            | Order::Touch(_)
            | Order::Meter(_) => {
                return true;
            }
            Order::Value(Owner::Emitter(emitter), ..) | Order::Emitter(emitter, _)
                if emitters.is_forgotten(emitter) =>
            {
                return false;
            }
            Order::Act(target, Act::Stop | Act::Withdraw) => Subject::Stop(target),
            Order::Act(target, Act::Pause | Act::Resume) => Subject::Pause(target),
            Order::Act(target, Act::Seek(_)) => Subject::Seek(target),
            Order::Act(target, Act::Set(control, _)) => Subject::Set(target, control),
            Order::Act(_, Act::Midi(_)) if !is_stalled => return true,
            Order::Act(target, Act::Midi(message)) => midi_subject(target, message),
            Order::Act(target, Act::Skip) => Subject::Skip(target),
            Order::Value(owner, name, _) => {
                Subject::Value(owner, name, later_plays.get(&owner).copied().unwrap_or(0))
            }
            Order::Bus(bus, control, _) => Subject::Bus(bus, control),
            Order::Focus(_) => Subject::Focus,
            Order::Snapshot(snapshot, _) => Subject::Snapshot(snapshot),
            Order::Group(group, output, _) => Subject::Group(group, output),
            Order::SwitchTrack(playlist, track, _) => Subject::Track(playlist, track),
            Order::Emitter(emitter, change) => Subject::Emitter(emitter, discriminant(&change)),
        };
        // A glide sets off from the value before it, so it does not replace one that is set outright.
        decided.insert((subject, command.at, command.on, command.over.is_some()))
    });
    commands.reverse();
}

/// A note's off decides the same as its on.
fn midi_subject(target: Target, message: Message) -> Subject {
    let address = match message {
        Message::NoteOn { channel, key, .. } | Message::NoteOff { channel, key } => {
            return Subject::Midi(target, None, [channel, key]);
        }
        Message::Sony { channel, extension } => {
            let (note, control) = match extension {
                Extension::NextNote(control) => ([Some(u8::MAX); 2], Some(control)),
                Extension::Note { key, tag, .. } => ([Some(key), Some(tag)], None),
                Extension::Change { key, tag, control } => ([key, tag], Some(control)),
            };
            return Subject::Tagged(target, channel, note, control.as_ref().map(discriminant));
        }
        Message::KeyPressure {
            channel,
            key: number,
            ..
        }
        | Message::Controller {
            channel, number, ..
        } => [channel, number],
        Message::Program { channel, .. }
        | Message::ChannelPressure { channel, .. }
        | Message::Bend { channel, .. }
        | Message::Drums { channel, .. } => [channel, 0],
        Message::Reset | Message::MasterVolume(_) => [0; 2],
    };
    Subject::Midi(target, Some(discriminant(&message)), address)
}
