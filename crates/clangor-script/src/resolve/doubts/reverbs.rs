//! What an `SpuPreset` defeats, in its reverb and in the spaces that have it.

use super::Doubts;
use super::properties::idle;
use crate::resolve::Object;
use crate::resolve::project::Project;
use crate::schema::{REVERB, SPACE};

/// `HFReference` is not among these, since it also places the shelf of occlusion.
const OF_REVERB: [&str; 10] = [
    "RoomHFGain",
    "RoomRollOff",
    "DecayTime",
    "DecayHFRatio",
    "ERGain",
    "ERDelay",
    "ReverbGain",
    "ReverbDelay",
    "Diffusion",
    "Density",
];
const OF_SPACE: [&str; 2] = ["RoomHFGain", "RoomRollOffFactor"];
const HELP: &str = "remove it: only `RoomGain` changes a preset of the PS2's";

pub(super) fn check(project: &Project, doubts: &mut Doubts) {
    let is_spu = |&reverb: &usize| project.objects[reverb].get("SpuPreset").is_some();
    let mut warn = |object: &Object, properties: &[&str], because: &str| {
        for setting in properties.iter().filter_map(|name| object.get(name)) {
            idle(setting, because, HELP, doubts);
        }
    };
    for reverb in project.all(&REVERB).into_iter().filter(is_spu) {
        warn(&project.objects[reverb], &OF_REVERB, "beside `SpuPreset`");
    }
    for space in project.all(&SPACE) {
        if let Some(reverb) = project
            .named_by(space, "I3DL2ReverbPreset", &REVERB)
            .filter(is_spu)
        {
            let because = format!(
                "on `{}`, which has an `SpuPreset`",
                project.objects[reverb].name
            );
            warn(&project.objects[space], &OF_SPACE, &because);
        }
    }
}
