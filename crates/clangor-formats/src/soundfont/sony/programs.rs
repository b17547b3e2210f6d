//! Crosses each program's splits with the samples of their sets.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;
use std::sync::Arc;

use super::Voicing;
use super::tables::{Fault, Record, Tables};
use crate::soundfont::warning::Warnings;
use crate::soundfont::{
    Addresses, Generator, Generators, LoopMode, MAX_BANK_ZONES, MAX_PRESET_ZONES, Modulator,
    Preset, Sample, Storage, Version, Zone, modulator_rules,
};

const PROGRAM_BYTES: usize = 36;
const SPLIT_BYTES: usize = 20;
const SET_BYTES: usize = 4;
const SAMPLE_BYTES: usize = 42;
/// A program change can choose no more.
const MAX_PROGRAMS: usize = 128;
/// The index by which a record names nothing.
const NOTHING: u16 = u16::MAX;
/// The bit of a key or velocity bound that turns on a crossfade.
const CROSSFADE: u8 = 0x80;

struct Reader<'a> {
    tables: &'a Tables<'a>,
    waves: &'a [Sample],
    modulators: Arc<[Modulator]>,
    unplayed: BTreeSet<&'static str>,
}

/// Every sound program, and the features of theirs that are not played.
pub(super) fn read(
    tables: &Tables,
    waves: &[Sample],
    warnings: &mut Warnings,
) -> (Vec<Preset>, BTreeSet<&'static str>) {
    let mut reader = Reader {
        tables,
        waves,
        modulators: modulator_rules::defaults(Version { major: 2, minor: 4 }).into(),
        unplayed: BTreeSet::new(),
    };
    let (mut presets, mut room) = (Vec::new(), MAX_BANK_ZONES);
    let count = tables.programs.listed(warnings);
    if count > MAX_PROGRAMS {
        reader.unplayed.insert("programs above 127");
    }
    for program in 0..count.min(MAX_PROGRAMS) {
        match reader.zones(program, room.min(MAX_PRESET_ZONES)) {
            Ok(Some(zones)) => {
                room -= zones.len();
                presets.push(Preset {
                    name: format!("program{program}"),
                    bank: 0,
                    program: program as u16,
                    zones,
                });
            }
            Ok(None) => {}
            Err(fault) => fault.report(&format!("program {program} is left out"), warnings),
        }
    }
    (presets, reader.unplayed)
}

impl Reader<'_> {
    /// `None` if there is no such program.
    fn zones(&mut self, number: usize, most: usize) -> Result<Option<Vec<Zone>>, Fault> {
        let tables = self.tables;
        let Some(program) = tables.programs.record(number, PROGRAM_BYTES)? else {
            return Ok(None);
        };
        let [splits, stride] = [4, 5].map(|at| usize::from(program.bytes[at]));
        if splits > 0 && stride < SPLIT_BYTES {
            return Err(program.fault(format!("its splits have only {stride} bytes each")));
        }
        let mut zones = Vec::new();
        for place in 0..splits {
            let skip = program.long(0).saturating_add(place * stride);
            let split = tables.programs.part(&program, skip, SPLIT_BYTES)?;
            let set = follow(split.word(0), |index| tables.sets.record(index, SET_BYTES))?;
            let Some(set) = set else { continue };
            let list = (tables.sets).part(&set, SET_BYTES, 2 * usize::from(set.bytes[3]))?;
            for at in (0..list.bytes.len()).step_by(2) {
                let find = |index| tables.samples.record(index, SAMPLE_BYTES);
                if let Some(sample) = follow(list.word(at), find)? {
                    zones.extend(self.zone([program, split, set, sample])?);
                }
            }
            if zones.len() > most {
                return Err(program.fault(format!("there is room for only {most} of its zones")));
            }
        }
        Ok(Some(zones))
    }

    /// `None` if no note could play it.
    fn zone(&mut self, records: [Record; 4]) -> Result<Option<Zone>, Fault> {
        let [program, split, set, sample] = records;
        let keys = bounds(split.bytes[2], split.bytes[4]);
        let velocities = bounds(
            set.bytes[1].max(sample.bytes[2] & !CROSSFADE).min(127),
            set.bytes[2].min(sample.bytes[4] & !CROSSFADE),
        );
        if keys.is_empty() || velocities.is_empty() || sample.word(0) == NOTHING {
            return Ok(None);
        }
        let index = usize::from(sample.word(0));
        let wave = (self.waves.get(index))
            .filter(|wave| wave.storage == Storage::File)
            .ok_or_else(|| sample.fault(format!("its wave {index} is missing or damaged")))?;
        self.note_unplayed(&program, &split, &sample);

        let voicing = voicing(records);
        let loop_region = Some(wave.loop_points.clone()).filter(|lap| !lap.is_empty());
        Ok(Some(Zone {
            keys,
            velocities,
            sample: index,
            needs_rom: false,
            partner: None,
            addresses: Addresses {
                start: wave.frames.start,
                end: wave.frames.end,
                loop_mode: match loop_region {
                    Some(_) => LoopMode::Continuous,
                    None => LoopMode::Off,
                },
                loop_region,
            },
            root_key: sample.bytes[11],
            fixed_key: None,
            fixed_velocity: None,
            exclusive_class: sample.bytes[14].into(),
            is_darkened: false,
            generators: generators(&voicing),
            modulators: Arc::clone(&self.modulators),
            voicing: Some(voicing),
        }))
    }

    fn note_unplayed(&mut self, program: &Record, split: &Record, sample: &Record) {
        let any = |record: &Record, fields: &[usize], mask: u8| {
            fields.iter().any(|&at| record.bytes[at] & mask != 0)
        };
        let follows_key = any(program, &[10], !0)
            || any(split, &[10, 12, 14], !0)
            || any(sample, &[22, 24, 26, 28, 30], !0);
        let fades = any(split, &[2, 4], CROSSFADE) || any(sample, &[2, 4], CROSSFADE);
        let has_lfo = any(sample, &[40], !0) && program.bytes[24..].iter().any(|&depth| depth != 0);
        for (is_used, feature) in [
            (fades, "crossfades"),
            (follows_key, "key follow"),
            (any(sample, &[5, 8], !0), "velocity follow"),
            (has_lfo, "LFOs"),
        ] {
            if is_used {
                self.unplayed.insert(feature);
            }
        }
    }
}

fn follow<'a>(
    index: u16,
    find: impl FnOnce(usize) -> Result<Option<Record<'a>>, Fault>,
) -> Result<Option<Record<'a>>, Fault> {
    match index {
        NOTHING => Ok(None),
        index => find(index.into()),
    }
}

fn bounds(low: u8, high: u8) -> RangeInclusive<u8> {
    low & !CROSSFADE..=high & !CROSSFADE
}

fn voicing([program, split, set, sample]: [Record; 4]) -> Voicing {
    let volumes = [program.bytes[6], split.bytes[16], sample.bytes[16]];
    let pans = program.signed(7).abs() + split.signed(17).abs() + sample.signed(13).abs();
    let transpose = program.signed(8) + split.signed(18);
    let is_routed = |bit: u8| sample.bytes[41] >> bit & 1 == 1;
    Voicing {
        volume: volumes.into_iter().map(u32::from).product(),
        curve: set.bytes[0],
        pan: (pans - 128).clamp(0, 127) as u8,
        detune: 128 * transpose + program.signed(9) + split.signed(19) + sample.signed(12),
        bend_range: [split.word(6), split.word(8)],
        priority: sample.bytes[15],
        adsr: [sample.word(18), sample.word(20)],
        dry: [0, 1].map(is_routed),
        wet: [2, 3].map(is_routed),
    }
}

fn generators(voicing: &Voicing) -> Generators {
    let level = (voicing.volume as f32 / Voicing::FULL_VOLUME as f32).max(f32::MIN_POSITIVE);
    let mut values = Generators::default();
    values[Generator::Attenuation] = -200.0 * libm::log10f(level);
    values[Generator::Pan] = (f32::from(voicing.pan) - 64.0) * 500.0 / 63.0;
    values[Generator::FineTune] = voicing.detune as f32 * 100.0 / 128.0;
    values[Generator::ReverbSend] = voicing.wet.map(f32::from).iter().sum::<f32>() * 500.0;
    values
}
