//! Checks a patch's preset, and the notes that are played on it.

use std::collections::BTreeSet;
use std::path::Path;

use clangor_formats::soundfont::{Bank, Preset};
use clangor_script::{Control, Diagnostic, Patch, Sound, Step, Tally};

use super::Instruments;
use crate::bank::names_in_brief;

pub(super) const ROM_HELP: &str =
    "those samples were in the AWE32 and not in the file; use a SoundFont that holds its own";
/// A patch that has this note may be waiting for another from the game, so it is not checked.
const DEFAULT_NOTE: u8 = 60;
/// How many presets are offered in place of one that does not exist.
const NEARBY: usize = 4;

/// Gives the error if a sound's preset does not exist, and otherwise warns of what will be silent.
pub(super) fn check(
    instruments: &Instruments,
    sound: &Sound,
    warnings: &mut Vec<Diagnostic>,
) -> Option<Diagnostic> {
    let patch = sound.patch.as_ref()?;
    let (path, bank) = instruments.font(&patch.font)?;
    let Some(preset) = bank.preset(patch.bank, patch.program) else {
        return Some(no_preset(patch, path, bank));
    };
    let warning = |message| Diagnostic::warning(patch.font.span(), message);
    let (title, zones) = (title(preset, path), preset.zones.len());
    if let silent @ 1.. = preset.zones.iter().filter(|zone| zone.needs_rom).count() {
        let message = format!(
            "{title} needs the sound card's ROM for {silent} of its {zones} zones, which are silent"
        );
        warnings.push(warning(message).with_help(ROM_HELP));
    }
    if patch.attack_time.is_some() && preset.zones.iter().any(|zone| zone.voicing.is_some()) {
        warnings.push(warning(format!(
            "`AttackTime` does nothing to {title}, which has the PS2's envelopes"
        )));
    }
    let (key, velocity) = (patch.note, seven_bits(patch.velocity));
    if zones == 0 {
        warnings.push(warning(format!("{title} has no zones, so it is silent")));
    } else if key != DEFAULT_NOTE && !answers(preset, key, velocity) {
        let message = format!(
            "no zone of {title} answers note {key} at velocity {}",
            patch.velocity
        );
        warnings.push(warning(message).with_help(reach(preset, key)));
    }
    None
}

/// Warns, once for each patch, of the notes that a sequence strikes on it in vain.
pub(super) fn check_strikes(
    instruments: &Instruments,
    sound: &Sound,
    sounds: &[Sound],
    warnings: &mut Vec<Diagnostic>,
) {
    let mut misses = Tally::default();
    for (_, step) in sound.sequence.iter().flat_map(|sequence| &*sequence.steps) {
        if let Step::Strike { part, controls } = step
            && let struck = &sounds[sound.parts[*part].sound]
            && let Some(patch) = &struck.patch
            && let Some((path, bank)) = instruments.font(&patch.font)
            && let Some(preset) = bank.preset(patch.bank, patch.program)
        {
            let key =
                controls[Control::Note as usize].map_or(patch.note, |note| note.round() as u8);
            let velocity = controls[Control::Velocity as usize].unwrap_or(patch.velocity);
            if !preset.zones.is_empty() && !answers(preset, key, seven_bits(velocity)) {
                misses.add(*part, (key, struck, preset, path));
            }
        }
    }
    for misses in misses.groups() {
        let (first, struck, preset, path) = misses[0];
        let keys: BTreeSet<_> = misses.iter().map(|miss| miss.0).collect();
        let message = format!(
            "`{}` strikes notes on `{}` that no zone of {} answers: {}",
            sound.name,
            struck.name,
            title(preset, path),
            names_in_brief(keys.iter(), keys.len())
        );
        warnings
            .push(Diagnostic::warning(sound.name.span(), message).with_help(reach(preset, first)));
    }
}

fn no_preset(patch: &Patch, path: &Path, bank: &Bank) -> Diagnostic {
    let message = format!(
        "`{}` has no preset {}:{}",
        path.display(),
        patch.bank,
        patch.program
    );
    let mut nearby: Vec<_> = bank.presets().iter().collect();
    nearby.sort_by_key(|it| {
        (
            it.bank.abs_diff(patch.bank),
            it.program.abs_diff(patch.program),
        )
    });
    nearby.truncate(NEARBY);
    nearby.sort_by_key(|it| (it.bank, it.program));
    let nearby: Vec<_> = nearby.into_iter().map(label).collect();
    let help = match nearby.is_empty() {
        true => "it has no presets at all".to_owned(),
        false => format!("the nearest, as bank:program, are {}", nearby.join(", ")),
    };
    let error = Diagnostic::error(patch.font.span(), message).with_help(help);
    match bank.preset_at(patch.program.into()) {
        Some(placed) if placed.program != patch.program => error.with_label(format!(
            "{} is the place in the file of {}, but a patch needs its numbers",
            patch.program,
            label(placed)
        )),
        _ => error,
    }
}

fn label(preset: &Preset) -> String {
    format!("{}:{} `{}`", preset.bank, preset.program, preset.name)
}

fn title(preset: &Preset, path: &Path) -> String {
    format!("preset {} in `{}`", label(preset), path.display())
}

fn seven_bits(velocity: f32) -> u8 {
    (velocity * 127.0).round().clamp(1.0, 127.0) as u8
}

/// Zones that need the ROM count, since they have a warning of their own.
fn answers(preset: &Preset, key: u8, velocity: u8) -> bool {
    (preset.zones.iter())
        .any(|zone| zone.keys.contains(&key) && zone.velocities.contains(&velocity))
}

/// What would be answered: other velocities of this key, or else other keys.
fn reach(preset: &Preset, key: u8) -> String {
    let velocities = runs(|velocity| answers(preset, key, velocity));
    if !velocities.is_empty() {
        return format!("at note {key} it answers velocities of {velocities}, out of 127");
    }
    let keys = runs(|key| preset.zones.iter().any(|zone| zone.keys.contains(&key)));
    format!("it answers notes {keys}")
}

/// The numbers up to 127 that pass a test, as in `36 to 48, 50`.
fn runs(passes: impl Fn(u8) -> bool) -> String {
    let numbers: Vec<_> = (0..=127).filter(|number| passes(*number)).collect();
    let show = |run: &[u8]| match run {
        [first, .., last] => format!("{first} to {last}"),
        _ => run[0].to_string(),
    };
    let runs: Vec<_> = numbers.chunk_by(|a, b| a + 1 == *b).map(show).collect();
    runs.join(", ")
}
