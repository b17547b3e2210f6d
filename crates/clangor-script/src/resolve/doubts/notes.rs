//! Properties that need a patch or that a patch defeats, and sequences that cannot be heard.

use foldhash::HashSet;

use super::properties::idle;
use super::{Built, Doubts, Heard};
use crate::SoundKind;
use crate::resolve::{Control, controlling, score};

const OF_PATCHES: [&str; 4] = ["Note", "Velocity", "AttackTime", "NoteLength"];
const OF_FILES: [&str; 9] = [
    "Looping",
    "LoopStart",
    "LoopEnd",
    "RandomPlayPos",
    "CyclePlayback",
    "Tempo",
    "BeatsPerBar",
    "FirstBeat",
    "Marker",
];

pub(super) fn check(built: &Built, heard: &[Heard], doubts: &mut Doubts) {
    for one in heard {
        match one.sound.kind {
            SoundKind::Sound => patch(one, doubts),
            SoundKind::Sequence => sequence(built, one, doubts),
            _ => {}
        }
    }
}

/// What is inherited is not judged, since the parent may have a use for it.
fn patch(&Heard { sound, object, .. }: &Heard, doubts: &mut Doubts) {
    let written = |property: &&str| object.written(property);
    if sound.patch.is_some() {
        let settings = OF_FILES.iter().filter_map(written);
        for setting in settings.filter(|setting| setting.number(0) != Some(0.0)) {
            let help = "the zones of the SoundFont decide how a patch is played";
            idle(setting, "with a `Patch`", help, doubts);
        }
    } else if !sound.samples.is_empty() {
        for setting in OF_PATCHES.iter().filter_map(written) {
            let help = "it says how a SoundFont's preset is struck, and this sound plays samples";
            idle(setting, "without a `Patch`", help, doubts);
        }
    }
}

fn sequence(built: &Built, &Heard { sound, object, .. }: &Heard, doubts: &mut Doubts) {
    if score::statements(object).all(|step| step.is("Set")) {
        let message = format!("`{}` plays nothing", sound.name);
        let help = "add a `Note` or a `Play`, as in `At(0) { Note(60, 1); }`";
        doubts.add(sound.name.span(), message, help);
    } else if let Some(setting) = object.get("Sound")
        && !score::statements(object).any(|step| step.is("Note"))
    {
        let help = "`Play` names a sound of its own";
        idle(setting, "without a `Note`", help, doubts);
    }
    // A sequence with no parts has been reported for that.
    let sets = score::statements(object).filter(|step| step.is("Set") && !sound.parts.is_empty());
    let mut judged = HashSet::from_iter([Control::Tempo]);
    for set in sets {
        let control = set.name(0).and_then(controlling::named);
        if let Some(control) = control.filter(|control| judged.insert(*control)) {
            let warning = controlling::unusable(control, sound, built.sounds, &set.span);
            doubts.warnings.extend(warning);
        }
    }
}
