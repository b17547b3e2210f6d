//! What `--names` gives, which turns hashes and checksums back into names.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use clangor::FileSystem;
use clangor::tools::LARGEST_WHOLE;
use clangor_formats::thug::checksum;
use clangor_script::{Names, has_audio_extension};
use encoding_rs::{UTF_8, WINDOWS_1252};

use crate::containers::Digest;
use crate::failure::{Failure, Result};
use crate::inputs::Inputs;

/// Within a folder, a larger file than this is not taken for text.
const LARGEST_TEXT: u64 = 4 << 20;

#[derive(Default)]
pub struct KnownNames {
    pub hashes: Names,
    checksums: HashMap<u32, String>,
}

impl KnownNames {
    /// Reads text files, and folders for their files' names and text. Of two names with one hash or
    /// checksum, the first is kept.
    pub fn read(paths: &[PathBuf], inputs: &Inputs) -> Result<Self> {
        let mut known = Self::default();
        for path in paths {
            if path.is_dir() {
                known.read_folder(path, inputs, &mut HashSet::new())?;
                continue;
            }
            let bytes = inputs.read_whole(path, LARGEST_WHOLE)?;
            if !known.hashes.learn_all(&bytes) {
                let help = "`--names` takes a list of names, any other text, or a folder";
                return Err(Failure::reading(path, "this file is not text").with_help(help));
            }
            // Both heed a byte-order mark, and so read UTF-16 too.
            known.learn_lines(&match UTF_8.decode(&bytes) {
                (text, _, false) => text,
                _ => WINDOWS_1252.decode(&bytes).0,
            });
        }
        Ok(known)
    }

    fn read_folder(
        &mut self,
        folder: &Path,
        inputs: &Inputs,
        visited: &mut HashSet<PathBuf>,
    ) -> Result {
        if !visited.insert(inputs.canonical(folder)) {
            return Ok(());
        }
        let mut entries = inputs
            .list(folder)
            .map_err(|cause| Failure::reading(folder, cause))?;
        entries.retain(|(name, _)| !name.as_encoded_bytes().starts_with(b"."));
        entries.sort();
        for (name, is_folder) in entries {
            let (path, name) = (folder.join(&name), name.to_string_lossy());
            if is_folder {
                self.read_folder(&path, inputs, visited)?;
                continue;
            }
            self.hashes
                .learn(name.rsplit_once('.').map_or(&name, |(stem, _)| stem));
            self.learn_lines(&name);
            let is_small = path.metadata().is_ok_and(|file| file.len() <= LARGEST_TEXT);
            if is_small && !has_audio_extension(&name) {
                self.hashes
                    .learn_all(&inputs.read_whole(&path, LARGEST_TEXT)?);
            }
        }
        Ok(())
    }

    /// The game's checksums leave out folders and extensions, and lists of files do not.
    fn learn_lines(&mut self, text: &str) {
        let lines = text.split(['\n', '\r']).map(str::trim);
        let names = lines.filter_map(|line| line.rsplit(['/', '\\']).next());
        let stems = names.clone().filter_map(|name| name.rsplit_once('.'));
        for name in names.chain(stems.map(|(stem, _)| stem)) {
            if !name.is_empty() {
                self.checksums
                    .entry(checksum(name))
                    .or_insert(name.to_owned());
            }
        }
    }

    pub fn find(&self, digest: Digest) -> Option<&str> {
        match digest {
            Digest::Checksum(checksum) => self.checksums.get(&checksum).map(String::as_str),
            Digest::Hash(hash) => self.hashes.find(hash),
        }
    }
}
