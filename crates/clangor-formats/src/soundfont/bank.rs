//! A bank, and its presets.

use std::io::{Read, Seek};
use std::ops::Range;
use std::sync::Arc;

use super::chunks::Version;
use super::data::{Data, Excerpt};
use super::flatten;
use super::records::Records;
use super::sample::{Sample, Storage};
use super::warning::{Warning, Warnings};
use super::zone::Zone;
use crate::input::Window;
use crate::{Error, Samples};

/// The MIDI bank that holds the drums.
pub const DRUM_BANK: u16 = 128;

/// A SoundFont of either version, without its audio.
#[derive(Clone, Debug)]
pub struct Bank {
    /// The version of the format, on which nothing else in the bank depends.
    pub version: Version,
    /// The bank's own name, which may be empty.
    pub name: String,
    /// What will not play as it was written, in the file's order.
    pub warnings: Vec<Warning>,
    presets: Vec<Preset>,
    /// The bank and program of each preset, in the file's order.
    numbers: Vec<(u16, u16)>,
    samples: Vec<Sample>,
    data: Data,
}

/// What a MIDI program change selects.
#[derive(Clone, Debug, PartialEq)]
pub struct Preset {
    /// It may be empty, and need not be unique.
    pub name: String,
    /// Its MIDI bank; 128 holds the drums.
    pub bank: u16,
    /// Its MIDI program, counted from 0.
    pub program: u16,
    /// At most [`MAX_PRESET_ZONES`](super::MAX_PRESET_ZONES), in the file's order.
    pub zones: Vec<Zone>,
}

impl Preset {
    /// The zones that a note plays, which leaves out any that need the ROM.
    pub fn zones_for(&self, key: u8, velocity: u8) -> impl Iterator<Item = &Zone> {
        let plays =
            move |zone: &&Zone| zone.keys.contains(&key) && zone.velocities.contains(&velocity);
        self.zones
            .iter()
            .filter(plays)
            .filter(|zone| !zone.needs_rom)
    }
}

impl Bank {
    /// Reads everything but the audio, which it seeks past. The source needs no buffering.
    ///
    /// # Errors
    ///
    /// Fails if this is not a SoundFont 1 or 2, if a whole table is missing, or if the source fails.
    /// Lesser faults become [`warnings`](Self::warnings).
    pub fn read(source: &mut (impl Read + Seek)) -> Result<Self, Error> {
        let mut records = Records::read(source)?;
        let mut warnings = std::mem::take(&mut records.warnings);
        let presets = flatten::presets(&records, &mut warnings);
        Ok(Self {
            version: records.version,
            name: records.name,
            warnings: warnings.into_vec(),
            presets,
            numbers: records
                .presets
                .iter()
                .map(|preset| (preset.bank, preset.program))
                .collect(),
            samples: records.samples,
            data: records.data,
        })
    }

    /// A bank whose audio is held elsewhere. The presets must be in order.
    pub(super) fn without_file(
        version: Version,
        presets: Vec<Preset>,
        samples: Vec<Sample>,
        warnings: Warnings,
    ) -> Self {
        Self {
            version,
            name: String::new(),
            warnings: warnings.into_vec(),
            numbers: presets.iter().map(|it| (it.bank, it.program)).collect(),
            presets,
            samples,
            data: Data::default(),
        }
    }

    /// Every preset, in order of bank and program.
    pub fn presets(&self) -> &[Preset] {
        &self.presets
    }

    /// The preset with these numbers.
    pub fn preset(&self, bank: u16, program: u16) -> Option<&Preset> {
        let found = self
            .presets
            .binary_search_by_key(&(bank, program), |preset| (preset.bank, preset.program));
        found.ok().map(|index| &self.presets[index])
    }

    /// The preset at this place in the file, counted from 0, which need not be its program.
    pub fn preset_at(&self, place: usize) -> Option<&Preset> {
        let &(bank, program) = self.numbers.get(place)?;
        self.preset(bank, program)
    }

    /// Every sample, in the file's order.
    pub fn samples(&self) -> &[Sample] {
        &self.samples
    }

    /// Reads the audio that every zone's addresses point into, from the file that the bank came from.
    /// It is 16-bit unless the bank has 24 bits.
    ///
    /// # Errors
    ///
    /// Fails if the audio will not fit in memory, or if the source fails or has become shorter.
    pub fn read_data(&self, source: &mut (impl Read + Seek)) -> Result<Arc<Samples>, Error> {
        self.data
            .read_all(&mut Window::new(source)?.on(source))
            .map(Arc::new)
    }

    /// What reads the same audio piece by piece, or `None` if there is none. Its rate is nominal,
    /// since each sample has its own.
    pub fn whole(&self) -> Option<Excerpt> {
        (self.data.frames > 0).then_some(Excerpt {
            data: self.data,
            rate: 44_100,
            frames: 0..self.data.frames,
            loop_region: None,
        })
    }

    /// For each sample, what reads it by itself, or `None` if it is not in the file.
    ///
    /// Its loop is that of the first zone to loop it. If no zone plays it at all, it has its
    /// header's, provided that lies within it.
    pub fn excerpts(&self) -> Vec<Option<Excerpt>> {
        let mut loops: Vec<Option<Option<Range<u32>>>> = vec![None; self.samples.len()];
        for zone in self.presets.iter().flat_map(|preset| &preset.zones) {
            let found = loops[zone.sample].get_or_insert(None);
            *found = found.take().or(zone.addresses.loop_region.clone());
        }
        let excerpt = |(sample, found): (&Sample, Option<Option<Range<u32>>>)| {
            let Range { start, end } = sample.frames;
            let header_loop = Some(sample.loop_points.clone())
                .filter(|region| !sample.has_blank_loop && region.end <= end);
            let loop_region = found
                .unwrap_or(header_loop)
                .filter(|region| !region.is_empty() && sample.frames.contains(&region.start));
            (sample.storage == Storage::File).then(|| Excerpt {
                data: self.data,
                rate: sample.rate,
                frames: start
                    ..loop_region
                        .as_ref()
                        .map_or(end, |region| region.end.max(end)),
                loop_region,
            })
        };
        self.samples.iter().zip(loops).map(excerpt).collect()
    }
}
