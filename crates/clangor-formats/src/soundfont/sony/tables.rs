//! Finds the chunks of an `.hd`, and the records in them.

use crate::Error;
use crate::input::field;
use crate::soundfont::Version;
use crate::soundfont::warning::Warnings;

const HEAD: usize = 16;
const HEAD_END: usize = 52;
pub(super) const BD_SIZE: usize = 32;
/// The offset of a chunk or a record that is not there.
const ABSENT: u32 = u32::MAX;
/// Where a table has its highest index, and its list of offsets.
const HIGHEST: usize = 12;
const LIST: usize = 16;

/// A record that cannot be used.
pub(super) struct Fault {
    chunk: &'static str,
    offset: usize,
    what: String,
}

impl Fault {
    /// `loss` says what it costs.
    pub fn report(&self, loss: &str, warnings: &mut Warnings) {
        let what = format!("{loss}: {}", self.what);
        warnings.add(self.chunk, self.offset as u64, what);
    }
}

/// Bytes of a table, and where they are in the file.
#[derive(Clone, Copy)]
pub(super) struct Record<'a> {
    pub bytes: &'a [u8],
    pub offset: usize,
    chunk: &'static str,
}

impl Record<'_> {
    pub fn signed(&self, at: usize) -> i32 {
        self.bytes[at].cast_signed().into()
    }

    pub fn word(&self, at: usize) -> u16 {
        u16::from_le_bytes(field(self.bytes, at))
    }

    pub fn long(&self, at: usize) -> usize {
        u32::from_le_bytes(field(self.bytes, at)) as usize
    }

    pub fn fault(&self, what: String) -> Fault {
        Fault {
            chunk: self.chunk,
            offset: self.offset,
            what,
        }
    }
}

pub(super) struct Table<'a> {
    /// The whole chunk, or what the file has of it.
    chunk: Record<'a>,
    /// The records that it claims.
    count: usize,
}

impl<'a> Table<'a> {
    /// `pointer` is the field of `Head` that says where it is.
    fn find(hd: &'a [u8], name: &'static str, pointer: usize) -> Result<Self, Error> {
        let offset = u32::from_le_bytes(field(hd, pointer));
        let mut chunk = Record {
            bytes: &[],
            offset: pointer,
            chunk: name,
        };
        if offset == ABSENT {
            return Ok(Self { chunk, count: 0 });
        }
        chunk.offset = offset as usize;
        chunk.bytes = (hd.get(chunk.offset..))
            .filter(|rest| rest.len() >= LIST && is_tagged(rest, name))
            .ok_or_else(|| {
                let what = format!("there is no `{name}` chunk where `Head` says");
                Error::malformed(what, offset.into())
            })?;
        let count = chunk.long(HIGHEST).wrapping_add(1) as u32 as usize;
        chunk.bytes = &chunk.bytes[..chunk.long(8).min(chunk.bytes.len())];
        Ok(Self { chunk, count })
    }

    /// How many records are listed. A list that cannot be as long as it claims is taken to stop at its first record.
    pub fn listed(&self, warnings: &mut Warnings) -> usize {
        let (mut end, mut count) = (self.chunk.bytes.len(), 0);
        while count < self.count && LIST + 4 * (count + 1) <= end {
            let offset = self.chunk.long(LIST + 4 * count);
            count += 1;
            if offset >= LIST + 4 * count {
                end = end.min(offset);
            }
        }
        if count < self.count {
            let what = format!("it has room for {count} of its {} entries", self.count);
            (self.chunk.fault(what)).report("a table is cut short", warnings);
        }
        count
    }

    /// The first `size` bytes of a record, unless it is marked as absent.
    pub fn record(&self, index: usize, size: usize) -> Result<Option<Record<'a>>, Fault> {
        if index >= self.count {
            let what = format!("it needs entry {index} of a table of {}", self.count);
            return Err(self.chunk.fault(what));
        }
        let entry = self.part(&self.chunk, LIST + 4 * index, 4)?;
        match entry.long(0) {
            offset if offset == ABSENT as usize => Ok(None),
            offset => (self.part(&self.chunk, offset, size).map(Some))
                .map_err(|_| entry.fault(format!("entry {index} runs past the end of its chunk"))),
        }
    }

    /// `size` bytes of this table, from `skip` bytes after the start of a record.
    pub fn part(&self, from: &Record, skip: usize, size: usize) -> Result<Record<'a>, Fault> {
        let start = (from.offset - self.chunk.offset).saturating_add(skip);
        let bytes = (self.chunk.bytes.get(start..start.saturating_add(size)))
            .ok_or_else(|| from.fault("a record runs past the end of its chunk".to_owned()))?;
        Ok(Record {
            bytes,
            offset: self.chunk.offset + start,
            ..self.chunk
        })
    }
}

pub(super) struct Tables<'a> {
    pub version: Version,
    pub bd_size: usize,
    pub programs: Table<'a>,
    pub sets: Table<'a>,
    pub samples: Table<'a>,
    pub waves: Table<'a>,
}

impl<'a> Tables<'a> {
    pub fn find(hd: &'a [u8]) -> Result<Self, Error> {
        if !is_tagged(hd, "Vers") {
            let what = "this is not a PS2 bank: it does not begin with a `Vers` chunk";
            return Err(Error::malformed(what, 0));
        }
        if hd.len() < HEAD_END || !is_tagged(&hd[HEAD..], "Head") {
            let what = "the `Head` chunk is missing or cut short";
            return Err(Error::malformed(what, HEAD as u64));
        }
        Ok(Self {
            version: Version {
                major: hd[14].into(),
                minor: hd[15].into(),
            },
            bd_size: u32::from_le_bytes(field(hd, BD_SIZE)) as usize,
            programs: Table::find(hd, "Prog", 36)?,
            sets: Table::find(hd, "Sset", 40)?,
            samples: Table::find(hd, "Smpl", 44)?,
            waves: Table::find(hd, "Vagi", 48)?,
        })
    }
}

/// A chunk begins with `SCEI` and its name, each backwards.
fn is_tagged(chunk: &[u8], name: &str) -> bool {
    chunk.starts_with(b"IECS") && chunk[4..].iter().take(4).copied().eq(name.bytes().rev())
}
