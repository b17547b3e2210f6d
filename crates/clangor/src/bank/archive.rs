//! Tony Hawk's Underground's archives: an index, `X.dat`, beside its audio, `X.wad`.

use std::path::{Path, PathBuf};

use clangor_formats::thug::Index;
use clangor_script::Diagnostic;

use super::audio_file::AudioFile;
use super::finder::{base_name, stem};
use super::place::Place;
use super::reading::{Found, Reading};
use super::role::Role;

/// An index with more faults than this has the rest counted.
const MOST_WARNINGS: usize = 10;

impl Reading<'_> {
    /// Either half of an archive brings the other.
    pub(super) fn given_archive(&mut self, found: Found, role: Role) {
        let (other, is_whole) = if role == Role::Index {
            ("wad", self.index(&found, true))
        } else {
            let index = self.beside(&found, "dat").is_some_and(|(path, place)| {
                let dat = Found {
                    path: &path,
                    place,
                    holders: found.holders.clone(),
                    origin: found.origin,
                };
                self.index(&dat, true)
            });
            ("dat", index)
        };
        if !is_whole {
            let message = format!(
                "there is no `{}.{other}` beside this file",
                base_name(found.path)
            );
            let warning = Diagnostic::file_warning(found.path, message);
            self.diagnostics
                .push(warning.with_help("an archive is a `.dat` and a `.wad` of one name"));
        }
    }

    /// Takes in the archive of which `dat` is the index, and says whether it has a `.wad`.
    pub(super) fn index(&mut self, dat: &Found, was_given: bool) -> bool {
        let Some((wad_path, wad)) = self.beside(dat, "wad") else {
            return false;
        };
        let mut problems = Vec::new();
        let halves = ((dat.path, &dat.place), (&*wad_path, &wad));
        let entries = entries(halves.0, halves.1, was_given, &mut problems);
        if !problems.is_empty() && self.seen.insert(dat.place.identity()) {
            self.diagnostics.append(&mut problems);
        }
        let archive = base_name(dat.path);
        let holders = [&dat.holders[..], &[&archive]].concat();
        for (checksum, file) in entries {
            self.catalogue
                .add_file(file, &format!("{checksum:08x}"), &holders, dat.origin);
        }
        true
    }

    /// The file of the same name with another extension.
    pub(super) fn beside(&mut self, found: &Found, extension: &str) -> Option<(PathBuf, Place)> {
        let written = format!("{}.{extension}", base_name(found.path));
        let finder = &mut self.catalogue.finder;
        finder.follow(found.path, found.place.is_in_memory(), &written)
    }
}

/// The entries of an archive, each with its checksum.
///
/// Other games have `.dat` and `.wad` files too. So unless the pair was given, or is named as the
/// game's are, it is passed over in silence if the index is not exactly as long as its count says.
fn entries(
    (dat_path, dat): (&Path, &Place),
    (wad_path, wad): (&Path, &Place),
    was_given: bool,
    diagnostics: &mut Vec<Diagnostic>,
) -> Vec<(u32, AudioFile)> {
    let name = stem(&dat_path.to_string_lossy()).to_ascii_lowercase();
    let is_expected = was_given || name.ends_with("pcm");
    let failure = |path: &Path, cause: &dyn std::fmt::Display| {
        Diagnostic::file_error(path, format!("cannot read this archive: {cause}"))
    };
    let read = || {
        let bytes = dat.read().map_err(|error| failure(dat_path, &error))?;
        if !is_expected && !has_exact_length(&bytes) {
            return Ok(None);
        }
        let wad = wad.stamp().map_err(|error| failure(wad_path, &error))?;
        let index = Index::read(&bytes, wad.length).map_err(|error| failure(dat_path, &error));
        index.map(Some)
    };
    let mut index = match read() {
        Ok(Some(index)) => index,
        Ok(None) => return Vec::new(),
        Err(error) => {
            diagnostics.extend(is_expected.then_some(error));
            return Vec::new();
        }
    };
    if let hidden @ 1.. = index.warnings.len().saturating_sub(MOST_WARNINGS) {
        index.warnings.truncate(MOST_WARNINGS);
        let rest = format!("{hidden} more problems in this index are not shown");
        index.warnings.push(rest);
    }
    let warn = |warning| Diagnostic::file_warning(dat_path, warning);
    diagnostics.extend(index.warnings.into_iter().map(warn));
    let files = index.entries.iter().map(|entry| {
        let path = format!("{}:{:08x}", wad_path.display(), entry.checksum);
        let file = AudioFile {
            section: Some(entry.bytes()),
            ..AudioFile::new(path.into(), wad.clone())
        };
        (entry.checksum, file)
    });
    files.collect()
}

fn has_exact_length(dat: &[u8]) -> bool {
    const RECORD: u64 = 12;
    dat.split_first_chunk().is_some_and(|(count, records)| {
        u64::from(u32::from_le_bytes(*count)) * RECORD == records.len() as u64
    })
}
