//! Named values
//!
//! Graphs read numbers, switches read words too, and watchers read all three. A value is kept until it is unset, or its
//! emitter or instance is gone.

use clangor::tools::foreign::Id;
use clangor::{Scope, Timed};

use crate::boundary::*;
use crate::handles::*;
use crate::results::*;
use crate::timing::timed;

fn store(
    engine: clangor_engine,
    scope: clangor_scope,
    name: Text,
    body: impl FnOnce(Timed, Scope, &str) -> Answer,
) -> clangor_result {
    timed(engine, |engine, pending| {
        let owner = match id(scope) {
            _ if scope == CLANGOR_GLOBAL => Scope::GLOBAL,
            Some(Id::Emitter(emitter)) => emitter.into(),
            Some(Id::Instance(instance)) => instance.into(),
            _ => return Err(wrong_kind("scope")),
        };
        let standing = standing(engine, scope)?;
        body(pending.on(engine), owner, name.get("name")?).and(standing)
    })
}

/// Sets a number, such as a speed. Timed.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_set_number(
    engine: clangor_engine,
    scope: clangor_scope,
    name: Text,
    number: f32,
) -> clangor_result {
    store(engine, scope, name, |it, scope, name| {
        it.set(scope, name, number);
        Ok(())
    })
}

/// Sets a word, such as the surface underfoot. Timed.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_set_word(
    engine: clangor_engine,
    scope: clangor_scope,
    name: Text,
    word: Text,
) -> clangor_result {
    store(engine, scope, name, |it, scope, name| {
        word.get("word").map(|word| it.set(scope, name, word))
    })
}

/// Sets a vector. Timed.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_set_vector(
    engine: clangor_engine,
    scope: clangor_scope,
    name: Text,
    vector: In<[f32; 3]>,
) -> clangor_result {
    store(engine, scope, name, |it, scope, name| {
        vector
            .get("vector")
            .map(|vector| it.set(scope, name, vector))
    })
}

/// Forgets a value. Graphs of a value that is not set have no effect. Timed.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_unset(
    engine: clangor_engine,
    scope: clangor_scope,
    name: Text,
) -> clangor_result {
    store(engine, scope, name, |it, scope, name| {
        it.unset(scope, name);
        Ok(())
    })
}
