//! Loads a bank again, with the last good version of whatever has been broken since.

use std::sync::{Arc, OnceLock};

use clangor_script::{Faults, mend};

use super::place::Files;
use super::store::{Shelf, Store};
use super::witness::{Evidence, Witness};
use super::{Bank, Loader, Resolved};
use crate::Error;

/// How a watched bank was loaded.
pub(super) struct Origin {
    /// Every version of the bank shares this.
    pub loader: Arc<Loader>,
    pub evidence: Evidence,
    store: Store,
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
        faults: OnceLock::new(),
    };
    Ok(Bank {
        contents: Arc::new(load.contents),
        origin: Some(Arc::new(origin)),
    })
}

impl Bank {
    pub(crate) fn is_watched(&self) -> bool {
        self.origin.is_some()
    }
}

impl Origin {
    /// The bank that `old`'s files make now. It has audio only for the loader rules of `profile`.
    pub fn reload(&self, old: &Bank, profile: &str) -> Result<(Bank, Resolved), Error> {
        let (loader, witness) = (&self.loader, Witness::of(self.loader.files()));
        let files: Files = witness.clone();
        let reading = loader.read(files.clone(), Shelf::keeping(Some(&self.store)))?;
        let load = loader.furnish(reading, Some(profile))?;
        let (mut contents, mut store) = (load.contents, load.shelf.store.unwrap_or_default());
        let mut resolved = load.draft.with_audio(&contents);

        let old_faults = || {
            self.faults
                .get_or_init(|| old.resolve(profile).definitions.faults())
        };
        let (mut faults, mut errors) = (resolved.definitions.faults(), Vec::new());
        if mend(
            &mut contents.configs,
            &faults,
            &old.contents.configs,
            old_faults,
            &mut errors,
        ) {
            // What has been put back may name other audio.
            store.borrow_audio(&self.store);
            let mut reading = loader.read(files, Shelf::keeping(Some(&store)))?;
            reading.configs = contents.configs;
            reading.diagnostics.extend(errors);
            let load = loader.furnish(reading, Some(profile))?;
            resolved = load.draft.with_audio(&load.contents);
            (contents, faults) = (load.contents, resolved.definitions.faults());
            store = load.shelf.store.unwrap_or_default();
        }
        let origin = Self {
            loader: loader.clone(),
            evidence: witness.take_evidence(),
            store,
            faults: faults.into(),
        };
        Ok((
            Bank {
                contents: Arc::new(contents),
                origin: Some(Arc::new(origin)),
            },
            resolved,
        ))
    }
}
