//! What an engine is asked to play, in no engine's terms.

use std::f64::consts::TAU;

/// The output's frames in a second.
pub const RATE: u32 = 48_000;
/// The samples' frames in a second.
pub const SAMPLE_RATE: u32 = 44_100;
/// Frames asked for at a time.
pub const BLOCK: usize = 512;
/// Seconds in a block.
pub const BLOCK_SECONDS: f64 = BLOCK as f64 / RATE as f64;
/// Samples in each frame of the output.
pub const CHANNELS: usize = 2;
/// A voice is at full level out to this many metres.
pub const NEAR: f32 = 1.0;
/// A voice has fallen silent at this many metres.
pub const FAR: f32 = 100.0;
/// The 16-bit value that stands for 1.
const FULL_SCALE: f32 = 32_768.0;

/// Looping voices round a listener, who is at the origin and faces -Z with +Y up.
pub struct Scene {
    pub samples: Vec<Sample>,
    pub voices: Vec<Voice>,
    /// The level of every voice, as a factor of amplitude.
    pub gain: f32,
    /// For each block, the motion of every voice, or of none if they stand still.
    pub blocks: Vec<Vec<Motion>>,
}

impl Scene {
    /// The frequency at which each voice sounds, before doppler.
    pub fn tones(&self) -> impl Iterator<Item = f64> {
        self.voices
            .iter()
            .map(|voice| f64::from(self.samples[voice.sample].hertz) * f64::from(voice.pitch))
    }
}

/// The number of blocks that covers `seconds`.
pub fn blocks_in(seconds: f64) -> usize {
    (seconds / BLOCK_SECONDS).ceil() as usize
}

/// One looping sound with a place.
pub struct Voice {
    /// An index into the scene's samples.
    pub sample: usize,
    pub pitch: f32,
    /// Where it starts.
    pub position: [f32; 3],
}

/// Where a voice is, in metres, and how it moves, in metres a second.
pub struct Motion {
    pub position: [f32; 3],
    pub velocity: [f32; 3],
}

/// One second of a mono sine at half of full scale. It has whole cycles, so it loops with no seam.
pub struct Sample {
    pub hertz: u32,
    pub pcm: Pcm,
}

/// Frames, in the format that an engine should be given if it takes it.
pub enum Pcm {
    I16(Vec<i16>),
    F32(Vec<f32>),
}

impl Sample {
    /// A sine in floats, which starts at `phase` radians.
    pub fn sine(hertz: u32, phase: f64) -> Self {
        let step = TAU * f64::from(hertz) / f64::from(SAMPLE_RATE);
        let frames = (0..SAMPLE_RATE).map(|at| 0.5 * (phase + step * f64::from(at)).sin() as f32);
        let pcm = Pcm::F32(frames.collect());
        Self { hertz, pcm }
    }

    /// The same, rounded to 16 bits.
    pub fn in_16_bits(self) -> Self {
        let round = |value: f32| (value * FULL_SCALE).round() as i16;
        let pcm = Pcm::I16(self.floats().into_iter().map(round).collect());
        Self { pcm, ..self }
    }

    /// The frames as floats, with no loss.
    pub fn floats(&self) -> Vec<f32> {
        match &self.pcm {
            Pcm::I16(frames) => frames.iter().map(|&x| f32::from(x) / FULL_SCALE).collect(),
            Pcm::F32(frames) => frames.clone(),
        }
    }
}
