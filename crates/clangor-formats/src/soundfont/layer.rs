//! The zones of one preset or instrument, with its global zone applied.

use std::ops::RangeInclusive;

use super::chunks::Version;
use super::generator::Generator;
use super::modulator::Modulator;
use super::modulator_rules::{self, MAX_MODULATORS};
use super::records::{Level, ZoneRecord};
use super::warning::Warnings;

// The numbers of the generators that are not a `Generator`.
pub(super) const KEYS: u16 = 43;
pub(super) const VELOCITIES: u16 = 44;
pub(super) const FIXED_KEY: u16 = 46;
pub(super) const FIXED_VELOCITY: u16 = 47;
pub(super) const LOOP_MODE: u16 = 54;
pub(super) const SAMPLE_PITCH: u16 = 55;
pub(super) const EXCLUSIVE_CLASS: u16 = 57;
pub(super) const ROOT_KEY: u16 = 58;
const NUMBERS: usize = 61;

/// The stored amount of each generator that a zone sets.
#[derive(Clone, Copy)]
pub(super) struct Amounts([Option<i16>; NUMBERS]);

impl Amounts {
    pub(super) fn get(&self, number: u16) -> Option<i16> {
        self.0[usize::from(number)]
    }

    pub(super) fn of(&self, generator: Generator) -> Option<f32> {
        self.get(generator.number()?).map(f32::from)
    }

    /// The amount, if it is a key or a velocity; -1 is the usual way to say that there is none.
    pub(super) fn seven_bits(&self, number: u16) -> Option<u8> {
        u8::try_from(self.get(number)?)
            .ok()
            .filter(|value| *value < 128)
    }

    /// These amounts, with those of `other` where there are none.
    pub(super) fn or(&self, other: &Self) -> Self {
        Self(std::array::from_fn(|number| {
            self.0[number].or(other.0[number])
        }))
    }

    /// What a range has in common with that of `other`, if anything.
    pub(super) fn overlap(&self, other: &Self, number: u16) -> Option<RangeInclusive<u8>> {
        let bounds = |amounts: &Self| amounts.get(number).map_or([0, 127], i16::to_le_bytes);
        let ([low, high], [other_low, other_high]) = (bounds(self), bounds(other));
        Some(low.max(other_low)..=high.min(other_high).min(127)).filter(|range| !range.is_empty())
    }
}

/// A zone that plays something.
#[derive(Clone)]
pub(super) struct Layer {
    /// The index of its instrument or sample, which exists.
    pub(super) target: usize,
    pub(super) amounts: Amounts,
    pub(super) modulators: Vec<Modulator>,
    /// Where its generators begin.
    pub(super) offset: u64,
}

/// `targets` is how many instruments or samples there are to play.
pub(super) fn layers(
    zones: &[ZoneRecord],
    level: &Level,
    targets: usize,
    version: Version,
    warnings: &mut Warnings,
) -> Vec<Layer> {
    let (target_number, noun) = level.target;
    let mut global = (Amounts([None; NUMBERS]), Vec::new());
    let mut layers = Vec::new();
    for (index, zone) in zones.iter().enumerate() {
        let (mut amounts, mut modulators) = global.clone();
        for &(number, amount) in &zone.generators {
            // The specification has unknown generators ignored, and any that follow the target.
            if let Some(slot) = amounts.0.get_mut(usize::from(number)) {
                *slot = Some(amount);
            }
            if number == target_number && version.major > 1 {
                break;
            }
        }
        add_modulators(&mut modulators, zone, level, warnings);

        let offset = zone.offset;
        let mut leave_out = |why| {
            warnings.add(
                level.generators,
                offset,
                format!("a zone is left out: {why}"),
            )
        };
        match amounts
            .get(target_number)
            .map(|target| usize::from(target.cast_unsigned()))
        {
            Some(target) if target < targets => layers.push(Layer {
                target,
                amounts,
                modulators,
                offset,
            }),
            Some(target) => leave_out(format!("it plays {noun} {target}, and there are {targets}")),
            None if index == 0 => global = (amounts, modulators),
            None if zone.generators.is_empty() => {}
            None => leave_out(format!("it has no {noun}")),
        }
    }
    layers
}

fn add_modulators(
    list: &mut Vec<Modulator>,
    zone: &ZoneRecord,
    level: &Level,
    warnings: &mut Warnings,
) {
    for record in &zone.modulators {
        let mut ignore = |why: &str| {
            warnings.add(
                level.modulators,
                record.offset,
                format!("a modulator is ignored: {why}"),
            )
        };
        match modulator_rules::decode(record) {
            Ok(modulator) => modulator_rules::replace(list, modulator),
            Err(why) => ignore(why),
        }
        if list.len() > MAX_MODULATORS {
            list.pop();
            ignore(&format!("a zone may have only {MAX_MODULATORS}"));
        }
    }
}
