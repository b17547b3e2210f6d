//! The default modulators, and which modulator replaces or adds to which.

use super::chunks::Version;
use super::generator::Generator;
use super::modulator::{Control, Curve, Modulator, Source, Transform};
use super::records::ModulatorRecord;

/// The most modulators that are kept for a preset zone or an instrument zone, with its global zone's.
pub const MAX_MODULATORS: usize = 64;

const ALWAYS: Source = rising(Control::None);

const fn rising(control: Control) -> Source {
    Source {
        control,
        curve: Curve::Linear,
        is_negative: false,
        is_bipolar: false,
    }
}

const fn falling(control: Control, curve: Curve) -> Source {
    Source {
        control,
        curve,
        is_negative: true,
        is_bipolar: false,
    }
}

const fn centred(control: Control) -> Source {
    Source {
        is_bipolar: true,
        ..rising(control)
    }
}

const fn route(source: Source, destination: Generator, amount: f32) -> Modulator {
    Modulator {
        source,
        amount_source: ALWAYS,
        destination,
        amount,
        transform: Transform::Linear,
    }
}

/// What every instrument zone starts with. The specification's velocity to cutoff is not among them:
/// most players leave it out, and banks are voiced on those.
pub(super) fn defaults(version: Version) -> Vec<Modulator> {
    use Control::{BendRange, ChannelPressure, Midi, PitchWheel, Velocity};
    use Generator::*;
    let loudness = |control| route(falling(control, Curve::Concave), Attenuation, 960.0);
    let vibrato = if version.major == 1 {
        ModLfoToPitch
    } else {
        VibratoLfoToPitch
    };
    vec![
        loudness(Velocity),
        loudness(Midi(7)),
        loudness(Midi(11)),
        route(rising(ChannelPressure), vibrato, 50.0),
        route(rising(Midi(1)), vibrato, 50.0),
        // The specification says 1000, with which the outer halves of the control would do nothing.
        route(centred(Midi(10)), Pan, 500.0),
        route(rising(Midi(91)), ReverbSend, 200.0),
        route(rising(Midi(93)), ChorusSend, 200.0),
        Modulator {
            amount_source: rising(BendRange),
            ..route(centred(PitchWheel), FineTune, 12_700.0)
        },
    ]
}

/// The modulator that a record describes, or why it cannot be used.
pub(super) fn decode(record: &ModulatorRecord) -> Result<Modulator, &'static str> {
    const LINK: u16 = 0x8000;
    if record.destination & LINK != 0 {
        return Err("links between modulators are not supported");
    }
    Ok(Modulator {
        source: source(record.source)?,
        amount_source: source(record.amount_source)?,
        destination: Generator::from_number(record.destination)
            .ok_or("its destination cannot be modulated")?,
        amount: record.amount.into(),
        transform: match record.transform {
            0 => Transform::Linear,
            2 => Transform::Absolute,
            _ => return Err("its transform is unknown"),
        },
    })
}

fn source(code: u16) -> Result<Source, &'static str> {
    let flag = |bit: u16| code >> bit & 1 == 1;
    let control = match (flag(7), (code & 0x7F) as u8) {
        (true, 0 | 6 | 32 | 38 | 98..=101 | 120..) => {
            return Err("that MIDI controller cannot be a source");
        }
        (true, number) => Control::Midi(number),
        (false, 0) => return Ok(ALWAYS),
        (false, 2) => Control::Velocity,
        (false, 3) => Control::Key,
        (false, 10) => Control::KeyPressure,
        (false, 13) => Control::ChannelPressure,
        (false, 14) => Control::PitchWheel,
        (false, 16) => Control::BendRange,
        (false, 127) => return Err("links between modulators are not supported"),
        (false, _) => return Err("its source is unknown"),
    };
    let curve = match code >> 10 {
        0 => Curve::Linear,
        1 => Curve::Concave,
        2 => Curve::Convex,
        3 => Curve::Switch,
        _ => return Err("its curve is unknown"),
    };
    Ok(Source {
        control,
        curve,
        is_negative: flag(8),
        is_bipolar: flag(9),
    })
}

fn same_route(a: &Modulator, b: &Modulator) -> bool {
    (a.source, a.amount_source, a.destination) == (b.source, b.amount_source, b.destination)
}

/// Puts `modulator` in place of any with the same sources and destination.
pub(super) fn replace(list: &mut Vec<Modulator>, modulator: Modulator) {
    match list.iter_mut().find(|other| same_route(other, &modulator)) {
        Some(other) => *other = modulator,
        None => list.push(modulator),
    }
}

/// An instrument's modulators replace the defaults. Those that do nothing are dropped.
pub(super) fn over_defaults(defaults: &[Modulator], instrument: &[Modulator]) -> Vec<Modulator> {
    let mut list = defaults.to_vec();
    for modulator in instrument {
        replace(&mut list, *modulator);
    }
    list.retain(|modulator| modulator.amount != 0.0);
    list
}

/// A preset's modulators add to an instrument's. Those that do nothing are dropped.
pub(super) fn sum(instrument: &[Modulator], preset: &[Modulator]) -> Vec<Modulator> {
    let mut list = instrument.to_vec();
    for modulator in preset {
        let is_twin = |other: &&mut Modulator| {
            same_route(other, modulator) && other.transform == modulator.transform
        };
        match list.iter_mut().find(is_twin) {
            Some(other) => other.amount += modulator.amount,
            None => list.push(*modulator),
        }
    }
    list.retain(|modulator| modulator.amount != 0.0);
    list
}
