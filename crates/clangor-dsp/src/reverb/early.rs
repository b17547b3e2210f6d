//! The early reflections: a different sparse pattern of taps for each side of the room.

use super::room::{gain_of, normalise};
use super::{Room, SIDES};

/// Reflections on each side.
pub const REFLECTIONS: usize = 24;
/// Time is divided into cells of so many seconds, and each cell belongs to one side. No two sides
/// share a delay, so they are uncorrelated.
const CELL: f32 = 0.000_25;
/// Seconds from the first reflection to the last.
pub const SPAN: f32 = CELL * (REFLECTIONS * SIDES) as f32;
/// How fast reflections weaken beyond the room's own decay, in nepers a second.
const FADE: f32 = 25.0;
/// The range of the reflections' strengths in nepers, in the most diffuse room and in the least.
const UNEVENNESS: [f32; 2] = [1.0, 9.0];
/// A seed for each side's signs and strengths. Each is the best of 4,000 for a flat response in
/// half-octave bands (to 0.5 dB rms) and for low correlation with the others in each band.
const SEEDS: [u32; SIDES] = [1906, 7307, 11467, 15399, 17214, 23576, 24255, 29709];

/// The reflections of one side.
#[derive(Clone, Copy, Default)]
pub struct Reflections {
    /// From the input, in frames.
    pub delays: [usize; REFLECTIONS],
    pub weights: [f32; REFLECTIONS],
}

impl Reflections {
    /// Each is an even number of frames after `first`, and the tail's taps are an odd number, so
    /// that the two add in power.
    pub fn new(room: &Room, rate: f32, first: usize, side: usize) -> Self {
        let evenness = room.diffusion / 100.0 * (0.5 + room.density / 200.0);
        let unevenness = UNEVENNESS[1] + (UNEVENNESS[0] - UNEVENNESS[1]) * evenness;
        let mut reflections = Self::default();
        for index in 0..REFLECTIONS {
            let random = hash(SEEDS[side] * 32 + index as u32);
            // The first reflection is on time and at full strength.
            let byte =
                |shift: u32| f32::from((random >> shift) as u8 * u8::from(index > 0)) / 256.0;
            let shuffle = (hash(index as u32) >> 8) as usize;
            let cell = index * SIDES + (side * (shuffle | 1) + (shuffle >> 4)) % SIDES;
            let seconds = (cell as f32 + byte(16) / 2.0) * CELL;
            let frames = (seconds * rate / 2.0 + 0.5) as usize * 2;
            let weakness = unevenness * byte(8) + FADE * seconds;
            let sign = if random >> 31 == 0 { 1.0 } else { -1.0 };
            reflections.delays[index] = first + frames;
            reflections.weights[index] = sign * gain_of(room.decay_over(frames, rate) - weakness);
        }
        normalise(&mut reflections.weights, room.gain * room.early_gain);
        reflections
    }
}

fn hash(value: u32) -> u32 {
    let value = value.wrapping_mul(0x9e37_79b1);
    let value = (value ^ value >> 15).wrapping_mul(0x85eb_ca6b);
    value ^ value >> 13
}
