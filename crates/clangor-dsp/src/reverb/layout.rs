//! The delays and gains of the tail, worked out from a room.
//!
//! Every delay, in the loop or before it, has the gain that the decay time gives for its length.
//! So every path through the network falls at the same rate, and no mode outlasts the rest.

use std::array::from_fn;

use super::Room;
use super::colour::shelf;
use super::room::gain_of;
use super::scatter::{LINES, Scatter};
use crate::{BLOCK, Tone};

/// The loop's delays, in sizes: a size is their mean. They and their sums in pairs are well apart.
pub const LENGTHS: [f32; LINES] = [
    0.5673, 0.5883, 0.6496, 0.6791, 0.7516, 0.8008, 0.8684, 0.9234, 0.9609, 1.0741, 1.1044, 1.2109,
    1.3056, 1.4107, 1.473, 1.6317,
];
/// The taps that feed the tail, in sizes. They thin out just as the loop's first returns come in,
/// so the envelope has no bumps to go round as flutter.
pub const TAPS: [f32; LINES] = [
    0.0, 0.0731, 0.1439, 0.209, 0.2383, 0.3053, 0.3688, 0.4255, 0.511, 0.5748, 0.6247, 0.7337,
    0.8278, 0.8715, 0.9972, 1.2681,
];
/// The span of each diffuser's delays, in sizes.
pub const SPANS: [f32; 2] = [0.2, 0.07];
/// Each diffuser's delays, in spans.
const STAGGERS: [[f32; LINES]; 2] = [
    [
        0.0, 0.069, 0.11, 0.171, 0.278, 0.34, 0.38, 0.465, 0.524, 0.563, 0.653, 0.696, 0.764,
        0.826, 0.898, 0.964,
    ],
    [
        0.0, 0.062, 0.145, 0.209, 0.266, 0.31, 0.391, 0.465, 0.491, 0.575, 0.638, 0.725, 0.758,
        0.86, 0.917, 0.965,
    ],
];
/// The step between the delays at which the sides hear a line, in sizes.
const STRIDE: f32 = 0.01;
/// The lines that are inverted on the way into each diffuser, and into the loop's mix.
const SIGNS: [u16; 3] = [0x9d2c, 0x4b72, 0x36c9];
/// How much weaker each tap is in the sparsest room, in nepers.
const WEAKNESS: [u8; LINES] = [0, 7, 5, 4, 6, 8, 0, 5, 7, 4, 6, 5, 1, 7, 4, 6];
/// The size of a room that decays in a second, in seconds. It grows as the root of the decay time.
const SIZE: f32 = 0.05;
/// The greatest size, in seconds. It gives 1.6 modes to each hertz.
const LARGEST: f32 = 0.1;
/// The least size, in frames, at which the shortest line still holds a block.
const SMALLEST: f32 = (BLOCK + 1) as f32 / LENGTHS[0];
/// A decay of fewer frames than this is diffused less. Echoes would fall on the same frame so
/// often that the level would be a matter of luck.
const CROWDED: f32 = 8000.0;
/// The most that one line cuts at the reference frequency, in nepers.
const DEEPEST: f32 = 5.0;

/// The greatest size at a rate, in frames.
pub fn largest(rate: f32) -> f32 {
    LARGEST * rate
}

/// The line whose return goes into each input of the loop's mix. With little mixing, this still
/// passes an echo on through all the lines, and not round and round one.
pub fn feeder(input: usize) -> usize {
    (5 * input + 3) % LINES
}

/// Delays are in frames.
pub struct Layout {
    /// From the input.
    pub taps: [usize; LINES],
    /// Each diffuser mixes the lines, and then delays them.
    pub diffusers: [(Scatter, [usize; LINES]); 2],
    pub lengths: [usize; LINES],
    /// The loss of high frequencies in each line.
    pub damping: [Tone; LINES],
    pub feedback: Scatter,
    /// Each side hears a line after its own multiple of this delay, which is even.
    pub stride: usize,
    /// The weight of each line in a side, apart from its sign.
    pub weight: f32,
}

impl Layout {
    /// The tail begins at `first`, or a frame later so as to fall between the early reflections,
    /// which begin at `early`.
    pub fn new(room: &Room, rate: f32, [early, first]: [usize; 2]) -> Self {
        let (diffusion, density) = (room.diffusion / 100.0, room.density / 100.0);
        let size = size(room, rate);
        let signed = |signs: u16, gains: [f32; LINES]| {
            from_fn(|line| {
                if signs >> line & 1 == 0 {
                    gains[line]
                } else {
                    -gains[line]
                }
            })
        };
        let decay = |frames: usize| gain_of(room.decay_over(frames, rate));

        let offsets = TAPS.map(|tap| (tap * size / 2.0) as usize * 2);
        let tap_gains = from_fn(|line| {
            let weakness = f32::from(WEAKNESS[line]) * (1.0 - density) * (1.0 - density);
            gain_of(room.decay_over(offsets[line], rate) - weakness)
        });
        let staggers: [_; 2] = from_fn(|stage| {
            STAGGERS[stage].map(|stagger| (stagger * SPANS[stage] * size + 0.5) as usize)
        });
        let spare = (room.decay_time * rate / CROWDED).min(1.0);
        let tangent = diffusion * (0.15 + 0.85 * density) * spare;
        let diffusers = [
            (
                Scatter::new(signed(SIGNS[0], tap_gains), tangent),
                staggers[0],
            ),
            (
                Scatter::new(signed(SIGNS[1], staggers[0].map(decay)), tangent),
                staggers[1],
            ),
        ];

        let lengths = LENGTHS.map(|length| (length * size) as usize);
        // The second diffuser has no gain of its own: it is too short to matter.
        let gains = from_fn(|input| decay(lengths[feeder(input)]));
        let tangent = 0.12 + 0.88 * density * (0.3 + 0.7 * diffusion);
        let feedback = Scatter::new(signed(SIGNS[2], gains), tangent);

        let fresh = diffusers[1].0.powers(diffusers[0].0.powers([1.0; LINES]));
        Self {
            taps: offsets.map(|offset| early + ((first - early) | 1) + offset),
            diffusers,
            lengths,
            damping: lengths.map(|length| damping(room, rate, length)),
            feedback,
            stride: (STRIDE * size / 2.0) as usize * 2,
            weight: room.gain * room.late_gain / power(fresh, &feedback, gains).sqrt(),
        }
    }

    /// The longest that a signal can go unheard: from the input to the loop, or once round it.
    pub fn longest(&self) -> usize {
        let diffusers: usize = (self.diffusers.iter())
            .map(|(_, delays)| delays[LINES - 1])
            .sum();
        (self.taps[LINES - 1] + diffusers).max(self.lengths[LINES - 1])
    }
}

/// The mean delay of the loop, in frames. A long decay needs long lines, to have enough modes. A
/// short one, at any frequency, needs short lines, or it would fall in steps.
fn size(room: &Room, rate: f32) -> f32 {
    let sparseness = 1.0 - room.density / 100.0;
    let natural = SIZE * room.decay_time.sqrt() * (1.0 + 1.5 * sparseness * sparseness);
    let smooth = room.decay_time * (0.15 * room.decay_hf_ratio).clamp(0.012, 0.1);
    (natural.min(smooth) * rate)
        .max(SMALLEST)
        .min(largest(rate))
}

fn damping(room: &Room, rate: f32, length: usize) -> Tone {
    // A line's gain has a floor, so its boost needs a ceiling.
    let decay = room.decay_over(length, rate).max(-DEEPEST);
    let further = (decay * (1.0 / room.decay_hf_ratio - 1.0)).max(-DEEPEST);
    let (crossover, high) = shelf(libm::expf(further), room.hf_reference / rate);
    Tone {
        crossover,
        direct: [1.0, high],
        send: [1.0, high],
        ..Tone::FLAT
    }
}

/// The power that enters all the lines together for white noise of power 1, over all passes.
fn power(fresh: [f32; LINES], feedback: &Scatter, gains: [f32; LINES]) -> f32 {
    /// After so many passes the power is spread evenly enough for a geometric series to finish.
    const PASSES: usize = 8;
    let (mut powers, mut total) = (fresh, 0.0);
    for _ in 0..PASSES {
        total += powers.iter().sum::<f32>();
        // The floor keeps the shortest decays clear of subnormals.
        powers = feedback.powers(from_fn(|input| powers[feeder(input)].max(1e-12)));
    }
    let kept = gains.iter().map(|gain| gain * gain).sum::<f32>() / LINES as f32;
    total + powers.iter().sum::<f32>() / (1.0 - kept)
}
