//! Faults that cost a bank only part of itself.

use std::collections::BTreeSet;
use std::fmt;

/// Something in a bank that will not play as it was written.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Warning {
    /// Where, in bytes from the start of the file.
    pub offset: u64,
    /// The name of the chunk, such as `ibag`.
    pub chunk: String,
    /// What is wrong, and what was done about it.
    pub what: String,
    /// Whether it only says that a preset needs the sound card's ROM, which is no damage.
    pub is_about_rom: bool,
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{} (in `{}`, at byte {})",
            self.what, self.chunk, self.offset
        )
    }
}

/// Warnings in the order of the file. Each is kept once, however many presets meet its fault.
#[derive(Clone, Debug, Default)]
pub(super) struct Warnings(BTreeSet<Warning>);

impl Warnings {
    pub(super) fn add(&mut self, chunk: &str, offset: u64, what: impl Into<String>) {
        let (chunk, what) = (chunk.to_owned(), what.into());
        self.0.insert(Warning {
            offset,
            chunk,
            what,
            is_about_rom: false,
        });
    }

    pub(super) fn add_rom(&mut self, offset: u64, what: String) {
        self.0.insert(Warning {
            offset,
            chunk: "phdr".to_owned(),
            what,
            is_about_rom: true,
        });
    }

    pub(super) fn into_vec(self) -> Vec<Warning> {
        self.0.into_iter().collect()
    }
}
