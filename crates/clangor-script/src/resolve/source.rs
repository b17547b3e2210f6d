//! Builds each sound from its own properties. Parts are added afterwards.

use std::sync::Arc;

use foldhash::HashMap;

use super::bus::{Buses, ROOT, low_pass};
use super::graph::Graphs;
use super::group::Groups;
use super::project::Project;
use super::{
    Boundary, Cone, Cycle, Falloff, Limit, Marker, Object, Piece, SampleChoice, Sound, Speaker,
    Tempo, patch,
};
use crate::check::Setting;
use crate::schema::{Fallback, SOUND};
use crate::{Diagnostic, SoundKind};

/// The sounds of every kind in load order, and the index of each one's object.
pub(super) fn build(
    project: &mut Project,
    buses: &Buses,
    graphs: &mut Graphs,
    groups: &mut Groups,
) -> (Vec<Sound>, Vec<usize>) {
    let of_kind = |kind: SoundKind| {
        let indices = project.all(kind.table()).into_iter();
        indices.map(move |index| (index, kind))
    };
    let mut all: Vec<_> = SoundKind::ALL.into_iter().flat_map(of_kind).collect();
    all.sort_unstable();
    let mut builder = Builder {
        buses,
        graphs,
        groups,
        lists: HashMap::default(),
        markers: HashMap::default(),
    };
    let mut sounds = Vec::with_capacity(all.len());
    for &(index, kind) in &all {
        let object = &project.objects[index];
        let mut sound = builder.sound(object, kind);
        patch::attach(object, &mut sound);
        if kind.is_source() && sound.distance_curve.is_none() && has_real_distances(object) {
            project.diagnostics.extend(impossible_distances(object));
        }
        project.diagnostics.extend(check_loop(object, &mut sound));
        sounds.push(sound);
    }
    (sounds, all.into_iter().map(|(index, _)| index).collect())
}

/// What has been built from a setting, by its address, so that heirs share one copy.
type Shared<T> = HashMap<Option<*const Setting>, Arc<[T]>>;

struct Builder<'a> {
    buses: &'a Buses,
    graphs: &'a mut Graphs,
    groups: &'a mut Groups,
    lists: Shared<SampleChoice>,
    markers: Shared<Marker>,
}

impl Builder<'_> {
    fn sound(&mut self, object: &Object, kind: SoundKind) -> Sound {
        let number = |property| number(object, property);
        let flag = |property| number(property) > 0.0;
        let frame = |property| object.optional(property).map(|frame| frame as u64);
        let bus = object.symbol("Bus").and_then(|name| self.buses.find(name));
        let piece = (kind == SoundKind::Music).then(|| Piece::of(object));
        Sound {
            kind,
            name: object.name.clone(),
            group: object.symbol("Group").map(|name| self.groups.index(name)),
            bus: bus.unwrap_or(ROOT),
            pitch: number("Pitch"),
            pitch_dev: number("PitchDev"),
            gain: number("Gain"),
            gain_dev: number("GainDev"),
            pan: number("Pan"),
            falloff: falloff(object),
            bias: number("Bias"),
            // A piece's `Priority` ranks it among music, and is no claim to a voice.
            priority: piece.map_or(number("Priority"), |_| 1.0),
            play_probability: number("PlayProbability"),
            play_interval: number("PlayInterval"),
            play_interval_dev: number("PlayIntervalDev"),
            looping: flag("Looping"),
            loop_start: frame("LoopStart"),
            loop_end: frame("LoopEnd"),
            mode_doppler: flag("ModeDoppler"),
            random_play_pos: flag("RandomPlayPos"),
            mode_3d: object
                .optional("Mode3D")
                .map(|flag| flag > 0.0)
                .or(object.get("Speaker").map(|_| false)),
            cycle: match number("CyclePlayback") as u8 {
                0 => Cycle::Random,
                1 => Cycle::InOrderFromRandom,
                2 => Cycle::InOrder,
                _ => Cycle::NoRepeat,
            },
            stream: object.symbol("Stream").cloned(),
            shuffle: flag("Shuffle"),
            cross_fade: number("CrossFade"),
            samples: self.samples(kind.list().and_then(|list| object.get(list))),
            bank: 0,
            reverb_gain: number("ReverbGain"),
            space_distance: number("SpaceDistance"),
            low_pass: low_pass(object.optional("LowPass")),
            high_pass: number("HighPass"),
            cone: cone(object),
            distance_curve: object
                .symbol("DistanceCurve")
                .and_then(|name| self.graphs.get(name)),
            mappings: self.graphs.mappings(object.every("ParameterGraph")),
            limit: Limit::of(object),
            fade_in: number("FadeInTime"),
            fade_out: number("FadeOutTime"),
            start_on: object.choice("StartOn").and_then(Boundary::named),
            tempo: tempo(object),
            markers: self.markers(object.every("Marker")),
            parts: Arc::default(),
            selector: object.symbol("Value").cloned(),
            has_streams: kind.is_streamed() || piece.is_some(),
            is_endless: flag("Looping") || piece.is_some() || kind == SoundKind::Watchers,
            piece,
            patch: None,
            brightness: object.optional("Brightness").map(|value| value as f32),
            max_cutoff: object.optional("MaxCutoff").map(|step| step as u8),
            has_max_distance: object.get("MaxDistance").is_some(),
            constants: super::constants::of(object),
            speaker: object.choice("Speaker").and_then(speaker),
            clip_scale: number("ClipScale"),
            sequence: None,
            midi: None,
            watchers: None,
        }
    }

    fn samples(&mut self, list: Option<&Arc<Setting>>) -> Arc<[SampleChoice]> {
        let shared = self.lists.entry(list.map(Arc::as_ptr));
        Arc::clone(shared.or_insert_with(|| {
            let entries = list.iter().flat_map(|list| &list.block);
            entries.filter_map(|entry| choice(entry)).collect()
        }))
    }

    fn markers(&mut self, settings: &[Arc<Setting>]) -> Arc<[Marker]> {
        let marker = |setting: &Arc<Setting>| {
            Some(Marker {
                name: setting.name(0)?.clone(),
                time: setting.number(1)?,
            })
        };
        let shared = self.markers.entry(settings.first().map(Arc::as_ptr));
        Arc::clone(shared.or_insert_with(|| {
            let mut markers: Vec<_> = settings.iter().filter_map(marker).collect();
            markers.sort_by(|a, b| a.time.total_cmp(&b.time));
            markers.into()
        }))
    }
}

/// A property's value. Where the object's kind lacks it, a plain sound's default, or else 0.
#[inline]
fn number(object: &Object, property: &str) -> f32 {
    let neutral = || match SOUND.property(property).map(|known| known.fallback) {
        Some(Fallback::Number(default)) => default as f32,
        Some(Fallback::SameAs(other)) => number(object, other),
        _ => 0.0,
    };
    object
        .optional(property)
        .map_or_else(neutral, |value| value as f32)
}

/// A distance's value, with `ClipScale` applied to those at which the sound ends.
fn distance(object: &Object, property: &str) -> f32 {
    match property {
        "MuteDistance" | "MaxDistance" => number(object, property) * number(object, "ClipScale"),
        _ => number(object, property),
    }
}

fn falloff(object: &Object) -> Falloff {
    let max_distance = distance(object, "MaxDistance");
    Falloff {
        roll_in: number(object, "RollIn"),
        roll_in_distance: number(object, "RollInDistance"),
        min_distance: number(object, "MinDistance"),
        mute_distance: distance(object, "MuteDistance").min(max_distance),
        max_distance,
        roll_off: number(object, "RollOff"),
    }
}

fn speaker(word: &str) -> Option<Speaker> {
    Some(match word {
        "front" => Speaker::Front,
        "rear" => Speaker::Rear,
        "front_left" => Speaker::FrontLeft,
        "front_right" => Speaker::FrontRight,
        "rear_left" => Speaker::RearLeft,
        "rear_right" => Speaker::RearRight,
        _ => return None,
    })
}

fn cone(object: &Object) -> Option<Cone> {
    let outer = number(object, "ConeOuterAngle");
    let inner = number(object, "ConeInnerAngle").min(outer);
    (inner < 360.0).then(|| Cone {
        inner,
        outer,
        gain: number(object, "ConeOuterGain"),
        hf_gain: number(object, "ConeOuterHFGain"),
    })
}

/// A sequence has none, since its kind has no bars.
fn tempo(object: &Object) -> Option<Tempo> {
    Some(Tempo {
        beats_per_minute: object.optional("Tempo")?,
        beats_per_bar: object.optional("BeatsPerBar")? as u32,
        first_beat: object.optional("FirstBeat")?,
    })
}

fn choice(entry: &Setting) -> Option<SampleChoice> {
    let given = |name| {
        let mut parameters = entry.property.parameters().iter();
        let index = parameters.position(|parameter| parameter.name == name);
        entry.float(index?)
    };
    let argument = |name, otherwise| given(name).unwrap_or(otherwise);
    Some(SampleChoice {
        name: entry.name(0)?.clone(),
        weight: argument("weight", 1.0),
        interval: argument("interval", 0.0),
        interval_dev: argument("intervalDev", 0.0),
        gain: argument("gain", 1.0),
        probability: argument("probability", 1.0),
        priority: given("priority"),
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

/// Whether its distances are worth comparing. A game's defaults are at odds with nearly any
/// written distance, and `doubts` has better advice for a sound that keeps them.
fn has_real_distances(object: &Object) -> bool {
    let is_given = |property| object.get(property).is_some();
    !object.rules.uses_game_values() || (is_given("MaxDistance") && is_given("MuteDistance"))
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
        let (near, far) = (distance(object, inner), distance(object, outer));
        let is_scaled = far != object.number(outer);
        let written = object
            .written(inner)
            .or(object.written(outer))
            .or(object.written("ClipScale").filter(|_| is_scaled))
            .filter(|_| near > far)?;
        let scaled = if is_scaled { ", after `ClipScale`" } else { "" };
        let message = format!("`{inner}` ({near}) is beyond `{outer}` ({far}){scaled}");
        Some(Diagnostic::warning(&written.span, message).with_label(outcome))
    })
}
