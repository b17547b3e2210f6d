//! The chip in a mix. It always runs at its own rate, so times and tone are the same at any mix rate.

use super::{Spu, SpuPreset};
use crate::reverb::usable;
use crate::{BLOCK, Block, Kernels};

const FULL_SCALE: f32 = 32_768.0;
/// 10 dB, as for any room.
const MOST_GAIN: f32 = 3.163;

/// A preset of the PS2's reverb, and how loudly it returns.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SpuRoom {
    /// What the chip plays.
    pub preset: SpuPreset,
    /// Scales its output. 0 to 3.16, and NaN counts as 0.
    pub gain: f32,
}

/// The last four samples of a signal, oldest first.
#[derive(Clone, Copy, Default, PartialEq)]
struct Spline([f32; 4]);

impl Spline {
    fn push(&mut self, sample: f32) {
        self.0 = [self.0[1], self.0[2], self.0[3], sample];
    }

    /// The Catmull-Rom curve, from the second sample at 0 to the third at 1. It is enough here, since the
    /// chip keeps nothing above a quarter of its rate.
    fn at(&self, t: f32) -> f32 {
        let [a, b, c, d] = self.0;
        let slope = c - b;
        let bend = slope - (b - a) + t * (d - a - 3.0 * slope);
        b + t * (slope + bend * (t - 1.0) / 2.0)
    }
}

/// The signals on their way between the mix's rate and the chip's.
#[derive(Default)]
struct Bridge {
    dry: Spline,
    wet: [Spline; 2],
    /// The time since the chip's last frame, in ticks of both rates multiplied.
    ticks: u32,
}

pub(crate) struct SpuReverb {
    kernels: Kernels,
    rate: u32,
    chip: Spu,
    gain: f32,
    bridge: Bridge,
}

impl SpuReverb {
    /// A reverb for 8,000 to 384,000 frames a second. It makes no sound until it is tuned.
    pub fn new(kernels: Kernels, rate: u32) -> Self {
        Self {
            kernels,
            rate: rate.clamp(8_000, 384_000),
            chip: Spu::new(SpuPreset::ROOM),
            gain: 0.0,
            bridge: Bridge::default(),
        }
    }

    pub fn tune(&mut self, room: &SpuRoom) {
        self.chip.tune(room.preset);
        self.gain = usable(room.gain.clamp(0.0, MOST_GAIN));
        self.bridge = Bridge::default();
    }

    /// Gives `input` to both sides of the chip. The first half of `outputs` share the power of its left,
    /// and the last half of its right. One in the middle gets nothing.
    pub fn process(&mut self, input: &Block, gains: [f32; 2], outputs: &mut [Block]) {
        let mut sides = [Block::SILENT, Block::SILENT];
        for frame in 0..BLOCK {
            let dry = usable(input[frame]);
            [sides[0][frame], sides[1][frame]] = match self.rate {
                Spu::RATE => through(&mut self.chip, dry),
                _ => self.across_rates(dry),
            };
        }
        let (each, count) = (outputs.len() / 2, outputs.len());
        let scale = self.gain / (each.max(1) as f32).sqrt();
        let [from, to] = gains.map(|gain| [usable(gain) * scale]);
        for (side, speakers) in sides.iter().zip([0..each, count - each..count]) {
            for output in outputs[speakers].chunks_mut(1) {
                self.kernels.spread(side, &from, &to, output);
            }
        }
    }

    pub fn is_silent(&self) -> bool {
        let Bridge { dry, wet, .. } = self.bridge;
        self.chip.is_silent() && [dry, wet[0], wet[1]] == [Spline::default(); 3]
    }

    pub fn level(&self) -> f32 {
        self.gain * f32::from(self.chip.rest.peak()) / FULL_SCALE
    }

    /// Runs the chip for the frames that fall within one of the mix's. This delays by one frame of the mix
    /// and two of the chip.
    fn across_rates(&mut self, dry: f32) -> [f32; 2] {
        let bridge = &mut self.bridge;
        bridge.dry.push(dry);
        bridge.ticks += Spu::RATE;
        while bridge.ticks >= self.rate {
            bridge.ticks -= self.rate;
            let dry = bridge.dry.at(1.0 - bridge.ticks as f32 / Spu::RATE as f32);
            for (spline, wet) in bridge.wet.iter_mut().zip(through(&mut self.chip, dry)) {
                spline.push(wet);
            }
        }
        bridge
            .wet
            .map(|wet| wet.at(bridge.ticks as f32 / self.rate as f32))
    }
}

/// One frame of the chip, whose input clips at full scale.
fn through(chip: &mut Spu, dry: f32) -> [f32; 2] {
    let nearest = (dry * FULL_SCALE + 0.5f32.copysign(dry)) as i16;
    chip.frame([nearest; 2], None)
        .map(|wet| f32::from(wet) / FULL_SCALE)
}
