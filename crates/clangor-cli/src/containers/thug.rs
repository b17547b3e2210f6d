//! Tony Hawk's Underground's archives: an index, `X.dat`, beside its audio, `X.wad`.

use std::io::{Seek, SeekFrom};
use std::path::Path;

use clangor::tools::LARGEST_WHOLE;
use clangor_formats::thug::Index;

use super::{Digest, Entries, Entry, Storage, half};
use crate::console;
use crate::failure::{Failure, Result};
use crate::inputs::Inputs;

const RECORD_BYTES: usize = 12;

/// `path` is either half.
pub fn entries(path: &Path, inputs: &Inputs) -> Result<Entries> {
    let help = "an archive is a `.dat` and a `.wad` of one name";
    let dat = half(path, "dat", help, inputs)?;
    let wad = half(path, "wad", help, inputs)?;
    let index = inputs.read_whole(&dat, LARGEST_WHOLE)?;
    let wad_length = inputs.read(&wad)?.seek(SeekFrom::End(0));
    let wad_length = wad_length.map_err(|cause| Failure::reading(&wad, cause))?;
    let Some((count, records)) = index.split_first_chunk() else {
        return Err(Failure::reading(&dat, "it is too short to be an index"));
    };
    let count = u32::from_le_bytes(*count) as usize;

    // A whole index keeps one entry for each checksum, so each record is read as an index of one.
    let entry = |record: &[u8]| {
        let alone = Index::read(&[&1_u32.to_le_bytes(), record].concat(), wad_length);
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
