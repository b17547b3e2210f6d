//! SoundFont 2, in which a preset's values are offsets to an instrument's.

use super::generator::{Generator, Generators};
use super::layer::{Amounts, ROOT_KEY};
use super::sample::Sample;

/// E-mu's hardware gives 0.4 dB for each decibel of the attenuation generator, and banks are voiced
/// for that. It does not apply to modulators.
const ATTENUATION_SCALE: f32 = 0.4;

/// The generators and the root key.
pub(super) fn combine(preset: &Amounts, instrument: &Amounts, sample: &Sample) -> (Generators, u8) {
    let mut values = Generators::default();
    for &generator in Generator::ALL
        .iter()
        .filter(|generator| !generator.is_offset())
    {
        let own = instrument.of(generator).unwrap_or(values[generator]);
        values[generator] = own + preset.of(generator).unwrap_or(0.0);
    }
    values[Generator::Attenuation] *= ATTENUATION_SCALE;
    values[Generator::FineTune] += f32::from(sample.correction);
    (
        values,
        instrument.seven_bits(ROOT_KEY).unwrap_or(sample.key),
    )
}
