//! Builds a sound's patch, which takes the place of its samples.

use std::sync::Arc;

use super::project::Project;
use super::{Cycle, Object, Patch, Sound};
use crate::Diagnostic;
use crate::schema::SOUND;

/// Leaves each sound with at most one of `Patch` and `SampleList` to pass on to its heirs.
pub(super) fn drop_displaced_lists(project: &mut Project) {
    for index in project.all(&SOUND) {
        let object = &mut project.objects[index];
        if let (Some(patch), Some(list)) = (object.written("Patch"), object.written("SampleList")) {
            let message = format!("`{}` has both a `Patch` and a `SampleList`", object.name);
            let warning =
                Diagnostic::warning(&list.span, message).with_label("this one is ignored");
            project
                .diagnostics
                .push(warning.with_related(&patch.span, "this one is used"));
            object.own.retain(|uses| !uses[0].is("SampleList"));
        }
    }
}

/// Gives a sound its patch, if it has one, and takes away what only a file can have.
pub(super) fn attach(object: &Object, sound: &mut Sound) {
    sound.patch = patch(object);
    if sound.patch.is_some() {
        (sound.looping, sound.is_endless) = (false, false);
        (sound.loop_start, sound.loop_end) = (None, None);
        (sound.random_play_pos, sound.cycle) = (false, Cycle::Random);
        (sound.tempo, sound.markers) = (None, Arc::default());
    }
}

fn patch(object: &Object) -> Option<Patch> {
    let setting = object.get("Patch")?;
    let seconds = |property| object.optional(property).map(|time| time as f32);
    Some(Patch {
        font: setting.name(0)?.clone(),
        bank: setting.number(1)? as u16,
        program: setting.number(2)? as u16,
        note: object.number("Note") as u8,
        velocity: object.number("Velocity"),
        attack_time: seconds("AttackTime"),
        note_length: seconds("NoteLength"),
    })
}
