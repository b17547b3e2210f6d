//! What a sound of any kind holds, with every property given a value.

use std::sync::Arc;

use super::{
    Constant, Graph, Limit, Mapping, Midi, Patch, Piece, Sequence, Speaker, Value, Watchers,
};
use crate::{SoundKind, Symbol};

/// Something that can be played. Its numbers are finite and within the ranges of the language's
/// tables, unless a field says otherwise. A property that its kind lacks has a plain sound's default.
#[derive(Clone, Debug)]
pub struct Sound {
    /// Which kind it is.
    pub kind: SoundKind,
    /// Its name.
    pub name: Symbol,
    /// An index into [`Definitions::groups`](super::Definitions::groups).
    pub group: Option<usize>,
    /// An index into [`Definitions::buses`](super::Definitions::buses). For a sound with parts,
    /// the deepest bus that all of them play through.
    pub bus: usize,
    /// A ratio of playback rates.
    pub pitch: f32,
    /// The most that one play's pitch is above or below `pitch`.
    pub pitch_dev: f32,
    /// A factor of amplitude.
    pub gain: f32,
    /// The most that one play's gain is above or below `gain`.
    pub gain_dev: f32,
    /// Balance, from -1 (left) to 1 (right).
    pub pan: f32,
    /// How its level follows distance, unless it has a `distance_curve`.
    pub falloff: Falloff,
    /// How far `priority`, and not loudness, ranks it.
    pub bias: f32,
    /// Its claim to a voice, from 0 to 1.
    pub priority: f32,
    /// The chance that a trigger plays.
    pub play_probability: f32,
    /// Seconds before it can be triggered again.
    pub play_interval: f32,
    /// The most that one wait is above or below `play_interval`.
    pub play_interval_dev: f32,
    /// Whether it repeats until stopped. A playlist repeats as a whole.
    pub looping: bool,
    /// The first frame of the loop, in place of the file's own. It may be past the file's end.
    pub loop_start: Option<u64>,
    /// The frame after the loop's last, likewise. Above 0, and above `loop_start`.
    pub loop_end: Option<u64>,
    /// Whether movement changes its pitch.
    pub mode_doppler: bool,
    /// Whether it starts at a random point of the sample.
    pub random_play_pos: bool,
    /// Whether it has a place in the world, if the text says.
    pub mode_3d: Option<bool>,
    /// How a sample is picked.
    pub cycle: Cycle,
    /// The stream list, archive or subfolder in which its audio is looked for first.
    pub stream: Option<Symbol>,
    /// Whether its tracks come in a random order.
    pub shuffle: bool,
    /// Seconds for which one track fades into the next.
    pub cross_fade: f32,
    /// What it picks from. Sounds that inherit one list share it. A template has none.
    pub samples: Arc<[SampleChoice]>,
    /// The bank in which that list was written, where several are resolved together. See
    /// [`Definitions::assign_banks`](super::Definitions::assign_banks).
    pub bank: u32,
    /// The level sent to the reverb.
    pub reverb_gain: f32,
    /// How far outside a space it still counts as inside.
    pub space_distance: f32,
    /// In hertz; infinite for none.
    pub low_pass: f32,
    /// In hertz; 0 for none.
    pub high_pass: f32,
    /// How its level follows the way that its emitter points.
    pub cone: Option<Cone>,
    /// From distance to level, in place of `falloff`.
    pub distance_curve: Option<Graph>,
    /// The graphs that drive its properties.
    pub mappings: Arc<[Mapping]>,
    /// How many plays it can have at once.
    pub limit: Option<Limit>,
    /// Seconds to fade in when it starts.
    pub fade_in: f32,
    /// Seconds to fade out when it is stopped.
    pub fade_out: f32,
    /// The music's boundary that its start waits for.
    pub start_on: Option<Boundary>,
    /// Where its beats and bars fall.
    pub tempo: Option<Tempo>,
    /// Its named points, by time.
    pub markers: Arc<[Marker]>,
    /// Its layers, or its cases in written order and then any default. They form no cycle, nest
    /// at most 8 deep, and number at most 1,024 with all that is under them.
    pub parts: Arc<[Part]>,
    /// The value that a switch reads.
    pub selector: Option<Symbol>,
    /// Whether it, or any part at any depth, is streamed.
    pub has_streams: bool,
    /// Whether it loops, or some part at any depth does with no play time.
    pub is_endless: bool,
    /// When it plays, if it is a `Music`. Such a sound is streamed and endless, and its one part
    /// is its stream or its `Midi`, unless that is missing.
    pub piece: Option<Piece>,
    /// What a plain sound plays in place of `samples`, which is then empty.
    pub patch: Option<Patch>,
    /// From 0 to 1, if it is written.
    pub brightness: Option<f32>,
    /// The step of the cutoff curve, up to 127, that full brightness gives in place of a zone's own cutoff.
    pub max_cutoff: Option<u8>,
    /// Where it is among four speakers, when it is 2D.
    pub speaker: Option<Speaker>,
    /// Scales the distance at which it is cut off. `falloff` already has it.
    pub clip_scale: f32,
    /// Whether it writes or inherits a `MaxDistance`, for a law that has a default of its own.
    pub has_max_distance: bool,
    /// What it gives the law in place of its profile's, each name once. Only the engine can check them.
    pub constants: Vec<Constant>,
    /// What a `Sequence` plays. Its `parts` are the sounds that it names, each once.
    pub sequence: Option<Sequence>,
    /// What a `Midi` plays.
    pub midi: Option<Midi>,
    /// What a `Watchers` does. Its `parts` are the sounds that it names, each once.
    pub watchers: Option<Arc<Watchers>>,
}

impl Sound {
    /// Whether it makes its parts as it goes: a sequence, a synthesizer or a set of watchers.
    pub fn is_open_ended(&self) -> bool {
        matches!(
            self.kind,
            SoundKind::Sequence | SoundKind::Midi | SoundKind::Watchers
        )
    }

    /// Whether a play of it has no audio of its own, but is made of layers, notes or other sounds.
    pub fn is_container(&self) -> bool {
        self.kind.has_parts() || self.patch.is_some() || self.is_open_ended()
    }

    /// Whether it goes on until it is stopped, whatever its parts do.
    pub fn plays_on(&self) -> bool {
        self.looping
            || self.watchers.is_some()
            || self.midi.as_ref().is_some_and(|midi| midi.song.is_none())
    }

    /// Whether it has nothing to play, and so can only be inherited from.
    pub fn is_template(&self) -> bool {
        self.samples.is_empty()
            && self.parts.is_empty()
            && self.patch.is_none()
            && self.midi.as_ref().is_none_or(|midi| midi.fonts.is_empty())
    }
}

/// A layer, a case of a switch, or a sound that a sequence, a `Watchers` or a piece of music plays.
#[derive(Clone, Debug)]
pub struct Part {
    /// A layer's name.
    pub name: Option<Symbol>,
    /// A case's value, which no other case of the switch has. A layer and a default have none.
    pub case: Option<Value>,
    /// An index into [`Definitions::sounds`](super::Definitions::sounds).
    pub sound: usize,
    /// Seconds before it starts.
    pub delay: f32,
    /// The most that one delay is above or below `delay`.
    pub delay_dev: f32,
    /// Seconds from its own start until it is stopped.
    pub time: Option<f32>,
    /// The most that one play time is above or below `time`.
    pub time_dev: f32,
    /// The graphs that a parameterized sound attaches to it.
    pub mappings: Arc<[Mapping]>,
    /// Whether it plays without its sound's `gain_dev` and `pitch_dev`.
    pub is_steady: bool,
}

impl Part {
    /// A part that plays a sound at once and as it is.
    pub(super) fn plain(sound: usize) -> Self {
        Self {
            name: None,
            case: None,
            sound,
            delay: 0.0,
            delay_dev: 0.0,
            time: None,
            time_dev: 0.0,
            mappings: Arc::default(),
            is_steady: false,
        }
    }
}

/// How level follows distance.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Falloff {
    /// The shape of the rise inside `roll_in_distance`. Above -1.
    pub roll_in: f32,
    /// Where the rise ends.
    pub roll_in_distance: f32,
    /// Where the fall begins. It may be at or beyond `max_distance`.
    pub min_distance: f32,
    /// Where the sound is cut off. Never beyond `max_distance`.
    pub mute_distance: f32,
    /// Where the fall reaches silence.
    pub max_distance: f32,
    /// The shape of the fall. Above -1.
    pub roll_off: f32,
}

/// How level follows the angle from the way that an emitter points.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cone {
    /// The whole angle of full level, in degrees. Below 360, and no more than `outer`.
    pub inner: f32,
    /// The whole angle at which the two gains are reached.
    pub outer: f32,
    /// The level outside `outer`.
    pub gain: f32,
    /// The level of high frequencies there.
    pub hf_gain: f32,
}

/// A point in music that something can wait for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Boundary {
    /// `"beat"`
    Beat,
    /// `"bar"`
    Bar,
    /// `"marker"`
    Marker,
}

impl Boundary {
    pub(super) fn named(word: &str) -> Option<Self> {
        match word {
            "beat" => Some(Self::Beat),
            "bar" => Some(Self::Bar),
            "marker" => Some(Self::Marker),
            _ => None,
        }
    }
}

/// Where beats and bars fall in a sound's audio.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tempo {
    /// At a pitch of 1. At least 1.
    pub beats_per_minute: f64,
    /// At least 1.
    pub beats_per_bar: u32,
    /// Seconds into the audio at which the first bar begins.
    pub first_beat: f64,
}

/// A named point in a sound's audio.
#[derive(Clone, Debug, PartialEq)]
pub struct Marker {
    /// Its name.
    pub name: Symbol,
    /// Seconds into the audio.
    pub time: f64,
}

/// The values of `CyclePlayback`, from 0 to 3.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cycle {
    /// By weight.
    Random,
    /// In order, after a first pick by weight.
    InOrderFromRandom,
    /// In order from the first.
    InOrder,
    /// By weight, but never the same twice running.
    NoRepeat,
}

/// One entry of a `SampleList`, `SegmentList` or `TrackList`.
#[derive(Clone, Debug)]
pub struct SampleChoice {
    /// The sample's name.
    pub name: Symbol,
    /// Its share of the picks, relative to the others. It may be 0.
    pub weight: f32,
    /// Seconds for which it rests after playing.
    pub interval: f32,
    /// The most that one rest is above or below `interval`.
    pub interval_dev: f32,
    /// A factor of amplitude.
    pub gain: f32,
    /// The chance that it plays, once it is picked.
    pub probability: f32,
    /// In place of its sound's.
    pub priority: Option<f32>,
    /// Whether it starts switched on. Only a track can be off.
    pub is_on: bool,
}

/// The audio that a name stands for. One name can be a sample, and a segment of each `Stream`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SampleKey {
    /// Whether it is a segment or a track.
    pub is_streamed: bool,
    /// The hash of the `Stream`, or 0.
    pub stream: u32,
    /// The hash of the name.
    pub name: u32,
    /// See [`Sound::bank`]. It comes last, so that every bank's audio of one name is sorted together.
    pub bank: u32,
}

impl SampleKey {
    /// What the name with this hash stands for in `sound`'s list.
    pub fn of(sound: &Sound, name: u32) -> Self {
        Self {
            is_streamed: sound.kind.is_streamed(),
            stream: sound.stream.as_ref().map_or(0, Symbol::hash),
            name,
            bank: sound.bank,
        }
    }

    /// The same name, in another bank.
    pub fn in_bank(self, bank: u32) -> Self {
        Self { bank, ..self }
    }
}
