//! The mix
//!
//! These settings hold for sounds that start later too, and through a change of bank.

use clangor::{Property, Timed};

use crate::boundary::*;
use crate::engine::command;
use crate::handles::*;
use crate::results::*;
use crate::timing::timed;

enumeration! {
    /// A property of sounds that the game can scale for a whole group. Each is named as it is in the language.
    pub enum clangor_property: Property {
        CLANGOR_PROPERTY_GAIN = 0 => Property::Gain,
        CLANGOR_PROPERTY_PITCH = 1 => Property::Pitch,
        CLANGOR_PROPERTY_PAN = 2 => Property::Pan,
        CLANGOR_PROPERTY_MIN_DISTANCE = 3 => Property::MinDistance,
        CLANGOR_PROPERTY_MUTE_DISTANCE = 4 => Property::MuteDistance,
        CLANGOR_PROPERTY_MAX_DISTANCE = 5 => Property::MaxDistance,
        CLANGOR_PROPERTY_ROLL_OFF = 6 => Property::RollOff,
        CLANGOR_PROPERTY_REVERB_GAIN = 7 => Property::ReverbGain,
        CLANGOR_PROPERTY_ROLL_IN = 8 => Property::RollIn,
        CLANGOR_PROPERTY_ROLL_IN_DISTANCE = 9 => Property::RollInDistance,
        CLANGOR_PROPERTY_LOW_PASS = 10 => Property::LowPass,
        CLANGOR_PROPERTY_HIGH_PASS = 11 => Property::HighPass,
        CLANGOR_PROPERTY_BRIGHTNESS = 12 => Property::Brightness,
    }
}

fn on_bus(engine: clangor_engine, bus: Text, body: impl FnOnce(Timed, &str)) -> clangor_result {
    timed(engine, |engine, pending| {
        bus.get("bus").map(|bus| body(pending.on(engine), bus))
    })
}

/// Sets a bus's fader, which multiplies its `Gain`. The fader of "Root" is the master volume. Timed.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_set_bus_gain(
    engine: clangor_engine,
    bus: Text,
    gain: f32,
) -> clangor_result {
    on_bus(engine, bus, |it, bus| it.set_bus_gain(bus, gain))
}

/// Multiplies the pitch of everything on a bus, as for slow motion. Timed.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_set_bus_pitch(
    engine: clangor_engine,
    bus: Text,
    ratio: f32,
) -> clangor_result {
    on_bus(engine, bus, |it, bus| it.set_bus_pitch(bus, ratio))
}

/// Filters a bus, where this is lower than its `LowPass`. 20,000 hertz or more is no filter. Timed.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_set_bus_low_pass(
    engine: clangor_engine,
    bus: Text,
    hertz: f32,
) -> clangor_result {
    on_bus(engine, bus, |it, bus| it.set_bus_low_pass(bus, hertz))
}

/// Filters a bus, where this is higher than its `HighPass`. 10 hertz or less is no filter. Timed.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_set_bus_high_pass(
    engine: clangor_engine,
    bus: Text,
    hertz: f32,
) -> clangor_result {
    on_bus(engine, bus, |it, bus| it.set_bus_high_pass(bus, hertz))
}

/// Silences a bus or lets it be heard. Its sounds play on. Timed.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_mute_bus(
    engine: clangor_engine,
    bus: Text,
    is_muted: clangor_bool,
) -> clangor_result {
    on_bus(engine, bus, |it, bus| it.mute_bus(bus, is_muted != 0))
}

/// While any bus is solo, only such buses and those under them are heard. Timed.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_solo_bus(
    engine: clangor_engine,
    bus: Text,
    is_solo: clangor_bool,
) -> clangor_result {
    on_bus(engine, bus, |it, bus| it.solo_bus(bus, is_solo != 0))
}

/// Holds everything on a bus, and whatever starts on it later. Timed.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_pause_bus(engine: clangor_engine, bus: Text) -> clangor_result {
    on_bus(engine, bus, |it, bus| it.pause_bus(bus))
}

/// Lets a paused bus go on. Sounds that were themselves paused stay so. Timed.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_resume_bus(engine: clangor_engine, bus: Text) -> clangor_result {
    on_bus(engine, bus, |it, bus| it.resume_bus(bus))
}

/// Blends a `Snapshot` in or out: 0 is not at all, and 1 is in full. Timed.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_set_snapshot(
    engine: clangor_engine,
    snapshot: Text,
    weight: f32,
) -> clangor_result {
    timed(engine, |engine, pending| {
        snapshot
            .get("snapshot")
            .map(|name| pending.on(engine).set_snapshot(name, weight))
    })
}

/// Multiplies a property of every sound that has this `Group`. A factor of 1 puts it back. Timed.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_scale_group(
    engine: clangor_engine,
    group: Text,
    property: clangor_property,
    factor: f32,
) -> clangor_result {
    timed(engine, |engine, pending| {
        let (group, property) = (group.get("group")?, property.get()?);
        pending.on(engine).scale_group(group, property, factor);
        Ok(())
    })
}

/// What a bus adds to the output, where full scale is 1: its greatest recent sample, and its root mean square over
/// about 0.1 s. The first call for a bus starts its meter from the next update, and gives zeros.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_get_meter(
    engine: clangor_engine,
    bus: Text,
    peak: Out<f32>,
    rms: Out<f32>,
) -> clangor_result {
    peak.offer(0.0);
    rms.offer(0.0);
    command(engine, |engine| {
        let meter = engine.meter(bus.get("bus")?);
        peak.set("peak", meter.peak).and(rms.set("rms", meter.rms))
    })
}
