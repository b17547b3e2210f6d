//! Moves and commands as a capture holds them, and the checks that the game's side made before it sent them.

use clangor_formats::midi::{Extension, Message, NoteControl};
use clangor_script::{Boundary, BusControl, Control, Output};

use crate::channel::{Act, Anchor, Change, Command, Launch, Move, Order, Supplied};
use crate::director::Touch;
use crate::engine::LATEST;
use crate::geometry::{Facing, Motion, Vec3};
use crate::play::{Aim, WhenFull};
use crate::value::{Datum, Owner};
use crate::wire::{Wire, wire_enum, wire_struct};
use crate::{Axes, EmitterId, InstanceId, Target, Value};

wire_struct!(Vec3 { 0 });
wire_struct!(Motion { position, velocity });
wire_struct!(Facing { forward, right });
wire_struct!(EmitterId { index, generation });
wire_struct!(InstanceId { index, generation });
wire_struct!(Target { aim, layer });
wire_struct!(Move {
    emitter,
    to,
    extra_frames
});
wire_struct!(Command {
    at,
    on,
    over,
    order
});
wire_struct!(Launch {
    id,
    sound,
    supplied,
    anchor,
    controls,
    priority,
    skip,
    after,
    is_paused,
    when_full
});
wire_enum!(Order {
    0 => Play(launch), 1 => Act(target, act), 2 => Touch(touch), 3 => Value(owner, name, value),
    4 => Bus(bus, control, value), 5 => Meter(bus), 6 => Focus(has_focus), 7 => Snapshot(name, weight),
    8 => Group(name, output, factor), 9 => SwitchTrack(playlist, track, is_on), 10 => Emitter(emitter, change),
});
wire_enum!(Act {
    0 => Start, 1 => Stop, 2 => Withdraw, 3 => Pause, 4 => Resume, 5 => Seek(seconds), 6 => Skip,
    7 => Set(control, value), 8 => Midi(message),
});
wire_enum!(Change { 0 => Turn(facing), 1 => Enter(space), 2 => Occlude(amount), 3 => Obstruct(amount), 4 => Listen(is_on), 5 => Remove });
wire_enum!(Aim { 0 => Instance(id), 1 => Emitter(id), 2 => Sound(name), 3 => Group(name), 4 => Bus(name), 5 => All });
wire_enum!(Owner { 0 => Global, 1 => Emitter(id), 2 => Instance(id), 3 => NextPlay });
wire_enum!(Datum { 0 => Number(number), 1 => Word(hash), 2 => Vector(vector) });
wire_enum!(Supplied { 0 => Nothing, 1 => Checksum(checksum), 2 => Pushed(index) });
wire_enum!(Anchor { 0 => Nowhere, 1 => Point(point), 2 => Emitter(id) });
wire_enum!(WhenFull { 0 => Compete, 1 => Wait, 2 => GiveUp });
wire_enum!(Boundary { 0 => Beat, 1 => Bar, 2 => Marker });
wire_enum!(BusControl { 0 => Gain, 1 => Pitch, 2 => LowPass, 3 => HighPass, 4 => Mute, 5 => Solo, 6 => Pause });
wire_enum!(Control { 0 => Gain, 1 => Pitch, 2 => Pan, 3 => Cents, 4 => Note, 5 => Velocity, 6 => AttackTime, 7 => Brightness, 8 => Tempo });
wire_enum!(Output {
    0 => Gain, 1 => Pitch, 2 => Pan, 3 => MinDistance, 4 => MuteDistance, 5 => MaxDistance, 6 => RollOff, 7 => ReverbGain,
    8 => RollIn, 9 => RollInDistance, 10 => LowPass, 11 => HighPass, 12 => Brightness,
});
wire_enum!(Message {
    0 => NoteOn { channel, key, velocity }, 1 => NoteOff { channel, key }, 2 => KeyPressure { channel, key, pressure },
    3 => Controller { channel, number, value }, 4 => Program { channel, program }, 5 => ChannelPressure { channel, pressure },
    6 => Bend { channel, value }, 7 => Reset, 8 => Drums { channel, is_on }, 9 => MasterVolume(volume),
    10 => Sony { channel, extension },
});
wire_enum!(Extension { 0 => NextNote(control), 1 => Note { key, tag, velocity }, 2 => Change { key, tag, control } });
wire_enum!(NoteControl { 0 => Expression(value), 1 => Pan(value), 2 => Bend(value) });

/// The controls that it has, each with its value.
impl Wire for Touch {
    fn put(&self, out: &mut Vec<u8>) {
        Vec::from_iter(
            Control::ALL
                .into_iter()
                .filter_map(|control| Some((control, self.get(control)?))),
        )
        .put(out);
    }

    fn take(bytes: &mut &[u8]) -> Option<Self> {
        let mut touch = Self::default();
        let mut controls = Vec::<(Control, f32)>::take(bytes)?.into_iter();
        controls
            .all(|(control, value)| control.range().contains(&value) && touch.set(control, value))
            .then_some(touch)
    }
}

fn is_place(point: Vec3) -> bool {
    Axes::Y_UP_RIGHT_HANDED.vector(point.0, 1.0).is_some()
}

pub(super) fn is_valid_move(one: &Move) -> bool {
    is_place(one.to.position) && one.to.velocity.length().is_finite()
}

/// Whether a game could have sent it, in a batch with this many plays of pushed audio.
pub(super) fn is_valid_command(command: &Command, pushed: usize) -> bool {
    let is_share = |share: f32| (0.0..=1.0).contains(&share);
    let is_time = |seconds: f64| (0.0..=LATEST).contains(&seconds);
    let is_valid = match command.order {
        Order::Play(launch) => {
            let mut controls = Control::ALL.iter().zip(launch.controls);
            controls.all(|(control, value)| control.range().contains(&value))
                && launch.priority.is_none_or(is_share)
                && launch.skip.is_none_or(is_time)
                && !matches!(launch.anchor, Anchor::Point(point) if !is_place(point))
                && !matches!(launch.supplied, Supplied::Pushed(index) if index as usize >= pushed)
        }
        Order::Act(_, Act::Seek(seconds)) => is_time(seconds),
        Order::Act(_, Act::Set(control, value)) => control.range().contains(&value),
        Order::Act(_, Act::Midi(message)) => message.is_valid(),
        Order::Value(_, _, value) => value.is_none_or(|value| Value(value).is_finite()),
        Order::Bus(_, BusControl::LowPass | BusControl::HighPass, hertz) => hertz >= 0.0,
        Order::Bus(_, _, factor) => Control::Gain.range().contains(&factor),
        Order::Group(_, _, factor) => Control::Gain.range().contains(&factor.abs()),
        Order::Snapshot(_, share)
        | Order::Emitter(_, Change::Occlude(share) | Change::Obstruct(share)) => is_share(share),
        Order::Emitter(_, Change::Turn(Facing { forward, right })) => [forward, right]
            .iter()
            .all(|axis| (axis.length() - 1.0).abs() < 0.01),
        Order::Act(..)
        | Order::Touch(_)
        | Order::Meter(_)
        | Order::Focus(_)
        | Order::SwitchTrack(..)
        | Order::Emitter(..) => true,
    };
    is_valid && command.at < 1 << 50
}
