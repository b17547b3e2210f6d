//! A SoundFont's zones, as sources.

use std::collections::BTreeMap;
use std::sync::Arc;

use clangor_formats::soundfont::{Generator, Zone};
use clangor_script::hash;

use super::tuning::FULL_FALL;
use crate::bank::{Clip, Font};
use crate::mixer::{Adsr, Source};

/// The zones of one preset that can be played.
pub(crate) type Zones = Arc<[Arc<Source>]>;

pub(super) struct Presets {
    font: Arc<Font>,
    /// By bank and program.
    pub zones: BTreeMap<(u16, u16), Zones>,
}

impl Presets {
    pub fn of(font: Arc<Font>) -> Self {
        let zones = font.bank.presets().iter().map(|preset| {
            let playable = preset.zones.iter().filter(|zone| !zone.needs_rom);
            (
                (preset.bank, preset.program),
                playable.map(|zone| Arc::new(source(&font, zone))).collect(),
            )
        });
        Self {
            zones: zones.collect(),
            font,
        }
    }

    pub fn are_of(&self, font: &Arc<Font>) -> bool {
        Arc::ptr_eq(&self.font, font)
    }

    pub fn sample_names(&self) -> impl Iterator<Item = &str> {
        self.font
            .bank
            .samples()
            .iter()
            .map(|sample| sample.name.as_str())
    }
}

fn source(font: &Font, zone: &Zone) -> Source {
    let (addresses, sample) = (&zone.addresses, &font.bank.samples()[zone.sample]);
    // A zone may start inside its loop, and then needs what comes before.
    let first = (addresses.loop_region.as_ref())
        .map_or(addresses.start, |lap| lap.start.min(addresses.start));
    let from_first = |address: u32| u64::from(address - first);
    let clip = Clip {
        rate: sample.rate,
        channels: 1,
        channel_mask: 0,
        frames: from_first(addresses.end),
        loop_region: (addresses.loop_region.as_ref())
            .map(|lap| from_first(lap.start)..from_first(lap.end)),
        data: font.data.clone(),
        source: Default::default(),
    };
    Source::of_zone(clip, first as usize, zone.clone(), hash(&sample.name))
}

/// Whether a zone sounds for as long as its key is held.
pub(crate) fn sustains(source: &Source) -> bool {
    source.zone().is_some_and(|zone| {
        zone.addresses.loop_region.is_some()
            && match zone.voicing {
                Some(voicing) => Adsr::new(voicing.adsr, source.rate())
                    .end(f64::INFINITY)
                    .is_infinite(),
                None => zone.generators[Generator::VolumeSustain] < FULL_FALL,
            }
    })
}
