//! Graphs and group controls that scale a property which is 0, or which is not in use.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::{Built, Doubts, Heard};
use crate::{Action, Mapping, Output, Sound, Symbol};

/// A set of outputs, each as the bit at its index.
type Outputs = u16;

pub(super) fn check(built: &Built, heard: &[Heard], doubts: &mut Doubts) {
    let mut known = vec![None; built.sounds.len()];
    let mut judged = HashSet::default();
    let mut judge = |mappings: &Arc<[Mapping]>, index: usize| {
        let live = live(built.sounds, index, &mut known);
        if judged.insert((Arc::as_ptr(mappings).addr(), live)) {
            for Mapping { input, output, .. } in mappings.iter() {
                let Sound { name, midi, .. } = &built.sounds[index];
                if midi.is_some() && *output == Output::ReverbGain {
                    let message = format!("a graph cannot scale the `ReverbGain` of `{name}`");
                    let help = "a graph scales the send to a space's reverb, and a `Midi` has none";
                    doubts.add(input.span(), message, help);
                } else {
                    warn_unless(live, *output, input, || format!("`{name}`"), doubts);
                }
            }
        }
    };
    for &Heard { index, sound, .. } in heard {
        judge(&sound.mappings, index);
        for part in sound.parts.iter() {
            judge(&part.mappings, part.sound);
        }
    }

    let mut by_group = HashMap::default();
    for &Heard { index, sound, .. } in heard {
        if let Some(group) = sound.group {
            *by_group.entry(&built.groups[group].name).or_default() |=
                live(built.sounds, index, &mut known);
        }
    }
    for cue in built.scenes.iter().flat_map(|scene| &scene.cues) {
        if let Action::ScaleGroup { group, output, .. } = &cue.action
            && let Some(&live) = by_group.get(group)
        {
            warn_unless(
                live,
                *output,
                group,
                || format!("every sound of `{group}`"),
                doubts,
            );
        }
    }
}

fn warn_unless(
    live: Outputs,
    output: Output,
    at: &Symbol,
    owner: impl Fn() -> String,
    doubts: &mut Doubts,
) {
    if live & bit(output) == 0 {
        let message = format!(
            "this scales `{}`, which is 0 or unused in {}",
            output.word(),
            owner()
        );
        let help = "the factor multiplies the sound's own value, so give the sound one";
        doubts.add(at.span(), message, help);
    }
}

fn bit(output: Output) -> Outputs {
    1 << output as u16
}

/// The outputs that change something in a sound or its parts. `known` keeps each answer.
fn live(sounds: &[Sound], index: usize, known: &mut [Option<Outputs>]) -> Outputs {
    if let Some(outputs) = known[index] {
        return outputs;
    }
    let sound = &sounds[index];
    let outputs = if sound.kind.is_source() || sound.piece.is_some() {
        let live = Output::ALL
            .into_iter()
            .filter(|&output| is_live(sound, output));
        live.map(bit).sum()
    } else {
        let parts = sound
            .parts
            .iter()
            .map(|part| live(sounds, part.sound, known));
        // A sound with no parts has been reported for that.
        parts.reduce(|all, one| all | one).unwrap_or(Outputs::MAX)
    };
    known[index] = Some(outputs);
    outputs
}

fn is_live(sound: &Sound, output: Output) -> bool {
    let falloff = &sound.falloff;
    let distance = |value: f32| value != 0.0 && sound.distance_curve.is_none();
    match output {
        Output::Pitch | Output::LowPass | Output::HighPass => true,
        Output::Gain => sound.gain + sound.gain_dev != 0.0,
        Output::Pan => sound.pan != 0.0,
        Output::ReverbGain => sound.reverb_gain != 0.0,
        Output::Brightness => sound.brightness != Some(0.0),
        Output::MinDistance => distance(falloff.min_distance),
        Output::MuteDistance => distance(falloff.mute_distance),
        Output::MaxDistance => distance(falloff.max_distance),
        Output::RollOff => distance(falloff.roll_off),
        Output::RollIn => distance(falloff.roll_in),
        Output::RollInDistance => distance(falloff.roll_in_distance),
    }
}
