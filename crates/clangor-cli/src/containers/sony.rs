//! The waves of a PlayStation 2 bank: tables in `X.hd`, beside the audio in `X.bd`.

use std::path::Path;

use clangor::tools::LARGEST_WHOLE;
use clangor_formats::soundfont::sony::Pair;

use super::{Entries, Entry, Storage, half};
use crate::failure::{Failure, Result};
use crate::inputs::Inputs;

/// `path` is either half.
pub fn entries(path: &Path, inputs: &Inputs) -> Result<Entries> {
    let help = "a PS2 bank is an `.hd` and a `.bd` of one name";
    let hd = half(path, "hd", help, inputs)?;
    let bd = half(path, "bd", help, inputs)?;
    let read = |path| inputs.read_whole(path, LARGEST_WHOLE);
    let pair =
        Pair::read(&read(&hd)?, &read(&bd)?).map_err(|cause| Failure::reading(&hd, cause))?;

    let waves = pair.bank.samples().iter().zip(pair.waves);
    let entries = waves.filter_map(|(sample, wave)| {
        let (bytes, format) = wave?;
        Some(Ok(Entry {
            name: sample.name.clone(),
            digest: None,
            source: format!("{}:{}", bd.display(), sample.name).into(),
            file: bd.clone(),
            bytes,
            storage: Storage::Raw(format),
        }))
    });
    // Faults in the other chunks concern playing, and cost no audio.
    let losses = (pair.bank.warnings.iter())
        .filter(|fault| ["Head", "Vagi"].contains(&fault.chunk.as_str()))
        .map(|fault| Err(Failure::reading(&hd, fault)));
    Ok(entries.chain(losses).collect())
}
