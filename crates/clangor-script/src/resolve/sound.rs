//! Sounds, with every property given a value.

use std::collections::HashMap;
use std::sync::Arc;

use super::Object;
use super::bus::ROOT;
use super::project::Project;
use crate::check::Setting;
use crate::schema::SOUND;
use crate::{Diagnostic, Symbol};

/// A sound. Its numbers are finite and within the ranges of the language's tables.
#[derive(Clone, Debug)]
pub struct Sound {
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
    /// Whether it repeats until stopped.
    pub looping: bool,
    /// Whether movement changes its pitch.
    pub mode_doppler: bool,
    /// Whether it starts at a random point of the sample.
    pub random_play_pos: bool,
    /// Whether it has a place in the world, if the text says.
    pub mode_3d: Option<bool>,
    /// How a sample is picked.
    pub cycle: Cycle,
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

/// One entry of a `SampleList`.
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
}

pub(super) fn build(project: &mut Project, buses: &HashMap<u32, usize>) -> Vec<Sound> {
    let mut lists: HashMap<_, Arc<[SampleChoice]>> = HashMap::new();
    let mut sounds = Vec::new();
    for index in project.all(&SOUND) {
        let object = &project.objects[index];
        project.diagnostics.extend(impossible_distances(object));
        let list = object.get("SampleList");
        let samples = lists.entry(list.map(Arc::as_ptr)).or_insert_with(|| {
            let entries = list.iter().flat_map(|list| &list.block);
            entries.filter_map(|entry| choice(entry)).collect()
        });
        let bus = object
            .symbol("Bus")
            .and_then(|name| buses.get(&name.hash()));
        sounds.push(sound(
            object,
            bus.copied().unwrap_or(ROOT),
            Arc::clone(samples),
        ));
    }
    sounds
}

fn sound(object: &Object, bus: usize, samples: Arc<[SampleChoice]>) -> Sound {
    let max_distance = object.number("MaxDistance");
    Sound {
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
        mode_doppler: object.flag("ModeDoppler"),
        random_play_pos: object.flag("RandomPlayPos"),
        mode_3d: object.optional("Mode3D").map(|flag| flag > 0.0),
        cycle: match object.number("CyclePlayback") as u8 {
            0 => Cycle::Random,
            1 => Cycle::InOrderFromRandom,
            2 => Cycle::InOrder,
            _ => Cycle::NoRepeat,
        },
        samples,
    }
}

fn choice(entry: &Setting) -> Option<SampleChoice> {
    Some(SampleChoice {
        name: entry.name(0)?.clone(),
        weight: entry.number(1)? as f32,
        interval: entry.number(2)? as f32,
        interval_dev: entry.number(3)? as f32,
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
