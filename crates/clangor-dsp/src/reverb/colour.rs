//! The filters that darken the reverb: one on its input, and the shelves in its loop.

use std::f32::consts::PI;
use std::f64::consts::{SQRT_2, TAU};

use fearless_simd::dispatch;

use super::Room;
use super::line::Frames;
use crate::{BLOCK, Block, Kernels};

/// The cutoff at a roll-off of 1, in hertz.
const ROLL_OFF: f64 = 10_000.0;
/// A cutting shelf goes on falling above the reference by as much again, but by no more than this.
const FURTHER_CUT: f32 = 0.25;
/// A boosting shelf rises in all by this many times its decibels at the reference. It is well
/// under 2, at which a decay ratio of 2 would leave the loop with no loss.
const FURTHER_BOOST: f32 = 1.12;
/// Anything under this is cleared.
const TINY: f32 = 1e-12;
/// Input over this, or not a number, is left out: it would ring for minutes.
const HUGE: f32 = 1e6;

/// The crossover, as a fraction of the rate, and the high gain of the second-order shelf that has
/// a gain of 1 at low frequencies and `gain` at `reference`.
pub fn shelf(gain: f32, reference: f32) -> (f32, f32) {
    if (gain - 1.0).abs() < 1e-5 {
        return (reference, 1.0);
    }
    let high = if gain < 1.0 {
        gain * gain.max(FURTHER_CUT)
    } else {
        libm::powf(gain, FURTHER_BOOST)
    };
    // Solves gain² = (1 + high² w⁴) / (1 + w⁴).
    let w4 = (1.0 - gain * gain) / (gain * gain - high * high);
    (
        libm::atanf(libm::tanf(PI * reference) / w4.sqrt().sqrt()) / PI,
        high,
    )
}

/// The shelf for `hf_gain`, and then the one-pole low-pass for `roll_off`. There is one channel,
/// so it is scalar, and double precision lets it take the direct form at any cutoff.
#[derive(Default)]
pub struct Colour {
    zeros: [f64; 3],
    /// The shelf's two poles and the low-pass's one, multiplied out.
    poles: [f64; 3],
    /// The last two inputs and the last three outputs, oldest first.
    state: [f64; 5],
}

impl Colour {
    pub fn new(room: &Room, rate: f32) -> Self {
        let (crossover, high) = shelf(room.hf_gain, room.hf_reference / rate);
        let g = libm::tan(TAU / 2.0 * f64::from(crossover));
        let quadratic = |high: f64| {
            let middle = SQRT_2 * high.sqrt() * g;
            [
                g * g + middle + high,
                2.0 * (g * g - high),
                g * g - middle + high,
            ]
        };
        let (zeros, poles) = (quadratic(high.into()), quadratic(1.0));
        // This pole matches the analogue filter at low frequencies, and goes to 0 with the setting.
        let time = f64::from(room.roll_off * rate) / (TAU * ROLL_OFF);
        let square = 2.0 * time * time;
        let pole = square / (square + 1.0 + (2.0 * square + 1.0).sqrt());
        let (a1, a2) = (poles[1] / poles[0], poles[2] / poles[0]);
        Self {
            zeros: zeros.map(|zero| zero * (1.0 - pole) / poles[0]),
            poles: [a1 - pole, a2 - pole * a1, -pole * a2],
            state: [0.0; 5],
        }
    }

    pub fn clear(&mut self) {
        self.state = [0.0; 5];
    }

    pub fn process(&mut self, kernels: Kernels, input: &Block, output: &mut Frames) {
        dispatch!(kernels.level, _ => self.filter(input, output));
    }

    /// Only the recursion is left in the loop that cannot be vectorised.
    #[inline(always)]
    fn filter(&mut self, input: &Block, output: &mut Frames) {
        let ([b0, b1, b2], [a1, a2, a3]) = (self.zeros, self.poles);
        let [x2, x1, mut y3, mut y2, mut y1] = self.state;
        let (mut x, mut y) = ([0.0; BLOCK + 2], [0.0; BLOCK]);
        (x[0], x[1]) = (x2, x1);
        for frame in 0..BLOCK {
            x[frame + 2] = usable(input[frame]).into();
        }
        for frame in 0..BLOCK {
            y[frame] = b0 * x[frame + 2] + b1 * x[frame + 1] + b2 * x[frame];
        }
        for y in &mut y {
            *y = *y - a3 * y3 - a2 * y2 - a1 * y1;
            (y3, y2, y1) = (y2, y1, *y);
        }
        for frame in 0..BLOCK {
            output[frame] = usable(y[frame] as f32);
        }
        self.state = [x[BLOCK], x[BLOCK + 1], y3, y2, y1];
        if self.state.iter().all(|value| value.abs() < TINY.into()) {
            self.clear();
        }
    }
}

/// The sample, or zero if it is too small or too large to be let in.
#[inline(always)]
pub fn usable(sample: f32) -> f32 {
    if (sample.abs() >= TINY) & (sample.abs() < HUGE) {
        sample
    } else {
        0.0
    }
}
