//! Handles
//!
//! Each is 64 bits, and 0 is none. Objects are the caller's until it gives them to `clangor_destroy`. The rest are ids,
//! which need no freeing, and mean something only to the engine that gave them.

use clangor::tools::foreign::{Id, LISTENER};
use clangor::{Bank, EmitterId, Engine, Feeder, InstanceId, Loader, Renderer, Target};

use crate::boundary::*;
use crate::engine::Host;
use crate::results::*;

/// An object that says what to load.
pub type clangor_loader = Handle<Loader>;
/// An object that holds a project's sounds.
pub type clangor_bank = Handle<Bank>;
/// An object to which the game says what happened, and where.
pub type clangor_engine = Handle<Host>;
/// An object that mixes for an engine, in the game's own audio callback.
pub type clangor_renderer = Handle<Renderer>;
/// An object that takes audio which the game makes or decodes itself.
pub type clangor_feeder = Handle<Feeder>;

/// A bank that has been added to an engine.
pub type clangor_bank_id = u64;
/// A place in the world that sounds can follow.
pub type clangor_emitter = u64;
/// The listener. It can be moved, teleported and given a velocity like any other emitter.
pub const CLANGOR_LISTENER: clangor_emitter = 3;
/// One playing of a sound. It is safe to keep, and to use, after the sound has ended.
pub type clangor_instance = u64;
/// The instances that a call acts on: an instance, an emitter (its sounds), `CLANGOR_ALL`, or what one of the
/// `clangor_target_` functions gives. Only its own handle reaches an instance whose start time has not yet come.
pub type clangor_target = u64;
/// Everything that is playing.
pub const CLANGOR_ALL: clangor_target = 1;
/// Whose value it is: an instance's, an emitter's or `CLANGOR_GLOBAL`. A sound looks for one in that order.
pub type clangor_scope = u64;
/// For every sound and bus.
pub const CLANGOR_GLOBAL: clangor_scope = 2;

/// Destroys an object of any kind, or with 0 does nothing. Objects may go in any order: an engine keeps what it needs
/// of its banks, and a renderer or a feeder may outlive its engine.
///
/// Threads: any, but not in an audio callback, nor during another call on the object.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_destroy(object: u64) -> clangor_result {
    call(|| if object == 0 { Ok(()) } else { destroy(object) })
}

impl Object for Loader {
    const NAME: &str = "loader";
}

impl Object for Bank {
    const NAME: &str = "bank";
}

impl Object for Host {
    const NAME: &str = "engine";
}

impl Object for Renderer {
    const NAME: &str = "renderer";
}

impl Object for Feeder {
    const NAME: &str = "feeder";
}

pub fn id(bits: u64) -> Option<Id> {
    match bits {
        CLANGOR_LISTENER => Some(Id::Emitter(LISTENER)),
        CLANGOR_ALL => Some(Id::Target(Target::ALL)),
        _ => Id::from_bits(bits),
    }
}

pub const fn wrong_kind(name: &'static str) -> Failure {
    Failure::of(
        CLANGOR_ERROR_HANDLE,
        name,
        "is 0, or a handle of another kind",
    )
}

pub fn instance_id(bits: clangor_instance, name: &'static str) -> Answer<InstanceId> {
    match id(bits) {
        Some(Id::Instance(instance)) => Ok(instance),
        _ => Err(wrong_kind(name)),
    }
}

/// It may have been removed.
pub fn emitter_id(bits: clangor_emitter) -> Answer<EmitterId> {
    match id(bits) {
        Some(Id::Emitter(emitter)) => Ok(emitter),
        _ => Err(wrong_kind("emitter")),
    }
}

pub const REMOVED: Failure = Failure::of(CLANGOR_ERROR_HANDLE, "", "the emitter has been removed");

pub fn live_emitter(engine: &Engine, bits: clangor_emitter) -> Answer<EmitterId> {
    Some(emitter_id(bits)?)
        .filter(|&it| engine.has_emitter(it))
        .ok_or(REMOVED)
}

/// Fails for an emitter that has been removed, and otherwise gives what to say if nothing else goes wrong.
pub fn standing(engine: &Engine, bits: u64) -> Answer<Answer> {
    match id(bits) {
        Some(Id::Emitter(emitter)) if !engine.has_emitter(emitter) => Err(REMOVED),
        Some(Id::Instance(instance)) if !engine.is_playing(instance) => Ok(Err(Failure::ENDED)),
        _ => Ok(Ok(())),
    }
}
