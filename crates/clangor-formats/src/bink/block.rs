//! Reads a block's coefficients, and cross-fades each block's start with the last one's end.

use super::transform::Transform;
use crate::Samples;
use crate::bits::Bits;
use crate::packets::PacketCodec;

/// Where the bands meet, in hertz.
const CRITICAL_FREQUENCIES: [usize; 25] = [
    100, 200, 300, 400, 510, 630, 770, 920, 1080, 1270, 1480, 1720, 2000, 2320, 2700, 3150, 3700,
    4400, 5300, 6400, 7700, 9500, 12000, 15500, 24500,
];
const MOST_BANDS: usize = 25;

/// The lengths of long runs, in eights of coefficients.
const RUNS: [usize; 16] = [2, 3, 4, 5, 6, 8, 9, 10, 11, 12, 13, 14, 15, 16, 32, 64];

const STEP_COUNT: usize = 96;

/// How a track is coded.
#[derive(Clone, Copy)]
pub(super) struct Coding {
    pub(super) rate: usize,
    pub(super) channels: usize,
    pub(super) dct: bool,
    pub(super) revision_b: bool,
}

/// What is needed to measure a packet without decoding it.
pub(super) struct Sizes {
    pub(super) block_frames: u64,
    pub(super) least_block_bytes: u64,
    /// A packet states its length as that of 16-bit PCM.
    pub(super) pcm_frame_bytes: u64,
}

pub(super) struct BlockDecoder {
    coding: Coding,
    /// The signals coded apart. The RDFT takes interleaved stereo for one signal.
    planes: usize,
    /// The first coefficient of each band, and then the transform's length.
    edges: Vec<usize>,
    /// Brings the transform's output to a full scale of 1.
    gain: f32,
    /// With the gain applied.
    steps: [f32; STEP_COUNT],
    transform: Transform,
    /// A plane's coefficients, and then its samples.
    plane: Vec<f32>,
    /// The interleaved end of the last block; empty if there was none.
    tail: Vec<f32>,
}

impl BlockDecoder {
    pub(super) fn new(coding: Coding) -> Self {
        let base = match coding.rate {
            ..22_050 => 512,
            22_050..44_100 => 1024,
            _ => 2048,
        };
        let planes = if coding.dct { coding.channels } else { 1 };
        let woven = coding.channels / planes;
        let length = if coding.revision_b {
            base
        } else {
            base * woven
        };
        let nyquist = (coding.rate * woven).div_ceil(2);
        let inner = CRITICAL_FREQUENCIES
            .iter()
            .take(MOST_BANDS - 1)
            .filter(|hertz| **hertz < nyquist);
        let inner = inner.map(|hertz| 2 * (hertz * length / (2 * nyquist)));
        let gain = 1.0 / (32_768.0 * libm::sqrt(length as f64));
        Self {
            coding,
            planes,
            edges: [2].into_iter().chain(inner).chain([length]).collect(),
            gain: gain as f32,
            steps: std::array::from_fn(|code| {
                (gain * libm::pow(10.0, 0.0664 * code as f64)) as f32
            }),
            transform: Transform::new(length, coding.dct),
            plane: vec![0.0; length],
            tail: Vec::new(),
        }
    }

    /// The samples that two blocks share, over all channels.
    fn overlap(&self) -> usize {
        self.plane.len() * self.planes / 16
    }

    pub(super) fn sizes(&self) -> Sizes {
        let bands = self.edges.len() - 1;
        Sizes {
            block_frames: (15 * self.overlap() / self.coding.channels) as u64,
            // Two floats and a step for each band.
            least_block_bytes: (self.planes * (7 + bands)) as u64,
            pcm_frame_bytes: 2 * self.coding.channels as u64,
        }
    }

    fn read_float(&self, bits: &mut Bits) -> Option<f32> {
        if self.coding.revision_b {
            return Some(f32::from_bits(bits.read(32))).filter(|value| value.is_finite());
        }
        let exponent = bits.read(5).cast_signed();
        let size = libm::ldexpf(bits.read(23) as f32, exponent - 23);
        Some(if bits.flag() { -size } else { size })
    }

    fn read_plane(&mut self, bits: &mut Bits) -> Option<()> {
        for index in 0..2 {
            self.plane[index] = self.read_float(bits)? * self.gain;
        }
        let mut steps = [0.0; MOST_BANDS];
        for step in &mut steps[..self.edges.len() - 1] {
            *step = self.steps[(bits.read(8) as usize).min(STEP_COUNT - 1)];
        }
        let mut rest = &mut self.plane[2..];
        while !rest.is_empty() {
            let length = if self.coding.revision_b {
                16
            } else if bits.flag() {
                8 * RUNS[bits.read(4) as usize]
            } else {
                8
            };
            let run;
            (run, rest) = rest.split_at_mut(length.min(rest.len()));
            match bits.read(4) {
                0 => run.fill(0.0),
                width => read_run(bits, width, run),
            }
        }
        for (band, step) in self.edges.windows(2).zip(steps) {
            self.plane[band[0]..band[1]]
                .iter_mut()
                .for_each(|value| *value *= step);
        }
        (!bits.overran()).then_some(())
    }
}

/// Reads magnitudes of `width` bits, each followed by a sign unless it is zero. A run's length is
/// even, and two values always fit in one look at the bits.
fn read_run(bits: &mut Bits, width: u32, run: &mut [f32]) {
    let mask = (1 << width) - 1;
    for pair in run.as_chunks_mut::<2>().0 {
        let mut word = bits.peek();
        for value in pair {
            let magnitude = (word & mask) as i32;
            let sign = 1 - 2 * (word >> width & 1) as i32;
            *value = (sign * magnitude) as f32;
            let used = width + u32::from(magnitude != 0);
            word >>= used;
            bits.skip(used);
        }
    }
}

impl PacketCodec for BlockDecoder {
    fn pre_roll(&self) -> u64 {
        self.sizes().block_frames
    }

    fn reset(&mut self) {
        self.tail.clear();
    }

    fn decode(&mut self, bytes: &[u8], out: &mut Samples) -> Option<usize> {
        let out = out.floats();
        let mut bits = Bits::new(bytes);
        if self.coding.dct {
            bits.skip(2);
        }
        out.resize(self.plane.len() * self.planes, 0.0);
        for plane in 0..self.planes {
            self.read_plane(&mut bits)?;
            self.transform.invert(&mut self.plane);
            if self.planes == 1 {
                out.copy_from_slice(&self.plane);
            } else {
                for (frame, sample) in out.as_chunks_mut::<2>().0.iter_mut().zip(&self.plane) {
                    frame[plane] = *sample;
                }
            }
        }
        let overlap = self.overlap();
        let slope = 1.0 / overlap as f32;
        for (index, (sample, old)) in (0_u16..).zip(out.iter_mut().zip(&self.tail)) {
            let weight = f32::from(index) * slope;
            *sample = (1.0 - weight) * old + weight * *sample;
        }
        self.tail.clear();
        self.tail.extend(out.drain(out.len() - overlap..));
        Some(bits.position().div_ceil(32) * 4)
    }
}
