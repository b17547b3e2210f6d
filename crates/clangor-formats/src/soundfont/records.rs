//! Presets and instruments as the file stores them: tables that point into one another.

use std::io::{Read, Seek};
use std::ops::Range;

use super::chunks::{Chunk, Chunks, Version, text, word};
use super::data::Data;
use super::sample::{self, Sample};
use super::warning::Warnings;
use crate::Error;
use crate::input::{Input, Window};

pub(super) const NAME_BYTES: usize = 20;

/// A bank before its zones are combined or its units converted. Damaged records are left out.
#[derive(Clone, Debug)]
pub struct Records {
    /// The version of the format.
    pub version: Version,
    /// The bank's own name, which may be empty.
    pub name: String,
    /// In the file's order.
    pub presets: Vec<PresetRecord>,
    /// In the file's order. A damaged one keeps its place, and has no zones.
    pub instruments: Vec<InstrumentRecord>,
    /// In the file's order.
    pub samples: Vec<Sample>,
    pub(super) data: Data,
    pub(super) warnings: Warnings,
}

/// A record of `phdr`.
#[derive(Clone, Debug)]
pub struct PresetRecord {
    /// Its name.
    pub name: String,
    /// Its MIDI bank.
    pub bank: u16,
    /// Its MIDI program.
    pub program: u16,
    /// Its zones, of which the first may be global.
    pub zones: Vec<ZoneRecord>,
    pub(super) offset: u64,
}

/// A record of `inst`.
#[derive(Clone, Debug)]
pub struct InstrumentRecord {
    /// Its name.
    pub name: String,
    /// Its zones, of which the first may be global.
    pub zones: Vec<ZoneRecord>,
}

/// A record of `pbag` or `ibag`.
#[derive(Clone, Debug)]
pub struct ZoneRecord {
    /// The number and amount of each generator.
    pub generators: Vec<(u16, i16)>,
    /// Its modulators.
    pub modulators: Vec<ModulatorRecord>,
    /// Where its generators begin.
    pub(super) offset: u64,
}

/// A record of `pmod` or `imod`, in the specification's codes.
#[derive(Clone, Copy, Debug)]
pub struct ModulatorRecord {
    /// `sfModSrcOper`.
    pub source: u16,
    /// `sfModDestOper`.
    pub destination: u16,
    /// `modAmount`.
    pub amount: i16,
    /// `sfModAmtSrcOper`.
    pub amount_source: u16,
    /// `sfModTransOper`.
    pub transform: u16,
    pub(super) offset: u64,
}

/// The chunks that hold the presets, or the instruments.
pub(super) struct Level {
    headers: &'static str,
    header_bytes: usize,
    /// Where a header has the index of its first zone.
    bag_field: usize,
    bags: &'static str,
    pub(super) generators: &'static str,
    pub(super) modulators: &'static str,
    /// The generator that says what a zone plays, and what that is called.
    pub(super) target: (u16, &'static str),
}

pub(super) const PRESETS: Level = Level {
    headers: "phdr",
    header_bytes: 38,
    bag_field: 24,
    bags: "pbag",
    generators: "pgen",
    modulators: "pmod",
    target: (41, "instrument"),
};

pub(super) const INSTRUMENTS: Level = Level {
    headers: "inst",
    header_bytes: 22,
    bag_field: 20,
    bags: "ibag",
    generators: "igen",
    modulators: "imod",
    target: (53, "sample"),
};

impl Records {
    /// Reads everything but the audio.
    ///
    /// # Errors
    ///
    /// As for [`Bank::read`](super::Bank::read).
    pub fn read(source: &mut (impl Read + Seek)) -> Result<Self, Error> {
        let mut window = Window::new(source)?;
        let input = &mut window.on(source);
        let mut warnings = Warnings::default();
        let chunks = Chunks::find(input, &mut warnings)?;
        let version = chunks.version(input)?;
        let name = match chunks.get("INAM") {
            Some(chunk) => text(input.at(chunk.body.start, chunk.size().min(256) as usize)?),
            None => String::new(),
        };

        let (headers, zones) = PRESETS.read(input, &chunks, version, &mut warnings)?;
        let presets = headers
            .records()
            .zip(zones)
            .filter_map(|((offset, header), zones)| {
                Some(PresetRecord {
                    name: text(&header[..NAME_BYTES]),
                    program: word(header, 20),
                    bank: word(header, 22),
                    zones: zones?,
                    offset,
                })
            });
        let presets = presets.collect();

        let (headers, zones) = INSTRUMENTS.read(input, &chunks, version, &mut warnings)?;
        let instruments =
            headers
                .records()
                .zip(zones)
                .map(|((_, header), zones)| InstrumentRecord {
                    name: text(&header[..NAME_BYTES]),
                    zones: zones.unwrap_or_default(),
                });
        let instruments = instruments.collect();

        let data = Data::find(&chunks, version, &mut warnings);
        let samples = sample::read(input, &chunks, version, data.frames, &mut warnings)?;
        Ok(Self {
            version,
            name,
            presets,
            instruments,
            samples,
            data,
            warnings,
        })
    }
}

/// The zones of one header, or `None` if any of them cannot be found. A preset with only some of
/// its records, such as one that has lost its global zone, could sound like anything.
type Zones = Option<Vec<ZoneRecord>>;

impl Level {
    /// The headers, and the zones of each but the terminal one.
    fn read(
        &self,
        input: &mut Input,
        chunks: &Chunks,
        version: Version,
        warnings: &mut Warnings,
    ) -> Result<(Table, Vec<Zones>), Error> {
        let mut table = |name, size| Table::read(input, chunks.require(name)?, size, warnings);
        let headers = table(self.headers, self.header_bytes)?;
        let bags = table(self.bags, 4)?;
        let generators = table(self.generators, 4)?;
        let modulators = match version.major {
            1 => None,
            _ => Some(table(self.modulators, 10)?),
        };
        let generator_spans = bags.spans(0, &generators, generators.len(), warnings);
        let modulators =
            modulators.map(|table| (bags.spans(2, &table, table.len(), warnings), table));

        let zone = |bag: usize| {
            let span = generator_spans[bag].clone()?;
            let generator = |(_, record)| (word(record, 0), word(record, 2).cast_signed());
            Some(ZoneRecord {
                offset: generators.offset_of(span.start),
                generators: generators.within(span).map(generator).collect(),
                modulators: match &modulators {
                    Some((spans, table)) => {
                        table.within(spans[bag].clone()?).map(modulator).collect()
                    }
                    None => Vec::new(),
                },
            })
        };
        let spans = headers.spans(self.bag_field, &bags, generator_spans.len(), warnings);
        let zones = spans.into_iter().map(|span| span?.map(zone).collect());
        let zones: Vec<Zones> = zones.collect();
        for ((offset, header), zones) in headers.records().zip(&zones) {
            if zones.is_none() {
                let name = text(&header[..NAME_BYTES]);
                let what = format!("`{name}` is left out, because its zones are damaged");
                warnings.add(self.headers, offset, what);
            }
        }
        Ok((headers, zones))
    }
}

fn modulator((offset, record): (u64, &[u8])) -> ModulatorRecord {
    ModulatorRecord {
        source: word(record, 0),
        destination: word(record, 2),
        amount: word(record, 4).cast_signed(),
        amount_source: word(record, 6),
        transform: word(record, 8),
        offset,
    }
}

/// A chunk of records of one size.
pub(super) struct Table {
    chunk: Chunk,
    bytes: Vec<u8>,
    record_bytes: usize,
}

impl Table {
    /// Records are reached by 16-bit indices, and one more ends the table.
    const MAX_RECORDS: usize = (1 << 16) + 1;

    pub(super) fn read(
        input: &mut Input,
        chunk: &Chunk,
        record_bytes: usize,
        warnings: &mut Warnings,
    ) -> Result<Self, Error> {
        let count = (chunk.size() / record_bytes as u64).min(Self::MAX_RECORDS as u64);
        let size = count as usize * record_bytes;
        if size as u64 != chunk.size() {
            let what = format!("the bytes after {count} records of {record_bytes} are ignored");
            warnings.add(&chunk.name, chunk.body.start + size as u64, what);
        }
        let bytes = input.at(chunk.body.start, size)?.to_vec();
        Ok(Self {
            chunk: chunk.clone(),
            bytes,
            record_bytes,
        })
    }

    pub(super) fn len(&self) -> usize {
        self.bytes.len() / self.record_bytes
    }

    fn offset_of(&self, index: usize) -> u64 {
        self.chunk.body.start + (index * self.record_bytes) as u64
    }

    /// Each record, after its offset in the file.
    pub(super) fn records(&self) -> impl Iterator<Item = (u64, &[u8])> {
        self.within(0..self.len())
    }

    fn within(&self, span: Range<usize>) -> impl Iterator<Item = (u64, &[u8])> {
        let size = self.record_bytes;
        span.map(move |index| (self.offset_of(index), &self.bytes[index * size..][..size]))
    }

    /// The records of `target` that each record owns: from its index up to the next record's.
    ///
    /// An index that is out of order spoils only the two spans that it bounds. The spans never
    /// overlap, so what is built from them is no larger than the file.
    fn spans(
        &self,
        field: usize,
        target: &Table,
        limit: usize,
        warnings: &mut Warnings,
    ) -> Vec<Option<Range<usize>>> {
        let indices: Vec<usize> = self
            .records()
            .map(|(_, record)| word(record, field).into())
            .collect();
        let mut floor = 0;
        let check = |(place, &index): (usize, &usize)| {
            let overshoots = indices
                .get(place + 1)
                .is_some_and(|next| (floor..index).contains(next));
            if (floor..=limit).contains(&index) && !overshoots {
                floor = index;
                return Some(index);
            }
            let fault = if index > limit {
                "past its end"
            } else {
                "out of order"
            };
            let what = format!("index {index} into `{}` is {fault}", target.chunk.name);
            warnings.add(&self.chunk.name, self.offset_of(place) + field as u64, what);
            None
        };
        let bounds: Vec<_> = indices.iter().enumerate().map(check).collect();
        bounds
            .windows(2)
            .map(|pair| Some(pair[0]?..pair[1]?))
            .collect()
    }
}
