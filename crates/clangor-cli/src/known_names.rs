//! The list that `--names` gives, which turns checksums back into names.

use std::collections::HashMap;
use std::io::Read;
use std::path::Path;

use clangor_formats::thug::checksum;
use encoding_rs::{UTF_8, WINDOWS_1252};

use crate::failure::{Failure, Result};
use crate::inputs::Inputs;

#[derive(Default)]
pub struct KnownNames(HashMap<u32, String>);

impl KnownNames {
    /// Reads one name from each line. Of two with one checksum, the first is kept.
    pub fn read(path: &Path, inputs: &Inputs) -> Result<Self> {
        let mut bytes = Vec::new();
        let read = inputs.read(path)?.read_to_end(&mut bytes);
        read.map_err(|cause| Failure::reading(path, cause))?;
        // Both heed a byte-order mark, and so read UTF-16 too.
        let text = match UTF_8.decode(&bytes) {
            (text, _, false) => text,
            _ => WINDOWS_1252.decode(&bytes).0,
        };

        // The game's checksums leave out folders and extensions, and lists of files do not.
        let lines = text.split(['\n', '\r']).map(str::trim);
        let names = lines.filter_map(|line| line.rsplit(['/', '\\']).next());
        let stems = names.clone().filter_map(|name| name.rsplit_once('.'));
        let mut known = HashMap::new();
        for name in names.chain(stems.map(|(stem, _)| stem)) {
            if !name.is_empty() {
                known.entry(checksum(name)).or_insert(name.to_owned());
            }
        }
        Ok(Self(known))
    }

    pub fn find(&self, checksum: u32) -> Option<&str> {
        self.0.get(&checksum).map(String::as_str)
    }
}
