//! Loads a bank again, with the last good version of whatever has been broken since.

use std::sync::{Arc, OnceLock};

use clangor_script::{Faults, mend};

use super::furnishing::Furnished;
use super::place::Files;
use super::store::{Shelf, Store};
use super::witness::{Evidence, Witness};
use super::{Bank, Loader, Neighbours, Resolved};
use crate::Error;

/// How a watched bank was loaded.
pub(super) struct Origin {
    /// Every version of the bank shares this.
    pub loader: Arc<Loader>,
    pub evidence: Evidence,
    store: Store,
    /// The part that is made of everything but built banks.
    sources: Option<usize>,
    faults: OnceLock<Faults>,
}

pub(super) fn load_watched(loader: Loader) -> Result<Bank, Error> {
    let witness = Witness::of(loader.files());
    let reading = loader.read(witness.clone(), Shelf::keeping(None))?;
    let load = loader.furnish(reading, None)?;
    let origin = Origin {
        loader: Arc::new(loader),
        evidence: witness.take_evidence(),
        store: load.shelf.store.unwrap_or_default(),
        sources: load.sources,
        faults: OnceLock::new(),
    };
    Ok(Bank {
        origin: Some(Arc::new(origin)),
        ..load.bank
    })
}

impl Bank {
    pub(crate) fn is_watched(&self) -> bool {
        self.origin.is_some()
    }
}

impl Origin {
    /// The bank that `old`'s files make now, and what that comes to among its neighbours. It has audio only for the
    /// loader rules of `profile`.
    pub fn reload(
        &self,
        old: &Bank,
        neighbours: &Neighbours,
        profile: &str,
    ) -> Result<(Bank, Resolved), Error> {
        let (loader, witness) = (&self.loader, Witness::of(self.loader.files()));
        let files: Files = witness.clone();
        let finish = |load: Furnished| {
            let all = neighbours.around(&load.bank);
            let resolved = match load.draft.filter(|_| all.is(&load.bank)) {
                Some(draft) => draft.with_audio(&all.parts),
                None => all.resolve(profile),
            };
            (load.bank, resolved, load.shelf.store.unwrap_or_default())
        };
        let reading = loader.read(files.clone(), Shelf::keeping(Some(&self.store)))?;
        let load = loader.furnish(reading, Some(profile))?;
        let sources = load.sources;
        let (mut bank, mut resolved, mut store) = finish(load);

        let configs_of = |bank: &Bank, at: Option<usize>| {
            at.map(|at| bank.parts[at].configs.clone())
                .unwrap_or_default()
        };
        let (mut configs, old_configs) =
            (configs_of(&bank, sources), configs_of(old, self.sources));
        let old_faults = || {
            self.faults
                .get_or_init(|| neighbours.around(old).resolve(profile).definitions.faults())
        };
        let (mut faults, mut errors) = (resolved.definitions.faults(), Vec::new());
        if mend(&mut configs, &faults, &old_configs, old_faults, &mut errors) {
            // What has been put back may name other audio.
            let mut earlier = store;
            earlier.borrow_audio(&self.store);
            let mut reading = loader.read(files, Shelf::keeping(Some(&earlier)))?;
            reading.configs = configs;
            reading.diagnostics.extend(errors);
            (bank, resolved, store) = finish(loader.furnish(reading, Some(profile))?);
            faults = resolved.definitions.faults();
        }
        bank.origin = Some(Arc::new(Self {
            loader: loader.clone(),
            evidence: witness.take_evidence(),
            store,
            sources,
            faults: faults.into(),
        }));
        Ok((bank, resolved))
    }
}
