//! Which banks are in the engine, and in what order.

use std::collections::HashSet;

use bevy_asset::{AssetEvent, AssetId, AssetServer, Assets, Handle};
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use clangor::{Bank, BankId, Diagnostic, Engine, Severity, tools};

use crate::asset::Reloader;
use crate::{Audio, BankAsset};

/// Keeps a bank in the engine for as long as the entity has this component. When it goes, the bank's sounds fade out.
///
/// Banks enter the engine in the order in which their components were inserted, whichever loads first. Where two define
/// one name, the earlier one's is used. Several entities may hold one bank.
#[derive(Component, Clone, Debug, Default, PartialEq, Eq)]
#[component(immutable)]
pub struct SoundBank(pub Handle<BankAsset>);

/// A run condition: whether every [`SoundBank`] is in the engine, or has failed to load.
pub fn banks_are_loaded(audio: Res<Audio>) -> bool {
    !audio.banks.is_loading()
}

pub(crate) struct Banks {
    /// The one that the engine was opened with.
    first: Bank,
    slots: Vec<Slot>,
}

struct Slot {
    asset: AssetId<BankAsset>,
    holders: Vec<Entity>,
    /// `None` until its turn has come. The id is `None` if the engine refused it.
    linked: Option<(Option<BankId>, BankAsset)>,
}

impl Banks {
    pub fn new(first: Bank) -> Self {
        Self {
            first,
            slots: Vec::new(),
        }
    }

    pub fn is_loading(&self) -> bool {
        self.slots.iter().any(|slot| slot.linked.is_none())
    }

    /// Puts a new version of an asset in the old one's place, or gives the errors for which it is refused.
    fn replace(
        &mut self,
        engine: &mut Engine,
        at: usize,
        new: &BankAsset,
    ) -> Result<(), Vec<Diagnostic>> {
        let Some((Some(id), old)) = &self.slots[at].linked else {
            return Ok(());
        };
        match (old.reloader, new.reloader) {
            // The engine has seen the same files change, and keeps the last good version of each definition.
            (Reloader::Engine, Reloader::Engine) => return Ok(()),
            (Reloader::Bevy, Reloader::Bevy) => {
                let gist = |error: &Diagnostic| (error.path().to_owned(), error.message().into());
                let known: HashSet<(_, String)> =
                    self.errors_with(at, &old.bank).iter().map(gist).collect();
                let mut errors = self.errors_with(at, &new.bank);
                errors.retain(|error| !known.contains(&gist(error)));
                if !errors.is_empty() {
                    return Err(errors);
                }
            }
            _ => {}
        }
        match engine.replace_bank(*id, new.bank.clone()) {
            Ok(()) => self.slots[at].linked = Some((Some(*id), new.clone())),
            Err(error) => log::error!("cannot replace a bank: {error}"),
        }
        Ok(())
    }

    /// The errors that there would be with `bank` in place of the one `at`.
    fn errors_with(&self, at: usize, bank: &Bank) -> Vec<Diagnostic> {
        let banks = self.slots.iter().enumerate().filter_map(|(index, slot)| {
            let (_, asset) = slot.linked.as_ref()?;
            Some(if index == at { bank } else { &asset.bank })
        });
        let (_, mut problems) =
            tools::inspect(&tools::join([&self.first].into_iter().chain(banks)));
        problems.retain(|problem| problem.severity() == Severity::Error);
        problems
    }
}

pub(crate) fn hold(
    inserted: On<Insert, SoundBank>,
    components: Query<&SoundBank, Allow<Disabled>>,
    mut audio: ResMut<Audio>,
) {
    let Ok(SoundBank(handle)) = components.get(inserted.entity) else {
        return;
    };
    let slots = &mut audio.banks.slots;
    match slots.iter_mut().find(|slot| slot.asset == handle.id()) {
        Some(slot) => slot.holders.push(inserted.entity),
        None => slots.push(Slot {
            asset: handle.id(),
            holders: vec![inserted.entity],
            linked: None,
        }),
    }
}

/// The slot stays until the frame's end, so a bank that passes from one entity to another plays on.
pub(crate) fn release(discarded: On<Discard, SoundBank>, mut audio: ResMut<Audio>) {
    for slot in &mut audio.banks.slots {
        slot.holders.retain(|&holder| holder != discarded.entity);
    }
}

pub(crate) fn link(
    mut audio: ResMut<Audio>,
    mut changes: MessageReader<AssetEvent<BankAsset>>,
    assets: Res<Assets<BankAsset>>,
    server: Res<AssetServer>,
) {
    let Audio {
        engine, banks, log, ..
    } = &mut *audio;
    let engine = engine.get();

    for slot in banks.slots.extract_if(.., |slot| slot.holders.is_empty()) {
        if let Some((Some(id), _)) = slot.linked {
            if let Err(error) = engine.remove_bank(id) {
                log::error!("cannot remove a bank: {error}");
            }
            log.note_new_banks();
        }
    }

    for change in changes.read() {
        if let AssetEvent::Added { id } | AssetEvent::Modified { id } = *change
            && let Some(at) = banks.slots.iter().position(|slot| slot.asset == id)
            && let Some(new) = assets.get(id)
        {
            match banks.replace(engine, at, new) {
                Ok(()) => log.note_new_banks(),
                Err(errors) => {
                    errors.iter().for_each(|error| log::error!("{error}"));
                    log::warn!("the bank keeps its last good version");
                }
            }
        }
    }

    for slot in banks.slots.iter_mut().filter(|slot| slot.linked.is_none()) {
        let asset = match assets.get(slot.asset) {
            Some(asset) => asset.clone(),
            None if server.load_state(slot.asset).is_loading() => break,
            // An empty bank keeps its place, for when it has been mended.
            None => Bank::default().into(),
        };
        let added = engine.add_bank(asset.bank.clone());
        let id = added.inspect_err(|error| log::error!("cannot add a bank: {error}"));
        slot.linked = Some((id.ok(), asset));
        log.note_new_banks();
    }
}
