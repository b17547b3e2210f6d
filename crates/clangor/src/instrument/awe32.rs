//! The AWE32's NRPNs, and its 128 steps of cutoff.

use clangor_formats::soundfont::{Generator, Generators};
use clangor_script::CutoffCurve;

use super::tuning::INSTANT;
use crate::mixer::ZERO_CENTS;

const TOP_STEP: f32 = 127.0;
const PITCH: usize = 16;
/// Those that run from 0 to 127: the LFOs' rates, the sustains, the cutoff and the resonance.
const ONE_BYTE: [usize; 6] = [1, 3, 8, 14, 21, 22];

/// The cutoff at a step from 0 to 127, in cents. It is infinite where there is no filter.
pub(crate) fn cutoff_at(curve: CutoffCurve, step: f32) -> f32 {
    match curve {
        CutoffCurve::Exponential if step >= TOP_STEP => f32::INFINITY,
        CutoffCurve::Exponential => 4366.0 + 59.0 * step,
        CutoffCurve::Linear => {
            1200.0 * libm::log2f((100.0 + step * 7900.0 / TOP_STEP) / ZERO_CENTS)
        }
    }
}

/// What the number in an NRPN means.
#[derive(Clone, Copy)]
enum Unit {
    Milliseconds(f32),
    /// Steps of 0.084 Hz.
    Rate,
    /// The generator's own unit, times this.
    Times(f32),
    /// The same, but 64 to 127 are negative.
    SevenBits(f32),
    Cutoff,
}

/// By number: the generator that each replaces, its unit, and whether notes that are sounding follow it.
const NRPNS: [(Generator, Unit, bool); 27] = {
    use Generator::*;
    use Unit::{Milliseconds as Ms, Rate, SevenBits, Times};
    [
        (ModLfoDelay, Ms(4.0), false),
        (ModLfoRate, Rate, true),
        (VibratoLfoDelay, Ms(4.0), false),
        (VibratoLfoRate, Rate, true),
        (ModDelay, Ms(4.0), false),
        (ModAttack, Ms(1.0), false),
        (ModHold, Ms(1.0), false),
        (ModDecay, Ms(4.0), false),
        (ModSustain, Times(7.5), false),
        (ModRelease, Ms(4.0), false),
        (VolumeDelay, Ms(4.0), false),
        (VolumeAttack, Ms(1.0), false),
        (VolumeHold, Ms(1.0), false),
        (VolumeDecay, Ms(4.0), false),
        (VolumeSustain, Times(7.5), false),
        (VolumeRelease, Ms(4.0), false),
        (FineTune, Times(1.0), true),
        (ModLfoToPitch, Times(9.375), true),
        (VibratoLfoToPitch, Times(9.375), true),
        (ModEnvelopeToPitch, Times(9.375), false),
        (ModLfoToVolume, SevenBits(1.875), true),
        (Cutoff, Unit::Cutoff, true),
        (Resonance, Times(200.0 / 128.0), false),
        (ModLfoToCutoff, SevenBits(56.25), true),
        (ModEnvelopeToCutoff, Times(56.25), false),
        (ChorusSend, Times(1000.0 / 255.0), false),
        (ReverbSend, Times(1000.0 / 255.0), false),
    ]
};

/// The NRPNs that one channel has been sent.
#[derive(Clone, Copy, Default)]
pub(super) struct Overrides {
    /// Each has its value before and since a frame.
    values: [([Option<i16>; 2], u64); NRPNS.len()],
    is_used: bool,
}

impl Overrides {
    /// `data` is the two bytes of the data entry. Returns whether notes that are sounding follow it.
    pub fn set(&mut self, number: u8, [high, low]: [u8; 2], frame: u64) -> bool {
        let number = usize::from(number);
        let Some((values, since)) = self.values.get_mut(number) else {
            return false;
        };
        // Real songs leave out the high byte where it could say nothing.
        let high = if ONE_BYTE.contains(&number) {
            64
        } else {
            i16::from(high)
        };
        *values = [
            values[usize::from(frame > *since)],
            Some(128 * high + i16::from(low) - 8192),
        ];
        (*since, self.is_used) = (frame, true);
        NRPNS[number].2
    }

    /// Puts them in place of a zone's `own` generators, within the `values` of a note struck on frame `born`.
    pub fn apply(&self, values: &mut Generators, own: &Generators, born: u64, curve: CutoffCurve) {
        let given = self
            .values
            .iter()
            .zip(NRPNS)
            .enumerate()
            .take_while(|_| self.is_used);
        for (number, ((numbers, since), (generator, unit, is_live))) in given {
            let Some(value) = numbers[usize::from(is_live || born >= *since)].map(f32::from) else {
                continue;
            };
            let cents = |ratio: f32| 1200.0 * libm::log2f(ratio.max(1e-6));
            let value = match unit {
                Unit::Milliseconds(each) => cents(value * each / 1000.0).max(INSTANT),
                Unit::Rate => cents(0.084 * value / ZERO_CENTS),
                Unit::SevenBits(each) if (64.0..128.0).contains(&value) => (value - 128.0) * each,
                Unit::Times(each) | Unit::SevenBits(each) => value * each,
                Unit::Cutoff => cutoff_at(curve, value).min(crate::mixer::OPEN_CUTOFF),
            };
            // A zone's fine tune also holds its sample's correction, so pitch adds to it.
            values[generator] += if number == PITCH {
                value
            } else {
                value - own[generator]
            };
        }
    }
}
