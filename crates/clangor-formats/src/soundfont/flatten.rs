//! Crosses each preset zone with the zones of its instrument.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::addresses::Addresses;
use super::bank::{DRUM_BANK, Preset};
use super::layer::{EXCLUSIVE_CLASS, FIXED_KEY, FIXED_VELOCITY, KEYS, Layer, VELOCITIES, layers};
use super::modulator::Modulator;
use super::records::{INSTRUMENTS, InstrumentRecord, PRESETS, PresetRecord, Records};
use super::sample::{Sample, Storage};
use super::warning::Warnings;
use super::zone::Zone;
use super::{modulator_rules, version1, version2};

/// The most zones that a preset keeps. Any more are left out, with a warning.
pub const MAX_PRESET_ZONES: usize = 8192;
/// The most zones that a bank keeps. Any more are left out, with a warning.
pub const MAX_BANK_ZONES: usize = 131_072;
/// The most pairs of zones that are tried, since those that give no zone still take time.
const MAX_PAIRS: usize = 32 * MAX_BANK_ZONES;

/// An instrument zone, and its modulators with the defaults, which many flat zones share.
type Split = (Layer, Arc<[Modulator]>);

/// The presets, in order of bank and program.
pub(super) fn presets(records: &Records, warnings: &mut Warnings) -> Vec<Preset> {
    let defaults = modulator_rules::defaults(records.version);
    let split = |layer: Layer| {
        let modulators = modulator_rules::over_defaults(&defaults, &layer.modulators);
        (layer, modulators.into())
    };
    let instrument = |record: &InstrumentRecord| {
        let layers = layers(
            &record.zones,
            &INSTRUMENTS,
            records.samples.len(),
            records.version,
            warnings,
        );
        layers.into_iter().map(split).collect()
    };
    let instruments: Vec<Vec<Split>> = records.instruments.iter().map(instrument).collect();
    let mut flattener = Flattener {
        records,
        instruments: &instruments,
        warnings,
        zones_left: MAX_BANK_ZONES,
        pairs_left: MAX_PAIRS,
    };

    let mut numbers = BTreeSet::new();
    let mut presets = Vec::new();
    for record in &records.presets {
        let (name, bank, program) = (record.name.clone(), record.bank, record.program);
        if numbers.insert((bank, program)) {
            let zones = flattener.zones(record);
            flattener.report_rom(record, &zones);
            presets.push(Preset {
                name,
                bank,
                program,
                zones,
            });
        } else {
            flattener.warn(record, "is left out: an earlier preset has its number");
        }
    }
    presets.sort_by_key(|preset| (preset.bank, preset.program));
    presets
}

struct Flattener<'a> {
    records: &'a Records,
    instruments: &'a [Vec<Split>],
    warnings: &'a mut Warnings,
    zones_left: usize,
    pairs_left: usize,
}

impl Flattener<'_> {
    fn zones(&mut self, preset: &PresetRecord) -> Vec<Zone> {
        let (instruments, version) = (self.instruments, self.records.version);
        let mut zones = Vec::new();
        for layer in layers(
            &preset.zones,
            &PRESETS,
            instruments.len(),
            version,
            self.warnings,
        ) {
            let first = zones.len();
            for split in &instruments[layer.target] {
                if zones.len() == MAX_PRESET_ZONES || self.zones_left == 0 || self.pairs_left == 0 {
                    let what = format!(
                        "keeps only {} zones: a preset may have {MAX_PRESET_ZONES} and a bank \
                         {MAX_BANK_ZONES}, from {MAX_PAIRS} pairs",
                        zones.len()
                    );
                    self.warn(preset, &what);
                    pair_up(&mut zones, first, &self.records.samples);
                    return zones;
                }
                self.pairs_left -= 1;
                if let Some(zone) = self.zone(&layer, split, preset.bank) {
                    self.zones_left -= 1;
                    zones.push(zone);
                }
            }
            pair_up(&mut zones, first, &self.records.samples);
        }
        zones.shrink_to_fit();
        zones
    }

    fn zone(
        &mut self,
        preset: &Layer,
        (instrument, modulators): &Split,
        bank: u16,
    ) -> Option<Zone> {
        let (outer, inner) = (&preset.amounts, &instrument.amounts);
        let keys = outer.overlap(inner, KEYS)?;
        let velocities = outer.overlap(inner, VELOCITIES)?;
        let sample = &self.records.samples[instrument.target];
        if sample.storage == Storage::Lost {
            return None;
        }
        // In version 2, only an instrument may set what is not a `Generator`, or an offset.
        let is_version1 = self.records.version.major == 1;
        let amounts = if is_version1 { inner.or(outer) } else { *inner };
        let addresses = Addresses::new(sample, &amounts, self.records.data.frames, |what| {
            let what = format!("a zone of sample `{}` {what}", sample.name);
            self.warnings.add("igen", instrument.offset, what);
        })?;
        let (generators, root_key) = match is_version1 {
            true => version1::combine(outer, inner),
            false => version2::combine(outer, inner, sample),
        };
        Some(Zone {
            keys,
            velocities,
            sample: instrument.target,
            needs_rom: sample.storage == Storage::Rom,
            partner: None,
            addresses,
            root_key,
            fixed_key: amounts.seven_bits(FIXED_KEY),
            fixed_velocity: amounts.seven_bits(FIXED_VELOCITY),
            exclusive_class: amounts.get(EXCLUSIVE_CLASS).unwrap_or(0).cast_unsigned(),
            is_darkened: is_version1 && bank != DRUM_BANK && version1::darkens(&generators),
            generators,
            modulators: match preset.modulators.is_empty() {
                true => Arc::clone(modulators),
                false => modulator_rules::sum(modulators, &preset.modulators).into(),
            },
            voicing: None,
        })
    }

    fn report_rom(&mut self, preset: &PresetRecord, zones: &[Zone]) {
        let silent = zones.iter().filter(|zone| zone.needs_rom).count();
        if silent > 0 {
            let what = format!(
                "{} needs the sound card's ROM for {silent} of its {} zones, which are silent",
                title(preset),
                zones.len()
            );
            self.warnings.add_rom(preset.offset, what);
        }
    }

    fn warn(&mut self, preset: &PresetRecord, what: &str) {
        self.warnings
            .add("phdr", preset.offset, format!("{} {what}", title(preset)));
    }
}

fn title(preset: &PresetRecord) -> String {
    format!(
        "preset {}:{} `{}`",
        preset.bank, preset.program, preset.name
    )
}

/// Joins the zones from `first` on that play the two halves of a stereo pair for the same notes.
fn pair_up(zones: &mut [Zone], first: usize, samples: &[Sample]) {
    let mut waiting: BTreeMap<_, Vec<usize>> = BTreeMap::new();
    for index in first..zones.len() {
        let zone = &zones[index];
        let Some(partner) = samples[zone.sample].partner else {
            continue;
        };
        let notes = (
            zone.keys.clone().into_inner(),
            zone.velocities.clone().into_inner(),
        );
        match waiting.get_mut(&(partner, notes)).and_then(Vec::pop) {
            Some(other) => {
                (zones[index].partner, zones[other].partner) = (Some(other), Some(index))
            }
            None => waiting.entry((zone.sample, notes)).or_default().push(index),
        }
    }
}
