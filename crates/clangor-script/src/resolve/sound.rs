//! Sounds, streams and playlists, with every property given a value.

use std::collections::HashMap;
use std::sync::Arc;

use super::Object;
use super::bus::ROOT;
use super::project::Project;
use crate::check::Setting;
use crate::{Diagnostic, SoundKind, Symbol};

/// A sound, stream or playlist. Its numbers are finite and within the ranges of the language's
/// tables, and a property that its kind lacks is off, 0 or `None`.
#[derive(Clone, Debug)]
pub struct Sound {
    /// Which of the three it is.
    pub kind: SoundKind,
    /// Its name.
    pub name: Symbol,
    /// The tag that it shares with other sounds.
    pub group: Option<Symbol>,
    /// An index into [`Definitions::buses`](super::Definitions::buses).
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
    /// A factor of amplitude. Only a track's can be other than 1.
    pub gain: f32,
    /// Whether it starts switched on. Only a track can be off.
    pub is_on: bool,
}

/// The audio that a name stands for. One name can be a sample, and a segment of each `Stream`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SampleKey {
    is_streamed: bool,
    /// The hash of the `Stream`, or 0.
    stream: u32,
    name: u32,
}

impl SampleKey {
    /// What the name with this hash stands for in `sound`'s list.
    pub fn of(sound: &Sound, name: u32) -> Self {
        Self {
            is_streamed: sound.kind.is_streamed(),
            stream: sound.stream.as_ref().map_or(0, Symbol::hash),
            name,
        }
    }
}

pub(super) fn build(project: &mut Project, buses: &HashMap<u32, usize>) -> Vec<Sound> {
    let of_kind = |kind: SoundKind| {
        let indices = project.all(kind.table()).into_iter();
        indices.map(move |index| (index, kind))
    };
    let mut all: Vec<_> = SoundKind::ALL.into_iter().flat_map(of_kind).collect();
    all.sort_unstable();
    let mut lists: HashMap<_, Arc<[SampleChoice]>> = HashMap::new();
    let mut sounds = Vec::new();
    for (index, kind) in all {
        let object = &project.objects[index];
        project.diagnostics.extend(impossible_distances(object));
        let list = object.get(kind.list());
        let samples = lists.entry(list.map(Arc::as_ptr)).or_insert_with(|| {
            let entries = list.iter().flat_map(|list| &list.block);
            entries.filter_map(|entry| choice(entry)).collect()
        });
        let bus = object
            .symbol("Bus")
            .and_then(|name| buses.get(&name.hash()));
        let mut sound = sound(
            object,
            kind,
            bus.copied().unwrap_or(ROOT),
            Arc::clone(samples),
        );
        project.diagnostics.extend(check_loop(object, &mut sound));
        sounds.push(sound);
    }
    sounds
}

fn sound(object: &Object, kind: SoundKind, bus: usize, samples: Arc<[SampleChoice]>) -> Sound {
    let max_distance = object.number("MaxDistance");
    let or_zero = |property| object.optional(property).unwrap_or(0.0);
    let frame = |property| object.optional(property).map(|frame| frame as u64);
    Sound {
        kind,
        name: object.name.clone(),
        group: object.symbol("Group").cloned(),
        bus,
        pitch: object.number("Pitch"),
        pitch_dev: object.number("PitchDev"),
        gain: object.number("Gain"),
        gain_dev: object.number("GainDev"),
        pan: object.number("Pan"),
        roll_in: object.number("RollIn"),
        roll_in_distance: object.number("RollInDistance"),
        min_distance: object.number("MinDistance"),
        mute_distance: object.number("MuteDistance").min(max_distance),
        max_distance,
        roll_off: object.number("RollOff"),
        bias: object.number("Bias"),
        priority: object.number("Priority"),
        play_probability: object.number("PlayProbability"),
        play_interval: object.number("PlayInterval"),
        play_interval_dev: object.number("PlayIntervalDev"),
        looping: object.flag("Looping"),
        loop_start: frame("LoopStart"),
        loop_end: frame("LoopEnd"),
        mode_doppler: object.flag("ModeDoppler"),
        random_play_pos: or_zero("RandomPlayPos") > 0.0,
        mode_3d: object.optional("Mode3D").map(|flag| flag > 0.0),
        cycle: match or_zero("CyclePlayback") as u8 {
            0 => Cycle::Random,
            1 => Cycle::InOrderFromRandom,
            2 => Cycle::InOrder,
            _ => Cycle::NoRepeat,
        },
        stream: object.symbol("Stream").cloned(),
        shuffle: or_zero("Shuffle") > 0.0,
        cross_fade: or_zero("CrossFade") as f32,
        samples,
    }
}

fn choice(entry: &Setting) -> Option<SampleChoice> {
    let argument = |name, otherwise| {
        let mut parameters = entry.property.parameters().iter();
        let index = parameters.position(|parameter| parameter.name == name);
        index
            .and_then(|index| entry.number(index))
            .unwrap_or(otherwise) as f32
    };
    Some(SampleChoice {
        name: entry.name(0)?.clone(),
        weight: argument("weight", 1.0),
        interval: argument("interval", 0.0),
        interval_dev: argument("intervalDev", 0.0),
        gain: argument("gain", 1.0),
        is_on: argument("on", 1.0) > 0.0,
    })
}

/// Drops loop points that enclose nothing, and warns of those that will not be heard.
fn check_loop(object: &Object, sound: &mut Sound) -> Option<Diagnostic> {
    let written = object.written("LoopEnd").or(object.written("LoopStart"));
    let start = sound.loop_start.unwrap_or(0);
    if let Some(end) = sound.loop_end.filter(|end| *end <= start) {
        (sound.loop_start, sound.loop_end) = (None, None);
        let message = format!("`LoopEnd` ({end}) is not after `LoopStart` ({start})");
        return Some(Diagnostic::warning(&written?.span, message).with_label("both are ignored"));
    }
    let has_points = sound.loop_start.or(sound.loop_end).is_some();
    (has_points && !sound.looping && !sound.samples.is_empty()).then(|| {
        let span = written.map_or(sound.name.span(), |setting| &setting.span);
        let message = format!("`{}` has loop points, but does not loop", sound.name);
        Diagnostic::warning(span, message).with_help("add `Looping(1);`")
    })
}

/// Warns in the sound that writes one of the two distances, and not again in its heirs.
fn impossible_distances(object: &Object) -> impl Iterator<Item = Diagnostic> {
    let has_mute = object.get("MuteDistance").is_some();
    let cut_off = if has_mute && object.number("MuteDistance") < object.number("MaxDistance") {
        "MuteDistance"
    } else {
        "MaxDistance"
    };
    let rules = [
        (
            "RollInDistance",
            "MinDistance",
            "the level jumps at `RollInDistance`",
        ),
        (
            "MinDistance",
            cut_off,
            "the sound goes from full level to silence at `MinDistance`",
        ),
        (
            "MuteDistance",
            "MaxDistance",
            "the sound is already silent at `MaxDistance`",
        ),
    ];
    rules.into_iter().filter_map(|(inner, outer, outcome)| {
        let (near, far) = (object.number(inner), object.number(outer));
        let written = object
            .written(inner)
            .or(object.written(outer))
            .filter(|_| near > far)?;
        let message = format!("`{inner}` ({near}) is beyond `{outer}` ({far})");
        Some(Diagnostic::warning(&written.span, message).with_label(outcome))
    })
}
