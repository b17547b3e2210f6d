//! SoundFont 1, whose amounts are close to the registers of the EMU8000.
//!
//! The scales are those of E-mu's own converter. Pitch, attenuation and the key's effect on times
//! follow Creative's drivers.

use super::generator::{FASTEST_FALL_MS, Generator, Generators, INSTANT};
use super::layer::{Amounts, ROOT_KEY, SAMPLE_PITCH};
use super::sample::MIDDLE_C;

/// The Windows driver's step of attenuation, which lies between the converter's and the chip's.
const CENTIBELS_PER_STEP: f32 = 3.125;
const FULL: f32 = 127.0;
const OPEN_CUTOFF: f32 = 14_400.0;
/// The absolute cents of the cutoff's code 0, and of each step.
const LOWEST_CUTOFF: f32 = 4366.0;
const CUTOFF_STEP: f32 = 59.0;
/// Velocity darkens only notes whose attack is longer than this, and no further than this velocity does.
const DARKENED_ATTACK_MS: f32 = 7.0;
const DARKEST_VELOCITY: u8 = 70;
const STOPPED_LFO: f32 = -15_600.0;

/// The generators and the root key.
pub(super) fn combine(preset: &Amounts, instrument: &Amounts) -> (Generators, u8) {
    use Generator::*;
    // A preset's value is no offset: it applies only where the instrument has none.
    let amounts = instrument.or(preset);
    let or = |generator, absent| amounts.of(generator).unwrap_or(absent);
    let v = |generator| or(generator, 0.0);

    let mut values = Generators::default();
    for depth in [ModLfoToPitch, VibratoLfoToPitch, ModEnvelopeToPitch] {
        values[depth] = 9.375 * v(depth);
    }
    values[Cutoff] = match or(Cutoff, FULL) {
        FULL.. => OPEN_CUTOFF,
        cutoff => LOWEST_CUTOFF + CUTOFF_STEP * cutoff,
    };
    values[Resonance] = 1.5 * v(Resonance);
    values[ModLfoToCutoff] = 56.25 * signed_seven_bits(v(ModLfoToCutoff));
    values[ModEnvelopeToCutoff] = 112.5 * v(ModEnvelopeToCutoff);
    values[ModLfoToVolume] = 1.875 * signed_seven_bits(v(ModLfoToVolume));
    values[ChorusSend] = 1000.0 * v(ChorusSend) / 255.0;
    values[ReverbSend] = 1000.0 * or(ReverbSend, 28.0) / 255.0;
    values[Pan] = 1000.0 * or(Pan, FULL / 2.0) / FULL - 500.0;
    values[ModLfoRate] = lfo_rate(or(ModLfoRate, 64.0));
    values[VibratoLfoRate] = lfo_rate(v(VibratoLfoRate));

    let delays = [ModLfoDelay, VibratoLfoDelay, ModDelay, VolumeDelay];
    for time in delays.into_iter().chain([ModHold, VolumeHold]) {
        values[time] = timecents(v(time));
    }
    for release in [ModRelease, VolumeRelease] {
        values[release] = timecents(v(release).max(FASTEST_FALL_MS));
    }
    for (decay, per_key) in [(ModDecay, KeyToModDecay), (VolumeDecay, KeyToVolumeDecay)] {
        // A decay that follows the key gets its floor once the key is known.
        let floor = if v(per_key) == 0.0 {
            FASTEST_FALL_MS
        } else {
            0.0
        };
        values[decay] = timecents(v(decay).max(floor));
    }
    for attack in [ModAttack, VolumeAttack] {
        values[attack] = timecents(or(attack, 6.2));
    }
    for sustain in [ModSustain, VolumeSustain] {
        values[sustain] = (1000.0 - 10.5 * v(sustain)).max(0.0);
    }
    values[KeyToModHoldMs] = v(KeyToModHold);
    values[KeyToModDecayMs] = v(KeyToModDecay);
    values[KeyToVolumeHoldMs] = v(KeyToVolumeHold);
    values[KeyToVolumeDecayMs] = v(KeyToVolumeDecay);

    // This alone adds up over the two levels.
    let steps = |level: &Amounts| FULL - level.of(Attenuation).unwrap_or(FULL);
    values[Attenuation] = CENTIBELS_PER_STEP * (steps(preset) + steps(instrument));

    // The root key shifts the sample's pitch, and does not replace it.
    let shift = amounts
        .get(ROOT_KEY)
        .map_or(0.0, |key| f32::from(key) - f32::from(MIDDLE_C));
    let pitch = amounts.get(SAMPLE_PITCH).map_or(0.0, f32::from) + 100.0 * shift;
    let root = libm::roundf(pitch / 100.0).clamp(0.0, 127.0);
    // The flag halves the tuning as well as the keys.
    let scale = if v(ScaleTuning) == 1.0 { 0.5 } else { 1.0 };
    values[ScaleTuning] = scale * 100.0;
    values[CoarseTune] = scale * v(CoarseTune);
    values[FineTune] = scale * (v(FineTune) + 100.0 * root - pitch);
    (values, root as u8)
}

/// Whether velocity darkens a zone that has these values, unless it is a drum.
pub(super) fn darkens(values: &Generators) -> bool {
    values[Generator::VolumeAttack] > timecents(DARKENED_ATTACK_MS)
}

/// The cutoff of such a zone at a velocity, which scales the chip's code for it.
pub(super) fn darkened(cutoff: f32, velocity: u8) -> f32 {
    let share = f32::from(velocity.max(DARKEST_VELOCITY)) / FULL;
    if share >= 1.0 {
        return cutoff;
    }
    LOWEST_CUTOFF + (cutoff - LOWEST_CUTOFF).min(CUTOFF_STEP * FULL) * share
}

fn signed_seven_bits(amount: f32) -> f32 {
    if (64.0..128.0).contains(&amount) {
        amount - 128.0
    } else {
        amount
    }
}

fn timecents(ms: f32) -> f32 {
    if ms > 0.0 {
        1200.0 * libm::log2f(ms / 1000.0)
    } else {
        INSTANT
    }
}

/// Steps of 0.084 Hz, as absolute cents.
fn lfo_rate(steps: f32) -> f32 {
    if steps > 0.0 {
        1200.0 * libm::log2f(steps) - 7925.0
    } else {
        STOPPED_LFO
    }
}
