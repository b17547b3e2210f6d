//! Profiles: the choices by which a project is loaded and mixed.

use super::project::Project;
use super::{CutoffCurve, Object, ReverbPreset, Value, constants, inherit, space};
use crate::schema::{PROFILE, REVERB};
use crate::{Config, Diagnostic, Rules, Symbol, hash};

/// A profile, with whatever it leaves unsaid taken from `modern`.
#[derive(Clone, Debug)]
pub struct Profile {
    /// Its name.
    pub name: Symbol,
    /// The rules by which a project is loaded under it.
    pub rules: Rules,
    /// The name of its law, which only the engine can check.
    pub law: Symbol,
    /// How many sounds can be heard at once: from 1 to 16,384, and no more than `instances`.
    pub voices: u32,
    /// How many can be playing, heard or not: from 1 to 1,048,576.
    pub instances: u32,
    /// How many files can be open for streaming at once: from 1 to 1,024.
    pub streams: u32,
    /// How samples are resampled.
    pub interpolation: Interpolation,
    /// Whether the output is kept under full scale.
    pub limiter: bool,
    /// Whether changes are ramped.
    pub smoothing: bool,
    /// In units of distance a second. Above 0.
    pub speed_of_sound: f32,
    /// How many plain sounds that do not loop can be playing. At least 1.
    pub one_shots: Option<u32>,
    /// Whether, at that limit, a new one's audibility is taken to be its bus's gain alone.
    pub claims_by_bus: bool,
    /// How many segments of each `Stream` can be playing. At least 1.
    pub segments_at_once: Option<u32>,
    /// Whether occlusion and obstruction filter a sound, and do not only scale it.
    pub filters_occlusion: bool,
    /// Seconds for a change of space to go half of the remaining way. 0 is a straight half-second.
    pub space_half_life: f32,
    /// What makes a bus duck another.
    pub ducking: DuckingRule,
    /// The fewest frames of a resident sample for each frame of output: from 1/1024 to `max_rate`.
    pub min_rate: f32,
    /// The most such frames: at most 64.
    pub max_rate: f32,
    /// Whether the results of graphs are ramped.
    pub smooths_graphs: bool,
    /// Whether a layered sound that is not on an emitter obeys its layers' play times.
    pub times_one_shot_layers: bool,
    /// Multiplies every sound's roll-off: from 0 to 1,000.
    pub roll_off_factor: f32,
    /// Whether a law that has a narrower pan for headphones uses it.
    pub headphones: bool,
    /// From a brightness to a cutoff.
    pub cutoff_curve: CutoffCurve,
    /// The reverb of any space that has no preset of its own.
    pub reverb: Option<ReverbPreset>,
    /// The constants that it and its ancestors give the law, each name once. Only the engine can check them.
    pub constants: Vec<Constant>,
    /// Who plays when there are too many.
    pub voice_policy: VoicePolicy,
    /// How many voices one port can have, under [`VoicePolicy::ReleasedFirst`]. At least 1.
    pub port_voices: u32,
    /// Whether a policy with slots sees priorities.
    pub has_priorities: bool,
    /// How many plain sounds that loop can be playing. At least 1.
    pub loops: Option<u32>,
    /// How many streams other than music can be playing, apart from `voices`. At least 1.
    pub stream_slots: Option<u32>,
    /// The steps in a rate of 1, if rates are rounded down.
    pub rate_steps: Option<u32>,
    /// Whether every preset is played by the PS2's reverb.
    pub has_spu_reverb: bool,
    /// Whether mono and stereo are spread over the centre and the rears.
    pub upmixes: bool,
    /// Whether playlists are shuffled by swaps.
    pub shuffles_by_swaps: bool,
    /// Whether the last of several entries can be picked.
    pub picks_last_sample: bool,
    /// Whether sounds can start while the game has lost the focus.
    pub plays_in_background: bool,
}

/// One `Constant`.
#[derive(Clone, Debug)]
pub struct Constant {
    /// Its name.
    pub name: Symbol,
    /// A finite number, or a word.
    pub value: Value,
    /// Whether it comes from an ancestor, which may have had another law.
    pub is_inherited: bool,
}

/// The values of `VoicePolicy`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum VoicePolicy {
    /// `"importance"`: the most important have the voices, and the others are virtual.
    Importance,
    /// `"ring"`: the next free slot after a cursor, or else the next whose priority is strictly lower.
    Ring,
    /// `"first_free"`: a free slot, or none.
    FirstFree,
    /// `"released_first"`: a free slot, or else that of a sound whose priority is not higher, released ones first.
    ReleasedFirst,
}

/// The values of `Ducking`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DuckingRule {
    /// `"heard"`: any sound that has a voice.
    Heard,
    /// `"playing"`: any sound, heard or not.
    Playing,
    /// `"loudness"`: the loudest sound that has a voice, in proportion to its level.
    Loudness,
}

/// The values of `Interpolation`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Interpolation {
    /// `"sinc"`
    Sinc,
    /// `"cubic"`
    Cubic,
    /// `"linear"`
    Linear,
    /// `"gaussian"`
    Gaussian,
}

/// The loader rules of the profile with this name, or `modern`'s if there is none.
///
/// This looks only at profiles, so it costs far less than [`resolve`](super::resolve).
pub fn rules_of<'a>(configs: impl IntoIterator<Item = &'a Config>, profile: &str) -> Rules {
    let configs: Vec<_> = configs.into_iter().collect();
    let mut unreported = Vec::new();
    let mut project = Project::gather(&configs, &[&PROFILE], Rules::Modern, &mut unreported);
    inherit::apply(&mut project);
    let found = project.find_hash(PROFILE.word, hash(profile));
    found.map_or(Rules::Modern, |index| rules(&project.objects[index]))
}

fn rules(profile: &Object) -> Rules {
    let named = profile.choice("Loader").and_then(Rules::named);
    named.unwrap_or_default()
}

pub(super) fn build(project: &mut Project) -> Vec<Profile> {
    let all = project.all(&PROFILE).into_iter();
    all.map(|index| {
        let preset = project.named_by(index, "Reverb", &REVERB);
        let reverb = preset.map(|preset| space::reverb(&project.objects[preset]));
        profile(&project.objects[index], reverb, project.diagnostics)
    })
    .collect()
}

fn profile(
    object: &Object,
    reverb: Option<ReverbPreset>,
    diagnostics: &mut Vec<Diagnostic>,
) -> Profile {
    let name_of = |property| {
        object
            .get(property)
            .and_then(|setting| setting.name(0))
            .expect("`modern` sets every property")
    };
    let (voices, instances) = (
        object.number("Voices") as u32,
        object.number("Instances") as u32,
    );
    if let Some(written) = object.written("Voices").filter(|_| voices > instances) {
        let message = format!("`Voices` ({voices}) is more than `Instances` ({instances})");
        diagnostics.push(
            Diagnostic::warning(&written.span, message).with_label(format!("{instances} is used")),
        );
    }
    let (min_rate, max_rate) = (object.number("MinRate"), object.number("MaxRate"));
    let rate = object.written("MinRate").or(object.written("MaxRate"));
    if let Some(written) = rate.filter(|_| min_rate > max_rate) {
        let message = format!("`MinRate` ({min_rate}) is more than `MaxRate` ({max_rate})");
        let label = format!("{max_rate} is used for both");
        diagnostics.push(Diagnostic::warning(&written.span, message).with_label(label));
    }
    let limit = |property| Some(object.number(property) as u32).filter(|&most| most > 0);
    Profile {
        name: object.name.clone(),
        rules: rules(object),
        law: name_of("Law").clone(),
        voices: voices.min(instances),
        instances,
        streams: object.number("Streams") as u32,
        interpolation: match name_of("Interpolation").hash() {
            word if word == hash("cubic") => Interpolation::Cubic,
            word if word == hash("linear") => Interpolation::Linear,
            word if word == hash("gaussian") => Interpolation::Gaussian,
            _ => Interpolation::Sinc,
        },
        limiter: object.flag("Limiter"),
        smoothing: object.flag("Smoothing"),
        speed_of_sound: object.number("SpeedOfSound"),
        one_shots: limit("OneShots"),
        claims_by_bus: object.choice("OneShotClaim") == Some("bus"),
        segments_at_once: limit("SegmentsAtOnce"),
        filters_occlusion: object.choice("Occlusion") == Some("filter"),
        space_half_life: object.number("SpaceHalfLife"),
        ducking: match object.choice("Ducking") {
            Some("playing") => DuckingRule::Playing,
            Some("loudness") => DuckingRule::Loudness,
            _ => DuckingRule::Heard,
        },
        cutoff_curve: match object.choice("CutoffCurve") {
            Some("linear") => CutoffCurve::Linear,
            _ => CutoffCurve::Exponential,
        },
        reverb,
        constants: constants::of(object),
        voice_policy: match object.choice("VoicePolicy") {
            Some("ring") => VoicePolicy::Ring,
            Some("first_free") => VoicePolicy::FirstFree,
            Some("released_first") => VoicePolicy::ReleasedFirst,
            _ => VoicePolicy::Importance,
        },
        port_voices: object.number("PortVoices") as u32,
        has_priorities: object.flag("Priorities"),
        loops: limit("Loops"),
        stream_slots: limit("StreamSlots"),
        rate_steps: limit("RateSteps"),
        has_spu_reverb: object.choice("ReverbKind") == Some("spu"),
        upmixes: object.flag("Upmix"),
        shuffles_by_swaps: object.choice("Shuffle") == Some("swaps"),
        picks_last_sample: object.flag("LastSample"),
        plays_in_background: object.flag("Background"),
        min_rate: min_rate.min(max_rate),
        max_rate,
        smooths_graphs: object.flag("GraphSmoothing"),
        times_one_shot_layers: object.flag("OneShotLayerTimes"),
        roll_off_factor: object.number("RollOffFactor"),
        headphones: object.flag("Headphones"),
    }
}
