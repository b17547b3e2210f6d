//! Loads a project in each of its languages, to be written as one file.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::store::{Shelf, Store};
use super::{Bank, Loader, built};
use crate::Error;

/// A project that is ready to be written as a bank file.
pub struct Build {
    editions: Vec<Bank>,
    roots: Vec<PathBuf>,
}

impl Build {
    /// Loads every language, unless the loader names one. Audio that they share is read once.
    ///
    /// # Errors
    /// As for [`Loader::load`].
    pub fn new(loader: &Loader) -> Result<Self, Error> {
        let mut store = Store::default();
        let mut load = |loader: &Loader| -> Result<Bank, Error> {
            let reading = loader.read(loader.files(), Shelf::keeping(Some(&store)))?;
            let load = loader.furnish(reading, None)?;
            let (bank, read) = (load.bank, load.shelf.store.unwrap_or_default());
            store.borrow_audio(&read);
            Ok(bank)
        };
        let first = load(loader)?;
        let is_wanted =
            |name: &&str| loader.wishes.language.is_none() && Some(*name) != first.language();
        let mut editions = vec![first.clone()];
        for language in first.languages().filter(is_wanted) {
            editions.push(load(&loader.clone().language(language))?);
        }
        let root = |path: &Path| match loader.files().list(&loader.files().canonical(path)) {
            Ok(names) if !names.is_empty() => path.to_owned(),
            _ => path.parent().unwrap_or(path).to_owned(),
        };
        Ok(Self {
            editions,
            roots: loader.paths().map(root).collect(),
        })
    }

    /// The project in each language, the default one first.
    pub fn editions(&self) -> &[Bank] {
        &self.editions
    }

    /// # Errors
    /// If `out` cannot be written, or one of the project's files can no longer be read.
    pub fn write(&self, out: impl Write) -> io::Result<()> {
        Ok(built::write(&self.editions, self.roots.clone(), out)?)
    }
}
