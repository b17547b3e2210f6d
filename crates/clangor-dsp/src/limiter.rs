use crate::{BLOCK, Block};

/// Seconds for which gain stays down after a peak. It outlasts half a cycle at 20 Hz, so that a
/// loud bass note is turned down and not reshaped.
const HOLD: f32 = 0.03;
/// Time constant of the recovery, in seconds.
const RELEASE: f32 = 0.12;
/// A peak this close to the one being limited renews the hold.
const SAME_PEAK: f32 = 1.01;
/// A gain this close to its goal has arrived, so that it comes back to exactly 1.
const ARRIVED: f32 = 1e-4;

type Slice = [f32; Limiter::DELAY];

/// Keeps the output at or under -1 dBFS, and passes anything already under it bit for bit.
///
/// Audio is delayed by one slice of [`Limiter::DELAY`] frames. Gain moves in a straight line across
/// each slice, between two values that both suit its peak. One gain serves all channels, so the
/// image does not shift.
pub struct Limiter {
    delayed: Vec<Slice>,
    /// The most gain that the delayed slice allows.
    allowed: f32,
    gain: f32,
    hold_slices: u32,
    hold_left: u32,
    /// The part of the way back that is covered in one slice.
    recovery: f32,
}

impl Limiter {
    /// Frames by which the output lags the input, whether or not limiting is on.
    pub const DELAY: usize = 64;
    /// The highest output: -1 dBFS.
    pub const CEILING: f32 = 0.891_251;

    /// A limiter for `channels` at `rate` hertz.
    pub fn new(rate: u32, channels: usize) -> Self {
        let slice_seconds = Self::DELAY as f32 / rate as f32;
        Self {
            delayed: vec![[0.0; Self::DELAY]; channels],
            allowed: 1.0,
            gain: 1.0,
            hold_slices: (HOLD / slice_seconds) as u32,
            hold_left: 0,
            recovery: 1.0 - libm::expf(-slice_seconds / RELEASE),
        }
    }

    /// Delays one block in place, and limits it if `enabled`.
    pub fn process(&mut self, channels: &mut [Block], enabled: bool) {
        for start in (0..BLOCK).step_by(Self::DELAY) {
            let frames = start..start + Self::DELAY;
            let mut peak = 0.0f32;
            for (channel, delayed) in channels.iter_mut().zip(&mut self.delayed) {
                channel[frames.clone()].swap_with_slice(delayed);
                peak = peak.max(magnitude(delayed));
            }
            let next_allows = if enabled {
                Self::CEILING / peak.max(Self::CEILING)
            } else {
                1.0
            };
            let from = self.gain;
            self.follow(self.allowed.min(next_allows));
            self.allowed = next_allows;
            if from < 1.0 || self.gain < 1.0 {
                let ceiling = if enabled { Self::CEILING } else { f32::MAX };
                for channel in channels.iter_mut() {
                    turn_down(&mut channel[frames.clone()], from, self.gain, ceiling);
                }
            }
        }
    }

    fn follow(&mut self, allowed: f32) {
        if allowed < 1.0 && allowed <= self.gain * SAME_PEAK {
            self.gain = self.gain.min(allowed);
            self.hold_left = self.hold_slices;
        } else if self.hold_left > 0 {
            self.hold_left -= 1;
        } else if allowed - self.gain < ARRIVED {
            self.gain = allowed;
        } else {
            self.gain += (allowed - self.gain) * self.recovery;
        }
    }
}

fn magnitude(slice: &Slice) -> f32 {
    // Positive floats order as their bits do, and an integer maximum vectorises.
    f32::from_bits(
        slice
            .iter()
            .fold(0, |peak, sample| sample.abs().to_bits().max(peak)),
    )
}

fn turn_down(slice: &mut [f32], from: f32, to: f32, ceiling: f32) {
    let slope = (to - from) / Limiter::DELAY as f32;
    for (sample, frame) in slice.iter_mut().zip(1u16..) {
        // The clamp takes up rounding in the gain.
        *sample = (*sample * (from + slope * f32::from(frame))).clamp(-ceiling, ceiling);
    }
}
