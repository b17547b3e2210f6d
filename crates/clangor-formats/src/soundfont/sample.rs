//! The headers of a bank's samples.

use std::ops::Range;

use super::chunks::{Chunks, Version, text, word};
use super::records::{NAME_BYTES, Table};
use super::warning::Warnings;
use crate::Error;
use crate::input::{Input, field};

/// The rate of the EMU8000, at which SoundFont 1 takes every sample to have been recorded.
const CHIP_RATE: u32 = 44_100;
pub(super) const MIDDLE_C: u8 = 60;

/// One mono recording. Its addresses count frames from the start of the bank's audio, or of the ROM.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sample {
    /// It may be empty, and need not be unique.
    pub name: String,
    /// Where its audio is.
    pub storage: Storage,
    /// If it is in the file, this is not empty and lies within the bank's audio.
    pub frames: Range<u32>,
    /// The header's loop, unchecked, with its end excluded. Play a zone's loop, not this.
    pub loop_points: Range<u32>,
    /// Frames per second; never zero.
    pub rate: u32,
    /// The key at which it was recorded. SoundFont 1 keeps that in zones, and has 60 here.
    pub key: u8,
    /// The cents that bring it into tune, which a zone's fine tune already includes.
    pub correction: i8,
    /// Its place in a stereo pair.
    pub side: Side,
    /// The index of the pair's other sample, if the two name each other.
    pub partner: Option<usize>,
    /// Whether the header has zero for both ends of the loop.
    pub(super) has_blank_loop: bool,
}

/// Where a sample's audio is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Storage {
    /// In the bank.
    File,
    /// In the sound card's ROM, which no bank includes.
    Rom,
    /// Nowhere: the header is damaged. No zone has such a sample.
    Lost,
}

/// A sample's place in a stereo pair.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    /// It is not in one.
    Mono,
    /// The left.
    Left,
    /// The right.
    Right,
}

pub(super) fn read(
    input: &mut Input,
    chunks: &Chunks,
    version: Version,
    frames: u32,
    warnings: &mut Warnings,
) -> Result<Vec<Sample>, Error> {
    let chunk = chunks.require("shdr")?;
    let record_bytes = if version.major == 1 { 16 } else { 46 };
    let headers = Table::read(input, chunk, record_bytes, warnings)?;
    let mut samples = match version.major {
        1 => {
            let names = chunks
                .get("snam")
                .map(|names| Table::read(input, names, NAME_BYTES, warnings));
            version1(&headers, names.transpose()?.as_ref())
        }
        // The last record only ends the table, unless the table has lost its end.
        _ => version2(
            &headers,
            headers.len().saturating_sub(usize::from(!chunk.is_cut)),
        ),
    };
    for (sample, (offset, _)) in samples.iter_mut().zip(headers.records()) {
        let (name, Range { start, end }) = (&sample.name, sample.frames.clone());
        if sample.storage == Storage::File && (start >= end || end > frames) {
            let what = format!(
                "sample `{name}` is left out: it runs from frame {start} to {end}, and `smpl` has {frames}"
            );
            warnings.add("shdr", offset, what);
            sample.storage = Storage::Lost;
        }
        if sample.rate == 0 {
            let what = format!("sample `{name}` has no rate, and is given {CHIP_RATE} Hz");
            warnings.add("shdr", offset, what);
            sample.rate = CHIP_RATE;
        }
    }
    Ok(samples)
}

fn long(record: &[u8], at: usize) -> u32 {
    u32::from_le_bytes(field(record, at))
}

fn version1(headers: &Table, names: Option<&Table>) -> Vec<Sample> {
    let mut names = names.into_iter().flat_map(Table::records);
    let mut storage = Storage::Rom;
    let sample = |(_, record): (u64, &[u8])| {
        let [start, end, loop_start, loop_end] = [0, 4, 8, 12].map(|at| long(record, at));
        // Nothing marks a sample as the ROM's, but those come before the file's first.
        if start == 0 {
            storage = Storage::File;
        }
        Sample {
            name: names.next().map(|(_, name)| text(name)).unwrap_or_default(),
            storage,
            frames: start..end,
            loop_points: loop_start.saturating_add(1)..loop_end.saturating_add(2),
            rate: CHIP_RATE,
            key: MIDDLE_C,
            correction: 0,
            side: Side::Mono,
            partner: None,
            has_blank_loop: (loop_start, loop_end) == (0, 0),
        }
    };
    headers.records().map(sample).collect()
}

fn version2(headers: &Table, count: usize) -> Vec<Sample> {
    const ROM: u16 = 0x8000;
    let sample = |(_, record): (u64, &[u8])| {
        let [start, end, loop_start, loop_end, rate] =
            [20, 24, 28, 32, 36].map(|at| long(record, at));
        let kind = word(record, 44);
        Sample {
            name: text(&record[..NAME_BYTES]),
            storage: if kind & ROM == 0 {
                Storage::File
            } else {
                Storage::Rom
            },
            frames: start..end,
            loop_points: loop_start..loop_end,
            rate,
            // An unpitched sample has 255.
            key: if record[40] < 128 {
                record[40]
            } else {
                MIDDLE_C
            },
            correction: record[41].cast_signed(),
            side: match kind & !ROM {
                2 => Side::Right,
                4 => Side::Left,
                _ => Side::Mono,
            },
            partner: Some(word(record, 42).into()),
            has_blank_loop: (loop_start, loop_end) == (0, 0),
        }
    };
    let mut samples: Vec<_> = headers.records().take(count).map(sample).collect();
    let links: Vec<_> = samples
        .iter()
        .map(|sample| (sample.side, sample.partner))
        .collect();
    for (index, sample) in samples.iter_mut().enumerate() {
        let opposite = match sample.side {
            Side::Left => Some((Side::Right, Some(index))),
            Side::Right => Some((Side::Left, Some(index))),
            Side::Mono => None,
        };
        let answers = |other: &usize| opposite.is_some() && links.get(*other) == opposite.as_ref();
        sample.partner = sample.partner.filter(answers);
    }
    samples
}
