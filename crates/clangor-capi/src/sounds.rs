//! Acting on sounds
//!
//! Given an instance that has ended, these return `CLANGOR_ENDED`.

use clangor::tools::foreign::Id;
use clangor::{Target, Timed};

use crate::boundary::*;
use crate::handles::*;
use crate::results::*;
use crate::timing::{timed, timed_with_layer};

fn named(name: Text, make: impl FnOnce(&str) -> Target) -> clangor_target {
    name.get("")
        .map_or(0, |name| Id::Target(make(name)).to_bits())
}

/// The target that is every instance of a sound, as a layer too. Like the next two, it holds for any engine and for as
/// long as the program runs, and is 0 if the name is null or not UTF-8.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_target_sound(sound: Text) -> clangor_target {
    pure(|| named(sound, |name| name.into()))
}

/// Every instance of the sounds that have this `Group`.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_target_group(group: Text) -> clangor_target {
    pure(|| named(group, |name| Target::group(name)))
}

/// Everything that plays through this bus, or through one under it.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_target_bus(bus: Text) -> clangor_target {
    pure(|| named(bus, |name| Target::bus(name)))
}

fn try_act(
    engine: clangor_engine,
    bits: clangor_target,
    body: impl FnOnce(Timed, Target) -> Answer,
) -> clangor_result {
    timed_with_layer(engine, |engine, pending| {
        let target = match id(bits) {
            Some(Id::Instance(instance)) => instance.into(),
            Some(Id::Emitter(emitter)) => emitter.into(),
            Some(Id::Target(target)) => target,
            _ => return Err(wrong_kind("target")),
        };
        let target = (pending.layer.as_ref()).map_or(target, |layer| target.layer(layer));
        let standing = standing(engine, bits)?;
        body(pending.on(engine), target).and(standing)
    })
}

fn act(
    engine: clangor_engine,
    target: clangor_target,
    body: impl FnOnce(Timed, Target),
) -> clangor_result {
    try_act(engine, target, |it, target| {
        body(it, target);
        Ok(())
    })
}

/// Ends sounds, after their `FadeOutTime`. Timed.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_stop(engine: clangor_engine, target: clangor_target) -> clangor_result {
    act(engine, target, |it, target| it.stop(target))
}

/// Holds sounds where they are. Timed.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_pause(engine: clangor_engine, target: clangor_target) -> clangor_result {
    act(engine, target, |it, target| it.pause(target))
}

/// Lets paused sounds go on. Timed.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_resume(engine: clangor_engine, target: clangor_target) -> clangor_result {
    act(engine, target, |it, target| it.resume(target))
}

/// Jumps to a time in the sample. Past its end, a loop wraps round and a one-shot finishes. Timed.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_seek(
    engine: clangor_engine,
    target: clangor_target,
    seconds: f64,
) -> clangor_result {
    act(engine, target, |it, target| it.seek(target, seconds))
}

/// Goes on to a playlist's next track, or to the sound that is queued after one. Timed.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_skip(engine: clangor_engine, target: clangor_target) -> clangor_result {
    act(engine, target, |it, target| it.skip(target))
}

/// Changes the gain that sounds were played with. Timed.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_set_gain(
    engine: clangor_engine,
    target: clangor_target,
    gain: f32,
) -> clangor_result {
    act(engine, target, |it, target| it.set_gain(target, gain))
}

/// Changes the pitch that sounds were played with. Timed.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_set_pitch(
    engine: clangor_engine,
    target: clangor_target,
    ratio: f32,
) -> clangor_result {
    act(engine, target, |it, target| it.set_pitch(target, ratio))
}

/// Changes the pan that sounds were played with. Timed.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_set_pan(
    engine: clangor_engine,
    target: clangor_target,
    pan: f32,
) -> clangor_result {
    act(engine, target, |it, target| it.set_pan(target, pan))
}

/// Changes the brightness that sounds were played with. Timed.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_set_brightness(
    engine: clangor_engine,
    target: clangor_target,
    brightness: f32,
) -> clangor_result {
    act(engine, target, |it, target| {
        it.set_brightness(target, brightness)
    })
}

/// Changes the note of patches. One that is sounding keeps its zones, and changes pitch. Timed.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_set_note(
    engine: clangor_engine,
    target: clangor_target,
    key: i32,
) -> clangor_result {
    try_act(engine, target, |it, target| {
        let key = key
            .try_into()
            .map_err(|_| Failure::argument("key", "is not from 0 to 127"));
        key.map(|key| it.set_note(target, key))
    })
}

/// Changes the velocity of patches. Timed.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_set_note_velocity(
    engine: clangor_engine,
    target: clangor_target,
    velocity: f32,
) -> clangor_result {
    act(engine, target, |it, target| {
        it.set_note_velocity(target, velocity)
    })
}

/// Changes the attack time of the notes that have yet to start. Timed.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_set_attack_time(
    engine: clangor_engine,
    target: clangor_target,
    seconds: f64,
) -> clangor_result {
    act(engine, target, |it, target| {
        it.set_attack_time(target, seconds)
    })
}

/// Changes the tempo of sequences and songs, and not their pitch. Timed.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_set_tempo(
    engine: clangor_engine,
    target: clangor_target,
    beats_per_minute: f32,
) -> clangor_result {
    act(engine, target, |it, target| {
        it.set_tempo(target, beats_per_minute)
    })
}

/// Sends one whole MIDI message to each `Midi` that is playing. Timed.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_midi(
    engine: clangor_engine,
    target: clangor_target,
    message: In<u8>,
    count: usize,
) -> clangor_result {
    try_act(engine, target, |it, target| {
        // SAFETY: the count is the caller's.
        unsafe { message.slice(count, "message") }.map(|message| it.midi(target, message))
    })
}

/// Switches a track of a playlist on or off. One that is playing plays to its end. Timed.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_switch_track(
    engine: clangor_engine,
    playlist: Text,
    track: Text,
    is_on: clangor_bool,
) -> clangor_result {
    timed(engine, |engine, pending| {
        let (playlist, track) = (playlist.get("playlist")?, track.get("track")?);
        pending.on(engine).switch_track(playlist, track, is_on != 0);
        Ok(())
    })
}

/// Says whether the game's window has the focus. Without it, a profile with `Background(0)` refuses new sounds. Timed.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_set_focus(
    engine: clangor_engine,
    has_focus: clangor_bool,
) -> clangor_result {
    timed(engine, |engine, pending| {
        pending.on(engine).set_focus(has_focus != 0);
        Ok(())
    })
}
