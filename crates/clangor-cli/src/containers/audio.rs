//! One audio file, as a container of its tracks.

use std::path::Path;

use super::{Entries, Entry, Storage};
use crate::failure::Result;

pub fn entries(path: &Path) -> Result<Entries> {
    let entry = Entry {
        name: path.file_stem().unwrap_or_default().display().to_string(),
        digest: None,
        source: path.to_owned(),
        file: path.to_owned(),
        bytes: 0..u64::MAX,
        storage: Storage::File,
    };
    // What is not audio at all is refused before any folder is made.
    entry.decoder(0)?;
    Ok(vec![Ok(entry)])
}
