//! Tony Hawk's Underground's archives: an index, `X.dat`, beside its audio, `X.wad`.

use std::fs;
use std::path::{Path, PathBuf};

use clangor::FileSystem;
use clangor_formats::thug::Index;

use super::{Digest, Entries, Entry, Storage};
use crate::console;
use crate::failure::{Failure, Result};
use crate::inputs::Inputs;

const RECORD_BYTES: usize = 12;

/// `path` is either half.
pub fn entries(path: &Path, inputs: &Inputs) -> Result<Entries> {
    let (dat, wad) = (half(path, "dat", inputs)?, half(path, "wad", inputs)?);
    inputs.add(&dat);
    let index = fs::read(&dat).map_err(|cause| Failure::reading(&dat, cause))?;
    let wad_length = inputs.read(&wad)?.metadata();
    let wad_length = wad_length.map_err(|cause| Failure::reading(&wad, cause))?;
    let Some((count, records)) = index.split_first_chunk() else {
        return Err(Failure::reading(&dat, "it is too short to be an index"));
    };
    let count = u32::from_le_bytes(*count) as usize;

    // A whole index keeps one entry for each checksum, so each record is read as an index of one.
    let entry = |record: &[u8]| {
        let alone = Index::read(&[&1_u32.to_le_bytes(), record].concat(), wad_length.len());
        let Index { entries, warnings } = alone.map_err(|cause| Failure::reading(&dat, cause))?;
        let Some(entry) = entries.first() else {
            let faults = warnings.join("; ");
            return Err(Failure::new(format!("`{}`: {faults}", dat.display())));
        };
        for warning in warnings {
            console::file_warning(&dat, warning);
        }
        let name = format!("{:08x}", entry.checksum);
        Ok(Entry {
            source: format!("{}:{name}", wad.display()).into(),
            name,
            digest: Some(Digest::Checksum(entry.checksum)),
            file: wad.clone(),
            bytes: entry.bytes(),
            storage: Storage::File,
        })
    };
    let records = records.chunks_exact(RECORD_BYTES).take(count);
    let mut entries: Entries = records.map(entry).collect();
    if entries.len() < count {
        let cause = format!("it ends after {} of its {count} entries", entries.len());
        entries.push(Err(Failure::reading(&dat, cause)));
    }
    Ok(entries)
}

/// The file with the stem of `path` and this extension, in any letter case.
fn half(path: &Path, extension: &str, inputs: &Inputs) -> Result<PathBuf> {
    let is_it = |given: &std::ffi::OsStr| given.eq_ignore_ascii_case(extension);
    if path.extension().is_some_and(is_it) {
        return Ok(path.to_owned());
    }
    let exact = path.with_extension(extension);
    if exact.exists() {
        return Ok(exact);
    }
    let wanted = exact.file_name().unwrap_or_default();
    let folder = inputs.canonical(path.parent().unwrap_or(path));
    let names = inputs.list(&folder).unwrap_or_default().into_iter();
    let found = names.filter(|(name, _)| name.eq_ignore_ascii_case(wanted));
    let missing = || {
        Failure::reading(
            path,
            format!("there is no `{}` beside it", wanted.display()),
        )
        .with_help("an archive is a `.dat` and a `.wad` of one name")
    };
    let (name, _) = found.min().ok_or_else(missing)?;
    Ok(path.with_file_name(name))
}
