//! One sample, and how to play it.

use std::ops::RangeInclusive;
use std::sync::Arc;

use super::addresses::Addresses;
use super::generator::{Generator, Generators};
use super::modulator::{Controllers, Modulator};
use super::sony::Voicing;
use super::version1;

/// A preset zone and an instrument zone as one: all that a voice needs. No method allocates.
#[derive(Clone, Debug, PartialEq)]
pub struct Zone {
    /// The keys that play it; never empty.
    pub keys: RangeInclusive<u8>,
    /// The velocities that play it; never empty.
    pub velocities: RangeInclusive<u8>,
    /// An index into the bank's samples.
    pub sample: usize,
    /// Whether the sample is in the sound card's ROM, so that the zone cannot be played.
    pub needs_rom: bool,
    /// The index in the same preset of the zone that plays the other half of a stereo pair.
    pub partner: Option<usize>,
    /// The frames that it plays.
    pub addresses: Addresses,
    /// The key that plays the sample at its own rate, before tuning.
    pub root_key: u8,
    /// The key that stands for any that is played.
    pub fixed_key: Option<u8>,
    /// The velocity that stands for any that is played.
    pub fixed_velocity: Option<u8>,
    /// Unless it is 0, a note ends the preset's other notes of this class.
    pub exclusive_class: u16,
    /// Whether soft notes lower its cutoff by SoundFont 1's rule, which no modulator can express.
    pub is_darkened: bool,
    /// Its values before modulation, not yet [clamped](Generators::clamped).
    pub generators: Generators,
    /// Every modulator that applies, the defaults included.
    pub modulators: Arc<[Modulator]>,
    /// What a PlayStation 2 bank says of it. Its envelope takes the place of the generators' volume envelope.
    pub voicing: Option<Voicing>,
}

impl Zone {
    /// The key that sets pitch and [times](Generators::seconds) when `played` is played.
    pub fn key(&self, played: u8) -> u8 {
        self.fixed_key.unwrap_or(played)
    }

    /// Its generators with every modulator added, not yet [clamped](Generators::clamped).
    pub fn modulated(&self, controllers: &Controllers) -> Generators {
        let controllers = Controllers {
            key: self.key(controllers.key),
            velocity: self.fixed_velocity.unwrap_or(controllers.velocity),
            ..*controllers
        };
        let mut values = self.generators;
        if self.is_darkened {
            values[Generator::Cutoff] =
                version1::darkened(values[Generator::Cutoff], controllers.velocity);
        }
        for modulator in self.modulators.iter() {
            values[modulator.destination] += modulator.value(&controllers);
        }
        values
    }

    /// How far above its sample's rate a key plays it, before envelope and LFOs.
    pub fn cents(&self, values: &Generators, played: u8) -> f32 {
        let keys = f32::from(self.key(played)) - f32::from(self.root_key);
        keys * values[Generator::ScaleTuning]
            + 100.0 * values[Generator::CoarseTune]
            + values[Generator::FineTune]
    }
}
