//! The samples of a SoundFont 1 or 2.

use std::path::Path;

use clangor_formats::soundfont::{self, Bank};

use super::{Entries, Entry, Storage};
use crate::console::{self, counted};
use crate::failure::{Failure, Result};
use crate::inputs::Inputs;

pub fn entries(path: &Path, inputs: &Inputs) -> Result<Entries> {
    let bank =
        Bank::read(&mut inputs.read(path)?).map_err(|cause| Failure::reading(path, cause))?;
    let mut entries = Entries::new();
    // Faults in the other chunks concern playing, and cost no audio.
    for warning in &bank.warnings {
        if ["smpl", "sm24", "shdr"].contains(&warning.chunk.as_str()) {
            console::file_warning(path, warning);
        }
    }
    let mut in_rom = 0;
    for (index, (sample, excerpt)) in bank.samples().iter().zip(bank.excerpts()).enumerate() {
        let name = match sample.name.trim() {
            "" => format!("sample{index}"),
            name => name.to_owned(),
        };
        let source = format!("{}:{name}", path.display()).into();
        match excerpt {
            Some(excerpt) => entries.push(Ok(Entry {
                name,
                digest: None,
                source,
                file: path.to_owned(),
                bytes: 0..u64::MAX,
                storage: Storage::SoundFont(excerpt),
            })),
            None if sample.storage == soundfont::Storage::Rom => in_rom += 1,
            None => entries.push(Err(Failure::reading(&source, "its header is damaged"))),
        }
    }
    if in_rom > 0 {
        let samples = counted(in_rom, "sample");
        console::file_warning(
            path,
            format!("it names {samples} whose audio is in the sound card's ROM"),
        );
    }
    Ok(entries)
}
