//! Walks a tree of chunks, and notes where it is damaged.
//!
//! A chunk is an id, the size of its payload and the payload. The next starts on a multiple of 4.

use std::io;
use std::ops::Range;

use crate::Error;
use crate::input::Input;

const WORD: u64 = 4;
/// A file with more damage than this has the rest counted.
const MOST_REPORTS: usize = 10;

/// An id is four letters, or the hash of a name.
pub(super) mod id {
    pub const FILE: u32 = u32::from_le_bytes(*b"ucfb");
    pub const LEVEL: u32 = u32::from_le_bytes(*b"lvl_");
    pub const NAME: u32 = u32::from_le_bytes(*b"NAME");
    pub const STATEMENT: u32 = u32::from_le_bytes(*b"DATA");
    pub const BLOCK: u32 = u32::from_le_bytes(*b"SCOP");
    pub const PADDING: u32 = u32::from_le_bytes(*b"_pad");
    pub const BANK_LIST: u32 = 0x5E26_2256;
    pub const BANK: u32 = 0x9A64_4D15;
    pub const STREAM_LIST: u32 = 0x5BB9_7F21;
    pub const STREAM: u32 = 0x5F6F_6D65;
    pub const INFO: u32 = 0x0FB4_0705;
    pub const DATA: u32 = 0xD872_E2A5;
}

pub(super) struct Chunk {
    pub id: u32,
    /// Where its header is.
    pub offset: u64,
    /// As much of its payload as lies within its parent.
    pub payload: Range<u64>,
}

pub(super) struct Walker<'a> {
    input: Input<'a>,
    damage: Vec<Error>,
    /// How many reports were left out, and where the first was.
    hidden: Option<(usize, u64)>,
    /// If the last report is of a chunk that is cut short, where that ends.
    cut_at: Option<u64>,
}

impl<'a> Walker<'a> {
    pub fn new(input: Input<'a>) -> Self {
        Self {
            input,
            damage: Vec::new(),
            hidden: None,
            cut_at: None,
        }
    }

    /// Takes the first chunk off `rest`, without reading its payload.
    pub fn next(&mut self, rest: &mut Range<u64>) -> io::Result<Option<Chunk>> {
        let offset = rest.start;
        let Some(id) = self.word(rest)? else {
            return Ok(None);
        };
        let Some(size) = self.word(rest)? else {
            if id != 0 {
                self.report(id, "ends inside its header", offset);
            }
            return Ok(None);
        };
        let room = rest.end - rest.start;
        if u64::from(size) > room {
            // One cut goes through every chunk around it, and the innermost says most.
            if self.cut_at == Some(rest.end) && self.hidden.is_none() {
                self.damage.pop();
            }
            self.report(
                id,
                format!("is cut short: it has {room} of its {size} bytes"),
                offset,
            );
            self.cut_at = Some(rest.end);
        }
        let payload = rest.start..rest.start + room.min(size.into());
        rest.start = payload.end.next_multiple_of(WORD).min(rest.end);
        Ok(Some(Chunk {
            id,
            offset,
            payload,
        }))
    }

    /// Takes the first `N` bytes off `rest`, if it has that many.
    pub fn bytes<const N: usize>(&mut self, rest: &mut Range<u64>) -> io::Result<Option<[u8; N]>> {
        if rest.end - rest.start < N as u64 {
            return Ok(None);
        }
        rest.start += N as u64;
        self.input.array(rest.start - N as u64)
    }

    pub fn word(&mut self, rest: &mut Range<u64>) -> io::Result<Option<u32>> {
        Ok(self.bytes(rest)?.map(u32::from_le_bytes))
    }

    /// Whether `rest` begins with anything but zero fill.
    pub fn has_data(&mut self, mut rest: Range<u64>) -> io::Result<bool> {
        Ok(self.word(&mut rest)?.is_some_and(|word| word != 0))
    }

    /// Notes that the chunk with this id has a fault at `offset`.
    pub fn report(&mut self, id: u32, fault: impl AsRef<str>, offset: u64) {
        self.cut_at = None;
        if self.damage.len() < MOST_REPORTS {
            let what = format!("the `{}` chunk {}", spell(id), fault.as_ref());
            self.damage.push(Error::malformed(what, offset));
        } else {
            self.hidden.get_or_insert((0, offset)).0 += 1;
        }
    }

    /// Notes a chunk that has no place in `parent`, unless it is only filler.
    pub fn report_stray(&mut self, chunk: &Chunk, parent: u32) {
        if chunk.id != id::PADDING && !chunk.payload.is_empty() {
            let fault = format!("does not belong in `{}`, and is ignored", spell(parent));
            self.report(chunk.id, fault, chunk.offset);
        }
    }

    pub fn finish(mut self) -> Vec<Error> {
        self.damage.extend(self.hidden.map(|(count, offset)| {
            Error::malformed(
                format!("{count} more faults in chunks are not shown"),
                offset,
            )
        }));
        self.damage
    }
}

fn spell(id: u32) -> String {
    let letters = id.to_le_bytes();
    match id {
        id::BANK_LIST => "SoundBankList".to_owned(),
        id::BANK => "SampleBank".to_owned(),
        id::STREAM_LIST => "StreamList".to_owned(),
        id::STREAM => "Stream".to_owned(),
        id::INFO => "Info".to_owned(),
        id::DATA => "Data".to_owned(),
        _ if letters.iter().all(u8::is_ascii_graphic) => letters.escape_ascii().to_string(),
        _ => format!("{id:#010x}"),
    }
}
