//! The index of a sample bank or a stream: an `Info` chunk of tagged words, which describes `Data`.

use std::collections::HashMap;
use std::io;
use std::ops::Range;

use super::Coding;
use super::chunks::{Chunk, Walker, id};

/// The hashes of the words of an `Info` chunk. The last four are markers, and have no value.
mod tag {
    pub const NAME: u32 = 0x8D39_BDE6;
    pub const FORMAT: u32 = 0xB99D_8552;
    pub const SAMPLES: u32 = 0x98B8_89CE;
    pub const SEGMENTS: u32 = 0x40FB_DEBD;
    pub const TEMPLATE: u32 = 0x694A_AA0B;
    pub const CHANNELS: u32 = 0x7816_084B;
    pub const CHANNEL_INTERLEAVE: u32 = 0x182F_D58D;
    pub const SUBSTREAMS: u32 = 0x7AAF_1A1C;
    pub const SUBSTREAM_INTERLEAVE: u32 = 0x740F_DB0C;
    pub const ID: u32 = 0x3738_6AE0;
    pub const FREQUENCY: u32 = 0x2FB3_1C01;
    pub const SIZE: u32 = 0x23A0_D95C;
    pub const FRAMES: u32 = 0x1D48_FEEF;
    pub const PADDING: u32 = 0x8096_08B6;
    pub const ALIAS: u32 = 0x7D26_8157;
    pub const SAMPLE_INFO: u32 = 0x8EBF_7143;
    pub const SEGMENT_INFO: u32 = 0xB969_BE96;
    pub const SAMPLE: u32 = 0x96E3_82A7;
    pub const SAMPLE_END: u32 = 0x2E78_9FB4;
}

/// No header or record has half as many tags.
const MOST_FIELDS: usize = 32;

/// A sample bank or a stream.
#[derive(Clone, Debug)]
pub struct Bank {
    /// The hash of its list's name.
    pub name: u32,
    /// What it holds.
    pub kind: BankKind,
    /// Its samples or segments, in order.
    pub entries: Vec<Entry>,
}

/// What a [`Bank`] holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BankKind {
    /// Samples, with their audio.
    Samples,
    /// Only the names of samples, whose audio is in another bank.
    Template,
    /// The segments of a stream.
    Stream,
}

/// A sample or a segment. An alias has the audio of its target.
#[derive(Clone, Debug)]
pub struct Entry {
    /// The hash of its name.
    pub name: u32,
    /// As much of its audio as the file has, which in a template is none.
    pub bytes: Range<u64>,
    /// How those bytes are decoded.
    pub coding: Coding,
}

/// A header or a record: each tag with its value.
struct Fields(Vec<(u32, u32)>);

impl Fields {
    /// Takes tags and values off `rest`, up to one of the markers in `ends`.
    fn read(walker: &mut Walker, rest: &mut Range<u64>, ends: &[u32]) -> io::Result<Option<Self>> {
        let mut fields = Vec::new();
        while let Some(tag) = walker.word(rest)? {
            if ends.contains(&tag) {
                return Ok(Some(Self(fields)));
            }
            if tag == tag::SAMPLE || fields.len() == MOST_FIELDS {
                break;
            }
            fields.extend(walker.word(rest)?.map(|value| (tag, value)));
        }
        Ok(None)
    }

    fn get(&self, tag: u32) -> Option<u32> {
        let found = self.0.iter().find(|(other, _)| *other == tag);
        found.map(|(_, value)| *value)
    }
}

/// The banks of a `SoundBankList`, or the streams of a `StreamList`.
pub(super) fn read_list(walker: &mut Walker, mut list: Chunk) -> io::Result<Vec<Bank>> {
    let mut banks = Vec::new();
    while let Some(chunk) = walker.next(&mut list.payload)? {
        match chunk.id {
            id::BANK | id::STREAM => banks.extend(read(walker, chunk)?),
            _ => walker.report_stray(&chunk, list.id),
        }
    }
    Ok(banks)
}

fn read(walker: &mut Walker, mut bank: Chunk) -> io::Result<Option<Bank>> {
    let (mut info, mut data) = (None, None);
    while let Some(chunk) = walker.next(&mut bank.payload)? {
        match chunk.id {
            id::INFO if info.is_none() => info = Some(chunk),
            id::DATA if data.is_none() => data = Some(chunk),
            _ => walker.report_stray(&chunk, bank.id),
        }
    }
    let Some(mut info) = info else {
        walker.report(bank.id, "has no `Info`", bank.offset);
        return Ok(None);
    };
    let ends = [tag::SAMPLE_INFO, tag::SEGMENT_INFO];
    let header = Fields::read(walker, &mut info.payload, &ends)?;
    let count = |header: &Fields| header.get(tag::SAMPLES).or(header.get(tag::SEGMENTS));
    let Some((count, header)) = header.and_then(|header| Some((count(&header)?, header))) else {
        walker.report(id::INFO, "has a damaged header", info.offset);
        return Ok(None);
    };
    let kind = match bank.id {
        id::STREAM => BankKind::Stream,
        _ if header.get(tag::TEMPLATE).unwrap_or(0) != 0 => BankKind::Template,
        _ => BankKind::Samples,
    };
    let mut index = Index {
        kind,
        coding: Coding {
            format: header.get(tag::FORMAT).unwrap_or(0),
            channels: header.get(tag::CHANNELS).unwrap_or(1),
            channel_interleave: header.get(tag::CHANNEL_INTERLEAVE).unwrap_or(0),
            substreams: header.get(tag::SUBSTREAMS).unwrap_or(1).max(1),
            substream_interleave: header.get(tag::SUBSTREAM_INTERLEAVE).unwrap_or(0),
            declared_at: info.offset,
            ..Coding::default()
        },
        unclaimed: data.as_ref().map_or(0..0, |data| data.payload.clone()),
        entries: Vec::new(),
        positions: HashMap::new(),
        incomplete: 0,
    };
    index.read_records(walker, info.payload, count)?;
    if index.incomplete > 0 {
        let owner = data.as_ref().unwrap_or(&bank);
        let fault = format!(
            "lacks audio for {} of its {count} entries",
            index.incomplete
        );
        walker.report(owner.id, fault, owner.offset);
    }
    Ok(Some(Bank {
        name: header.get(tag::NAME).unwrap_or(0),
        kind,
        entries: index.entries,
    }))
}

/// A bank's entries, as far as they have been read.
struct Index {
    kind: BankKind,
    /// What all the entries share.
    coding: Coding,
    /// The audio after the last entry's. Records give sizes, and no offsets.
    unclaimed: Range<u64>,
    entries: Vec<Entry>,
    /// The first entry with each name.
    positions: HashMap<u32, usize>,
    /// How many entries have less audio than their records say.
    incomplete: usize,
}

impl Index {
    /// A damaged record is the last, since the audio of those after it cannot be found.
    fn read_records(
        &mut self,
        walker: &mut Walker,
        mut rest: Range<u64>,
        count: u32,
    ) -> io::Result<()> {
        for done in 0..count {
            let offset = rest.start;
            let record = match walker.word(&mut rest)? {
                Some(tag::SAMPLE) => Fields::read(walker, &mut rest, &[tag::SAMPLE_END])?,
                _ => None,
            };
            let named =
                |record: Fields| Some((record.get(tag::ID)?, record.get(tag::SIZE)?, record));
            let Some((name, size, record)) = record.and_then(named) else {
                let fault = format!("is damaged after {done} of its {count} entries");
                walker.report(id::INFO, fault, offset);
                break;
            };
            match self.entry(name, size, &record) {
                Ok(entry) => {
                    self.positions.entry(name).or_insert(self.entries.len());
                    self.entries.push(entry);
                }
                Err(target) => {
                    let fault = format!(
                        "makes {name:#010x} an alias of {target:#010x}, which is no earlier entry"
                    );
                    walker.report(id::INFO, fault, offset);
                }
            }
        }
        Ok(())
    }

    /// Fails with the target of an alias that leads nowhere.
    fn entry(&mut self, name: u32, size: u32, record: &Fields) -> Result<Entry, u32> {
        let coding = Coding {
            rate: record.get(tag::FREQUENCY).unwrap_or(0),
            size,
            frames: record.get(tag::FRAMES).unwrap_or(0),
            ..self.coding
        };
        if self.kind == BankKind::Template {
            return Ok(Entry {
                name,
                bytes: 0..0,
                coding,
            });
        }
        if let Some(target) = record.get(tag::ALIAS).filter(|target| *target != 0) {
            let position = self.positions.get(&target).ok_or(target)?;
            return Ok(Entry {
                name,
                ..self.entries[*position].clone()
            });
        }
        let bytes = self.claim(size);
        self.incomplete += usize::from(bytes.end - bytes.start < size.into());
        if self.kind == BankKind::Stream {
            self.claim(record.get(tag::PADDING).unwrap_or(0));
        }
        Ok(Entry {
            name,
            bytes,
            coding,
        })
    }

    fn claim(&mut self, size: u32) -> Range<u64> {
        let start = self.unclaimed.start;
        self.unclaimed.start = self.unclaimed.end.min(start + u64::from(size));
        start..self.unclaimed.start
    }
}
