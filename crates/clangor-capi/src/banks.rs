//! Banks
//!
//! A change to an engine's banks takes effect at the next update, before that update's other calls. Playing sounds keep
//! their place, and those that are no longer defined fade out. It takes a few milliseconds for each thousand
//! definitions.

use clangor::tools::foreign::Id;
use clangor::{Bank, BankId};

use crate::boundary::*;
use crate::engine::Host;
use crate::handles::*;
use crate::results::*;

/// Loads a folder, a built bank, a `.req`, a munged file, or one config with the samples under its folder. It fails
/// only if the path cannot be read at all, or is a built bank that is damaged or too new.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_bank_load(path: Text, mut bank: Out<clangor_bank>) -> clangor_result {
    call(|| {
        let bank = bank.cleared("bank")?;
        Handle::new(Bank::load(path.get("path")?)?).map(|made| *bank = made)
    })
}

fn give(
    bank: clangor_bank,
    mut out: Out<Text>,
    name: &'static str,
    find: impl FnOnce(&Bank) -> Option<&str>,
) -> Answer {
    let out = out.cleared(name)?;
    *out = bank.with(|bank| Texts::one(find(bank).ok_or(Failure::NONE)?))?;
    Ok(())
}

/// The profile that the bank was loaded for.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_bank_get_profile(
    bank: clangor_bank,
    profile: Out<Text>,
) -> clangor_result {
    call(|| give(bank, profile, "profile", |bank| Some(bank.profile())))
}

/// The language whose dialogue the bank holds, or `CLANGOR_NONE` if the project has none.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_bank_get_language(
    bank: clangor_bank,
    language: Out<Text>,
) -> clangor_result {
    call(|| give(bank, language, "language", Bank::language))
}

/// One of the project's languages, counted from 0 with the default first, or `CLANGOR_NONE` after the last.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_bank_get_language_at(
    bank: clangor_bank,
    index: u32,
    language: Out<Text>,
) -> clangor_result {
    call(|| {
        give(bank, language, "language", |bank| {
            bank.languages().nth(index as usize)
        })
    })
}

pub fn share(bank: clangor_bank) -> Answer<Bank> {
    bank.with(|bank| Ok(bank.clone()))
}

fn added(host: &Host, bits: clangor_bank_id) -> Answer<BankId> {
    match id(bits) {
        Some(Id::Bank(id)) if host.banks.contains(&id) => Ok(id),
        Some(Id::Bank(_)) => Err(Failure::of(CLANGOR_ERROR_HANDLE, "id", "has been removed")),
        _ => Err(wrong_kind("id")),
    }
}

/// Adds a bank, such as a level's. Its sounds may inherit from, play on the buses of, and be layers of those in any
/// other. Where two banks define one name, the earlier one's is used. `id` may be null.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_add_bank(
    engine: clangor_engine,
    bank: clangor_bank,
    id: Out<clangor_bank_id>,
) -> clangor_result {
    call(|| {
        id.offer(0);
        engine.with(|host| {
            let added = host.engine.add_bank(share(bank)?)?;
            host.banks.push(added);
            id.offer(Id::Bank(added).to_bits());
            Ok(())
        })
    })
}

/// Removes a bank that was added, unless it defines the profile in use. Its audio is freed by an update once its sounds
/// have faded, if the caller has destroyed its own handle.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_remove_bank(
    engine: clangor_engine,
    id: clangor_bank_id,
) -> clangor_result {
    call(|| {
        engine.with(|host| {
            let id = added(host, id)?;
            host.engine.remove_bank(id)?;
            host.banks.retain(|&other| other != id);
            Ok(())
        })
    })
}

/// Puts a bank in the place of one that was added, under the same id.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_replace_bank(
    engine: clangor_engine,
    id: clangor_bank_id,
    bank: clangor_bank,
) -> clangor_result {
    call(|| engine.with(|host| Ok(host.engine.replace_bank(added(host, id)?, share(bank)?)?)))
}

/// Replaces the bank that the engine was opened with.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_set_bank(engine: clangor_engine, bank: clangor_bank) -> clangor_result {
    call(|| engine.with(|host| Ok(host.engine.set_bank(share(bank)?)?)))
}

/// Switches profile. Only the mixing changes: banks keep the loader rules of the one that the engine was opened with.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_set_profile(engine: clangor_engine, profile: Text) -> clangor_result {
    call(|| engine.with(|host| Ok(host.engine.set_profile(profile.get("profile")?)?)))
}
