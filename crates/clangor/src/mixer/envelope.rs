//! Envelopes and LFOs. They are functions of a note's age in frames, so a note that has no voice needs no ticks.

/// The decades of amplitude in a full fall, which is 96 dB.
const DECADES: f64 = 4.8;

/// 2 to a power, within 2e-7 of itself, and exactly 1 at 0. Unlike `libm`'s, it has no branch and so runs in lanes.
#[inline(always)]
pub(super) fn exp2(power: f32) -> f32 {
    // Adding this rounds to a whole number, which is left in the lowest bits.
    const ROUND: f32 = (3 << 22) as f32;
    const TERMS: [f32; 6] = [1.535_337_4e-4, 1.339_887_9e-3, 9.618_437e-3, 5.550_332_5e-2, 0.240_226_48, std::f32::consts::LN_2];
    let power = power.clamp(-126.0, 126.0);
    let rounded = power + ROUND;
    let rest = power - (rounded - ROUND);
    let mut sum = TERMS[0];
    for term in &TERMS[1..] {
        sum = sum * rest + term;
    }
    f32::from_bits((sum * rest + 1.0).to_bits().wrapping_add(rounded.to_bits() << 23))
}

/// Delay, attack, hold, decay, sustain and release. Times are in frames.
///
/// Each function takes the age at which the note was released, which is infinite while it is held.
#[derive(Clone, Copy)]
pub(crate) struct Envelope {
    pub delay: f64,
    pub attack: f64,
    pub hold: f64,
    /// The time of a full fall, as is `release`.
    pub decay: f64,
    /// The share of a full fall at which the decay stops.
    pub sustain: f64,
    pub release: f64,
}

impl Envelope {
    /// As a factor of amplitude. It rises in a straight line, and falls evenly in decibels.
    #[inline(always)]
    pub fn amplitude(&self, age: f64, released: f64) -> f32 {
        let fall = match self.rise(age) {
            _ if age > released => self.fall_at_release(released) + (age - released) / self.release,
            Some(rise) => return rise as f32,
            None => self.fall(age),
        };
        if fall < 1.0 {
            exp2((-DECADES * std::f64::consts::LOG2_10 * fall) as f32)
        } else {
            0.0
        }
    }

    /// As a depth of modulation, from 0 to 1. It rises in a convex curve, and falls in straight lines.
    #[inline(always)]
    pub fn depth(&self, age: f64, released: f64) -> f32 {
        let held = age.min(released);
        let depth = match self.rise(held) {
            Some(rise) => 1.0 + 2.0 * libm::log10(rise) / DECADES,
            None => 1.0 - self.fall(held),
        };
        (depth - (age - held) / self.release).max(0.0) as f32
    }

    /// The age from which its amplitude is 0 for good, which may be infinite.
    pub fn end(&self, released: f64) -> f64 {
        let decayed = if self.sustain < 1.0 {
            f64::INFINITY
        } else {
            self.peak_end() + self.decay
        };
        if released < decayed {
            released + self.release * (1.0 - self.fall_at_release(released)).max(0.0)
        } else {
            decayed
        }
    }

    /// The ages at which it turns.
    #[inline(always)]
    pub fn corners(&self, released: f64) -> [f64; 5] {
        let peak_end = self.peak_end();
        [
            self.delay,
            self.delay + self.attack,
            peak_end,
            peak_end + self.decay * self.sustain,
            released,
        ]
    }

    #[inline(always)]
    fn peak_end(&self) -> f64 {
        self.delay + self.attack + self.hold
    }

    /// How far the attack has got, unless it is over.
    #[inline(always)]
    fn rise(&self, age: f64) -> Option<f64> {
        match age - self.delay {
            ..0.0 => Some(0.0),
            time => (time < self.attack).then(|| time / self.attack),
        }
    }

    /// The share of a full fall that a held note has made.
    #[inline(always)]
    fn fall(&self, age: f64) -> f64 {
        ((age - self.peak_end()).max(0.0) / self.decay).min(self.sustain)
    }

    fn fall_at_release(&self, released: f64) -> f64 {
        match self.rise(released) {
            Some(rise) => -libm::log10(rise) / DECADES,
            None => self.fall(released),
        }
    }
}

/// A triangle wave from -1 to 1, which starts upwards from 0 after a delay.
#[derive(Clone, Copy)]
pub(crate) struct Lfo {
    delay: f64,
    /// Cycles in each frame.
    rate: f64,
    /// Cycles to add, by which it keeps its place when its rate changes.
    offset: f64,
}

impl Lfo {
    pub fn new(delay: f64, rate: f64) -> Self {
        Self {
            delay,
            rate,
            offset: 0.0,
        }
    }

    #[inline(always)]
    pub fn at(&self, age: f64) -> f32 {
        // Adding this and taking it away rounds to a whole number, on any processor.
        const ROUND: f64 = (3u64 << 51) as f64;
        let from_peak = self.offset + (age - self.delay).max(0.0) * self.rate - 0.25;
        1.0 - 4.0 * (from_peak - (from_peak + ROUND - ROUND)).abs() as f32
    }

    /// Goes on at another's rate from this age.
    pub fn keep_up_with(&mut self, other: &Self, age: f64) {
        self.offset += (age - self.delay).max(0.0) * (self.rate - other.rate);
        self.rate = other.rate;
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn exp2_is_as_close_as_it_says() {
        assert_eq!(super::exp2(0.0), 1.0);
        for power in (-40_000..40_000).map(|step| step as f32 / 997.0) {
            let error = f64::from(super::exp2(power)) / f64::from(power).exp2() - 1.0;
            assert!(error.abs() < 2e-7, "{error} at {power}");
        }
    }
}
