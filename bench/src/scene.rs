//! What an engine is asked to play, in no engine's terms.

use crate::sample::Sample;

/// The output's frames in a second.
pub const RATE: u32 = 48_000;
/// Frames asked for at a time.
pub const BLOCK: usize = 512;
/// Seconds in a block.
pub const BLOCK_SECONDS: f64 = BLOCK as f64 / RATE as f64;
/// Samples in each frame of stereo output.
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

/// Looping voices round a listener, who is at the origin and faces -Z with +Y up; or held notes.
#[derive(Clone, Default)]
pub struct Scene {
    pub samples: Vec<Sample>,
    pub voices: Vec<Voice>,
    /// How many of the voices, from the first, have tones of their own and must always be heard.
    pub distinct: usize,
    /// How many of the engine's voices may stand idle, on average over the blocks.
    pub idle_voices: f64,
    /// The level of every voice, as a factor of amplitude.
    pub gain: f32,
    /// Whether each voice has a low-pass at [`CUTOFF`].
    pub is_filtered: bool,
    /// The share of each voice that goes to the one reverb, if there is one.
    pub send: Option<f32>,
    pub output: Output,
    pub crowd: Option<Crowd>,
    pub chord: Option<Chord>,
    /// For each block, a new pitch for every voice. Empty if the pitches stay.
    pub pitches: Vec<Vec<f32>>,
    /// For each block, the motion of every voice, or of none if they do not move before it.
    pub blocks: Vec<Vec<Motion>>,
}

/// What is mixed for.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Output {
    #[default]
    Stereo,
    Binaural,
    Surround71,
}

impl Output {
    /// Samples in each frame.
    pub fn channels(self) -> usize {
        match self {
            Self::Stereo | Self::Binaural => CHANNELS,
            Self::Surround71 => 8,
        }
    }
}

/// What an engine must have to play a scene.
#[derive(Clone, Copy, PartialEq)]
pub enum Demand {
    /// Mono loops in 3D, mixed to stereo.
    Loops,
    /// Those, with filters and a reverb.
    Effects,
    /// Those, through an HRTF.
    Binaural,
    /// A SoundFont synthesizer.
    Notes,
    /// Virtual voices, or something else that only Clangor is asked for.
    More,
}

/// Notes that are struck at the start and held, with no reverb and no chorus.
#[derive(Clone)]
pub struct Chord {
    pub sound_font: std::path::PathBuf,
    /// The MIDI messages that set the channels up and strike the notes.
    pub messages: Vec<Vec<u8>>,
    /// For each voice that they start, a frequency that no other has.
    pub tones: Vec<f64>,
}

/// What a scene adds if it has more sounds than can be heard. The engine must choose among them.
#[derive(Clone)]
pub struct Crowd {
    /// How many sounds are heard at once.
    pub audible: usize,
    /// The length of the game's frame. Each block that has moves begins one.
    pub frame_seconds: f64,
    pub one_shot: Sample,
    /// For each frame, the places where one-shots start.
    pub shots: Vec<Vec<[f32; 3]>>,
}

impl Scene {
    /// How many voices an engine mixes.
    pub fn audible(&self) -> usize {
        match (&self.crowd, &self.chord) {
            (Some(crowd), _) => crowd.audible,
            (_, Some(chord)) => chord.tones.len(),
            _ => self.voices.len(),
        }
    }

    /// The frequency of each voice that has one of its own, before doppler.
    pub fn tones(&self) -> Vec<f64> {
        let tone = |it: &Voice| f64::from(self.samples[it.sample].hertz) * f64::from(it.pitch);
        match &self.chord {
            Some(chord) => chord.tones.clone(),
            None => self.voices[..self.distinct].iter().map(tone).collect(),
        }
    }

    /// What it takes to play this.
    pub fn demand(&self) -> Demand {
        let is_unusual = self.crowd.is_some()
            || !self.pitches.is_empty()
            || self.samples.iter().any(|sample| sample.channels > 1);
        match self.output {
            _ if is_unusual => Demand::More,
            Output::Surround71 => Demand::More,
            Output::Binaural => Demand::Binaural,
            Output::Stereo if self.chord.is_some() => Demand::Notes,
            Output::Stereo if self.send.is_some() => Demand::Effects,
            Output::Stereo => Demand::Loops,
        }
    }

    /// Three seconds of one sine in floats, which stands still.
    pub fn solo(hertz: u32, pitch: f32, position: [f32; 3]) -> Self {
        Self {
            samples: vec![Sample::sine(hertz, 0.0)],
            voices: vec![Voice {
                sample: 0,
                pitch,
                position,
            }],
            gain: 0.5,
            blocks: stillness(3.0),
            ..Self::default()
        }
    }
}

/// Blocks in which nothing moves.
pub fn stillness(seconds: f64) -> Vec<Vec<Motion>> {
    vec![Vec::new(); blocks_in(seconds)]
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
#[repr(C)]
pub struct Motion {
    pub position: [f32; 3],
    pub velocity: [f32; 3],
}
