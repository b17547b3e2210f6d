//! A game's defaults that defeat what a sound says, and music and foley that can never be heard.

use super::{Doubts, Heard, has_audio};
use crate::resolve::project::Project;
use crate::schema::{FOLEY, MUSIC};

pub(super) fn check(project: &Project, heard: &[Heard], doubts: &mut Doubts) {
    heard.iter().for_each(|one| distances(one, doubts));
    let all = |kind| {
        project
            .all(kind)
            .into_iter()
            .map(|index| &project.objects[index])
    };
    for limit in all(&MUSIC).filter_map(|music| music.get("MaxPlaybackTime")) {
        if limit.number(0) == Some(0.0) {
            let help = "0 does not mean no limit; for that, take the line out";
            doubts.add(&limit.span, "this music stops as soon as it starts", help);
        }
    }
    for foley in all(&FOLEY).filter(|foley| foley.symbol("Class").is_none()) {
        let message = format!("`{}` has no `Class`, so no soldier uses it", foley.name);
        doubts.add(
            foley.name.span(),
            message,
            "add the `Class` that a unit names as its foley class",
        );
    }
}

fn distances(&Heard { sound, object, .. }: &Heard, doubts: &mut Doubts) {
    let is_judged = object.rules.uses_game_values() && !object.is_orphan;
    if !is_judged || !has_audio(sound) || sound.distance_curve.is_some() {
        return;
    }
    let Some(mode) = object.get("Mode3D") else {
        if let Some(setting) = object.written("MaxDistance") {
            let message =
                "`MaxDistance` has no effect, since a sound with no `Mode3D` is 2D in the game";
            doubts.add(&setting.span, message, "add `Mode3D(1);`");
        }
        return;
    };
    let limits = ["MaxDistance", "MuteDistance"];
    if let Some(unsaid) = limits.into_iter().find(|limit| object.get(limit).is_none())
        && sound.mode_3d == Some(true)
    {
        let given = limits.into_iter().find_map(|limit| object.get(limit));
        let default = object.number(unsaid) * sound.clip_scale;
        doubts.add(
            &given.unwrap_or(mode).span,
            format!("this 3D sound is silent beyond {default}, the game's default `{unsaid}`"),
            "give it both a `MaxDistance` and a `MuteDistance`, usually the same",
        );
    }
}
