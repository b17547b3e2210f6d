/// The settings of a [`Reverb`](super::Reverb), after I3DL2. Gains are amplitudes and times are in
/// seconds. A value outside its range counts as the nearer end, and NaN as the lower.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Room {
    /// Scales everything. 0 to 3.16.
    pub gain: f32,
    /// The gain at `hf_reference`, relative to low frequencies. 0 to 1. It goes no lower than
    /// -30 dB, so 0 is dark and not silent.
    pub hf_gain: f32,
    /// A further low-pass of 6 dB an octave, at 10 kHz divided by this. 0, for none, to 20.
    pub roll_off: f32,
    /// The time in which low frequencies fall by 60 dB. 0.01 to 20.
    pub decay_time: f32,
    /// The decay time at `hf_reference`, over `decay_time`. 0.01 to 2.
    pub decay_hf_ratio: f32,
    /// The level of the early reflections. 0 to 3.16.
    pub early_gain: f32,
    /// From the input to the first reflection. 0 to 0.3.
    pub early_delay: f32,
    /// The level of the tail. 0 to 10.
    pub late_gain: f32,
    /// From the first reflection to the start of the tail. 0 to 0.1.
    pub late_delay: f32,
    /// How finely each echo is broken up, and how wide the image is. 0 to 100.
    pub diffusion: f32,
    /// How closely echoes follow one another. 0, where each is heard alone, to 100.
    pub density: f32,
    /// The frequency that counts as high, in hertz. 20 to 20,000, and at most 0.45 of the rate.
    pub hf_reference: f32,
}

impl Room {
    pub(super) const MUTE: Self = Self {
        gain: 0.0,
        hf_gain: 0.0,
        roll_off: 0.0,
        decay_time: 0.0,
        decay_hf_ratio: 0.0,
        early_gain: 0.0,
        early_delay: 0.0,
        late_gain: 0.0,
        late_delay: 0.0,
        diffusion: 0.0,
        density: 0.0,
        hf_reference: 0.0,
    };
    pub(super) const LONGEST_EARLY_DELAY: f32 = 0.3;
    pub(super) const LONGEST_LATE_DELAY: f32 = 0.1;

    /// The same room with every value in its range.
    pub(super) fn clamped(&self, rate: f32) -> Self {
        let within = |value: f32, least: f32, most: f32| value.max(least).min(most);
        let gain = |value: f32, most: f32| if value > 1e-6 { value.min(most) } else { 0.0 };
        Self {
            gain: gain(self.gain, 3.163),
            hf_gain: within(self.hf_gain, 0.031_6, 1.0),
            roll_off: within(self.roll_off, 0.0, 20.0),
            decay_time: within(self.decay_time, 0.01, 20.0),
            decay_hf_ratio: within(self.decay_hf_ratio, 0.01, 2.0),
            early_gain: gain(self.early_gain, 3.163),
            early_delay: within(self.early_delay, 0.0, Self::LONGEST_EARLY_DELAY),
            late_gain: gain(self.late_gain, 10.0),
            late_delay: within(self.late_delay, 0.0, Self::LONGEST_LATE_DELAY),
            diffusion: within(self.diffusion, 0.0, 100.0),
            density: within(self.density, 0.0, 100.0),
            hf_reference: within(self.hf_reference, 20.0, (0.45 * rate).min(20_000.0)),
        }
    }

    /// The natural logarithm of the gain that a delay of so many frames must have.
    pub(super) fn decay_over(&self, frames: usize, rate: f32) -> f32 {
        -3.0 * std::f32::consts::LN_10 * frames as f32 / (self.decay_time * rate)
    }
}

/// The gain with a natural logarithm, but never so small that a few in a row make a subnormal.
pub fn gain_of(logarithm: f32) -> f32 {
    libm::expf(logarithm.max(-9.0))
}

/// Scales weights so that the sum of their squares is the square of `level`.
pub fn normalise(weights: &mut [f32], level: f32) {
    let power: f32 = weights.iter().map(|weight| weight * weight).sum();
    let scale = level / power.sqrt();
    weights.iter_mut().for_each(|weight| *weight *= scale);
}
