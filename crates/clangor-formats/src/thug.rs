//! How Tony Hawk's Underground finds audio: by the checksum of its name.
//!
//! Music is a folder of files, each named with a checksum. Other streams lie end to end in
//! `pcm.wad`, and `pcm.dat` is their index. Decode one through a [`Section`](crate::Section).

use std::collections::{BTreeMap, btree_map};
use std::ops::Range;

use crate::Error;
use crate::input::field;

/// The game's checksum: CRC-32 with no final inversion, blind to ASCII case and to which way a
/// slash leans.
pub fn checksum(name: &str) -> u32 {
    const POLYNOMIAL: u32 = 0xEDB8_8320;
    let fold = |byte: u8| match byte {
        b'/' => b'\\',
        _ => byte.to_ascii_lowercase(),
    };
    name.bytes().map(fold).fold(u32::MAX, |crc, byte| {
        (0..8).fold(crc ^ u32::from(byte), |crc, _| {
            (crc >> 1) ^ ((crc & 1) * POLYNOMIAL)
        })
    })
}

/// The key that a track is stored under: the checksum of what follows its name's last slash or
/// backslash. The name has no extension.
pub fn track_key(name: &str) -> u32 {
    checksum(name.rsplit(['/', '\\']).next().unwrap_or(name))
}

/// The checksum that `stem` spells, if it is exactly eight hexadecimal digits.
pub fn parse_checksum(stem: &str) -> Option<u32> {
    let spelt = stem.len() == 8 && stem.bytes().all(|byte| byte.is_ascii_hexdigit());
    u32::from_str_radix(stem, 16).ok().filter(|_| spelt)
}

/// A file within a `.wad`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Entry {
    /// The [`track_key`] of its name.
    pub checksum: u32,
    /// Where it begins, in bytes.
    pub offset: u64,
    /// Its length in bytes; never zero.
    pub length: u64,
}

impl Entry {
    /// Where it is in the `.wad`.
    pub fn bytes(&self) -> Range<u64> {
        self.offset..self.offset + self.length
    }
}

/// What a `.dat` file says.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Index {
    /// In order of checksum, with none twice. Each lies within the `.wad`.
    pub entries: Vec<Entry>,
    /// What was wrong with the index, and what was done about it.
    pub warnings: Vec<String>,
}

impl Index {
    /// Reads the index of a `.wad` of `wad_length` bytes. An entry that runs past the end is cut
    /// there, and one with no bytes is left out, each with a warning.
    ///
    /// # Errors
    ///
    /// Fails if `dat` is too short to hold a count.
    pub fn read(dat: &[u8], wad_length: u64) -> Result<Self, Error> {
        let short = || Error::malformed("the index ends before its count of entries", 0);
        let (count, records) = dat.split_first_chunk().ok_or_else(short)?;
        let count = u32::from_le_bytes(*count) as usize;
        let (records, _) = records.as_chunks::<12>();
        let mut warnings = Vec::new();
        if records.len() < count {
            let present = records.len();
            warnings.push(format!(
                "the index is cut off: it has {present} of its {count} entries"
            ));
        }
        let mut entries = BTreeMap::new();
        for record in records.iter().take(count) {
            let [checksum, offset, stated] =
                [0, 4, 8].map(|at| u32::from_le_bytes(field(record, at)));
            let (offset, stated) = (u64::from(offset), u64::from(stated));
            let length = stated.min(wad_length.saturating_sub(offset));
            let mut warn = |fault: &str| warnings.push(format!("entry {checksum:08x} {fault}"));
            if stated == 0 {
                warn("is empty, and is left out");
            } else if length == 0 {
                warn(&format!(
                    "begins at byte {offset} of a `.wad` of {wad_length}, and is left out"
                ));
            } else if let btree_map::Entry::Vacant(slot) = entries.entry(checksum) {
                if length < stated {
                    warn(&format!(
                        "is cut off: the `.wad` has {length} of its {stated} bytes"
                    ));
                }
                slot.insert(Entry {
                    checksum,
                    offset,
                    length,
                });
            } else {
                warn("is listed again; the first is used");
            }
        }
        let entries = entries.into_values().collect();
        Ok(Self { entries, warnings })
    }

    /// The entry with this checksum.
    pub fn find(&self, checksum: u32) -> Option<&Entry> {
        let found = self
            .entries
            .binary_search_by_key(&checksum, |entry| entry.checksum);
        found.ok().map(|at| &self.entries[at])
    }
}
