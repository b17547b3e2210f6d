//! A voice's parameters, in the units of SoundFont 2.

use std::ops::{Index, IndexMut, RangeInclusive};

use super::sample::MIDDLE_C;

/// The timecents of about a millisecond, which stand for no time.
pub(super) const INSTANT: f32 = -12_000.0;
/// The milliseconds of SoundFont 1's quickest decay or release.
pub(super) const FASTEST_FALL_MS: f32 = 24.0;
const ANY: RangeInclusive<f32> = f32::MIN..=f32::MAX;

/// Declares each generator once: its meaning, SoundFont 2 number, default and range.
macro_rules! generators {
    ($($(#[$meaning:meta])* $name:ident = $number:expr, $default:expr, $range:expr;)*) => {
        /// A parameter to which modulators and NRPNs can add.
        ///
        /// Timecents are `1200 log2(seconds)`, absolute cents are `1200 log2(hertz / 8.176)`, and a
        /// centibel is a tenth of a decibel. The generators that choose or name something, such as
        /// ranges and the loop mode, are fields of a [`Zone`](super::Zone).
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Generator {
            $($(#[$meaning])* $name,)*
        }

        impl Generator {
            /// Every generator.
            pub const ALL: &[Self] = &[$(Self::$name),*];

            /// Its number in SoundFont 2 files and NRPNs, if it has one.
            pub const fn number(self) -> Option<u16> {
                match self { $(Self::$name => $number,)* }
            }

            /// The values that mean something, once all that adds to it has been added.
            pub const fn range(self) -> RangeInclusive<f32> {
                match self { $(Self::$name => $range,)* }
            }
        }

        impl Default for Generators {
            /// The defaults of SoundFont 2.
            fn default() -> Self {
                Self([$($default),*])
            }
        }
    };
}

generators! {
    /// Frames to add to the start. A zone has 0 for all eight offsets, since its addresses include
    /// its own; a player that lets modulators move them must check the result.
    StartOffset = Some(0), 0.0, ANY;
    /// Frames to add to the end.
    EndOffset = Some(1), 0.0, ANY;
    /// Frames to add to the start of the loop.
    LoopStartOffset = Some(2), 0.0, ANY;
    /// Frames to add to the end of the loop.
    LoopEndOffset = Some(3), 0.0, ANY;
    /// Steps of 32,768 frames to add to the start.
    StartCoarseOffset = Some(4), 0.0, ANY;
    /// Steps of 32,768 frames to add to the end.
    EndCoarseOffset = Some(12), 0.0, ANY;
    /// Steps of 32,768 frames to add to the start of the loop.
    LoopStartCoarseOffset = Some(45), 0.0, ANY;
    /// Steps of 32,768 frames to add to the end of the loop.
    LoopEndCoarseOffset = Some(50), 0.0, ANY;
    /// Cents at the modulation LFO's peak.
    ModLfoToPitch = Some(5), 0.0, -12_000.0..=12_000.0;
    /// Cents at the vibrato LFO's peak.
    VibratoLfoToPitch = Some(6), 0.0, -12_000.0..=12_000.0;
    /// Cents at the modulation envelope's peak.
    ModEnvelopeToPitch = Some(7), 0.0, -12_000.0..=12_000.0;
    /// The low-pass filter's cutoff in absolute cents. At its top, with no resonance, it is open.
    Cutoff = Some(8), 13_500.0, 1500.0..=13_500.0;
    /// The filter's peak, in centibels above its gain at DC.
    Resonance = Some(9), 0.0, 0.0..=960.0;
    /// Cents at the modulation LFO's peak.
    ModLfoToCutoff = Some(10), 0.0, -12_000.0..=12_000.0;
    /// Cents at the modulation envelope's peak.
    ModEnvelopeToCutoff = Some(11), 0.0, -12_000.0..=12_000.0;
    /// Centibels of gain at the modulation LFO's peak.
    ModLfoToVolume = Some(13), 0.0, -960.0..=960.0;
    /// Thousandths.
    ChorusSend = Some(15), 0.0, 0.0..=1000.0;
    /// Thousandths.
    ReverbSend = Some(16), 0.0, 0.0..=1000.0;
    /// From -500 at the left to 500 at the right.
    Pan = Some(17), 0.0, -500.0..=500.0;
    /// Timecents.
    ModLfoDelay = Some(21), INSTANT, INSTANT..=5000.0;
    /// Absolute cents.
    ModLfoRate = Some(22), 0.0, -16_000.0..=4500.0;
    /// Timecents.
    VibratoLfoDelay = Some(23), INSTANT, INSTANT..=5000.0;
    /// Absolute cents.
    VibratoLfoRate = Some(24), 0.0, -16_000.0..=4500.0;
    /// Timecents.
    ModDelay = Some(25), INSTANT, INSTANT..=5000.0;
    /// Timecents.
    ModAttack = Some(26), INSTANT, INSTANT..=8000.0;
    /// Timecents, at key 60.
    ModHold = Some(27), INSTANT, INSTANT..=5000.0;
    /// Timecents for a full fall, at key 60.
    ModDecay = Some(28), INSTANT, INSTANT..=8000.0;
    /// Thousandths below the peak.
    ModSustain = Some(29), 0.0, 0.0..=1000.0;
    /// Timecents for a full fall.
    ModRelease = Some(30), INSTANT, INSTANT..=8000.0;
    /// Timecents more for each key below 60.
    KeyToModHold = Some(31), 0.0, -1200.0..=1200.0;
    /// Timecents more for each key below 60.
    KeyToModDecay = Some(32), 0.0, -1200.0..=1200.0;
    /// Timecents.
    VolumeDelay = Some(33), INSTANT, INSTANT..=5000.0;
    /// Timecents.
    VolumeAttack = Some(34), INSTANT, INSTANT..=8000.0;
    /// Timecents, at key 60.
    VolumeHold = Some(35), INSTANT, INSTANT..=5000.0;
    /// Timecents for a full fall, at key 60.
    VolumeDecay = Some(36), INSTANT, INSTANT..=8000.0;
    /// Centibels below the peak.
    VolumeSustain = Some(37), 0.0, 0.0..=1440.0;
    /// Timecents for a full fall.
    VolumeRelease = Some(38), INSTANT, INSTANT..=8000.0;
    /// Timecents more for each key below 60.
    KeyToVolumeHold = Some(39), 0.0, -1200.0..=1200.0;
    /// Timecents more for each key below 60.
    KeyToVolumeDecay = Some(40), 0.0, -1200.0..=1200.0;
    /// Real centibels, to be applied with no further factor.
    Attenuation = Some(48), 0.0, 0.0..=1440.0;
    /// Semitones.
    CoarseTune = Some(51), 0.0, ANY;
    /// Cents. It includes the sample's correction, and the pitch wheel adds to it.
    FineTune = Some(52), 0.0, ANY;
    /// Cents for each key.
    ScaleTuning = Some(56), 100.0, 0.0..=1200.0;
    /// Milliseconds more for each key below 60, which is how SoundFont 1 follows the key.
    KeyToModHoldMs = None, 0.0, ANY;
    /// Milliseconds more for each key below 60.
    KeyToModDecayMs = None, 0.0, ANY;
    /// Milliseconds more for each key below 60.
    KeyToVolumeHoldMs = None, 0.0, ANY;
    /// Milliseconds more for each key below 60.
    KeyToVolumeDecayMs = None, 0.0, ANY;
}

impl Generator {
    /// The generator that has this number in SoundFont 2 files and NRPNs.
    pub fn from_number(number: u16) -> Option<Self> {
        Self::ALL
            .iter()
            .copied()
            .find(|generator| generator.number() == Some(number))
    }

    pub(super) fn is_offset(self) -> bool {
        self as usize <= Self::LoopEndCoarseOffset as usize
    }
}

/// A value for each [`Generator`], by which it is indexed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Generators([f32; Generator::ALL.len()]);

impl Generators {
    /// Each value within its range. This comes last, since a modulator may bring one back into range.
    #[must_use]
    pub fn clamped(mut self) -> Self {
        for &generator in Generator::ALL {
            let range = generator.range();
            self[generator] = self[generator].clamp(*range.start(), *range.end());
        }
        self
    }

    /// The time of a generator that is in timecents. Holds and decays depend on the key.
    pub fn seconds(&self, time: Generator, key: u8) -> f32 {
        use Generator::*;
        let (timecents_per_key, ms_per_key) = match time {
            ModHold => (self[KeyToModHold], self[KeyToModHoldMs]),
            ModDecay => (self[KeyToModDecay], self[KeyToModDecayMs]),
            VolumeHold => (self[KeyToVolumeHold], self[KeyToVolumeHoldMs]),
            VolumeDecay => (self[KeyToVolumeDecay], self[KeyToVolumeDecayMs]),
            _ => (0.0, 0.0),
        };
        let keys_below = f32::from(MIDDLE_C) - f32::from(key);
        let timecents = (self[time] + keys_below * timecents_per_key).min(*time.range().end());
        let floor = match time {
            ModDecay | VolumeDecay if ms_per_key != 0.0 => FASTEST_FALL_MS / 1000.0,
            _ => 0.0,
        };
        (libm::exp2f(timecents / 1200.0) + keys_below * ms_per_key / 1000.0).max(floor)
    }
}

impl Index<Generator> for Generators {
    type Output = f32;

    fn index(&self, generator: Generator) -> &f32 {
        &self.0[generator as usize]
    }
}

impl IndexMut<Generator> for Generators {
    fn index_mut(&mut self, generator: Generator) -> &mut f32 {
        &mut self.0[generator as usize]
    }
}
