//! Battlefront's munged levels, banks and streams.

use std::collections::{BTreeSet, HashMap};
use std::io::{self, BufReader, Read};
use std::path::Path;

use clangor::FileSystem;
use clangor::tools::Disk;
use clangor_formats::Section;
use clangor_formats::munged::{self, BankKind, COMMON_BANK, Contents, Part};
use clangor_script::hash;

use super::{Digest, Entries, Entry, Storage};
use crate::console::{self, counted};
use crate::failure::{Failure, Result};
use crate::inputs::Inputs;

/// The samples and segments of a file, or of these levels in it, with those of its template banks
/// if `common.bnk` is beside it.
pub fn entries(path: &Path, levels: &[&str], inputs: &Inputs) -> Result<Entries> {
    let mut contents = read(path, inputs)?;
    let wanted: Vec<_> = levels.iter().map(|level| hash(level)).collect();
    contents.keep_levels(&wanted).map_err(|position| {
        Failure::reading(path, format!("no level named `{}`", levels[position]))
    })?;
    let mut found = Found::default();
    let mut templated = BTreeSet::new();
    for (kind, entry) in found.open(path, contents) {
        match kind {
            BankKind::Template => _ = templated.insert(entry.name),
            _ => found.add(path, entry),
        }
    }
    templated.retain(|name| !found.by_name.contains_key(name));

    let folder = inputs.canonical(path.parent().unwrap_or(path));
    let names = inputs.list(&folder).unwrap_or_default().into_iter();
    let common = names.filter(|(name, _)| name.eq_ignore_ascii_case(COMMON_BANK));
    let common = common.min().map(|(name, _)| path.with_file_name(name));
    if let Some(common) = common.as_ref().filter(|_| !templated.is_empty()) {
        match read(common, inputs) {
            Ok(contents) => {
                for (kind, entry) in found.open(common, contents) {
                    if kind == BankKind::Samples && templated.remove(&entry.name) {
                        found.add(common, entry);
                    }
                }
            }
            Err(failure) => found.entries.push(Err(failure)),
        }
    }
    if !templated.is_empty() {
        let samples = counted(templated.len(), "sample");
        let cause = match common {
            Some(_) => format!("the `{COMMON_BANK}` beside it lacks"),
            None => format!("is in `{COMMON_BANK}`, which is not beside it"),
        };
        let message = format!("its template banks name {samples} whose audio {cause}");
        console::file_warning(path, message);
    }
    Ok(found.entries)
}

fn read(path: &Path, inputs: &Inputs) -> Result<Contents> {
    Contents::read(inputs.read(path)?).map_err(|cause| Failure::reading(path, cause))
}

#[derive(Default)]
struct Found {
    entries: Entries,
    /// The index of the first entry with each name.
    by_name: HashMap<u32, usize>,
}

impl Found {
    /// Notes a file's damage, and gives the entries of all its banks.
    fn open(&mut self, path: &Path, contents: Contents) -> Vec<(BankKind, munged::Entry)> {
        let damage = contents.damage.iter();
        self.entries
            .extend(damage.map(|cause| Err(Failure::reading(path, cause))));
        let mut entries = Vec::new();
        for (_, part) in contents.parts {
            if let Part::Bank(bank) = part {
                entries.extend(bank.entries.into_iter().map(|entry| (bank.kind, entry)));
            }
        }
        entries
    }

    /// Levels repeat each other's samples, and a copy is left out.
    fn add(&mut self, path: &Path, entry: munged::Entry) {
        let name = format!("{:#010x}", entry.name);
        let new = Entry {
            source: format!("{}:{name}", path.display()).into(),
            name,
            digest: Some(Digest::Hash(entry.name)),
            file: path.to_owned(),
            bytes: entry.bytes,
            storage: Storage::Munged(entry.coding),
        };
        let first = *self.by_name.entry(entry.name).or_insert(self.entries.len());
        let is_copy = |first: &Entry| {
            matches!(first.storage, Storage::Munged(coding) if coding.is_like(&entry.coding))
                && have_same_bytes(first, &new).unwrap_or(false)
        };
        if !self
            .entries
            .get(first)
            .is_some_and(|first| first.as_ref().is_ok_and(is_copy))
        {
            self.entries.push(Ok(new));
        }
    }
}

fn have_same_bytes(a: &Entry, b: &Entry) -> io::Result<bool> {
    let bytes = |entry: &Entry| {
        let section = Section::new(Disk::default().open(&entry.file)?, entry.bytes.clone())?;
        io::Result::Ok(BufReader::new(section).bytes().map_while(io::Result::ok))
    };
    Ok(bytes(a)?.eq(bytes(b)?))
}
