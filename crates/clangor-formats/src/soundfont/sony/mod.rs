//! The PlayStation 2's banks: tables in an `.hd` file, and bare ADPCM in a `.bd`.
//!
//! Each program becomes a preset of bank 0. A zone has its level, pan and tuning as generators, for any player, and as
//! a [`Voicing`], for one that does the console's own arithmetic.
//!
//! | Module | Job |
//! |---|---|
//! | `tables` | Finds the chunks, and the records in them |
//! | `waves` | Decodes the audio |
//! | `programs` | Crosses splits, sample sets and samples into zones |

mod programs;
mod tables;
mod waves;

use std::collections::BTreeSet;
use std::ops::Range;

use self::tables::Tables;
use super::Bank;
use super::warning::Warnings;
use crate::{Error, RawFormat};

/// What a zone asks of the console's synthesizer, with its program's, split's and sample's shares combined.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Voicing {
    /// The product of the three volumes, each of which is full at 127.
    pub volume: u32,
    /// The number of its velocity curve.
    pub curve: u8,
    /// From 0 to 127, with the middle at 64.
    pub pan: u8,
    /// In 128ths of a semitone, with the transposes.
    pub detune: i32,
    /// Downwards and upwards, in 128ths of a semitone.
    pub bend_range: [u16; 2],
    /// What it adds to its port's priority.
    pub priority: u8,
    /// The two envelope registers.
    pub adsr: [u16; 2],
    /// Whether the left and the right are heard directly.
    pub dry: [bool; 2],
    /// Whether they feed the reverb.
    pub wet: [bool; 2],
}

impl Voicing {
    /// The [`volume`](Self::volume) of a zone that nothing turns down.
    pub const FULL_VOLUME: u32 = 127 * 127 * 127;
}

/// An `.hd` and its `.bd`.
#[derive(Clone, Debug)]
pub struct Pair {
    /// Its warnings are all of damage. It has no file of its own to read audio from.
    pub bank: Bank,
    /// What the zones' addresses point into.
    pub audio: Vec<i16>,
    /// For each of the bank's samples, its bytes in the `.bd` and their format, unless it is absent or lost.
    pub waves: Vec<Option<(Range<u64>, RawFormat)>>,
    /// The features that its programs use and that zones cannot express.
    pub unplayed: BTreeSet<&'static str>,
}

impl Pair {
    /// Reads the contents of both files. A program that needs a damaged record is left out, with a warning.
    ///
    /// # Errors
    ///
    /// Fails if `hd` is not such a file, if a whole table is lost, or if the audio is too long to address.
    pub fn read(hd: &[u8], bd: &[u8]) -> Result<Self, Error> {
        let mut warnings = Warnings::default();
        let tables = Tables::find(hd)?;
        let waves = waves::decode(&tables, bd, &mut warnings)?;
        let (presets, unplayed) = programs::read(&tables, &waves.samples, &mut warnings);
        Ok(Self {
            bank: Bank::without_file(tables.version, presets, waves.samples, warnings),
            audio: waves.audio,
            waves: waves.places,
            unplayed,
        })
    }
}
