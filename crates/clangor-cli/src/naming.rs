//! Turns any name into that of a WAV file directly inside one folder, on any system.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use crate::inputs::Inputs;

/// File systems allow 255 bytes, and this leaves room for what is added.
const LONGEST_STEM: usize = 200;

/// Hands out paths, none of them twice.
pub struct Namer<'a> {
    folder: &'a Path,
    protected: Inputs,
    /// In upper case, since the folder may be on a disk that is blind to case, or be copied to one.
    taken: HashSet<String>,
    /// The last number that each stem was tried with.
    numbers: HashMap<String, usize>,
}

impl<'a> Namer<'a> {
    pub fn new(folder: &'a Path, inputs: Inputs) -> Self {
        Self {
            folder,
            protected: inputs,
            taken: HashSet::new(),
            numbers: HashMap::new(),
        }
    }

    /// A path for `name` followed by `suffix`, with `-2`, `-3` and so on if that is taken.
    ///
    /// Only an ordinary file that is not an input may be there already: never a link, which could
    /// lead anywhere.
    pub fn claim(&mut self, name: &str, suffix: &str) -> PathBuf {
        let stem = portable(name) + suffix;
        let number = self.numbers.entry(stem.to_uppercase()).or_default();
        loop {
            *number += 1;
            let name = match *number {
                1 => format!("{stem}.wav"),
                number => format!("{stem}-{number}.wav"),
            };
            let path = self.folder.join(&name);
            let is_special = path.symlink_metadata().is_ok_and(|found| !found.is_file());
            let is_free = !is_special && !self.protected.include(&path);
            if is_free && self.taken.insert(name.to_uppercase()) {
                return path;
            }
        }
    }

    /// Keeps a file that has been written safe from other names that its disk takes for the same.
    pub fn protect(&self, path: &Path) {
        self.protected.add(path);
    }
}

/// A stem that names no folder, drive or device, and that does not hide its file.
fn portable(name: &str) -> String {
    let is_forbidden = |letter: char| letter.is_control() || r#"/\:*?"<>|"#.contains(letter);
    let stem = name[..name.floor_char_boundary(LONGEST_STEM)].replace(is_forbidden, "_");
    // Windows sees a device in what comes before the first dot.
    let first = stem.split('.').next().unwrap_or_default().trim_end();
    if first.is_empty() || is_device(&first.to_ascii_uppercase()) {
        format!("_{stem}")
    } else {
        stem
    }
}

fn is_device(name: &str) -> bool {
    let port = name.strip_prefix("COM").or(name.strip_prefix("LPT"));
    let port = port.and_then(|number| number.parse().ok());
    matches!(port, Some('0'..='9' | '¹' | '²' | '³'))
        || matches!(name, "CON" | "PRN" | "AUX" | "NUL" | "CONIN$" | "CONOUT$")
}

#[cfg(test)]
mod tests {
    use super::portable;

    #[test]
    fn a_name_never_keeps_a_folder_a_drive_or_a_device() {
        for (name, stem) in [
            ("../../up", "_.._.._up"),
            ("/top/x", "_top_x"),
            (r"C:\top\x", "C__top_x"),
            ("", "_"),
            ("Nul .txt", "_Nul .txt"),
            ("lpt²", "_lpt²"),
            ("com10", "com10"),
            ("café 1.5", "café 1.5"),
        ] {
            assert_eq!(portable(name), stem);
        }
    }
}
