//! Queries

use clangor::{Engine, Severity, Status};

use crate::boundary::*;
use crate::events::clangor_reason;
use crate::handles::*;
use crate::results::*;

enumeration! {
    /// What an instance is doing. Anything but 0 means that it is yet to end.
    pub enum clangor_status: Status {
        /// It was refused, or is over.
        CLANGOR_STATUS_ENDED = 0 => Status::Ended,
        /// Its start has not come yet, or its stream is not yet ready.
        CLANGOR_STATUS_WAITING = 1 => Status::Waiting,
        CLANGOR_STATUS_AUDIBLE = 2 => Status::Audible,
        /// It keeps time, but has no voice.
        CLANGOR_STATUS_VIRTUAL = 3 => Status::Virtual,
        CLANGOR_STATUS_PAUSED = 4 => Status::Paused,
    }
}

growable! {
    /// A problem in a project. The rest of it plays all the same.
    pub struct clangor_diagnostic {
        /// Whether something is broken or was left out. Otherwise it is a warning.
        is_error: clangor_bool,
        /// Counted from 1, or 0 if the problem is with the file as a whole.
        line: u32,
        /// Likewise.
        column: u32,
        path: Text,
        /// The problem, in one line.
        message: Text,
        /// What was probably meant in place of a misspelt word, or "".
        suggestion: Text,
        /// All of that for printing, with an excerpt of the source.
        report: Text,
    }
}

fn ask<T: Default>(
    engine: clangor_engine,
    mut out: Out<T>,
    name: &'static str,
    question: impl FnOnce(&Engine) -> Answer<T>,
) -> clangor_result {
    call(|| {
        let out = out.cleared(name)?;
        engine
            .with(|host| question(&host.engine))
            .map(|answer| *out = answer)
    })
}

/// One of the problems in the banks, counted from 0, or `CLANGOR_NONE` after the last.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_get_diagnostic(
    engine: clangor_engine,
    index: u32,
    diagnostic: Out<clangor_diagnostic>,
) -> clangor_result {
    call(|| {
        let fill = diagnostic.filler("diagnostic")?;
        let it = engine.with(|host| Ok(host.engine.diagnostics().get(index as usize).cloned()))?;
        let it = it.ok_or(Failure::NONE)?;
        Texts::keep(|texts| clangor_diagnostic {
            is_error: (it.severity() == Severity::Error).into(),
            line: it.line().unwrap_or(0) as u32,
            column: it.column().unwrap_or(0) as u32,
            path: texts.add(it.path().display()),
            message: texts.add(it.message()),
            suggestion: texts.add(it.suggestion().unwrap_or_default()),
            report: texts.add(&it),
            ..Default::default()
        })
        .map(fill)
    })
}

/// What an instance is doing, as of the last block mixed.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_get_status(
    engine: clangor_engine,
    instance: clangor_instance,
    status: Out<clangor_status>,
) -> clangor_result {
    ask(engine, status, "status", |it| {
        Ok(clangor_status::of(
            it.status(instance_id(instance, "instance")?),
        ))
    })
}

/// Seconds into its sample that an instance has reached. It returns `CLANGOR_NONE` before the start, and
/// `CLANGOR_ENDED` after the end.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_get_playhead(
    engine: clangor_engine,
    instance: clangor_instance,
    seconds: Out<f64>,
) -> clangor_result {
    ask(engine, seconds, "seconds", |it| {
        let id = instance_id(instance, "instance")?;
        it.playhead(id).ok_or_else(|| {
            if it.is_playing(id) {
                Failure::NONE
            } else {
                Failure::ENDED
            }
        })
    })
}

/// Whether any bank defines a sound of this name, or has a file that plays under it.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_has_sound(
    engine: clangor_engine,
    sound: Text,
    has: Out<clangor_bool>,
) -> clangor_result {
    ask(engine, has, "has", |it| {
        Ok(it.has_sound(sound.get("sound")?).into())
    })
}

/// The seconds of a sound's longest sample at a pitch of 1, or `CLANGOR_NONE` if it has none of its own.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_get_duration(
    engine: clangor_engine,
    sound: Text,
    seconds: Out<f64>,
) -> clangor_result {
    ask(engine, seconds, "seconds", |it| {
        it.duration(sound.get("sound")?).ok_or(Failure::NONE)
    })
}

/// Whether an emitter has been made and not removed.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_has_emitter(
    engine: clangor_engine,
    emitter: clangor_emitter,
    has: Out<clangor_bool>,
) -> clangor_result {
    ask(engine, has, "has", |it| {
        Ok(live_emitter(it, emitter).is_ok().into())
    })
}

/// How many plays had not ended as of the last update, counting those made since.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_get_instances(engine: clangor_engine, count: Out<u32>) -> clangor_result {
    ask(engine, count, "count", |it| Ok(it.instances() as u32))
}

/// How many instances had a voice after the last block.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_get_voices(engine: clangor_engine, count: Out<u32>) -> clangor_result {
    ask(engine, count, "count", |it| Ok(it.voices() as u32))
}

/// How many plays have been refused, been stolen or ended for this reason, as of the last update.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_get_count(
    engine: clangor_engine,
    reason: clangor_reason,
    count: Out<u64>,
) -> clangor_result {
    ask(engine, count, "count", |it| {
        Ok(reason.get()?.map_or(0, |reason| it.count(reason)))
    })
}

/// The mix rate.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_get_rate(engine: clangor_engine, hertz: Out<u32>) -> clangor_result {
    ask(engine, hertz, "hertz", |it| Ok(it.rate()))
}

/// Seconds of audio mixed so far, which is the earliest time that a call can take effect.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_get_time(engine: clangor_engine, seconds: Out<f64>) -> clangor_result {
    ask(engine, seconds, "seconds", |it| Ok(it.time()))
}

/// Seconds from then until a sound is heard: the limiter's 64 frames, and the device's buffer if the engine opened one.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_get_latency(engine: clangor_engine, seconds: Out<f64>) -> clangor_result {
    ask(engine, seconds, "seconds", |it| Ok(it.latency()))
}

/// The name of the device in use, or `CLANGOR_NONE`. It needs the `device` feature.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_get_device(engine: clangor_engine, name: Out<Text>) -> clangor_result {
    ask(engine, name, "name", |it| {
        Texts::one(output(it)?.0.ok_or(Failure::NONE)?)
    })
}

/// How many times the device has run out of audio. It needs the `device` feature.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_get_underruns(engine: clangor_engine, count: Out<u64>) -> clangor_result {
    ask(engine, count, "count", |it| Ok(output(it)?.1))
}

/// The device's name, and its underruns.
#[cfg(feature = "device")]
fn output(engine: &Engine) -> Answer<(Option<String>, u64)> {
    Ok((engine.device(), engine.underruns()))
}

#[cfg(not(feature = "device"))]
fn output(_: &Engine) -> Answer<(Option<String>, u64)> {
    Err(Failure::lacks("device"))
}

/// A report of what has gone unheard since the engine was made, and the share from 0 to 1 of watchers and sounds that
/// have been heard. `coverage` may be null. It is for tests and tools, and takes too long for every frame.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_get_audit(
    engine: clangor_engine,
    report: Out<Text>,
    coverage: Out<f64>,
) -> clangor_result {
    coverage.offer(0.0);
    ask(engine, report, "report", |it| {
        let audit = it.audit();
        coverage.offer(audit.coverage());
        Texts::one(audit)
    })
}
