//! The sines that voices play.

use std::f64::consts::TAU;

/// The samples' frames in a second.
pub const SAMPLE_RATE: u32 = 44_100;
/// The 16-bit value that stands for 1.
const FULL_SCALE: f32 = 32_768.0;

/// A sine at half of full scale.
#[derive(Clone)]
pub struct Sample {
    pub hertz: u32,
    pub channels: u16,
    pub pcm: Pcm,
}

/// Interleaved frames, in the format that an engine should be given if it takes it.
#[derive(Clone)]
pub enum Pcm {
    I16(Vec<i16>),
    F32(Vec<f32>),
}

impl Sample {
    /// One second in mono floats, which starts at `phase` radians. It has whole cycles, so it loops with
    /// no seam.
    pub fn sine(hertz: u32, phase: f64) -> Self {
        let step = TAU * f64::from(hertz) / f64::from(SAMPLE_RATE);
        let frames = (0..SAMPLE_RATE).map(|at| 0.5 * (phase + step * f64::from(at)).sin() as f32);
        let pcm = Pcm::F32(frames.collect());
        Self {
            hertz,
            channels: 1,
            pcm,
        }
    }

    /// The same, rounded to 16 bits.
    pub fn in_16_bits(self) -> Self {
        let round = |value: f32| (value * FULL_SCALE).round() as i16;
        let pcm = Pcm::I16(self.floats().into_iter().map(round).collect());
        Self { pcm, ..self }
    }

    /// So many frames of it, from `first`, going round as often as that takes.
    pub fn excerpt(&self, first: usize, frames: usize) -> Self {
        fn round<T: Copy>(all: &[T], skip: usize, take: usize) -> Vec<T> {
            all.iter().copied().cycle().skip(skip).take(take).collect()
        }
        let [skip, take] = [first, frames].map(|count| count * usize::from(self.channels));
        let pcm = match &self.pcm {
            Pcm::I16(all) => Pcm::I16(round(all, skip, take)),
            Pcm::F32(all) => Pcm::F32(round(all, skip, take)),
        };
        Self { pcm, ..*self }
    }

    /// A mono sample on the left, and itself a frame ahead on the right, in floats.
    pub fn in_stereo(&self) -> Self {
        let left = self.floats();
        let right = self.excerpt(1, left.len()).floats();
        let frames = left.into_iter().zip(right).flat_map(<[f32; 2]>::from);
        Self {
            channels: 2,
            pcm: Pcm::F32(frames.collect()),
            ..*self
        }
    }

    /// The frames as floats, with no loss.
    pub fn floats(&self) -> Vec<f32> {
        match &self.pcm {
            Pcm::I16(frames) => frames.iter().map(|&x| f32::from(x) / FULL_SCALE).collect(),
            Pcm::F32(frames) => frames.clone(),
        }
    }
}
