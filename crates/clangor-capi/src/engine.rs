//! Engines
//!
//! Calls gather until `clangor_update`, and then take effect together. None of them waits for the audio thread.
//! In the three that make an engine, `settings` may be null, and `bank` may be 0 if banks will be added later.

use clangor::tools::foreign::{Mishap, take_mishap};
use clangor::{Bank, BankId, Engine, Error, Reason, Renderer, Settings};

use crate::banks::share;
use crate::boundary::*;
use crate::handles::*;
use crate::results::*;
use crate::settings::clangor_settings;
use crate::timing::Pending;

/// An engine, and what the C library keeps beside it.
pub struct Host {
    pub engine: Engine,
    pub pending: Pending,
    /// Those that have been added and not removed.
    pub banks: Vec<BankId>,
}

fn host(engine: Engine) -> Answer<clangor_engine> {
    Handle::new(Host {
        engine,
        pending: Pending::default(),
        banks: Vec::new(),
    })
}

/// Makes a call, and fails if the engine ignored or refused it.
pub fn checked<T>(engine: &mut Engine, body: impl FnOnce(&mut Engine) -> Answer<T>) -> Answer<T> {
    take_mishap(engine);
    let answer = body(engine);
    Err(match take_mishap(engine) {
        None => return answer,
        Some(Mishap::Ignored(message)) => {
            let cause = message
                .split_once("ignored: ")
                .map_or(&*message, |(_, cause)| cause);
            Failure::new(CLANGOR_ERROR_ARGUMENT, cause.into())
        }
        Some(Mishap::Refused(Reason::EmitterRemoved)) => REMOVED,
        Some(Mishap::Refused(Reason::InvalidArgument)) => Failure::argument(
            "",
            "a number in the play or its timing is out of range, or not finite",
        ),
        Some(Mishap::Refused(reason)) => Failure::new(
            CLANGOR_ERROR_FAILED,
            format!("the play was refused: {reason}"),
        ),
    })
}

/// The whole of a function that tells an engine something.
pub fn command(engine: clangor_engine, body: impl FnOnce(&mut Engine) -> Answer) -> clangor_result {
    call(|| engine.with(|host| checked(&mut host.engine, body)))
}

fn ingredients(bank: clangor_bank, settings: In<clangor_settings>) -> Answer<(Bank, Settings)> {
    let bank = if bank.bits() == 0 {
        Bank::default()
    } else {
        share(bank)?
    };
    Ok((bank, settings.read_or_default("settings")?.get()?))
}

fn make_pair(
    make: fn(Bank, Settings) -> Result<(Engine, Renderer), Error>,
    (bank, settings): (clangor_bank, In<clangor_settings>),
    mut engine: Out<clangor_engine>,
    mut renderer: Out<clangor_renderer>,
) -> Answer {
    let (engine, renderer) = (engine.cleared("engine"), renderer.cleared("renderer"));
    let (engine, renderer) = (engine?, renderer?);
    let (bank, settings) = ingredients(bank, settings)?;
    let made = make(bank, settings)?;
    let first = host(made.0)?;
    *renderer = Handle::new(made.1).inspect_err(|_| _ = destroy(first.bits()))?;
    *engine = first;
    Ok(())
}

/// Makes an engine that plays through a sound device. Having none is not an error: time passes all the same, and a
/// device is adopted when one appears. It needs the `device` feature.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_open(
    bank: clangor_bank,
    settings: In<clangor_settings>,
    mut engine: Out<clangor_engine>,
) -> clangor_result {
    call(|| {
        let engine = engine.cleared("engine")?;
        let (bank, settings) = ingredients(bank, settings)?;
        host(open(bank, settings)?).map(|made| *engine = made)
    })
}

#[cfg(feature = "device")]
fn open(bank: Bank, settings: Settings) -> Answer<Engine> {
    Ok(Engine::open(bank, settings)?)
}

#[cfg(not(feature = "device"))]
fn open(_: Bank, _: Settings) -> Answer<Engine> {
    Err(Failure::lacks("device"))
}

/// Makes an engine whose renderer the game calls from its own audio callback.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_open_with_renderer(
    bank: clangor_bank,
    settings: In<clangor_settings>,
    engine: Out<clangor_engine>,
    renderer: Out<clangor_renderer>,
) -> clangor_result {
    call(|| make_pair(Engine::with_renderer, (bank, settings), engine, renderer))
}

/// Makes an engine for which time passes only as its renderer is called. The same calls then give the same bytes on
/// any machine, since streams are decoded during the render.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_open_offline(
    bank: clangor_bank,
    settings: In<clangor_settings>,
    engine: Out<clangor_engine>,
    renderer: Out<clangor_renderer>,
) -> clangor_result {
    call(|| make_pair(Engine::offline, (bank, settings), engine, renderer))
}

/// Sends the calls made since the last update, and collects events. Call it once a frame.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_update(engine: clangor_engine) -> clangor_result {
    call(|| {
        engine.with(|host| {
            host.engine.update();
            host.pending.discard()
        })
    })
}

/// The same, with the game's own length for the frame. Doppler is then exact however unevenly frames come. A bad length
/// is an error, but the update is made.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_update_after(engine: clangor_engine, seconds: f64) -> clangor_result {
    call(|| {
        engine.with(|host| {
            let update = |engine: &mut Engine| {
                engine.update_after(seconds);
                Ok(())
            };
            let is_length = (0.0..=1e9).contains(&seconds);
            // The studio acts during an update, and its mistakes are not the game's.
            let updated = checked(&mut host.engine, update)
                .or_else(|failure| if is_length { Ok(()) } else { Err(failure) });
            updated.and(host.pending.discard())
        })
    })
}

/// Opens and decodes streams, where there is no thread for that. Each update does so too. Call it during any work that
/// keeps the game from updating for more than a few tenths of a second.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_pump_streams(engine: clangor_engine) -> clangor_result {
    command(engine, |engine| {
        engine.pump_streams();
        Ok(())
    })
}

/// Serves the studio's page at 127.0.0.1, and gives the port, which for 0 is any free one. Any program on the machine
/// can connect, so it is for development builds. It needs the `studio` feature.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_open_studio(
    engine: clangor_engine,
    port: u16,
    mut opened: Out<u16>,
) -> clangor_result {
    call(|| {
        let opened = opened.cleared("opened")?;
        engine
            .with(|host| open_studio(&mut host.engine, port))
            .map(|port| *opened = port)
    })
}

#[cfg(feature = "studio")]
fn open_studio(engine: &mut Engine, port: u16) -> Answer<u16> {
    Ok(engine.open_studio(port)?.port())
}

#[cfg(not(feature = "studio"))]
fn open_studio(_: &mut Engine, _: u16) -> Answer<u16> {
    Err(Failure::lacks("studio"))
}

/// Is told a device's name, for settings, and its description, for a player. Both are valid only during the callback.
pub type clangor_device_fn =
    Option<unsafe extern "C" fn(user: User, name: Text, description: Text)>;

/// Calls `visit` for each device that can play sound now. It waits for the system's answer, so it does not belong in
/// every frame. It needs the `device` feature.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_devices(visit: clangor_device_fn, user: User) -> clangor_result {
    call(|| {
        let visit = visit.ok_or(Failure::null("visit"))?;
        for [name, description] in devices()? {
            // SAFETY: this is the game's callback, and both strings outlive it.
            unsafe { visit(user, Text::of(&name), Text::of(&description)) };
        }
        Ok(())
    })
}

fn devices() -> Answer<Vec<[std::ffi::CString; 2]>> {
    cfg_select! {
        feature = "device" => Ok(Vec::from_iter(
            (clangor::devices().iter()).map(|it| [it.name(), it.description()].map(c_string)),
        )),
        _ => Err(Failure::lacks("device")),
    }
}
