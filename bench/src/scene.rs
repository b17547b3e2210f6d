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
/// A voice's low-pass is 3 dB down at this many hertz. OpenAL's filter has no other setting for it.
pub const CUTOFF: f32 = 5_000.0;
/// The reverb falls by 60 dB in this many seconds.
pub const DECAY: f32 = 1.5;
/// The decay time of its high frequencies, as a share of that.
pub const DECAY_HF_RATIO: f32 = 0.8;
/// The level of its early reflections, as I3DL2 and EFX count it.
pub const REFLECTIONS_GAIN: f32 = 0.3;
/// The seconds before them.
pub const REFLECTIONS_DELAY: f32 = 0.02;
/// The seconds from them to the tail.
pub const TAIL_DELAY: f32 = 0.03;
/// The 16-bit value that stands for 1.
const FULL_SCALE: f32 = 32_768.0;

/// Looping voices round a listener, who is at the origin and faces -Z with +Y up.
#[derive(Clone, Default)]
pub struct Scene {
    pub samples: Vec<Sample>,
    pub voices: Vec<Voice>,
    /// The level of every voice, as a factor of amplitude.
    pub gain: f32,
    /// Whether each voice has a low-pass at [`CUTOFF`].
    pub is_filtered: bool,
    /// The share of each voice that goes to the one reverb, if there is one.
    pub send: Option<f32>,
    pub crowd: Option<Crowd>,
    /// For each block, the motion of every voice, or of none if they do not move before it.
    pub blocks: Vec<Vec<Motion>>,
}

/// What a scene adds if it has more sounds than can be heard. The engine must choose among them.
#[derive(Clone)]
pub struct Crowd {
    /// How many sounds are heard at once.
    pub audible: usize,
    /// How many of the scene's voices, from the first, are so near that they must always be heard.
    pub nearest: usize,
    /// The length of the game's frame. Each block that has moves begins one.
    pub frame_seconds: f64,
    pub one_shot: Sample,
    /// For each frame, the places where one-shots start.
    pub shots: Vec<Vec<[f32; 3]>>,
}

impl Scene {
    /// How many voices an engine mixes.
    pub fn audible(&self) -> usize {
        (self.crowd.as_ref()).map_or(self.voices.len(), |crowd| crowd.audible)
    }

    /// The frequency of each voice that must always be heard, before doppler.
    pub fn tones(&self) -> impl Iterator<Item = f64> {
        let certain = (self.crowd.as_ref()).map_or(self.voices.len(), |crowd| crowd.nearest);
        self.voices[..certain]
            .iter()
            .map(|voice| f64::from(self.samples[voice.sample].hertz) * f64::from(voice.pitch))
    }
}

/// The number of blocks that covers `seconds`.
pub fn blocks_in(seconds: f64) -> usize {
    (seconds / BLOCK_SECONDS).ceil() as usize
}

/// One looping sound with a place.
#[derive(Clone)]
pub struct Voice {
    /// An index into the scene's samples.
    pub sample: usize,
    pub pitch: f32,
    /// Where it starts.
    pub position: [f32; 3],
}

/// Where a voice is, in metres, and how it moves, in metres a second.
#[derive(Clone)]
pub struct Motion {
    pub position: [f32; 3],
    pub velocity: [f32; 3],
}

/// One second of a mono sine at half of full scale. It has whole cycles, so it loops with no seam.
#[derive(Clone)]
pub struct Sample {
    pub hertz: u32,
    pub pcm: Pcm,
}

/// Frames, in the format that an engine should be given if it takes it.
#[derive(Clone)]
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

    /// The start of it, in floats.
    pub fn cut_to(self, seconds: f64) -> Self {
        let frames = (seconds * f64::from(SAMPLE_RATE)) as usize;
        let pcm = Pcm::F32(self.floats()[..frames].to_vec());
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
