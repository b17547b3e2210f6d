//! Timing
//!
//! A call acts from the start of the next block, and glides or fades just enough not to click. These change that for
//! the engine's next call that is marked "Timed", which uses them up whatever it returns, and checks their numbers:
//!
//!     clangor_at_next(engine, CLANGOR_BOUNDARY_BAR);
//!     clangor_over(engine, 2.0);
//!     clangor_stop(engine, music);
//!
//! If an update comes first, it drops them, does its work and returns an error.

use std::mem;

use clangor::{Boundary, Engine, Timed};

use crate::boundary::*;
use crate::engine::checked;
use crate::handles::*;
use crate::results::*;

enumeration! {
    /// A kind of moment in the music, which is the sound with a `Tempo` that started last.
    pub enum clangor_boundary: Boundary {
        CLANGOR_BOUNDARY_BEAT = 0 => Boundary::Beat,
        CLANGOR_BOUNDARY_BAR = 1 => Boundary::Bar,
        /// A `Marker`, or the end of a loop's lap.
        CLANGOR_BOUNDARY_MARKER = 2 => Boundary::Marker,
    }
}

/// What has been said about the next timed call.
#[derive(Default, PartialEq)]
pub struct Pending {
    time: Option<f64>,
    boundary: Option<Boundary>,
    seconds: Option<f64>,
    pub layer: Option<String>,
}

impl Pending {
    pub fn on<'e>(&self, engine: &'e mut Engine) -> Timed<'e> {
        let mut timed = engine.at(self.time.unwrap_or(0.0));
        if let Some(boundary) = self.boundary {
            timed = timed.at_next(boundary);
        }
        match self.seconds {
            Some(seconds) => timed.over(seconds),
            None => timed,
        }
    }

    pub fn discard(&mut self) -> Answer {
        if mem::take(self) == Self::default() {
            return Ok(());
        }
        Err(Failure::argument(
            "",
            "no timed call followed `clangor_at`, `clangor_at_next`, `clangor_over` or `clangor_layer`",
        ))
    }
}

/// The whole of a timed function that has a target.
pub fn timed_with_layer(
    engine: clangor_engine,
    body: impl FnOnce(&mut Engine, Pending) -> Answer,
) -> clangor_result {
    call(|| {
        engine.with(|host| {
            let pending = mem::take(&mut host.pending);
            checked(&mut host.engine, |engine| body(engine, pending))
        })
    })
}

/// The whole of any other timed function.
pub fn timed(
    engine: clangor_engine,
    body: impl FnOnce(&mut Engine, Pending) -> Answer,
) -> clangor_result {
    timed_with_layer(engine, |engine, pending| match pending.layer {
        Some(_) => Err(Failure::argument(
            "",
            "`clangor_layer` came before it, but it has no target",
        )),
        None => body(engine, pending),
    })
}

fn note(engine: clangor_engine, change: impl FnOnce(&mut Pending)) -> Answer {
    engine.with(|host| {
        change(&mut host.pending);
        Ok(())
    })
}

/// Makes it act at a time on the clock of `clangor_get_time`. Starts, stops, pauses, seeks and notes fall on the exact
/// frame. If the time has passed, it acts as soon as it can.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_at(engine: clangor_engine, time: f64) -> clangor_result {
    call(|| note(engine, |next| next.time = Some(time)))
}

/// Makes it wait for the music's next beat, bar or marker, if there is any music.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_at_next(
    engine: clangor_engine,
    boundary: clangor_boundary,
) -> clangor_result {
    call(|| {
        boundary
            .get()
            .and_then(|it| note(engine, |next| next.boundary = Some(it)))
    })
}

/// Makes it take this long: a play or resume fades in, a stop or pause fades out, a skip crossfades, and a value
/// glides.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_over(engine: clangor_engine, seconds: f64) -> clangor_result {
    call(|| note(engine, |next| next.seconds = Some(seconds)))
}

/// Narrows its target to the layers of this name within the same instances. It must be a call that has a target.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_layer(engine: clangor_engine, layer: Text) -> clangor_result {
    call(|| {
        layer
            .get("layer")
            .and_then(|it| note(engine, |next| next.layer = Some(it.into())))
    })
}
